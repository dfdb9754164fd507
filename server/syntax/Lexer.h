#ifndef TENSOR_LSP_SERVER_SYNTAX_LEXER_H
#define TENSOR_LSP_SERVER_SYNTAX_LEXER_H

#include "server/syntax/Range.h"
#include <optional>

namespace tlsp {

enum class TokenKind : uint8_t {
  End,
  Comment,
  /// A bare identifier, dots included.
  Word,
  /// A digit and the letters, digits and dots after it, such as `4x8xf32`.
  Number,
  /// Ends with its line if it is not closed.
  String,
  /// `%x` or `%x#1`.
  Value,
  /// `^x`.
  Block,
  /// `@x` or `@"x"`.
  Symbol,
  /// `#x` or `#dialect.x`.
  Attribute,
  /// `!x` or `!dialect.x`.
  Type,
  /// One byte, or one of `->`, `<=`, `//`, `{-#` and `#-}`.
  Punctuation,
};

struct Token {
  TokenKind kind = TokenKind::End;
  /// Whether only white space comes before it on its line.
  bool startsLine = false;
  Offset begin = 0;
  llvm::StringRef text;

  Offset end() const { return begin + text.size(); }
  Range range() const { return {begin, end()}; }
  bool is(char punctuation) const {
    return text.size() == 1 && text[0] == punctuation;
  }
};

/// Cuts any bytes into tokens, and never fails. Copy it to look ahead.
class Lexer {
public:
  Lexer(llvm::StringRef text, Range range);
  explicit Lexer(llvm::StringRef text)
      : Lexer(text, {0, Offset(text.size())}) {}

  Token next();
  /// The next token that is not a comment.
  Token nextCode() {
    Token token = next();
    while (token.kind == TokenKind::Comment)
      token = next();
    return token;
  }
  /// If a shape such as `<4x?xf32>` comes right next, skips it and gives its
  /// last token. Most tokens of a model are in one.
  std::optional<Token> skipShape();

private:
  const char *skipString(const char *at) const;
  bool isInDialectSymbol(const char *slashes, const char *lineEnd) const;
  const char *skipWhile(const char *at, uint8_t characterClass) const;

  const char *base, *cursor, *limit;
  bool atLineStart;
};

/// Also a quoted symbol.
bool isUnclosedString(const Token &token);
/// The bytes of a string token, or a bare word as it is.
std::string unquote(llvm::StringRef token);

inline constexpr llvm::StringLiteral byteOrderMark = "\xEF\xBB\xBF";

inline bool isLineBreak(char c) { return c == '\n' || c == '\r'; }

/// Whether only white space comes before `offset` on its line.
bool startsLine(llvm::StringRef text, Offset offset);
/// The start of the line that holds `offset`, behind any byte order mark.
Offset findLineStart(llvm::StringRef text, Offset offset);
/// The line break after `offset`, or the end of the text.
Offset findLineEnd(llvm::StringRef text, Offset offset);
/// The white space that begins the line of `offset`.
llvm::StringRef getIndent(llvm::StringRef text, Offset offset);
/// The first line break of the text; "\n" if it has none.
llvm::StringRef getLineBreak(llvm::StringRef text);

/// Equal for two spellings of one name: `%x` and `%x#1`, `@a` and `@"\61"`.
uint64_t getNameId(llvm::StringRef spelling);
/// The id of `@name`, for the name's own bytes.
uint64_t getSymbolId(llvm::StringRef name);

} // namespace tlsp

#endif
