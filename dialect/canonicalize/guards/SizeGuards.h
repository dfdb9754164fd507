#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_GUARDS_SIZEGUARDS_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_GUARDS_SIZEGUARDS_H

#include "mlir/IR/Value.h"

namespace tlsp {

/// Where a size comes from. Equal ones are equal at run time.
struct TracedSize {
  static TracedSize of(int64_t constant) { return {{}, constant}; }
  bool operator==(const TracedSize &) const = default;

  /// A tensor whose dimension `number` it is, an index value, or else null.
  mlir::Value value;
  /// Without a value, the size itself.
  int64_t number = 0;
};

/// Follows a dimension of a tensor back through the ops that keep it.
TracedSize traceSize(mlir::Value tensor, unsigned dimension);

/// The source of the cast that defines `value`, if that cast forgets sizes.
mlir::Value findMoreStaticSource(mlir::Value value);

} // namespace tlsp

#endif
