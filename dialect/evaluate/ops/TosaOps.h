// What the two files on TOSA share.

#ifndef TENSOR_LSP_DIALECT_EVALUATE_OPS_TOSAOPS_H
#define TENSOR_LSP_DIALECT_EVALUATE_OPS_TOSAOPS_H

#include "mlir/IR/Operation.h"

namespace tlsp::eval {

/// Whether the enum attribute `name` has this case.
bool hasMode(mlir::Operation *op, llvm::StringRef name, llvm::StringRef mode);

inline int64_t getNumber(mlir::Operation *op, llvm::StringRef name) {
  return op->getAttrOfType<mlir::IntegerAttr>(name).getValue().getSExtValue();
}

} // namespace tlsp::eval

#endif
