#include "dialect/evaluate/Experiment.h"
#include "dialect/evaluate/Machine.h"
#include "dialect/ir/OrdinarySizes.h"
#include "mlir/Interfaces/IndexingMapOpInterface.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace tlsp::eval {

using Kind = Experiment::Action::Kind;

constexpr size_t maxContextOps = 200, maxOpsBetween = 1000;

static bool hasName(Operation *op, StringRef name) {
  return op->getName().getStringRef() == name;
}

SmallVector<Value, 8> getOuterValues(Operation *op) {
  SmallVector<Value, 8> values(op->getOperands());
  for (Region &region : op->getRegions())
    region.walk([&](Operation *inner) {
      for (Value operand : inner->getOperands())
        if (!op->isAncestor(operand.getParentBlock()->getParentOp()))
          values.push_back(operand);
    });
  return values;
}

/// It declares no effects, so as to stay until tensors get their buffers.
static bool allocatesTensor(Operation *op) {
  return hasName(op, "bufferization.alloc_tensor");
}

/// Whether it matters what is written to memory after `op`.
static bool readsMemory(Operation *op) {
  return hasName(op, "bufferization.to_buffer") ||
         (!isMemoryEffectFree(op) && !allocatesTensor(op) &&
          !hasSingleEffect<MemoryEffects::Allocate>(op));
}

static bool isSmall(Operation *op) {
  size_t count = 0;
  return !op->walk([&](Operation *) {
              return ++count > maxContextOps ? WalkResult::interrupt()
                                             : WalkResult::advance();
            }).wasInterrupted();
}

/// The loop whose induction variable `value` is, if we know how it counts.
static Operation *getLoop(Value value) {
  Operation *owner = isa<BlockArgument>(value)
                         ? value.getParentBlock()->getParentOp()
                         : nullptr;
  if (owner && hasName(owner, "affine.parallel"))
    return owner;
  auto loop = dyn_cast_if_present<LoopLikeOpInterface>(owner);
  auto variables =
      loop && canEvaluate(loop) ? loop.getLoopInductionVars() : std::nullopt;
  return variables && llvm::is_contained(*variables, value) ? owner : nullptr;
}

/// A number that an index is always below, if its definition says so.
static std::optional<int64_t> findExtent(Value value) {
  Operation *op = value.getDefiningOp();
  int64_t extent = 0;
  if (!value.getType().isIndex())
    return std::nullopt;
  if (!op) {
    Operation *owner = value.getParentBlock()->getParentOp();
    if (hasName(owner, "tensor.generate") || hasName(owner, "tensor.pad"))
      extent = cast<ShapedType>(owner->getResult(0).getType())
                   .getDimSize(cast<BlockArgument>(value).getArgNumber());
  } else if (hasName(op, "linalg.index")) {
    if (auto nest = dyn_cast<IndexingMapOpInterface>(op->getParentOp()))
      extent = nest.getStaticLoopRanges()[op->getAttrOfType<IntegerAttr>("dim")
                                              .getInt()];
  } else if (auto ranged = dyn_cast<InferIntRangeInterface>(op);
             ranged && !op->getNumOperands() && !canEvaluate(op)) {
    ranged.inferResultRanges({},
                             [&](Value result, const ConstantIntRanges &range) {
                               if (result == value && range.umin().isZero() &&
                                   range.umax().ult(INT64_MAX))
                                 extent = range.umax().getSExtValue() + 1;
                             });
  }
  return extent > 0 ? std::optional(extent) : std::nullopt;
}

static SmallVector<Value, 8> getNeeds(Experiment::Action action) {
  if (action.kind == Kind::Own || action.kind == Kind::Context)
    return getOuterValues(action.op);
  SmallVector<Value, 8> operands(action.op->getOperands());
  // The last operands of a loop are the first values of its results.
  if (action.kind == Kind::Iterate && !hasName(action.op, "affine.parallel"))
    operands.pop_back_n(action.op->getNumResults());
  return operands;
}

