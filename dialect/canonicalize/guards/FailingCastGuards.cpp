// A cast that must fail is a fault in the user's program. Folding it away would
// hide that, and leave ops that no longer mean anything.

#include "dialect/canonicalize/checks/Checks.h"
#include "dialect/canonicalize/guards/Guards.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace tlsp;

const Guard guards::operandCastMustFail = {
    "", "", Fault::Kind::WrongValue, "it hides a cast that must fail",
    [](Operation *op) {
      return llvm::any_of(op->getOperands(), isFailingCast);
    }};

/// A padding may be negative.
static std::optional<int64_t> findLeast(OpFoldResult padding) {
  if (auto value = dyn_cast<Value>(padding))
    if (auto max = value.getDefiningOp<arith::MaxSIOp>())
      return std::max(getConstantIntValue(max.getLhs()),
                      getConstantIntValue(max.getRhs()));
  return getConstantIntValue(padding);
}

const Guard guards::padCastMustFail = {
    "tensor.pad", "FoldTargetTensorCast", Fault::Kind::WrongValue,
    "it hides a cast that must fail, as the padded tensor is larger",
    [](Operation *op) {
      auto pad = cast<tensor::PadOp>(op);
      auto user = op->hasOneUse() ? dyn_cast<tensor::CastOp>(*op->user_begin())
                                  : nullptr;
      if (!user || !user.getType().hasRank())
        return false;
      for (auto [source, low, high, target] :
           llvm::zip(pad.getSourceType().getShape(), pad.getMixedLowPad(),
                     pad.getMixedHighPad(), user.getType().getShape())) {
        std::optional<int64_t> before = findLeast(low), after = findLeast(high);
        if (before && after && ShapedType::isStatic(target) &&
            target < std::max<int64_t>(source, 0) + *before + *after)
          return true;
      }
      return false;
    }};
