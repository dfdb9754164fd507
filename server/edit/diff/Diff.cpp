#include "server/edit/diff/Diff.h"
#include "server/edit/TextEdits.h"
#include "server/edit/diff/Align.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace tlsp;
using llvm::ArrayRef;
using llvm::StringRef;

namespace {
struct Lines {
  explicit Lines(StringRef text) {
    while (!text.empty()) {
      size_t size = std::min(text.find('\n'), text.size() - 1) + 1;
      lines.push_back(text.take_front(size));
      keys.push_back(llvm::xxh3_64bits(lines.back()));
      text = text.drop_front(size);
    }
  }

  void addTo(Hunk &hunk, char mark, unsigned begin, unsigned end) const {
    for (; begin < end; ++begin)
      hunk.lines.push_back({mark, lines[begin].str()});
  }

  std::vector<StringRef> lines;
  std::vector<uint64_t> keys;
};

/// The lines from `begin` up to `end` differ.
struct Difference {
  Match begin, end;
};
} // namespace

static std::vector<Difference> findDifferences(const Lines &before,
                                               const Lines &after) {
  std::vector<Difference> differences;
  Match next{0, 0};
  auto reach = [&](Match match) {
    if (match.left != next.left || match.right != next.right)
      differences.push_back({next, match});
    next = {match.left + 1, match.right + 1};
  };
  for (Match match : align(before.keys, after.keys))
    if (before.lines[match.left] == after.lines[match.right])
      reach(match);
  reach({unsigned(before.lines.size()), unsigned(after.lines.size())});
  return differences;
}

std::vector<Hunk> tlsp::diffTexts(StringRef beforeText, StringRef afterText,
                                  unsigned context) {
  Lines before(beforeText), after(afterText);
  std::vector<Hunk> hunks;
  unsigned done = 0;
  auto closeHunk = [&] {
    if (!hunks.empty())
      before.addTo(hunks.back(), ' ', done,
                   std::min<size_t>(done + context, before.lines.size()));
  };
  for (auto [begin, end] : findDifferences(before, after)) {
    if (hunks.empty() || begin.left - done > 2 * context) {
      closeHunk();
      unsigned lead = std::min(context, begin.left);
      done = begin.left - lead;
      hunks.push_back({done, begin.right - lead, {}});
    }
    before.addTo(hunks.back(), ' ', done, begin.left);
    before.addTo(hunks.back(), '-', begin.left, end.left);
    after.addTo(hunks.back(), '+', begin.right, end.right);
    done = end.left;
  }
  closeHunk();
  return hunks;
}

/// The whole lines of `range`, and `context` more on each side.
static Range widen(StringRef text, Range range, unsigned context) {
  size_t begin = range.begin, end = range.end;
  for (unsigned count = 0; count <= context && begin != StringRef::npos;
       ++count)
    begin = text.rfind('\n', begin);
  for (unsigned count = 0; count <= context && end < text.size(); ++count)
    end = std::min(text.find('\n', end), text.size() - 1) + 1;
  return {Offset(begin + 1), Offset(end)};
}

static unsigned countLinesWithout(const Hunk &hunk, char mark) {
  return llvm::count_if(
      hunk.lines, [&](const Hunk::Line &line) { return line.mark != mark; });
}

std::vector<Hunk>
tlsp::diffEdits(StringRef text, ArrayRef<TextEdit> edits,
                llvm::function_ref<unsigned(Offset)> countLinesBefore,
                unsigned context) {
  std::vector<Hunk> hunks;
  int growth = 0;
  while (!edits.empty()) {
    Range window = widen(text, edits.front().range, context);
    size_t count = 1;
    for (; count < edits.size(); ++count) {
      Range next = widen(text, edits[count].range, context);
      if (next.begin > window.end)
        break;
      window.end = next.end;
    }
    std::string after = applyEdits(text, window, edits.take_front(count));
    unsigned firstLine = countLinesBefore(window.begin);
    for (Hunk &hunk : diffTexts(window.in(text), after, context)) {
      hunk.oldStart += firstLine;
      hunk.newStart = hunk.oldStart + growth;
      growth += countLinesWithout(hunk, '-') - countLinesWithout(hunk, '+');
      hunks.push_back(std::move(hunk));
    }
    edits = edits.drop_front(count);
  }
  return hunks;
}

static std::string formatSpan(unsigned linesBefore, unsigned count) {
  if (count == 1)
    return std::to_string(linesBefore + 1);
  return llvm::formatv("{0},{1}", linesBefore + (count > 0), count);
}

std::string tlsp::formatHunks(ArrayRef<Hunk> hunks) {
  std::string result;
  for (const Hunk &hunk : hunks) {
    result += "@@ -" + formatSpan(hunk.oldStart, countLinesWithout(hunk, '+')) +
              " +" + formatSpan(hunk.newStart, countLinesWithout(hunk, '-')) +
              " @@\n";
    for (const Hunk::Line &line : hunk.lines) {
      result += line.mark;
      result += line.text;
      if (!line.text.ends_with('\n'))
        result += "\n\\ No newline at end of file\n";
    }
  }
  return result;
}
