#include "dialect/canonicalize/InertScopes.h"
#include "dialect/ir/StandIn.h"
#include "dialect/stablehlo/KnownSpellings.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/Iterators.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace tlsp;

static bool isInert(Operation *op) {
  if (llvm::any_of(op->getRegions(),
                   [](Region &region) { return !region.hasOneBlock(); }))
    return false;
  if (hlo::isBuiltIn(op->getDialect()))
    return op->getRawDictionaryAttrs().empty() ||
           !op->hasTrait<OpTrait::ConstantLike>();
  return isStandIn(op) || (!op->isRegistered() && !op->getNumRegions()) ||
         isa<func::FuncOp, func::CallOp, func::ReturnOp>(op);
}

SmallVector<Operation *> tlsp::findFocusIfInert(Operation *scope) {
  llvm::SetVector<Operation *> dead;
  auto isDead = [&](Operation *op) { return dead.contains(op); };
  auto visit = [&](Operation *op) {
    if (!isInert(op))
      return WalkResult::interrupt();
    if (op != scope && llvm::all_of(op->getUsers(), isDead) &&
        wouldOpBeTriviallyDead(op))
      op->walk([&](Operation *inner) { dead.insert(inner); });
    return WalkResult::advance();
  };
  if (!isa<func::FuncOp>(scope) ||
      scope->walk<WalkOrder::PostOrder, ReverseIterator>(visit)
          .wasInterrupted())
    return {};
  // An empty focus would mean everything.
  if (dead.empty())
    return {&scope->getRegion(0).front().front()};
  return llvm::to_vector(llvm::reverse(dead));
}
