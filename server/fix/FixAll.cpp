// Fixes go in rounds, each on the text that the last one left. A round makes
// one run of the canonicalizer for each unit, however many findings it has,
// and no rewrite that is not the fix of a finding.

#include "dialect/canonicalize/draft/Changes.h"
#include "server/analysis/Replay.h"
#include "server/fix/CompilerEdits.h"
#include "server/fix/EditChain.h"
#include "server/fix/EditTransaction.h"
#include "server/lint/StepCauses.h"
#include "server/lint/UnitAnalysis.h"
#include "server/lint/mistakes/Repairs.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;
using mlir::Operation;

namespace tlsp {
namespace {

/// Units with nothing to fix, by their place in the file and their key.
using Settled = DenseSet<std::pair<size_t, uint64_t>>;

class Round {
public:
  Round(Linter &linter, bool unsafeFixes)
      : linter(linter), unsafeFixes(unsafeFixes) {}

  Rewritten run(Settled &settled);

private:
  struct CustomFixes {
    Statement *unit;
    const Rule *rule;
    std::vector<Fix> fixes;
  };

  const Fix *choose(const Finding &finding) const;
  Rewritten fixText() const;
  bool isKept(const Step &step, const UnitContext &context) const;
  bool wouldBeListed(const Step &step) const;
  void addLaterFixes(RewriteSet &rewrites, UnitContext &context) const;
  bool replay(EditTransaction &transaction, UnitContext &context,
              ArrayRef<const Fix *> fixes, Reach reach);
  bool fixUnit(EditTransaction &transaction, UnitContext &context,
               const UnitReport &report);
  Rewritten makeCustomFixes();

