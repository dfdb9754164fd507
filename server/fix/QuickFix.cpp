// The edits of one fix, made from its description when they are asked for.

#include "dialect/canonicalize/draft/Changes.h"
#include "server/analysis/Replay.h"
#include "server/compiler/Acceptance.h"
#include "server/edit/check/ExcerptCheck.h"
#include "server/fix/CompilerEdits.h"
#include "server/fix/EditTransaction.h"
#include "server/lint/StepCauses.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StableHashing.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace tlsp {

using mlir::Operation;

/// Adds what a pattern may look at beyond the usual excerpt: the nearest users,
/// and longer chains of producers.
static void widen(SetVector<Operation *> &focus) {
  constexpr size_t maxAdded = 48;
  size_t given = focus.size();
  auto add = [&](Operation *op) {
    if (op && focus.size() < given + maxAdded)
      focus.insert(op);
  };
  for (size_t next = 0; next < focus.size(); ++next)
    for (mlir::Value operand : focus[next]->getOperands())
      if (Operation *producer = operand.getDefiningOp();
          producer && !producer->getNumRegions())
        add(producer);
  for (Operation *user : focus.front()->getUsers())
    if (focus.size() < given + 2 * maxAdded)
      focus.insert(user);
}

static Expected<Canonicalized> replay(Linter &linter, FixContext &context,
                                      const Fix &fix, Reach reach) {
  RewriteSet rewrites;
  SetVector<Operation *> focus;

  for (const Fix::Target &target : fix.targets) {
    if (reach == Reach::Goals && getPart(target) == Part::Cause)
      continue;
    rewrites.insert(target);

    Operation *op = context.getOp(target);
    focus.insert(op ? op : context.unit.op);
    // A cast back merges with these.
    if (op)
      focus.insert_range(make_filter_range(
          op->getUsers(), [](Operation *user) { return isShapeCast(user); }));
  }
  if (reach == Reach::WholeUnit) {
    Expected<Canonicalized> whole = linter.trace(
        context.unit, {.allowLosingAttributes = rewrites.hasLossyGoal()});
    if (!whole)
      return whole;
    addCauses(rewrites, whole->steps);
  }
  if (reach == Reach::WholeUnit || focus.contains(context.unit.op))
    return rewrites.replay(linter, context.unit);
  if (reach == Reach::Surroundings)
    widen(focus);
  return rewrites.replay(linter, context.unit, focus.getArrayRef());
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
  SmallVector<Reach> reaches = {Reach::Goals, Reach::Surroundings};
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
    return createStringError(
        "this fold needs the folds before it, or loses something");
  return std::move(*best);
}

/// `checkEdits` refuses a new comment, which is all that some fixes make.
static bool keepsCode(StringRef text, const TextEdit &edit) {
  Range lines = {findLineStart(text, edit.range.begin),
                 findLineEnd(text, edit.range.end)};
  std::string edited = applyEdits(text, lines, edit);
  Lexer before(text, lines), after(edited);
  for (Token token; (token = before.nextCode()).text == after.nextCode().text;)
    if (token.kind == TokenKind::End)
      return true;
  return false;
}

static Error checkFix(const Linter &linter, Statement &unit,
                      ArrayRef<TextEdit> edits, const Draft &draft) {
  bool passes = false;
  consumeError(linter.runWatched(
      Phase::Print, stable_hash_combine(linter.getKey(unit), edits.size()),
      unit.range.size(), "checking the result", [&] {
        passes = passesInExcerpt(linter.document, edits, draft);
        return Error::success();
      }));
  return passes ? checkWithCompiler(linter.document, linter.settings, edits)
                : linter.checkWatched(edits, &draft);
}

Expected<Draft> rewriteWatched(const Linter &linter, const Rule &rule,
                               FixContext &context,
                               ArrayRef<const Fix *> fixes) {
  std::optional<Draft> draft;
  uint64_t key =
      stable_hash_combine(linter.getKey(context.unit), xxh3_64bits(rule.name));
  if (Error error = linter.runWatched(
          Phase::Rewrite, key, context.unit.getSection().range.size(),
          "the fix",
          [&] { return rule.rewrite(context, fixes).moveInto(draft); }))
    return error;
  return std::move(*draft);
}

Expected<std::vector<TextEdit>>
computeFix(Linter &linter, const Finding &finding, const Fix &fix, bool check) {
  if (fix.kind == Fix::Kind::Text) {
    std::vector<TextEdit> edits = {{fix.range, fix.text}};
    if (check && !keepsCode(linter.document.getText(), edits.front()))
      if (Error error = linter.checkWatched(edits, {}))
        return error;
    return edits;
  }
  if (fix.kind == Fix::Kind::Compiler) {
    Rewritten folded = foldCastsWithCompiler(linter, finding.range.begin);
    if (folded.edits.empty())
      return createStringError(folded.leftOut.empty()
                                   ? "the fold leaves the text as it is"
                                   : folded.leftOut.front().message);
    return std::move(folded.edits);
  }
  Statement *unit = linter.getUnitAt(finding.range.begin);
  if (!unit)
    return createStringError("the text has changed");
  SoundView view(linter.document, *unit);
  FixContext context(linter, *unit);
  Expected<Draft> draft =
      fix.kind == Fix::Kind::Replay
          ? replayLeast(linter, context, fix, check)
          : rewriteWatched(linter, *finding.rule, context, &fix);
  if (!draft)
    return draft.takeError();
  if (Error error = refuseErrors(linter, *draft))
    return error;
  Expected<std::vector<TextEdit>> edits = linter.buildWatched(*unit, *draft);
  if (edits && edits->empty())
    return createStringError("the fold leaves the text as it is");
  if (edits && check)
    if (Error error = checkFix(linter, *unit, *edits, *draft))
      return error;
  return edits;
}

} // namespace tlsp
