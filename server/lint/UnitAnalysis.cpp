#include "server/lint/UnitAnalysis.h"
#include "dialect/canonicalize/InertScopes.h"
#include "mlir/IR/OpDefinition.h"
#include "server/analysis/ValueOutcomes.h"
#include "server/lint/CollectFacts.h"
#include "llvm/ADT/BitVector.h"

using namespace mlir;
using llvm::Error;
using llvm::Expected;

namespace tlsp {

/// Only the ops that a reader sees: no implicit body or terminator.
static uint32_t countOpsInside(Operation *root) {
  uint32_t count = 0;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    Statement *source = Document::getStatement(op->getLoc());
    bool hasBodies = source && !source->bodies.empty();
    bool isImplicit = hasBodies && op->hasTrait<OpTrait::IsTerminator>() &&
                      !op->getNumOperands() && !op->getNumRegions();
    count += op != root && !isImplicit;
    return source && !hasBodies ? WalkResult::skip() : WalkResult::advance();
  });
  return count;
}

static uint32_t countFoldedCasts(ArrayRef<Step> steps) {
  DenseSet<Operation *> casts;
  for (const Step &step : steps)
    for (const CastFold &fold : step.casts)
      if (fold.cast)
        casts.insert(fold.cast);
  return casts.size();
}

/// The ops that were dead before anything folded.
static SmallVector<Operation *> findUnusedOps(ArrayRef<Step> steps) {
  SmallVector<Operation *> ops;
  llvm::BitVector onlyErases(steps.size());
  for (auto [index, step] : llvm::enumerate(steps)) {
    onlyErases[index] =
        step.rewrite.kind == RewriteKind::EraseDead && !step.rootIsNew &&
        llvm::all_of(step.causes,
                     [&](unsigned cause) { return onlyErases[cause]; });
    if (onlyErases[index] &&
        !step.rewrite.origin->hasTrait<OpTrait::ConstantLike>())
      ops.push_back(step.rewrite.origin);
  }
  return ops;
}

/// A value that was just typed has no use yet, so the pass erases it unfolded.
/// Its hover should still tell what it is.
static void foldUnusedOps(const Linter &linter, Statement &unit,
                          ArrayRef<Step> steps, ValueOutcomes &outcomes) {
  SmallVector<Operation *> unused = findUnusedOps(steps);
  if (unused.empty())
    return;
  CanonicalizeOptions options = {.focus = unused, .tidy = false};
  options.allow = [](const Rewrite &rewrite) {
    return rewrite.kind == RewriteKind::Pattern ||
           rewrite.kind == RewriteKind::Fold;
  };
  options.hoistConstants = false;
  if (std::optional run = llvm::expectedToOptional(
          linter.trace(unit, options, ~linter.getKey(unit))))
    for (Operation *op : unused)
      op->walk([&](Operation *inner) { outcomes.observe(inner, run->draft); });
}

static Expected<Canonicalized> observeRun(Linter &linter, Statement &unit,
                                          bool withFacts, bool onlyForFindings,
                                          ValueOutcomes &outcomes) {
  CanonicalizeOptions options = {.recordRefusals = withFacts};
  // No finding tells of constants that merge.
  SmallVector<Operation *> focus;
  if (onlyForFindings)
    options.focus = focus = findFocusIfInert(unit.op);
  options.onStep = [&](unsigned index, const Step &step, const Draft &draft) {
    if (index == 0)
      outcomes = {};
    outcomes.observe(step, draft);
  };
  Expected<Canonicalized> run = linter.trace(unit, options);
  if (run && run->steps.empty()) {
    outcomes = {};
  } else if (run && withFacts) {
    foldUnusedOps(linter, unit, run->steps, outcomes);
  }
  return run;
}

static void runRules(UnitContext &context) {
  if (context.wantsFacts)
    collectFacts(context);
  for (const Rule *rule : getRules())
    if (rule->guardsFixes)
      rule->checkUnit(context);
  for (const Rule *rule : getRules())
    if (rule->checkUnit && !rule->guardsFixes &&
        (context.wantsFacts || rule->isOn(context.settings)))
      rule->checkUnit(context);
}

static Error
analyzeInto(UnitReport &report, Linter &linter, Statement &unit, bool withFacts,
            function_ref<void(UnitContext &, const UnitReport &)> inspect) {
  linter.spentDraft.reset();
  ValueOutcomes outcomes;
  Expected<Canonicalized> run =
      observeRun(linter, unit, withFacts, !withFacts && !inspect, outcomes);
  if (!run)
    return run.takeError();
  UnitContext context(linter, unit, *run, outcomes, withFacts);
  if (Error error = linter.runWatched(Phase::Analyze, linter.getKey(unit),
                                      unit.getSection().range.size(),
                                      "the analysis", [&]() -> Error {
                                        runRules(context);
                                        return Error::success();
                                      }))
    return error;
  report = context.takeReport();
  if (linter.hasErrors(unit)) {
    llvm::erase_if(report.findings, [](const Finding &finding) {
      return finding.rule->subject == Subject::DeadOp;
    });
    for (Finding &finding : report.findings)
      finding.fixes.clear();
  }
  report.castsFolded = countFoldedCasts(run->steps);
  if (withFacts) {
    report.opsBefore = countOpsInside(unit.op);
    report.opsAfter = run->steps.empty() ? report.opsBefore
                                         : countOpsInside(run->draft.getRoot());
  }
  if (inspect)
    inspect(context, report);
  linter.spentDraft = std::move(run->draft);
  return Error::success();
}

Finding describeFailure(Note note, bool isOurs) {
  const Rule &rule = getRule(isOurs ? Subject::Unchecked : Subject::Failure);
  return {.rule = &rule,
          .severity = rule.severity,
          .range = note.range,
          .message = std::move(note.message),
          .givesUp = isOurs};
}

UnitReport
analyzeUnit(Linter &linter, Statement &unit, bool withFacts,
            function_ref<void(UnitContext &, const UnitReport &)> inspect) {
  SoundView view(linter.document, unit);
  UnitReport report;
  Error error = analyzeInto(report, linter, unit, withFacts, inspect);
  std::vector<Note> faults = linter.describeCrashes(unit);
  if (error) {
    report.complete = false;
    faults.push_back(
        {unit.getOpNameRange(), "no folds are shown for this function: " +
                                    llvm::toString(std::move(error))});
  }
  for (Note &fault : faults)
    report.findings.push_back(
        describeFailure(std::move(fault), !linter.isStockToBlame(unit)));
  return report;
}

} // namespace tlsp
