// A model repeats a few forms of op on a few symbolic shapes. For a pass over
// all of its ops in order, this carries the formulas of the first of each over
// to the others, which then need no node and no rule.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_SYMBOLIC_REPEATEDOPS_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_SYMBOLIC_REPEATEDOPS_H

#include "dialect/analysis/shapes/ShapeAnalysis.h"
#include "dialect/ir/ValueMaps.h"

namespace tlsp {

class RepeatedOps {
public:
  explicit RepeatedOps(ShapeAnalysis &analysis) : analysis(analysis) {}

  /// Calls `accepts`, unless it has accepted an op that is like this one in all
  /// but its place.
  void visit(mlir::Operation *op, llvm::function_ref<bool()> accepts);

private:
  /// The formulas of a value's open quantities. Equal lists are at one address.
  using List = llvm::ArrayRef<const Formula *>;
  struct Example {
    mlir::Operation *op = nullptr;
    llvm::SmallVector<const void *, 3> operands;
    llvm::SmallVector<List, 1> results;
  };

  /// Nothing if a formula is lost.
  std::optional<List> getList(mlir::Value value);
  /// False if the formulas do not say all that the op may read of its operands.
  bool describeOperands(mlir::Operation *op, Example &example);

  ShapeAnalysis &analysis;
  llvm::BumpPtrAllocator allocator;
  llvm::DenseSet<List> knownLists;
  DenseValueMap<std::optional<List>> lists;
  llvm::DenseMap<llvm::hash_code, Example> examples;
};

} // namespace tlsp

#endif
