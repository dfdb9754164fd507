// What is right for any operands is right here, so an excerpt runs first. A
// plan may rest on more: on ops far above it, and on what its callers pass. So
// a difference counts only if it shows in a run from the outermost callers.

#include "dialect/analysis/shapes/PlanVerdict.h"
#include "dialect/analysis/shapes/Flow.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/canonicalize/draft/Draft.h"
#include "dialect/evaluate/Machine.h"
#include "dialect/ir/ShapeTypes.h"
#include "dialect/ir/StandIn.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

using namespace mlir;
using namespace tlsp;
using eval::Judgement;
using eval::Verdict;

constexpr size_t maxRunOps = 400, maxProducers = 48;

Draft tlsp::draftWithPlans(Operation *unit, ArrayRef<CastPlan> plans,
                           ArrayRef<Operation *> more) {
  SetVector<Operation *> focus(more.begin(), more.end());
  for (const CastPlan &plan : plans)
    focus.insert_range(plan.getTouchedOps());
  Operation *scope = unit;
  for (Operation *op : focus)
    while (!scope->isProperAncestor(op))
      scope = scope->getParentOp();
  Draft draft(scope, focus.getArrayRef());
  applyPlans(plans, draft);
  return draft;
}

/// Whether the op's results only take over the shapes of its operands. If all
/// of a plan's do, then the verifier proves it, and no run could add to that.
static bool onlyPassesShapes(Operation *op, const Retyping &retyping) {
  bool passesShapes = op->hasTrait<OpTrait::Elementwise>() ||
                      op->hasTrait<OpTrait::SameOperandsAndResultShape>() ||
                      isa<DestinationStyleOpInterface>(op);
  auto isPassed = [&](Type before, Type after) {
    auto shaped = dyn_cast<RankedTensorType>(after);
    return before == after ||
           (passesShapes && shaped &&
            llvm::any_of(retyping.operands, [&](Type type) {
              auto operand = dyn_cast<RankedTensorType>(type);
              return operand && operand.getShape() == shaped.getShape();
            }));
  };
  return retyping.numbers.empty() &&
         llvm::all_of_zip(op->getResultTypes(), retyping.results, isPassed);
}

/// StableHLO's verifier works out each size of a result from static operands.
static bool isStaticHlo(Operation *op, const Retyping &retyping) {
  return op->getName().getDialectNamespace() == "stablehlo" &&
         !op->getName().stripDialect().contains("dynamic_") &&
         !isHlo(op, "custom_call") && llvm::none_of(retyping.operands, isOpen);
}

static bool isSmall(ArrayRef<Operation *> ops) {
  size_t count = 0;
  return llvm::none_of(ops, [&](Operation *op) {
    return op
        ->walk([&](Operation *) {
          return ++count > maxRunOps ? WalkResult::interrupt()
                                     : WalkResult::advance();
        })
        .wasInterrupted();
  });
}

static Judgement tooLarge() {
  return {Verdict::NotChecked, "what it rests on is too large"};
}

/// The analysis may know things of such an op that the run has to guess.
static bool isBeyondEvaluator(Operation *op) {
  return op->isRegistered() && !isStandIn(op) && op->getNumResults() &&
         !eval::canEvaluate(op);
}

namespace {
struct PlanRun {
  Judgement runExcerpt(size_t producers) const;
  Judgement runFromCallers() const;
  bool findFunctions(SetVector<Operation *> &functions,
                     SmallVector<Operation *> &entries) const;

  const CastPlan &plan;
  Operation *unit;
  Symbols &symbols;
  eval::ValueChecker &checker;
  Operation *opened;
  /// The ops of whose types the plan claims more than the verifier proves.
  SmallVector<Operation *> claims;
  /// No operand becomes an attribute.
  bool onlyRetypes = true;
};
} // namespace

