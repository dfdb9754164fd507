// The standard requests that show fold results.

#include "server/analysis/ReportCache.h"
#include "server/ide/CodeLens.h"
#include "server/ide/hover/Hover.h"
#include "server/ide/hover/InlayHints.h"
#include "server/lsp/handlers/Handlers.h"

using namespace tlsp;
using llvm::Expected;
namespace json = llvm::json;

static Expected<Reply> hover(const Request &request, Offset offset) {
  Markup markup =
      chooseMarkup(request.client, "textDocument.hover.contentFormat");
  const ReportCache::Entry *waiting = request.reports.findOutdated(offset);
  auto findReport = [&](const Statement &unit) {
    return waiting ? waiting->nearby.get() : request.findReport(unit);
  };
  std::optional<Hover> found =
      getHover(request.document, findReport, offset, markup);
  if (!found)
    return Reply(nullptr);
  return Reply(
      json::Object{{"range", request.toJson(found->range)},
                   {"contents", toMarkupContent(markup, found->text)}});
}

static Expected<Reply> inlayHints(const Request &request, Range range) {
  static constexpr int typeKind = 1;
  return streamObjects(
      getInlayHints(request.document, getReports(request), range),
      [&](json::OStream &out, const InlayHint &hint) {
        out.attribute("position", request.toJson(hint.offset));
        out.attribute("label", toJsonString(hint.text));
        if (hint.isType)
          out.attribute("kind", typeKind);
        else
          out.attribute("paddingLeft", true);
        if (hint.isOurs)
          out.attribute(
              "tooltip",
              "Found by tensor-lsp alone, not by MLIR's canonicalizer");
      });
}

static Expected<Reply> codeLenses(const Request &request) {
  return streamObjects(
      getCodeLenses(request.linter, getReports(request)),
      [&](json::OStream &out, const CodeLens &lens) {
        json::Object argument;
        if (lens.pipeline.empty())
          argument["position"] = request.toJson(lens.range.begin);
        else
          argument["pipeline"] = toJsonString(lens.pipeline);
        request.write(out, "range", lens.range);
        out.attribute("command",
                      makeCommand(request, lens.title,
                                  lens.runs ? runCommand : showPreviewCommand,
                                  std::move(argument)));
      });
}

void tlsp::addFolds(Features &features) {
  constexpr auto scope = Handler::Scope::Document;
  llvm::append_values(
      features.handlers,
      Handler{"textDocument/hover", atPosition<hover>, scope,
              Handler::Folds::Nearby},
      Handler{"textDocument/inlayHint", inRange<inlayHints>, scope,
              Handler::Folds::InRange},
      Handler{"textDocument/codeLens", codeLenses, scope, Handler::Folds::All});
  features.capabilities["hoverProvider"] = true;
  features.capabilities["inlayHintProvider"] = true;
  features.capabilities["codeLensProvider"] =
      json::Object{{"resolveProvider", false}};
}
