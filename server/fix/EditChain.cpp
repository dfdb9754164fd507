#include "server/fix/EditChain.h"
#include "server/edit/TextEdits.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace tlsp {

void EditChain::append(StringRef text, ArrayRef<TextEdit> round) {
  std::vector<TextEdit> joined;
  size_t next = 0;
  int64_t growth = 0;
  while (next < placed.size() || !round.empty()) {
    // Take the longest run of old and new edits that touch one another.
    Offset begin =
        std::min(next < placed.size() ? placed[next].begin : UINT32_MAX,
                 round.empty() ? UINT32_MAX : round.front().range.begin);
    Range run = {begin, begin};
    Offset firstBegin = begin - growth;
    std::vector<TextEdit> inside;
    while (true) {
      if (next < placed.size() && placed[next].begin <= run.end) {
        run.end = std::max(run.end, placed[next].end);
        growth += int64_t(placed[next].size()) - edits[next].range.size();
        ++next;
      } else if (!round.empty() && round.front().range.begin <= run.end) {
        const TextEdit &edit = round.consume_front();
        run.end = std::max(run.end, edit.range.end);
        inside.push_back({edit.range.shifted(-int64_t(begin)), edit.text});
      } else {
        break;
      }
    }
    joined.push_back({{firstBegin, Offset(run.end - growth)},
                      applyEdits(run.in(text), inside)});
  }

  edits = std::move(joined);
  placed.clear();
  growth = 0;
  for (const TextEdit &edit : edits) {
    Offset begin = edit.range.begin + growth;
    placed.push_back({begin, Offset(begin + edit.text.size())});
    growth += int64_t(edit.text.size()) - edit.range.size();
  }
}

Offset EditChain::mapBack(Offset offset) const {
  size_t before =
      partition_point(placed, [&](Range x) { return x.begin <= offset; }) -
      placed.begin();
  if (before == 0)
    return offset;
  Range now = placed[before - 1], then = edits[before - 1].range;
  return offset < now.end ? then.begin : then.end + (offset - now.end);
}

} // namespace tlsp
