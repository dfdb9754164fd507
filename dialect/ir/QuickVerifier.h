#ifndef TENSOR_LSP_DIALECT_IR_QUICKVERIFIER_H
#define TENSOR_LSP_DIALECT_IR_QUICKVERIFIER_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/DenseSet.h"

namespace mlir {
class DominanceInfo;
} // namespace mlir

namespace tlsp {

/// Whether MLIR keeps this discardable attribute for itself and never prints
/// it.
inline bool isCacheName(llvm::StringRef name) {
  return name == "linalg.memoized_indexing_maps";
}
inline bool isCache(mlir::NamedAttribute attribute) {
  return isCacheName(attribute.getName());
}

/// Verifies `op` without the ops inside it.
mlir::LogicalResult verifyAlone(mlir::Operation *op);

/// Gives the verdict of `mlir::verify`. Most of that function's time goes to
/// linalg ops that differ only in their sizes, so this checks each form once.
class QuickVerifier {
public:
  /// Emits no diagnostics.
  bool accepts(mlir::Operation *root);

  /// For those who verify op by op: calls `verify`, which checks the op and all
  /// inside it, with whether its form is known to be valid.
  bool verifyOnce(mlir::Operation *op, llvm::function_ref<bool(bool)> verify,
                  llvm::SmallVectorImpl<mlir::OpOperand *> *captures = nullptr);

private:
  bool accepts(mlir::Operation *op, mlir::DominanceInfo &dominance);

  llvm::DenseSet<uint64_t> validForms;
};

} // namespace tlsp

#endif
