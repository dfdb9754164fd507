// What the rules for bugs in valid IR share.

#ifndef TENSOR_LSP_SERVER_LINT_RULES_BUGS_SUSPECTS_H
#define TENSOR_LSP_SERVER_LINT_RULES_BUGS_SUSPECTS_H

#include "mlir/Dialect/Linalg/IR/LinalgInterfaces.h"
#include "server/lint/UnitContext.h"

namespace tlsp {

/// One walk finds these for all three. Get it from `UnitContext::getShared`.
struct Suspects {
  explicit Suspects(UnitContext &context);

  /// The ops whose result has no contents yet.
  std::vector<mlir::Operation *> blanks;
  /// The ops that index or slice a tensor or a buffer.
  std::vector<mlir::Operation *> accesses;
  std::vector<mlir::linalg::LinalgOp> generics;
  /// The blocks that hold an assertion, at any depth.
  llvm::DenseSet<mlir::Block *> asserting;
};

/// Which values that its body yields are computed from an operand's element, by
/// their place in the yield. Yielding it as it is computes nothing. With
/// `surely`, nor does a choice that may pass it over.
llvm::SmallVector<unsigned> findComputedFrom(mlir::linalg::LinalgOp op,
                                             mlir::OpOperand &operand,
                                             bool surely);

} // namespace tlsp

#endif
