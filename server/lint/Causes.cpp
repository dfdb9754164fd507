#include "server/lint/Causes.h"
#include "dialect/rewrite/Changes.h"
#include "mlir/IR/OpDefinition.h"
#include "server/lint/Replay.h"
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
    rewrites.insert(steps[index].rewrite);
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

Causes::Causes(UnitContext &context)
    : context(context), steps(context.canonicalized.steps), roots(steps.size()),
      ownCasts(steps.size()), hiding(steps.size()), claimed(steps.size()) {
  findRoots();
  findOwnCasts();
  findHiding();
}

const Rule *Causes::classify(const Step &step) {
  RewriteKind kind = step.rewrite.kind;
  if (kind == RewriteKind::EraseDead)
    return &rules::deadCode;
  if (kind == RewriteKind::MergeConstant ||
      step.rewrite.origin->hasTrait<OpTrait::ConstantLike>())
    return nullptr;
  if (llvm::any_of(step.casts, [](const CastFold &fold) { return fold.cast; }))
    return &rules::foldableCast;
  if (step.makesConstant)
    return &rules::constantResult;
  return step.gainsShape ? &rules::staticShape : &rules::foldableOp;
}

/// The pass visits ops in the order of the text, so it has come back to one
/// that lies before an op already rewritten, and only a change can have brought
/// it back. That finds the causes that the trace does not see, such as a lost
/// user.
void Causes::findRoots() {
  Offset reached = 0;
  bool changedBranches = false;
  for (auto [index, step] : llvm::enumerate(steps)) {
    if (!classify(step))
      continue;
    Operation *op = step.rewrite.origin;
    bool isHoisted = op->hasTrait<OpTrait::ConstantLike>();
    Offset offset = getOffset(op);
    bool isRevisit = (!isHoisted && offset < reached) ||
                     (changedBranches && op->getNumSuccessors());
    roots[index] =
        !isRevisit && !step.rootIsNew && step.causes.empty() && hasText(op);
    if (!isHoisted)
      reached = std::max(reached, offset);
    changedBranches |=
        step.rewrite.kind == RewriteKind::Regions || op->getNumSuccessors();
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

void Causes::findOwnCasts() {
  bool castsAreShown = context.settings.isOn(rules::foldableCast);
  llvm::BitVector followsCast(steps.size());
  for (auto [index, step] : llvm::enumerate(steps)) {
    followsCast[index] = llvm::any_of(
        step.causes, [&](unsigned cause) { return followsCast[cause]; });
    if (classify(step) != &rules::foldableCast ||
        (followsCast[index] && onlyMerges(step)))
      continue;
    ownCasts[index] = followsCast[index] = true;
    if (castsAreShown && onlyMerges(step))
      for (unsigned cause : step.causes)
        claimed[cause] = steps[cause].gainsShape;
  }
}

bool Causes::touchesProtected(const Step &step) const {
  return llvm::any_of(getInvolvedOps(step),
                      [&](Operation *op) { return context.isProtected(op); });
}

void Causes::findHiding() {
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

Fix Causes::describeFix(ArrayRef<unsigned> goals, std::string title) const {
  // The nearest causes are enough, and all of them would be quadratic.
  constexpr size_t maxCauses = 12;
  llvm::SmallSetVector<unsigned, 16> needed(goals.begin(), goals.end());
  for (size_t next = 0; next < needed.size(); ++next)
    for (unsigned cause : steps[needed[next]].causes)
      if (needed.size() < goals.size() + maxCauses && !hiding[cause])
        needed.insert(cause);
  Fix fix = {.kind = Fix::Kind::Replay, .title = std::move(title)};
  for (auto [position, index] : llvm::enumerate(needed))
    fix.targets.push_back(describe(steps[index].rewrite, position < goals.size()
                                                             ? Part::Goal
                                                             : Part::Cause));
  return fix;
}

void Causes::reportRoots(const Rule &rule,
                         function_ref<Wording(const Step &)> word) {
  for (auto [index, step] : llvm::enumerate(steps)) {
    Operation *op = step.rewrite.origin;
    if (!roots[index] || classify(step) != &rule || claimed[index] ||
        hiding[index] || !reported.insert(op).second)
      continue;
    Wording wording = word(step);
    context.report(rule, op, std::move(wording.message))
        .fixes.push_back(
            describeFix(unsigned(index), std::move(wording.title)));
  }
}

} // namespace tlsp