  Linter &linter;
  bool unsafeFixes;
  std::vector<CustomFixes> custom;
};

const Fix *Round::choose(const Finding &finding) const {
  if (!finding.rule->isOn(linter.settings) ||
      linter.getSuppressions().covers(*finding.rule, finding.range.begin))
    return nullptr;
  auto fix = find_if(finding.fixes, [&](const Fix &fix) {
    return fix.automatic && (fix.safe || unsafeFixes);
  });
  return fix == finding.fixes.end() ? nullptr : &*fix;
}

Rewritten Round::fixText() const {
  std::vector<Finding> findings = linter.findInText();
  addRepairs(linter, findings,
             unsafeFixes ? RepairGoal::MakeUnsafeToo : RepairGoal::MakeSafe);
  erase_if(findings, [&](const Finding &finding) { return !choose(finding); });
  std::vector<Offset> casts;
  erase_if(findings, [&](const Finding &finding) {
    return choose(finding)->kind == Fix::Kind::Compiler &&
           (casts.push_back(finding.range.begin), true);
  });
  if (findings.empty())
    return foldCastsWithCompiler(linter, casts);
  EditTransaction transaction(linter);
  for (const Finding &finding : findings)
    transaction.add({choose(finding)->range, choose(finding)->text});
  return transaction.finish();
}

/// Whether the step changes an op that is protected, or that a comment shields
/// from this kind of step.
bool Round::isKept(const Step &step, const UnitContext &context) const {
  Subject subject = StepCauses::classify(step);
  const Suppressions &suppressions = linter.getSuppressions();
  return any_of(getInvolvedOps(step), [&](Operation *op) {
    if (context.isProtected(op))
      return true;
    if (subject == Subject::None || suppressions.empty() ||
        (subject == Subject::CastFold && !isShapeCast(op)))
      return false;
    return suppressions.covers(getRule(subject),
                               UnitContext::getRange(op).begin);
  });
}

/// Were its causes made first. A cast that one of them left is then the user's.
bool Round::wouldBeListed(const Step &step) const {
  Subject subject =
      step.casts.empty() ? StepCauses::classify(step) : Subject::CastFold;
  return subject != Subject::None && getRule(subject).isOn(linter.settings);
}

/// Adds the safe fixes that the next rounds would list, so that a chain takes
/// one round: each fold of a cast, for one, leaves a cast for the next op.
void Round::addLaterFixes(RewriteSet &rewrites, UnitContext &context) const {
  const StepCauses &causes = context.getShared<StepCauses>();
  ArrayRef<Step> steps = context.canonicalized.steps;
  // What a fix leads to, if need be by way of steps that are not made.
  BitVector follows(steps.size());
  for (auto [index, step] : enumerate(steps)) {
    if (isKept(step, context) || causes.hidesProtected(index)) {
      rewrites.erase(step.rewrite);
      continue;
    }
    follows[index] = rewrites.contains(step.rewrite);
    if (follows[index] || causes.foldsOwnCast(index) ||
        causes.getLoss(index).isUnsafe())
      continue;
    follows[index] =
        any_of(step.causes, [&](unsigned cause) { return follows[cause]; });
    if (follows[index] && wouldBeListed(step))
      rewrites.insert(step.rewrite);
  }
}

/// Returns false if none of the fixes came about.
bool Round::replay(EditTransaction &transaction, UnitContext &context,
                   ArrayRef<const Fix *> fixes, Reach reach) {
  RewriteSet rewrites;
  for (const Fix *fix : fixes)
    for (const Fix::Target &target : fix->targets)
      if (reach != Reach::Goals || getPart(target) != Part::Cause)
        rewrites.insert(target);
  if (reach == Reach::WholeUnit)
    addCauses(rewrites, context.canonicalized.steps);
  RewriteSet listed = rewrites;
  addLaterFixes(rewrites, context);
  // Fewer rewrites can take another course than all of them: reach a kept op,
  // or do what no finding asks for. A cast may fold in two steps, of which the
  // first only gains a shape.
  auto isBarred = [&](const Step &step) {
    return isKept(step, context) ||
           (rewrites.contains(step.rewrite) && !listed.contains(step.rewrite) &&
            !step.gainsShape && !wouldBeListed(step));
  };
  Expected<Canonicalized> run =
      rewrites.replay(linter, context.unit, {}, isBarred);
  if (!run) {
    transaction.leaveOut(context.unit, run.takeError());
    return true;
  }
  RewriteSet made;
  for (const Step &step : run->steps)
    made.insert(step.rewrite);
  unsigned fixed = count_if(fixes, [&](const Fix *fix) {
    return any_of(fix->targets, [&](const Fix::Target &target) {
      return getPart(target) != Part::Cause && made.contains(target);
    });
  });
  if (!fixed)
    return false;
  transaction.add(context.unit, std::move(run->draft), fixed);
  return true;
}

/// Returns whether there was anything to fix.
bool Round::fixUnit(EditTransaction &transaction, UnitContext &context,
                    const UnitReport &report) {
  SmallVector<const Fix *> replays;
  MapVector<const Rule *, std::vector<Fix>> byRule;
  for (const Finding &finding : report.findings) {
    const Fix *fix = choose(finding);
    if (fix && fix->kind == Fix::Kind::Replay)
      replays.push_back(fix);
    else if (fix)
      byRule[finding.rule].push_back(*fix);
  }
  for (Reach reach : {Reach::Goals, Reach::Surroundings, Reach::WholeUnit})
    if (replays.empty() || replay(transaction, context, replays, reach))
      break;
  for (auto &[rule, fixes] : byRule)
    custom.push_back({&context.unit, rule, std::move(fixes)});
  return !replays.empty() || !byRule.empty();
}

Rewritten Round::makeCustomFixes() {
  EditTransaction transaction(linter);
  DenseSet<Statement *> taken;
  for (const auto &[unit, rule, fixes] : custom) {
    if (taken.contains(unit))
      continue;
    FixContext context(linter, *unit);
    Expected<Draft> draft = rewriteWatched(
        linter, *rule, context, to_vector(make_pointer_range(fixes)));
    if (!draft) {
      transaction.leaveOut(*unit, draft.takeError());
      continue;
    }
    SmallVector<Statement *> units = findDraftedUnits(linter, *draft);
    if (none_of(units,
                [&](Statement *other) { return taken.contains(other); }) &&
        transaction.add(*unit, std::move(*draft), fixes.size()))
      taken.insert_range(units);
  }
  return transaction.finish();
}

/// The kinds of fix take turns, because each may outdate those after it.
Rewritten Round::run(Settled &settled) {
  Rewritten inText = fixText();
  if (!inText.edits.empty())
    return inText;
  std::vector<Statement *> units = linter.document.getUnits();
  EditTransaction transaction(linter);
  for (auto [place, unit] : enumerate(units)) {
    std::pair identity = {place, linter.getKey(*unit)};
    if (settled.contains(identity))
      continue;
    analyzeUnit(linter, *unit, /*withFacts=*/false,
                [&](UnitContext &context, const UnitReport &report) {
                  if (!fixUnit(transaction, context, report) &&
                      report.symbolsRead.empty())
                    settled.insert(identity);
                });
  }
  Rewritten result = transaction.finish();
  if (!result.edits.empty())
    return result;
  Rewritten own = makeCustomFixes();
  append_range(own.leftOut, result.leftOut);
  append_range(own.leftOut, inText.leftOut);
  return own;
}

} // namespace

Rewritten fixAll(Linter &original, bool unsafeFixes) {
  constexpr unsigned maxRounds = 50;
  if (original.settings.hasError)
    return {.leftOut = {
                {{}, "nothing is fixed while the settings file has an error"}}};
  if (original.isLitTest() && !unsafeFixes)
    return {};
  // An editor shows every hint, but saving a file must not delete a value that
  // has no use yet.
  Settings chosen = original.settings;
  chosen.hintsByDefault = false;

  Rewritten result;
  EditChain chain;
  Settled settled;
  std::string text;
  std::optional<Document> edited;
  for (unsigned round = 0;; ++round) {
    Document &current = edited ? *edited : original.document;
    Rewritten made;
    {
      Linter linter(current, original.canonicalizer, chosen);
      made = Round(linter, unsafeFixes).run(settled);
    }
    if (made.edits.empty()) {
      result.leftOut = std::move(made.leftOut);
      break;
    }
    if (round == maxRounds) {
      result.leftOut = {{made.edits.front().range,
                         "fixing stopped after " + std::to_string(maxRounds) +
                             " rounds; run it again for the rest"}};
      break;
    }
    result.fixed += made.fixed;
    chain.append(current.getText(), made.edits);
    // One edited text at a time is all the memory that this takes.
    edited.reset();
    std::string().swap(text);
    text = applyEdits(original.document.getText(), chain.getEdits());
    edited.emplace(original.document.getWorkspace(), text);
  }
  for (Note &note : result.leftOut)
    note.range = {chain.mapBack(note.range.begin),
                  chain.mapBack(note.range.end)};
  result.edits = chain.getEdits();
  return result;
}

} // namespace tlsp
