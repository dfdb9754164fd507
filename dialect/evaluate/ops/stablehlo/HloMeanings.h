// What StableHLO's ops mean. They go by name, because the dialect's header is
// slow to compile.

#ifndef TENSOR_LSP_DIALECT_EVALUATE_OPS_STABLEHLO_HLOMEANINGS_H
#define TENSOR_LSP_DIALECT_EVALUATE_OPS_STABLEHLO_HLOMEANINGS_H

#include "dialect/evaluate/ops/OpTable.h"

namespace tlsp::eval {

void addHloElementwiseOps(OpTable &), addHloLayoutOps(OpTable &),
    addHloRegionOps(OpTable &);

/// Signless integers are signed here, but for booleans.
inline bool hasNoSign(mlir::Type element) {
  return element.isUnsignedInteger() || element.isInteger(1);
}

} // namespace tlsp::eval

#endif
