#include "dialect/evaluate/ops/OpTable.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace mlir;

namespace tlsp::eval {

unsigned chooseSuccessor(Operation *branch, Frame &frame) {
  if (isa<cf::BranchOp>(branch))
    return 0;
  if (auto conditional = dyn_cast<cf::CondBranchOp>(branch))
    return !frame.isTrue(conditional.getCondition());
  auto choice = dyn_cast<cf::SwitchOp>(branch);
  if (!choice)
    unsupported("cannot evaluate '" + branch->getName().getStringRef() + "'");
  APInt flag = frame[choice.getFlag()].scalar.getDefined();
  if (DenseIntElementsAttr cases = choice.getCaseValuesAttr())
    for (auto [i, value] : llvm::enumerate(cases))
      if (value == flag)
        return i + 1;
  return 0;
}

void addCfOps(OpTable &table) {
  // A frame follows a branch when it runs the region.
  table.add("cf.br cf.cond_br cf.switch", [](Operation *, Frame &) {
    unsupported("cannot evaluate a branch without its blocks");
  });
  table.add([](cf::AssertOp op, Frame &frame) {
    if (!frame.isTrue(op.getArg()))
      throw Stop{Stop::Kind::Aborted,
                 ("the assertion fails: " + op.getMsg()).str()};
  });
}

} // namespace tlsp::eval
