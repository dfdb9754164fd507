#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_DRAFT_DRAFT_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_DRAFT_DRAFT_H

#include "mlir/IR/PatternMatch.h"
#include <memory>

namespace tlsp {

struct Changes;

/// A private copy of an op to rewrite, which remembers where each of its ops
/// and values came from. The original is never touched. Whoever rewrites the
/// copy does so through a rewriter that reports to `getListener()`.
class Draft {
public:
  /// Copies all of `scope`, which uses no value from outside.
  explicit Draft(mlir::Operation *scope);

  /// Copies an excerpt, in time that follows its size and not the scope's: the
  /// `focus` ops with all inside them, their nearby producers, and the
  /// ancestors and terminators that these need. Scaffolding ops stand for the
  /// rest: they define the values that come from it, and use those it uses.
  Draft(mlir::Operation *scope, llvm::ArrayRef<mlir::Operation *> focus);

  Draft(Draft &&) noexcept;
  Draft &operator=(Draft &&) noexcept;
  ~Draft();

  mlir::Operation *getOriginalRoot() const;
  mlir::Operation *getRoot() const;
  mlir::RewriterBase::Listener *getListener();

  /// The original ops of `originalBlock` that were copied, in order.
  llvm::SmallVector<mlir::Operation *>
  getCopiedOps(mlir::Block *originalBlock) const;
  bool isScaffolding(mlir::Operation *op) const;

  /// The copy of `original`; null once it is erased, or if it was left out.
  mlir::Operation *getCopy(mlir::Operation *original) const;
  /// What stands for `original` now, after all replacements; null if nothing.
  mlir::Value getCurrent(mlir::Value original) const;

  /// The op that `op` is the copy of; null for one that a rewrite made.
  mlir::Operation *getOriginal(mlir::Operation *op) const;
  /// The original that `op` continues, as its copy or by being rebuilt from it
  /// (a pad with a tighter type, the constant that an addition became). Null
  /// for a helper, such as a cast back. No two live ops continue one original.
  mlir::Operation *getPredecessor(mlir::Operation *op) const;
  /// The predecessor, or else the original whose rewriting made `op`.
  mlir::Operation *getOrigin(mlir::Operation *op) const;
  /// The original value that `value` continues, whose name it should bear;
  /// null for a new one. Holds for block arguments and scaffolding too.
  mlir::Value getPredecessor(mlir::Value value) const;

  /// Records a replacement of all uses, which a listener is not told about.
  void noteReplaced(mlir::Value from, mlir::Value to);
  /// Ends one rewrite, whose root descends from `origin`, and tells what it
  /// did. Calling this is optional; it makes origins exact.
  Changes takeChanges(mlir::Operation *origin);
  bool hasChanges() const;

  struct State;

private:
  std::unique_ptr<State> state;
};

} // namespace tlsp

#endif
