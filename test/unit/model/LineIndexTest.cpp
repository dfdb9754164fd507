#include "server/syntax/LineIndex.h"
#include "test/unit/Marked.h"
#include <gtest/gtest.h>

namespace tlsp {
namespace {

void checkCursor(llvm::StringRef text, Encoding encoding, Position position,
                 LineIndex::Bom bom = LineIndex::Bom::Counts) {
  Marked marked(text);
  LineIndex lines(marked.text, bom);
  EXPECT_EQ(lines.getPosition(marked.cursors[0], encoding), position);
  EXPECT_EQ(lines.getOffset(position, encoding), marked.cursors[0]);
}

TEST(LineIndex, CountsColumnsInEachEncoding) {
  checkCursor("a\né日😀¦x", Encoding::Utf8, {1, 9});
  checkCursor("a\né日😀¦x", Encoding::Utf16, {1, 4});
  checkCursor("a\né日😀¦x", Encoding::Utf32, {1, 3});
}

TEST(LineIndex, CountsAcrossLongRunsOfAscii) {
  std::string run(1000, 'x');
  checkCursor("é" + run + "😀" + run + "¦" + run, Encoding::Utf16, {0, 2003});
}

TEST(LineIndex, KnowsThreeLineBreaks) {
  checkCursor("a\nb\r\nc\r\rd¦", Encoding::Utf16, {4, 1});
}

TEST(LineIndex, CountsEachInvalidByte) {
  checkCursor("\xF0\x9F \xE9¦", Encoding::Utf16, {0, 4});
}

TEST(LineIndex, CountsAByteOrderMarkOnlyIfAsked) {
  checkCursor("\xEF\xBB\xBFx¦", Encoding::Utf16, {0, 2});
  checkCursor("\xEF\xBB\xBFx¦", Encoding::Utf16, {0, 1},
              LineIndex::Bom::Hidden);
}

TEST(LineIndex, NeverSplitsACharacterOrALineBreak) {
  LineIndex lines("😀\r\nb");
  EXPECT_EQ(lines.getOffset({0, 1}, Encoding::Utf16), 0u);
  EXPECT_EQ(lines.getOffset({0, 99}, Encoding::Utf16), 4u);
  EXPECT_EQ(lines.getOffset({99, 0}, Encoding::Utf16), 7u);
  EXPECT_EQ(lines.getPosition(2, Encoding::Utf8), (Position{0, 0}));
  EXPECT_EQ(lines.getPosition(5, Encoding::Utf16), (Position{0, 2}));
}

} // namespace
} // namespace tlsp
