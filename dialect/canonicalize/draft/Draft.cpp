#include "dialect/canonicalize/draft/Draft.h"
#include "dialect/canonicalize/draft/DraftState.h"

using namespace mlir;
using namespace tlsp;

Draft::State::~State() { root->erase(); }

void Draft::State::indexCopies() {
  ops.reserve(copies.getOperationMap().size());
  for (auto [original, copy] : copies.getOperationMap())
    ops[copy] = {original, original, original};
  blocks.reserve(copies.getBlockMap().size());
  for (auto [original, copy] : copies.getBlockMap())
    blocks[copy] = original;
}

unsigned Draft::State::getSlot(Value value) {
  auto [entry, isNew] = slotOfLive.try_emplace(value, slots.size());
  if (isNew) {
    Block *owner = isa<BlockArgument>(value) ? value.getParentBlock() : nullptr;
    if (owner)
      blocks.try_emplace(owner, nullptr);
    slots.push_back({value, owner, entry->second});
  }
  return entry->second;
}

Value Draft::State::resolve(unsigned slot) {
  while (slots[slot].next != slot)
    slot = slots[slot].next = slots[slots[slot].next].next;
  auto [value, owner, next] = slots[slot];
  if (owner && !(blocks.contains(owner) &&
                 llvm::is_contained(owner->getArguments(), value)))
    return {};
  return value;
}

Value Draft::State::getOriginal(Value value) const {
  if (auto result = dyn_cast<OpResult>(value)) {
    Operation *original = ops.lookup(result.getOwner()).original;
    return original ? original->getResult(result.getResultNumber()) : Value();
  }
  auto argument = cast<BlockArgument>(value);
  Block *block = blocks.lookup(argument.getOwner());
  if (!block)
    return {};
  // Erasing arguments only ever lowers the numbers of the others.
  for (unsigned i = argument.getArgNumber(); i < block->getNumArguments(); ++i)
    if (copies.lookupOrNull(block->getArgument(i)) == value)
      return block->getArgument(i);
  return {};
}

Value Draft::State::getPredecessor(Value value) const {
  auto entry = predecessors.find(value);
  return entry != predecessors.end() ? entry->second : getOriginal(value);
}

Value Draft::State::getCurrent(Value original) {
  if (auto entry = slotOfOriginal.find(original); entry != slotOfOriginal.end())
    return resolve(entry->second);
  Value copy = copies.lookupOrNull(original);
  if (!copy)
    return {};
  if (Operation *op = original.getDefiningOp())
    return ops.lookup(copies.lookupOrNull(op)).original == op ? copy : Value();
  Block *block = copies.lookupOrNull(original.getParentBlock());
  bool isAlive = blocks.lookup(block) == original.getParentBlock() &&
                 llvm::is_contained(block->getArguments(), copy);
  return isAlive ? copy : Value();
}

void Draft::State::replace(Value from, Value to) {
  if (!to || from == to)
    return;
  unsigned source = getSlot(from);
  if (Value original = getOriginal(from))
    slotOfOriginal.try_emplace(original, source);
  // A value that was replaced before and is now a replacement starts afresh.
  if (unsigned old = getSlot(to); slots[old].next != old)
    slotOfLive.erase(to);
  unsigned target = getSlot(to);
  slots[source].next = target;

  if (isa<BlockArgument>(from) && isa<BlockArgument>(to) &&
      !getPredecessor(to) && !blocks.lookup(to.getParentBlock())) {
    Value predecessor = getPredecessor(from);
    predecessors[to] = predecessor;
    predecessors[from] = {};
  }
}

void Draft::State::forget(Value value) {
  predecessors.erase(value);
  if (auto entry = slotOfLive.find(value); entry != slotOfLive.end()) {
    slots[entry->second].value = {};
    slotOfLive.erase(entry);
  }
}

bool Draft::State::hasChanges() const {
  return !pending.made.empty() || !pending.modified.empty() ||
         !pending.moved.empty() || !pending.removed.empty();
}

void Draft::State::notifyOperationInserted(Operation *op,
                                           OpBuilder::InsertPoint previous) {
  // What a builder puts into a region that is not yet part of the IR may be
  // freed without notice. If it survives, it is found inside its parent.
  if (!root->isAncestor(op) && !ops.contains(op))
    return;
  auto [entry, isNew] = ops.try_emplace(op, OpInfo{.fresh = true});
  if (isNew)
    pending.made.push_back(op);
  else if (!entry->second.fresh)
    pending.moved.push_back(op);
}

void Draft::State::notifyOperationModified(Operation *op) {
  auto entry = ops.find(op);
  if (entry != ops.end() && !entry->second.fresh &&
      !std::exchange(entry->second.modified, true))
    pending.modified.push_back(op);
}

