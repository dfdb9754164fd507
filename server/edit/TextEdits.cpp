#include "server/edit/TextEdits.h"
#include "llvm/ADT/STLExtras.h"

using namespace tlsp;
using llvm::ArrayRef;
using llvm::StringRef;

std::string tlsp::applyEdits(StringRef text, ArrayRef<TextEdit> edits) {
  return applyEdits(text, {0, Offset(text.size())}, edits);
}

std::string tlsp::applyEdits(StringRef text, Range range,
                             ArrayRef<TextEdit> edits) {
  size_t size = range.size();
  for (const TextEdit &edit : edits)
    size += edit.text.size() - edit.range.size();
  std::string result;
  result.reserve(size);
  Offset done = range.begin;
  for (const TextEdit &edit : edits) {
    result += text.slice(done, edit.range.begin);
    result += edit.text;
    done = edit.range.end;
  }
  result += text.slice(done, range.end);
  return result;
}

bool tlsp::normalizeEdits(StringRef text, std::vector<TextEdit> &edits) {
  auto precedes = [](const TextEdit &a, const TextEdit &b) {
    return a.range < b.range;
  };
  if (!llvm::is_sorted(edits, precedes))
    llvm::stable_sort(edits, precedes);
  std::vector<TextEdit> joined;
  for (TextEdit &edit : edits) {
    if (joined.empty() || joined.back().range.end < edit.range.begin) {
      joined.push_back(std::move(edit));
      continue;
    }
    if (joined.back().range.end > edit.range.begin)
      return false;
    joined.back().range.end = edit.range.end;
    joined.back().text += edit.text;
  }
  llvm::erase_if(joined, [&](const TextEdit &edit) {
    return edit.range.in(text) == edit.text;
  });
  edits = std::move(joined);
  return true;
}

std::vector<TextEdit> tlsp::mergeEdits(ArrayRef<TextEdit> first,
                                       ArrayRef<TextEdit> second) {
  std::vector<TextEdit> merged;
  std::ranges::merge(first, second, std::back_inserter(merged), {},
                     &TextEdit::range, &TextEdit::range);
  return merged;
}

llvm::ArrayRef<TextEdit> tlsp::getEditsIn(llvm::ArrayRef<TextEdit> edits,
                                          Range range) {
  const TextEdit *first = llvm::partition_point(
      edits, [&](const TextEdit &e) { return e.range.begin < range.begin; });
  return edits.drop_front(first - edits.begin())
      .take_while([&](const TextEdit &e) { return e.range.end <= range.end; });
}

OffsetMap::OffsetMap(llvm::ArrayRef<TextEdit> edits, Offset begin)
    : edits(edits) {
  shifts.push_back(-int64_t(begin));
  for (const TextEdit &edit : edits)
    shifts.push_back(shifts.back() + edit.text.size() - edit.range.size());
}

Offset OffsetMap::toNew(Offset offset) const {
  auto isBefore = [&](const TextEdit &e) { return e.range.end <= offset; };
  size_t index = llvm::partition_point(edits, isBefore) - edits.begin();
  if (index < edits.size())
    offset = std::min(offset, edits[index].range.begin);
  return offset + shifts[index];
}

std::optional<Offset> OffsetMap::toOld(Offset offset) const {
  auto isBefore = [&](const TextEdit &edit) {
    return edit.range.end + shifts[&edit - edits.data() + 1] <= offset;
  };
  size_t index = llvm::partition_point(edits, isBefore) - edits.begin();
  Offset old = offset - shifts[index];
  if (index < edits.size() && old >= edits[index].range.begin)
    return std::nullopt;
  return old;
}
