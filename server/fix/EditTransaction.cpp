#include "server/fix/EditTransaction.h"
#include "server/lint/UnitContext.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace tlsp {

SmallVector<Statement *> findDraftedUnits(const Linter &linter,
                                          const Draft &draft) {
  SmallVector<Statement *> units;
  SmallVector<mlir::Operation *> open = {draft.getOriginalRoot()};
  while (!open.empty()) {
    mlir::Operation *op = open.pop_back_val();
    Statement *holder = linter.getUnitAt(getOffset(op));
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

Error refuseErrors(const Linter &linter, const Draft &draft) {
  for (Statement *unit : findDraftedUnits(linter, draft))
    if (linter.hasErrors(*unit))
      return createStringError(unit->op == draft.getOriginalRoot()
                                   ? "it has errors"
                                   : "a function that would change has errors");
  return Error::success();
}

EditTransaction::EditTransaction(Linter &linter) : linter(linter) {
  for (const auto &section : linter.document.getSections())
    views.emplace_back(linter.document, *section);
}

EditTransaction::~EditTransaction() {
  // Views end in the reverse of their order.
  while (!views.empty())
    views.pop_back();
}

void EditTransaction::leaveOut(Statement &unit, Error error) {
  result.unitsLeftOut += !linter.hasErrors(unit);
  leaveOut({unit.getOpNameRange(), "this function was left as it is: " +
                                       llvm::toString(std::move(error))});
}

bool EditTransaction::add(Statement &unit, Draft draft, unsigned fixed) {
  if (Error error = refuseErrors(linter, draft)) {
    leaveOut(unit, std::move(error));
    return false;
  }
  Expected<std::vector<TextEdit>> edits = linter.buildWatched(unit, draft);
  if (!edits) {
    leaveOut(unit, edits.takeError());
    return false;
  }
  if (edits->empty())
    return false;
  proposals.push_back({&unit, std::move(draft), std::move(*edits), fixed});
  return true;
}

void EditTransaction::add(Statement &unit, Canonicalized run) {
  if (!add(unit, std::move(run.draft)))
    return;
  auto isUnchecked = [](const Step &step) {
    return !step.whyNotChecked.empty();
  };
  Proposal &proposal = proposals.back();
  proposal.unchecked = count_if(run.steps, isUnchecked);
  if (!proposal.unchecked)
    return;
  const Step &first = *find_if(run.steps, isUnchecked);
  unsigned more = proposal.unchecked - 1;
  proposal.remark = {
      UnitContext::getRange(first.rewrite.origin),
      formatv("{0} was made, but its values were not checked: {1}{2}",
              first.rewrite.name, first.whyNotChecked,
              more ? formatv("; likewise {0} more in this function", more).str()
                   : "")};
}

void EditTransaction::Proposal::countIn(Rewritten &rewritten) const {
  rewritten.fixed += fixed;
  rewritten.unchecked += unchecked;
  if (remark)
    rewritten.leftOut.push_back(*remark);
}

void EditTransaction::add(TextEdit edit) {
  proposals.push_back({nullptr, std::nullopt, {std::move(edit)}, 1});
}

static void sortEdits(std::vector<TextEdit> &edits) {
  llvm::sort(edits, [](const TextEdit &a, const TextEdit &b) {
    return a.range < b.range;
  });
}

static Rewritten sorted(Rewritten rewritten) {
  sortEdits(rewritten.edits);
  llvm::sort(rewritten.leftOut, [](const Note &a, const Note &b) {
    return std::tie(a.range, a.message) < std::tie(b.range, b.message);
  });
  return rewritten;
}

Error EditTransaction::check(ArrayRef<TextEdit> edits, ArrayRef<Proposal> group,
                             Checks checks) const {
  SmallVector<const Draft *> drafts;
  for (const Proposal &proposal : group)
    if (proposal.draft)
      drafts.push_back(&*proposal.draft);
  return linter.checkWatched(edits, drafts, checks);
}

/// Halves a group that fails its check, until the culprits stand alone.
void EditTransaction::accept(ArrayRef<Proposal> group) {
  std::vector<TextEdit> edits;
  for (const Proposal &proposal : group)
    append_range(edits, proposal.edits);
  sortEdits(edits);
  Error error = check(edits, group);
  if (!error) {
    std::move(edits.begin(), edits.end(), std::back_inserter(result.edits));
    for (const Proposal &proposal : group)
      proposal.countIn(result);
  } else if (group.size() == 1 && !group.front().unit) {
    leaveOut({edits.front().range,
              "this fix was not made: " + toString(std::move(error))});
  } else if (group.size() == 1) {
    leaveOut(*group.front().unit, std::move(error));
  } else {
    consumeError(std::move(error));
    accept(group.take_front(group.size() / 2));
    accept(group.drop_front(group.size() / 2));
  }
}

Rewritten EditTransaction::finish() {
  if (!proposals.empty())
    accept(proposals);
  return sorted(std::move(result));
}

Rewritten EditTransaction::joinWith(Rewritten other) const {
  for (const Proposal &proposal : proposals) {
    append_range(other.edits, proposal.edits);
    proposal.countIn(other);
  }
  append_range(other.leftOut, result.leftOut);
  other.unitsLeftOut += result.unitsLeftOut;
  return sorted(std::move(other));
}

bool EditTransaction::vouches() const {
  return proposals.empty() ||
         !errorToBool(check(joinWith({}).edits, proposals, Checks::OfDrafts));
}

} // namespace tlsp
