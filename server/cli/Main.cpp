#include "server/cli/Main.h"
#include "dialect/ir/Registry.h"
#include "server/cli/Terminal.h"
#include "server/cli/commands/Commands.h"
#include "llvm/Support/Process.h"
#include <csignal>

using namespace llvm;
using namespace tlsp::cli;

namespace tlsp {

static int serve(const Options &options,
                 const mlir::DialectRegistry &registry) {
  if (sys::Process::StandardInIsUserInput())
    printNote("waiting for an editor to speak LSP on stdin; "
              "'tensor-lsp --help' lists the other commands");
  return runServer(registry, options.server);
}

static int run(const Options &options, mlir::DialectRegistry &registry) {
  registerUpstreamDialects(registry);
  switch (options.command) {
  case Command::Server:
    return serve(options, registry);
  case Command::Check:
    return runCheck(options, registry);
  case Command::Canonicalize:
    return runCanonicalize(options, registry);
  case Command::Explain:
    return runExplain(options, registry);
  case Command::Run:
    return runProgram(options, registry);
  case Command::Shapes:
    return runShapes(options, registry);
  case Command::Specialize:
    return runSpecialize(options, registry);
  case Command::Passes:
    return runPasses(options);
  case Command::Rule:
    return runRule(options);
  }
  llvm_unreachable("unknown command");
}

int tensorLspMain(int argc, char **argv, mlir::DialectRegistry &registry) {
  // A closed stream's descriptor must not go to a file that we open.
  std::ignore = sys::Process::FixupStandardFileDescriptors();
  // A write past `ulimit -f` then fails, as one to a full disk does.
  std::signal(SIGXFSZ, SIG_IGN);

  Options options;
  std::optional<ExitCode> early = parseCommandLine(argc, argv, options);
  int code = early ? *early : run(options, registry);
  outs().flush();
  if (std::error_code error = outs().error()) {
    outs().clear_error();
    printError("cannot write the output: " + error.message());
    return Failure;
  }
  return code;
}

} // namespace tlsp
