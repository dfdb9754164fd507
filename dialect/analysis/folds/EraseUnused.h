#ifndef TENSOR_LSP_DIALECT_ANALYSIS_FOLDS_ERASEUNUSED_H
#define TENSOR_LSP_DIALECT_ANALYSIS_FOLDS_ERASEUNUSED_H

#include "mlir/IR/Operation.h"

namespace tlsp {

class Draft;

/// Erases those of the draft's `ops` that have lost their last use, and so on
/// with their producers. Casts stay, as they may check something, and so do ops
/// with regions or with attributes of the author's.
void eraseUnused(llvm::ArrayRef<mlir::Operation *> ops, Draft &draft);

} // namespace tlsp

#endif