/// Whether it does nothing with a tensor or buffer but access an element.
static bool onlyAccesses(Operation *root) {
  auto isPlain = [](Type type) {
    auto memref = dyn_cast<MemRefType>(type);
    return memref ? memref.getLayout().isIdentity()
                  : isa<RankedTensorType>(type);
  };
  auto hasSizes = llvm::IsaPred<TensorType, BaseMemRefType>;
  auto check = [&](Operation *op) {
    bool accesses = llvm::is_contained({"load", "store", "extract"},
                                       op->getName().stripDialect());
    bool isFit = llvm::none_of(op->getResultTypes(), hasSizes) &&
                 llvm::all_of(op->getOperandTypes(), [&](Type type) {
                   return !hasSizes(type) || (accesses && isPlain(type));
                 });
    return isFit ? WalkResult::advance() : WalkResult::interrupt();
  };
  return !root->walk(check).wasInterrupted();
}

Type Experiment::getType(Value value) const {
  if (!freesSizes || !isa<RankedTensorType, MemRefType>(value.getType()))
    return value.getType();
  auto type = cast<ShapedType>(value.getType());
  return type.clone(llvm::map_to_vector(type.getShape(), [](int64_t size) {
    return isOrdinarySize(size) ? ShapedType::kDynamic : size;
  }));
}

/// Then its constants are unlikely to matter.
static bool mayOnlyReorder(const IrChange &change) {
  ArrayRef<Operation *> old = change.before.ops, now = change.after.ops;
  return old.size() == 1 && now.size() == 1 &&
         old[0]->hasTrait<OpTrait::IsCommutative>() &&
         old[0]->getName() == now[0]->getName();
}

bool Experiment::isOwn(Value value) const {
  return own.contains(value.getDefiningOp());
}

void Experiment::follow(SmallVector<Value, 8> values, int depth, bool mayRead) {
  for (int level = 0; !values.empty(); ++level) {
    SmallVector<Value, 8> next;
    for (Value value : values) {
      Operation *op = value.getDefiningOp();
      if (op && (own.contains(op) || context.contains(op)))
        continue;
      if (op && op->hasTrait<OpTrait::ConstantLike>()) {
        if (canEvaluate(op))
          context.insert(op);
      } else if (level >= depth || context.size() > maxContextOps) {
        continue;
      } else if (!op) {
        if (Operation *loop = getLoop(value);
            loop && !isGeneral && loops.insert(loop).second)
          next.append(getNeeds({Kind::Iterate, loop}));
      } else if (canEvaluate(op) && !hasName(op, "linalg.index") &&
                 isSmall(op) &&
                 (wouldOpBeTriviallyDead(op) || allocatesTensor(op)) &&
                 (mayRead || !readsMemory(op))) {
        context.insert(op);
        next.append(getOuterValues(op));
      }
    }
    values = std::move(next);
  }
}

void Experiment::findAssumptions(SmallVectorImpl<Value> &conditions) {
  auto assume = [&](Kind kind, Operation *op) {
    assumptions.push_back({kind, op});
    llvm::append_range(conditions, op->getOperands());
  };
  Operation *op = change.places.empty() ? nullptr : change.places.front();
  for (size_t i = 0; op && i < maxOpsBetween; ++i) {
    if (Operation *previous = op->getPrevNode()) {
      if (op = previous; hasName(op, "cf.assert") && !own.contains(op))
        assume(Kind::Context, op);
      continue;
    }
    Region *region = op->getParentRegion();
    op = op->getParentOp();
    if (!op || op->hasTrait<OpTrait::IsIsolatedFromAbove>())
      return;
    if (hasName(op, "scf.if") || hasName(op, "affine.if"))
      assume(region->getRegionNumber() ? Kind::AssumeElse : Kind::AssumeThen,
             op);
  }
}

