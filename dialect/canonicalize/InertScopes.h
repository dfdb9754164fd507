// StableHLO has no patterns or folders, so in most exported models a run of the
// canonicalizer would copy every op only to merge constants.

#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_INERTSCOPES_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_INERTSCOPES_H

#include "mlir/IR/Operation.h"

namespace tlsp {

/// If all that can happen in `scope` is that dead ops go and constants merge
/// without loss, a focus that holds those dead ops. Otherwise it is empty.
llvm::SmallVector<mlir::Operation *> findFocusIfInert(mlir::Operation *scope);

} // namespace tlsp

#endif
