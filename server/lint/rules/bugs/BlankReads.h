#ifndef TENSOR_LSP_SERVER_LINT_RULES_BUGS_BLANKREADS_H
#define TENSOR_LSP_SERVER_LINT_RULES_BUGS_BLANKREADS_H

#include "server/lint/rules/bugs/LinearIndex.h"

namespace tlsp {

/// An operand whose contents are used before anything has written them.
struct BlankRead {
  mlir::OpOperand *use;
  /// The use of the blank value itself that leads there, by way of any views.
  mlir::OpOperand *firstUse;
  /// For a buffer, the later reads through other views, or of other elements.
  llvm::SmallVector<mlir::OpOperand *, 0> elsewhere = {};
};

/// `blank` is a tensor or a buffer without contents. A buffer has at most one,
/// the first.
llvm::SmallVector<BlankRead, 1> findBlankReads(mlir::Value blank,
                                               LinearIndices &indices);

} // namespace tlsp

#endif
