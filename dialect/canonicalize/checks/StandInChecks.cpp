#include "dialect/canonicalize/checks/Checks.h"
#include "dialect/ir/StandIn.h"

using namespace mlir;
using namespace tlsp;

static Operation *findStandInAround(Operation *op, Operation *scope) {
  while (op && op != scope)
    if (op = op->getParentOp(); isStandIn(op) && op != scope)
      return op;
  return nullptr;
}

/// Then it may be the real terminator, and the other one implied by mistake.
static bool precedesBareTerminator(Operation *op) {
  Operation *next = op->getNextNode();
  return next && next->hasTrait<OpTrait::IsTerminator>() &&
         next->getNumOperands() == 0;
}

static bool isMisplaced(Operation *op, const Draft &draft) {
  Operation *original = draft.getOriginal(op);
  if (!original)
    return draft.isScaffolding(op);
  if (isStandIn(op) && precedesBareTerminator(original) &&
      !precedesBareTerminator(op))
    return true;
  // The op around a stand-in may be rebuilt, as long as it stays around it.
  if (isStandIn(op) &&
      (draft.getPredecessor(op->getParentOp()) != original->getParentOp() ||
       op->getParentOp()->getName() != original->getParentOp()->getName() ||
       op->getParentRegion()->getRegionNumber() !=
           original->getParentRegion()->getRegionNumber()))
    return true;
  return draft.getOriginal(findStandInAround(op, draft.getRoot())) !=
         findStandInAround(original, draft.getOriginalRoot());
}

static bool usesOtherOperands(Operation *standIn, const Draft &draft) {
  Operation *original = draft.getOriginal(standIn);
  if (!original)
    return false;
  if (original->getOperandTypes() != standIn->getOperandTypes())
    return true;
  return standIn->hasAttr(mayRebindAttribute) &&
         !llvm::equal(standIn->getOperands(), original->getOperands(),
                      [&](Value value, Value was) {
                        return draft.getPredecessor(value) == was;
                      });
}

/// Blocks change hands without notice, so this looks into every new op.
static bool holdsMisplacedStandIn(Operation *made, const Draft &draft) {
  for (Region &region : made->getRegions())
    for (Operation &op : region.getOps())
      if (isStandIn(&op) &&
          (isMisplaced(&op, draft) || usesOtherOperands(&op, draft)))
        return true;
  return false;
}

/// An unknown op may take the last value of a block as that block's result.
static bool mayBeYielded(Operation *original) {
  return original && original->getNumResults() && !original->getNextNode() &&
         isStandIn(original->getParentOp());
}

bool tlsp::disturbsStandIn(const Attempt &attempt) {
  const Draft &draft = attempt.draft;
  const Changes &changes = attempt.changes;
  auto isRemovedStandIn = [](const Removal &removal) {
    return isa_and_nonnull<StandInDialect>(removal.name.getDialect()) ||
           (!removal.heir && mayBeYielded(removal.predecessor));
  };
  auto isBadlyMade = [&](Operation *op) {
    return isStandIn(op) || holdsMisplacedStandIn(op, draft);
  };
  auto isBadlyModified = [&](Operation *op) {
    return isStandIn(op) && usesOtherOperands(op, draft);
  };
  auto isBadlyMoved = [&](Operation *op) {
    return isMisplaced(op, draft) ||
           (isStandIn(op) && !attempt.isMade(op->getParentOp()));
  };
  return llvm::any_of(changes.removed, isRemovedStandIn) ||
         llvm::any_of(changes.made, isBadlyMade) ||
         llvm::any_of(changes.modified, isBadlyModified) ||
         llvm::any_of(changes.moved, isBadlyMoved);
}