void Draft::State::notifyOperationReplaced(Operation *op,
                                           ValueRange replacements) {
  for (auto [result, replacement] : llvm::zip(op->getResults(), replacements))
    replace(result, replacement);
}

static Removal describe(Operation *op, const Draft::State::OpInfo &info) {
  Removal removal{op, op->getName(), op->getLoc(), info.origin,
                  info.predecessor};
  llvm::append_range(removal.operands, op->getOperands());
  for (Value operand : op->getOperands())
    if (Operation *producer = operand ? operand.getDefiningOp() : nullptr)
      removal.producers.push_back(producer);
  llvm::append_range(removal.resultTypes, op->getResultTypes());
  removal.discardable = getUserAttributes(op);
  return removal;
}

void Draft::State::notifyOperationErased(Operation *op) {
  if (OpInfo info = ops.lookup(op); info.origin) {
    Estate estate{op->getParentOp()};
    for (size_t end = estates.size(); end && estates[end - 1].parent == op;) {
      pending.removed[end - 1].nested = true;
      estate.extent += estates[end - 1].extent;
      end -= estates[end - 1].extent;
    }
    for (Value result : op->getResults()) {
      estate.resultPredecessors.push_back(getPredecessor(result));
      auto slot = slotOfLive.find(result);
      estate.resultSlots.push_back(slot == slotOfLive.end()
                                       ? std::nullopt
                                       : std::optional<unsigned>(slot->second));
    }
    if (op->getNumRegions())
      estate.arguments = erasedArguments.lookup(op);
    estates.push_back(std::move(estate));
    pending.removed.push_back(describe(op, info));
    if (!pending.made.empty())
      pending.removed.back().inherent = getInherentAttributes(op);
  }
  for (Value result : op->getResults())
    forget(result);
  erasedArguments.erase(op);
  ops.erase(op);
}

void Draft::State::notifyBlockErased(Block *block) {
  if (block->getNumArguments() && block->getParentOp() &&
      block->isEntryBlock()) {
    ArgumentNames names{block->getParent()->getRegionNumber()};
    for (Value argument : block->getArguments())
      names.predecessors.push_back(getPredecessor(argument));
    erasedArguments[block->getParentOp()].push_back(std::move(names));
  }
  for (Value argument : block->getArguments())
    forget(argument);
  blocks.erase(block);
}

/// The state, ready for questions from a caller that marks no rewrites.
static Draft::State &settled(Draft::State &state) {
  if (state.hasChanges())
    state.settle(nullptr);
  return state;
}

Draft::Draft(Operation *scope) : Draft(scope, {}) {}

Draft::Draft(Operation *scope, ArrayRef<Operation *> focus)
    : state(std::make_unique<State>(scope)) {
  if (focus.empty() || llvm::is_contained(focus, scope))
    state->root = scope->clone(state->copies);
  else
    state->copyExcerpt(focus);
  state->indexCopies();
}

Draft::Draft(Draft &&) noexcept = default;
Draft &Draft::operator=(Draft &&) noexcept = default;
Draft::~Draft() = default;

Operation *Draft::getOriginalRoot() const { return state->originalRoot; }
Operation *Draft::getRoot() const { return state->root; }
RewriterBase::Listener *Draft::getListener() { return state.get(); }

SmallVector<Operation *> Draft::getCopiedOps(Block *originalBlock) const {
  if (auto part = state->excerpts.find(originalBlock);
      part != state->excerpts.end())
    return part->second;
  if (!state->copies.contains(originalBlock))
    return {};
  return llvm::to_vector(llvm::make_pointer_range(*originalBlock));
}

bool Draft::isScaffolding(Operation *op) const {
  return state->ops.lookup(op).scaffolding;
}

Operation *Draft::getCopy(Operation *original) const {
  Operation *copy = state->copies.lookupOrNull(original);
  return copy && getOriginal(copy) == original ? copy : nullptr;
}

Value Draft::getCurrent(Value original) const {
  return settled(*state).getCurrent(original);
}

Operation *Draft::getOriginal(Operation *op) const {
  return state->ops.lookup(op).original;
}

Operation *Draft::getPredecessor(Operation *op) const {
  return settled(*state).ops.lookup(op).predecessor;
}

Operation *Draft::getOrigin(Operation *op) const {
  return settled(*state).ops.lookup(op).origin;
}

Value Draft::getPredecessor(Value value) const {
  return settled(*state).getPredecessor(value);
}

void Draft::noteReplaced(Value from, Value to) { state->replace(from, to); }
Changes Draft::takeChanges(Operation *origin) { return state->settle(origin); }
bool Draft::hasChanges() const { return state->hasChanges(); }
