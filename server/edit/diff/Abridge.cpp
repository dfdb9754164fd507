// Long lines of a diff, cut down to what changes in them.

#include "server/edit/diff/Align.h"
#include "server/edit/diff/Diff.h"
#include "server/syntax/Lexer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/xxhash.h"

using namespace tlsp;
using llvm::ArrayRef;
using llvm::StringRef;

namespace {
/// The tokens of the removed or the added lines of one change.
struct Side {
  void add(StringRef text, unsigned line) {
    Lexer lexer(text);
    for (Token token; (token = lexer.next()).kind != TokenKind::End;) {
      places.emplace_back(line, token.range());
      keys.push_back(llvm::xxh3_64bits(token.text));
    }
  }

  /// Notes that the tokens from `begin` up to `end` differ. If there are none,
  /// the other side has some there.
  void mark(unsigned begin, unsigned end,
            std::vector<std::vector<Range>> &changes) const {
    if (begin == end && begin > 0) {
      auto [line, range] = places[begin - 1];
      changes[line].push_back({range.end, range.end});
    }
    for (unsigned index = begin; index < end; ++index) {
      auto [line, range] = places[index];
      if (index > begin && places[index - 1].first == line)
        changes[line].back().end = range.end;
      else
        changes[line].push_back(range);
    }
  }

  std::vector<std::pair<unsigned, Range>> places;
  std::vector<uint64_t> keys;
};
} // namespace

/// For each line, the parts that the other side lacks.
static std::vector<std::vector<Range>> findChanges(ArrayRef<Hunk::Line> lines) {
  std::vector<std::vector<Range>> changes(lines.size());
  for (unsigned line = 0; line < lines.size(); ++line) {
    Side before, after;
    for (; line < lines.size() && lines[line].mark != ' '; ++line)
      (lines[line].mark == '-' ? before : after).add(lines[line].text, line);
    if (before.keys.empty() || after.keys.empty())
      continue;
    std::vector<Match> matches = align(before.keys, after.keys);
    matches.push_back(
        {unsigned(before.keys.size()), unsigned(after.keys.size())});
    Match next{0, 0};
    for (Match match : matches) {
      if (match.left != next.left || match.right != next.right) {
        before.mark(next.left, match.left, changes);
        after.mark(next.right, match.right, changes);
      }
      next = {match.left + 1, match.right + 1};
    }
  }
  return changes;
}

/// The start of the line and each change, with `context` bytes around them.
/// Of a long change, only the ends are kept.
static std::vector<Range> chooseParts(Offset size, ArrayRef<Range> changes,
                                      Offset context) {
  constexpr Offset minHead = 32, minGap = 8;
  std::vector<Range> parts{{0, std::max(context, minHead)}};
  auto keep = [&](Offset begin, Offset end) {
    end = end + minGap < size ? end : size;
    if (begin <= parts.back().end + minGap)
      parts.back().end = std::max(parts.back().end, end);
    else
      parts.push_back({begin, end});
  };
  for (Range change : changes) {
    keep(change.begin - std::min(change.begin, context),
         std::min(change.end, change.begin + 2 * context) + context);
    keep(change.end - std::min(change.end, context), change.end + context);
  }
  return parts;
}

static size_t getSize(ArrayRef<Range> parts) {
  size_t size = 0;
  for (Range part : parts)
    size += part.size();
  return size;
}

static std::string cutLine(StringRef line, ArrayRef<Range> changes,
                           size_t maxSize, StringRef ellipsis) {
  constexpr Offset minContext = 12;
  std::vector<Range> parts;
  for (Offset context = maxSize;
       parts.empty() || (getSize(parts) > maxSize && context >= minContext);
       context = context * 3 / 4)
    parts = chooseParts(line.size(), changes, context);
  auto toCharacterStart = [&](size_t offset) {
    while (offset > 0 && offset < line.size() && (line[offset] & 0xC0) == 0x80)
      --offset;
    return offset;
  };
  std::string shown;
  size_t done = 0, left = maxSize;
  for (Range part : parts) {
    size_t size = std::min<size_t>(part.size(), left);
    if (size == 0)
      break;
    left -= size;
    if (part.begin > 0)
      shown += ellipsis;
    done = toCharacterStart(part.begin + size);
    shown += line.slice(toCharacterStart(part.begin), done);
  }
  return done < line.size() ? shown + ellipsis.str() : shown;
}

void tlsp::abridge(Hunk &hunk, size_t maxSize, StringRef ellipsis) {
  auto getContent = [](const Hunk::Line &line) {
    return StringRef(line.text).rtrim("\r\n");
  };
  if (llvm::all_of(hunk.lines, [&](const Hunk::Line &line) {
        return getContent(line).size() <= maxSize;
      }))
    return;
  for (auto [line, changes] : llvm::zip(hunk.lines, findChanges(hunk.lines)))
    if (StringRef content = getContent(line); content.size() > maxSize)
      line.text.replace(0, content.size(),
                        cutLine(content, changes, maxSize, ellipsis));
}
