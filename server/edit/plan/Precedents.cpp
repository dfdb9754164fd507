#include "server/edit/plan/Precedents.h"
#include "server/edit/Originals.h"
#include "server/edit/plan/Layout.h"
#include "server/model/Document.h"

using namespace mlir;
using namespace tlsp;

/// The text from the op's name on, cut at its bodies and at the names in which
/// statements of one prototype may differ.
static SmallVector<tlsp::Range, 8> findStretches(const Statement &source) {
  SmallVector<tlsp::Range, 8> cuts, stretches;
  for (const Name &name : source.names)
    if (name.range.begin > source.opName.begin &&
        (name.kind == Name::Kind::Value || name.kind == Name::Kind::Location))
      cuts.push_back(name.range);
  for (const auto &body : source.bodies)
    cuts.push_back(body->range);
  llvm::sort(cuts);
  cuts.push_back({source.range.size(), source.range.size()});
  Offset begin = source.getBegin(), done = source.opName.begin;
  for (tlsp::Range cut : cuts) {
    stretches.push_back({begin + done, begin + std::max(done, cut.begin)});
    done = std::max(done, cut.end);
  }
  return stretches;
}

static llvm::hash_code getKey(const Item &item) {
  Operation *op = item.op;
  return llvm::hash_combine(item.source->prototype.get(), item.source->variant,
                            op->getName(), op->hashProperties(),
                            llvm::hash_combine_range(op->getOperandTypes()),
                            llvm::hash_combine_range(op->getResultTypes()));
}

/// Whether each operand stands where one of the source's does.
static bool keepsOperands(const Item &item) {
  return item.source && item.source->prototype && item.stays &&
         item.op->getName() == item.source->op->getName() &&
         item.op->getNumOperands() == item.source->op->getNumOperands() &&
         item.op->getNumRegions() == item.source->op->getNumRegions() &&
         item.op->getNumResults() == item.source->op->getNumResults();
}

std::optional<OpText> Precedents::follow(const OpTextContext &context,
                                         const Item &item) const {
  auto found =
      keepsOperands(item) ? precedents.find(getKey(item)) : precedents.end();
  if (found == precedents.end())
    return std::nullopt;
  auto &[op, source, edits] = found->second;
  StringRef text = context.document.getText();
  auto stretches = findStretches(*item.source);
  if (source->prototype != item.source->prototype ||
      !haveSameHead(op, item.op) ||
      !matchAll(stretches, findStretches(*source),
                [&](tlsp::Range a, tlsp::Range b) {
                  return a.in(text) == b.in(text);
                }))
    return std::nullopt;
  std::optional<OpText> opText = renameOpText(context, item);
  if (!opText)
    return std::nullopt;
  for (auto &[stretch, edit] : edits)
    opText->edits.push_back(
        {edit.range.shifted(stretches[stretch].begin), edit.text});
  llvm::stable_sort(opText->edits, [](const TextEdit &a, const TextEdit &b) {
    return a.range < b.range;
  });
  return opText;
}

void Precedents::add(const OpTextContext &context, const Item &item,
                     const OpText &opText) {
  std::optional<OpText> renamed =
      keepsOperands(item) ? renameOpText(context, item) : std::nullopt;
  auto isWritten = [&](const TextEdit &edit) {
    return llvm::is_contained(opText.edits, edit);
  };
  if (!renamed || !llvm::all_of(renamed->edits, isWritten) ||
      !matchAll(opText.holes, renamed->holes,
                [](auto &a, auto &b) { return a.body == b.body; }))
    return;
  auto stretches = findStretches(*item.source);
  Precedent precedent{item.op, item.source};
  for (const TextEdit &edit : opText.edits) {
    if (llvm::is_contained(renamed->edits, edit))
      continue;
    const auto *stretch = llvm::find_if(
        stretches, [&](tlsp::Range each) { return each.contains(edit.range); });
    if (stretch == stretches.end() || StringRef(edit.text).contains('%'))
      return;
    precedent.edits.push_back(
        {unsigned(stretch - stretches.begin()),
         {edit.range.shifted(-int64_t(stretch->begin)), edit.text}});
  }
  precedents[getKey(item)] = std::move(precedent);
}
