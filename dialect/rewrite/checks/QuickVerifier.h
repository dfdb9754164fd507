#ifndef TENSOR_LSP_DIALECT_REWRITE_CHECKS_QUICKVERIFIER_H
#define TENSOR_LSP_DIALECT_REWRITE_CHECKS_QUICKVERIFIER_H

#include "mlir/IR/Operation.h"
#include "llvm/ADT/DenseSet.h"

namespace mlir {
class DominanceInfo;
} // namespace mlir

namespace tlsp {

/// Gives the verdict of `mlir::verify`. Most of that function's time goes to
/// linalg ops that differ only in their sizes, so this checks each form once.
class QuickVerifier {
public:
  /// Emits no diagnostics.
  bool accepts(mlir::Operation *root);

private:
  bool accepts(mlir::Operation *op, mlir::DominanceInfo &dominance);

  llvm::DenseSet<uint64_t> validForms;
};

} // namespace tlsp

#endif
