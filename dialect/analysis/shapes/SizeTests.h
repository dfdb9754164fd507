// A cast that would fail is no fault where the program first tests the size
// that it asserts.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_SIZETESTS_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_SIZETESTS_H

#include "dialect/analysis/shapes/ShapeAnalysis.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/SetVector.h"

namespace tlsp {

class SizeTests {
public:
  explicit SizeTests(ShapeAnalysis &analysis) : analysis(analysis) {}

  /// Whether a branch or an assertion on the way to `cast`, in a caller too,
  /// reads a number that the cast asserts, or has been folded to a constant.
  bool guard(mlir::Operation *cast);
  /// The same for any op that rests on these numbers.
  bool guard(mlir::Operation *op, llvm::ArrayRef<Quantity> quantities);

private:
  using Values = llvm::SetVector<mlir::Value>;

  void addAssertions(mlir::Block *block, mlir::Operation *end, Values &tests);
  void addBranches(mlir::Block *block, Values &tests);
  Values findTests(mlir::Operation *cast);

  ShapeAnalysis &analysis;
  mlir::PostDominanceInfo postDominance;
  /// The assertions in a block, at any depth.
  llvm::DenseMap<mlir::Block *, llvm::SmallVector<mlir::Operation *, 0>>
      assertions;
};

} // namespace tlsp

#endif
