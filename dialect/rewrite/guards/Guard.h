// A guard checks one precondition that one upstream rewrite forgets. Each can
// be deleted alone, with its line in Guards.cpp, once upstream is mended.

#ifndef TENSOR_LSP_DIALECT_REWRITE_GUARDS_GUARD_H
#define TENSOR_LSP_DIALECT_REWRITE_GUARDS_GUARD_H

#include "dialect/rewrite/Canonicalizer.h"

namespace tlsp {

struct Guard {
  /// Prefixes of the root's name and of the rewrite's. A rewrite of "fold"
  /// means the op's folder, and an empty prefix matches everything.
  llvm::StringLiteral op, rewrite;
  /// A Crash or Runaway is never attempted, so `applies` must be exact. Any
  /// other rewrite is a fault only if it then turns out to match.
  Fault::Kind kind;
  /// What the rewrite gets wrong; it follows the rewrite's name in a sentence.
  llvm::StringLiteral detail;
  bool (*applies)(mlir::Operation *root);
  /// Makes the rewrite rightly, or fails without a change. May be null.
  mlir::LogicalResult (*redo)(mlir::Operation *root,
                              mlir::PatternRewriter &rewriter) = nullptr;

  Fault describe(const Rewrite &culprit) const {
    return {kind, culprit, culprit.origin, detail.str(), false};
  }
  bool forbidsAttempt() const {
    return kind == Fault::Kind::Crash || kind == Fault::Kind::Runaway;
  }
};

llvm::SmallVector<const Guard *, 1> findGuards(mlir::OperationName op,
                                               llvm::StringRef rewrite);

} // namespace tlsp

#endif
