// The standard requests that show fold results.

#include "server/analysis/ReportCache.h"
#include "server/ide/hover/Hover.h"
#include "server/ide/hover/InlayHints.h"
#include "server/ide/passes/OpenDump.h"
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
  if (OpenDump *dump = request.getDump())
    dump->addHistory(found, offset, markup);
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

void tlsp::addFolds(Features &features) {
  constexpr auto scope = Handler::Scope::Document;
  llvm::append_values(features.handlers,
                      Handler{"textDocument/hover", atPosition<hover>, scope,
                              Handler::Folds::Nearby},
                      Handler{"textDocument/inlayHint", inRange<inlayHints>,
                              scope, Handler::Folds::InRange});
  features.capabilities["hoverProvider"] = true;
  features.capabilities["inlayHintProvider"] = true;
}
