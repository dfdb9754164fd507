#include "server/lsp/front/EditedText.h"
#include <gtest/gtest.h>
#include <random>

using namespace llvm;

namespace tlsp {
namespace {

constexpr Encoding utf16 = Encoding::Utf16;

/// Follows the changes with the simplest code that could.
struct Editor {
  ContentChange makeChange(bool descends) {
    static const StringRef pieces[] = {"",     "a",    "bc", "\n",   "\r",
                                       "\r\n", "x\ny", "é",  "😀\n", "\xE9"};
    LineIndex lines(text, LineIndex::Bom::Counts);
    line = descends && line ? line - 1 : random() % (lines.getLineCount() + 1);
    Position start{line, uint32_t(random() % 5)};
    Position end{line + (random() % 8 == 0),
                 uint32_t(start.column + random() % 2)};
    StringRef piece = pieces[random() % std::size(pieces)];
    Offset begin = lines.getOffset(start, utf16);
    text.replace(begin, lines.getOffset(end, utf16) - begin, piece);
    return {PositionRange{start, end}, piece};
  }

  std::mt19937 random;
  std::string text = "one\ntwo\r\nthree";
  uint32_t line = 0;
};

void checkLines(const LineIndex &lines) {
  LineIndex fresh(lines.getText(), LineIndex::Bom::Counts);
  for (Offset offset = 0; offset <= lines.getText().size(); ++offset)
    ASSERT_EQ(lines.getPosition(offset, utf16),
              fresh.getPosition(offset, utf16));
}

TEST(EditedText, FollowsRandomChangesAndSaysWhatChanged) {
  for (unsigned seed = 0; seed < 100; ++seed) {
    SCOPED_TRACE(seed);
    Editor editor{std::mt19937(seed)};
    EditedText text(editor.text, nullptr, utf16);
    for (size_t count : {1, 3, 50, 1, 50, 2}) {
      std::vector<ContentChange> changes;
      while (changes.size() < count)
        changes.push_back(editor.makeChange(seed % 2));
      for (ArrayRef<ContentChange> rest = changes; !rest.empty();) {
        std::string before = text.getText().str();
        auto [applied, change, moved] = text.apply(rest);
        rest = rest.drop_front(applied);
        ASSERT_EQ(before.substr(0, change.begin),
                  text.getText().take_front(change.begin));
        ASSERT_EQ(before.substr(change.oldEnd),
                  text.getText().substr(change.newEnd));
      }
      ASSERT_EQ(text.getText(), editor.text);
      checkLines(text.lines);
    }
  }
}

TEST(EditedText, NarrowsAWholeTextToWhatDiffers) {
  std::string padding(10000, 'x'), after = padding + "new!" + padding;
  EditedText text(padding + "old" + padding, nullptr, utf16);
  Change change = text.apply(ContentChange{std::nullopt, after}).change;
  EXPECT_EQ(std::tuple(change.begin, change.oldEnd, change.newEnd),
            std::tuple(10000u, 10003u, 10004u));
}

} // namespace
} // namespace tlsp
