// Fixes go in rounds, each on the text that the last one left. A round makes
// one run of the canonicalizer for each unit, however many findings it has.

#include "dialect/rewrite/Changes.h"
#include "server/lint/Batch.h"
#include "server/lint/Causes.h"
#include "server/lint/EditChain.h"
#include "server/lint/Replay.h"
#include "server/settings/Settings.h"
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
  void addConsequences(RewriteSet &rewrites, UnitContext &context) const;
  bool replay(Batch &batch, UnitContext &context, ArrayRef<const Fix *> fixes,
              bool withCauses);
  bool fixUnit(Batch &batch, UnitContext &context, const UnitReport &report);
  Rewritten makeCustomFixes();

  Linter &linter;
  bool unsafeFixes;
  std::vector<CustomFixes> custom;
};

const Fix *Round::choose(const Finding &finding) const {
  if (!linter.settings.isOn(*finding.rule) ||
      getSuppressions(linter).covers(*finding.rule, finding.range.begin))
    return nullptr;
  auto fix = find_if(finding.fixes, [&](const Fix &fix) {
    return fix.automatic && (fix.safe || unsafeFixes);
  });
  return fix == finding.fixes.end() ? nullptr : &*fix;
}

Rewritten Round::fixText() const {
  Rewritten result;
  for (const Finding &finding : findInText(linter))
    if (const Fix *fix = choose(finding))
      result.edits.push_back({fix->range, fix->text});
  result.fixed = result.edits.size();
  return result;
}

/// Whether the step changes an op that is protected, or that a comment shields
/// from this kind of step.
bool Round::isKept(const Step &step, const UnitContext &context) const {
  const Rule *rule = Causes::classify(step);
  const Suppressions &suppressions = getSuppressions(linter);
  return any_of(getInvolvedOps(step), [&](Operation *op) {
    if (context.isProtected(op))
      return true;
    if (!rule || suppressions.empty() ||
        (rule == &rules::foldableCast && !isShapeCast(op)))
      return false;
    return suppressions.covers(*rule, UnitContext::getRange(op).begin);
  });
}

void Round::addConsequences(RewriteSet &rewrites, UnitContext &context) const {
  const Causes &causes = context.getShared<Causes>();
  ArrayRef<Step> steps = context.canonicalized.steps;
  BitVector made(steps.size());
  for (auto [index, step] : enumerate(steps)) {
    if (isKept(step, context) || causes.hidesProtected(index)) {
      rewrites.erase(step.rewrite);
      continue;
    }
    made[index] =
        rewrites.contains(step.rewrite) ||
        (Causes::classify(step) && !causes.foldsOwnCast(index) &&
         any_of(step.causes, [&](unsigned cause) { return made[cause]; }));
    if (made[index])
      rewrites.insert(step.rewrite);
  }
}

/// Returns false if none of the fixes came about.
bool Round::replay(Batch &batch, UnitContext &context,
                   ArrayRef<const Fix *> fixes, bool withCauses) {
  RewriteSet rewrites;
  CanonicalizeOptions options = rewrites.getOptions();
  for (const Fix *fix : fixes) {
    for (const Fix::Target &target : fix->targets) {
      if (getPart(target) != Part::Cause)
        rewrites.insert(target);
      options.allowLosingAttributes |= getPart(target) == Part::LossyGoal;
    }
  }
  if (withCauses)
    addCauses(rewrites, context.canonicalized.steps);
  addConsequences(rewrites, context);

  // Fewer rewrites can take another course than all of them, and reach a kept
  // op.
  while (!rewrites.empty()) {
    Expected<Canonicalized> run = linter.trace(context.unit, options);
    if (!run) {
      batch.leaveOut(context.unit, run.takeError());
      break;
    }
    RewriteSet made;
    bool trespassed = false, erased = false;
    for (const Step &step : run->steps) {
      made.insert(step.rewrite);
      if (isKept(step, context)) {
        trespassed = true;
        erased |= rewrites.erase(step.rewrite);
      }
    }
    if (made.empty())
      return false;
    if (!trespassed)
      batch.add(context.unit, std::move(run->draft),
                count_if(fixes, [&](const Fix *fix) {
                  return made.contains(fix->targets.front());
                }));
    if (!trespassed || (!erased && !std::exchange(options.tidy, false)))
      break;
  }
  return true;
}

