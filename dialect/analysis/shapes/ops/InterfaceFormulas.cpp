// Formulas for ops that we know only by their interfaces, a plugin's too.

#include "dialect/analysis/shapes/FormulaGraph.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace mlir;
using namespace tlsp;

namespace {

/// Erases the ops that a builder made, when it goes.
struct TemporaryOps : OpBuilder::Listener {
  ~TemporaryOps() override {
    for (Operation *op : ops)
      op->dropAllReferences();
    for (Operation *op : ops)
      op->erase();
  }
  void notifyOperationInserted(Operation *op, OpBuilder::InsertPoint) override {
    if (!llvm::is_contained(ops, op))
      ops.push_back(op);
  }

  SmallVector<Operation *> ops;
};

} // namespace

/// Lets the op build the IR that computes the size, and reads that.
static Node *reifySize(FormulaGraph &graph, OpResult result, unsigned dim) {
  result.getContext()->getOrLoadDialect<tensor::TensorDialect>();
  TemporaryOps built;
  OpBuilder builder(result.getOwner(), &built);
  FailureOr<OpFoldResult> size = reifyDimOfResult(
      builder, result.getOwner(), result.getResultNumber(), dim);
  if (failed(size) || !*size)
    return nullptr;
  Node *formula =
      graph.withTemporary(built.ops, [&] { return graph.get(*size); });
  // An op that knows no better answers with a `dim` of its own result.
  return formula == graph.size(result, dim) ? nullptr : formula;
}

/// Visits the sizes that the types of `op`'s operands leave open.
static void forEachOpenSize(Operation *op,
                            function_ref<void(OpOperand &, unsigned)> visit) {
  for (OpOperand &operand : op->getOpOperands())
    if (auto type = dyn_cast<RankedTensorType>(operand.get().getType()))
      for (unsigned dim : llvm::seq<unsigned>(type.getRank()))
        if (type.isDynamicDim(dim))
          visit(operand, dim);
}

Node *tlsp::defineSizeByInterface(FormulaGraph &graph, OpResult result,
                                  unsigned dim) {
  Operation *op = result.getOwner();
  if (!cast<ShapedType>(result.getType()).hasRank() || op->getNumRegions())
    return nullptr;
  if (isa<ReifyRankedShapedTypeOpInterface>(op))
    if (Node *formula = reifySize(graph, result, dim))
      return formula;
  if (!isa<InferShapedTypeOpInterface, InferTypeOpInterface>(op))
    return nullptr;
  SmallVector<Node *> sizes;
  forEachOpenSize(op, [&](OpOperand &operand, unsigned dim) {
    sizes.push_back(graph.size(operand.get(), dim));
  });
  return graph.make(Node::Op::Inferred, sizes);
}

static FailureOr<SmallVector<ShapedTypeComponents>>
inferShapes(Operation *op, ValueRange operands) {
  ScopedDiagnosticHandler quiet(op->getContext(), [](Diagnostic &) {});
  SmallVector<ShapedTypeComponents> shapes;
  if (auto shaped = dyn_cast<InferShapedTypeOpInterface>(op)) {
    if (failed(shaped.inferReturnTypeComponents(
            op->getContext(), op->getLoc(), operands,
            op->getRawDictionaryAttrs(), op->getPropertiesStorage(),
            op->getRegions(), shapes)))
      return failure();
    return shapes;
  }
  SmallVector<Type> types;
  if (failed(cast<InferTypeOpInterface>(op).inferReturnTypes(
          op->getContext(), op->getLoc(), operands, op->getRawDictionaryAttrs(),
          op->getPropertiesStorage(), op->getRegions(), types)))
    return failure();
  for (Type type : types)
    shapes.push_back(isa<ShapedType>(type) ? cast<ShapedType>(type)
                                           : ShapedTypeComponents());
  return shapes;
}

/// Such an op's inference only hands an operand's type on, which says nothing
/// of the sizes at run time: think of one that removes duplicates.
static bool merelyCopiesType(Operation *op) {
  return !isa<InferShapedTypeOpInterface>(op) &&
         llvm::any_of(op->getResultTypes(), [&](Type type) {
           return llvm::is_contained(op->getOperandTypes(), type);
         });
}

