#include "dialect/ir/Sizes.h"
#include "mlir/Interfaces/IndexingMapOpInterface.h"

using namespace mlir;

bool tlsp::isScalarOrPlainTensor(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (tensor && !tensor.getEncoding())
    type = tensor.getElementType();
  return type.isIntOrIndexOrFloat();
}

bool tlsp::onlyComparesSizes(Operation *op) {
  auto indexed = dyn_cast<IndexingMapOpInterface>(op);
  return !indexed ||
         llvm::all_of(indexed.getIndexingMapsArray(), [](AffineMap map) {
           return map.isProjectedPermutation(/*allowZeroInResults=*/true);
         });
}
