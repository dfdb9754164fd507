// Patterns do not say which new op is the old one rebuilt. This works it out
// from what replaced what, and from the names and locations of the new ops.

#include "dialect/canonicalize/draft/DraftState.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace tlsp;

namespace {
class ReplacementMatcher {
public:
  ReplacementMatcher(Draft::State &state, Changes &changes)
      : state(state), changes(changes) {}

  /// The surest signs go first.
  void findHeirs() {
    forEachHeirless([&](Removal &removal) { return findReplacer(removal); });
    forEachHeirless([&](Removal &removal) { return findRebuilt(removal); });
    for (Removal &removal : changes.removed)
      if (!removal.nested)
        findTwins(removal);
    forEachHeirless([&](Removal &removal) { return findSuccessor(removal); });
  }

private:
  void forEachHeirless(function_ref<Operation *(Removal &)> find) {
    for (auto [removal, estate] : llvm::zip(changes.removed, state.estates))
      if (Operation *heir = removal.heir ? nullptr : find(removal))
        inherit(removal, estate, heir);
  }

  bool isFresh(Operation *op) const { return state.ops.lookup(op).fresh; }

  bool isFree(Operation *op) const {
    auto entry = state.ops.find(op);
    return entry != state.ops.end() && !entry->second.original &&
           !entry->second.predecessor && !entry->second.scaffolding &&
           !claimed.contains(op);
  }

  /// The new value that `value` merely casts back, or else `value`.
  Value skipCastBack(Value value) const {
    Operation *cast = value.getDefiningOp();
    if (!isShapeCast(cast) || !isFresh(cast) || !cast->getOperand(0))
      return value;
    Value source = cast->getOperand(0);
    return source != value && isFresh(source.getDefiningOp())
               ? skipCastBack(source)
               : value;
  }

  Operation *findReplacer(const Removal &removal) const {
    for (Value value : removal.replacements) {
      if (!value)
        continue;
      for (Value candidate : {value, skipCastBack(value)})
        if (Operation *op = candidate.getDefiningOp();
            isFree(op) && op->getName() == removal.name)
          return op;
    }
    return nullptr;
  }

  /// The first free new op of this name, at `location` unless that is null.
  Operation *findMade(OperationName name, LocationAttr location) {
    if (madeByKey.empty())
      for (Operation *op : llvm::reverse(changes.made))
        for (LocationAttr key : {LocationAttr(op->getLoc()), LocationAttr()})
          madeByKey[{op->getName(), key}].push_back(op);
    auto entry = madeByKey.find({name, location});
    if (entry == madeByKey.end())
      return nullptr;
    auto &candidates = entry->second;
    while (!candidates.empty() && !isFree(candidates.back()))
      candidates.pop_back();
    return candidates.empty() ? nullptr : candidates.back();
  }

  /// Casts and constants are made as helpers too often to go by their name.
  static bool isCommonHelper(OperationName name) {
    return isShapeCast(name) || name.hasTrait<OpTrait::ConstantLike>();
  }

  Operation *findRebuilt(const Removal &removal) {
    if (isCommonHelper(removal.name) && !removal.nested)
      return nullptr;
    if (Operation *op = findMade(removal.name, removal.location))
      return op;
    bool goesByName =
        !removal.nested || removal.name.hasTrait<OpTrait::IsTerminator>();
    return goesByName ? findMade(removal.name, {}) : nullptr;
  }

  /// An op of another kind, such as the constant that an addition became.
  Operation *findSuccessor(const Removal &removal) const {
    if (removal.resultTypes.empty() && !removal.nested &&
        changes.made.size() == 1) {
      Operation *op = changes.made.front();
      return isFree(op) && !op->getNumResults() &&
                     op->getLoc() == removal.location
                 ? op
                 : nullptr;
    }
    for (Value value : removal.replacements) {
      if (!value)
        continue;
      if (Operation *op = skipCastBack(value).getDefiningOp(); isFree(op))
        return op;
    }
    return nullptr;
  }

  Operation *findTwin(Operation *producer) {
    if (!producer || isFresh(producer) || isCommonHelper(producer->getName()))
      return nullptr;
    Operation *twin = findMade(producer->getName(), {});
    if (!twin || twinned.contains(twin))
      return nullptr;
    twinned.insert(twin);
    changes.twins.emplace_back(producer, twin);
    return twin;
  }

  void findTwins(const Removal &removal) {
    for (Operation *producer : removal.producers) {
      Operation *twin = findTwin(producer);
      if (!twin)
        continue;
      if (isOpTriviallyDead(producer))
        takeOver(producer, twin, /*isSameValue=*/isShapeCast(removal.name));
      for (Value operand : producer->getOperands())
        findTwin(operand ? operand.getDefiningOp() : nullptr);
    }
  }

  void claim(Operation *heir, Operation *predecessor, Operation *origin) {
    claimed.insert(heir);
    state.ops[heir].predecessor = predecessor;
    state.ops[heir].origin = origin;
  }

