// Runs a function of a document, for `tensor-lsp run` and for the lens.

#ifndef TENSOR_LSP_SERVER_IDE_PREVIEW_PROGRAMRUN_H
#define TENSOR_LSP_SERVER_IDE_PREVIEW_PROGRAMRUN_H

#include "server/model/Document.h"
#include "llvm/Support/Error.h"

namespace tlsp {

/// Writes what the function prints and returns. If the run fails, it tells at
/// which op and why. `key` names the run to the `Watch`.
std::optional<Note> runWatched(const Document &document,
                               mlir::Operation *function,
                               llvm::ArrayRef<mlir::Attribute> inputs,
                               llvm::raw_ostream &out, int64_t fuel,
                               uint64_t key = 0);

/// Whether it is a function with a body and without arguments.
bool canRunAlone(const Statement &statement);

struct ProgramRun {
  /// Such as "@main".
  std::string function;
  std::string output;
  std::optional<Note> failure;
};

/// Runs the function at `offset`. Errors elsewhere matter only if it reaches
/// them.
llvm::Expected<ProgramRun> runAlone(Document &document, Offset offset);

} // namespace tlsp

#endif
