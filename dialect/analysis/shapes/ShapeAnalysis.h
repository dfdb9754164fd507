// What the sizes, ranks, strides and offsets of values are at run time, beyond
// what their types say. The IR must verify, and not change meanwhile. Nothing
// is computed before it is asked for, and nothing twice.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_SHAPEANALYSIS_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_SHAPEANALYSIS_H

#include "dialect/analysis/shapes/Flow.h"
#include "dialect/analysis/shapes/symbolic/InputSizes.h"
#include "dialect/ir/ValueMaps.h"

namespace tlsp {

/// Why a cast fails whenever it is reached.
struct CastFailure {
  /// Of the cast's source.
  Quantity quantity;
  Extent actual, demanded;
};

/// Numbers for some of a function's inputs.
using SizeBinding = llvm::DenseMap<const SizeSymbol *, int64_t>;

class ShapeAnalysis {
public:
  /// See `Flow` for `opened`.
  explicit ShapeAnalysis(Symbols &symbols, mlir::Operation *opened = nullptr)
      : flow(symbols, opened), graph(flow), inputs(graph, pool),
        solver(graph, pool, inputs) {}

  /// For an answer in constant time: leaves what is far away unknown.
  void lookOnlyNearby() { graph.formulaBudget = 256; }
  /// For formulas in every function of a module: takes just a few steps into
  /// its callers, and solves each callee once, in terms of its own arguments.
  void keepToSubject() {
    graph.afarBudget = 32;
    flow.linksCallees = false;
  }
  /// For the only analysis of a module: follows calls without limit.
  void lookEverywhere() {
    flow.maxFunctions = flow.maxCallingFunctions = SIZE_MAX;
  }

  /// Lets `getNumber` rest on formulas, and so on what they take for granted.
  void trustFormulas() { usesFormulas = true; }

  /// Nothing unless it always is one number.
  std::optional<int64_t> getNumber(Quantity quantity);
  Extent getExtent(Quantity quantity) { return getSolved(quantity).extent; }
  /// The earliest other quantity in scope that it always equals.
  std::optional<Quantity> findEqual(Quantity quantity);
  /// The few quantities that its extent comes from, nearest first.
  llvm::SmallVector<Quantity> findOrigins(Quantity quantity);

  /// The type of `value`, with a number for each `?` that always is one.
  mlir::Type getTightType(mlir::Value value);
  /// For one that an earlier analysis has found, to spare the search for it.
  void giveTightType(mlir::Value value, mlir::Type type) {
    tightTypes[value] = type;
  }
  /// Nothing unless there is proof. `cast` is a tensor.cast or memref.cast.
  std::optional<CastFailure> findFailure(mlir::Operation *cast);

  /// A size, an integer or an element, in terms of the inputs of the functions
  /// whose callers are unknown. It is never null, but may be `lost`. It takes
  /// it that no size overflows, and that JAX's shape assertions hold; the
  /// numbers that those compare have formulas that assume nothing.
  const Formula *getFormula(Quantity quantity);
  /// For a formula that is known by other means, to spare the search for it.
  void giveFormula(Quantity quantity, const Formula *formula) {
    solver.give(quantity, formula);
  }
  /// Whether they are one number wherever both are in scope.
  bool areEqual(Quantity a, Quantity b) {
    return getFormula(a) == getFormula(b);
  }
  /// "b * t + 5" or "dim(%x, 0)", with `getName` for `%x`. Empty if it is too
  /// long.
  std::string print(const Formula &formula,
                    llvm::function_ref<std::string(mlir::Value)> getName);

  /// The symbols in the sizes and integers that `function` takes. JAX's have a
  /// `name`.
  llvm::SmallVector<const SizeSymbol *> getInputs(mlir::Operation *function);
  /// Adds to `binding` what makes `quantity` equal to `number`. False if that
  /// cannot be, or if it leaves more than one input open.
  bool bind(SizeBinding &binding, Quantity quantity, int64_t number);
  /// Nothing if it rests on a symbol that is not bound.
  std::optional<int64_t> evaluate(const Formula *formula,
                                  const SizeBinding &binding);

  FormulaPool &getPool() { return pool; }
  Flow &getFlow() { return flow; }
  const Node &getSolved(Quantity quantity);

private:
  Extent getDemandedStride(mlir::Operation *cast, unsigned dim);
  const Formula *substitute(const Formula *formula, const SizeBinding &binding);

  Flow flow;
  FormulaGraph graph;
  FormulaPool pool;
  InputSizes inputs;
  SymbolicSolver solver;
  DenseValueMap<mlir::Type> tightTypes;
  bool usesFormulas = false;
};

} // namespace tlsp

#endif
