// Families of ops that the analysis and the rewrite treat alike.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_SHAPEOPS_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_SHAPEOPS_H

#include "mlir/IR/Operation.h"
#include <optional>

namespace tlsp {

bool isFunctionArgument(mlir::Value value);
/// Whether `op` is of the StableHLO dialect, and has this name in it.
bool isHlo(mlir::Operation *op, llvm::StringRef name);
/// Whether `value` is in a StableHLO program, which has no place for a cast or
/// a constant of another dialect.
bool isAmongHlo(mlir::Value value);
/// For a result or an argument of a loop or a branch of StableHLO or TOSA,
/// which lack MLIR's interfaces: all the operands that arrive in it. Otherwise
/// none.
llvm::SmallVector<mlir::OpOperand *, 2> findRegionSources(mlir::Value value);

/// A tensor.cast, a memref.cast, or a stablehlo.convert that keeps the
/// elements.
bool isAnyCast(mlir::Operation *op);
/// Its result has the sizes, strides and offset of its first operand.
bool isAlias(mlir::Operation *op);
/// Its results and its tensor and memref operands all have one shape.
bool keepsShape(mlir::Operation *op);

/// For an op such as tensor.empty: the operands that give each `?` of its
/// result.
std::optional<mlir::MutableOperandRange> getDynamicSizes(mlir::Operation *op);

/// For an op that takes or writes a slice: for each dimension of the slice, the
/// one that it has in the whole. Nothing for other ops.
std::optional<llvm::SmallVector<unsigned>> getSliceDims(mlir::Operation *op);

} // namespace tlsp

#endif
