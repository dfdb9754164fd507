#include "server/edit/EditBuilder.h"
#include "server/fix/EditChain.h"
#include "test/unit/lint/Lint.h"
#include <random>

namespace tlsp {
namespace {

const char *const mixed = R"mlir(
func.func @f(%x: tensor<4xf32>, %y: index) -> (index, index) {
  %zero = arith.constant 0 : index
  %any = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %size = tensor.dim %any, %zero : tensor<?xf32>
  %twice = arith.addi %size, %size : index
  «%same = arith.addi %y, %zero : index»
  %unused = arith.muli %y, %y : index
  return %twice, %same : index, index
})mlir";

TEST(FixAll, MakesNoUnselectedHint) {
  EXPECT_EQ(Linted(mixed).fixAll(), R"mlir(
func.func @f(%x: tensor<4xf32>, %y: index) -> (index, index) {
  %zero = arith.constant 0 : index
  %size = arith.constant 4 : index
  %twice = arith.addi %size, %size : index
  %same = arith.addi %y, %zero : index
  %unused = arith.muli %y, %y : index
  return %twice, %same : index, index
})mlir");
}

TEST(FixAll, MakesEverythingThatIsSelected) {
  Linted linted(mixed, selecting({"ALL"}));
  EXPECT_EQ(linted.fixAll(), R"mlir(
func.func @f(%x: tensor<4xf32>, %y: index) -> (index, index) {
  %twice = arith.constant 8 : index
  return %twice, %y : index, index
})mlir");
  EXPECT_EQ(fixAll(linted.linter).fixed, 3u);
  EXPECT_THAT(Linted(mixed, selecting({"dead-code"})).fixAll(),
              AllOf(HasSubstr("tensor.cast"), Not(HasSubstr("%unused"))));
}

TEST(Canonicalize, LeavesWhatIsOutsideTheRange) {
  Linted linted(mixed);
  EXPECT_THAT(linted.apply(canonicalize(linted.linter, linted.ranges[0])),
              AllOf(HasSubstr("tensor.cast"), HasSubstr("%unused"),
                    HasSubstr("return %twice, %y")));
}

TEST(Canonicalize, FoldsAChosenCastIntoItsUsers) {
  Linted linted(R"mlir(
func.func @f(%x: tensor<4xf32>, %i: index) -> f32 {
  «%any = tensor.cast %x : tensor<4xf32> to tensor<?xf32>»
  %item = tensor.extract %any[%i] : tensor<?xf32>
  return %item : f32
})mlir");
  EXPECT_THAT(linted.apply(canonicalize(linted.linter, linted.ranges[0])),
              Not(HasSubstr("cast")));
}

TEST(Suppression, CoversTheOpOnOrBelowTheComment) {
  const char *text = R"mlir(
func.func @f(%x: tensor<4xf32>, %i: index) -> (f32, f32, f32) {
  // tensor-lsp: ignore[dead-code, foldable-cast]
  // It is what we test.
  %a = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %b = tensor.cast %x
      : tensor<4xf32> to tensor<?xf32> // tensor-lsp: ignore[foldable-cast]
  %c = «tensor.cast» %x : tensor<4xf32> to tensor<?xf32> // tensor-lsp: ignore[dead-code]
  %0 = tensor.extract %a[%i] : tensor<?xf32>
  %1 = tensor.extract %b[%i] : tensor<?xf32>
  %2 = tensor.extract %c[%i] : tensor<?xf32>
  return %0, %1, %2 : f32, f32, f32
})mlir";
  checkFindings(rules::foldableCast, text);
  EXPECT_THAT(Linted(text).fixAll(),
              AllOf(HasSubstr("extract %a"), HasSubstr("extract %b"),
                    HasSubstr("extract %x")));
  EXPECT_THAT(
      Linted(text + std::string("// tensor-lsp: file-ignore[foldable-cast]"))
          .describe(),
      IsEmpty());
}

TEST(Suppression, EndsAtABlankLine) {
  checkFindings(rules::deadCode, R"mlir(
func.func @f() {
  // tensor-lsp: ignore[dead-code]

  %unused = «arith.constant» 0 : i32
  return
})mlir");
}

TEST(Suppression, KeepsACastThatTidyingWouldMerge) {
  Linted linted(R"mlir(
func.func @f() -> tensor<8xf32> {
  %n = arith.constant 8 : index
  %buffer = tensor.empty(%n) : tensor<?xf32>
  // tensor-lsp: ignore[foldable-cast]
  %eight = tensor.cast %buffer : tensor<?xf32> to tensor<8xf32>
  return %eight : tensor<8xf32>
})mlir",
                selecting({"static-shape"}));
  EXPECT_THAT(linted.fixAll(), AllOf(HasSubstr("tensor.empty()"),
                                     HasSubstr("%eight = tensor.cast")));
}

TEST(Suppression, IsNoneInAStringAndFollowsEdits) {
  Linted linted(R"mlir(
func.func @f() attributes {s = "// tensor-lsp: file-ignore[dead-code]"} {
  %unused = arith.constant 0 : i32¦
  return
})mlir");
  EXPECT_THAT(linted.listRules(), ElementsAre("dead-code"));
  Offset end = linted.cursors[0];
  linted.replace({end, end}, " // tensor-lsp: ignore[dead-code]");
  linted.replace({0, 0}, "// moved\n");
  EXPECT_THAT(linted.listRules(), IsEmpty());
  Offset colon = linted.text.rfind(": ignore");
  linted.replace({colon, colon + 1}, "");
  EXPECT_THAT(linted.listRules(), ElementsAre("dead-code"));
}

TEST(EditChain, EqualsItsRoundsOneAfterAnother) {
  std::mt19937 random(1);
  const std::string first = "abcdefghijklmnopqrstuvwxyz";
  for (int trial = 0; trial < 500; ++trial) {
    EditChain chain;
    std::string text = first;
    for (char round : {'1', '2', '3'}) {
      std::vector<TextEdit> edits;
      for (Offset at = random() % 8; at + 3 <= text.size();
           at += 3 + random() % 8)
        edits.push_back({{at, Offset(at + random() % 4)},
                         std::string(random() % 4, round)});
      chain.append(text, edits);
      text = applyEdits(text, edits);
      ASSERT_EQ(applyEdits(first, chain.getEdits()), text);
    }
    for (Offset at = 0; at < text.size(); ++at)
      if (llvm::none_of(chain.getEdits(), [&](const TextEdit &edit) {
            return edit.range.touches({chain.mapBack(at), chain.mapBack(at)});
          }))
        ASSERT_EQ(first[chain.mapBack(at)], text[at]);
  }
}

} // namespace
} // namespace tlsp
