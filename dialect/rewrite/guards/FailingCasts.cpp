// A cast that must fail is a fault in the user's program. Folding it away would
// hide that, and leave ops that no longer mean anything.

#include "dialect/rewrite/checks/Checks.h"
#include "dialect/rewrite/guards/Guards.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace tlsp;

const Guard guards::operandCastMustFail = {
    "", "", Fault::Kind::WrongValue, "it hides a cast that must fail",
    [](Operation *op) {
      return llvm::any_of(op->getOperands(), isFailingCast);
    }};

const Guard guards::padCastMustFail = {
    "tensor.pad", "FoldTargetTensorCast", Fault::Kind::WrongValue,
    "it hides a cast that must fail, as padding cannot shrink a tensor",
    [](Operation *op) {
      auto pad = cast<tensor::PadOp>(op);
      auto user = op->hasOneUse() ? dyn_cast<tensor::CastOp>(*op->user_begin())
                                  : nullptr;
      if (!user || !user.getType().hasRank())
        return false;
      for (auto [source, low, high, target] :
           llvm::zip(pad.getSourceType().getShape(), pad.getMixedLowPad(),
                     pad.getMixedHighPad(), user.getType().getShape())) {
        int64_t least = std::max<int64_t>(source, 0) +
                        getConstantIntValue(low).value_or(0) +
                        getConstantIntValue(high).value_or(0);
        if (ShapedType::isStatic(target) && target < least)
          return true;
      }
      return false;
    }};
