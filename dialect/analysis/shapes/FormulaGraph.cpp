#include "dialect/analysis/shapes/FormulaGraph.h"
#include "dialect/analysis/shapes/Flow.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace mlir;
using namespace tlsp;
using Kind = Quantity::Kind;

static Extent getDomain(Quantity quantity) {
  if (quantity.kind == Kind::Rank || quantity.kind == Kind::Size)
    return Extent::atLeast(0);
  return quantity.isLayout() ? Extent::any()
                             : getIntegerRange(quantity.value.getType());
}

static void give(Node &node, Extent extent) {
  node.op = Node::Op::Given;
  node.extent = extent;
  node.leader = &node;
  node.isSolved = true;
}

Node *FormulaGraph::make(Node::Op op, ArrayRef<Node *> operands) {
  return new (allocator) Node{.op = op,
                              .id = nodeCount++,
                              .quantity = expanding,
                              .operands = operands.copy(allocator)};
}

Node *FormulaGraph::choose(Node *condition, Node *yes, Node *no) {
  Node *choice = make(Node::Op::AnyOf, {yes, no});
  choice->condition = condition;
  return choice;
}

Node *FormulaGraph::allOf(ArrayRef<Node *> equal) {
  return equal.empty() ? nullptr : make(Node::Op::AllOf, equal);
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
    return formula ? formula : given(getDomain(quantity));
  }
  constexpr unsigned maxSiblings = 8;
  Node **link = &firstNodes[quantity.value];
  for (unsigned place = 1; *link && (*link)->quantity != quantity; ++place)
    link = place < maxSiblings
               ? &(*link)->sibling
               : &otherNodes[{quantity.value,
                              quantity.dim * 8 + unsigned(quantity.kind)}];
  Node *&node = *link;
  if (!node)
    node = new (allocator) Node{.op = Node::Op::Pending,
                                .isWhole = true,
                                .id = nodeCount++,
                                .quantity = quantity};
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

Node *FormulaGraph::defineAsSources(Quantity quantity) {
  if (Node *passed = defineHloFlow(*this, quantity))
    return passed;
  ArrayRef<OpOperand *> sources = flow.getSources(quantity.value);
  SmallVector<Node *> alternatives;
  for (OpOperand *source : sources)
    alternatives.push_back(get(quantity.of(source->get())));
  if (alternatives.empty())
    return nullptr;
  Operation *op = quantity.value.getDefiningOp();
  if (auto branch = dyn_cast_or_null<scf::IfOp>(op);
      branch && sources.size() == 2) {
    bool isThenFirst = sources[0]->getOwner() == branch.thenYield();
    return choose(get(branch.getCondition()), alternatives[!isThenFirst],
                  alternatives[isThenFirst]);
  }
  bool crossesCall = isa_and_nonnull<CallOpInterface>(op) ||
                     isFunctionArgument(quantity.value);
  return make(crossesCall ? Node::Op::AnyOfCalls : Node::Op::AnyOf,
              alternatives);
}

Node *FormulaGraph::define(Quantity quantity) {
  Value value = quantity.value;
  auto type = dyn_cast<ShapedType>(value.getType());
  if (quantity.kind == Kind::Stride && hasIdentityLayout(type))
    return product(value, quantity.dim + 1, type.getRank());

  if (Node *passed = defineAsSources(quantity))
    return passed;
  // To look up a broken callee may take its calls out of the IR.
  if (!value.getParentBlock())
    return nullptr;

  auto result = dyn_cast<OpResult>(value);
  if (!result)
    return value.getType().isIndex()
               ? defineInductionVariable(*this, cast<BlockArgument>(value))
               : nullptr;
  Operation *op = result.getOwner();
  if (auto select = dyn_cast<SelectLikeOpInterface>(op);
      select && !isa<ShapedType>(select.getCondition().getType()))
    return choose(get(select.getCondition()),
                  get(quantity.of(select.getTrueValue())),
                  get(quantity.of(select.getFalseValue())));
  if (isAlias(op))
    return get(quantity.of(op->getOperand(0)));
  switch (quantity.kind) {
  case Kind::Index:
    return defineIndex(*this, result);
  case Kind::Rank:
    return defineRank(*this, result);
  case Kind::Size:
    return defineSize(*this, result, quantity.dim);
  case Kind::Element:
    return defineElement(*this, result, quantity.dim);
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
  if (!(quantity.kind == Kind::Index     ? isNumber(type)
        : quantity.kind == Kind::Element ? holdsNumbers(type)
                                         : isTensorOrMemRef(type)))
    return give(node, getDomain(quantity));
  if (isBeyondRank(quantity))
    return give(node, Extent());
  bool isAfar = flow.isAfar(quantity.value);
  Node *formula =
      formulaBudget && (afarBudget || !isAfar) ? define(quantity) : nullptr;
  if (!formula)
    return give(node, getDomain(quantity));
  --formulaBudget;
  afarBudget += isAfar ? -1 : 1;
  if (formula->isWhole || formula->isSolved)
    formula = make(Node::Op::AllOf, formula);
  node.op = formula->op;
  node.operands = formula->operands;
  node.condition = formula->condition;
}
