// Integers, and small tensors of them, that the shape analysis finds constant.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_FOLDS_KNOWNNUMBERS_H
#define TENSOR_LSP_DIALECT_ANALYSIS_FOLDS_KNOWNNUMBERS_H

#include "mlir/IR/Builders.h"

namespace tlsp {

class ShapeAnalysis;

/// Null unless every element always is one number.
mlir::TypedAttr findKnownNumbers(ShapeAnalysis &analysis, mlir::Value value);

/// A constant to stand for `value`, of the dialect that suits its place.
mlir::Value buildNumbers(mlir::OpBuilder &builder, mlir::Value value,
                         mlir::TypedAttr numbers);

} // namespace tlsp

#endif
