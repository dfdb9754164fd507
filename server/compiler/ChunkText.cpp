#include "server/compiler/ChunkText.h"
#include "server/edit/TextEdits.h"
#include "server/syntax/Brackets.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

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

/// For each `%name: type` in a list, what is between the type and the `,` or
/// `)` behind it: a location, or nothing.
static StringMap<Range> findArgumentLocations(StringRef head) {
  StringMap<Range> found;
  Lexer lexer(head);
  for (Token name; (name = lexer.nextCode()).kind != TokenKind::End;) {
    if (name.kind != TokenKind::Value || !Lexer(lexer).nextCode().is(':'))
      continue;
    Lexer rest = lexer;
    Token token = rest.nextCode();
    Range location;
    for (bool isLocated = false;
         token.kind != TokenKind::End && token.kind != TokenKind::Value &&
         !token.is(',') && !token.is(')');
         token = rest.nextCode()) {
      isLocated |= token.text == "loc";
      location.end =
          (isOpener(token) ? skipBrackets(rest, token) : token).end();
      if (!isLocated)
        location.begin = location.end;
    }
    if (token.is(',') || token.is(')'))
      found[name.text] = location;
  }
  return found;
}

std::string keepArgumentLocations(StringRef written, StringRef merged) {
  if (findTrailingLocations(written).empty())
    return merged.str();
  StringMap<Range> old = findArgumentLocations(written);
  std::vector<TextEdit> edits;
  for (const auto &[name, location] : findArgumentLocations(merged))
    if (location.empty())
      edits.push_back({location, old.lookup(name).in(written).str()});
  sort(edits, [](auto &a, auto &b) { return a.range < b.range; });
  return applyEdits(merged, edits);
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
