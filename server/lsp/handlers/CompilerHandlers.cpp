#include "server/lsp/handlers/CompilerHandlers.h"
#include "server/lint/CompilerAdvice.h"
#include "server/lint/Linter.h"
#include "server/lint/Rule.h"
#include "server/lsp/handlers/Handlers.h"
#include "server/lsp/protocol/Message.h"
#include "server/lsp/worker/Diagnostics.h"

using namespace llvm;

namespace tlsp {

void writeCompilerOffer(json::OStream &out, const Request &request,
                        Range range) {
  ArrayRef<Finding> findings = request.diagnostics.getFirstWave();
  Range lines = request.lines.widenToLines(range);
  const Finding *hint = find_if(findings, [&](const Finding &finding) {
    return finding.rule == &rules::unknownDialect &&
           finding.range.touches(lines);
  });
  std::string program =
      hint == findings.end()
          ? ""
          : findCompilerToOffer(request.document, request.linter.settings);
  if (program.empty())
    return;
  std::string title = "Use " + program + " as this project's compiler";
  json::Object command =
      makeCommand(request, title, useCompilerCommand,
                  json::Object{{"compiler", toJsonString(program)}});
  if (!request.client.takesActionLiterals())
    return out.value(std::move(command));
  out.object([&] {
    out.attribute("command", std::move(command));
    out.attributeArray("diagnostics",
                       [&] { writeDiagnostic(out, request, *hint); });
    out.attribute("kind", "quickfix");
    out.attribute("title", toJsonString(title));
  });
}

static Expected<Reply> tellCompiler(const Request &request) {
  const Settings &settings = request.linter.settings;
  const std::vector<std::string> &words =
      settings.compiler ? settings.compiler.words : settings.namedCompiler;
  std::string problem = !settings.compiler && !words.empty()
                            ? "it is not trusted"
                            : request.linter.compiler.failure;
  return Reply(json::Object{
      {"command", json::Array(map_range(words, toJsonString))},
      {"problem", problem.empty() ? nullptr : toJsonString(problem)}});
}

void addCompilerRequests(Features &features) {
  features.handlers.push_back({"tensor-lsp/compiler", tellCompiler});
  features.capabilities.getObject("executeCommandProvider")
      ->getArray("commands")
      ->push_back(useCompilerCommand);
}

} // namespace tlsp
