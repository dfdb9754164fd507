#include "dialect/canonicalize/driver/Respellings.h"
#include "dialect/canonicalize/draft/Changes.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

using namespace mlir;
using namespace tlsp;

namespace {
struct Sides {
  Value strip(Value value) const {
    for (value = change.aliases.lookup_or(value, value);
         isShapeCast(value.getDefiningOp());
         value = change.aliases.lookup_or(value, value))
      value = value.getDefiningOp()->getOperand(0);
    return value;
  }

  bool areSame(ValueRange before, ValueRange after) const {
    return llvm::equal(before, after, [&](Value was, Value is) {
      was = strip(was), is = strip(is);
      return was == is ||
             (old && was.getDefiningOp() == old && is.getDefiningOp() == now &&
              cast<OpResult>(was).getResultNumber() ==
                  cast<OpResult>(is).getResultNumber());
    });
  }

  bool areSame(ArrayRef<OpFoldResult> before,
               ArrayRef<OpFoldResult> after) const {
    return llvm::equal(before, after, [&](OpFoldResult was, OpFoldResult is) {
      if (auto value = dyn_cast<Value>(was))
        was = strip(value);
      return isEqualConstantIntOrValue(was, is);
    });
  }

  bool onlyRetypes() const;
  bool takesSameSlice() const;

  const eval::IrChange &change;
  /// The op that is no cast, if there is one.
  Operation *old = nullptr, *now = nullptr;
};
} // namespace

bool Sides::onlyRetypes() const {
  auto isUnchanged = [&](Value was, Value is) {
    return change.aliases.lookup_or(was, was) == is &&
           was.getType() == is.getType();
  };
  // Only a destination says what a result's size is, and only linalg's bodies
  // cannot see the sizes of their op's operands.
  bool isLinalg = old->getName().getDialectNamespace() == "linalg";
  return old->hashProperties() == now->hashProperties() &&
         areSame(old->getOperands(), now->getOperands()) &&
         !llvm::equal(old->getOperands(), now->getOperands(), isUnchanged) &&
         (isLinalg || (!old->getNumRegions() &&
                       (old->getResultTypes() == now->getResultTypes() ||
                        isa<DestinationStyleOpInterface>(old))));
}

bool Sides::takesSameSlice() const {
  auto was = dyn_cast<OffsetSizeAndStrideOpInterface>(old);
  auto is = dyn_cast<OffsetSizeAndStrideOpInterface>(now);
  if (!was || old->getName().getDialectNamespace() != "tensor")
    return false;
  auto getTensors = [](OffsetSizeAndStrideOpInterface op) {
    return op->getOperands().take_front(
        op.getOffsetSizeAndStrideStartOperandIndex());
  };
  auto getPart = [](Operation *op) {
    bool extracts = op->getName().stripDialect() == "extract_slice";
    return cast<ShapedType>(extracts ? op->getResult(0).getType()
                                     : op->getOperand(0).getType());
  };
  // Which dimensions of size 1 are dropped follows from the types.
  bool dropsTheSame =
      getPart(old).getRank() == int64_t(was.getStaticSizes().size())
          ? getPart(now).getRank() == getPart(old).getRank()
          : getPart(old) == getPart(now) &&
                was.getStaticSizes() == is.getStaticSizes();
  return dropsTheSame && areSame(getTensors(was), getTensors(is)) &&
         areSame(was.getMixedOffsets(), is.getMixedOffsets()) &&
         areSame(was.getMixedSizes(), is.getMixedSizes()) &&
         areSame(was.getMixedStrides(), is.getMixedStrides());
}

bool tlsp::onlyRespells(const eval::IrChange &change) {
  Sides sides{change};
  for (auto [op, side] :
       {std::tie(sides.old, change.before), std::tie(sides.now, change.after)})
    for (Operation *each : side.ops)
      if (!isShapeCast(each) && std::exchange(op, each))
        return false;
  if (!sides.areSame(ValueRange(change.before.results),
                     ValueRange(change.after.results)))
    return false;
  if (!sides.old || !sides.now)
    return sides.old == sides.now;
  return sides.old->getName() == sides.now->getName() &&
         (sides.onlyRetypes() || sides.takesSameSlice());
}
