#include "dialect/analysis/shapes/symbolic/SymbolicSolver.h"
#include "dialect/analysis/shapes/Flow.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace tlsp;
using Operator = Node::Op;
using Kind = Factor::Kind;
using Ref = FormulaPool::Ref;

static bool isMerge(const Node &node) {
  return node.op == Operator::AnyOf || node.op == Operator::AnyOfCalls;
}

/// Null unless the node is a number of the result of a call.
static CallOpInterface getCall(const Node &node) {
  return node.op == Operator::AnyOfCalls
             ? node.quantity.value.getDefiningOp<CallOpInterface>()
             : nullptr;
}

static Operation *getFunction(Value value) {
  Region *region = value.getParentRegion();
  return region ? region->getParentOfType<FunctionOpInterface>() : nullptr;
}

static Operation *getCallee(const Node &result) {
  return getFunction(result.operands.front()->quantity.value);
}

SymbolicSolver::State &SymbolicSolver::getState(const Node &node) {
  if (node.id >= states.size())
    states.resize(node.id + 1);
  return states[node.id];
}

ArrayRef<Node *> SymbolicSolver::getInputs(Node &node) {
  if (node.op == Operator::Pending)
    graph.expand(node);
  if (node.op == Operator::AtMost || node.op == Operator::Step ||
      node.op == Operator::Inferred)
    return {};
  CallOpInterface call = getCall(node);
  if (!call && !node.condition)
    return node.operands;
  SmallVector<Node *, 0> &inputs = widerInputs[&node];
  if (!inputs.empty())
    return inputs;
  llvm::append_range(inputs, node.operands);
  if (node.condition) {
    inputs.push_back(node.condition);
    return inputs;
  }
  // A callee that may have other callers does not lead back to this one.
  for (auto [argument, passed] : llvm::zip(
           getCallee(node)->getRegion(0).getArguments(), call.getArgOperands()))
    if (graph.flow.getSources(argument).empty())
      for (Quantity quantity : getOpenQuantities(passed))
        inputs.push_back(graph.get(quantity));
  return inputs;
}

Ref SymbolicSolver::giveUp(Node &node, const SizeSymbol *cause) {
  tlsp::solve(graph, node);
  if (std::optional<int64_t> number = node.extent.getConstant())
    if (Ref formula = pool.constant(*number))
      return formula;
  if (!node.isWhole)
    return nullptr;
  return pool.symbol({.quantity = node.quantity, .cause = cause}, node.extent);
}

Ref SymbolicSolver::evaluateLeaf(Node &node) {
  if (node.isWhole && isFunctionArgument(node.quantity.value) &&
      !node.extent.getConstant())
    if (Ref input = source.findInput(node.quantity))
      return input;
  return node.op == Operator::Given || node.op == Operator::Inferred
             ? giveUp(node)
             : nullptr;
}

bool SymbolicSolver::isNonNegative(Node &node) {
  if (pool.isNonNegative(get(&node)))
    return true;
  tlsp::solve(graph, node);
  return !node.extent.isEmpty() && node.extent.getMin() >= 0;
}

/// A hash, rather than a size, which may well wrap around.
static bool hasHugeCoefficient(Ref formula) {
  return !formula->getConstant() &&
         llvm::any_of(formula->terms, [](const Formula::Term &term) {
           return !llvm::isInt<31>(term.coefficient);
         });
}

Ref SymbolicSolver::narrow(const Node &node) {
  Ref formula = get(node.operands[0]);
  const Extent &range = node.operands[1]->extent;
  if (!formula || formula->bounds.meet(range) == formula->bounds)
    return formula;
  bool isWide = range.getMax() >= INT32_MAX && !formula->getConstant() &&
                !hasHugeCoefficient(formula);
  return isWide && (range.getMin() < 0 || pool.isNonNegative(formula))
             ? formula
             : nullptr;
}

