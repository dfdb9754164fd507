// Runs a task on many files, in a few supervised workers. Only this process,
// which never runs MLIR on a user's text, writes files.

#ifndef TENSOR_LSP_SERVER_CLI_WORKERPOOL_H
#define TENSOR_LSP_SERVER_CLI_WORKERPOOL_H

#include "server/cli/Job.h"

namespace tlsp::cli {

/// One outcome for each input, in their order. A file that kills its worker is
/// tried again, steering around the cause. An outcome's replacement has been
/// written, unless it still `replaces`; it is a failure then.
std::vector<Outcome> runInWorkers(const mlir::DialectRegistry &registry,
                                  llvm::ArrayRef<const Input *> inputs,
                                  unsigned workers, Task task);

/// With `echo`, what came from a pipe and did not change goes to stdout as it
/// came, whatever went wrong, so that a filter never loses text.
void printTexts(const Inputs &inputs, llvm::ArrayRef<Outcome> outcomes,
                bool echo);
/// Those that several files share, as of a plugin, are printed once.
void printMessages(llvm::ArrayRef<Outcome> outcomes);
ExitCode getExitCode(const Inputs &inputs, llvm::ArrayRef<Outcome> outcomes);
/// All of that, for a command that works on one named file.
ExitCode runOnOneFile(const Options &options,
                      const mlir::DialectRegistry &registry, Task task);

} // namespace tlsp::cli

#endif
