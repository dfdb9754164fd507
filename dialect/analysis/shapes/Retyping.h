// Giving one op tighter operand and result types.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_RETYPING_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_RETYPING_H

#include "mlir/IR/Operation.h"

namespace tlsp {

class ShapeAnalysis;

struct Retyping {
  llvm::SmallVector<mlir::Type> operands;
  llvm::SmallVector<mlir::Type, 1> results;
  /// The index operands that always are one number, by their position.
  llvm::SmallVector<std::pair<unsigned, int64_t>, 0> numbers;

  static Retyping unchanged(mlir::Operation *op);
};

/// Whether `op` means the same with tighter types, provided that it verifies.
/// That leaves out ops that only pass values on, casts, and ops we do not know.
bool canRetype(mlir::Operation *op);

/// As much of what is `offered` as `op` takes and still verifies with. Results
/// for which `mayChange` is false keep their types.
Retyping findRetyping(ShapeAnalysis &analysis, mlir::Operation *op,
                      llvm::ArrayRef<mlir::Type> offered,
                      llvm::function_ref<bool(mlir::Value)> mayChange);

/// Gives `op` its new result types, and moves each size that they state from
/// its operands into its attributes.
void applyRetyping(mlir::Operation *op, const Retyping &retyping);

} // namespace tlsp

#endif
