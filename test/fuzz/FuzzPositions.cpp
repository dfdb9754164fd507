// An index that follows edits agrees with a new one, and positions round-trip.

#include "server/syntax/LineIndex.h"
#include "test/fuzz/Require.h"
#include <fuzzer/FuzzedDataProvider.h>

using namespace tlsp;

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FuzzedDataProvider input(data, size);
  auto bom =
      input.ConsumeBool() ? LineIndex::Bom::Counts : LineIndex::Bom::Hidden;
  std::string text = input.ConsumeRandomLengthString(64);
  LineIndex index(text, bom);
  for (int edit = 0; edit < 8 && input.remaining_bytes(); ++edit) {
    auto begin = input.ConsumeIntegralInRange<Offset>(0, text.size());
    auto end = input.ConsumeIntegralInRange<Offset>(begin, text.size());
    std::string inserted = input.ConsumeRandomLengthString(16);
    text.replace(begin, end - begin, inserted);
    index.update(text, {begin, end, Offset(begin + inserted.size())});
  }

  LineIndex fresh(text, bom);
  require(index.getLineCount() == fresh.getLineCount(), "the same lines");
  for (Encoding encoding : {Encoding::Utf8, Encoding::Utf16, Encoding::Utf32}) {
    for (Offset offset = 0; offset <= text.size(); ++offset) {
      Position position = index.getPosition(offset, encoding);
      require(position == fresh.getPosition(offset, encoding),
              "the same position");
      require(index.getPosition(index.getOffset(position, encoding),
                                encoding) == position,
              "a position round-trips");
      require(index.getOffset({offset % 7, offset}, encoding) <= text.size(),
              "any position is inside the text");
    }
  }
  return 0;
}
