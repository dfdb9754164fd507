#ifndef TENSOR_LSP_SERVER_LINT_MISTAKES_INFERREDTYPES_H
#define TENSOR_LSP_SERVER_LINT_MISTAKES_INFERREDTYPES_H

#include "mlir/IR/Operation.h"

namespace tlsp {

/// The types that the operands and attributes of an op with one result allow
/// it. The op need not verify, so MLIR may crash on it.
llvm::SmallVector<mlir::Type> inferResultTypes(mlir::Operation *op);

} // namespace tlsp

#endif
