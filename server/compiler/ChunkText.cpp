#include "server/compiler/ChunkText.h"
#include "server/syntax/Brackets.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tlsp {

std::vector<Range> findTrailingLocations(StringRef text) {
  std::vector<Range> found;
  if (!text.contains("loc"))
    return found;
  Lexer lexer(text);
  for (Token previous, token; (token = lexer.nextCode()).kind != TokenKind::End;
       previous = token) {
    if (token.text != "loc" || !Lexer(lexer).nextCode().is('('))
      continue;
    Offset begin = token.begin;
    token = skipBrackets(lexer, lexer.nextCode());
    if (previous.text.size() != 1 ||
        !StringRef("=,([<:").contains(previous.text))
      found.push_back({begin, token.end()});
  }
  return found;
}

std::string blankLocations(StringRef text) {
  std::string blanked = text.str();
  for (Range range : findTrailingLocations(text))
    std::replace_if(&blanked[range.begin], &blanked[range.end],
                    std::not_fn(isLineBreak), ' ');
  return blanked;
}

std::string blankMarks(StringRef text) {
  std::string blanked = text.str();
  if (text.starts_with(byteOrderMark))
    blanked.replace(0, byteOrderMark.size(), byteOrderMark.size(), ' ');
  if (!text.contains("// ---") && !text.contains("expected-"))
    return blanked;
  Lexer lexer(text);
  for (Token token; (token = lexer.next()).kind != TokenKind::End;)
    if (token.kind == TokenKind::Comment)
      std::replace(&blanked[token.begin], &blanked[token.end()], '-', ' ');
  return blanked;
}

bool hasCode(StringRef text) {
  return Lexer(text).nextCode().kind != TokenKind::End;
}

bool isCastName(StringRef opName) {
  return any_of(split(opName.substr(opName.rfind('.') + 1), '_'),
                [](StringRef word) {
                  return word.equals_insensitive("cast") || word == "convert";
                });
}

bool mentionsCast(StringRef text) {
  if (!text.contains("ast") && !text.contains("convert"))
    return false;
  Lexer lexer(text);
  for (Token previous, token; (token = lexer.nextCode()).kind != TokenKind::End;
       previous = token)
    if (previous.is('=') && token.kind != TokenKind::Symbol &&
        isCastName(token.text.trim('"')))
      return true;
  return false;
}

} // namespace tlsp
