// Runs a whole program, for `tensor-lsp run`.

#ifndef TENSOR_LSP_DIALECT_EVALUATE_RUNFUNCTION_H
#define TENSOR_LSP_DIALECT_EVALUATE_RUNFUNCTION_H

#include "mlir/IR/Operation.h"
#include <optional>
#include <string>

namespace tlsp {

struct RunFailure {
  /// The op at which the run ended.
  mlir::Operation *op;
  std::string message;
};

/// One unit is an op or an element.
inline constexpr int64_t defaultRunFuel = 100'000'000;

/// Whether `input` is a constant that can be an argument of this type. The
/// elements of a memref are given as those of a tensor.
bool isInputFor(mlir::Attribute input, mlir::Type type);

/// Writes what the function prints, and then each result as an attribute on a
/// line of its own. The function and its callees must verify.
std::optional<RunFailure> runFunction(mlir::Operation *function,
                                      llvm::ArrayRef<mlir::Attribute> inputs,
                                      llvm::raw_ostream &out,
                                      int64_t fuel = defaultRunFuel);

} // namespace tlsp

#endif