/// The ops of the IR from the first to the last that the change, or its
/// context, has an effect in; empty if there is no more than one.
SmallVector<Operation *> Experiment::findTimeline() {
  SmallPtrSet<Operation *, 8> marks;
  for (Operation *op : context)
    if (readsMemory(op))
      marks.insert(op);
  if (change.places.empty() ||
      (marks.empty() &&
       llvm::count_if(change.before.ops, std::not_fn(isMemoryEffectFree)) < 2))
    return {};
  bool movesEffects =
      !marks.empty() || llvm::any_of(change.after.ops, [&](Operation *op) {
        return !isMemoryEffectFree(op) &&
               !llvm::is_contained(change.places, op);
      });
  marks.insert_range(change.places);
  marks.insert_range(change.after.ops);
  Operation *op = nullptr;
  for (Operation *mark : marks)
    if (mark && mark->getBlock() == change.block &&
        (!op || op->isBeforeInBlock(mark)))
      op = mark;
  if (marks.erase(nullptr))
    op = change.block->empty() ? nullptr : &change.block->back();

  SmallVector<Operation *> timeline, writers;
  for (bool isAround = true; op && timeline.size() < maxOpsBetween;) {
    timeline.push_back(op);
    if (!isAround && !own.contains(op) && !wouldOpBeTriviallyDead(op))
      writers.push_back(op);
    marks.erase(op);
    if (marks.empty()) {
      context.insert_range(writers);
      return llvm::to_vector(llvm::reverse(timeline));
    }
    isAround = !op->getPrevNode();
    op = isAround ? op->getParentOp() : op->getPrevNode();
  }
  isScattered = movesEffects;
  return {};
}

void Experiment::require(Side &side, Value value) {
  value = side.resolve(value);
  Operation *op = value.getDefiningOp();
  if (isOwn(value) || context.contains(op))
    schedule(side, {isOwn(value) ? Kind::Own : Kind::Context, op});
  else if (Operation *loop = loops.empty() ? nullptr : getLoop(value);
           loops.contains(loop))
    schedule(side, {Kind::Iterate, loop});
  else if (inputs.insert(value) && &side == &after)
    isConnected = false;
}

void Experiment::schedule(Side &side, Action action) {
  if (!scheduled.insert(action.op).second)
    return;
  for (Value value : getNeeds(action))
    require(side, value);
  side.actions.push_back(action);
}

Experiment::Experiment(const IrChange &change, int depth, Setting setting)
    : change(change), before{change.before, {}, change.aliases},
      after{change.after}, isGeneral(setting == Setting::General) {
  bool assumes = setting == Setting::Assumed;
  own.insert_range(change.before.ops);
  own.insert_range(change.after.ops);
  // An op between two changed ones uses what the first one became.
  for (auto [old, now] : llvm::zip(change.before.results, change.after.results))
    if (isOwn(now))
      before.aliases.try_emplace(now, before.resolve(old));

  auto getUsed = [&](const Side &side) {
    SmallVector<Value, 8> used = llvm::to_vector<8>(side.group.results);
    for (Operation *op : side.group.ops)
      used.append(getOuterValues(op));
    if (Region *body = side.group.body)
      used.append(getOuterValues(body->getParentOp()));
    for (Value &value : used)
      value = side.resolve(value);
    return used;
  };
  SmallVector<Value, 8> usedBefore = getUsed(before),
                        usedAfter = getUsed(after);
  bool mayRead = depth > 0 && llvm::any_of(usedAfter, [&](Value value) {
                   return !isOwn(value) &&
                          !llvm::is_contained(usedBefore, value) &&
                          !getLiteral(value.getDefiningOp());
                 });
  SmallVector<Value, 8> followed = usedBefore;
  if (assumes)
    findAssumptions(followed);
  if (!isGeneral) {
    follow(followed, depth, mayRead);
    follow(usedAfter, 0, mayRead);
  } else if (depth || !mayOnlyReorder(change)) {
    // A pattern looks at the operands, and seldom at what a body captures.
    for (const Side *side : {&before, &after})
      for (Operation *op : side->group.ops)
        for (Value operand : op->getOperands())
          follow({side->resolve(operand)}, side == &before ? depth : 0,
                 mayRead);
  }
  SmallVector<Operation *> timeline = findTimeline();
  for (Operation *op : timeline)
    if (context.contains(op))
      follow(getOuterValues(op), 0, mayRead);
  freesSizes = isGeneral && llvm::all_of(own, onlyAccesses) &&
               llvm::all_of(context, onlyAccesses);

  if (change.after.body)
    for (auto [old, now] : llvm::zip(change.before.body->getArguments(),
                                     change.after.body->getArguments())) {
      inputs.insert(now);
      before.aliases[old] = now;
    }
  for (Side *side : {&before, &after}) {
    scheduled.clear();
    for (Action action : assumptions)
      schedule(*side, action);
    for (Operation *op : timeline) {
      for (auto [old, place] : llvm::zip(change.before.ops, change.places))
        if (side == &before && place == op)
          schedule(before, {Kind::Own, old});
      if (context.contains(op) && !isMemoryEffectFree(op))
        schedule(*side, {Kind::Context, op});
      else if (side == &after && own.contains(op))
        schedule(after, {Kind::Own, op});
    }
    for (Operation *op : side->group.ops)
      schedule(*side, {Kind::Own, op});
    for (Value value : side == &before ? usedBefore : usedAfter)
      require(*side, value);
  }
  for (Value input : inputs)
    if (auto extent = assumes ? findExtent(input) : std::nullopt)
      extents[input] = *extent;
}