  void bequeath(Value predecessor, Value heir, bool isSameValue = true) {
    if (!predecessor || state.getPredecessor(heir))
      return;
    state.predecessors[heir] = predecessor;
    if (isSameValue)
      state.slotOfOriginal[predecessor] = state.getSlot(heir);
  }

  void handOver(ValueRange from, ValueRange to, bool isSameValue) {
    if (from.size() != to.size())
      return;
    for (auto [old, heir] : llvm::zip(from, to)) {
      Value predecessor = state.getPredecessor(old);
      state.predecessors[old] = {};
      bequeath(predecessor, heir, isSameValue);
    }
  }

  /// Lets `twin` continue an op that is about to be erased, body and all.
  void takeOver(Operation *dying, Operation *twin, bool isSameValue) {
    Operation *predecessor = std::exchange(state.ops[dying].predecessor, {});
    claim(twin, predecessor, state.ops[dying].origin);
    handOver(dying->getResults(), twin->getResults(), isSameValue);
    for (auto [from, to] : llvm::zip(dying->getRegions(), twin->getRegions())) {
      if (!from.hasOneBlock() || !to.hasOneBlock())
        continue;
      handOver(ValueRange(from.getArguments()), ValueRange(to.getArguments()),
               isSameValue);
      for (auto [old, heir] : llvm::zip(from.front(), to.front()))
        if (old.getName() == heir.getName() && isFree(&heir))
          takeOver(&old, &heir, isSameValue);
    }
  }

  void inherit(Removal &removal, const Draft::State::Estate &estate,
               Operation *heir) {
    removal.heir = heir;
    claim(heir, removal.predecessor, removal.origin);
    for (auto [index, predecessor] :
         llvm::enumerate(estate.resultPredecessors)) {
      Value value = removal.replacements[index];
      if (value && value.getDefiningOp() != heir)
        value = skipCastBack(value);
      if (value && value.getDefiningOp() == heir)
        bequeath(predecessor, value, /*isSameValue=*/false);
      else if (!value && heir->getNumResults() == removal.resultTypes.size())
        bequeath(predecessor, heir->getResult(index));
    }
    for (const auto &[region, predecessors] : estate.arguments) {
      if (region >= heir->getNumRegions() ||
          heir->getRegion(region).getNumArguments() != predecessors.size())
        continue;
      for (auto [predecessor, argument] :
           llvm::zip(predecessors, heir->getRegion(region).getArguments()))
        bequeath(predecessor, argument);
    }
  }

  Draft::State &state;
  Changes &changes;
  SmallPtrSet<Operation *, 8> claimed, twinned;
  DenseMap<std::pair<OperationName, Attribute>, SmallVector<Operation *, 1>>
      madeByKey;
};
} // namespace

/// Drops the new ops that are gone again, and adds those that were cloned into
/// the others without notice.
static void completeMade(Draft::State &state, Changes &changes) {
  SmallVector<Operation *, 4> announced = std::move(changes.made);
  changes.made.clear();
  SmallPtrSet<Operation *, 8> seen;
  for (Operation *op : announced) {
    if (!state.ops.lookup(op).fresh || seen.contains(op))
      continue;
    op->walk<WalkOrder::PreOrder>([&](Operation *inner) {
      auto entry = state.ops.try_emplace(inner, Draft::State::OpInfo{}).first;
      if (entry->second.origin || entry->second.scaffolding)
        return;
      entry->second.fresh = true;
      if (seen.insert(inner).second)
        changes.made.push_back(inner);
    });
  }
}

static Operation *guessOrigin(Draft::State &state, Operation *op) {
  for (Operation *near : {op->getNextNode(), op->getParentOp()})
    if (Operation *origin = state.ops.lookup(near).origin)
      return origin;
  return state.originalRoot;
}

Changes Draft::State::settle(Operation *origin) {
  Changes changes = std::exchange(pending, {});
  auto isGone = [&](Operation *op) {
    auto entry = ops.find(op);
    return entry == ops.end() || entry->second.fresh;
  };
  completeMade(*this, changes);
  llvm::erase_if(changes.modified, isGone);
  llvm::erase_if(changes.moved, isGone);
  for (auto [removal, estate] : llvm::zip(changes.removed, estates)) {
    llvm::erase_if(removal.producers, isGone);
    for (std::optional<unsigned> slot : estate.resultSlots)
      removal.replacements.push_back(slot ? resolve(*slot) : Value());
  }

  ReplacementMatcher(*this, changes).findHeirs();

  for (Operation *op : llvm::reverse(changes.made)) {
    OpInfo &info = ops[op];
    info.fresh = false;
    if (!info.origin)
      info.origin = origin ? origin : guessOrigin(*this, op);
  }
  for (Operation *op : changes.modified)
    ops[op].modified = false;
  estates.clear();
  return changes;
}
