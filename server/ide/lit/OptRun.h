#ifndef TENSOR_LSP_SERVER_IDE_LIT_OPTRUN_H
#define TENSOR_LSP_SERVER_IDE_LIT_OPTRUN_H

#include "server/ide/lit/TestCommand.h"

namespace tlsp {

class Linter;

/// What the tool writes to stdout, byte for byte. It is the user's compiler if
/// that may run, and else the body of mlir-opt, in this process. The passes
/// that a preview refuses are refused. The error says why the output is not
/// known; a tool that fails may only lack what the user's own build has.
llvm::Expected<std::string> runOpt(const Linter &linter, const OptCommand &tool,
                                   llvm::StringRef input);

} // namespace tlsp

#endif
