#ifndef TENSOR_LSP_SERVER_SYNTAX_BRACKETS_H
#define TENSOR_LSP_SERVER_SYNTAX_BRACKETS_H

#include "server/syntax/Lexer.h"
#include "llvm/ADT/SmallVector.h"

namespace tlsp {

inline bool isOpener(const Token &token) {
  return token.is('(') || token.is('[') || token.is('{') || token.is('<');
}
inline bool isCloser(const Token &token) {
  return token.is(')') || token.is(']') || token.is('}') || token.is('>');
}

/// The brackets that are open at some point of any text, outermost first.
class OpenBrackets {
public:
  /// `place` is what `getPlaces` gives for a bracket that this token opens.
  void pass(const Token &token, size_t place = 0) {
    if (isOpener(token)) {
      kinds.push_back(token.text[0]);
      places.push_back(place);
    } else if (size_t match = findMatch(token);
               match != llvm::StringRef::npos) {
      kinds.truncate(match);
      places.truncate(match);
    }
  }

  /// Which of them the token closes, along with those behind it; else `npos`.
  size_t findMatch(const Token &token) const {
    llvm::StringRef open = getKinds();
    // Elsewhere a `>` compares, as in an integer set.
    if (token.is('>'))
      return open.ends_with("<") ? size() - 1 : open.npos;
    if (!isCloser(token))
      return open.npos;
    return open.rfind(token.is(')') ? '(' : token.is(']') ? '[' : '{');
  }

  size_t size() const { return kinds.size(); }
  llvm::StringRef getKinds() const { return {kinds.data(), kinds.size()}; }
  const llvm::SmallVector<size_t> &getPlaces() const { return places; }

private:
  llvm::SmallVector<char, 16> kinds;
  llvm::SmallVector<size_t> places;
};

/// The indices of the brackets that are still open behind `tokens`.
llvm::SmallVector<size_t> findOpenBrackets(const auto &tokens) {
  OpenBrackets open;
  for (size_t index = 0; index < tokens.size(); ++index)
    open.pass(tokens[index], index);
  return open.getPlaces();
}

/// The index of the bracket that closes `tokens[index]`, or else the size.
size_t findCloser(const auto &tokens, size_t index) {
  for (OpenBrackets open; index < tokens.size(); ++index)
    if (open.pass(tokens[index]); open.size() == 0)
      break;
  return index;
}

/// Skips from an opening bracket to its match, and gives the last token
/// skipped.
inline Token skipBrackets(Lexer &lexer, Token token) {
  OpenBrackets open;
  for (Token next = token; next.kind != TokenKind::End; next = lexer.next())
    if (open.pass(token = next); open.size() == 0)
      break;
  return token;
}

} // namespace tlsp

#endif
