// The order of a run: iterations, constants and regions.

#include "dialect/canonicalize/driver/GreedyRun.h"
#include "dialect/canonicalize/checks/Checks.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/RegionKindInterface.h"
#include "mlir/Interfaces/FoldInterfaces.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace mlir;
using namespace tlsp;

/// Where the stock pass gives up.
constexpr unsigned stockIterations = 10;
/// An op may be rewritten once for each other op, and more in the course of
/// that.
constexpr size_t baseSteps = 2000, stepsPerOpOrOperand = 25;

constexpr StringLiteral constantsName = "constant merging";
constexpr StringLiteral regionsName = "region simplification";
constexpr StringLiteral driverName = "the greedy driver";

GreedyRun::GreedyRun(Operation *original, const CanonicalizeOptions &options,
                     PatternLibrary &library, Vetoes &vetoes,
                     eval::ValueChecker &valueChecker)
    : options(options), library(library), vetoes(vetoes),
      valueChecker(valueChecker), draft(original, options.focus),
      scope(draft.getRoot()), worklist(scope), rewriter(draft, worklist),
      checker(vetoes, options.allowLosingAttributes) {
  if (options.recordRefusals)
    rewriter.onRefusal = [this](std::string reason) {
      refusals.push_back({current, std::move(reason)});
    };
  attach();
}

GreedyRun::~GreedyRun() { detach(); }

/// Folders and verifiers look up symbols and data layouts in the ops around, so
/// the copy stands beside its original while they run.
void GreedyRun::attach() {
  Operation *original = draft.getOriginalRoot();
  if (Block *block = original->getBlock())
    block->getOperations().insert(original->getIterator(), scope);
}

void GreedyRun::detach() {
  if (scope)
    scope->remove();
}

Canonicalized GreedyRun::takeResult() {
  detach();
  scope = nullptr;
  return {std::move(draft), std::move(trace.steps), std::move(checker.faults),
          std::move(refusals), hasGivenUp()};
}

static bool mayHoldCycle(Region &region) {
  return !region.empty() && (!region.hasOneBlock() || mayBeGraphRegion(region));
}

void GreedyRun::survey() {
  stepBudget = baseSteps;
  scope->walk([&](Operation *op) {
    stepBudget += stepsPerOpOrOperand * (1 + op->getNumOperands());
    mayHaveCycles |= llvm::any_of(op->getRegions(), mayHoldCycle);
    // An op that an excerpt holds only in part is not ours to rewrite.
    if (!options.focus.empty() && draft.isScaffolding(op))
      while (op != scope)
        frozen.insert(op = op->getParentOp());
  });
  if (!mayHaveCycles)
    return;
  // The stock pass erases unreachable blocks before it folds anything.
  simplifyRegions(/*onlyUnreachable=*/true);
  SmallVector<Operation *> cyclic = findCyclicOps(scope);
  frozen.insert_range(cyclic);
  if (cyclic.empty())
    return;
  Operation *origin = draft.getOrigin(cyclic.front());
  checker.report(
      {Fault::Kind::Endless,
       {RewriteKind::Fold, origin, library.lookupFold(origin->getName()).name},
       origin,
       "this value depends on itself, and folders follow such a "
       "cycle without end",
       false});
}

bool GreedyRun::isOver() const {
  return trace.steps.size() >= maxSteps || isOutOfBudget || checker.mustStop();
}

void GreedyRun::execute(size_t stepLimit) {
  maxSteps = stepLimit;
  // Folders may emit errors of their own on IR that verifies.
  ScopedDiagnosticHandler silence(scope->getContext(), [](Diagnostic &) {});
  survey();
  for (unsigned iteration = 1; !isOver(); ++iteration) {
    seedWorklist();
    size_t first = trace.steps.size();
    iterate();
    if (trace.steps.size() == first)
      return;
    if (iteration != stockIterations + 1)
      continue;
    const Step &step = trace.steps[first];
    Operation *victim =
        step.touched.empty() ? step.rewrite.origin : step.touched.front();
    checker.report({Fault::Kind::NotConverged,
                    {step.rewrite.kind, step.rewrite.origin, driverName},
                    victim,
                    "it stops after 10 iterations, with rewrites left to make",
                    true});
  }
}

void GreedyRun::iterate() {
  simplifyRegions(/*onlyUnreachable=*/true);
  while (Operation *op = isOver() ? nullptr : worklist.pop())
    visit(op);
  simplifyRegions(/*onlyUnreachable=*/false);
}

void GreedyRun::simplifyRegions(bool onlyUnreachable) {
  // In straight-line code this finds nothing that the worklist does not.
  if (!mayHaveCycles || isOver() || checker.isIrBroken())
    return;
  focusOn(scope);
  if (!begin(RewriteKind::Regions, {regionsName}))
    return;
  LogicalResult changed =
      onlyUnreachable ? eraseUnreachableBlocks(rewriter, scope->getRegions())
                      : mlir::simplifyRegions(rewriter, scope->getRegions(),
                                              /*mergeBlocks=*/false);
  if (succeeded(changed))
    commit();
}

static Region *findHomeOfConstants(Operation *constant, Operation *scope) {
  for (Region *region = constant->getParentRegion();;
       region = region->getParentRegion()) {
    Operation *owner = region->getParentOp();
    if (owner == scope || owner->mightHaveTrait<OpTrait::IsIsolatedFromAbove>())
      return region;
    auto *interface =
        owner->getDialect()->getRegisteredInterface<DialectFoldInterface>();
    if (interface && interface->shouldMaterializeInto(region))
      return region;
  }
}

/// Returns whether `op` is gone.
bool GreedyRun::mergeOrHoist(Operation *op, Constants &constants,
                             DenseSet<Operation *> &hoisted) {
  Attribute value;
  if (!op->hasTrait<OpTrait::ConstantLike>() || checker.isNearDamage(op) ||
      !matchPattern(op, m_Constant(&value)))
    return false;
  Region *home = findHomeOfConstants(op, scope);
  auto [entry, isFirst] = constants.try_emplace(
      {home, op->getDialect(), value, op->getResult(0).getType()}, op);
  if (!isFirst) {
    focusOn(op);
    if (begin(RewriteKind::MergeConstant, {constantsName})) {
      rewriter.replaceOp(op, entry->second);
      commit();
      return true;
    }
  }
  Operation *top = &home->front().front();
  if (op != top && (op->getBlock() != top->getBlock() ||
                    !hoisted.contains(op->getPrevNode())))
    op->moveBefore(top);
  hoisted.insert(op);
  return false;
}

void GreedyRun::seedWorklist() {
  Constants constants;
  DenseSet<Operation *> hoisted;
  // What the survey put on the list would spoil the order.
  while (worklist.pop())
    continue;
  scope->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isOver())
      return WalkResult::interrupt();
    if (options.hoistConstants && op != scope &&
        mergeOrHoist(op, constants, hoisted))
      return WalkResult::skip();
    worklist.add(op);
    return WalkResult::advance();
  });
  worklist.reverse();
}
