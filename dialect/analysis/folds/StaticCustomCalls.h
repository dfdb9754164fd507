// JAX writes a custom call where StableHLO has no dynamic form of an op.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_FOLDS_STATICCUSTOMCALLS_H
#define TENSOR_LSP_DIALECT_ANALYSIS_FOLDS_STATICCUSTOMCALLS_H

#include "dialect/analysis/folds/HloFolds.h"
#include "mlir/IR/SymbolTable.h"

namespace tlsp {

/// As `buildStaticForm`, for a `stablehlo.custom_call`.
mlir::Operation *buildStaticCustomCall(mlir::OpBuilder &builder,
                                       mlir::Operation *op,
                                       OperandNumbers numbers,
                                       mlir::SymbolTableCollection &tables);

} // namespace tlsp

#endif
