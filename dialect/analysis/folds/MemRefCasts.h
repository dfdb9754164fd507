// All inline, so that a dialect plugin can use it without linking to us. It is
// installed as <tensor-lsp/MemRefCasts.h>.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_FOLDS_MEMREFCASTS_H
#define TENSOR_LSP_DIALECT_ANALYSIS_FOLDS_MEMREFCASTS_H

#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace tlsp {

/// Makes `op` read the source of each memref.cast among its operands, but for
/// the `ignored` ones, whose types must stay. It succeeds if any changed.
///
/// MLIR's `foldMemRefCast` can spare only one value, and also folds casts that
/// check something. Here a cast from an unranked source stays, and so does one
/// that asserts a size, a stride or an offset.
inline mlir::LogicalResult foldMemRefCasts(mlir::Operation *op,
                                           mlir::ValueRange ignored = {}) {
  bool folded = false;
  for (mlir::OpOperand &operand : op->getOpOperands()) {
    auto cast = operand.get().getDefiningOp<mlir::memref::CastOp>();
    if (!cast || llvm::is_contained(ignored, operand.get()) ||
        !llvm::isa<mlir::MemRefType>(cast.getSource().getType()))
      continue;
    if (llvm::isa<mlir::MemRefType>(cast.getType()) &&
        !mlir::memref::CastOp::canFoldIntoConsumerOp(cast))
      continue;
    operand.set(cast.getSource());
    folded = true;
  }
  return mlir::success(folded);
}

} // namespace tlsp

#endif
