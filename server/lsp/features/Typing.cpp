#include "server/ide/Completion.h"
#include "server/ide/Format.h"
#include "server/ide/OpDocs.h"
#include "server/ide/Signature.h"
#include "server/lsp/features/Features.h"
#include "llvm/Support/FormatVariadic.h"

using namespace tlsp;
using llvm::Expected;
using llvm::StringRef;
namespace json = llvm::json;

static int toItemKind(CompletionItem::Kind kind) {
  // Module, Method, Variable, Reference, Function, Class, Constant, Keyword.
  constexpr int kinds[] = {9, 2, 6, 18, 3, 7, 21, 14};
  return kinds[size_t(kind)];
}

static void addDocumentation(json::Object &item, StringRef opName) {
  if (const OpDoc *doc = findOpDoc(opName))
    item["documentation"] = toMarkup(doc->toMarkdown());
}

static Expected<Reply> completion(const Request &request, Offset offset) {
  // The documentation of the others comes when the editor asks for it.
  constexpr size_t maxDocumented = 10;
  Completions completions = complete(request.document, offset);
  json::Value range = request.toJson(completions.range);
  json::Array items;
  for (auto [index, each] : llvm::enumerate(completions.items)) {
    json::Object item{
        {"label", toJsonString(each.label)},
        {"kind", toItemKind(each.kind)},
        {"sortText", llvm::formatv("{0,0+4}", index).str()},
        {"textEdit", json::Object{{"range", range},
                                  {"newText", toJsonString(each.label)}}}};
    if (!each.detail.empty())
      item["detail"] = toJsonString(each.detail);
    if (!each.opName.empty())
      item["data"] =
          json::Object{{"uri", request.uri.str()}, {"op", each.opName}};
    if (index < maxDocumented && !each.opName.empty())
      addDocumentation(item, each.opName);
    items.push_back(std::move(item));
  }
  return Reply(json::Object{{"isIncomplete", completions.isIncomplete},
                            {"items", std::move(items)}});
}

static Expected<Reply> resolveCompletion(const Request &request) {
  json::Object item = request.params;
  if (const json::Value *op = findPath(request.params, "data.op"))
    addDocumentation(item, op->getAsString().value_or(""));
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
  return Reply(request.toJson(format(request.document, range, style)));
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
  capabilities["completionProvider"] =
      json::Object{{"resolveProvider", true},
                   {"triggerCharacters", json::Array{".", "%", "^", "@", "#",
                                                     "!", ":", "(", "<", "["}}};
  capabilities["signatureHelpProvider"] =
      json::Object{{"triggerCharacters", json::Array{"(", ","}}};
  capabilities["documentFormattingProvider"] = true;
  capabilities["documentRangeFormattingProvider"] = true;
}
