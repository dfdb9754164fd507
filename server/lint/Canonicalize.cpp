#include "dialect/rewrite/Changes.h"
#include "server/lint/Batch.h"
#include "server/lint/Faults.h"
#include "server/lint/Replay.h"
#include "server/lint/UnitContext.h"

using namespace llvm;
using mlir::Operation;

namespace tlsp {

static void addRun(Linter &linter, Batch &batch, Statement &unit,
                   Expected<Canonicalized> run) {
  for (Note &note : describeCasualties(linter, unit))
    batch.leaveOut(std::move(note));
  if (!run)
    return batch.leaveOut(unit, run.takeError());
  for (const Fault &fault : run->faults)
    if (!fault.repaired)
      batch.leaveOut(
          {UnitContext::getRange(fault.victim),
           (fault.rewrite.name + " was left out, as it " + describeHarm(fault))
               .str()});
  batch.add(unit, std::move(run->draft));
}

static DenseSet<Operation *> findOpsIn(Statement &unit, Range range) {
  DenseSet<Operation *> ops;
  unit.op->walk<mlir::WalkOrder::PreOrder>([&](Operation *op) {
    if (ops.contains(op->getParentOp()) || range.contains(getOffset(op)))
      ops.insert(op);
  });
  return ops;
}

static Expected<Canonicalized> tracePart(Linter &linter, Statement &unit,
                                         Range range) {
  DenseSet<Operation *> chosen = findOpsIn(unit, range);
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
  bool keepsUnused = hasErrors(linter, unit);
  options.allow = [&](const Rewrite &rewrite) {
    if (keepsUnused && (rewrite.kind == RewriteKind::EraseDead ||
                        rewrite.kind == RewriteKind::Regions))
      return false;
    return chosen.contains(rewrite.origin) || castFolds.contains(rewrite);
  };
  return linter.trace(unit, options);
}

void Batch::canonicalize(Statement &unit) {
  if (hasErrors(linter, unit))
    leaveOut(unit, createStringError("it has errors"));
  else
    addRun(linter, *this, unit, linter.trace(unit, {}));
}

Rewritten Linter::canonicalize() {
  std::vector<Statement *> units = document.getUnits();
  Batch batch(*this);
  for (Statement *unit : units)
    batch.canonicalize(*unit);
  return batch.finish();
}

Rewritten Linter::canonicalize(Range range) {
  std::vector<Statement *> units = document.getUnits();
  Batch batch(*this);
  for (Statement *unit : units) {
    Range whole = unit->getRange();
    if (range.contains(whole) && !hasErrors(*this, *unit))
      batch.canonicalize(*unit);
    else if (range.touches(whole))
      addRun(*this, batch, *unit, tracePart(*this, *unit, range));
  }
  return batch.finish();
}

} // namespace tlsp
