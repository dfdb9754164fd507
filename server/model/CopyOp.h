#ifndef TENSOR_LSP_SERVER_MODEL_COPYOP_H
#define TENSOR_LSP_SERVER_MODEL_COPYOP_H

#include "mlir/IR/Operation.h"

namespace tlsp {

/// A copy with all in it at one location. For an op as small as a prototype's,
/// `Operation::clone` spends most of its time on its maps.
mlir::Operation *copyOp(mlir::Operation &original, mlir::Location location);

} // namespace tlsp

#endif
