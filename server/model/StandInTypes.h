#ifndef TENSOR_LSP_SERVER_MODEL_STANDINTYPES_H
#define TENSOR_LSP_SERVER_MODEL_STANDINTYPES_H

#include "server/model/State.h"

namespace tlsp {

/// The type that a parsed op has written for this use; null for a stand-in's.
mlir::Type getDemandedType(mlir::OpOperand &use);

/// Gives each value of a statement that did not parse the type that its first
/// parsed user demands, or else the one that the text suggests. Calls back for
/// each use that demands another.
void retype(Document::State &state, Pending &pending, Statement &statement,
            llvm::function_ref<void(mlir::OpOperand &)> onMismatch);

} // namespace tlsp

#endif
