#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_TIGHTENING_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_TIGHTENING_H

#include "dialect/analysis/shapes/CastPlan.h"
#include "dialect/ir/ValueMaps.h"
#include <deque>

namespace tlsp {

using ValueSet = llvm::SetVector<mlir::Value, llvm::SmallVector<mlir::Value, 0>,
                                 DenseValueSet>;

/// A cast whose removal loses nothing that the author wrote on it.
bool isPlainCast(mlir::Operation *op);

/// Works out the tightest types that a set of values can have together, by
/// handing types forward from where they are known until nothing changes. All
/// other values keep theirs.
class Tightening {
public:
  Tightening(ShapeAnalysis &analysis, const ValueSet &members);

  bool changes(mlir::Value value) const {
    return getType(value) != value.getType();
  }
  /// The plan for some values that change, and that none outside depends on.
  CastPlan getPlan(const ValueSet &values) const;

private:
  /// Null for a member that no type has reached yet.
  mlir::Type getType(mlir::Value value) const;
  mlir::Type getNeededType(mlir::OpOperand &use) const;
  void setType(mlir::Value value, mlir::Type type);
  void seed(mlir::Value member);
  void run();
  void passOn(mlir::OpOperand &use);
  void decide(mlir::Operation *op);
  void enqueue(mlir::Operation *op);
  /// Whether the source of `cast` can take the place of its result.
  bool isBypassed(mlir::Operation *cast) const;
  void addUses(CastPlan &plan, mlir::Value value) const;

  ShapeAnalysis &analysis;
  DenseValueMap<mlir::Type> types;
  llvm::DenseMap<mlir::Operation *, Retyping> retypings;
  std::deque<mlir::Value> changedValues;
  std::deque<mlir::Operation *> staleOps;
  llvm::DenseSet<mlir::Operation *> queued;
};

} // namespace tlsp

#endif
