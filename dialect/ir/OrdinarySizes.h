// Which verdicts of MLIR's verifiers hold for tensors of other sizes too.

#ifndef TENSOR_LSP_DIALECT_IR_ORDINARYSIZES_H
#define TENSOR_LSP_DIALECT_IR_ORDINARYSIZES_H

#include "mlir/IR/BuiltinTypes.h"

namespace tlsp {

/// Verifiers treat 0 and 1 apart. Other static sizes are all alike to them.
inline bool isOrdinarySize(int64_t size) { return size > 1; }

/// The place of `size` among the sizes `seen` so far, which a new one joins.
inline size_t numberSize(llvm::SmallVectorImpl<int64_t> &seen, int64_t size) {
  size_t place = llvm::find(seen, size) - seen.begin();
  if (place == seen.size())
    seen.push_back(size);
  return place;
}

/// A number, or a ranked tensor of numbers without an encoding.
inline bool isScalarOrPlainTensor(mlir::Type type) {
  auto tensor = llvm::dyn_cast<mlir::RankedTensorType>(type);
  if (tensor && !tensor.getEncoding())
    type = tensor.getElementType();
  return type.isIntOrIndexOrFloat();
}

} // namespace tlsp

#endif
