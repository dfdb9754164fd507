// What the sizes, ranks, strides and offsets of values are at run time, beyond
// what their types say. The IR must verify, and not change meanwhile. Nothing
// is computed before it is asked for, and nothing twice.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_SHAPEANALYSIS_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_SHAPEANALYSIS_H

#include "dialect/analysis/shapes/Flow.h"
#include "dialect/analysis/shapes/FormulaGraph.h"

namespace tlsp {

/// Why a cast fails whenever it is reached.
struct CastFailure {
  /// Of the cast's source.
  Quantity quantity;
  Extent actual, demanded;
};

class ShapeAnalysis {
public:
  /// See `Flow` for `opened`.
  explicit ShapeAnalysis(Symbols &symbols, mlir::Operation *opened = nullptr)
      : flow(symbols, opened), graph(flow) {}

  /// For an answer in constant time: leaves what is far away unknown.
  void lookOnlyNearby() { graph.formulaBudget = 256; }

  Extent getExtent(Quantity quantity) { return getSolved(quantity).extent; }
  /// The earliest other quantity in scope that it always equals.
  std::optional<Quantity> findEqual(Quantity quantity);
  /// The few quantities that its extent comes from, nearest first.
  llvm::SmallVector<Quantity> findOrigins(Quantity quantity);

  /// The type of `value`, with a number for each `?` that always is one.
  mlir::Type getTightType(mlir::Value value);
  /// Nothing unless there is proof. `cast` is a tensor.cast or memref.cast.
  std::optional<CastFailure> findFailure(mlir::Operation *cast);

  Flow &getFlow() { return flow; }
  const Node &getSolved(Quantity quantity);

private:
  Extent getDemandedStride(mlir::Operation *cast, unsigned dim);

  Flow flow;
  FormulaGraph graph;
};

} // namespace tlsp

#endif
