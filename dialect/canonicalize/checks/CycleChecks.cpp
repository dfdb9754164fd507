// In a graph region or an unreachable block a value may depend on itself.
// Folders follow producers without looking out for that, and never come back.

#include "dialect/canonicalize/checks/Checks.h"
#include "dialect/ir/StandIn.h"

using namespace mlir;
using namespace tlsp;

/// Nothing looks through an op that it does not know.
static bool isOpaque(Operation *op) {
  return !op->isRegistered() || isStandIn(op);
}

SmallVector<Operation *> tlsp::findCyclicOps(Operation *scope) {
  SmallVector<Operation *> ops, ready;
  DenseMap<Operation *, unsigned> waitingFor;
  scope->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (op == scope)
      return;
    ops.push_back(op);
    unsigned count = llvm::count_if(op->getOperands(), [](Value operand) {
      return operand.getDefiningOp();
    });
    if (count && !isOpaque(op))
      waitingFor[op] = count;
    else
      ready.push_back(op);
  });
  while (!ready.empty())
    for (Operation *user : ready.pop_back_val()->getUsers())
      if (auto entry = waitingFor.find(user);
          entry != waitingFor.end() && !--entry->second) {
        waitingFor.erase(entry);
        ready.push_back(user);
      }
  llvm::erase_if(ops, [&](Operation *op) { return !waitingFor.contains(op); });
  return ops;
}
