#include "dialect/analysis/shapes/FormulaGraph.h"
#include "dialect/analysis/shapes/Flow.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace tlsp;
using Kind = Quantity::Kind;

static Extent getDomain(Kind kind) {
  return kind == Kind::Rank || kind == Kind::Size ? Extent::atLeast(0)
                                                  : Extent::any();
}

static void give(Node &node, Extent extent) {
  node.op = Node::Op::Given;
  node.extent = extent;
  node.leader = &node;
  node.isSolved = true;
}

Node *FormulaGraph::make(Node::Op op, ArrayRef<Node *> operands) {
  return new (allocator) Node{
      .op = op, .quantity = expanding, .operands = operands.copy(allocator)};
}

Node *FormulaGraph::given(Extent extent) {
  Node *node = make(Node::Op::Given, {});
  give(*node, extent);
  return node;
}

Node *FormulaGraph::get(Quantity quantity) {
  if (llvm::is_contained(temporaryOps, quantity.value.getDefiningOp())) {
    if (std::optional<int64_t> written = quantity.getWritten())
      return constant(*written);
    Node *formula = quantity.kind == Kind::Index ? define(quantity) : nullptr;
    return formula ? formula : given(getDomain(quantity.kind));
  }
  Node *&node =
      nodes[{quantity.value, quantity.dim * 8 + unsigned(quantity.kind)}];
  if (!node)
    node = new (allocator)
        Node{.op = Node::Op::Pending, .isWhole = true, .quantity = quantity};
  return node;
}

Node *FormulaGraph::get(OpFoldResult index) {
  if (auto value = dyn_cast<Value>(index))
    return get(Quantity::index(value));
  std::optional<int64_t> number = getConstantIntValue(index);
  return number ? constant(*number) : given(Extent::any());
}

Node *FormulaGraph::make(AffineExpr expression, unsigned dims,
                         ValueRange operands) {
  if (auto number = dyn_cast<AffineConstantExpr>(expression))
    return constant(number.getValue());
  if (auto dim = dyn_cast<AffineDimExpr>(expression))
    return get(operands[dim.getPosition()]);
  if (auto symbol = dyn_cast<AffineSymbolExpr>(expression))
    return get(operands[dims + symbol.getPosition()]);
  auto binary = cast<AffineBinaryOpExpr>(expression);
  Node *sides[] = {make(binary.getLHS(), dims, operands),
                   make(binary.getRHS(), dims, operands)};
  switch (binary.getKind()) {
  case AffineExprKind::Add:
    return make(Node::Op::WrappingAdd, sides);
  case AffineExprKind::Mul:
    return make(Node::Op::WrappingMul, sides);
  case AffineExprKind::FloorDiv:
    return make(Node::Op::FloorDiv, sides);
  case AffineExprKind::CeilDiv:
    return make(Node::Op::CeilDiv, sides);
  default:
    // An affine remainder is in range for negative numbers too.
    Node *remainder = make(Node::Op::Mod, sides);
    auto divisor = dyn_cast<AffineConstantExpr>(binary.getRHS());
    if (!divisor || divisor.getValue() <= 0)
      return remainder;
    return make(Node::Op::AllOf,
                {remainder, given(Extent::between(0, divisor.getValue() - 1))});
  }
}

Node *FormulaGraph::product(Value value, unsigned begin, unsigned end) {
  SmallVector<Node *> sizes;
  for (unsigned dim = begin; dim < end; ++dim)
    sizes.push_back(size(value, dim));
  if (sizes.size() == 1)
    return sizes.front();
  return sizes.empty() ? constant(1) : make(Node::Op::Mul, sizes);
}

Node *FormulaGraph::withTemporary(ArrayRef<Operation *> ops,
                                  function_ref<Node *()> build) {
  llvm::SaveAndRestore scope(temporaryOps, ops);
  return build();
}

static bool crossesCall(Value value) {
  if (Operation *op = value.getDefiningOp())
    return isa<CallOpInterface>(op);
  Block *block = value.getParentBlock();
  return block->isEntryBlock() &&
         isa<FunctionOpInterface>(block->getParentOp());
}

Node *FormulaGraph::define(Quantity quantity) {
  Value value = quantity.value;
  auto type = dyn_cast<ShapedType>(value.getType());
  if (quantity.kind == Kind::Stride && hasIdentityLayout(type))
    return product(value, quantity.dim + 1, type.getRank());

  SmallVector<Node *> alternatives;
  for (OpOperand *source : flow.getSources(value))
    alternatives.push_back(get(quantity.of(source->get())));
  if (!alternatives.empty())
    return make(crossesCall(value) ? Node::Op::AnyOfCalls : Node::Op::AnyOf,
                alternatives);

  auto result = dyn_cast<OpResult>(value);
  if (!result)
    return quantity.kind == Kind::Index
               ? defineInductionVariable(*this, cast<BlockArgument>(value))
               : nullptr;
  Operation *op = result.getOwner();
  if (auto select = dyn_cast<SelectLikeOpInterface>(op);
      select && !isa<ShapedType>(select.getCondition().getType()))
    return make(Node::Op::AnyOf, {get(quantity.of(select.getTrueValue())),
                                  get(quantity.of(select.getFalseValue()))});
  if (isAlias(op))
    return get(quantity.of(op->getOperand(0)));
  switch (quantity.kind) {
  case Kind::Index:
    return defineIndex(*this, result);
  case Kind::Rank:
    return defineRank(*this, result);
  case Kind::Size:
    return defineSize(*this, result, quantity.dim);
  default:
    return defineLayout(*this, op, quantity);
  }
}

/// An unranked value asks its sources for a dimension that some may lack.
static bool isBeyondRank(Quantity quantity) {
  if (quantity.kind != Kind::Size && quantity.kind != Kind::Stride)
    return false;
  auto type = cast<ShapedType>(quantity.value.getType());
  return type.hasRank() && quantity.dim >= type.getRank();
}

void FormulaGraph::expand(Node &node) {
  Quantity quantity = expanding = node.quantity;
  if (std::optional<int64_t> written = quantity.getWritten())
    return give(node, Extent::exactly(*written));
  Type type = quantity.value.getType();
  if (quantity.kind == Kind::Index ? !type.isIndex() : !isTensorOrMemRef(type))
    return give(node, getDomain(quantity.kind));
  if (isBeyondRank(quantity))
    return give(node, Extent());
  Node *formula = formulaBudget ? define(quantity) : nullptr;
  if (!formula)
    return give(node, getDomain(quantity.kind));
  --formulaBudget;
  if (formula->isWhole || formula->isSolved)
    formula = make(Node::Op::AllOf, formula);
  node.op = formula->op;
  node.operands = formula->operands;
}
