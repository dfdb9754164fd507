#include "server/lint/StepCauses.h"
#include "dialect/canonicalize/draft/Changes.h"
#include "mlir/IR/OpDefinition.h"
#include "server/analysis/Replay.h"
#include "server/settings/Settings.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;

namespace tlsp {

/// A named linalg op, for one, has ops inside that nobody wrote.
static bool hasText(Operation *op) {
  Statement *statement = Document::getStatement(op);
  return statement && statement->op == op;
}

void addCauses(RewriteSet &rewrites, ArrayRef<Step> steps) {
  llvm::BitVector needed(steps.size());
  for (unsigned index = steps.size(); index-- > 0;) {
    if (!needed[index] && !rewrites.contains(steps[index].rewrite))
      continue;
    rewrites.insert(steps[index].rewrite, Part::Cause);
    for (unsigned cause : steps[index].causes)
      needed[cause] = true;
  }
}

SmallVector<Operation *> getInvolvedOps(const Step &step) {
  SmallVector<Operation *> ops(step.touched.begin(), step.touched.end());
  ops.push_back(step.rewrite.origin);
  for (const CastFold &fold : step.casts)
    if (fold.cast)
      ops.push_back(fold.cast);
  return ops;
}

StepCauses::StepCauses(UnitContext &context)
    : context(context), steps(context.canonicalized.steps),
      losses(findLosses(context.canonicalized)), roots(steps.size()),
      ownCasts(steps.size()), hiding(steps.size()), tainted(steps.size()),
      claimed(steps.size()) {
  for (auto [index, step] : llvm::enumerate(steps)) {
    tainted[index] =
        losses[index].op || losses[index].kind > Loss::Kind::Assurance;
    StringRef &doubt = doubts.emplace_back(step.whyNotChecked);
    for (unsigned cause : step.causes) {
      tainted[index] = tainted[index] || tainted[cause];
      doubt = doubt.empty() ? doubts[cause] : doubt;
    }
  }
  findRoots();
  findOwnCasts();
  findHiding();
}

Subject StepCauses::classify(const Step &step) {
  RewriteKind kind = step.rewrite.kind;
  if (kind == RewriteKind::EraseDead)
    return Subject::DeadOp;
  if (kind == RewriteKind::MergeConstant ||
      step.rewrite.origin->hasTrait<OpTrait::ConstantLike>())
    return Subject::None;
  if (llvm::any_of(step.casts, [](const CastFold &fold) { return fold.cast; }))
    return Subject::CastFold;
  if (step.makesConstant)
    return Subject::Constant;
  return step.gainsShape ? Subject::StaticShape : Subject::OtherFold;
}

/// The trace knows the causes that come through operands. The pass also returns
/// to an op once its users, its insides or the branches around it have changed.
void StepCauses::findRoots() {
  DenseSet<Operation *> disturbed;
  bool changedBranches = false;
  for (auto [index, step] : llvm::enumerate(steps)) {
    Operation *root = step.rewrite.origin;
    roots[index] = !step.rootIsNew && step.causes.empty() && hasText(root) &&
                   !disturbed.contains(root) &&
                   !(changedBranches && root->getNumSuccessors());
    changedBranches |=
        step.rewrite.kind == RewriteKind::Regions || root->getNumSuccessors();
    for (Operation *op : step.touched) {
      if (op->hasTrait<OpTrait::ConstantLike>())
        continue;
      for (Value operand : op->getOperands())
        disturbed.insert(operand.getDefiningOp());
      while (op && op != context.unit.op)
        disturbed.insert(op = op->getParentOp());
    }
  }
}

/// Whether the step only joins a cast with what its causes put next to it.
static bool onlyMerges(const Step &step) {
  const CastFold &first = step.casts.front();
  return !step.causes.empty() &&
         llvm::all_of(step.casts, [&](const CastFold &fold) {
           return !fold.cast || fold.cast == step.rewrite.origin ||
                  (step.rootIsNew && first.intoProducer &&
                   first.into == fold.cast);
         });
}

void StepCauses::findOwnCasts() {
  bool castsAreShown = getRule(Subject::CastFold).isOn(context.settings);
  llvm::BitVector followsCast(steps.size());
  for (auto [index, step] : llvm::enumerate(steps)) {
    followsCast[index] = llvm::any_of(
        step.causes, [&](unsigned cause) { return followsCast[cause]; });
    if (classify(step) != Subject::CastFold ||
        (followsCast[index] && onlyMerges(step)))
      continue;
    ownCasts[index] = followsCast[index] = true;
    if (castsAreShown && !tainted[index] && doubts[index].empty() &&
        onlyMerges(step))
      for (unsigned cause : step.causes)
        claimed[cause] = steps[cause].gainsShape;
  }
}

bool StepCauses::touchesProtected(const Step &step) const {
  return llvm::any_of(getInvolvedOps(step),
                      [&](Operation *op) { return context.isProtected(op); });
}

void StepCauses::findHiding() {
  for (unsigned index = steps.size(); index-- > 0;) {
    const Step &step = steps[index];
    hiding[index] = hiding[index] || touchesProtected(step);
    bool tidies = step.rewrite.kind == RewriteKind::EraseDead ||
                  isShapeCast(step.rewrite.origin);
    if (hiding[index] && tidies)
      for (unsigned cause : step.causes)
        hiding[cause] = true;
  }
}

Fix StepCauses::describeFix(ArrayRef<unsigned> goals, std::string title) const {
  // The nearest causes are enough, and all of them would be quadratic.
  constexpr size_t maxCauses = 12;
  llvm::SmallSetVector<unsigned, 16> needed(goals.begin(), goals.end());
  for (size_t next = 0; next < needed.size(); ++next)
    for (unsigned cause : steps[needed[next]].causes)
      if (needed.size() < goals.size() + maxCauses && !hiding[cause])
        needed.insert(cause);
  Fix fix = {.kind = Fix::Kind::Replay, .title = std::move(title)};
  for (unsigned goal : goals)
    fix.size += steps[goal].touched.size();
  for (auto [position, index] : llvm::enumerate(needed)) {
    Part part = position < goals.size() ? Part::Goal : Part::Cause;
    if (!steps[index].whyNotChecked.empty())
      part = Part::LossyGoal;
    fix.targets.push_back(describe(steps[index].rewrite, part));
    if (!doubts[index].empty() && std::exchange(fix.safe, false))
      fix.title += describeUnchecked(doubts[index]);
  }
  return fix;
}

void StepCauses::reportRoots(const Rule &rule,
                             function_ref<Wording(const Step &)> word) {
  for (auto [index, step] : llvm::enumerate(steps)) {
    Operation *op = step.rewrite.origin;
    if (!roots[index] || classify(step) != rule.subject || claimed[index] ||
        hiding[index] || !reported.insert(op).second)
      continue;
    Wording wording = word(step);
    Fix fix = describeFix(unsigned(index), wording.title);
    if (losses[index].isUnsafe()) {
      fix.safe = false;
      fix.title = wording.title + losses[index].describe();
      fix.targets = {describe(step.rewrite, Part::LossyGoal)};
    }
    context.report(rule, op, std::move(wording.message))
        .fixes.push_back(std::move(fix));
  }
}

} // namespace tlsp
