#ifndef TENSOR_LSP_DIALECT_EVALUATE_COUNTEREXAMPLE_H
#define TENSOR_LSP_DIALECT_EVALUATE_COUNTEREXAMPLE_H

#include "mlir/IR/Value.h"
#include <string>
#include <vector>

namespace tlsp {

/// Inputs on which a change of the IR changes what it computes.
struct Counterexample {
  struct Input {
    mlir::Value value;
    /// "3", "[1.0, nan]", or for a large one "a tensor<8x64xf32>".
    std::string text;
  };

  std::vector<Input> inputs;
  /// 0 if it does not matter.
  int64_t vscale = 0;
  /// The value that differs, or the memref whose memory does. It is null if the
  /// difference is in an effect, or if the program becomes undefined.
  mlir::Value result;
  /// What of it differs: "", "the shape of", "element [1, 2] of". Without a
  /// result, this stands alone.
  std::string part;
  std::string before, after;
  /// A file whose @main prints the difference; empty if the inputs cannot be
  /// written as constants.
  std::string reproducer;
};

/// "with %a = 3 and %b = 10, %r is 1, and it becomes 0". `getName` gives an
/// empty name for a value that has none; it is never given a null one.
std::string
describeCounterexample(const Counterexample &example,
                       llvm::function_ref<std::string(mlir::Value)> getName);

/// The reproducer under a comment that says what it shows; empty if there is
/// none.
std::string printReproducer(const Counterexample &example,
                            llvm::StringRef rewrite);

} // namespace tlsp

#endif
