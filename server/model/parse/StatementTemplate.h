// Most statements of a model differ from an earlier one only in their numbers:
// the sizes of their tensors, and a constant's value. Functions differ in their
// names too. For the ops whose parsers pass those through, the prototype of the
// first is a template for the rest.

#ifndef TENSOR_LSP_SERVER_MODEL_PARSE_STATEMENTTEMPLATE_H
#define TENSOR_LSP_SERVER_MODEL_PARSE_STATEMENTTEMPLATE_H

#include "server/model/parse/Prototype.h"
#include <optional>

namespace tlsp {

/// What sets a statement apart from its template.
struct Numbers {
  /// Each ordinary size, once, in the order of the text.
  using Sizes = llvm::SmallVector<int64_t, 6>;
  Sizes sizes;
  /// Whether it is a constant of one number, and that number if it has a point.
  bool hasLiteral = false;
  std::optional<double> value;

  /// A function's name, which points into the text.
  llvm::StringRef symbol;

  bool empty() const { return sizes.empty() && !value && symbol.empty(); }
};

/// By the op's name as written.
bool mayHaveTemplate(llvm::StringRef opName, llvm::StringRef defaultDialect);

/// Copies a statement's text piece by piece, from behind its op's name, and
/// takes its numbers out. Sizes that are equal stay so in the copy.
class Denumberer {
public:
  Denumberer(llvm::SmallVectorImpl<char> &out, llvm::StringRef opName)
      : out(out), wantsLiteral(opName == "arith.constant" ||
                               opName == "stablehlo.constant"),
        wantsSymbol(opName == "func.func") {}

  void add(llvm::StringRef piece);
  /// Null if the text may have a number that was not found.
  Numbers *getNumbers() { return isPlain ? &numbers : nullptr; }

private:
  bool takeLiteral(llvm::StringRef &text);
  bool takeSymbol(llvm::StringRef text);
  bool takeSizes(llvm::StringRef &text);
  bool takeAll(llvm::StringRef text);

  llvm::SmallVectorImpl<char> &out;
  Numbers numbers;
  bool wantsLiteral, wantsSymbol, isPlain = true;
  /// What is in braces is an attribute or a region, and stays as it is.
  int braces = 0;
};

/// Whether a `Variation` of it gives what MLIR's parser would.
bool canBeTemplate(const Prototype &prototype, const Numbers &numbers);

/// Turns the numbers of a template into those of one statement.
class Variation {
public:
  Variation(Numbers::Sizes templateSizes, Numbers own)
      : templateSizes(std::move(templateSizes)), own(std::move(own)) {}

  /// Tells the statements of one template apart, in any process.
  uint64_t hash() const;
  mlir::Type resize(mlir::Type type);
  /// Makes a copy of the prototype's op the statement's, but for its operands.
  void apply(mlir::Operation *op);

private:
  Numbers::Sizes templateSizes;
  Numbers own;
  /// An op's types repeat, and interning one is slow.
  llvm::SmallVector<std::pair<mlir::Type, mlir::Type>, 3> resized;
};

} // namespace tlsp

#endif
