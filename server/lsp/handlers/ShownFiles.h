// The files in which an editor is shown reproducers, runs, previews and traces.

#ifndef TENSOR_LSP_SERVER_LSP_HANDLERS_SHOWNFILES_H
#define TENSOR_LSP_SERVER_LSP_HANDLERS_SHOWNFILES_H

#include "llvm/Support/Error.h"

namespace tlsp {

/// They hold the user's IR, so only the user can read them, and they go with
/// this object. The front has the only one, and its forks write the files.
class ShownFiles {
public:
  ShownFiles();
  ShownFiles(const ShownFiles &) = delete;
  ~ShownFiles();

  /// Gives the new file's path.
  static llvm::Expected<std::string> write(llvm::StringRef text,
                                           llvm::StringRef extension);
};

} // namespace tlsp

#endif
