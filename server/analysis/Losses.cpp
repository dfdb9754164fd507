#include "server/analysis/Losses.h"
#include "dialect/analysis/shapes/ShapeAnalysis.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace tlsp {

using Kind = Loss::Kind;

static std::string describeKind(Kind kind, Operation *op) {
  switch (kind) {
  case Kind::None:
    return "";
  case Kind::Assurance:
    return op ? describeKind(Kind::Branch, op) : "";
  case Kind::StaticType:
    return ", making a type less static";
  case Kind::EncodedShape:
    return ", changing a shape under an unknown encoding";
  case Kind::Assertion:
    return ", dropping what a cast asserts";
  case Kind::Branch:
  case Kind::Effect:
    return (", removing the " + op->getName().getStringRef()).str();
  }
  llvm_unreachable("every kind has its words");
}

std::string describeUnchecked(StringRef why) {
  return why.empty() ? "" : (" (values not checked: " + why + ")").str();
}

std::string Loss::describe() const {
  return describeKind(kind, op) + describeUnchecked(whyNotChecked);
}

namespace {
/// A fix and its finding must agree, whatever else of the file they have read.
struct NoSymbols : Symbols {
  Operation *findCallee(CallOpInterface) override { return nullptr; }
  std::optional<SmallVector<Operation *>> findUsers(Operation *) override {
    return std::nullopt;
  }
};
} // namespace

static bool assertsUnproven(Operation *cast) {
  Value source = cast->getOperand(0);
  Type asserted = cast->getResult(0).getType();
  if (!castAsserts(source.getType(), asserted))
    return false;
  NoSymbols symbols;
  ShapeAnalysis analysis(symbols);
  analysis.lookOnlyNearby();
  return castAsserts(analysis.getTightType(source), asserted);
}

static bool changesEncodedShape(const CastFold &fold) {
  return (hasUnknownEncoding(fold.before) || hasUnknownEncoding(fold.after)) &&
         fold.before != fold.after;
}

/// Adds the casts to `passedOn` whose assertions another cast now makes.
static Kind judgeCastFolds(ArrayRef<CastFold> folds,
                           DenseSet<Operation *> &passedOn) {
  if (llvm::any_of(folds, changesEncodedShape))
    return Kind::EncodedShape;
  auto isIntoUser = [](const CastFold &fold) {
    return fold.into && !fold.intoProducer;
  };
  if (folds.size() == 2 && !isIntoUser(folds[0]) && isIntoUser(folds[1])) {
    // Two casts in a row become one.
    auto [outer, inner] = std::tie(folds[0], folds[1]);
    if (castAsserts(inner.after, inner.before) &&
        castAsserts(outer.after, inner.before))
      return Kind::Assertion;
    passedOn.insert(inner.cast);
    return Kind::None;
  }
  for (const CastFold &fold : folds) {
    if (isIntoUser(fold)) {
      if (castAsserts(fold.after, fold.before))
        return Kind::StaticType;
    } else if (isa_and_nonnull<DestinationStyleOpInterface>(fold.into)) {
      // The cast moves to such an op's destination.
      passedOn.insert(fold.cast);
    } else if (castAsserts(fold.before, fold.after) &&
               (!fold.cast || assertsUnproven(fold.cast))) {
      return Kind::Assertion;
    }
  }
  return Kind::None;
}

/// What would be lost with `op` itself, apart from the ops inside it.
static Kind getWorth(Operation *op) {
  if (auto effects = dyn_cast<MemoryEffectOpInterface>(op)) {
    if (effects.hasEffect<MemoryEffects::Write>() ||
        effects.hasEffect<MemoryEffects::Free>())
      return Kind::Effect;
  } else if (!op->hasTrait<OpTrait::HasRecursiveMemoryEffects>() &&
             !op->hasTrait<OpTrait::IsTerminator>()) {
    return Kind::Effect;
  }
  return isa<RegionBranchOpInterface>(op) || op->getNumSuccessors() > 1
             ? Kind::Branch
             : Kind::None;
}

/// Whether a size that one of `before` states is open in its peer of `after`.
static bool opensSize(TypeRange before, TypeRange after) {
  auto isOpened = [](auto sizes) {
    return ShapedType::isStatic(std::get<0>(sizes)) &&
           ShapedType::isDynamic(std::get<1>(sizes));
  };
  for (auto [old, now] :
       llvm::zip(llvm::make_filter_range(before, isTensorOrMemRef),
                 llvm::make_filter_range(after, isTensorOrMemRef))) {
    auto first = cast<ShapedType>(old), second = cast<ShapedType>(now);
    if (first.hasRank() &&
        (!second.hasRank() ||
         (first.getRank() == second.getRank() &&
          llvm::any_of(llvm::zip(first.getShape(), second.getShape()),
                       isOpened))))
      return true;
  }
  return false;
}

/// Compares `op` with the op of its name that it was made from: its origin, or
/// a producer of that.
static bool isLessStatic(Operation *op, Operation *origin) {
  if (isShapeCast(op))
    return false;
  if (op->getName() == origin->getName())
    return opensSize(origin->getOperandTypes(), op->getOperandTypes()) ||
           opensSize(origin->getResultTypes(), op->getResultTypes());
  return llvm::any_of(origin->getOperands(), [&](Value operand) {
    Operation *producer = operand.getDefiningOp();
    return producer && producer->getName() == op->getName() &&
           opensSize(producer->getResultTypes(), op->getResultTypes());
  });
}

static std::vector<Loss> findLossesInIr(const Canonicalized &run) {
  std::vector<Loss> losses(run.steps.size());
  auto blame = [&](size_t step, Loss loss) {
    if (loss.kind > losses[step].kind)
      losses[step] = loss;
  };
  DenseSet<Operation *> passedOn;
  // For each op that changed, the first and the last step that touched it.
  llvm::MapVector<Operation *, std::pair<size_t, size_t>> changed;
  for (auto [index, step] : llvm::enumerate(run.steps)) {
    blame(index, {judgeCastFolds(step.casts, passedOn)});
    for (Operation *op : step.touched) {
      if (!op || op->hasTrait<OpTrait::ConstantLike>())
        continue;
      if (!isShapeCast(op))
        changed.try_emplace(op, index, index).first->second.second = index;
      else if (step.casts.empty() && !run.draft.getCopy(op) &&
               !passedOn.contains(op) && assertsUnproven(op))
        blame(index, {Kind::Assertion});
    }
  }
  if (changed.empty())
    return losses;
  DenseSet<std::pair<Operation *, Kind>> kept;
  run.draft.getRoot()->walk([&](Operation *op) {
    auto origin = changed.find(run.draft.getOrigin(op));
    if (origin == changed.end())
      return;
    kept.insert({origin->first, getWorth(op)});
    size_t first = origin->second.first;
    // The fold of a cast was judged on its own.
    if (run.steps[first].casts.empty() && isLessStatic(op, origin->first))
      blame(first, {Kind::StaticType});
  });
  for (auto [op, steps] : changed)
    if (Kind worth = getWorth(op); !kept.contains({op, worth}))
      blame(steps.second, {worth, op});
  return losses;
}

std::vector<Loss> findLosses(const Canonicalized &run) {
  std::vector<Loss> losses = findLossesInIr(run);
  for (auto [step, loss] : llvm::zip(run.steps, losses)) {
    loss.whyNotChecked = step.whyNotChecked;
    if (!step.whyNotChecked.empty())
      loss.kind = std::max(loss.kind, Kind::Assurance);
  }
  return losses;
}

} // namespace tlsp
