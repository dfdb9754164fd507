#include "server/ide/Folding.h"
#include "server/ide/Outline.h"
#include "server/ide/Selection.h"
#include "server/ide/SemanticTokens.h"
#include "test/unit/ide/Opened.h"

using namespace tlsp;

static std::vector<std::string> listOutline(llvm::StringRef text) {
  std::vector<std::string> names;
  walkOutline(getOutline(Opened(text).document),
              [&](const Symbol &symbol, llvm::StringRef container) {
                EXPECT_TRUE(symbol.range.contains(symbol.nameRange));
                names.push_back(
                    container.str() + "/" + symbol.name +
                    (symbol.kind == Symbol::Kind::Function ? "()" : ""));
              });
  return names;
}

TEST(Outline, NestsSymbolsOfAnyDialect) {
  EXPECT_THAT(listOutline(R"(
#map = affine_map<(i) -> (i)>
#loc = loc("a.py":1:1)
module @m {
  util.global private @weights : tensor<4xf32>
  util.func public @main() {
    util.return
  }
})"),
              ElementsAre("/#map", "/m", "m/weights", "m/main()"));
}

TEST(Outline, NamesThePassesOfADump) {
  EXPECT_THAT(listOutline(R"(// -----// IR Dump After CSE (cse) //----- //
func.func private @f()

// -----// IR Dump After Inliner (inline) //----- //
func.func private @f()
)"),
              ElementsAre("/After CSE (cse)", "After CSE (cse)/f()",
                          "/After Inliner (inline)",
                          "After Inliner (inline)/f()"));
}

TEST(Outline, MatchesLettersInOrder) {
  EXPECT_TRUE(matchesQuery("prefill_bs4", "PFb"));
  EXPECT_FALSE(matchesQuery("prefill_bs4", "bp"));
}

TEST(SemanticTokens, TellArgumentsFromResults) {
  Opened file(R"(
«func.func» «@f»(«%x»: «!acme.t») {
  ¦«%c» = «arith.constant» 0 : i32
  «acme.use» «%x», «%c»¦
  «return»
})");
  std::vector<Range> ranges;
  for (const SemanticToken &token :
       getSemanticTokens(file.document, file.getWhole()))
    ranges.push_back(token.range);
  EXPECT_EQ(ranges, file.ranges);
  auto part =
      getSemanticTokens(file.document, {file.cursors[0], file.cursors[1]});
  ASSERT_EQ(part.size(), 5u);
  EXPECT_TRUE(part[0].isDefinition);
  EXPECT_EQ(part[3].kind, SemanticToken::Kind::Argument);
  EXPECT_TRUE(part[4].isConstant && !part[4].isDefinition);
}

TEST(Folding, FoldsBodiesBlocksCommentsAndAliases) {
  Opened file(R"(«// One,
// two.»

// Alone.
«!a = i32
!b = f32»
«func.func @f() {
  cf.br ^end
«^end:
  return»»
})");
  std::vector<Range> ranges;
  for (const FoldingRange &fold : getFoldingRanges(file.document))
    ranges.push_back(fold.range);
  EXPECT_EQ(ranges, file.ranges);
}

TEST(Selection, GrowsFromTheTokenToTheFile) {
  Opened file(R"(«
«func.func @f(%n: index) {
  ««%e = «tensor.empty(««%¦n», %n»)» : tensor<?x?xf32>»
  return»
}»
»)");
  std::reverse(file.ranges.begin(), file.ranges.end());
  EXPECT_EQ(getSelectionRanges(file.document, file.cursors[0]), file.ranges);
}
