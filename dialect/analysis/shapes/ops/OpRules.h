// How the sizes of an op's operands and results relate, in the terms in which
// StableHLO's ops state that. Formulas and the search for mismatches read both.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_OPS_OPRULES_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_OPS_OPRULES_H

#include "dialect/analysis/shapes/Quantity.h"
#include "dialect/stablehlo/SizeRules.h"

namespace tlsp {

using hlo::Size;
using hlo::SizeListener;

/// Tells nothing of an op that it does not know.
void stateRules(mlir::Operation *op, SizeListener &listener);
void stateTosaRules(mlir::Operation *op, SizeListener &listener);
/// For the custom calls that JAX gives sizes.
void stateCustomCallRules(mlir::Operation *op, SizeListener &listener);

/// For a dim or an element.
Quantity getQuantity(const Size::Term &leaf);

/// The dims of the operands that `op` broadcasts to this dim of its result.
/// None for an op that does not broadcast.
llvm::SmallVector<Quantity> getBroadcastDims(mlir::Operation *op, unsigned dim);
/// The same for any ranked operands, whose last dims are aligned.
llvm::SmallVector<Quantity> alignDims(mlir::ValueRange operands,
                                      mlir::Value result, unsigned dim);

inline int64_t getRank(mlir::Value ranked) {
  return llvm::cast<mlir::ShapedType>(ranked.getType()).getRank();
}
/// Whether each tensor and memref that `op` takes or gives has a rank.
bool isAllRanked(mlir::Operation *op);
void stateSameShape(mlir::Value a, mlir::Value b, SizeListener &listener);
void stateConcatenation(mlir::Operation *op, int64_t along,
                        SizeListener &listener);

} // namespace tlsp

#endif
