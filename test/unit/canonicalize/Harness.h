#ifndef TENSOR_LSP_TEST_UNIT_CANONICALIZE_HARNESS_H
#define TENSOR_LSP_TEST_UNIT_CANONICALIZE_HARNESS_H

#include "dialect/canonicalize/Canonicalizer.h"
#include "mlir/IR/BuiltinOps.h"
#include <gmock/gmock.h>

namespace tlsp {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Kind = Fault::Kind;

mlir::MLIRContext &getContext();
Canonicalizer &getCanonicalizer();
std::string print(mlir::Operation *op);

/// A module that MLIR's own parser read.
class Input {
public:
  explicit Input(llvm::StringRef text);

  mlir::Operation *getModule() const { return module.get(); }
  /// The `index`-th op of that name.
  mlir::Operation *find(llvm::StringRef name, unsigned index = 0) const;
  mlir::Operation *getFunction() const { return find("func.func"); }

private:
  mlir::OwningOpRef<mlir::ModuleOp> module;
};

/// A canonicalized module. Making one checks that the original is untouched,
/// that the result parses and verifies, and that a second run changes nothing.
struct Outcome {
  explicit Outcome(llvm::StringRef source,
                   const CanonicalizeOptions &options = {});

  bool isUnchanged() const { return text == print(input.getModule()); }
  /// Each as "name: repaired" or "name: left out".
  std::vector<std::string> describeFaults(Kind kind) const;

  Input input;
  Canonicalized result;
  std::string text;
};

/// What `mlir-opt --canonicalize` prints.
std::string canonicalizeAsStock(llvm::StringRef source);

} // namespace tlsp

#endif