Ref SymbolicSolver::combine(const Node &node, Ref a, Ref b) {
  switch (node.op) {
  case Operator::Add:
  case Operator::WrappingAdd:
    return pool.add(a, b);
  case Operator::Mul:
  case Operator::WrappingMul:
    return pool.multiply(a, b);
  case Operator::Min:
    return pool.apply(Kind::Min, {a, b});
  case Operator::Max:
    return pool.apply(Kind::Max, {a, b});
  case Operator::FloorDiv:
    return pool.apply(Kind::FloorDiv, {a, b});
  case Operator::CeilDiv:
    return pool.negate(pool.apply(Kind::FloorDiv, {pool.negate(a), b}));
  case Operator::Mod:
    return pool.apply(Kind::Mod, {a, b});
  case Operator::Broadcast:
  case Operator::BroadcastNonEmpty:
    return pool.broadcast(a, b, node.op == Operator::Broadcast);
  default:
    bool floors = node.quantity.value.getType().isIndex() &&
                  isNonNegative(*node.operands[0]) &&
                  isNonNegative(*node.operands[1]);
    if (node.op == Operator::Quotient)
      return pool.apply(floors ? Kind::FloorDiv : Kind::Quotient, {a, b});
    return pool.apply(floors ? Kind::Mod : Kind::Remainder, {a, b});
  }
}

Ref SymbolicSolver::evaluateArithmetic(const Node &node) {
  Ref formula = get(node.operands.front());
  for (const Node *operand : node.operands.drop_front())
    formula = combine(node, formula, get(operand));
  bool wraps =
      node.op == Operator::WrappingAdd || node.op == Operator::WrappingMul;
  if (!formula || !wraps || formula->getConstant())
    return formula;
  auto isHuge = [&](const Node *operand) {
    const Extent &bounds = get(operand)->bounds;
    return bounds.getMin() > INT32_MAX || bounds.getMax() < INT32_MIN;
  };
  return hasHugeCoefficient(formula) || llvm::any_of(node.operands, isHuge)
             ? nullptr
             : formula;
}

/// Of formulas that are equally long, the one in the earliest inputs is shown.
static auto getPlace(Ref formula) {
  std::pair<unsigned, unsigned> last;
  for (const SizeSymbol *symbol : formula->getSymbols())
    if (auto argument = dyn_cast<BlockArgument>(symbol->quantity.value))
      last = std::max(last, {argument.getArgNumber(), symbol->quantity.dim});
  return last;
}

/// Null where the operands contradict each other, so that one mistake is not
/// found again in all that follows.
Ref SymbolicSolver::pickBest(const Node &node) {
  auto getRank = [&](const Node *operand) {
    Ref formula = get(operand);
    // To keep to what a loop carries is to show that the loop keeps it.
    return std::tuple(bool(formula->lost), !formula->getConstant(),
                      !getState(*operand).isInCycle, formula->weight,
                      getPlace(formula));
  };
  const Node *best = nullptr;
  for (const Node *operand : node.operands) {
    if (!get(operand) || (best && get(operand) == get(best)))
      continue;
    if (best && pool.areNeverEqual(get(best), get(operand)))
      return nullptr;
    if (!best || getRank(operand) < getRank(best))
      best = operand;
  }
  return best ? get(best) : nullptr;
}

Ref SymbolicSolver::merge(const Node &node) {
  Ref first = get(node.operands.front());
  if (llvm::all_of(node.operands,
                   [&](const Node *other) { return get(other) == first; }))
    return first;
  if (!node.condition)
    return nullptr;
  // A condition is of use only if it rests on sizes, here or in some caller.
  Ref condition = get(node.condition);
  if (llvm::any_of(condition->getSymbols(), [](const SizeSymbol *symbol) {
        return !symbol->isInput && !isFunctionArgument(symbol->quantity.value);
      }))
    return nullptr;
  return pool.apply(Kind::Select, {condition, first, get(node.operands[1])});
}

