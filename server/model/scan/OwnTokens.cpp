#include "server/model/scan/OwnTokens.h"

using namespace tlsp;
using llvm::StringRef;

llvm::SmallVector<OwnToken, 32> tlsp::getOwnTokens(const Statement &statement,
                                                   StringRef text) {
  return getOwnTokens(statement, text, {0, Offset(text.size())});
}

llvm::SmallVector<OwnToken, 32> tlsp::getOwnTokens(const Statement &statement,
                                                   StringRef text, Range part) {
  llvm::SmallVector<OwnToken, 32> tokens;
  OpenBrackets brackets;
  auto read = [&](Range range) {
    Lexer lexer(text, range);
    for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;) {
      size_t before = brackets.size();
      brackets.pass(token);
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
