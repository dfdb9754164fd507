#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_WATCHEDREWRITER_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_DRIVER_WATCHEDREWRITER_H

#include "dialect/canonicalize/driver/StepRecorder.h"
#include "dialect/canonicalize/driver/Worklist.h"

namespace tlsp {

/// The rewriter that patterns get. It feeds the draft and the worklist, notes
/// what the current rewrite does, and keeps replacements at their old types.
class WatchedRewriter : public mlir::PatternRewriter,
                        mlir::RewriterBase::ForwardingListener {
public:
  WatchedRewriter(Draft &draft, Worklist &worklist);

  /// What was done since the last call.
  Attempt finish(const Rewrite &rewrite, const Snapshot &root);

  void replaceOp(mlir::Operation *op, mlir::ValueRange values) override;
  void replaceOp(mlir::Operation *op, mlir::Operation *newOp) override;
  void eraseOp(mlir::Operation *op) override;
  void eraseBlock(mlir::Block *block) override;
  using PatternRewriter::inlineBlockBefore;
  void inlineBlockBefore(mlir::Block *source, mlir::Block *dest,
                         mlir::Block::iterator before,
                         mlir::ValueRange arguments = {}) override;
  void startOpModification(mlir::Operation *op) override;
  using PatternRewriter::replaceAllUsesWith;
  void replaceAllUsesWith(mlir::Value from, mlir::Value to) override;

  void noteSwap(mlir::Operation *user, mlir::Value value) {
    swaps.emplace_back(user, value);
  }

  /// The last op with a destination that the current rewrite made; may be null.
  mlir::Operation *getNewWriter() const { return newWriter; }

  /// Called with the reason when a pattern gives one.
  std::function<void(std::string)> onRefusal;
  StepRecorder recorder;

private:
  mlir::Value castBack(mlir::Value value, mlir::OpResult replaced);

  void notifyOperationInserted(mlir::Operation *op,
                               InsertPoint previous) override;
  void notifyBlockInserted(mlir::Block *block, mlir::Region *previous,
                           mlir::Region::iterator place) override;
  void notifyOperationModified(mlir::Operation *op) override;
  void notifyOperationErased(mlir::Operation *op) override;
  void notifyMatchFailure(
      mlir::Location location,
      llvm::function_ref<void(mlir::Diagnostic &)> explain) override;

  Draft &draft;
  Worklist &worklist;
  /// The value being swapped into operands right now.
  mlir::Value swappingIn;
  mlir::Operation *newWriter = nullptr;
  llvm::SmallPtrSet<mlir::Operation *, 4> edited;
  llvm::SmallVector<std::pair<mlir::Operation *, mlir::Value>, 4> swaps;
  llvm::SmallVector<mlir::Operation *, 4> released;
  llvm::SmallVector<mlir::Operation *, 0> castsBack;
  std::string typeMismatch;
};

} // namespace tlsp

#endif
