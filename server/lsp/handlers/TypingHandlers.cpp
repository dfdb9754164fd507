#include "server/compiler/Acceptance.h"
#include "server/ide/Format.h"
#include "server/ide/completion/Completion.h"
#include "server/ide/completion/Signature.h"
#include "server/ide/hover/OpDocs.h"
#include "server/lint/Linter.h"
#include "server/lsp/handlers/Handlers.h"
#include "llvm/Support/FormatVariadic.h"

using namespace tlsp;
using llvm::Expected;
namespace json = llvm::json;

static int toItemKind(const Client &client, CompletionItem::Kind kind) {
  // Module, Method, Variable, Reference, Function, Class, Constant, Keyword.
  constexpr int kinds[] = {9, 2, 6, 18, 3, 7, 21, 14};
  // A client that lists no kinds knows those of the first protocol only.
  constexpr int lastOldKind = 18, valueKind = 12;
  int number = kinds[size_t(kind)];
  return number <= lastOldKind ||
                 findPath(client.capabilities,
                          "textDocument.completion.completionItemKind.valueSet")
             ? number
             : valueKind;
}

static json::Object toDocumentation(const Client &client, const OpDoc &doc) {
  Markup markup = chooseMarkup(
      client, "textDocument.completion.completionItem.documentationFormat");
  return toMarkupContent(markup, doc.render(markup));
}

static void writeItem(json::OStream &out, const Request &request,
                      const Completions &completions,
                      const CompletionItem &item) {
  // The documentation of the others comes when the editor asks for it.
  constexpr size_t maxDocumented = 10;
  size_t index = &item - completions.items.data();
  out.attribute("label", toJsonString(item.label));
  out.attribute("kind", toItemKind(request.client, item.kind));
  out.attribute("sortText", llvm::formatv("{0,0+4}", index).str());
  // Past the first word, VS Code filters its old list and does not ask again.
  // A type that is typed out would stay in it, for Enter to accept.
  if (size_t end = item.label.find_first_of("<,");
      item.kind == CompletionItem::Kind::Type && end != std::string::npos)
    out.attribute("filterText", toJsonString(item.label.substr(0, end)));
  out.attributeObject("textEdit", [&] {
    request.write(out, "range", completions.range);
    out.attribute("newText", toJsonString((completions.needsSpace ? " " : "") +
                                          item.label));
  });
  if (!item.detail.empty())
    out.attribute("detail", toJsonString(item.detail));
  const OpDoc *doc = item.opName.empty() ? nullptr : findOpDoc(item.opName);
  if (!doc)
    return;
  out.attributeObject("data", [&] {
    out.attribute("uri", request.uri);
    out.attribute("op", doc->name);
  });
  if (index < maxDocumented)
    out.attribute("documentation", toDocumentation(request.client, *doc));
}

static Expected<Reply> completion(const Request &request, Offset offset) {
  Completions completions = complete(request.document, offset);
  return Reply::stream([&](json::OStream &out) {
    out.object([&] {
      // An editor that filtered the list itself would keep it open on a word
      // that has become whole.
      out.attribute("isIncomplete", true);
      out.attributeArray("items", [&] {
        for (const CompletionItem &item : completions.items)
          out.object([&] { writeItem(out, request, completions, item); });
      });
    });
  });
}

static Expected<Reply> resolveCompletion(const Request &request) {
  json::Object item = request.params;
  if (const OpDoc *doc = findOpDoc(findString(item, "data.op").value_or("")))
    item["documentation"] = toDocumentation(request.client, *doc);
  return Reply(std::move(item));
}

static Expected<Reply> signatureHelp(const Request &request, Offset offset) {
  std::optional<Signature> signature =
      findCallSignature(request.document, offset);
  if (!signature)
    return Reply(nullptr);
  bool takesOffsets =
      request.client.supports("textDocument.signatureHelp.signatureInformation."
                              "parameterInformation.labelOffsetSupport");
  LineIndex label(signature->label);
  auto toColumn = [&](Offset at) {
    return label.getPosition(at, request.client.encoding).column;
  };
  json::Array parameters;
  for (Range part : signature->parameters)
    parameters.push_back(json::Object{
        {"label", takesOffsets
                      ? json::Array{toColumn(part.begin), toColumn(part.end)}
                      : toJsonString(part.in(signature->label))}});
  return Reply(json::Object{
      {"signatures",
       json::Array{json::Object{{"label", toJsonString(signature->label)},
                                {"parameters", std::move(parameters)}}}},
      {"activeSignature", 0},
      {"activeParameter", signature->activeParameter}});
}

static Expected<Reply> formatting(const Request &request, Range range) {
  constexpr int64_t maxWidth = 16;
  FormatStyle style;
  if (const json::Object *options = request.params.getObject("options")) {
    style.indentWidth = std::clamp<int64_t>(
        options->getInteger("tabSize").value_or(style.indentWidth), 1,
        maxWidth);
    style.useTabs = options->getBoolean("insertSpaces") == false;
  }
  auto edits = format(request.document, range, style);
  if (!edits)
    return edits.takeError();
  if (llvm::Error error =
          checkWithCompiler(request.document, request.linter.settings, *edits,
                            /*mayStayRejected=*/true))
    return error;
  return streamObjects(*edits, [&](json::OStream &out, const TextEdit &edit) {
    request.write(out, "range", edit.range);
    out.attribute("newText", edit.text);
  });
}

void tlsp::addTyping(Features &features) {
  llvm::append_values(
      features.handlers,
      Handler{"textDocument/completion", atPosition<completion>},
      Handler{"completionItem/resolve", resolveCompletion,
              Handler::Scope::AnyDocument},
      Handler{"textDocument/signatureHelp", atPosition<signatureHelp>},
      Handler{"textDocument/formatting", inRange<formatting>},
      Handler{"textDocument/rangeFormatting", inRange<formatting>});
  json::Object &capabilities = features.capabilities;
  // No line ends in one of these, so Enter after it accepts nothing unasked.
  capabilities["completionProvider"] = json::Object{
      {"resolveProvider", true},
      {"triggerCharacters", json::Array{".", "%", "^", "@", "#", "!"}}};
  capabilities["signatureHelpProvider"] =
      json::Object{{"triggerCharacters", json::Array{"(", ","}}};
  capabilities["documentFormattingProvider"] = true;
  capabilities["documentRangeFormattingProvider"] = true;
}
