#include "dialect/canonicalize/draft/Changes.h"
#include "server/analysis/FaultWording.h"
#include "server/analysis/Replay.h"
#include "server/fix/CompilerEdits.h"
#include "server/fix/EditTransaction.h"
#include "server/lint/UnitContext.h"

using namespace llvm;
using mlir::Operation;

namespace tlsp {

static void addRun(Linter &linter, EditTransaction &transaction,
                   Statement &unit, Expected<Canonicalized> run) {
  for (Note &note : linter.describeCrashes(unit))
    transaction.leaveOut(std::move(note));
  if (!run)
    return transaction.leaveOut(unit, run.takeError());
  for (const Fault &fault : run->faults)
    if (!fault.repaired)
      transaction.leaveOut({UnitContext::getRange(fault.victim),
                            (fault.rewrite.name + " was left out, as it " +
                             describeHarm(fault, linter.document))
                                .str()});
  transaction.add(unit, std::move(*run));
}

static bool overlap(Range left, Range right) {
  return left.begin < right.end && right.begin < left.end;
}

namespace {
/// The ops of a unit that a range of its text chooses.
struct Choice {
  Choice(Statement &unit, Range range) {
    unit.op->walk<mlir::WalkOrder::PreOrder>([&](Operation *op) {
      Statement *statement = Document::getStatement(op);
      if (!statement) {
        if (ops.contains(op->getParentOp()))
          ops.insert(op);
      } else if (range.contains(statement->getRange()) ||
                 (statement->bodies.empty() &&
                  overlap(range, statement->getRange()))) {
        ops.insert(op);
      } else if (statement != &unit && overlap(range, statement->getRange()) &&
                 range.begin < statement->bodies.front()->getRange().begin) {
        heads.push_back(op);
        unchosen.end =
            std::max(unchosen.end, statement->bodies.back()->getRange().end);
      }
    });
    unchosen.begin = std::min(range.end, unchosen.end);
  }

  DenseSet<Operation *> ops;
  /// Ops whose bodies go on behind the range, and the text that they have
  /// there.
  SmallVector<Operation *> heads;
  Range unchosen;
};
} // namespace

static Expected<Canonicalized> traceOps(Linter &linter, Statement &unit,
                                        const DenseSet<Operation *> &chosen) {
  // A cast folds by a rewrite of its user, which may lie outside the range.
  RewriteSet castFolds;
  if (any_of(chosen, [](Operation *op) { return isShapeCast(op); })) {
    Expected<Canonicalized> whole = linter.trace(unit, {});
    if (!whole)
      return whole;
    for (const Step &step : whole->steps)
      for (const CastFold &fold : step.casts)
        if (chosen.contains(fold.cast))
          castFolds.insert(step.rewrite);
  }
  CanonicalizeOptions options = {.hoistConstants = false};
  bool keepsUnused = linter.hasErrors(unit);
  options.allow = [&](const Rewrite &rewrite) {
    if (keepsUnused && (rewrite.kind == RewriteKind::EraseDead ||
                        rewrite.kind == RewriteKind::Regions))
      return false;
    return chosen.contains(rewrite.origin) || castFolds.contains(rewrite);
  };
  return linter.trace(unit, options);
}

/// An op whose head alone is chosen is rewritten only if the rest of its body
/// stays as it is.
static Expected<Canonicalized> tracePart(Linter &linter,
                                         EditTransaction &transaction,
                                         Statement &unit, Range range) {
  Choice choice(unit, range);
  if (!choice.heads.empty()) {
    DenseSet<Operation *> withHeads = choice.ops;
    withHeads.insert_range(choice.heads);
    auto run = expectedToOptional(traceOps(linter, unit, withHeads));
    auto edits = run ? expectedToOptional(linter.buildWatched(unit, run->draft))
                     : std::nullopt;
    if (edits && none_of(*edits, [&](const TextEdit &edit) {
          return overlap(edit.range, choice.unchosen);
        }))
      return std::move(*run);
    for (Operation *head : choice.heads)
      if (edits && any_of(run->steps, [&](const Step &step) {
            return step.rewrite.origin == head;
          }))
        transaction.leaveOut(
            {UnitContext::getRange(head),
             (head->getName().getStringRef() +
              " was left as it is, as its body goes on past the selection")
                 .str()});
  }
  return traceOps(linter, unit, choice.ops);
}

void EditTransaction::canonicalize(Statement &unit) {
  if (linter.hasErrors(unit))
    leaveOut(unit, createStringError("it has errors"));
  else
    addRun(linter, *this, unit, linter.trace(unit, {.recordsCauses = false}));
}

Rewritten canonicalize(Linter &linter) {
  if (auto rewritten = canonicalizeWithCompiler(linter, {0, UINT32_MAX}))
    return std::move(*rewritten);
  std::vector<Statement *> units = linter.document.getUnits();
  EditTransaction transaction(linter);
  for (Statement *unit : units)
    transaction.canonicalize(*unit);
  return transaction.finish();
}

Rewritten canonicalize(Linter &linter, Range range) {
  if (auto rewritten = canonicalizeWithCompiler(linter, range))
    return std::move(*rewritten);
  std::vector<Statement *> units = linter.document.getUnits();
  EditTransaction transaction(linter);
  for (Statement *unit : units) {
    Range whole = unit->getRange();
    if (range.contains(whole) && !linter.hasErrors(*unit))
      transaction.canonicalize(*unit);
    else if (overlap(range, whole))
      addRun(linter, transaction, *unit,
             tracePart(linter, transaction, *unit, range));
  }
  return transaction.finish();
}

} // namespace tlsp
