// Passes for the user's compiler. They may come from a file that was merely
// opened, so no flag may reach outside the IR.

#ifndef TENSOR_LSP_SERVER_COMPILER_COMPILERPASSES_H
#define TENSOR_LSP_SERVER_COMPILER_COMPILERPASSES_H

#include "server/compiler/CompilerAnswers.h"

namespace tlsp {

struct CompilerOption {
  /// Without dashes.
  std::string name;
  /// What `--help` says behind the name.
  std::string help;
  bool isPass;
};

/// Empty if its `--help` lists none.
std::vector<CompilerOption> listCompilerOptions(const Settings &settings);

/// Whether an option's name tells that it may read or write a file, load code
/// or start a program.
bool mayReachOutside(llvm::StringRef name);

/// Fails for such a flag, pass or option of a pass, also in a transform script
/// of one of the chunks.
llvm::Error refuseOutsideFlags(const Settings &settings,
                               const CompilerFlags &flags,
                               llvm::ArrayRef<std::string> chunks);

} // namespace tlsp

#endif
