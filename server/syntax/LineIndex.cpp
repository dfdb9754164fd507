#include "server/syntax/LineIndex.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace tlsp {
namespace {

/// Has no early exit, so that it vectorizes.
bool isAllAscii(StringRef text) {
  unsigned char bits = 0;
  for (unsigned char byte : text)
    bits |= byte;
  return bits < 0x80;
}

struct Character {
  unsigned bytes, columns;
};

Character readCharacter(StringRef rest, Encoding encoding) {
  if (rest.bytes_begin()[0] < 0x80 ||
      !isLegalUTF8Sequence(rest.bytes_begin(), rest.bytes_end()))
    return {1, 1};
  unsigned bytes = getNumBytesForUTF8(rest.front());
  if (encoding == Encoding::Utf8)
    return {bytes, bytes};
  return {bytes, encoding == Encoding::Utf16 && bytes == 4 ? 2u : 1u};
}

/// A run of ASCII bytes at the start of `rest`, of at most `limit`, taken in
/// one step so that a long line is quick to cross; or else one character.
Character readRun(StringRef rest, size_t limit, Encoding encoding) {
  constexpr size_t block = 64;
  StringRef allowed = rest.take_front(limit);
  unsigned size = 0;
  while (size + block <= allowed.size() &&
         isAllAscii({allowed.data() + size, block}))
    size += block;
  return size ? Character{size, size} : readCharacter(rest, encoding);
}

/// The starts of the lines whose break ends with a byte in `range`.
std::vector<Offset> findLineStarts(StringRef text, Range range) {
  std::vector<Offset> starts;
  StringRef part = text.take_front(range.end);
  size_t lf = part.find('\n', range.begin), cr = part.find('\r', range.begin);
  while (lf != cr) {
    if (lf < cr) {
      starts.push_back(lf + 1);
      lf = part.find('\n', lf + 1);
      continue;
    }
    if (!text.substr(cr).starts_with("\r\n"))
      starts.push_back(cr + 1);
    cr = part.find('\r', cr + 1);
  }
  return starts;
}

} // namespace

LineIndex::LineIndex(StringRef text, Bom bom)
    : bom(bom), starts{0}, ascii{true} {
  update(text, {0, 0, Offset(text.size())});
}

void LineIndex::update(StringRef newText, Change change) {
  text = newText;
  // The byte before the change may be a CR that gains or loses its LF.
  Range changed{change.begin ? change.begin - 1 : 0, change.newEnd};
  size_t first = upper_bound(starts, changed.begin) - starts.begin();
  size_t last = upper_bound(starts, change.oldEnd) - starts.begin();
  bool headAscii = ascii[first - 1], tailAscii = ascii[last - 1];
  Offset growth = change.growth();
  for (Offset &start : drop_begin(starts, last))
    start += growth;

  std::vector<Offset> added = findLineStarts(text, changed);
  starts.insert(starts.erase(starts.begin() + first, starts.begin() + last),
                added.begin(), added.end());
  ascii.insert(ascii.erase(ascii.begin() + first, ascii.begin() + last),
               added.size(), true);

  size_t line = first - 1;
  Offset begin = changed.begin;
  added.push_back(changed.end);
  for (Offset end : added)
    ascii[line++] = isAllAscii(text.slice(std::exchange(begin, end), end));
  ascii[first - 1] &= headAscii;
  ascii[line - 1] &= tailAscii;
}

uint32_t LineIndex::getLine(Offset offset) const {
  return upper_bound(starts, offset) - starts.begin() - 1;
}

Range LineIndex::getLineRange(uint32_t line) const {
  Offset size = text.size();
  if (line >= starts.size())
    return {size, size};
  Offset begin = starts[line];
  if (line == 0 && bom == Bom::Hidden && text.starts_with(byteOrderMark))
    begin = byteOrderMark.size();
  if (line + 1 == starts.size())
    return {begin, size};
  Offset next = starts[line + 1];
  return {begin, next - (text.slice(begin, next).ends_with("\r\n") ? 2 : 1)};
}

Position LineIndex::getPosition(Offset offset, Encoding encoding) const {
  uint32_t line = getLine(offset);
  Range range = getLineRange(line);
  offset = std::clamp(offset, range.begin, range.end);
  if (ascii[line])
    return {line, offset - range.begin};
  uint32_t column = 0;
  for (Offset at = range.begin; at < offset;) {
    Character character =
        readRun(text.slice(at, range.end), offset - at, encoding);
    at += character.bytes;
    if (at <= offset)
      column += character.columns;
  }
  return {line, column};
}

Offset LineIndex::getOffset(Position position, Encoding encoding) const {
  Range range = getLineRange(position.line);
  if (range.empty() || ascii[position.line])
    return range.begin + std::min(position.column, range.size());
  Offset at = range.begin;
  for (uint32_t left = position.column; at < range.end;) {
    Character character = readRun(text.slice(at, range.end), left, encoding);
    if (character.columns > left)
      break;
    left -= character.columns;
    at += character.bytes;
  }
  return at;
}

} // namespace tlsp