/// Takes in so many of the ops that the claims depend on.
Judgement PlanRun::runExcerpt(size_t producers) const {
  SetVector<Operation *> slice(claims.begin(), claims.end());
  for (size_t next = 0; next < slice.size(); ++next)
    for (Value operand : slice[next]->getOperands())
      if (Operation *producer = operand.getDefiningOp();
          producer && slice.size() < claims.size() + producers &&
          isSmall(producer))
        slice.insert(producer);
  slice.insert_range(plan.getTouchedOps());
  Draft before(unit, slice.getArrayRef());
  Draft after(unit, slice.getArrayRef());
  applyPlans(plan, after);
  return checker.checkFunction(
      before.getRoot(), after.getRoot(),
      {.root = before.getCopy(claims.front()), .onlyRetypes = onlyRetypes});
}

/// Finds the functions that the plan changes and those that call them, and of
/// these the `entries`, which may be given anything. False if they are large.
bool PlanRun::findFunctions(SetVector<Operation *> &functions,
                            SmallVector<Operation *> &entries) const {
  auto add = [&](Operation *op) {
    while (op->getParentOp() && op != unit && !isa<FunctionOpInterface>(op))
      op = op->getParentOp();
    functions.insert(op);
  };
  llvm::for_each(plan.getTouchedOps(), add);
  for (size_t next = 0; next < functions.size(); ++next) {
    if (!isSmall(functions.getArrayRef()))
      return false;
    Operation *op = functions[next];
    auto function = dyn_cast<FunctionOpInterface>(op);
    auto calls = function && (function.isPrivate() || op == opened)
                     ? symbols.findUsers(op)
                     : std::nullopt;
    if (calls && !calls->empty())
      llvm::for_each(*calls, add);
    else
      entries.push_back(op);
  }
  return true;
}

Judgement PlanRun::runFromCallers() const {
  SetVector<Operation *> functions;
  SmallVector<Operation *> entries;
  if (!findFunctions(functions, entries))
    return tooLarge();
  if (!llvm::all_of(functions, llvm::IsaPred<FunctionOpInterface>) ||
      entries.empty())
    return {Verdict::NotChecked, "no function starts the run"};
  Draft draft = draftWithPlans(unit, plan, functions.getArrayRef());
  SetVector<Operation *> reached = functions;
  auto findBefore = [&](Operation *call) -> Operation * {
    auto callee = dyn_cast_if_present<func::FuncOp>(
        symbols.findCallee(cast<CallOpInterface>(call)));
    if (!callee || callee.isExternal())
      return nullptr;
    reached.insert(callee);
    return callee;
  };
  auto findAfter = [&](Operation *call) {
    Operation *original = draft.getOriginal(call);
    Operation *callee = findBefore(original ? original : call);
    return functions.contains(callee) ? draft.getCopy(callee) : callee;
  };
  Judgement worst;
  for (Operation *entry : entries) {
    // Of several entries, one may never come to this op.
    Judgement judgement = checker.checkFunction(
        entry, draft.getCopy(entry),
        {.before = {.findCallee = findBefore},
         .after = {.findCallee = findAfter},
         .root = entries.size() == 1 ? claims.front() : nullptr,
         .onlyRetypes = onlyRetypes});
    if (judgement.verdict != Verdict::Kept && worst.verdict != Verdict::Changed)
      worst = std::move(judgement);
  }
  // Its values were the draft's.
  worst.counterexample.reset();
  for (Operation *function : reached)
    if (worst.verdict == Verdict::Changed)
      function->walk([&](Operation *op) {
        if (isBeyondEvaluator(op))
          worst = eval::cannotEvaluate(op);
      });
  return worst;
}

Judgement tlsp::judgePlan(const CastPlan &plan, Operation *unit,
                          Symbols &symbols, eval::ValueChecker &checker,
                          Operation *opened) {
  PlanRun run{plan, unit, symbols, checker, opened};
  for (const auto &[op, retyping] : plan.ops) {
    if (onlyPassesShapes(op, retyping) || isStaticHlo(op, retyping))
      continue;
    if (!eval::canEvaluate(op))
      return eval::cannotEvaluate(op);
    run.claims.push_back(op);
    run.onlyRetypes &= retyping.numbers.empty();
  }
  if (run.claims.empty())
    return {};
  if (plan.functions.empty())
    for (size_t producers : {size_t(0), maxProducers})
      if (run.runExcerpt(producers).verdict == Verdict::Kept)
        return {};
  return run.runFromCallers();
}
