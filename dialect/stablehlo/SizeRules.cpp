#include "dialect/stablehlo/SizeRules.h"

bool tlsp::hlo::stateSizeRules(mlir::Operation *, SizeListener &) {
  // The dialect has no op yet.
  return false;
}
