#include "server/text/OwnTokens.h"

using namespace tlsp;
using llvm::StringRef;

void tlsp::trackBrackets(char c, llvm::SmallVectorImpl<char> &brackets) {
  StringRef open(brackets.data(), brackets.size());
  switch (c) {
  case '(':
  case '[':
  case '{':
  case '<':
    brackets.push_back(c);
    break;
  case '>':
    // Elsewhere it compares, as in an integer set.
    if (open.ends_with("<"))
      brackets.pop_back();
    break;
  case ')':
  case ']':
  case '}':
    size_t match = open.rfind(c == ')' ? '(' : c == ']' ? '[' : '{');
    if (match != StringRef::npos)
      brackets.truncate(match);
  }
}

llvm::SmallVector<OwnToken, 32> tlsp::getOwnTokens(const Statement &statement,
                                                   StringRef text) {
  return getOwnTokens(statement, text, {0, Offset(text.size())});
}

size_t tlsp::findCloser(llvm::ArrayRef<OwnToken> tokens, size_t open) {
  size_t index = open + 1;
  while (index < tokens.size() && tokens[index].depth > tokens[open].depth)
    ++index;
  return index;
}

llvm::SmallVector<OwnToken, 32> tlsp::getOwnTokens(const Statement &statement,
                                                   StringRef text, Range part) {
  llvm::SmallVector<OwnToken, 32> tokens;
  llvm::SmallVector<char, 16> brackets;
  auto read = [&](Range range) {
    Lexer lexer(text, range);
    for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;) {
      size_t before = brackets.size();
      if (token.text.size() == 1)
        trackBrackets(token.text[0], brackets);
      tokens.push_back({token, unsigned(std::min(before, brackets.size()))});
    }
  };
  Offset at = part.begin;
  for (const auto &body : statement.bodies) {
    if (!part.contains(body->range))
      continue;
    read({at, body->range.begin});
    at = body->range.end;
  }
  read({at, part.end});
  return tokens;
}
