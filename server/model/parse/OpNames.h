#ifndef TENSOR_LSP_SERVER_MODEL_PARSE_OPNAMES_H
#define TENSOR_LSP_SERVER_MODEL_PARSE_OPNAMES_H

#include "mlir/IR/OperationSupport.h"
#include "server/syntax/Boundaries.h"
#include "llvm/ADT/StringMap.h"

namespace tlsp {

/// The ops and dialects of a context. A dialect is loaded when first asked for.
class OpNames : public Vocabulary {
public:
  explicit OpNames(mlir::MLIRContext &context) : context(context) {}

  bool isOp(llvm::StringRef name, llvm::StringRef defaultDialect) override;
  llvm::StringRef getInnerDialect(llvm::StringRef name,
                                  llvm::StringRef defaultDialect) override;

  /// `func.return` for `return`. Takes the quotes off a generic name.
  static std::string getFullName(llvm::StringRef name,
                                 llvm::StringRef defaultDialect);
  bool isDialect(llvm::StringRef name);
  /// Whether a name such as `stablehlo.x` is of our own StableHLO.
  bool isBuiltInStablehlo(llvm::StringRef name);
  /// Whether an op in custom syntax belongs to code that we do not have, rather
  /// than being known or misspelt.
  bool isForeign(llvm::StringRef name, llvm::StringRef defaultDialect);
  /// The same for the head of `#dialect.name` or `!dialect<...>`.
  bool isForeignSymbol(llvm::StringRef head);
  /// The op that `name` would be without a slip in its dialect, or nothing.
  llvm::StringRef suggestDialect(llvm::StringRef name);
  /// The known op that `name` may be a misspelling of, or nothing.
  llvm::StringRef suggest(llvm::StringRef name, llvm::StringRef defaultDialect);
  std::optional<mlir::RegisteredOperationName>
  find(llvm::StringRef name, llvm::StringRef defaultDialect);

private:
  mlir::MLIRContext &context;
  llvm::StringMap<llvm::StringRef> suggestions, dialectSuggestions;
};

} // namespace tlsp

#endif
