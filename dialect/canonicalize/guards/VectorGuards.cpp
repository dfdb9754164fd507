#include "dialect/canonicalize/guards/Guards.h"
#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;
using namespace tlsp;

/// The two ops mean the same, but a masked access is lowered to one of
/// consecutive elements.
const Guard guards::gatherIsStrided = {
    "vector.gather|vector.scatter",
    "FoldContiguousGather|FoldContiguousScatter", Fault::Kind::WrongValue,
    "it takes elements that lie a stride apart for consecutive ones",
    [](Operation *op) {
      auto base = dyn_cast<MemRefType>(op->getOperandTypes()[0]);
      return base && !base.isLastDimUnitStride();
    }};

const Guard guards::vectorIndexIsNegative = {
    "vector.extract|vector.insert", "fold", Fault::Kind::Crash,
    "it indexes a constant with -1", [](Operation *op) {
      bool extracts = hasName(op, "vector.extract");
      if (!extracts && !hasName(op, "vector.insert"))
        return false;
      size_t vectors = extracts ? 1 : 2;
      auto indices = op->getOperands().drop_front(vectors);
      auto indexed =
          getConstant<DenseElementsAttr>(op->getOperand(vectors - 1));
      return indexed && !(extracts && indexed.isSplat()) &&
             llvm::all_of(op->getOperands(), getConstant<Attribute>) &&
             llvm::any_of(indices, [](Value index) {
               auto value = getConstant<IntegerAttr>(index);
               return value && value.getValue().isAllOnes();
             });
    }};