Node *SymbolicSolver::findPassed(const Node &result, const SizeSymbol &symbol) {
  Value value = symbol.quantity.value;
  if (!isFunctionArgument(value) || getFunction(value) != getCallee(result))
    return nullptr;
  unsigned number = cast<BlockArgument>(value).getArgNumber();
  OperandRange passed = getCall(result).getArgOperands();
  return number < passed.size() ? graph.get(symbol.quantity.of(passed[number]))
                                : nullptr;
}

/// What callers do not agree on is a symbol in the callee, and each call puts
/// its own formula in place of that.
Ref SymbolicSolver::leaveCall(Node &node, Ref returned) {
  Operation *callee = getCallee(node);
  auto isLocal = [&](const SizeSymbol *symbol) {
    return getFunction(symbol->quantity.value) == callee;
  };
  if (!returned || llvm::none_of(returned->getSymbols(), isLocal))
    return returned;
  const SizeSymbol *cause = nullptr;
  Ref formula = pool.replace(returned, [&](const SizeSymbol &symbol, Ref own) {
    if (!isLocal(&symbol))
      return own;
    Node *passed = findPassed(node, symbol);
    if (passed && getState(*passed).isSolved)
      return get(passed);
    cause = symbol.cause ? symbol.cause : &symbol;
    return Ref();
  });
  return formula ? formula : giveUp(node, cause);
}

Ref SymbolicSolver::evaluate(Node &node) {
  if (getInputs(node).empty())
    return evaluateLeaf(node);
  Ref first = get(node.operands.front());
  switch (node.op) {
  case Operator::AllOf:
    return pickBest(node);
  case Operator::AnyOf:
  case Operator::AnyOfCalls:
    return getCall(node) ? leaveCall(node, merge(node)) : merge(node);
  case Operator::Narrow:
    return narrow(node);
  case Operator::Unsigned:
    return isNonNegative(*node.operands.front()) ? first : nullptr;
  case Operator::UnsignedSize:
    return first && first->bounds.getMax() >= 0 ? first : nullptr;
  case Operator::IsNonNegative:
    return pool.apply(Kind::IsNonNegative, first);
  case Operator::IsZero:
    return pool.apply(Kind::IsZero, first);
  default:
    return evaluateArithmetic(node);
  }
}

void SymbolicSolver::settle(Node &node, Ref formula) {
  if (node.isWhole) {
    if (Ref stated = source.findStated(node.quantity))
      formula = stated;
    if (formula && node.quantity.kind == Quantity::Kind::Size)
      formula =
          formula->bounds.getMax() < 0 ? nullptr : pool.preferFloors(formula);
    if (!formula)
      formula = giveUp(node);
  }
  State &state = getState(node);
  state.formula = formula;
  state.isSolved = true;
}

/// Nodes that rest on each other, through a loop or through calls of one
/// function. Each round guesses that a merge keeps the first formula to reach
/// it, solves every node once, and gives up the merges for which that was
/// wrong.
class SymbolicSolver::Cycle {
public:
  Cycle(SymbolicSolver &solver, ArrayRef<Node *> nodes)
      : solver(solver), nodes(nodes) {
    readers.reserve(nodes.size());
    missing.reserve(nodes.size());
    for (Node *node : nodes)
      solver.getState(*node).isInCycle = true;
    for (Node *node : nodes)
      for (Node *input : solver.getInputs(*node))
        if (!isSolved(input))
          readers[input].push_back(node);
  }

