#include "server/dump/SectionAliases.h"
#include "llvm/Support/xxhash.h"

using namespace tlsp;
using llvm::StringRef;

void TextHash::add(StringRef bytes) {
  constexpr uint64_t base = 0x9E3779B97F4A7C15;
  for (uint8_t byte : bytes)
    add(TextHash{byte, base});
}

SectionAliases::SectionAliases(StringRef text, const DumpSection &section)
    : text(text) {
  read({section.headerLine.end, section.op.begin});
  read({section.op.end, section.range.end});
}

void SectionAliases::read(Range range) {
  for (Offset at = range.begin; at < range.end;) {
    Range line = takeLine(text, at);
    Lexer lexer(text, line);
    Token name = lexer.next();
    if (name.text == "{-#")
      resources = llvm::xxh3_64bits(
          text.slice(line.begin, range.end).split("#-}").first);
    if ((name.kind != TokenKind::Attribute && name.kind != TokenKind::Type) ||
        !lexer.next().is('='))
      continue;
    Token first = lexer.next();
    Alias alias{{first.begin, line.end}};
    if (startsLocation(text, first)) {
      alias.value.begin = first.end() + 1;
      alias.hash = readLocation(lexer, first);
      alias.value.end = std::max(alias.value.begin, first.begin);
    } else {
      alias.hash = hash(alias.value);
      names[alias.hash.value >> 1] = name.text;
    }
    aliases[name.text] = alias;
  }
}

const SectionAliases::Alias *SectionAliases::find(const Token &token) const {
  if (token.kind != TokenKind::Attribute && token.kind != TokenKind::Type)
    return nullptr;
  auto found = aliases.find(token.text);
  return found == aliases.end() || text.substr(token.end()).starts_with("<")
             ? nullptr
             : &found->second;
}

StringRef SectionAliases::findName(const Alias &other) const {
  return names.lookup(other.hash.value >> 1);
}

void SectionAliases::addTo(TextHash &hash, const Token &token) const {
  constexpr size_t longString = 64;
  if (const Alias *alias = find(token)) {
    hash.add(alias->hash);
  } else if (token.kind == TokenKind::Value || token.kind == TokenKind::Block) {
    hash.add(token.text.take_front());
    hash.add(token.text.split('#').second);
  } else if (token.kind == TokenKind::String &&
             token.text.size() > longString) {
    hash.add(TextHash{llvm::xxh3_64bits(token.text), 3});
  } else {
    hash.add(token.text);
  }
}

TextHash SectionAliases::hash(Range range) const {
  TextHash result;
  Lexer lexer(text, range);
  for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;)
    if (startsLocation(text, token))
      readLocation(lexer, token);
    else
      addTo(result, token);
  return result;
}

TextHash SectionAliases::readLocation(Lexer &lexer, Token &token) const {
  TextHash result;
  lexer.next();
  for (int depth = 1; (token = lexer.next()).kind != TokenKind::End;) {
    depth += token.is('(') - token.is(')');
    if (depth == 0)
      break;
    addTo(result, token);
  }
  return result;
}
