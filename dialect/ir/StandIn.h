#ifndef TENSOR_LSP_DIALECT_IR_STANDIN_H
#define TENSOR_LSP_DIALECT_IR_STANDIN_H

#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Dialect.h"
#include "mlir/IR/OpDefinition.h"
#include "mlir/IR/RegionKindInterface.h"

#include "dialect/ir/StandInDialect.h.inc"
#define GET_OP_CLASSES
#include "dialect/ir/StandInOps.h.inc"

namespace tlsp {

inline bool isStandIn(mlir::Operation *op) {
  return llvm::isa_and_nonnull<StandInOp, StandInTerminatorOp>(op);
}

/// A stand-in with this attribute may bind its operands' names anew in its
/// regions, so none of them can be swapped for another.
inline constexpr llvm::StringLiteral mayRebindAttribute = "may_rebind";

} // namespace tlsp

#endif
