// Most formulas rest only on earlier ones, and are evaluated once. Those that
// rest on themselves, through a loop or recursion, go to MLIR's dataflow solver
// until they reach a fixed point.

#include "dialect/analysis/shapes/FormulaGraph.h"
#include "mlir/Analysis/DataFlowFramework.h"
#include "llvm/ADT/SCCIterator.h"

using namespace mlir;
using namespace tlsp;
using Operator = Node::Op;

static Extent broadcast(const Extent &a, const Extent &b) {
  if (a.isEmpty() || b.isEmpty())
    return {};
  if (a.getConstant() == 1 || b.getConstant() == 1)
    return a.getConstant() == 1 ? b : a;
  if (a.contains(1) == b.contains(1))
    return a.contains(1) ? a.join(b) : a.meet(b);
  return a.contains(1) ? b : a;
}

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
  case Operator::Quotient:
    return a.floorDiv(b);
  case Operator::CeilDiv:
    return a.ceilDiv(b);
  case Operator::Mod:
  case Operator::Remainder:
    return a.modulo(b);
  case Operator::Broadcast:
  case Operator::BroadcastNonEmpty:
    return broadcast(a, b);
  case Operator::Narrow:
    return a.meet(b) == a ? a : b;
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
  if ((node.op == Operator::Unsigned || node.op == Operator::UnsignedSize) &&
      extent.getMin() < 0)
    return Extent::any();
  if (node.op == Operator::IsNonNegative && !extent.isEmpty())
    return Extent::between(extent.getMin() >= 0, extent.getMax() >= 0);
  if (node.op == Operator::IsZero && !extent.isEmpty())
    return Extent::between(extent.getConstant() == 0, extent.contains(0));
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
  Node *root;
  function_ref<ArrayRef<Node *>(Node &)> getInputs;
  function_ref<bool(Node &)> isSolved;
};

struct Demanded : std::pair<const Demand *, Node *> {
  using pair::pair;
};

} // namespace

/// Nodes are visited in about the order of their making, and so is this table.
template <>
struct llvm::DenseMapInfo<Demanded> {
  using Address = DenseMapInfo<Node *>;
  static Demanded getEmptyKey() { return {nullptr, Address::getEmptyKey()}; }
  static Demanded getTombstoneKey() {
    return {nullptr, Address::getTombstoneKey()};
  }
  static unsigned getHashValue(Demanded key) { return key.second->id; }
  static bool isEqual(Demanded a, Demanded b) { return a.second == b.second; }
};

namespace {

/// The unsolved nodes that a demand reaches.
struct DemandTraits {
  using NodeRef = Demanded;
  struct Pair {
    const Demand *demand;
    NodeRef operator()(Node *node) const { return {demand, node}; }
  };
  using ChildIteratorType = llvm::mapped_iterator<Node *const *, Pair>;

  static NodeRef getEntryNode(const Demand &demand) {
    return {&demand, demand.root};
  }
  static ArrayRef<Node *> getChildren(NodeRef ref) {
    auto [demand, node] = ref;
    return demand->isSolved(*node) ? ArrayRef<Node *>()
                                   : demand->getInputs(*node);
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

void tlsp::solveInOrder(Node &root,
                        function_ref<ArrayRef<Node *>(Node &)> getInputs,
                        function_ref<bool(Node &)> isSolved,
                        function_ref<void(Node &)> solveNode,
                        function_ref<void(ArrayRef<Node *>)> solveCycle) {
  if (isSolved(root))
    return;
  // The common case, when values are asked about in the order of the text.
  if (llvm::all_of(getInputs(root),
                   [&](Node *input) { return isSolved(*input); }))
    return solveNode(root);
  Demand demand{&root, getInputs, isSolved};
  using Components = llvm::scc_iterator<Demand, DemandTraits>;
  for (auto it = Components::begin(demand); !it.isAtEnd(); ++it) {
    if (it.hasCycle())
      solveCycle(llvm::to_vector(llvm::make_second_range(*it)));
    else if (Node &node = *(*it).front().second; !isSolved(node))
      solveNode(node);
  }
}

void tlsp::solve(FormulaGraph &graph, Node &root) {
  auto getInputs = [&](Node &node) {
    if (node.op == Operator::Pending)
      graph.expand(node);
    return node.operands;
  };
  auto solveNode = [](Node &node) {
    // To expand a node may be to solve it.
    if (std::exchange(node.isSolved, true))
      return;
    node.extent = evaluate(node);
    node.leader = findLeader(node);
  };
  solveInOrder(root, getInputs, std::mem_fn(&Node::isSolved), solveNode,
               solveCycle);
}
