// What StableHLO's size rules leave out: where its ops move whole values, and
// the elements of small tensors.

#include "dialect/analysis/shapes/FormulaGraph.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/analysis/shapes/ops/OpRules.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/BuiltinTypes.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;
using namespace tlsp;
using Operator = Node::Op;

static int64_t getNumber(Operation *op, StringRef name) {
  return op->getAttrOfType<IntegerAttr>(name).getInt();
}

static ArrayRef<int64_t> getNumbers(Operation *op, StringRef name) {
  return op->getAttrOfType<DenseI64ArrayAttr>(name);
}

/// The values of which `value` is one; none if there may be others.
static SmallVector<Value, 2> findSources(Value value, Operation *op) {
  if (op->getNumRegions())
    return llvm::map_to_vector<2>(findRegionSources(value),
                                  [](OpOperand *use) { return use->get(); });
  unsigned number = cast<OpResult>(value).getResultNumber();
  if (isHlo(op, "optimization_barrier"))
    return {op->getOperand(number)};
  if (isHlo(op, "get_tuple_element"))
    if (Operation *tuple = op->getOperand(0).getDefiningOp();
        tuple && isHlo(tuple, "tuple"))
      return {tuple->getOperand(getNumber(op, "index"))};
  return {};
}

Node *tlsp::defineHloFlow(FormulaGraph &graph, Quantity quantity) {
  Operation *op = quantity.value.getDefiningOp();
  if (!op && !(op = quantity.value.getParentBlock()->getParentOp()))
    return nullptr;
  if (!llvm::is_contained({"stablehlo", "tosa"},
                          op->getName().getDialectNamespace()))
    return nullptr;
  SmallVector<Node *, 2> sources;
  for (Value source : findSources(quantity.value, op))
    sources.push_back(graph.get(quantity.of(source)));
  if (isHlo(op, "if") && sources.size() == 2)
    return graph.choose(graph.element(op->getOperand(0), 0), sources[0],
                        sources[1]);
  return sources.empty() ? nullptr : graph.make(Operator::AnyOf, sources);
}

static std::optional<int64_t> countElements(Value value) {
  auto type = dyn_cast<RankedTensorType>(value.getType());
  if (!type || !type.hasStaticShape() || !holdsNumbers(type))
    return std::nullopt;
  return type.getNumElements();
}

/// For the ops that only move elements: the one at `indices` in the result.
static Node *defineMoved(FormulaGraph &graph, Operation *op,
                         SmallVector<int64_t> indices) {
  Value source = op->getOperand(0);
  auto getShape = [&] { return cast<ShapedType>(source.getType()).getShape(); };
  SmallVector<int64_t> from = indices;
  if (isHlo(op, "concatenate")) {
    int64_t along = getNumber(op, "dimension");
    for (unsigned next = 1; from[along] >= getShape()[along];
         source = op->getOperand(next++))
      from[along] -= getShape()[along];
  } else if (isHlo(op, "slice")) {
    for (auto [index, start, stride] : llvm::zip(
             from, getNumbers(op, "start_indices"), getNumbers(op, "strides")))
      index = start + index * stride;
  } else if (isHlo(op, "broadcast_in_dim")) {
    from.clear();
    for (auto [size, dim] :
         llvm::zip(getShape(), getNumbers(op, "broadcast_dimensions")))
      from.push_back(size == 1 ? 0 : indices[dim]);
  } else if (isHlo(op, "transpose")) {
    for (auto [index, dim] : llvm::zip(indices, getNumbers(op, "permutation")))
      from[dim] = index;
  } else {
    return nullptr;
  }
  return graph.element(source, linearize(from, computeStrides(getShape())));
}

Node *tlsp::defineHloElement(FormulaGraph &graph, OpResult result,
                             unsigned position) {
  Operation *op = result.getOwner();
  if (isHlo(op, "get_dimension_size"))
    return graph.size(op->getOperand(0), getNumber(op, "dimension"));
  if (countElements(result) <= position || !op->getNumOperands() ||
      !llvm::all_of(op->getOperands(), [](Value operand) {
        return countElements(operand).has_value();
      }))
    return nullptr;
  if (isHlo(op, "reshape"))
    return graph.element(op->getOperand(0), position);
  ArrayRef<int64_t> shape = cast<ShapedType>(result.getType()).getShape();
  return defineMoved(graph, op, delinearize(position, computeStrides(shape)));
}

/// By its text, which a plugin's StableHLO shares with ours.
std::string tlsp::getHloPredicate(Operation *op) {
  std::string text = llvm::to_string(op->getAttr("comparison_direction"));
  return StringRef(text).rtrim('>').take_back(2).lower();
}

/// Its operands are the inputs, their initial values, and five lists.
static void stateDynamicWindows(Operation *op, SizeListener &listener) {
  unsigned count = op->getNumResults();
  if (op->getNumOperands() != 2 * count + 5)
    return;
  enum List : uint8_t { Window, Stride, BaseDilation, Dilation, Padding };
  auto get = [&](List list, int64_t position) {
    return Size::element(op->getOperand(2 * count + list), position);
  };
  auto dilate = [](const Size &size, const Size &by) {
    return max((size - 1) * by + 1, 0);
  };
  for (auto [input, result] : llvm::zip(op->getOperands(), op->getResults()))
    for (int64_t dim : llvm::seq(std::min(getRank(input), getRank(result)))) {
      Size padded = dilate(Size::dim(input, dim), get(BaseDilation, dim)) +
                    get(Padding, 2 * dim) + get(Padding, 2 * dim + 1);
      Size window = dilate(get(Window, dim), get(Dilation, dim));
      listener.equal(Size::dim(result, dim),
                     max(floorDiv(padded - window, get(Stride, dim)) + 1, 0));
    }
}

void tlsp::stateCustomCallRules(Operation *op, SizeListener &listener) {
  auto isRanked = llvm::IsaPred<RankedTensorType>;
  if (!op->getNumResults() || !op->getNumOperands() ||
      !llvm::all_of(op->getOperandTypes(), isRanked) ||
      !llvm::all_of(op->getResultTypes(), isRanked))
    return;
  auto giveShape = [&](Value result, Value shape) {
    for (int64_t dim : llvm::seq(getRank(result)))
      listener.equal(Size::dim(result, dim), Size::element(shape, dim));
  };
  if (auto shapes =
          op->getAttrOfType<DenseIntElementsAttr>("indices_of_shape_operands"))
    for (auto [result, index] : llvm::zip(op->getResults(), shapes))
      if (index.ult(op->getNumOperands()))
        giveShape(result, op->getOperand(index.getZExtValue()));

  StringRef target = op->getAttrOfType<StringAttr>("call_target_name");
  Value first = op->getOperand(0), last = op->getOperands().back();
  if (target == "Sharding")
    stateSameShape(op->getResult(0), first, listener);
  else if (target == "stablehlo.dynamic_reduce_window")
    stateDynamicWindows(op, listener);
  else if (target == "stablehlo.dynamic_rng_bit_generator")
    giveShape(op->getResults().back(), last);
  else if (target == "stablehlo.dynamic_top_k")
    for (Value result : op->getResults())
      for (int64_t dim : llvm::seq(std::min(getRank(first), getRank(result))))
        listener.equal(Size::dim(result, dim), dim + 1 < getRank(result)
                                                   ? Size::dim(first, dim)
                                                   : Size::element(last, 0));
}
