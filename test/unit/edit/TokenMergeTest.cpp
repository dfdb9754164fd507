#include "server/edit/plan/TokenMerge.h"
#include "server/edit/TextEdits.h"
#include <gtest/gtest.h>
#include <random>

using namespace tlsp;
using llvm::StringRef;

static std::string merge(StringRef written, StringRef before, StringRef after) {
  return applyEdits(written, mergeTokens(written, before, after));
}

TEST(TokenMerge, KeepsTheAuthorsSpellingOfWhatDidNotChange) {
  EXPECT_EQ(merge("op %a, 0.5 : !row  to  tensor<?xf32>",
                  "op %0, 5.0e-01 : tensor<4xf32> to tensor<?xf32>",
                  "op %b, 5.0e-01 : tensor<4xf32> to tensor<4xf32>"),
            "op %b, 0.5 : !row  to  tensor<4xf32>");
}

TEST(TokenMerge, KeepsWhatThePrinterLeavesOut) {
  EXPECT_EQ(merge("op %a fastmath<none> : f32", "op %0 : f32", "op %a : f64"),
            "op %a fastmath<none> : f64");
  EXPECT_EQ(merge("^bb0(%a: f32 loc(#one), %b: i8 loc(#two)):",
                  "^bb0(%_: f32, %_: i8):", "^bb0(%b: i16):"),
            "^bb0(%b: i16 loc(#two)):");
}

TEST(TokenMerge, KeepsTheOrderOfADictionary) {
  EXPECT_EQ(merge("op {z = 1, maps = [#a, #b, #c]}",
                  "op {maps = [m<1>, m<2>, m<3>], z = 1 : i64}",
                  "op {added, maps = [m<1>, m<3>], z = 2 : i64}"),
            "op {z = 2, maps = [#a, #c], added}");
}

TEST(TokenMerge, LooksIntoTypes) {
  EXPECT_EQ(merge("op : tensor<?x4x!real,#enc>",
                  "op : tensor<?x4xf32, \"csr\">",
                  "op : tensor<2x4xf32, \"csr\">"),
            "op : tensor<2x4x!real,#enc>");
}

TEST(TokenMerge, KeepsLineBreaksAndTheCommentsAtThem) {
  StringRef written = "op(%a, // first\n   %b,\n   %c)\n  : f32";
  StringRef before = "op(%0, %1, %2) : f32";
  EXPECT_EQ(merge(written, before, "op(%a, %c) : f32"),
            "op(%a, // first\n   %c)\n  : f32");
  EXPECT_EQ(merge(written, before, "op(%a, %b) {x} : f32"),
            "op(%a, // first\n   %b) {x}\n  : f32");
}

TEST(TokenMerge, GivesTheWantedTokensWhenBothStartFromOneText) {
  std::mt19937 random(1);
  auto makeText = [&] {
    std::string text;
    for (unsigned count = random() % 14; count--;) {
      const char *words[] = {"%a", "%b",   ",",       "(",  ")",
                             "to", "t<1>", "t<2, 3>", "{^}"};
      text += words[random() % std::size(words)];
      text += random() % 5 ? " " : "\n";
    }
    return text;
  };
  auto getTokens = [](StringRef text) {
    std::vector<std::string> tokens;
    Lexer lexer(text);
    for (Token token; (token = lexer.nextCode()).kind != TokenKind::End;)
      tokens.push_back(token.text.str());
    return tokens;
  };
  for (unsigned round = 0; round < 3000; ++round) {
    std::string written = makeText(), wanted = makeText();
    ASSERT_EQ(getTokens(merge(written, written, wanted)), getTokens(wanted))
        << written;
  }
}
