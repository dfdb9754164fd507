// The edits of one fix, made from its description when they are asked for.

#include "dialect/rewrite/Changes.h"
#include "server/lint/Engine.h"
#include "server/lint/Replay.h"
#include "server/lint/UnitContext.h"

using namespace llvm;

namespace tlsp {

enum class Reach { Goals, Causes, WholeUnit };

static Expected<Canonicalized> replay(Linter &linter, FixContext &context,
                                      const Fix &fix, Reach reach) {
  RewriteSet rewrites;
  SmallVector<mlir::Operation *> focus;
  CanonicalizeOptions options = rewrites.getOptions();
  for (const Fix::Target &target : fix.targets) {
    if (reach == Reach::Goals && getPart(target) == Part::Cause)
      continue;
    rewrites.insert(target);
    options.allowLosingAttributes |= getPart(target) == Part::LossyGoal;
    mlir::Operation *op = context.getOp(target);
    focus.push_back(op);
    // A cast back merges with these.
    if (op)
      append_range(focus,
                   make_filter_range(op->getUsers(), [](mlir::Operation *user) {
                     return isShapeCast(user);
                   }));
  }
  if (reach != Reach::WholeUnit && !is_contained(focus, nullptr) &&
      !is_contained(focus, context.unit.op))
    options.focus = focus;
  return linter.trace(context.unit, options);
}

static size_t countGoalsMet(const Fix &fix, ArrayRef<Step> steps) {
  RewriteSet made;
  for (const Step &step : steps)
    made.insert(step.rewrite);
  return count_if(fix.targets, [&](const Fix::Target &target) {
    return getPart(target) != Part::Cause && made.contains(target);
  });
}

/// Takes in no more of the unit than it needs to reach all of the fix's goals.
static Expected<Draft> replayLeast(Linter &linter, FixContext &context,
                                   const Fix &fix, bool mayTakeLong) {
  constexpr size_t maxQuickUnitBytes = 64 * 1024;
  size_t goals = count_if(fix.targets, [](const Fix::Target &target) {
    return getPart(target) != Part::Cause;
  });
  SmallVector<Reach> reaches = {Reach::Goals};
  if (goals < fix.targets.size())
    reaches.push_back(Reach::Causes);
  if (mayTakeLong || context.unit.range.size() <= maxQuickUnitBytes)
    reaches.push_back(Reach::WholeUnit);

  std::optional<Draft> best;
  size_t mostMet = 0;
  for (Reach reach : reaches) {
    Expected<Canonicalized> run = replay(linter, context, fix, reach);
    if (!run)
      return run.takeError();
    if (size_t met = countGoalsMet(fix, run->steps); met > mostMet) {
      best = std::move(run->draft);
      mostMet = met;
    }
    if (mostMet == goals)
      break;
  }
  if (!best)
    return createStringError("this fold needs the folds before it");
  return std::move(*best);
}

Expected<std::vector<TextEdit>> Linter::computeFix(const Finding &finding,
                                                   const Fix &fix, bool check) {
  if (fix.kind == Fix::Kind::Text)
    return std::vector<TextEdit>{{fix.range, fix.text}};
  Statement *unit = getUnitAt(*this, finding.range.begin);
  if (!unit)
    return createStringError("the text has changed");
  SoundView view(document, *unit);
  FixContext context(document, *unit);
  Expected<Draft> draft =
      fix.kind == Fix::Kind::Replay
          ? replayLeast(*this, context, fix, check)
          : rewriteWatched(*this, *finding.rule, context, &fix);
  if (!draft)
    return draft.takeError();
  Expected<std::vector<TextEdit>> edits = buildWatched(*this, *unit, *draft);
  if (edits && edits->empty())
    return createStringError("the fold leaves the text as it is");
  if (edits && check)
    if (Error error = checkWatched(*this, *edits, &*draft))
      return error;
  return edits;
}

} // namespace tlsp
