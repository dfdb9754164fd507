// Carries a type through a program where it contradicts the old one, as
// another element type or another static size does.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SPECIALIZE_SUBSTITUTION_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SPECIALIZE_SUBSTITUTION_H

#include "dialect/analysis/specialize/Stages.h"

namespace tlsp {

/// Whether they differ in nothing but sizes and elements.
bool canSubstitute(mlir::Type now, mlir::Type old);

/// Gives the bound values of `function` their types, in a draft of its module,
/// and changes all that must agree with them: operands, constants and
/// signatures too. Gives the first op that is then invalid.
std::optional<Contradiction> substitute(Draft &draft, mlir::Operation *function,
                                        llvm::ArrayRef<ValueBinding> bindings,
                                        Symbols &symbols);

} // namespace tlsp

#endif