Extent tlsp::inferSize(const Node &node) {
  auto result = cast<OpResult>(node.quantity.value);
  Operation *op = result.getOwner();
  Extent unknown = Extent::atLeast(0);
  if (llvm::any_of(node.operands,
                   [](Node *size) { return size->extent.isEmpty(); }))
    return {};
  if (merelyCopiesType(op))
    return unknown;

  Block placeholders;
  SmallVector<Value> operands(op->getOperands());
  const auto *size = node.operands.begin();
  forEachOpenSize(op, [&](OpOperand &operand, unsigned dim) {
    std::optional<int64_t> known = (*size++)->extent.getConstant();
    Value &value = operands[operand.getOperandNumber()];
    // Some ops divide by a size without looking.
    if (known.value_or(0) == 0)
      return;
    SmallVector<int64_t> shape(cast<ShapedType>(value.getType()).getShape());
    shape[dim] = *known;
    value = placeholders.addArgument(withShape(value.getType(), shape),
                                     op->getLoc());
  });
  auto shapes = inferShapes(op, operands);
  if (failed(shapes) || shapes->size() != op->getNumResults())
    return unknown;
  const ShapedTypeComponents &shape = (*shapes)[result.getResultNumber()];
  if (!shape.hasRank() || std::ssize(shape.getDims()) !=
                              cast<ShapedType>(result.getType()).getRank())
    return unknown;
  int64_t inferred = shape.getDims()[node.quantity.dim];
  return inferred >= 0 ? Extent::exactly(inferred) : unknown;
}

/// ValueBounds reasons only within this: linear arithmetic on indices. Its time
/// is exponential in nested divisions and choices.
static bool isLinear(Value value) {
  Operation *op = value.getDefiningOp();
  if (!op || !value.getType().isIndex() || op->getNumRegions() ||
      !isa<ValueBoundsOpInterface>(op) || isa<SelectLikeOpInterface>(op))
    return false;
  return !isa<ShapedDimOpInterface>(op) ||
         getConstantIntValue(cast<ShapedDimOpInterface>(op).getDimension());
}

static bool divides(Operation *op) {
  bool found = false;
  if (auto map = op->getAttrOfType<AffineMapAttr>("map"))
    for (AffineExpr result : map.getValue().getResults())
      result.walk([&](AffineExpr part) {
        found |= isa<AffineBinaryOpExpr>(part) &&
                 part.getKind() != AffineExprKind::Add &&
                 part.getKind() != AffineExprKind::Mul;
      });
  return found;
}

/// The ops of `root`, if it is a small linear expression. With `onlyIfRelated`
/// it must also use a value twice, as `(a + 4) - a` does: that is where
/// extents, which know each value on its own, fall short.
static SmallVector<Operation *> findLinearOps(Value root, bool onlyIfRelated) {
  constexpr size_t maxValues = 16;
  SmallVector<Value, maxValues> values{root};
  SmallVector<Operation *> ops;
  bool isRelated = false;
  for (size_t next = 0; next < values.size(); ++next) {
    if (!isLinear(values[next]))
      continue;
    Operation *op = ops.emplace_back(values[next].getDefiningOp());
    if (divides(op) || values.size() + op->getNumOperands() > maxValues)
      return {};
    for (Value operand : op->getOperands()) {
      if (getConstantIntValue(operand))
        continue;
      isRelated |= llvm::is_contained(values, operand);
      values.push_back(operand);
    }
  }
  if (onlyIfRelated && !isRelated)
    return {};
  return ops;
}

/// An equation between such ops holds even where they wrap around.
static bool isModular(Operation *op) {
  return isa<ShapedDimOpInterface>(op) ||
         llvm::is_contained(
             {"arith.addi", "arith.subi", "arith.muli", "affine.apply"},
             op->getName().getStringRef());
}

Node *tlsp::defineByValueBounds(FormulaGraph &graph, OpResult result,
                                bool onlyIfRelated) {
  if (!graph.valueBoundsBudget)
    return nullptr;
  // ValueBounds takes it that nothing wraps around.
  SmallVector<Operation *> ops = findLinearOps(result, onlyIfRelated);
  bool wraps = llvm::any_of(ops, mayWrap);
  if (ops.empty() || (wraps && !llvm::all_of(ops, isModular)))
    return nullptr;
  --graph.valueBoundsBudget;
  auto bound = [&](presburger::BoundType type, int64_t otherwise) {
    return ValueBoundsConstraintSet::computeConstantBound(
               type, Value(result),
               [](Value value, std::optional<int64_t>,
                  ValueBoundsConstraintSet &) { return !isLinear(value); },
               /*closedUB=*/true)
        .value_or(otherwise);
  };
  Extent extent =
      Extent::between(bound(presburger::BoundType::LB, Extent::noMin),
                      bound(presburger::BoundType::UB, Extent::noMax));
  return wraps && !extent.getConstant() ? nullptr : graph.given(extent);
}
