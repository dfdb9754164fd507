#include "server/syntax/Lexer.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"
#include <array>
#include <cstring>

using namespace tlsp;
using llvm::StringRef;

namespace {
enum : uint8_t {
  Digit = 1,
  Letter = 2,
  InWord = 4,
  InName = 8,
  Space = 16,
  InShape = 32
};

constexpr std::array<uint8_t, 256> classes = [] {
  std::array<uint8_t, 256> table{};
  for (int c = '0'; c <= '9'; ++c)
    table[c] = Digit | InWord | InName | InShape;
  for (int c = 'a'; c <= 'z'; ++c)
    table[c] = table[c - 'a' + 'A'] = Letter | InWord | InName | InShape;
  table['?'] = InShape;
  table['_'] = Letter | InWord | InName;
  table['$'] = table['.'] = InWord | InName;
  table['-'] = InName;
  table[' '] = table['\t'] = table['\n'] = table['\r'] = table[0] = Space;
  return table;
}();

} // namespace

static bool hasClass(char c, uint8_t mask) {
  return classes[uint8_t(c)] & mask;
}

static const char *findByte(const char *at, const char *limit, char byte) {
  const void *found = std::memchr(at, byte, limit - at);
  return found ? static_cast<const char *>(found) : limit;
}

/// Searches a window at a time, so that a text without one of the two bytes is
/// not read to its end for each line.
static const char *findLineBreak(const char *at, const char *limit) {
  while (at < limit) {
    const char *stop = at + std::min<ptrdiff_t>(limit - at, 4096);
    at = findByte(at, findByte(at, stop, '\n'), '\r');
    if (at != stop)
      break;
  }
  return at;
}

Lexer::Lexer(StringRef text, Range range)
    : base(text.data()), cursor(base + range.begin), limit(base + range.end),
      atLineStart(startsLine(text, range.begin)) {
  if (range.begin == 0 && range.in(text).starts_with(byteOrderMark))
    cursor += byteOrderMark.size();
}

const char *Lexer::skipWhile(const char *at, uint8_t characterClass) const {
  while (at < limit && hasClass(*at, characterClass))
    ++at;
  return at;
}

const char *Lexer::skipString(const char *at) const {
  while (true) {
    const char *quote = findByte(at, limit, '"');
    const char *lineBreak = findLineBreak(at, quote);
    if (lineBreak != quote || quote == limit)
      return lineBreak;
    const char *escapes = quote;
    while (escapes > at && escapes[-1] == '\\')
      --escapes;
    at = quote + 1;
    if ((quote - escapes) % 2 == 0)
      return at;
  }
}

/// MLIR sees no comment in `#dialect.url<https://host>`.
bool Lexer::isInDialectSymbol(const char *slashes, const char *lineEnd) const {
  if (findByte(slashes, lineEnd, '>') == lineEnd)
    return false;
  int depth = 0;
  for (const char *at = slashes; at-- > base && !isLineBreak(*at);) {
    depth += *at == '>' && (at == base || at[-1] != '-');
    if (*at != '<' || depth-- > 0)
      continue;
    depth = 0;
    while (at > base && hasClass(at[-1], InName))
      --at;
    if (at > base && (at[-1] == '#' || at[-1] == '!'))
      return true;
  }
  return false;
}

