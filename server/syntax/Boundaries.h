// White space means nothing to MLIR, so where a statement starts and whether a
// brace opens a region are guessed from the tokens around. The parser has the
// last word: the model mends a wrong guess when a statement does not parse.

#ifndef TENSOR_LSP_SERVER_SYNTAX_BOUNDARIES_H
#define TENSOR_LSP_SERVER_SYNTAX_BOUNDARIES_H

#include "server/syntax/Lexer.h"

namespace tlsp {

/// What the scanner needs to know about ops.
class Vocabulary {
public:
  virtual ~Vocabulary() = default;
  virtual bool isOp(llvm::StringRef name, llvm::StringRef defaultDialect) = 0;
  /// The default dialect in the regions of an op in custom syntax.
  virtual llvm::StringRef getInnerDialect(llvm::StringRef name,
                                          llvm::StringRef defaultDialect) = 0;
};

/// The default dialect in the regions of an op that we do not know.
inline constexpr llvm::StringLiteral unknownDialect = "?";

/// A token with what comes before and after it.
struct Surroundings {
  llvm::StringRef text;
  const Token &previous;
  const Token &token;
  /// Stands just behind `token`.
  const Lexer &rest;
  Vocabulary &vocabulary;
  llvm::StringRef defaultDialect;
  /// The statement that the token may continue, for the first two questions.
  Offset statementBegin = 0;
  llvm::StringRef opName;

  /// Whether the token starts a statement, all brackets being closed.
  bool startsStatement() const;
  /// Whether it surely does, though a bracket is still open.
  bool startsStatementInBrackets() const;
  /// Whether the token, a brace, opens a region with something in it.
  /// `defaultDialect` is the one that would hold inside.
  bool opensBody() const;
  /// Whether it starts `#name =` or `!name =`.
  bool startsAlias() const;
  /// Whether it starts IR, in a log that also holds other output.
  bool startsDumpedStatement() const;
};

} // namespace tlsp

#endif
