#ifndef TENSOR_LSP_DIALECT_EVALUATE_REFINEMENT_H
#define TENSOR_LSP_DIALECT_EVALUATE_REFINEMENT_H

#include "dialect/evaluate/Trial.h"

namespace tlsp::eval {

/// A way in which a run after a change fails to refine the run before it.
struct Difference {
  /// As in a `Counterexample`.
  std::string part, before, after;
  /// Which of the group's results it is in, if any.
  std::optional<size_t> result;
  /// Or else the identity of the buffer, if it is in one.
  uint64_t buffer = 0;
  /// The element, or the cell of the buffer.
  std::optional<Index> index;
};

/// Looks at all elements of a tensor up to `maxElements`, and at a sample of a
/// larger one; with 0, at none. It throws where reading an element before does.
std::optional<Difference> findDifference(Trial &before, Trial &after,
                                         mlir::TypeRange resultTypes,
                                         int64_t maxElements);
/// Likewise for two values of one run.
std::optional<Difference> findDifference(const Data &before, const Data &after,
                                         mlir::Type type,
                                         const Machine &machine,
                                         int64_t maxElements);

} // namespace tlsp::eval

#endif
