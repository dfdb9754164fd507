// The standard requests that show fold results.

#include "server/ide/CodeLens.h"
#include "server/ide/Hover.h"
#include "server/ide/InlayHints.h"
#include "server/lsp/features/Features.h"

using namespace tlsp;
using llvm::Expected;
namespace json = llvm::json;

static Expected<Reply> hover(const Request &request, Offset offset) {
  std::optional<Hover> found =
      getHover(request.document, getReports(request), offset);
  if (!found)
    return Reply(nullptr);
  return Reply(json::Object{{"range", request.toJson(found->range)},
                            {"contents", toMarkup(found->markdown)}});
}

static Expected<Reply> inlayHints(const Request &request, Range range) {
  constexpr int typeKind = 1;
  json::Array items;
  for (const InlayHint &hint :
       getInlayHints(request.document, getReports(request), range)) {
    json::Object item{
        {"position", request.toJson(hint.offset)},
        {"label", toJsonString((hint.isType ? ": " : "is ") + hint.text)},
        {"paddingLeft", !hint.isType}};
    if (hint.isType)
      item["kind"] = typeKind;
    if (hint.isOurs)
      item["tooltip"] =
          "Found by tensor-lsp alone, not by MLIR's canonicalizer";
    items.push_back(std::move(item));
  }
  return Reply(std::move(items));
}

static Expected<Reply> codeLenses(const Request &request) {
  json::Array items;
  for (const CodeLens &lens :
       getCodeLenses(request.linter, getReports(request))) {
    json::Object argument;
    if (lens.pipeline.empty())
      argument["position"] = request.toJson(lens.range.begin);
    else
      argument["pipeline"] = toJsonString(lens.pipeline);
    items.push_back(json::Object{
        {"range", request.toJson(lens.range)},
        {"command", makeCommand(request, lens.title, showPreviewCommand,
                                std::move(argument))}});
  }
  return Reply(std::move(items));
}

void tlsp::addFolds(Features &features) {
  constexpr auto scope = Handler::Scope::Document;
  llvm::append_values(
      features.handlers,
      Handler{"textDocument/hover", atPosition<hover>, scope,
              Handler::Folds::InRange},
      Handler{"textDocument/inlayHint", inRange<inlayHints>, scope,
              Handler::Folds::InRange},
      Handler{"textDocument/codeLens", codeLenses, scope, Handler::Folds::All});
  features.capabilities["hoverProvider"] = true;
  features.capabilities["inlayHintProvider"] = true;
  features.capabilities["codeLensProvider"] =
      json::Object{{"resolveProvider", false}};
}
