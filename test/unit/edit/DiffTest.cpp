#include "server/edit/diff/Diff.h"
#include "server/edit/TextEdits.h"
#include "server/edit/diff/Align.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"
#include <gtest/gtest.h>
#include <random>

using namespace tlsp;
using llvm::StringRef;

/// What `patch` would make of `text`; fails if a hunk does not fit.
static std::string patch(StringRef text, llvm::ArrayRef<Hunk> hunks) {
  std::string result;
  unsigned line = 0;
  for (const Hunk &hunk : hunks) {
    for (; line < hunk.oldStart; ++line) {
      size_t size = text.find('\n') + 1;
      result += text.take_front(size);
      text = text.drop_front(size);
    }
    EXPECT_EQ(line, hunk.oldStart);
    EXPECT_EQ(StringRef(result).count('\n'), hunk.newStart);
    for (const auto &[mark, content] : hunk.lines) {
      if (mark != '+') {
        EXPECT_TRUE(text.consume_front(content));
        ++line;
      }
      if (mark != '-')
        result += content;
    }
  }
  return result + text.str();
}

static std::string makeText(std::mt19937 &random, unsigned size) {
  std::string text;
  while (size--)
    text += "abc\n\n"[random() % 5];
  return text;
}

TEST(Diff, HasTheFormatOfDiff) {
  EXPECT_EQ(formatHunks(diffTexts("1\n2\n3\n4\n5\n6\n", "1\n2\n3\n4\nv\n6")),
            "@@ -2,5 +2,5 @@\n 2\n 3\n 4\n-5\n-6\n+v\n+6\n"
            "\\ No newline at end of file\n");
  EXPECT_EQ(formatHunks(diffTexts("", "new\n")), "@@ -0,0 +1 @@\n+new\n");
  EXPECT_EQ(formatHunks(diffTexts("same\n", "same\n")), "");
}

TEST(Diff, TurnsAnyTextIntoAnyOther) {
  std::mt19937 random(1);
  for (unsigned round = 0; round < 300; ++round) {
    unsigned limit = round % 30 ? 60 : 5000;
    std::string before = makeText(random, random() % limit);
    std::string after = makeText(random, random() % limit);
    EXPECT_EQ(patch(before, diffTexts(before, after, round % 4)), after);
  }
}

TEST(Diff, ShowsWhatEditsDo) {
  std::mt19937 random(2);
  for (unsigned round = 0; round < 500; ++round) {
    std::string text = makeText(random, 200);
    std::vector<TextEdit> edits;
    for (Offset at = random() % 60; at < text.size(); at += 8 + random() % 60)
      edits.push_back({{at, std::min<Offset>(at + random() % 8, text.size())},
                       makeText(random, random() % 6)});
    auto countLines = [&](Offset offset) -> unsigned {
      return StringRef(text).take_front(offset).count('\n');
    };
    EXPECT_EQ(patch(text, diffEdits(text, edits, countLines, round % 4)),
              applyEdits(text, edits));
  }
}

TEST(Align, FindsTheLongestCommonSubsequenceOfShortOnes) {
  std::mt19937 random(3);
  for (unsigned round = 0; round < 500; ++round) {
    std::vector<uint64_t> left(random() % 20), right(random() % 20);
    for (auto *side : {&left, &right})
      for (uint64_t &key : *side)
        key = random() % 4;
    unsigned longest[21][21] = {};
    for (unsigned i = 0; i < left.size(); ++i)
      for (unsigned j = 0; j < right.size(); ++j)
        longest[i + 1][j + 1] =
            std::max({longest[i][j] + (left[i] == right[j]), longest[i][j + 1],
                      longest[i + 1][j]});
    std::vector<Match> matches = align(left, right);
    EXPECT_EQ(matches.size(), longest[left.size()][right.size()]);
    for (Match match : matches)
      EXPECT_EQ(left[match.left], right[match.right]);
  }
}

TEST(Align, KeepsInStepThroughManyChangesAmongRepeatedLines) {
  std::vector<uint64_t> left, right;
  for (unsigned index = 0; index < 50000; ++index) {
    left.push_back(index % 7);
    if (index % 10)
      right.push_back(index % 7);
  }
  EXPECT_EQ(align(left, right).size(), right.size());
}

TEST(Diff, AbridgesLongLinesToWhatChanges) {
  std::string filler;
  for (int i = 0; i < 100; ++i)
    filler += " \"é" + std::to_string(i) + "\"";
  auto line = [&](const std::string &middle, const std::string &end) {
    return "%r = acme.op" + filler + middle + filler + end + "\r\n";
  };
  Hunk hunk = diffTexts("short\r\n" + line(" %old", " : i32"),
                        "short\r\n" + line(" %new", " : i32 added"))
                  .at(0);
  abridge(hunk, 120);
  EXPECT_EQ(hunk.lines[0].text, "short\r\n");
  for (auto [index, name, end] :
       {std::tuple{1, " %old ", " : i32\r\n"},
        std::tuple{2, " %new ", " : i32 added\r\n"}}) {
    StringRef text = hunk.lines[index].text;
    EXPECT_TRUE(text.starts_with("%r = acme.op") && text.contains(name) &&
                text.ends_with(end) && text.size() < 135 &&
                llvm::json::isUTF8(text))
        << text.str();
  }
}
