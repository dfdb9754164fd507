#include "server/edit/plan/Layout.h"
#include "dialect/canonicalize/draft/Draft.h"
#include "mlir/IR/RegionKindInterface.h"
#include "server/edit/Originals.h"
#include "server/edit/diff/Align.h"
#include "server/model/Document.h"

using namespace mlir;
using namespace tlsp;
using Kind = Item::Kind;

namespace {
class Arranger {
public:
  Arranger(const Draft &draft, Region &region, DenseSet<Block *> &labelled,
           Arrangement &result)
      : draft(draft), region(region), labelled(labelled), result(result),
        items(result.items) {}

  void run() {
    if (Statement *owner = getSource(draft, region.getParentOp()))
      result.home = findBody(*owner, region.getRegionNumber());
    if (result.home) {
      whole = result.home->getRange();
      for (Block &block : *result.home->region)
        readBlock(block);
    }
    listItems();
    keepCopiesInOrder();
    keepRebuiltOps();
    anchorTheRest();
    if (!constants.empty())
      placeConstants();
  }

private:
  struct Constant {
    Item item;
    /// The items of its block.
    unsigned blockBegin, blockEnd;
    /// The item that it goes before.
    unsigned slot = 0;
  };

  bool isAtHome(const Statement *statement) const {
    return statement && result.home && statement->parent == result.home;
  }
  tlsp::Range getRange(const Statement &statement) const {
    return statement.range.shifted(whole.begin);
  }

  void readBlock(Block &block);
  Statement *takeLabel(Block &block);
  void listItems();
  void keepCopiesInOrder();
  void keepRebuiltOps();
  std::optional<Offset> findWish(const Item &item) const;
  void anchorTheRest();
  DenseMap<Operation *, Offset> findOutsideUses() const;
  unsigned findSlot(const Constant &constant, Offset latest,
                    const DenseMap<Operation *, unsigned> &indices) const;
  void placeConstants();

  const Draft &draft;
  Region &region;
  DenseSet<Block *> &labelled;
  Arrangement &result;
  std::vector<Item> &items;
  tlsp::Range whole;
  SmallVector<tlsp::Range> gaps;
  SmallVector<Constant, 0> constants;
};
} // namespace

/// The statement that starts a block of the document, if one does.
static Statement *findLabel(Block &block) {
  Statement *owner = Document::getStatement(block.getParentOp());
  Body *body =
      owner ? findBody(*owner, block.getParent()->getRegionNumber()) : nullptr;
  if (!body)
    return nullptr;
  ArrayRef candidates = body->statements;
  Statement *first =
      block.empty() ? nullptr : Document::getStatement(&block.front());
  if (block.isEntryBlock())
    candidates = candidates.take_front();
  else if (first)
    candidates = candidates.take_front(first->getIndex());
  for (const auto &statement : llvm::reverse(candidates))
    if (statement->block == &block)
      return statement.get();
  return nullptr;
}

void Arranger::readBlock(Block &block) {
  if (Statement *label = findLabel(block))
    result.copied.push_back(label);
  auto addGap = [&](Operation *first, Operation *last) {
    Offset after = result.copied.empty() ? whole.begin
                                         : getRange(*result.copied.back()).end;
    Statement *from = Document::getStatement(first);
    Statement *to = Document::getStatement(last);
    Offset begin = isAtHome(from) ? getRange(*from).begin : after;
    gaps.push_back({begin, isAtHome(to) ? getRange(*to).end : begin});
  };
  Operation *next = block.empty() ? nullptr : &block.front();
  for (Operation *op : draft.getCopiedOps(&block)) {
    if (op != next)
      addGap(next, op->getPrevNode());
    next = op->getNextNode();
    if (Statement *statement = Document::getStatement(op); isAtHome(statement))
      result.copied.push_back(statement);
  }
  if (next)
    addGap(next, &block.back());
}

/// A block goes by the label of the first thing in it that had one.
Statement *Arranger::takeLabel(Block &block) {
  if (block.isEntryBlock())
    return result.home ? findLabel(result.home->region->front()) : nullptr;
  Statement *label = nullptr;
  auto take = [&](Block *original) {
    if (!label && !original->isEntryBlock() && labelled.insert(original).second)
      label = findLabel(*original);
  };
  for (Value argument : block.getArguments())
    if (Value predecessor = draft.getPredecessor(argument))
      take(predecessor.getParentBlock());
  for (Operation &op : block)
    if (Operation *predecessor = label ? nullptr : draft.getPredecessor(&op))
      take(predecessor->getBlock());
  return label;
}

void Arranger::listItems() {
  unsigned gapsSeen = 0;
  for (Block &block : region) {
    items.push_back(
        {.kind = Kind::Label, .block = &block, .source = takeLabel(block)});
    unsigned blockBegin = items.size(), firstConstant = constants.size();
    for (Operation &op : block) {
      Item item{.kind = Kind::Op, .op = &op, .source = getSource(draft, &op)};
      if (isConstant(&op))
        constants.push_back({item, blockBegin, 0});
      else if (item.source || !draft.isScaffolding(&op))
        items.push_back(item);
      else if (op.getNumOperands() == 0 && gapsSeen++ < gaps.size())
        items.push_back({Kind::Gap, true, gaps[gapsSeen - 1], &op});
    }
    for (Constant &constant : llvm::drop_begin(constants, firstConstant))
      constant.blockEnd = items.size();
  }
  result.isPossible = gapsSeen == gaps.size();
}

