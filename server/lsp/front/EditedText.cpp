#include "server/lsp/front/EditedText.h"
#include "server/edit/TextEdits.h"

using namespace llvm;

namespace tlsp {
namespace {

/// Edits further apart are parsed again one by one, unless there are very many.
constexpr Offset nearBytes = 2048;
constexpr size_t manyChanges = 32;

/// How many bytes at the start, or the end, are equal.
size_t countCommon(StringRef left, StringRef right, bool atEnd) {
  size_t limit = std::min(left.size(), right.size()), count = 0;
  auto getBlock = [&](StringRef text, size_t size) {
    return text.substr(atEnd ? text.size() - count - size : count, size);
  };
  for (size_t size : {4096, 1})
    while (count + size <= limit &&
           getBlock(left, size) == getBlock(right, size))
      count += size;
  return count;
}

/// `second` is in terms of the text after `first`.
Change merge(Change first, Change second) {
  Offset end = std::max(first.newEnd, second.oldEnd);
  return {std::min(first.begin, second.begin), Offset(end - first.growth()),
          Offset(end + second.growth())};
}

} // namespace

EditedText::EditedText(StringRef text, Packet *packet, Encoding encoding)
    : encoding(encoding) {
  if (packet && packet->large) {
    buffer = std::move(packet->large);
    buffer->narrow(text);
  } else {
    buffer = std::make_unique<TextBuffer>(text);
  }
  lines = LineIndex(getText(), LineIndex::Bom::Counts);
}

Range EditedText::resolve(const ContentChange &change) const {
  if (!change.range)
    return {0, Offset(getText().size())};
  return {lines.getOffset(change.range->start, encoding),
          lines.getOffset(change.range->end, encoding)};
}

/// Editors send the edits of a rename or a fix last to first. Made one by one,
/// each would move the rest of the text. Drops those that it joins.
TextEdit EditedText::joinDescending(ArrayRef<ContentChange> &changes) const {
  std::vector<TextEdit> edits;
  for (; !changes.empty(); changes = changes.drop_front()) {
    Range range = resolve(changes.front());
    // A byte between them keeps a CR from meeting an LF.
    if (!edits.empty() && range.end + 1 >= edits.back().range.begin)
      break;
    edits.push_back({range, changes.front().text.str()});
  }
  std::reverse(edits.begin(), edits.end());
  Range whole{edits.front().range.begin, edits.back().range.end};
  for (TextEdit &edit : edits)
    edit.range = edit.range.shifted(-int64_t(whole.begin));
  return {whole, applyEdits(whole.in(getText()), edits)};
}

EditedText::Applied EditedText::apply(ArrayRef<ContentChange> changes) {
  Applied applied;
  for (ArrayRef<ContentChange> rest = changes; !rest.empty();) {
    Range range = resolve(rest.front());
    if (changes.size() >= manyChanges && rest.front().range) {
      TextEdit joined = joinDescending(rest);
      replace(joined.range, joined.text, applied);
    } else if (!applied.count ||
               Range{range.begin, range.end + nearBytes}.touches(
                   {applied.change.begin, applied.change.newEnd + nearBytes})) {
      replace(range, rest.consume_front().text, applied);
    } else {
      break;
    }
    applied.count = changes.size() - rest.size();
  }
  return applied;
}

void EditedText::replace(Range range, StringRef text, Applied &applied) {
  size_t head = countCommon(range.in(getText()), text, false);
  range.begin += head;
  text = text.drop_front(head);
  size_t tail = countCommon(range.in(getText()), text, true);
  range.end -= tail;
  text = text.drop_back(tail);

  Change change{range.begin, range.end, Offset(range.begin + text.size())};
  if (buffer->canGrowBy(change.growth())) {
    buffer->replace(range, text);
  } else {
    buffer = std::make_unique<TextBuffer>(
        applyEdits(getText(), TextEdit{range, text.str()}));
    applied.moved = true;
  }
  lines.update(getText(), change);
  applied.change = applied.count ? merge(applied.change, change) : change;
}

} // namespace tlsp
