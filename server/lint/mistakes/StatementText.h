// The tokens and written types of one statement, whether or not it parses.

#ifndef TENSOR_LSP_SERVER_LINT_MISTAKES_STATEMENTTEXT_H
#define TENSOR_LSP_SERVER_LINT_MISTAKES_STATEMENTTEXT_H

#include "server/model/Document.h"
#include "server/model/scan/OwnTokens.h"

namespace tlsp {

struct WrittenType {
  Range range;
  mlir::Type type;
};

/// All offsets are the document's.
class StatementText {
public:
  StatementText(const Document &document, Statement &statement);

  static constexpr size_t none = SIZE_MAX;

  /// The first token from `from` on that is outside all brackets and says this.
  size_t find(llvm::StringRef spelling, size_t from = 0) const;
  /// The bracket that closes token `index`; `none` if there is no such thing.
  size_t findCloser(size_t index) const;
  /// The inside of `keyword(...)`.
  std::optional<Range> findList(llvm::StringRef keyword) const;
  /// The op's name without the quotes of the generic form.
  Range getBareName() const;
  /// Where its text ends, but for a trailing `loc(...)`.
  Offset getEnd() const;

  /// Null if it is no attribute. A type gives a TypeAttr.
  mlir::Attribute parse(Range range) const;
  /// Those of its operands and results: none that is part of an attribute or of
  /// another type.
  llvm::SmallVector<WrittenType> findTypes() const;
  llvm::SmallVector<WrittenType> findTypes(Range within) const;
  /// The uses of values, in the order of the text.
  llvm::SmallVector<NameRef> findOperands() const;

  const Document &document;
  Statement &statement;
  llvm::SmallVector<OwnToken, 32> tokens;
};

} // namespace tlsp

#endif
