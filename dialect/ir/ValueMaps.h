// MLIR's hash scatters values, so in a large function each lookup misses the
// cache. In these, values that were made together stay together.

#ifndef TENSOR_LSP_DIALECT_IR_VALUEMAPS_H
#define TENSOR_LSP_DIALECT_IR_VALUEMAPS_H

#include "mlir/IR/Value.h"
#include "llvm/ADT/DenseSet.h"

namespace tlsp {

struct ValueByAddress : llvm::DenseMapInfo<mlir::Value> {
  static unsigned getHashValue(mlir::Value value) {
    return llvm::DenseMapInfo<void *>::getHashValue(value.getAsOpaquePointer());
  }
};

template <typename T>
using DenseValueMap = llvm::DenseMap<mlir::Value, T, ValueByAddress>;
using DenseValueSet = llvm::DenseSet<mlir::Value, ValueByAddress>;

} // namespace tlsp

#endif
