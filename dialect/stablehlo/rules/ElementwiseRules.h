// The constraints that several elementwise ops share.

#ifndef TENSOR_LSP_DIALECT_STABLEHLO_RULES_ELEMENTWISERULES_H
#define TENSOR_LSP_DIALECT_STABLEHLO_RULES_ELEMENTWISERULES_H

#include "dialect/stablehlo/rules/Constraints.h"

namespace tlsp::hlo {

void constrainSameShapes(mlir::Operation *op, Constraints &c);
void constrainSameTypes(mlir::Operation *op, Constraints &c);
/// The same, but that a complex operand gives a float.
void constrainRealPart(mlir::Operation *op, Constraints &c);

/// `f32` for `complex<f32>`; any other type stays.
mlir::Type getRealType(mlir::Type element);

} // namespace tlsp::hlo

#endif
