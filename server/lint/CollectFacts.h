#ifndef TENSOR_LSP_SERVER_LINT_COLLECTFACTS_H
#define TENSOR_LSP_SERVER_LINT_COLLECTFACTS_H

namespace tlsp {

class UnitContext;

/// Writes down all that hovers and inlay hints tell of MLIR's own folds.
void collectFacts(UnitContext &context);

} // namespace tlsp

#endif