Token Lexer::next() {
  for (; cursor < limit && hasClass(*cursor, Space); ++cursor)
    atLineStart |= isLineBreak(*cursor);

  const char *start = cursor;
  auto finish = [&](TokenKind kind, const char *end) {
    Token token{kind, atLineStart, Offset(start - base),
                StringRef(start, end - start)};
    cursor = end;
    atLineStart = false;
    return token;
  };
  if (start >= limit)
    return finish(TokenKind::End, start);

  const char *rest = start + 1;
  auto follows = [&](StringRef text) {
    return StringRef(rest, limit - rest).starts_with(text);
  };
  auto skipName = [&] {
    bool numbered = rest < limit && hasClass(*rest, Digit);
    return skipWhile(rest, numbered ? Digit : InName);
  };
  switch (*start) {
  case '"':
    return finish(TokenKind::String, skipString(rest));
  case '%': {
    const char *end = skipName();
    const char *hash = end;
    while (hash < limit && *hash == ' ')
      ++hash;
    if (limit - hash > 1 && *hash == '#' && hasClass(hash[1], Digit))
      end = skipWhile(hash + 1, Digit);
    return finish(TokenKind::Value, end);
  }
  case '^':
    return finish(TokenKind::Block, skipName());
  case '@':
    return finish(TokenKind::Symbol, follows("\"") ? skipString(rest + 1)
                                                   : skipWhile(rest, InWord));
  case '#':
    if (follows("-}"))
      return finish(TokenKind::Punctuation, rest + 2);
    return finish(TokenKind::Attribute, skipName());
  case '!':
    return finish(TokenKind::Type, skipName());
  case '/':
    if (!follows("/"))
      break;
    if (const char *end = findLineBreak(rest, limit);
        atLineStart || !isInDialectSymbol(start, end))
      return finish(TokenKind::Comment, end);
    return finish(TokenKind::Punctuation, rest + 1);
  case '-':
    return finish(TokenKind::Punctuation, rest + follows(">"));
  case '<':
    return finish(TokenKind::Punctuation, rest + follows("="));
  case '{':
    return finish(TokenKind::Punctuation, follows("-#") ? rest + 2 : rest);
  default:
    if (hasClass(*start, Letter))
      return finish(TokenKind::Word, skipWhile(rest, InWord));
    if (hasClass(*start, Digit))
      return finish(TokenKind::Number, skipWhile(rest, InWord));
  }
  return finish(TokenKind::Punctuation, rest);
}

std::optional<Token> Lexer::skipShape() {
  if (cursor >= limit || *cursor != '<')
    return std::nullopt;
  const char *end = skipWhile(cursor + 1, InShape);
  if (end == limit || *end != '>')
    return std::nullopt;
  cursor = end;
  return next();
}

bool tlsp::startsLine(StringRef text, Offset offset) {
  StringRef before = text.take_front(offset).rtrim(" \t");
  return before.empty() || isLineBreak(before.back()) ||
         before == byteOrderMark;
}

Offset tlsp::findLineStart(StringRef text, Offset offset) {
  Offset start = offset;
  while (start > 0 && !isLineBreak(text[start - 1]))
    --start;
  if (start == 0 && text.take_front(offset).starts_with(byteOrderMark))
    return byteOrderMark.size();
  return start;
}

Offset tlsp::findLineEnd(StringRef text, Offset offset) {
  return findLineBreak(text.data() + offset, text.end()) - text.data();
}

StringRef tlsp::getIndent(StringRef text, Offset offset) {
  return text.drop_front(findLineStart(text, offset)).take_while([](char c) {
    return c == ' ' || c == '\t';
  });
}

std::string tlsp::unquote(StringRef token) {
  if (!token.consume_front("\""))
    return token.str();
  token.consume_back("\"");
  std::string bytes;
  for (size_t i = 0; i < token.size(); ++i) {
    uint8_t byte = token[i];
    if (byte == '\\' && i + 1 < token.size()) {
      char next = token[++i];
      if (i + 1 < token.size() &&
          llvm::tryGetHexFromNibbles(next, token[i + 1], byte))
        ++i;
      else
        byte = next == 'n' ? '\n' : next == 't' ? '\t' : next;
    }
    bytes += char(byte);
  }
  return bytes;
}

StringRef tlsp::getLineBreak(StringRef text) {
  StringRef rest = text.drop_front(findLineEnd(text, 0));
  if (rest.starts_with("\r"))
    return rest.starts_with("\r\n") ? "\r\n" : "\r";
  return "\n";
}

bool tlsp::isUnclosedString(const Token &token) {
  StringRef rest = token.text;
  rest.consume_front("@");
  if (!rest.consume_front("\""))
    return false;
  return !rest.consume_back("\"") ||
         (rest.size() - rest.rtrim('\\').size()) % 2;
}

static uint64_t hashName(char sigil, StringRef name) {
  // Without the top bit, it is never one of DenseMap's reserved keys.
  return (llvm::xxh3_64bits(name) ^ uint64_t(uint8_t(sigil)) << 8) >> 1;
}

uint64_t tlsp::getSymbolId(StringRef name) { return hashName('@', name); }

uint64_t tlsp::getNameId(StringRef spelling) {
  char sigil = spelling.empty() ? 0 : spelling.front();
  StringRef name = spelling.substr(1);
  if (sigil == '%')
    return hashName(sigil, name.split('#').first.rtrim(' '));
  return name.starts_with("\"") ? hashName(sigil, unquote(name))
                                : hashName(sigil, name);
}
