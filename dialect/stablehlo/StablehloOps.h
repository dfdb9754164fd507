// The ops of the built-in StableHLO. A StableHLO from a plugin has other
// classes.

#ifndef TENSOR_LSP_DIALECT_STABLEHLO_STABLEHLOOPS_H
#define TENSOR_LSP_DIALECT_STABLEHLO_STABLEHLOOPS_H

#include "dialect/stablehlo/StablehloDialect.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace tlsp::hlo {
class Constraints;
mlir::LogicalResult verifyConstraints(mlir::Operation *op);
} // namespace tlsp::hlo

#include "dialect/stablehlo/op-interface.h.inc"
#define GET_OP_CLASSES
#include "dialect/stablehlo/op.h.inc"

#endif
