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
  Offset at = 0;
  for (const auto &body : statement.bodies) {
    read({at, body->range.begin});
    at = body->range.end;
  }
  read({at, Offset(text.size())});
  return tokens;
}
