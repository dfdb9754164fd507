// To learn whether a verifier rejects an op only for what we do not know, we
// ask it about a twin: the same op with harmless values in those places.

#ifndef TENSOR_LSP_SERVER_MODEL_VERIFY_VERIFIERTWINS_H
#define TENSOR_LSP_SERVER_MODEL_VERIFY_VERIFIERTWINS_H

#include "mlir/IR/Operation.h"

namespace tlsp {

/// Runs the check that the op has failed once more. Gives nothing if it passes,
/// and else a hash of the complaint that is the same for other values.
using Retry = llvm::function_ref<std::optional<uint64_t>()>;

/// Whether the op might pass if we knew the attributes and types of unknown
/// dialects in it, around it, or in the `symbols` that it refers to.
bool mayFailForUnknownValue(mlir::Operation *op,
                            llvm::ArrayRef<mlir::Operation *> symbols,
                            uint64_t complaint, Retry retry);

/// Whether it passes with constants in place of these `index` operands.
bool passesWithConstants(llvm::ArrayRef<mlir::OpOperand *> operands,
                         Retry retry);

} // namespace tlsp

#endif
