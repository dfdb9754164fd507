#include "server/analysis/HiddenCallers.h"
#include "server/model/Document.h"
#include "server/syntax/Lexer.h"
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

static void addWords(StringRef text, DenseSet<uint64_t> &symbols) {
  symbols.insert(getSymbolId(text));
  // A dot or a dash may be part of a name, or end it.
  for (StringRef inner : {"_$", "_$.-"}) {
    auto isInside = [&](char c) { return isAlnum(c) || inner.contains(c); };
    for (StringRef rest = text; !rest.empty();) {
      rest = rest.drop_until(isInside);
      symbols.insert(getSymbolId(rest.take_while(isInside)));
      rest = rest.drop_while(isInside);
    }
  }
}

static bool isGenericOpName(const Token &before, const Token &string,
                            Lexer rest) {
  return (string.startsLine || before.is('=') || before.is('{')) &&
         string.text.contains('.') && rest.nextCode().is('(');
}

DenseSet<uint64_t> findSymbolsInStrings(StringRef text, Range range) {
  DenseSet<uint64_t> symbols;
  if (!range.in(text).contains('"'))
    return symbols;
  Lexer lexer(text, range);
  Token before, beforeThat;
  // Locations name functions all the time, and call none.
  unsigned locationDepth = 0;
  for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;
       beforeThat = std::exchange(before, token)) {
    if (token.is('(') && (locationDepth || before.text == "loc"))
      ++locationDepth;
    else if (token.is(')') && locationDepth)
      --locationDepth;
    if (token.kind == TokenKind::String && !locationDepth &&
        beforeThat.text != "sym_name" && !token.text.starts_with("\"0x") &&
        !isGenericOpName(before, token, lexer))
      addWords(unquote(token.text), symbols);
  }
  return symbols;
}

HiddenCallers::HiddenCallers(const Document &document)
    : isAny(hasStrayCall(document)) {
  StringRef text = document.getText();
  if (!isAny)
    inStrings = findSymbolsInStrings(text, {0, Offset(text.size())});
}

} // namespace tlsp
