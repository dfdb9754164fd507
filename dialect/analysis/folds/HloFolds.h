// Simpler ways to say what a StableHLO op says. StableHLO's own canonicalizer
// has none of them. Each builds the new ops, and leaves the old one as it is.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_FOLDS_HLOFOLDS_H
#define TENSOR_LSP_DIALECT_ANALYSIS_FOLDS_HLOFOLDS_H

#include "mlir/IR/Builders.h"

namespace tlsp {

class ShapeAnalysis;

/// Whether its types and attributes show that `op` gives its operand back.
bool isIdle(mlir::Operation *op);
/// Whether `op` is a dynamic broadcast or reshape to its operand's own shape.
bool keepsOperandShape(ShapeAnalysis &analysis, mlir::Operation *op);

/// What `op` and its producer give together: one new op, or an earlier value.
/// Null if there is none that keeps every value.
mlir::Value mergeWithProducer(mlir::OpBuilder &builder, mlir::Operation *op);

/// An element of one of an op's operands, if it always is one number.
using OperandNumbers = llvm::function_ref<std::optional<int64_t>(
    unsigned operand, unsigned position)>;

/// The attribute that says what an operand does; null unless all is known.
mlir::Attribute getOperandAttribute(mlir::Operation *op, unsigned operand,
                                    OperandNumbers numbers);

bool hasStaticForm(mlir::Operation *op);
/// For a dynamic op with static types: the op that has attributes in place of
/// its size operands. Null if there is none.
mlir::Operation *buildStaticForm(mlir::OpBuilder &builder, mlir::Operation *op,
                                 OperandNumbers numbers);

/// `name` is without the dialect's.
mlir::Operation *buildHlo(mlir::OpBuilder &builder, mlir::Location location,
                          llvm::StringRef name, mlir::TypeRange types,
                          mlir::ValueRange operands,
                          llvm::ArrayRef<mlir::NamedAttribute> attributes = {},
                          unsigned regions = 0);

} // namespace tlsp

#endif