/// Returns whether there was anything to fix.
bool Round::fixUnit(Batch &batch, UnitContext &context,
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
  if (!replays.empty() &&
      !replay(batch, context, replays, /*withCauses=*/false))
    replay(batch, context, replays, /*withCauses=*/true);
  for (auto &[rule, fixes] : byRule)
    custom.push_back({&context.unit, rule, std::move(fixes)});
  return !replays.empty() || !byRule.empty();
}

/// The units that a draft may change.
SmallVector<Statement *> findDraftedUnits(const Linter &linter,
                                          const Draft &draft) {
  SmallVector<Statement *> units;
  SmallVector<Operation *> open = {draft.getOriginalRoot()};
  while (!open.empty()) {
    Operation *op = open.pop_back_val();
    Statement *holder = getUnitAt(linter, getOffset(op));
    if (holder && holder->op == op) {
      units.push_back(holder);
      continue;
    }
    for (mlir::Region &region : op->getRegions())
      for (mlir::Block &block : region)
        append_range(open, draft.getCopiedOps(&block));
  }
  return units;
}

Rewritten Round::makeCustomFixes() {
  Batch batch(linter);
  DenseSet<Statement *> taken;
  for (const auto &[unit, rule, fixes] : custom) {
    if (taken.contains(unit))
      continue;
    FixContext context(linter.document, *unit);
    Expected<Draft> draft = rewriteWatched(
        linter, *rule, context, to_vector(make_pointer_range(fixes)));
    if (!draft) {
      batch.leaveOut(*unit, draft.takeError());
      continue;
    }
    SmallVector<Statement *> units = findDraftedUnits(linter, *draft);
    if (none_of(units,
                [&](Statement *other) { return taken.contains(other); }) &&
        batch.add(*unit, std::move(*draft), fixes.size()))
      taken.insert_range(units);
  }
  return batch.finish();
}

/// The kinds of fix take turns, because each may outdate those after it.
Rewritten Round::run(Settled &settled) {
  Rewritten result = fixText();
  if (!result.edits.empty())
    return result;
  std::vector<Statement *> units = linter.document.getUnits();
  Batch batch(linter);
  for (auto [place, unit] : enumerate(units)) {
    std::pair identity = {place, getKey(linter, *unit)};
    if (settled.contains(identity))
      continue;
    analyzeUnit(linter, *unit, /*withFacts=*/false,
                [&](UnitContext &context, const UnitReport &report) {
                  if (!fixUnit(batch, context, report) &&
                      report.symbolsRead.empty())
                    settled.insert(identity);
                });
  }
  result = batch.finish();
  if (!result.edits.empty())
    return result;
  Rewritten own = makeCustomFixes();
  append_range(own.leftOut, result.leftOut);
  return own;
}

} // namespace

Rewritten Linter::fixAll(bool unsafeFixes) {
  constexpr unsigned maxRounds = 50;
  if (isLitTest() && !unsafeFixes)
    return {};
  // An editor shows every hint, but saving a file must not delete a value that
  // has no use yet.
  Settings chosen = settings;
  chosen.hintsByDefault = false;

  Rewritten result;
  EditChain chain;
  Settled settled;
  std::string text;
  std::optional<Document> edited;
  for (unsigned round = 0; round < maxRounds; ++round) {
    Document &current = edited ? *edited : document;
    Rewritten made;
    {
      Linter linter(current, canonicalizer, chosen);
      made = Round(linter, unsafeFixes).run(settled);
    }
    if (made.edits.empty()) {
      result.leftOut = std::move(made.leftOut);
      break;
    }
    result.fixed += made.fixed;
    chain.append(current.getText(), made.edits);
    std::string next = applyEdits(current.getText(), made.edits);
    edited.reset();
    text = std::move(next);
    edited.emplace(document.getWorkspace(), text);
  }
  for (Note &note : result.leftOut)
    note.range = {chain.mapBack(note.range.begin),
                  chain.mapBack(note.range.end)};
  result.edits = chain.getEdits();
  return result;
}

} // namespace tlsp
