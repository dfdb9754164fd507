// What a statement says, set against what the IR around it says. Both the
// wording of an error and its repairs start from these.

#ifndef TENSOR_LSP_SERVER_LINT_MISTAKES_DISAGREEMENTS_H
#define TENSOR_LSP_SERVER_LINT_MISTAKES_DISAGREEMENTS_H

#include "server/model/Document.h"

namespace tlsp {

/// The value of a use that states another type than its definition; else null.
mlir::Value findMistyped(const Document &document, NameRef use);

/// The function that a `func.return` leaves or a `func.call` calls.
struct Contract {
  Statement *function;
  /// What it wants of the op.
  mlir::TypeRange operands, results;
};
std::optional<Contract> findContract(const Document &document,
                                     Statement &statement);

/// Whether it is written as a linalg op that takes `outs`.
bool takesOuts(const Document &document, const Statement &statement);

/// Runs `work`, which asks MLIR about an invalid op, unless that has killed a
/// process before. `purpose` tells such tasks on one statement apart.
void askAboutInvalid(const Document &document, const Statement &statement,
                     llvm::StringRef purpose, llvm::function_ref<void()> work);

} // namespace tlsp

#endif
