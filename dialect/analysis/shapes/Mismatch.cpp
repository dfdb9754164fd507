#include "dialect/analysis/shapes/Mismatch.h"
#include "dialect/analysis/shapes/ops/OpRules.h"
#include "dialect/analysis/shapes/symbolic/RepeatedOps.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/IR/Dominance.h"

using namespace mlir;
using namespace tlsp;
using Demand = Mismatch::Demand;
using Side = Mismatch::Side;
using Ref = FormulaPool::Ref;

namespace {
class Checker : public SizeListener {
public:
  Checker(ShapeAnalysis &analysis, Operation *op)
      : analysis(analysis), pool(analysis.getPool()), op(op) {}

  void equal(const Size &a, const Size &b) override {
    if (!isOpenResult(a)) {
      if (!isWritten(a) || !isWritten(b))
        demand(Demand::Equal, getSide(a), getSide(b));
      return;
    }
    // What a result's size equals must agree among itself.
    constexpr size_t maxCompared = 8;
    SmallVector<Size, 2> &earlier =
        definitions[{a.getLeaf()->value, a.getLeaf()->number}];
    for (const Size &other : earlier)
      demand(Demand::Equal, getSide(other), getSide(b));
    if (earlier.size() < maxCompared)
      earlier.push_back(b);
  }

  void oneOrEqual(const Size &a, const Size &b) override {
    if (!isWritten(a) || !isWritten(b))
      demand(Demand::OneOrEqual, getSide(a), getSide(b));
  }

  void atMost(const Size &a, const Size &b) override {
    if (!isWritten(a) || !isWritten(b))
      demand(Demand::AtMost, getSide(a), getSide(b));
  }

  void sameCount(Value result, Value operand) override {
    if (!isAllRanked(op) || !getRank(result) || !getRank(operand))
      return;
    // A size that contradicts the count is lost, so take the one that is given.
    auto count = [&](Value value) {
      Size product = 1;
      for (int64_t dim : llvm::seq(getRank(value))) {
        auto given = definitions.find({value, dim});
        product = std::move(product) * (given == definitions.end()
                                            ? Size::dim(value, dim)
                                            : given->second.front());
      }
      return getSide(product);
    };
    demand(Demand::SameCount, count(operand), count(result));
  }

  void checkBroadcast() {
    auto type = op->getNumResults() == 1
                    ? dyn_cast<RankedTensorType>(op->getResult(0).getType())
                    : nullptr;
    for (int64_t dim : llvm::seq(type ? type.getRank() : 0)) {
      SmallVector<Size, 3> sizes;
      for (Quantity each : getBroadcastDims(op, dim)) {
        Size size = Size::dim(each.value, each.dim);
        for (const Size &earlier : sizes)
          demand(Demand::Broadcast, getSide(earlier), getSide(size));
        if (!type.isDynamicDim(dim))
          oneOrEqual(size, Size::dim(op->getResult(0), dim));
        sizes.push_back(size);
      }
    }
  }

  std::optional<Mismatch> found;

private:
  static bool isWritten(const Size &size) {
    const Size::Term *leaf = size.getLeaf();
    return leaf &&
           (leaf->kind == Size::Kind::Number ||
            (leaf->kind == Size::Kind::Dim && getQuantity(*leaf).getWritten()));
  }

  bool isOpenResult(const Size &size) const {
    const Size::Term *leaf = size.getLeaf();
    return leaf && leaf->value && leaf->value.getDefiningOp() == op &&
           !isWritten(size);
  }

  Side getSide(const Size &size) {
    Side side;
    auto leaf = [&](const Size::Term &term) {
      if (term.kind == Size::Kind::Number)
        return pool.constant(term.number);
      return analysis.getFormula(side.parts.emplace_back(getQuantity(term)));
    };
    side.formula = size.evaluate(leaf, [&](Size::Kind kind, Ref a, Ref b) {
      if (kind == Size::Kind::Add || kind == Size::Kind::Sub)
        return kind == Size::Kind::Add ? pool.add(a, b) : pool.subtract(a, b);
      if (kind == Size::Kind::Mul)
        return pool.multiply(a, b);
      return pool.apply(kind == Size::Kind::Max ? Factor::Kind::Max
                                                : Factor::Kind::FloorDiv,
                        {a, b});
    });
    side.isPlain = size.getLeaf() && !side.parts.empty();
    return side;
  }

