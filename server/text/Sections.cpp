#include "server/text/Sections.h"
#include "server/text/Lexer.h"

using namespace tlsp;
using llvm::StringRef;

static constexpr llvm::StringLiteral splitMarker = "// -----";

StringRef tlsp::getDumpTitle(StringRef line) {
  line = line.trim();
  if (!line.consume_front("// -----// IR Dump "))
    return {};
  return line.rsplit("//-----").first.rtrim();
}

/// The next line from `from` on that starts a section, without its line break.
static std::optional<Range> findMarker(StringRef text, Offset from,
                                       Offset limit) {
  StringRef searched = text.take_front(limit);
  for (size_t at = from; (at = searched.find('/', at)) != StringRef::npos;) {
    if (!text.substr(at).starts_with(splitMarker) || !startsLine(text, at)) {
      ++at;
      continue;
    }
    Range line{findLineStart(text, at), findLineEnd(text, at)};
    if (line.in(text).trim() == splitMarker ||
        !getDumpTitle(line.in(text)).empty())
      return line;
    at = line.end;
  }
  return std::nullopt;
}

std::vector<SectionExtent> tlsp::findSections(StringRef text) {
  Offset size = text.size();
  std::vector<SectionExtent> sections{{{0, 0}, size, false}};
  while (auto line = findMarker(text, sections.back().marker.end, size)) {
    bool isDump = !getDumpTitle(line->in(text)).empty();
    sections.back().end = line->begin;
    sections.front().isDump |= isDump && sections.size() == 1;
    sections.push_back(
        {{line->begin, std::min(line->end + 1, size)}, size, isDump});
  }
  return sections;
}

bool tlsp::touchesSectionMarker(StringRef text, Range range) {
  // A marker starts its line, so only the start of the last line matters.
  Offset limit = std::min<size_t>(size_t(range.end) + 4096, text.size());
  auto line = findMarker(text, findLineStart(text, range.begin), limit);
  return line && line->begin <= range.end;
}
