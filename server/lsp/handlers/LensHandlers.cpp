#include "server/ide/CodeLens.h"
#include "server/ide/passes/OpenDump.h"
#include "server/lsp/handlers/Handlers.h"
#include "server/lsp/worker/Diagnostics.h"

using namespace tlsp;
using llvm::Expected;
namespace json = llvm::json;
using Kind = CodeLens::Kind;

static json::Object toCommand(const Request &request, CodeLens lens) {
  if (lens.kind == Kind::Verdict)
    return json::Object{{"title", toJsonString(lens.title)}, {"command", ""}};
  json::Object argument;
  if (lens.pipeline.empty())
    argument["position"] = request.toJson(lens.range.begin);
  else
    argument["pipeline"] = toJsonString(lens.pipeline);
  if (lens.kind == Kind::Section) {
    argument["section"] = true;
    if (OpenDump *dump = request.getDump())
      lens.title = dump->summarizeAt(lens.range.begin);
  }
  return makeCommand(request, lens.title,
                     lens.kind == Kind::Run ? runCommand : showPreviewCommand,
                     std::move(argument));
}

static Expected<Reply> codeLenses(const Request &request) {
  // In a larger dump, the editor asks about the headers that come into view.
  constexpr size_t maxComparedAtOnce = 100 << 10;
  bool defers = request.document.getText().size() > maxComparedAtOnce;
  return streamObjects(getCodeLenses(request.linter, getReports(request),
                                     request.diagnostics.lit.verdicts),
                       [&](json::OStream &out, const CodeLens &lens) {
                         request.write(out, "range", lens.range);
                         if (lens.kind == Kind::Section && defers)
                           out.attribute("data",
                                         json::Object{{"uri", request.uri}});
                         else
                           out.attribute("command", toCommand(request, lens));
                       });
}

static Expected<Reply> resolveLens(const Request &request, Range range) {
  json::Object lens = request.params;
  if (!lens.get("command"))
    lens["command"] =
        toCommand(request, {.range = range, .kind = Kind::Section});
  return Reply(std::move(lens));
}

void tlsp::addLenses(Features &features) {
  llvm::append_values(features.handlers,
                      Handler{"textDocument/codeLens", codeLenses,
                              Handler::Scope::Document, Handler::Folds::All},
                      Handler{"codeLens/resolve", inRange<resolveLens>});
  features.capabilities["codeLensProvider"] =
      json::Object{{"resolveProvider", true}};
}
