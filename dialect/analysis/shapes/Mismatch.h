// Sizes that must agree and provably do not.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_MISMATCH_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_MISMATCH_H

#include "dialect/analysis/shapes/ShapeAnalysis.h"

namespace tlsp {

struct Mismatch {
  enum class Demand : uint8_t {
    Equal,
    OneOrEqual,
    Broadcast,
    AtMost,
    SameCount
  };
  struct Side {
    const Formula *formula = nullptr;
    /// What it is computed from.
    llvm::SmallVector<Quantity, 1> parts;
    /// It is its one part, and no more.
    bool isPlain = false;
  };

  mlir::Operation *op;
  Demand demand;
  Side a, b;
};

/// Whether its types have a `?`. The verifier sees to all other ops.
bool mayHideMismatch(mlir::Operation *op);
/// The first rule that `op` breaks whenever it runs.
std::optional<Mismatch> findMismatch(ShapeAnalysis &analysis,
                                     mlir::Operation *op);
/// That of each op inside `root` that may hide one.
std::vector<Mismatch> findMismatches(ShapeAnalysis &analysis,
                                     mlir::Operation *root);

/// Two casts that assert different numbers for one quantity. No run reaches the
/// second but through the first.
struct CastConflict {
  /// Of the casts' results.
  Quantity first, second;
};

/// The casts are in the order of the text. Each is the second of at most one.
llvm::SmallVector<CastConflict>
findCastConflicts(ShapeAnalysis &analysis,
                  llvm::ArrayRef<mlir::Operation *> casts);

} // namespace tlsp

#endif
