#ifndef TENSOR_LSP_SERVER_CLI_COMMANDS_COMMANDS_H
#define TENSOR_LSP_SERVER_CLI_COMMANDS_COMMANDS_H

#include "server/cli/Options.h"

namespace tlsp::cli {

ExitCode runCheck(const Options &options,
                  const mlir::DialectRegistry &registry);
ExitCode runCanonicalize(const Options &options,
                         const mlir::DialectRegistry &registry);
ExitCode runExplain(Options options, const mlir::DialectRegistry &registry);
ExitCode runProgram(const Options &options,
                    const mlir::DialectRegistry &registry);
ExitCode runShapes(const Options &options,
                   const mlir::DialectRegistry &registry);
ExitCode runSpecialize(const Options &options,
                       const mlir::DialectRegistry &registry);
ExitCode runPasses(const Options &options);
ExitCode runRule(const Options &options);

} // namespace tlsp::cli

#endif
