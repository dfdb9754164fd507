// Most ops are as they were, or have another operand of the same type. These
// are never printed: only their names are rewritten.

#include "dialect/canonicalize/draft/Draft.h"
#include "dialect/ir/StandIn.h"
#include "server/edit/Originals.h"
#include "server/edit/plan/DraftNames.h"
#include "server/edit/plan/OpText.h"
#include "server/edit/plan/TokenMerge.h"
#include "server/model/Document.h"
#include "server/model/parse/Prototype.h"

using namespace mlir;
using namespace tlsp;

namespace {
class Renaming {
public:
  Renaming(const OpTextContext &context, const Item &item)
      : context(context), item(item), op(item.op), source(*item.source),
        original(source.op) {}

  std::optional<OpText> run() {
    if (!findHoles() || !renameOperands() || !renameSuccessors())
      return std::nullopt;
    writeResults(context, item, opText);
    renameArguments();
    if (!item.stays)
      replace(source.opName, getOpSpelling(context, item).str());
    return std::move(opText);
  }

private:
  void replace(tlsp::Range range, std::string text) {
    range = range.shifted(source.getBegin());
    if (range.in(context.document.getText()) != text)
      opText.edits.push_back({range, std::move(text)});
  }

  SmallVector<Name *> findUses(Name::Kind kind) const {
    SmallVector<Name *> uses;
    for (Name &name : source.names)
      if (name.kind == kind && name.role == Name::Role::Use)
        uses.push_back(&name);
    return uses;
  }

  bool isUnchanged(Region &region, Region &old) const;
  bool findHoles();
  bool renameOperands();
  bool renameSuccessors();
  void renameArguments();

  const OpTextContext &context;
  const Item &item;
  Operation *op;
  Statement &source;
  Operation *original;
  OpText opText;
};
} // namespace

/// For a region that the op's own text implies or holds.
bool Renaming::isUnchanged(Region &region, Region &old) const {
  auto isSameValue = [&](Value value, Value was) {
    if (region.isAncestor(value.getParentRegion()))
      return context.draft.getPredecessor(value) == was;
    return context.draft.getPredecessor(value) &&
           context.names.isSpeltAs(value, was);
  };
  auto isSameOp = [&](Operation &inner, Operation &was) {
    return haveSameHead(&inner, &was) &&
           matchAll(inner.getOperands(), was.getOperands(), isSameValue) &&
           matchAll(inner.getRegions(), was.getRegions(),
                    [&](Region &a, Region &b) { return isUnchanged(a, b); });
  };
  return matchAll(region, old, [&](Block &block, Block &was) {
    return matchAll(block, was, isSameOp);
  });
}

bool Renaming::findHoles() {
  for (auto [region, old] :
       llvm::zip(op->getRegions(), original->getRegions())) {
    if (region.empty() != old.empty() ||
        !llvm::equal(region.getArgumentTypes(), old.getArgumentTypes()))
      return false;
    if (!findBody(source, region.getRegionNumber()) &&
        !isUnchanged(region, old))
      return false;
  }
  for (auto [index, body] : llvm::enumerate(source.bodies)) {
    OpText::Hole hole{&op->getRegion(body->region->getRegionNumber()),
                      body.get()};
    hole.namesArguments = !body->arguments.empty();
    if (source.prototype && index < source.prototype->holes.size())
      hole.implicitTerminator =
          source.prototype->holes[index].implicitTerminator;
    opText.holes.push_back(hole);
  }
  return true;
}

bool Renaming::renameOperands() {
  if (matchAll(op->getOperands(), original->getOperands(),
               [&](Value value, Value was) {
                 return context.names.isSpeltAs(value, was);
               }))
    return true;
  if (isStandIn(op) ? op->hasAttr(mayRebindAttribute)
                    : source.prototype->captures)
    return false;
  SmallVector<Name *> uses = findUses(Name::Kind::Value);
  llvm::SmallDenseMap<Value, Value> replacements;
  // Where only some uses of a value change, the text does not say which.
  bool isAmbiguous = false;
  for (auto [value, was] :
       llvm::zip(op->getOperands(), original->getOperands()))
    isAmbiguous |= replacements.try_emplace(was, value).first->second != value;
  if (isAmbiguous && (!isStandIn(op) || uses.size() != op->getNumOperands()))
    return false;
  for (auto [index, name] : llvm::enumerate(uses)) {
    Value was = context.document.getValue({&source, name});
    Value value =
        isAmbiguous ? op->getOperand(index) : replacements.lookup(was);
    if (value && !context.names.isSpeltAs(value, was))
      replace(name->range, context.names.getSpelling(value).getUse());
  }
  return true;
}

bool Renaming::renameSuccessors() {
  if (op->getNumSuccessors() == 0)
    return true;
  StringRef text = source.getRange().in(context.document.getText());
  return matchAll(findUses(Name::Kind::Block), op->getSuccessors(),
                  [&](const Name *name, Block *successor) {
                    return name->range.in(text) ==
                           context.names.getLabel(successor);
                  });
}

void Renaming::renameArguments() {
  if (source.bodies.empty())
    return;
  for (const Name &name : source.names) {
    auto was = dyn_cast_if_present<BlockArgument>(name.value);
    if (!was || name.role != Name::Role::Argument)
      continue;
    Value value = op->getRegion(was.getParentRegion()->getRegionNumber())
                      .getArgument(was.getArgNumber());
    if (!context.names.isSpeltAs(value, was))
      replace(name.range, context.names.getSpelling(value).getUse());
  }
}

std::optional<OpText> tlsp::renameOpText(const OpTextContext &context,
                                         const Item &item) {
  return Renaming(context, item).run();
}

StringRef tlsp::getOpSpelling(const OpTextContext &context, const Item &item) {
  Operation *original = item.source->op;
  StringRef written =
      item.source->getOpNameRange().in(context.document.getText());
  if (item.stays || isStandIn(original) || written.starts_with("\"") ||
      item.op->getParentOp()->getName() == original->getParentOp()->getName())
    return written;
  return original->getName().getStringRef();
}

void tlsp::writeResults(const OpTextContext &context, const Item &item,
                        OpText &opText) {
  tlsp::Range range;
  if (Statement *source = item.source) {
    if (matchAll(
            item.op->getResults(), source->op->getResults(),
            [&](Value a, Value b) { return context.names.isSpeltAs(a, b); }))
      return;
    // The author may leave results that nothing uses without names.
    if (source->opName.begin == 0 && source->op->getNumResults() > 0 &&
        llvm::all_of(item.op->getResults(),
                     [](Value result) { return result.use_empty(); }))
      return;
    range = tlsp::Range{0, source->opName.begin}.shifted(source->getBegin());
  }
  StringRef written = range.in(context.document.getText());
  std::string wanted = context.names.formatResults(item.op);
  if (written == wanted)
    return;
  if (written.empty() || wanted.empty())
    return opText.edits.push_back({range, wanted});
  for (TextEdit &edit : mergeTokens(written, written, wanted))
    opText.edits.push_back(
        {edit.range.shifted(range.begin), std::move(edit.text)});
}
