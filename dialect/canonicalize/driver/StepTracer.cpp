#include "dialect/canonicalize/driver/StepTracer.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/ADT/SetVector.h"

using namespace mlir;
using namespace tlsp;

/// How many of a type's rank, sizes, strides and offset are known.
static unsigned countStaticFacts(Type type) {
  auto shaped = dyn_cast_if_present<ShapedType>(type);
  if (!shaped || !shaped.hasRank())
    return 0;
  SmallVector<int64_t> facts(shaped.getShape());
  SmallVector<int64_t> strides;
  int64_t offset = 0;
  if (auto memref = dyn_cast<MemRefType>(type);
      memref && succeeded(memref.getStridesAndOffset(strides, offset))) {
    facts.append(strides);
    facts.push_back(offset);
  }
  return 1 + llvm::count_if(facts, ShapedType::isStatic);
}

static bool isTighter(Type after, Type before) {
  auto first = dyn_cast<ShapedType>(before);
  auto second = dyn_cast<ShapedType>(after);
  return first && second && first != second && second.hasRank() &&
         (!first.hasRank() || first.getRank() == second.getRank()) &&
         countStaticFacts(after) > countStaticFacts(before);
}

static bool anyTighter(SmallVector<Type> after, SmallVector<Type> before) {
  auto isUnshaped = [](Type type) { return !isa<ShapedType>(type); };
  llvm::erase_if(after, isUnshaped);
  llvm::erase_if(before, isUnshaped);
  return after.size() == before.size() &&
         llvm::any_of(llvm::zip(after, before),
                      [](auto pair) { return std::apply(isTighter, pair); });
}

static bool gainsShape(const Attempt &attempt, ArrayRef<CastFold> casts) {
  if (llvm::any_of(casts, [](const CastFold &fold) {
        return isTighter(fold.after, fold.before);
      }))
    return true;
  Operation *successor = attempt.getSuccessor();
  const Removal *removal = attempt.getRootRemoval();
  if (!successor)
    return false;
  if (anyTighter(llvm::to_vector(successor->getResultTypes()),
                 llvm::to_vector(attempt.root.resultTypes)))
    return true;
  return (!removal || removal->name == successor->getName()) &&
         anyTighter(llvm::to_vector(successor->getOperandTypes()),
                    llvm::map_to_vector(
                        attempt.root.operands,
                        [](const auto &operand) { return operand.type; }));
}

static bool makesConstant(const Attempt &attempt) {
  const Removal *removal = attempt.getRootRemoval();
  return removal && !removal->replacements.empty() &&
         !removal->name.hasTrait<OpTrait::ConstantLike>() &&
         llvm::all_of(removal->replacements, [](Value value) {
           Operation *op = value ? value.getDefiningOp() : nullptr;
           return op && op->hasTrait<OpTrait::ConstantLike>();
         });
}

static bool reordersOperands(const Attempt &attempt) {
  if (attempt.rewrite.kind != RewriteKind::Fold || attempt.getRootRemoval())
    return false;
  Operation *root = attempt.root.op;
  auto before = llvm::map_to_vector(
      attempt.root.operands, [](const auto &operand) { return operand.value; });
  auto after = llvm::to_vector(root->getOperands());
  return root->hasTrait<OpTrait::IsCommutative>() && before != after &&
         std::is_permutation(before.begin(), before.end(), after.begin(),
                             after.end());
}

static Operation *findOrigin(const Attempt &attempt, Operation *old) {
  for (const Removal &removal : attempt.changes.removed)
    if (removal.address == old)
      return removal.origin;
  return old ? attempt.draft.getOrigin(old) : nullptr;
}

static SmallVector<CastFold, 0> findCastFolds(const Attempt &attempt) {
  SmallVector<CastFold, 0> folds;
  const Snapshot &root = attempt.root;
  Operation *origin = attempt.rewrite.origin;
  if (root.isCast) {
    const Snapshot::Operand &source = root.operands.front();
    bool isIdentity = source.type == root.resultTypes.front();
    Operation *into =
        isIdentity ? nullptr : findOrigin(attempt, source.producer);
    folds.push_back({root.original, into, into != nullptr, source.type,
                     root.resultTypes.front()});
  }
  SmallPtrSet<Value, 4> seen;
  for (const Snapshot::Operand &operand : root.operands)
    if (operand.castSource && attempt.reads(operand.castSource) &&
        !attempt.reads(operand.value) && seen.insert(operand.value).second)
      folds.push_back({operand.originalCast, origin, false, operand.type,
                       operand.castSourceType});
  // A pattern on a producer may take in the cast that follows it.
  for (const Removal &removal : attempt.changes.removed)
    if (removal.address != root.op && !removal.nested &&
        isShapeCast(removal.name) && removal.replacements.front() &&
        !root.resultTypes.empty()) {
      bool isOriginal = removal.predecessor && isShapeCast(removal.predecessor);
      folds.push_back({isOriginal ? removal.predecessor : nullptr, origin, true,
                       root.resultTypes.front(), removal.resultTypes.front()});
    }
  return folds;
}

