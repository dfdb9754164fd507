#include "server/lint/HiddenCallers.h"
#include "server/model/Document.h"
#include "server/text/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace tlsp {

bool hasStrayCall(const Document &document) {
  return any_of(document.getProblems(), [&](const Problem &problem) {
    Statement *statement = problem.statement;
    if (!statement)
      return false;
    size_t symbols = 0;
    for (Name &name : statement->names) {
      if (name.kind != Name::Kind::Symbol)
        continue;
      ++symbols;
      if (name.role == Name::Role::Use &&
          !document.findDefinition({statement, &name}))
        return true;
    }
    return !symbols &&
           statement->getOpNameRange().in(document.getText()).ends_with("call");
  });
}

static std::string unescape(StringRef text) {
  std::string bytes;
  for (size_t at; (at = text.find('\\')) < text.size() - 1 && !text.empty();) {
    bytes += text.take_front(at);
    text = text.drop_front(at + 1);
    uint8_t byte;
    bool isHex =
        text.size() > 1 && tryGetHexFromNibbles(text[0], text[1], byte);
    bytes += isHex            ? char(byte)
             : text[0] == 'n' ? '\n'
             : text[0] == 't' ? '\t'
                              : text[0];
    text = text.drop_front(isHex ? 2 : 1);
  }
  return bytes += text;
}

void HiddenCallers::addWords(StringRef text) {
  words.insert(text);
  // A dot or a dash may be part of a name, or end it.
  for (StringRef inner : {"_$", "_$.-"}) {
    auto isInside = [&](char c) { return isAlnum(c) || inner.contains(c); };
    for (StringRef rest = text; !rest.empty();) {
      rest = rest.drop_until(isInside);
      words.insert(rest.take_while(isInside));
      rest = rest.drop_while(isInside);
    }
  }
}

HiddenCallers::HiddenCallers(const Document &document)
    : isAny(hasStrayCall(document)) {
  StringRef text = document.getText();
  if (isAny || !text.contains('"'))
    return;
  Lexer lexer(text);
  Token before, beforeThat;
  // Locations name functions all the time, and call none.
  unsigned locationDepth = 0;
  for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;
       beforeThat = std::exchange(before, token)) {
    if (token.is('(') && (locationDepth || before.text == "loc"))
      ++locationDepth;
    else if (token.is(')') && locationDepth)
      --locationDepth;
    bool isEscapedSymbol =
        token.kind == TokenKind::Symbol && token.text.contains('\\');
    bool isMention = token.kind == TokenKind::String && !locationDepth &&
                     beforeThat.text != "sym_name" &&
                     !token.text.starts_with("\"0x") &&
                     !Lexer(lexer).nextCode().is('(');
    if (isEscapedSymbol || isMention)
      addWords(unescape(
          token.text.split('"').second.drop_back(!isUnclosedString(token))));
  }
}

} // namespace tlsp