  bool breaks(Demand demand, Ref a, Ref b) {
    if (demand == Demand::AtMost)
      return pool.isNonNegative(pool.add(pool.subtract(a, b), -1));
    auto isNeverOne = [&](Ref size) {
      return pool.areNeverEqual(size, pool.constant(1));
    };
    if (demand == Demand::Equal || demand == Demand::SameCount)
      return pool.areNeverEqual(a, b);
    return isNeverOne(a) && (demand == Demand::OneOrEqual || isNeverOne(b)) &&
           pool.areNeverEqual(a, b);
  }

  void demand(Demand demand, Side a, Side b) {
    if (!found && a.formula != b.formula &&
        breaks(demand, a.formula, b.formula))
      found = {op, demand, std::move(a), std::move(b)};
  }

  ShapeAnalysis &analysis;
  FormulaPool &pool;
  Operation *op;
  llvm::SmallDenseMap<std::pair<Value, int64_t>, SmallVector<Size, 2>>
      definitions;
};
} // namespace

static bool hasOpenSize(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped && !shaped.hasStaticShape();
}

/// A cast that asserts the wrong size is a `CastFailure`.
bool tlsp::mayHideMismatch(Operation *op) {
  if (isShapeCast(op))
    return false;
  return llvm::any_of(op->getOperandTypes(), hasOpenSize) ||
         llvm::any_of(op->getResultTypes(), hasOpenSize);
}

std::optional<Mismatch> tlsp::findMismatch(ShapeAnalysis &analysis,
                                           Operation *op) {
  Checker checker(analysis, op);
  stateRules(op, checker);
  checker.checkBroadcast();
  return checker.found;
}

std::vector<Mismatch> tlsp::findMismatches(ShapeAnalysis &analysis,
                                           Operation *root) {
  std::vector<Mismatch> mismatches;
  if (!root->walk([](Operation *op) {
             return mayHideMismatch(op) ? WalkResult::interrupt()
                                        : WalkResult::advance();
           })
           .wasInterrupted())
    return mismatches;
  // To look up a broken callee takes its calls out of the IR, which no walk
  // would survive.
  std::vector<Operation *> ops;
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!op->hasTrait<OpTrait::IsTerminator>())
      ops.push_back(op);
  });
  RepeatedOps repeated(analysis);
  for (Operation *op : ops) {
    auto agrees = [&] {
      if (!op->getBlock() || !mayHideMismatch(op))
        return true;
      std::optional<Mismatch> found = findMismatch(analysis, op);
      if (found)
        mismatches.push_back(*found);
      return !found;
    };
    if (op->getBlock() && !llvm::is_contained(op->getOperands(), Value()))
      repeated.visit(op, agrees);
  }
  return mismatches;
}

SmallVector<CastConflict> tlsp::findCastConflicts(ShapeAnalysis &analysis,
                                                  ArrayRef<Operation *> casts) {
  SmallVector<CastConflict> conflicts;
  if (casts.size() < 2)
    return conflicts;
  DominanceInfo dominance;
  // For each formula, the first cast on the current path that asserts it.
  DenseMap<Ref, Quantity> earlier;
  for (Operation *cast : casts) {
    Value source = cast->getOperand(0), result = cast->getResult(0);
    if (!llvm::cast<ShapedType>(result.getType()).hasRank())
      continue;
    SmallVector<Quantity> asserted{Quantity::rank(result)};
    for (unsigned dim : llvm::seq<unsigned>(getRank(result)))
      asserted.push_back(Quantity::size(result, dim));
    for (Quantity second : asserted) {
      if (!second.getWritten() || second.of(source).getWritten())
        continue;
      Ref formula = analysis.getFormula(second.of(source));
      if (formula->getConstant())
        continue;
      Quantity &first = earlier[formula];
      if (!first.value || (first.value != result &&
                           !dominance.properlyDominates(first.value, cast))) {
        first = second;
      } else if (first.getWritten() != second.getWritten()) {
        conflicts.push_back({first, second});
        break;
      }
    }
  }
  return conflicts;
}
