#ifndef TENSOR_LSP_DIALECT_EVALUATE_REPRODUCER_H
#define TENSOR_LSP_DIALECT_EVALUATE_REPRODUCER_H

#include "dialect/evaluate/Refinement.h"

namespace tlsp::eval {

/// A module with the ops before the change as a function, and a @main that
/// calls it as `trial` did and prints what differs. `reads` has the elements of
/// the inputs that were read. Empty if that cannot be written.
std::string
writeReproducer(const Experiment &experiment, const Trial &trial,
                const Difference &difference,
                std::map<uint64_t, std::map<int64_t, Scalar>> &reads);

} // namespace tlsp::eval

#endif