namespace {
/// Hashes ops, with a number in place of each value.
struct FormHasher {
  void add(auto... parts) { hash = llvm::hash_combine(hash, parts...); }

  void addValue(Value value) {
    value = side->resolve(value);
    add(numbers.try_emplace(value, numbers.size()).first->second,
        experiment.getType(value));
  }

  void addOp(Operation *op, bool withRegions) {
    add(op->getName(), op->hashProperties(), op->getNumOperands());
    if (!op->getPropertiesStorageSize())
      add(op->getRawDictionaryAttrs());
    // What a global holds, or a callee does, is not part of the form.
    if (hasName(op, "memref.get_global") ||
        (side->group.findCallee && hasName(op, "func.call")))
      isOpen = true;
    if (op == experiment.change.root)
      add('*');
    llvm::for_each(op->getOperands(), [&](Value value) { addValue(value); });
    llvm::for_each(op->getResults(), [&](Value value) { addValue(value); });
    for (Block *successor : op->getSuccessors())
      add(successor->computeBlockNumber());
    for (Region &region :
         op->getRegions().take_front(withRegions ? SIZE_MAX : 0))
      addRegion(region);
  }

  void addRegion(Region &region) {
    for (Block &block : region) {
      llvm::for_each(block.getArguments(),
                     [&](Value value) { addValue(value); });
      for (Operation &op : block)
        addOp(&op, true);
      add('^');
    }
    add('}');
  }

  const Experiment &experiment;
  const Experiment::Side *side = nullptr;
  llvm::hash_code hash = 0;
  llvm::SmallDenseMap<Value, unsigned, 32> numbers{0};
  bool isOpen = false;
};
} // namespace

uint64_t Experiment::getForm() const {
  FormHasher hasher{*this};
  hasher.add(change.onlyRetypes);
  for (const Side *side : {&before, &after}) {
    hasher.side = side;
    for (Action action : side->actions) {
      hasher.add(action.kind);
      hasher.addOp(action.op, action.kind <= Kind::Context);
      if (action.kind == Kind::Iterate)
        for (Value variable : action.op->getRegion(0).getArguments())
          hasher.addValue(variable);
    }
    if (side->group.body)
      hasher.addRegion(*side->group.body);
    hasher.add(':');
    for (Value result : side->group.results)
      hasher.addValue(result);
  }
  for (auto [i, input] : llvm::enumerate(inputs))
    if (extents.contains(input))
      hasher.add(i, extents.at(input));
  return hasher.isOpen ? 0 : size_t(hasher.hash) >> 1 | 1;
}

} // namespace tlsp::eval
