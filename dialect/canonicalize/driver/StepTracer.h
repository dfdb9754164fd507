#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_STEPTRACER_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_STEPTRACER_H

#include "dialect/canonicalize/driver/Attempt.h"

namespace tlsp {

/// Turns the attempts of one run into steps, and finds what led to each.
class StepTracer {
public:
  void record(const Attempt &attempt, bool withCauses);
  /// Whether a step took a user away from `op`.
  bool hasLostUse(mlir::Operation *op) const;

  llvm::SmallVector<Step, 0> steps;

private:
  struct History {
    /// The last step that made the op or changed it in place.
    std::optional<unsigned> writtenBy;
    std::optional<unsigned> lostUseBy;
    std::optional<unsigned> yieldChangedBy;
    /// The steps that swapped values into its operands.
    llvm::SmallVector<std::pair<mlir::Value, unsigned>, 1> swaps;
  };

  void findCauses(const Attempt &attempt, Step &step) const;
  void remember(const Attempt &attempt);

  llvm::DenseMap<mlir::Operation *, History> histories;
};

} // namespace tlsp

#endif
