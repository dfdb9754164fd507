// Most formulas rest only on earlier ones, and are evaluated once. Those that
// rest on themselves, through a loop or recursion, go to MLIR's dataflow solver
// until they reach a fixed point.

#include "dialect/analysis/shapes/FormulaGraph.h"
#include "mlir/Analysis/DataFlowFramework.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace tlsp;
using Operator = Node::Op;

static Extent combine(Operator op, const Extent &a, const Extent &b) {
  switch (op) {
  case Operator::AllOf:
    return a.meet(b);
  case Operator::Add:
    return a.plus(b);
  case Operator::Mul:
    return a.times(b);
  case Operator::WrappingAdd:
    return a.wrappingPlus(b);
  case Operator::WrappingMul:
    return a.wrappingTimes(b);
  case Operator::Min:
    return a.minimum(b);
  case Operator::Max:
    return a.maximum(b);
  case Operator::FloorDiv:
    return a.floorDiv(b);
  case Operator::CeilDiv:
    return a.ceilDiv(b);
  case Operator::Mod:
    return a.modulo(b);
  default:
    return a.join(b);
  }
}

static Extent evaluateFormula(const Node &node) {
  if (node.op == Operator::Inferred)
    return inferSize(node);
  Extent extent = node.operands.front()->extent;
  if (node.op == Operator::AtMost && !extent.isEmpty())
    return Extent::between(Extent::noMin, extent.getMax());
  if (node.op == Operator::Step && !extent.isListed() && extent.getMax() >= 0)
    return extent.meet(Extent::atLeast(0));
  for (const Node *operand : node.operands.drop_front())
    extent = combine(node.op, extent, operand->extent);
  return extent;
}

static Extent evaluate(const Node &node) {
  static const Extent sizes = Extent::atLeast(0);
  Extent extent = evaluateFormula(node);
  bool isSize = node.isWhole && node.quantity.kind == Quantity::Kind::Size;
  return isSize ? extent.meet(sizes) : extent;
}

static Node *findSharedLeader(Node &node) {
  Node *shared = nullptr;
  for (Node *operand : node.operands) {
    Node *leader = operand->leader;
    if (!leader || leader == &node)
      continue;
    if (shared && shared != leader)
      return &node;
    shared = leader;
  }
  // A value inside a region has no name outside it.
  if (shared && (!shared->isWhole ||
                 !shared->quantity.value.getParentRegion()->isAncestor(
                     node.quantity.value.getParentRegion())))
    return &node;
  return shared;
}

static Node *findLeader(Node &node) {
  if (node.op == Operator::AnyOf)
    return findSharedLeader(node);
  if (node.op != Operator::AllOf)
    return &node;
  // Of several equal operands, follow the one that says it all.
  Node *followed = nullptr;
  for (Node *operand : node.operands)
    if (operand->isWhole && (!followed || (followed->extent != node.extent &&
                                           operand->extent == node.extent)))
      followed = operand;
  return followed ? followed->leader : &node;
}

namespace {

struct NodeAnchor : GenericLatticeAnchorBase<NodeAnchor, Node *> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(NodeAnchor)
  using Base::Base;

  Location getLoc() const override {
    return getValue()->quantity.value.getLoc();
  }
  void print(raw_ostream &os) const override {
    os << getValue()->quantity.value;
  }
};

/// The extent lives in the node; this tracks who reads it.
struct NodeState : AnalysisState {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(NodeState)
  using AnalysisState::AnalysisState;

  void print(raw_ostream &os) const override { os << node->extent.describe(); }

  Node *node = nullptr;
  SmallVector<NodeState *, 1> readers;
  unsigned changes = 0;
  bool isStale = true;
};

class CycleAnalysis : public DataFlowAnalysis {
public:
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(CycleAnalysis)

  CycleAnalysis(DataFlowSolver &solver, ArrayRef<Node *> cycle)
      : DataFlowAnalysis(solver), cycle(cycle) {
    registerAnchorKind<NodeAnchor>();
  }

  LogicalResult initialize(Operation *) override {
    for (Node *node : cycle) {
      NodeState *state = getState(node);
      ProgramPoint *point = getPoint(node->quantity.value);
      state->node = node;
      statesAt[point].push_back(state);
      for (Node *operand : node->operands)
        if (!operand->isSolved) {
          NodeState *read = getState(operand);
          read->readers.push_back(state);
          addDependency(read, point);
        }
    }
    for (Node *node : cycle)
      update(*getState(node));
    return success();
  }

