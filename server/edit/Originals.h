// How the ops of a draft relate to the statements of the document.

#ifndef TENSOR_LSP_SERVER_EDIT_ORIGINALS_H
#define TENSOR_LSP_SERVER_EDIT_ORIGINALS_H

#include "server/model/Statement.h"

namespace tlsp {

class Draft;

/// The statement whose text a draft's op continues; null for a new op.
Statement *getSource(const Draft &draft, mlir::Operation *op);
/// The statement of a document's op, or of the nearest op around it with one.
Statement *getNearestStatement(mlir::Operation *op);
/// The body that fills the region of this number; null if the text has none.
Body *findBody(const Statement &statement, unsigned region);
bool isConstant(mlir::Operation *op);

/// Visits the originals that the draft holds or held copies of, parents first.
void forEachCopied(const Draft &draft,
                   llvm::function_ref<void(mlir::Operation *)> visit);
/// Visits the results of `op` and the arguments of its blocks.
void forEachValue(mlir::Operation *op,
                  llvm::function_ref<void(mlir::Value)> visit);

/// Whether two ranges are of one length, and alike pair by pair.
template <typename A, typename B, typename Alike>
bool matchAll(A &&a, B &&b, Alike alike) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), alike);
}

/// Whether two ops are alike in all but their operands' identity, their
/// successors' and what their regions hold. `a` must verify.
bool haveSameHead(mlir::Operation *a, mlir::Operation *b);

} // namespace tlsp

#endif
