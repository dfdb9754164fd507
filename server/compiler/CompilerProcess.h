// One run of the user's compiler, which is foreign code: it may crash, hang,
// eat memory, print without end, or leave children behind.

#ifndef TENSOR_LSP_SERVER_COMPILER_COMPILERPROCESS_H
#define TENSOR_LSP_SERVER_COMPILER_COMPILERPROCESS_H

#include "server/settings/Settings.h"

namespace tlsp {

struct CompilerExit {
  std::string output, errors;
  /// Ends a sentence, such as "crashed (SIGSEGV)". Empty for the statuses 0 and
  /// 1, with which a `*-opt` accepts and rejects.
  std::string death;
  bool succeeded = false;
};

/// Runs `settings.compiler` without a shell, under `settings.limits`. It dies
/// with this process, and so does all that it starts. The error says why it
/// could not be started.
llvm::Expected<CompilerExit> runCompiler(const Settings &settings,
                                         llvm::ArrayRef<std::string> flags,
                                         llvm::StringRef input);

} // namespace tlsp

#endif
