// These folds spell out every element of a constant that is written in a few
// bytes. Checking their result would come too late.

#include "dialect/canonicalize/checks/Checks.h"
#include "dialect/canonicalize/guards/Guards.h"
#include "mlir/IR/BuiltinTypes.h"

using namespace mlir;
using namespace tlsp;

static bool foldsToHugeConstant(Operation *op) {
  auto type = op->getNumResults()
                  ? dyn_cast<ShapedType>(op->getResultTypes()[0])
                  : nullptr;
  if (!type || !type.hasStaticShape())
    return false;
  double elements = 1;
  for (int64_t size : type.getShape())
    elements *= size;
  return elements > maxFoldedElements &&
         llvm::all_of(op->getOperands(), getConstant<Attribute>);
}

const Guard guards::sparseBecomesDense = {
    "arith.|math.", "fold", Fault::Kind::Runaway,
    "it spells out every element of a huge sparse constant", [](Operation *op) {
      return !hasName(op, "arith.select") && foldsToHugeConstant(op) &&
             llvm::any_of(op->getOperands(), getConstant<SparseElementsAttr>);
    }};

static bool insertsIntoHugeSplat(Operation *op) {
  return foldsToHugeConstant(op) &&
         getConstant<SplatElementsAttr>(op->getOperand(1));
}

constexpr StringLiteral spellsOutSplat =
    "it spells out every element of a huge splat constant";

const Guard guards::insertUnfoldsSplat = {
    "vector.insert", "fold|InsertChainFullyInitialized", Fault::Kind::Runaway,
    spellsOutSplat, [](Operation *op) {
      return hasName(op, "vector.insert") && op->hasOneUse() &&
             insertsIntoHugeSplat(op);
    }};

const Guard guards::stridedInsertUnfoldsSplat = {
    "vector.insert_strided_slice", "InsertStridedSliceConstantFolder",
    Fault::Kind::Runaway, spellsOutSplat, [](Operation *op) {
      return op->getOperand(1).hasOneUse() && insertsIntoHugeSplat(op);
    }};
