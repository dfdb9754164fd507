// Indices as sums of multiples of unknowns. Unlike bounds, these tell which
// values an index does take.

#ifndef TENSOR_LSP_SERVER_LINT_RULES_BUGS_LINEARINDEX_H
#define TENSOR_LSP_SERVER_LINT_RULES_BUGS_LINEARINDEX_H

#include "dialect/analysis/shapes/Quantity.h"
#include "mlir/IR/AffineMap.h"
#include "mlir/IR/OpDefinition.h"

namespace tlsp {

struct LinearIndex {
  struct Term {
    Quantity unknown;
    int64_t factor;
  };

  LinearIndex(int64_t constant = 0) : constant(constant) {}
  explicit LinearIndex(Quantity unknown) : terms({{unknown, 1}}) {}
  /// What overflows or is not linear. It spreads to all computed from it.
  static LinearIndex getLost();

  std::optional<int64_t> getConstant() const;
  int64_t getFactor(Quantity unknown) const;
  /// This plus `factor` times `other`.
  LinearIndex plus(const LinearIndex &other, int64_t factor = 1) const;
  LinearIndex minus(const LinearIndex &other) const { return plus(other, -1); }
  LinearIndex times(const LinearIndex &other) const;
  LinearIndex substitute(Quantity unknown, const LinearIndex &value) const;

  llvm::SmallVector<Term, 2> terms;
  int64_t constant = 0;
  bool isLost = false;
};

/// A variable that counts from `first` up to, but not including, `end`.
struct Counter {
  Quantity variable;
  LinearIndex first, end;
  /// The last value that it takes; lost if that is not known.
  LinearIndex last;
};

/// Remembers its answers, so the IR must not change.
class LinearIndices {
public:
  LinearIndex get(mlir::OpFoldResult index);
  LinearIndex get(mlir::AffineExpr expression, mlir::AffineMap map,
                  mlir::ValueRange operands);
  LinearIndex getSize(mlir::Value shaped, unsigned dim);
  /// Nothing unless the op runs its region once for each value of some
  /// counters.
  std::optional<llvm::SmallVector<Counter, 1>> getCounters(mlir::Operation *op);

private:
  LinearIndex define(mlir::Operation *op);
  LinearIndex defineSize(mlir::Value shaped, unsigned dim);
  LinearIndex remember(Quantity quantity,
                       llvm::function_ref<LinearIndex()> compute);

  llvm::DenseMap<std::pair<mlir::Value, unsigned>, LinearIndex> known;
  unsigned depth = 0;
};

} // namespace tlsp

#endif
