// A copy of a module in which some values of one function are bound to sizes.
// A cast leads from each back to its old type, so the copy verifies, and the
// shape analysis tells what follows. The stages in Stages.h do the rest.

#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SPECIALIZE_BOUNDPROGRAM_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SPECIALIZE_BOUNDPROGRAM_H

#include "dialect/analysis/shapes/ShapeAnalysis.h"
#include "dialect/canonicalize/draft/Draft.h"
#include "dialect/ir/ValueMaps.h"
#include "llvm/ADT/SetVector.h"

namespace tlsp {

/// With neither a type nor a number, what is known of the value is carried on.
struct ValueBinding {
  /// Of the original. Only an argument of the function takes a type or number.
  mlir::Value value;
  mlir::Type type;
  std::optional<int64_t> number;
};

/// A stand-in, or an unknown op in generic form.
bool isUnchecked(mlir::Operation *op);

class BoundProgram : private Symbols {
public:
  /// `host` knows the symbols of the original, in which `function` is.
  BoundProgram(mlir::Operation *function, llvm::ArrayRef<ValueBinding> bindings,
               Symbols &host);

  /// Of the copy as it is now; call `forgetAnalysis` after changing that.
  ShapeAnalysis &getAnalysis();
  void forgetAnalysis() { analysis.reset(); }
  /// A size, offset or bound, if it is known.
  std::optional<int64_t> getIndex(mlir::OpFoldResult index);

  /// The private function with a body that `op` calls; otherwise null.
  mlir::Operation *getCallee(mlir::Operation *op);
  /// The calls of a function, unless something else may refer to it too. The
  /// entry has none: its callers have no say in its types.
  std::optional<llvm::SmallVector<mlir::Operation *>>
  findUsers(mlir::Operation *function) override;

  /// Whether anything about it may follow from the bindings.
  bool isReached(mlir::Value value) const { return reached.contains(value); }
  bool readsReached(mlir::Operation *op) const;
  /// Visits the ops of `functions`, parents first, but not those in a branch,
  /// loop or callee that the bindings rule out. `visit` may not change them.
  void walkLive(llvm::function_ref<void(mlir::Operation *)> visit);
  /// For a branch whose condition the bindings decide; otherwise null.
  mlir::Region *findTakenRegion(mlir::Operation *op);

  /// Replaces `op`, and makes a new op that does so its successor in the text.
  void replace(mlir::Operation *op, mlir::ValueRange values);

  Draft draft;
  mlir::IRRewriter rewriter;
  mlir::Operation *const entry;
  /// The entry and what it calls, callers first.
  llvm::SmallVector<mlir::Operation *> functions;
  /// Those that a call leads back to.
  llvm::DenseSet<mlir::Operation *> recursive;

private:
  mlir::Operation *findCallee(mlir::CallOpInterface call) override;
  std::string getUnknownName(mlir::Operation *op) override;

  mlir::Value bind(const ValueBinding &binding);
  void findFunctions();
  void reach(llvm::SmallVector<mlir::Value> values);
  bool neverRuns(mlir::Operation *op);
  /// Each comes after those that dominate it.
  llvm::SmallSetVector<mlir::Block *, 1> findLiveBlocks(mlir::Region &region);

  Symbols &host;
  std::optional<ShapeAnalysis> analysis;
  DenseValueSet reached;
};

} // namespace tlsp

#endif