/// As many untouched statements as can be stay, and none passes a gap.
void Arranger::keepCopiesInOrder() {
  std::vector<Match> candidates;
  ArrayRef<tlsp::Range> gapsAhead = gaps;
  Offset earliest = whole.begin;
  for (auto [index, item] : llvm::enumerate(items)) {
    if (item.kind == Kind::Gap) {
      earliest = item.place.end;
      gapsAhead = gapsAhead.drop_front();
    }
    if (!isAtHome(item.source) || (item.op && !draft.getOriginal(item.op)))
      continue;
    tlsp::Range range = getRange(*item.source);
    if (range.begin >= earliest &&
        (gapsAhead.empty() || range.end <= gapsAhead.front().begin))
      candidates.push_back({unsigned(index), range.begin});
  }
  for (Match match : keepInOrder(candidates)) {
    items[match.left].stays = true;
    items[match.left].place = getRange(*items[match.left].source);
  }
}

void Arranger::keepRebuiltOps() {
  // Until it is anchored, the place of an item ends where the next kept starts.
  Offset latest = whole.end;
  for (Item &item : llvm::reverse(items)) {
    if (item.stays)
      latest = item.place.begin;
    else
      item.place = {latest, latest};
  }
  Offset earliest = whole.begin;
  for (Item &item : items) {
    if (!item.stays && isAtHome(item.source) &&
        tlsp::Range{earliest, item.place.end}.contains(
            getRange(*item.source))) {
      item.stays = true;
      item.place = getRange(*item.source);
    }
    if (item.stays)
      earliest = item.place.end;
  }
}

/// Where the op stood that the item comes from, if that is in this body.
std::optional<Offset> Arranger::findWish(const Item &item) const {
  if (!item.op)
    return item.block->isEntryBlock() ? std::optional(whole.begin)
                                      : std::nullopt;
  Statement *statement =
      item.source ? item.source : getNearestStatement(draft.getOrigin(item.op));
  if (!statement || !whole.contains(statement->getBegin()))
    return std::nullopt;
  return statement->getBegin();
}

void Arranger::anchorTheRest() {
  Offset latest = whole.end, next = whole.end;
  for (Item &item : llvm::reverse(items)) {
    if (item.stays)
      latest = item.place.begin;
    else
      item.place.begin = std::min(findWish(item).value_or(next), latest);
    next = item.place.begin;
  }
  Offset earliest = whole.begin;
  for (Item &item : items) {
    if (!item.stays)
      item.place.begin = item.place.end = std::max(item.place.begin, earliest);
    earliest = item.place.end;
  }
}

/// A constant that replaced an op of an excerpt may have users in any gap
/// below that op.
DenseMap<Operation *, Offset> Arranger::findOutsideUses() const {
  DenseMap<Operation *, Offset> earliest;
  if (gaps.empty())
    return earliest;
  for (Statement *statement : result.copied)
    if (statement->kind == Statement::Kind::Op)
      for (Value value : statement->op->getResults())
        if (Value current = draft.getCurrent(value))
          earliest.try_emplace(current.getDefiningOp(),
                               getRange(*statement).begin);
  return earliest;
}

unsigned
Arranger::findSlot(const Constant &constant, Offset latest,
                   const DenseMap<Operation *, unsigned> &indices) const {
  ArrayRef<Item> block = ArrayRef(items).slice(
      constant.blockBegin, constant.blockEnd - constant.blockBegin);
  if (!block.empty() && block.back().op->hasTrait<OpTrait::IsTerminator>())
    block = block.drop_back();
  unsigned slot =
      llvm::partition_point(
          block, [&](const Item &item) { return item.place.end <= latest; }) -
      items.data();
  if (!mayHaveSSADominance(region))
    return slot;
  Operation *op = constant.item.op;
  for (Operation *user : op->getUsers())
    slot = std::min(
        slot,
        indices.lookup_or(op->getBlock()->findAncestorOpInBlock(*user), slot));
  return slot;
}

/// Upstream gathers constants at the top of a block. We leave each where the
/// author had it or the op that it replaces, unless a user comes sooner.
void Arranger::placeConstants() {
  DenseMap<Operation *, unsigned> indices(items.size());
  for (auto [index, item] : llvm::enumerate(items))
    if (item.op)
      indices[item.op] = index;
  DenseMap<Operation *, Offset> outsideUses = findOutsideUses();
  for (Constant &constant : constants) {
    Offset wish = findWish(constant.item).value_or(whole.end);
    wish = std::min(wish, outsideUses.lookup_or(constant.item.op, wish));
    constant.item.place = {wish, wish};
    constant.slot = findSlot(constant, wish, indices);
  }
  llvm::stable_sort(constants, [](const Constant &a, const Constant &b) {
    return std::tie(a.slot, a.item.place) < std::tie(b.slot, b.item.place);
  });

  std::vector<Item> merged;
  merged.reserve(items.size() + constants.size());
  unsigned done = 0;
  for (auto &[item, blockBegin, blockEnd, slot] : constants) {
    merged.insert(merged.end(), items.begin() + done, items.begin() + slot);
    done = slot;
    tlsp::Range room{merged.back().place.end,
                     slot < items.size() ? items[slot].place.begin : whole.end};
    item.stays = isAtHome(item.source) &&
                 getRange(*item.source).begin == item.place.begin &&
                 room.contains(getRange(*item.source));
    Offset anchor = std::clamp(item.place.begin, room.begin, room.end);
    item.place =
        item.stays ? getRange(*item.source) : tlsp::Range{anchor, anchor};
    merged.push_back(item);
  }
  merged.insert(merged.end(), items.begin() + done, items.end());
  items = std::move(merged);
}

const Arrangement &Layout::get(Region &region) {
  auto [entry, isNew] = arrangements.try_emplace(&region);
  if (isNew)
    Arranger(draft, region, labelled, entry->second).run();
  return entry->second;
}
