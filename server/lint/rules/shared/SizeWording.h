// Formulas in the user's names.

#ifndef TENSOR_LSP_SERVER_LINT_RULES_SHARED_SIZEWORDING_H
#define TENSOR_LSP_SERVER_LINT_RULES_SHARED_SIZEWORDING_H

#include "server/lint/rules/shared/UnitShapes.h"

namespace tlsp {

struct SizeWording {
  /// Empty if it is too long.
  std::string print(const Formula &formula) const;
  /// Empty if the size has no formula.
  std::string printSize(mlir::Value value, unsigned dim) const;
  /// "[b, t + 5, ?, 64]", for a value with a rank.
  std::string printShape(mlir::Value value) const;

  /// These two put `quote` around code, and name the place that they speak of.
  /// "b is dim 0 of %x, an input of @main".
  Note describeInput(const SizeSymbol &input, llvm::StringRef quote = "") const;
  /// "lost at foo.bar, which gives %y", for a size that has no formula.
  Note describeLoss(Quantity size, llvm::StringRef quote = "") const;

  const Document &document;
  ShapeAnalysis &analysis;
};

} // namespace tlsp

#endif
