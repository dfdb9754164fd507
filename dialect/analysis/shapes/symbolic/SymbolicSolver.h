// Solves the formula graph in symbols, as `solve` does in extents. It takes it
// that arithmetic on sizes in 32 bits or more does not overflow.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_SYMBOLIC_SYMBOLICSOLVER_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_SYMBOLIC_SYMBOLICSOLVER_H

#include "dialect/analysis/shapes/FormulaGraph.h"
#include "dialect/analysis/shapes/symbolic/Formula.h"

namespace tlsp {

/// The formulas that do not come from the graph. Null is none.
class SizeSource {
public:
  virtual ~SizeSource() = default;
  /// For a number that a function gets from unknown callers.
  virtual const Formula *findInput(Quantity quantity) = 0;
  /// One that takes the place of what the graph gives.
  virtual const Formula *findStated(Quantity) { return nullptr; }
};

class SymbolicSolver {
public:
  SymbolicSolver(FormulaGraph &graph, FormulaPool &pool, SizeSource &source)
      : graph(graph), pool(pool), source(source) {}

  /// Never null: at worst it is a symbol of its own.
  const Formula *solve(Quantity quantity);
  /// Does nothing if it is solved already.
  void give(Quantity quantity, const Formula *formula);

private:
  using Ref = FormulaPool::Ref;
  class Cycle;

  struct State {
    /// Null for a part of a formula that says nothing exact.
    Ref formula = nullptr;
    bool isSolved = false, isInCycle = false;
  };

  State &getState(const Node &node);
  Ref get(const Node *node) { return getState(*node).formula; }
  llvm::ArrayRef<Node *> getInputs(Node &node);
  /// The operand of a call that a callee's symbol stands for, if any.
  Node *findPassed(const Node &result, const SizeSymbol &symbol);

  void settle(Node &node, Ref formula);
  Ref evaluate(Node &node);
  Ref evaluateLeaf(Node &node);
  Ref evaluateArithmetic(const Node &node);
  Ref combine(const Node &node, Ref a, Ref b);
  Ref narrow(const Node &node);
  Ref pickBest(const Node &node);
  Ref merge(const Node &node);
  Ref leaveCall(Node &node, Ref returned);
  Ref giveUp(Node &node, const SizeSymbol *cause = nullptr);
  bool isNonNegative(Node &node);

  FormulaGraph &graph;
  FormulaPool &pool;
  SizeSource &source;
  /// By the nodes' ids.
  std::deque<State> states;
  /// For the nodes that rest on more than their operands.
  llvm::DenseMap<const Node *, llvm::SmallVector<Node *, 0>> widerInputs;
};

} // namespace tlsp

#endif
