// A guard checks one precondition that one upstream rewrite forgets. Each can
// be deleted alone, with its line in Guards.def, once upstream is mended.

#ifndef TENSOR_LSP_DIALECT_CANONICALIZE_GUARDS_GUARD_H
#define TENSOR_LSP_DIALECT_CANONICALIZE_GUARDS_GUARD_H

#include "dialect/canonicalize/Canonicalizer.h"
#include "mlir/IR/Matchers.h"

namespace tlsp {

struct Guard {
  /// Prefixes of the root's name, with "|" between them; empty for any op.
  llvm::StringLiteral ops;
  /// Likewise for the rewrite's name, without the op's name that it may start
  /// with: "fold" is the op's folder.
  llvm::StringLiteral rewrites;
  /// A Crash or Runaway is never attempted, so `applies` must be exact. Any
  /// other rewrite is a fault only if it then turns out to match, and a fold
  /// only if it replaces its op.
  Fault::Kind kind;
  /// What the rewrite gets wrong; it follows the rewrite's name in a sentence.
  /// If it is empty, the general checks say that.
  llvm::StringLiteral detail;
  bool (*applies)(mlir::Operation *root);
  /// Makes the rewrite rightly, or fails without a change. May be null.
  mlir::LogicalResult (*redo)(mlir::Operation *root,
                              mlir::PatternRewriter &rewriter) = nullptr;
  /// It objects to whatever it cannot prove right. Only a run can then tell
  /// that the stock pass is wrong.
  bool onlyDoubts = false;

  Fault describe(const Rewrite &culprit) const {
    return {kind, culprit, culprit.origin, detail.str(), false};
  }
  bool forbidsAttempt() const {
    return kind == Fault::Kind::Crash || kind == Fault::Kind::Runaway;
  }
};

/// The value of the constant that defines `value`, if it is of that kind.
template <typename AttrT>
AttrT getConstant(mlir::Value value) {
  AttrT attribute;
  return mlir::matchPattern(value, mlir::m_Constant(&attribute)) ? attribute
                                                                 : AttrT();
}

/// Guards go by name where a dialect's header would be slow to compile.
inline bool hasName(mlir::Operation *op, llvm::StringRef name) {
  return op && op->getName().getStringRef() == name;
}

inline mlir::Operation *getProducer(mlir::Value value, llvm::StringRef name) {
  mlir::Operation *op = value.getDefiningOp();
  return hasName(op, name) ? op : nullptr;
}

llvm::ArrayRef<const Guard *> getGuards();
llvm::SmallVector<const Guard *, 1> findGuards(mlir::OperationName op,
                                               llvm::StringRef rewrite);

} // namespace tlsp

#endif
