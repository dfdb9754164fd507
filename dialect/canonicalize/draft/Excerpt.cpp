// Copies the neighbourhood of a few ops out of a scope of any size.

#include "dialect/canonicalize/draft/DraftState.h"
#include "dialect/ir/StandIn.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace tlsp;

/// How far patterns and chains of casts usually reach.
constexpr unsigned producerDepth = 4;
/// An op up to this size is copied whole, as its verifier may want.
constexpr unsigned smallOpSize = 200;
/// No pattern looks at a function's return, so a wider one is left out, unless
/// it is among several blocks: each is known by its ops, and keeps its label.
constexpr unsigned maxReturnedValues = 64;

static bool isSmall(Operation *op) {
  unsigned size = 0;
  return !op->walk<WalkOrder::PreOrder>([&](Operation *) {
              return ++size > smallOpSize ? WalkResult::interrupt()
                                          : WalkResult::advance();
            }).wasInterrupted();
}

namespace {
class Excerpt {
public:
  explicit Excerpt(Draft::State &state)
      : state(state), scope(state.originalRoot) {}

  void copy(ArrayRef<Operation *> focus) {
    choose(focus);
    for (Operation *op : chosen)
      if (op != scope && !isInsideWhole(op))
        parts[op->getBlock()].push_back(op);
    for (auto &[block, ops] : parts)
      llvm::sort(ops, isBefore);
    for (auto &[block, ops] : parts)
      for (Operation *op : ops)
        forEachProducer(op, [&](Value value) { noteImport(value); });
    state.root = copyPartly(scope);
    connect();
  }

private:
  static bool isBefore(Operation *a, Operation *b) {
    // To tell any others apart, MLIR first numbers all ops of their block.
    if (a == b || !b->getPrevNode() || !a->getNextNode())
      return false;
    return !a->getPrevNode() || !b->getNextNode() || a->isBeforeInBlock(b);
  }

  bool isInsideWhole(Operation *op) const {
    while (op && op != scope)
      if (op = op->getParentOp(); whole.contains(op))
        return true;
    return false;
  }

  bool isCopied(Operation *op) const {
    return chosen.contains(op) || isInsideWhole(op);
  }

  /// Visits the op results that the copy of `op` will use.
  void forEachProducer(Operation *op, function_ref<void(Value)> visit) const {
    auto visitOperands = [&](Operation *user) {
      for (Value operand : user->getOperands())
        if (Operation *producer = operand.getDefiningOp();
            producer && scope->isProperAncestor(producer))
          visit(operand);
    };
    if (whole.contains(op))
      op->walk(visitOperands);
    else
      visitOperands(op);
  }

  void chooseWhole(Operation *op) {
    while (op->getParentOp() != scope && !chosen.contains(op->getParentOp()) &&
           isSmall(op->getParentOp()))
      op = op->getParentOp();
    whole.insert(op);
    chosen.insert(op);
    while (op != scope && chosen.insert(op = op->getParentOp()))
      for (Region &region : op->getRegions())
        for (Block &block : region)
          chooseTerminator(block);
  }

  void chooseTerminator(Block &block) {
    if (!block.mightHaveTerminator() ||
        (block.back().getNumOperands() > maxReturnedValues &&
         block.getParent()->hasOneBlock() &&
         block.back().getName().getStringRef() == "func.return"))
      return;
    whole.insert(&block.back());
    chosen.insert(&block.back());
  }

  void choose(ArrayRef<Operation *> focus) {
    for (Operation *op : focus)
      if (!isInsideWhole(op))
        chooseWhole(op);
    llvm::SetVector<Operation *> near(focus.begin(), focus.end());
    for (size_t depth = 0, next = 0; depth < producerDepth; ++depth)
      for (size_t end = near.size(); next < end; ++next)
        forEachProducer(near[next], [&](Value value) {
          Operation *producer = value.getDefiningOp();
          if (!isSmall(producer) || !near.insert(producer))
            return;
          if (!isCopied(producer))
            chooseWhole(producer);
        });
    for (size_t i = 0, end = chosen.size(); i < end; ++i)
      forEachProducer(chosen[i], [&](Value value) {
        Operation *producer = value.getDefiningOp();
        if (producer->hasTrait<OpTrait::ConstantLike>() && !isCopied(producer))
          chooseWhole(producer);
      });
  }

