// The symbols for what a function gets from outside. An export from JAX names
// them: its entry function works `b` out from the sizes of its arguments,
// asserts that the other sizes agree, and passes `b` on under that name.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_SYMBOLIC_INPUTSIZES_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_SYMBOLIC_INPUTSIZES_H

#include "dialect/analysis/shapes/symbolic/SymbolicSolver.h"

namespace tlsp {

class InputSizes : public SizeSource {
public:
  InputSizes(FormulaGraph &graph, FormulaPool &pool);

  const Formula *findInput(Quantity quantity) override;
  const Formula *findStated(Quantity quantity) override;
  /// The formula in names of a size that the checks read as it is given. Null
  /// for any other symbol.
  const Formula *findNamed(const SizeSymbol &symbol);

private:
  using Key = std::pair<mlir::Value, unsigned>;
  class Equations;

  /// Each input as a symbol of its own, with nothing assumed.
  struct Unrelated : SizeSource {
    explicit Unrelated(FormulaPool &pool) : pool(pool) {}
    const Formula *findInput(Quantity quantity) override;

    FormulaPool &pool;
    llvm::DenseMap<Key, const Formula *> symbols;
  };

  void readFunction(mlir::Block &entry);

  FormulaGraph &graph;
  FormulaPool &pool;
  Unrelated unrelated;
  SymbolicSolver checks;
  llvm::DenseSet<mlir::Block *> read;
  /// The sizes of arguments, and the integers that are stated.
  llvm::DenseMap<Key, const Formula *> sizes, integers;
};

} // namespace tlsp

#endif
