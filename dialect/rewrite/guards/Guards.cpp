#include "dialect/rewrite/guards/Guard.h"

using namespace mlir;
using namespace tlsp;

SmallVector<const Guard *, 1> tlsp::findGuards(OperationName op,
                                               StringRef rewrite) {
  return {};
}