  LogicalResult visit(ProgramPoint *point) override {
    for (NodeState *state : statesAt[point])
      update(*state);
    return success();
  }

private:
  /// Enough to list the few sizes that a loop may switch between.
  static constexpr unsigned changesBeforeWidening = 6;

  NodeState *getState(Node *node) {
    return getOrCreate<NodeState>(getLatticeAnchor<NodeAnchor>(node));
  }

  ProgramPoint *getPoint(Value value) {
    if (Operation *op = value.getDefiningOp())
      return getProgramPointAfter(op);
    return getProgramPointBefore(value.getParentBlock());
  }

  void update(NodeState &state) {
    if (!std::exchange(state.isStale, false))
      return;
    Node &node = *state.node;
    // Every cycle passes through a choice, so only those need to give up.
    bool givesUp =
        state.changes >= changesBeforeWidening &&
        (node.op == Operator::AnyOf || node.op == Operator::AnyOfCalls);
    Extent before = node.extent;
    Node *leaderBefore = node.leader;
    node.extent =
        givesUp ? before.widen(evaluate(node)) : before.join(evaluate(node));
    node.leader = givesUp ? &node : findLeader(node);
    if (node.extent == before && node.leader == leaderBefore)
      return;
    ++state.changes;
    for (NodeState *reader : state.readers)
      reader->isStale = true;
    propagateIfChanged(&state, ChangeResult::Change);
  }

  ArrayRef<Node *> cycle;
  DenseMap<ProgramPoint *, SmallVector<NodeState *, 1>> statesAt;
};

struct Demand {
  FormulaGraph *graph;
  Node *root;
};

/// The unsolved nodes that a demand reaches. A node is expanded when first met.
struct DemandTraits {
  using NodeRef = std::pair<FormulaGraph *, Node *>;
  struct Pair {
    FormulaGraph *graph;
    NodeRef operator()(Node *node) const { return {graph, node}; }
  };
  using ChildIteratorType = llvm::mapped_iterator<Node *const *, Pair>;

  static NodeRef getEntryNode(Demand demand) {
    return {demand.graph, demand.root};
  }
  static ArrayRef<Node *> getChildren(NodeRef ref) {
    auto [graph, node] = ref;
    if (node->op == Operator::Pending)
      graph->expand(*node);
    return node->isSolved ? ArrayRef<Node *>() : node->operands;
  }
  // NOLINTBEGIN(readability-identifier-naming)
  static ChildIteratorType child_begin(NodeRef ref) {
    return {getChildren(ref).begin(), Pair{ref.first}};
  }
  static ChildIteratorType child_end(NodeRef ref) {
    return {getChildren(ref).end(), Pair{ref.first}};
  }
  // NOLINTEND(readability-identifier-naming)
};

} // namespace

static void solveCycle(ArrayRef<Node *> cycle) {
  DataFlowSolver solver;
  solver.load<CycleAnalysis>(cycle);
  Value any = cycle.front()->quantity.value;
  (void)solver.initializeAndRun(any.getParentBlock()->getParentOp());
  for (Node *node : cycle) {
    node->isSolved = true;
    if (!node->leader)
      node->leader = node;
  }
}

/// Solves a node whose operands are solved.
static void settle(Node &node) {
  if (node.isSolved)
    return;
  node.extent = evaluate(node);
  node.leader = findLeader(node);
  node.isSolved = true;
}

void tlsp::solve(FormulaGraph &graph, Node &root) {
  if (root.op == Operator::Pending)
    graph.expand(root);
  // The common case, when values are asked about in the order of the text.
  if (root.isSolved ||
      llvm::all_of(root.operands, std::mem_fn(&Node::isSolved)))
    return settle(root);
  using Components = llvm::scc_iterator<Demand, DemandTraits>;
  for (auto it = Components::begin({&graph, &root}); !it.isAtEnd(); ++it) {
    if (it.hasCycle())
      solveCycle(llvm::to_vector(llvm::make_second_range(*it)));
    else
      settle(*(*it).front().second);
  }
}
