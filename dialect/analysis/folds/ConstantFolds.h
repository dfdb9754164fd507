// Constant folds whose result has another element type than their operands,
// where MLIR has none or stops at scalars.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_FOLDS_CONSTANTFOLDS_H
#define TENSOR_LSP_DIALECT_ANALYSIS_FOLDS_CONSTANTFOLDS_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/MapVector.h"

namespace tlsp {

/// The value of `op` for these constant operands, or null. A splat gives a
/// splat, and poison gives poison. There is no fold where the result would be
/// poison only through a fast-math flag or an overflow, or where it would be
/// much larger than what the operands spell out.
mlir::Attribute foldTypeChanging(mlir::Operation *op,
                                 llvm::ArrayRef<mlir::Attribute> operands);

struct OwnConstant {
  mlir::Attribute constant;
  /// Why its op's fold could not be checked by running the op; empty if it was.
  std::string whyNotChecked;
};

/// The values in `root` that are constant through those folds, or through
/// MLIR's arithmetic on their results, in the order of the IR. `getKnown` gives
/// what is constant without them, or null. A fold that changes a value is left
/// out.
llvm::MapVector<mlir::Value, OwnConstant>
findOwnConstants(mlir::Operation *root,
                 llvm::function_ref<mlir::Attribute(mlir::Value)> getKnown);

} // namespace tlsp

#endif
