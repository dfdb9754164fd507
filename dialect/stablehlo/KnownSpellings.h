// What this version of StableHLO knows. A name that it lacks may be of a newer
// version, unless it is a near miss of one that it has.

#ifndef TENSOR_LSP_DIALECT_STABLEHLO_KNOWNSPELLINGS_H
#define TENSOR_LSP_DIALECT_STABLEHLO_KNOWNSPELLINGS_H

#include "mlir/IR/OperationSupport.h"

namespace tlsp::hlo {

/// Adds the built-in StableHLO, unless the context has another.
void addUnlessPresent(mlir::MLIRContext &context);
bool isBuiltIn(mlir::Dialect *dialect);
/// Whether a name such as `stablehlo.x` or `stablehlo` is the built-in one's.
bool isBuiltInName(llvm::StringRef name, mlir::MLIRContext &context);

/// The full name of the op that `name` is a near miss of, or nothing.
llvm::StringRef findMeantOp(llvm::StringRef name, mlir::MLIRContext &context);

/// The `x` of `#stablehlo.x` or `!stablehlo.x`.
bool isNewerMnemonic(llvm::StringRef mnemonic);
/// A word of an op's or an attribute's own syntax.
bool isNewerKeyword(llvm::StringRef word);
/// Whether `word = ...` belongs to a custom form that the op does not have yet.
bool isNewerClause(llvm::StringRef word, mlir::OperationName op);
/// A key in the `<{...}>` of an op.
bool isNewerProperty(llvm::StringRef key, mlir::OperationName op);

} // namespace tlsp::hlo

#endif