static SmallVector<Operation *, 2> findTouched(const Attempt &attempt) {
  llvm::SmallSetVector<Operation *, 4> touched;
  if (attempt.rewrite.kind != RewriteKind::Regions)
    touched.insert(attempt.rewrite.origin);
  for (const Removal &removal : attempt.changes.removed)
    touched.insert(removal.origin);
  for (Operation *op : attempt.changes.modified)
    if (attempt.edited.contains(op))
      touched.insert(attempt.draft.getOrigin(op));
  return llvm::to_vector<2>(touched);
}

/// A swapped operand led to a rewrite unless it only passed through it.
static bool matters(Value value, const Attempt &attempt,
                    ArrayRef<Operation *> producers) {
  if (!attempt.reads(value))
    return true;
  size_t meetings =
      llvm::count_if(attempt.root.operands, [&](const auto &operand) {
        return operand.value == value;
      });
  for (Operation *producer : producers)
    meetings += llvm::count(producer->getOperands(), value);
  if (meetings > 1)
    return true;
  // A constant or a cast may enable a rewrite and still be read afterwards.
  Operation *op = attempt.draft.getOrigin(value.getDefiningOp())
                      ? value.getDefiningOp()
                      : nullptr;
  return op && (op->hasTrait<OpTrait::ConstantLike>() || isShapeCast(op));
}

void StepTracer::findCauses(const Attempt &attempt, Step &step) const {
  auto add = [&](std::optional<unsigned> cause) {
    if (cause)
      step.causes.push_back(*cause);
  };
  auto root = histories.find(attempt.root.op);
  if (attempt.rewrite.kind == RewriteKind::EraseDead) {
    if (root != histories.end())
      add(root->second.lostUseBy ? root->second.lostUseBy
                                 : root->second.writtenBy);
    return;
  }
  SmallVector<Operation *> producers = attempt.getProducers();
  auto addFrom = [&](Operation *op) {
    auto history = histories.find(op);
    if (history == histories.end())
      return;
    add(history->second.writtenBy);
    for (auto [value, cause] : history->second.swaps)
      if (matters(value, attempt, producers))
        add(cause);
  };
  addFrom(attempt.root.op);
  // Patterns on an op with a body look at what it yields, and at what is used.
  if (root != histories.end() && step.casts.empty() &&
      attempt.rewrite.origin->getNumRegions()) {
    add(root->second.lostUseBy);
    add(root->second.yieldChangedBy);
  }
  for (const Snapshot::Operand &operand : attempt.root.operands)
    if (operand.producer && !attempt.reads(operand.value))
      addFrom(operand.producer);
  for (const Removal &removal : attempt.changes.removed)
    addFrom(removal.address);
  llvm::sort(step.causes);
  step.causes.erase(llvm::unique(step.causes), step.causes.end());
}

void StepTracer::remember(const Attempt &attempt) {
  unsigned index = steps.size() - 1;
  for (const Removal &removal : attempt.changes.removed) {
    histories.erase(removal.address);
    for (Operation *producer : removal.producers)
      histories[producer].lostUseBy = index;
  }
  for (Operation *op : attempt.changes.made)
    histories[op] = {.writtenBy = index};
  for (Operation *op : attempt.edited)
    histories[op].writtenBy = index;
  if (!attempt.getRootRemoval())
    histories[attempt.root.op].writtenBy = index;
  for (Operation *op : attempt.released)
    if (attempt.draft.getOrigin(op) && op->use_empty())
      histories[op].lostUseBy = index;
  for (auto [op, value] : attempt.swaps)
    if (attempt.draft.getOrigin(op)) {
      histories[op].swaps.emplace_back(value, index);
      if (op->hasTrait<OpTrait::IsTerminator>())
        histories[op->getParentOp()].yieldChangedBy = index;
    }
  for (const Snapshot::Operand &operand : attempt.root.operands)
    if (operand.producer && !attempt.reads(operand.value) &&
        attempt.draft.getOrigin(operand.producer))
      histories[operand.producer].lostUseBy = index;
}

void StepTracer::record(const Attempt &attempt, bool withCauses) {
  Step step{attempt.rewrite, !attempt.root.original};
  step.touched = findTouched(attempt);
  RewriteKind kind = attempt.rewrite.kind;
  // To merge constants is the cause of nothing.
  if (!withCauses || kind == RewriteKind::MergeConstant) {
    histories.erase(attempt.root.op);
    steps.push_back(std::move(step));
    return;
  }
  if (kind == RewriteKind::Pattern || kind == RewriteKind::Fold) {
    step.casts = findCastFolds(attempt);
    step.gainsShape = gainsShape(attempt, step.casts);
    step.makesConstant = makesConstant(attempt);
    step.reordersOperands = reordersOperands(attempt);
  }
  if (kind != RewriteKind::Regions)
    findCauses(attempt, step);
  steps.push_back(std::move(step));
  remember(attempt);
}

bool StepTracer::hasLostUse(Operation *op) const {
  auto history = histories.find(op);
  return history != histories.end() && history->second.lostUseBy;
}
