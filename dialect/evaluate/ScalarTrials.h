// Most experiments are a few ops on numbers, and most of their time would go
// into looking up the same ops, types and constants for each trial.

#ifndef TENSOR_LSP_DIALECT_EVALUATE_SCALARTRIALS_H
#define TENSOR_LSP_DIALECT_EVALUATE_SCALARTRIALS_H

#include "dialect/evaluate/Experiment.h"
#include "dialect/evaluate/Sampler.h"

namespace tlsp::eval {

/// Whether the experiment has only elementwise ops on numbers, is defined in
/// one of its first `trials`, and gives the very same results in all of those.
/// If not, the trials have to be run in full to say what it is.
bool agreesOnScalars(const Experiment &experiment, Boundaries &boundaries,
                     unsigned indexWidth, unsigned trials);

} // namespace tlsp::eval

#endif
