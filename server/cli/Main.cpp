#include "server/cli/Main.h"
#include "dialect/ir/Registry.h"
#include "server/cli/Terminal.h"
#include "server/cli/commands/Commands.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include <csignal>
#include <unistd.h>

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

/// Becomes the program that can load plugins, if one may be asked for. An
/// editor gives its trust only later.
static void makeWayForPlugins(const Options &options, char **argv) {
  if (canLoadLibraries() ||
      !(options.command == Command::Server || options.server.trustPlugins ||
        options.server.plugins.hasLibraries()))
    return;
  SmallString<128> path(sys::path::parent_path(
      sys::fs::getMainExecutable(argv[0], /*MainExecAddr=*/nullptr)));
  sys::path::append(path, "tensor-lsp-shared");
  execv(path.c_str(), argv);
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
  if (!early)
    makeWayForPlugins(options, argv);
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
