#include "dialect/analysis/shapes/SizeTests.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/ir/StandIn.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/ShapedOpInterfaces.h"

using namespace mlir;
using namespace tlsp;

/// How far a number, or a condition, is traced back.
static constexpr size_t maxVisits = 1024;

static bool isAssertion(Operation *op) {
  return op->getName().getStringRef() == "cf.assert";
}

static bool isConstant(Value value) {
  return matchPattern(value, m_Constant());
}

/// A loop that never runs, or what is left of a test once the size that it read
/// has been folded.
static bool isDecided(ShapeAnalysis &analysis, Operation *op) {
  auto getExtent = [&](Value bound) {
    return analysis.getExtent(Quantity::element(bound, 0));
  };
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return getExtent(loop.getLowerBound()).getMin() >=
           getExtent(loop.getUpperBound()).getMax();
  return op->getName().getStringRef() == "affine.if" && !op->getNumOperands();
}

/// A loop from 0 tests only that there is anything to do.
static void addConditions(Operation *op, SetVector<Value> &tests) {
  auto mayTest = [](Value value) {
    return !isConstant(value) || value.getType().isInteger(1);
  };
  auto loop = dyn_cast<scf::ForOp>(op);
  if (loop && !isZeroInteger(loop.getLowerBound()))
    tests.insert_range(
        llvm::make_filter_range(op->getOperands().take_front(2), mayTest));
  else if (isStandIn(op))
    tests.insert_range(llvm::make_filter_range(op->getOperands(), mayTest));
  else if (isa<RegionBranchOpInterface>(op) && !isa<LoopLikeOpInterface>(op))
    tests.insert_range(op->getOperands());
  else if (isAssertion(op) || isHlo(op, "if") || isHlo(op, "case") ||
           op->getName().getStringRef() == "tosa.cond_if" ||
           op->hasTrait<OpTrait::IsTerminator>())
    tests.insert_range(op->getOperands().take_front());
}

/// Those before `end`, or all if it is null.
void SizeTests::addAssertions(Block *block, Operation *end, Values &tests) {
  auto [entry, isNew] = assertions.try_emplace(block);
  if (isNew)
    block->walk([&, &list = entry->second](Operation *op) {
      if (isAssertion(op))
        list.push_back(op);
    });
  for (Operation *assertion : llvm::reverse(entry->second)) {
    if (end && !block->findAncestorOpInBlock(*assertion)->isBeforeInBlock(end))
      continue;
    if (tests.size() >= maxVisits)
      return;
    for (Operation *op = assertion; op != block->getParentOp();
         op = op->getParentOp())
      addConditions(op, tests);
  }
}

void SizeTests::addBranches(Block *block, Values &tests) {
  SetVector<Block *> earlier(block->pred_begin(), block->pred_end());
  for (size_t next = 0; next < std::min(earlier.size(), maxVisits); ++next) {
    Block *other = earlier[next];
    earlier.insert_range(other->getPredecessors());
    addAssertions(other, nullptr, tests);
    if (other->getNumSuccessors() > 1 &&
        !postDominance.postDominates(block, other))
      addConditions(&other->back(), tests);
  }
}

/// The values that decide whether `cast` is reached.
SizeTests::Values SizeTests::findTests(Operation *cast) {
  Values tests;
  SetVector<Operation *> places;
  places.insert(cast);
  for (size_t next = 0; next < std::min(places.size(), maxVisits); ++next) {
    Operation *op = places[next], *parent = op->getParentOp();
    if (!parent)
      continue;
    addAssertions(op->getBlock(), op, tests);
    addBranches(op->getBlock(), tests);
    if (auto function = dyn_cast<FunctionOpInterface>(parent)) {
      for (Value argument : function.getArguments())
        for (OpOperand *passed : analysis.getFlow().getSources(argument))
          places.insert(passed->getOwner());
      continue;
    }
    places.insert(parent);
    addConditions(parent, tests);
    if ((isa<scf::WhileOp>(parent) || isHlo(parent, "while")) &&
        op->getParentRegion() == &parent->getRegion(1))
      addConditions(&parent->getRegion(0).front().back(), tests);
  }
  return tests;
}

/// The `quantities`, and those that they are computed from.
static SetVector<const Node *> findAsserted(ShapeAnalysis &analysis,
                                            ArrayRef<Quantity> quantities) {
  SetVector<const Node *> nodes;
  for (Quantity quantity : quantities)
    nodes.insert(&analysis.getSolved(quantity));
  for (size_t next = 0; next < std::min(nodes.size(), maxVisits); ++next)
    nodes.insert_range(nodes[next]->operands);
  return nodes;
}

/// Whether `op` may tell the sizes of an operand in a way that we do not
/// follow.
static bool mayMeasure(Operation *op) {
  if (auto dim = dyn_cast<ShapedDimOpInterface>(op))
    return !getConstantIntValue(dim.getDimension());
  return !isa<MemoryEffectOpInterface>(op) ||
         op->getName().getDialectNamespace() == "shape";
}

/// What is left of a condition once the size that it read has been folded.
static bool comparesConstants(Operation *op) {
  return op->getNumOperands() == 2 && op->getResult(0).getType().isInteger(1) &&
         llvm::all_of(op->getOperands(), isConstant);
}

bool SizeTests::guard(Operation *cast) {
  Value source = cast->getOperand(0), result = cast->getResult(0);
  SmallVector<Quantity> quantities =
      getQuantities(result, llvm::cast<ShapedType>(result.getType()).getRank());
  quantities.push_back(Quantity::rank(result));
  SmallVector<Quantity> asserted;
  for (Quantity quantity : quantities)
    if ((quantity.getWritten() || quantity.isLayout()) &&
        !quantity.of(source).getWritten())
      asserted.push_back(quantity.of(source));
  return guard(cast, asserted);
}

bool SizeTests::guard(Operation *guarded, ArrayRef<Quantity> quantities) {
  for (Operation *outer = guarded; outer; outer = outer->getParentOp())
    if (isDecided(analysis, outer))
      return true;
  Values tests = findTests(guarded);
  if (tests.empty())
    return false;
  if (llvm::any_of(tests, isConstant))
    return true;
  DenseSet<const Node *> numbers;
  DenseSet<Value> holders;
  for (const Node *node : findAsserted(analysis, quantities)) {
    if (!node->isWhole)
      continue;
    numbers.insert(node->leader);
    holders.insert(node->quantity.value);
  }
  auto isAsserted = [&](Value value) {
    return (value.getType().isIndex() || holdsNumbers(value.getType())) &&
           !isConstant(value) &&
           numbers.contains(
               analysis.getSolved(Quantity::element(value, 0)).leader);
  };
  auto isHolder = [&](Value value) { return holders.contains(value); };
  for (size_t next = 0; next < std::min(tests.size(), 2 * maxVisits); ++next) {
    Value value = tests[next];
    if (isAsserted(value))
      return true;
    for (OpOperand *source : analysis.getFlow().getSources(value))
      tests.insert(source->get());
    Operation *op = value.getDefiningOp();
    if (!op)
      continue;
    if (comparesConstants(op) ||
        (mayMeasure(op) && llvm::any_of(op->getOperands(), isHolder)))
      return true;
    tests.insert_range(op->getOperands());
  }
  return false;
}