  void solve() {
    constexpr unsigned maxRounds = 12;
    for (unsigned round = 1;; ++round) {
      runRound();
      SmallVector<Node *> wrong;
      llvm::copy_if(guessed, std::back_inserter(wrong), [&](Node *node) {
        return solver.merge(*node) != solver.get(node) &&
               !solver.source.findStated(node->quantity);
      });
      if (wrong.empty())
        break;
      // A wrong guess of an argument spoils the results of all calls, and so
      // other guesses that would be right.
      auto isArgument = [](Node *node) {
        return node->op == Operator::AnyOfCalls;
      };
      if (llvm::any_of(wrong, isArgument))
        llvm::erase_if(wrong, std::not_fn(isArgument));
      abandoned.insert_range(wrong);
      if (round == maxRounds)
        abandoned.insert_range(llvm::make_filter_range(nodes, mayGuess));
    }
    for (Node *node : nodes)
      solver.getState(*node).isInCycle = false;
  }

private:
  static bool mayGuess(const Node *node) {
    return isMerge(*node) && !node->condition && !getCall(*node);
  }
  bool isSolved(const Node *node) { return solver.getState(*node).isSolved; }

  void settle(Node *node, Ref formula) {
    solver.settle(*node, formula);
    for (Node *reader : readers[node]) {
      if (--missing[reader] == 0)
        ready.push_back(reader);
      if (mayGuess(reader))
        guesses.emplace_back(reader, node);
    }
    llvm::append_range(ready, waiting.lookup(node));
  }

  /// A call's result needs the operands that the callee's formula names.
  bool waitsForOperand(Node *node) {
    Ref returned = getCall(*node) ? solver.merge(*node) : nullptr;
    if (!returned)
      return false;
    for (const SizeSymbol *symbol : returned->getSymbols())
      if (Node *passed = solver.findPassed(*node, *symbol);
          passed && !isSolved(passed) && solver.getState(*passed).isInCycle) {
        waiting[passed].push_back(node);
        return true;
      }
    return false;
  }

  void startRound() {
    guessed.clear();
    waiting.clear();
    for (Node *node : nodes)
      solver.getState(*node).isSolved = false;
    for (Node *node : nodes) {
      ArrayRef<Node *> inputs = solver.getInputs(*node);
      auto solved = [&](const Node *input) { return isSolved(input); };
      missing[node] = inputs.size() - llvm::count_if(inputs, solved);
      if (const auto *entry = llvm::find_if(inputs, solved);
          entry != inputs.end() && mayGuess(node))
        guesses.emplace_back(node, *entry);
    }
    for (Node *node : nodes)
      if (abandoned.contains(node))
        settle(node, nullptr);
  }

  void runRound() {
    startRound();
    const auto *unreached = nodes.begin();
    while (true) {
      if (!ready.empty()) {
        Node *node = ready.pop_back_val();
        if (!isSolved(node) && !waitsForOperand(node))
          settle(node, solver.evaluate(*node));
      } else if (!guesses.empty()) {
        auto [node, entry] = guesses.front();
        guesses.pop_front();
        if (isSolved(node))
          continue;
        guessed.push_back(node);
        settle(node, solver.get(entry));
      } else if (unreached == nodes.end()) {
        return;
      } else if (Node *node = *unreached++; !isSolved(node)) {
        settle(node, nullptr);
      }
    }
  }

  SymbolicSolver &solver;
  ArrayRef<Node *> nodes;
  DenseMap<Node *, SmallVector<Node *, 2>> readers, waiting;
  DenseMap<Node *, size_t> missing;
  DenseSet<Node *> abandoned;
  SmallVector<Node *> ready, guessed;
  /// A merge, and an operand of it that is solved.
  std::deque<std::pair<Node *, Node *>> guesses;
};

const Formula *SymbolicSolver::solve(Quantity quantity) {
  solveInOrder(
      *graph.get(quantity), [&](Node &node) { return getInputs(node); },
      [&](Node &node) { return getState(node).isSolved; },
      [&](Node &node) { settle(node, evaluate(node)); },
      [&](ArrayRef<Node *> cycle) { Cycle(*this, cycle).solve(); });
  return get(graph.get(quantity));
}

void SymbolicSolver::give(Quantity quantity, const Formula *formula) {
  if (State &state = getState(*graph.get(quantity)); !state.isSolved)
    state = {.formula = formula, .isSolved = true};
}