  /// Assigns a value from the rest to the gap that its definition is in.
  void noteImport(Value value) {
    Operation *producer = value.getDefiningOp();
    if (isCopied(producer))
      return;
    Block *block = producer->getBlock();
    auto part = parts.find(block);
    size_t gap = part == parts.end()
                     ? 0
                     : llvm::lower_bound(part->second, producer, isBefore) -
                           part->second.begin();
    imports[{block, gap}].insert(value);
  }

  Operation *addScaffolding(OpBuilder &builder, ValueRange uses,
                            ArrayRef<Value> definitions, bool endsBlock) {
    OperationState built(scope->getLoc(),
                         endsBlock ? StandInTerminatorOp::getOperationName()
                                   : StandInOp::getOperationName());
    built.addOperands(uses);
    built.addTypes(ValueRange(definitions).getTypes());
    Operation *op = builder.create(built);
    state.ops[op].scaffolding = true;
    for (auto [original, result] : llvm::zip(definitions, op->getResults())) {
      state.copies.map(original, result);
      state.predecessors[result] = original;
      state.slotOfOriginal[original] = state.getSlot(result);
    }
    return op;
  }

  Operation *copyPartly(Operation *op) {
    Operation *copy = op->cloneWithoutRegions(state.copies);
    state.copies.map(op, copy);
    for (auto [from, to] : llvm::zip(op->getRegions(), copy->getRegions())) {
      for (Block &block : from) {
        Block &blockCopy = to.emplaceBlock();
        state.copies.map(&block, &blockCopy);
        for (BlockArgument argument : block.getArguments())
          state.copies.map(argument, blockCopy.addArgument(argument.getType(),
                                                           argument.getLoc()));
      }
      for (Block &block : from)
        copyPart(block);
    }
    return copy;
  }

  /// Each gap gets scaffolding, so that no pattern sees past its effects.
  void copyPart(Block &block) {
    auto builder = OpBuilder::atBlockEnd(state.copies.lookup(&block));
    SmallVector<Operation *> ops = parts.lookup(&block);
    Operation *previous = nullptr;
    for (size_t gap = 0; gap <= ops.size(); ++gap) {
      Operation *op = gap < ops.size() ? ops[gap] : nullptr;
      Operation *last = block.empty() ? nullptr : &block.back();
      if ((op ? op->getPrevNode() : last) != previous)
        addScaffolding(builder, {}, imports[{&block, gap}].getArrayRef(),
                       /*endsBlock=*/!op && block.mightHaveTerminator());
      if (op)
        builder.insert(whole.contains(op) ? op->clone(state.copies)
                                          : copyPartly(op));
      previous = op;
    }
    keepAlive(block, ops);
    state.excerpts[&block] = std::move(ops);
  }

  /// Adds a user for the values of `block` that the rest uses.
  void keepAlive(Block &block, ArrayRef<Operation *> ops) {
    SmallVector<Value> exports(block.getArguments());
    for (Operation *op : ops)
      llvm::append_range(exports, op->getResults());
    llvm::erase_if(exports, [&](Value value) {
      return llvm::all_of(value.getUsers(),
                          [&](Operation *user) { return isCopied(user); });
    });
    if (exports.empty())
      return;
    Block *copy = state.copies.lookup(&block);
    auto builder = OpBuilder::atBlockEnd(copy);
    if (copy->mightHaveTerminator() && copy->back().use_empty() &&
        block.mightHaveTerminator())
      builder.setInsertionPoint(&copy->back());
    addScaffolding(builder, exports, {}, /*endsBlock=*/false);
  }

  /// Points the operands that were copied before their values at the copies.
  void connect() {
    state.root->walk([&](Operation *op) {
      for (OpOperand &operand : op->getOpOperands())
        if (Value copy = state.copies.lookupOrNull(operand.get()))
          operand.set(copy);
    });
  }

  Draft::State &state;
  Operation *scope;
  /// Those that are not `whole` are ancestors, copied in part.
  llvm::SetVector<Operation *> chosen;
  DenseSet<Operation *> whole;
  llvm::MapVector<Block *, SmallVector<Operation *>> parts;
  DenseMap<std::pair<Block *, size_t>, llvm::SetVector<Value>> imports;
};
} // namespace

void Draft::State::copyExcerpt(ArrayRef<Operation *> focus) {
  Excerpt(*this).copy(focus);
}
