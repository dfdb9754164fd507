// Formulas for the sizes that an op's rules give, and for those of the unknown
// ops whose names tell enough.

#include "dialect/analysis/shapes/Flow.h"
#include "dialect/analysis/shapes/FormulaGraph.h"
#include "dialect/analysis/shapes/ops/OpRules.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;
using namespace tlsp;
using Operator = Node::Op;

static Node *toNode(FormulaGraph &graph, const Size &size) {
  auto leaf = [&](const Size::Term &term) {
    return term.kind == Size::Kind::Number ? graph.constant(term.number)
                                           : graph.get(getQuantity(term));
  };
  return size.evaluate(leaf, [&](Size::Kind kind, Node *a, Node *b) {
    if (kind == Size::Kind::Sub)
      return graph.subtract(a, b);
    return graph.make(kind == Size::Kind::Add   ? Operator::Add
                      : kind == Size::Kind::Mul ? Operator::Mul
                      : kind == Size::Kind::Max ? Operator::Max
                                                : Operator::FloorDiv,
                      {a, b});
  });
}

namespace {
/// Collects what the rules say that one dim of a result equals.
struct Definitions : SizeListener {
  Definitions(FormulaGraph &graph, OpResult result, unsigned dim)
      : graph(graph), result(result), dim(dim) {}

  /// Results that rest only on each other would never be solved.
  bool restsOnResult(const Size &size) {
    return size.evaluate(
        [&](const Size::Term &term) {
          return term.value &&
                 term.value.getDefiningOp() == result.getOwner() &&
                 !getQuantity(term).getWritten();
        },
        [](Size::Kind, bool a, bool b) { return a || b; });
  }

  void equal(const Size &a, const Size &b) override {
    const Size::Term *leaf = a.getLeaf();
    if (leaf && leaf->value == result &&
        getQuantity(*leaf) == Quantity::size(result, dim) && !restsOnResult(b))
      found.push_back(toNode(graph, b));
  }
  void oneOrEqual(const Size &, const Size &) override {}
  void atMost(const Size &, const Size &) override {}
  void sameCount(Value, Value operand) override {
    if (Node *remaining = defineRemainingSize(graph, operand, result, dim))
      found.push_back(remaining);
  }

  FormulaGraph &graph;
  OpResult result;
  unsigned dim;
  SmallVector<Node *> found;
};
} // namespace

/// A negative size is what the others leave of the number of elements.
static Node *defineTosaReshape(FormulaGraph &graph, tosa::ReshapeOp op,
                               unsigned dim) {
  auto getStated = [&](unsigned position) {
    Quantity size = Quantity::size(op, position);
    return size.getWritten() ? size
                             : Quantity::element(op.getShape(), position);
  };
  Node *stated = graph.get(getStated(dim));
  std::optional<int64_t> written = getStated(dim).getWritten();
  if (written >= 0)
    return stated;
  SmallVector<Node *> others{graph.constant(1)};
  for (unsigned other : llvm::seq<unsigned>(getRank(op))) {
    if (other == dim)
      continue;
    if (written && getStated(other).getWritten().value_or(0) < 0)
      return nullptr;
    others.push_back(graph.get(getStated(other)));
  }
  Node *count = graph.product(op.getInput1(), 0, getRank(op.getInput1()));
  Node *rest = graph.make(Operator::FloorDiv,
                          {count, graph.make(Operator::Mul, others)});
  return written ? rest
                 : graph.choose(graph.make(Operator::IsNonNegative, stated),
                                stated, rest);
}

static Node *defineBroadcast(FormulaGraph &graph, ArrayRef<Quantity> dims,
                             Operator op) {
  auto get = [&](Quantity dim) { return graph.get(dim); };
  if (dims.size() < 2)
    return dims.empty() ? nullptr : get(dims.front());
  return graph.make(op, llvm::map_to_vector(dims, get));
}

static bool keepsFirstShape(StringRef name) {
  static constexpr StringLiteral sharding[] = {"sharding_constraint", "reshard",
                                               "propagation_barrier",
                                               "data_flow_edge"};
  static constexpr StringLiteral elementwise[] = {
      "acos",       "acosh",
      "asin",       "asinh",
      "atan",       "atanh",
      "bessel_i1e", "conj",
      "cosh",       "digamma",
      "erf",        "erf_inv",
      "erfc",       "is_inf",
      "is_neg_inf", "is_pos_inf",
      "lgamma",     "next_after",
      "polygamma",  "sinh",
      "square",     "constant_like",
      "tan",        "zeta",
      "mulhi",      "_asin_acos_kernel"};
  if (name.consume_front("sdy."))
    return llvm::is_contained(sharding, name);
  return name.consume_front("chlo.") && llvm::is_contained(elementwise, name);
}

static Node *defineUnknownSize(FormulaGraph &graph, StringRef name,
                               OpResult result, unsigned dim) {
  OperandRange operands = result.getOwner()->getOperands();
  if (operands.empty())
    return nullptr;
  // Without the op's attributes, we cannot align operands of other ranks.
  auto isAligned = [&](Value operand) {
    auto type = dyn_cast<RankedTensorType>(operand.getType());
    return type && (!type.getRank() || type.getRank() == getRank(result));
  };
  if (name.starts_with("chlo.broadcast_") && llvm::all_of(operands, isAligned))
    return defineBroadcast(graph, alignDims(operands, result, dim),
                           Operator::Broadcast);
  bool keeps = keepsFirstShape(name) ||
               (name == "chlo.top_k" && dim + 1 < getRank(result));
  return keeps ? graph.size(operands.front(), dim) : nullptr;
}

Node *tlsp::defineSizeByRules(FormulaGraph &graph, OpResult result,
                              unsigned dim) {
  Operation *op = result.getOwner();
  if (!isa<RankedTensorType>(result.getType()))
    return nullptr;
  if (std::string name = graph.flow.symbols.getUnknownName(op); !name.empty())
    return defineUnknownSize(graph, name, result, dim);
  if (auto reshape = dyn_cast<tosa::ReshapeOp>(op); reshape && isAllRanked(op))
    return defineTosaReshape(graph, reshape, dim);
  if (Node *size = defineBroadcast(graph, getBroadcastDims(op, dim),
                                   op->getName().getDialectNamespace() == "tosa"
                                       ? Operator::BroadcastNonEmpty
                                       : Operator::Broadcast))
    return size;
  Definitions definitions(graph, result, dim);
  stateRules(op, definitions);
  return graph.allOf(definitions.found);
}
