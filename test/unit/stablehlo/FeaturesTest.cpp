#include "dialect/canonicalize/InertScopes.h"
#include "server/ide/Rename.h"
#include "server/ide/completion/Completion.h"
#include "server/ide/hover/Hover.h"
#include "server/lint/UnitAnalysis.h"
#include "test/unit/ide/Opened.h"

using namespace tlsp;

TEST(StablehloFeatures, RenamesALoopValueInBothRegions) {
  Opened opened(R"mlir(
func.func @f(%a: tensor<i1>) -> tensor<i1> {
  %r = stablehlo.while(«%¦go» = %a) : tensor<i1>
  cond {
    stablehlo.return «%¦go» : tensor<i1>
  } do {
    %next = stablehlo.not «%¦go» : tensor<i1>
    stablehlo.return %next : tensor<i1>
  }
  return %r : tensor<i1>
})mlir");
  std::vector<TextEdit> edits;
  for (Range range : opened.ranges)
    edits.push_back({range, "%more"});
  for (Offset cursor : opened.cursors)
    EXPECT_EQ(opened.apply(rename(opened.document, cursor, "more")),
              applyEdits(opened.text, edits));
}

TEST(StablehloFeatures, HoversAndCompletesOps) {
  Opened opened(R"mlir(
func.func @f(%a: tensor<2x3xf32>) {
  %r = stablehlo.trans¦pose %a, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %s = stablehlo.dot_g¦
  return
})mlir");
  EXPECT_THAT(getHover(opened.document, opened, opened.cursors[0], {})->text,
              HasSubstr("Reorders a tensor's dimensions"));
  EXPECT_EQ(complete(opened.document, opened.cursors[1]).items.at(0).label,
            "stablehlo.dot_general");
}

TEST(StablehloFeatures, CompletesEnumsAndAppliedOps) {
  auto offer = [](const std::string &line) {
    Opened opened(
        "func.func @f(%a: tensor<4xf32>, %z: tensor<f32>) {\n  %r = " + line +
        "¦\n  return\n}");
    std::vector<std::string> labels;
    for (const auto &item : complete(opened.document, opened.cursors[0]).items)
      labels.push_back(item.label);
    return labels;
  };
  using testing::ElementsAre;
  EXPECT_THAT(offer("stablehlo.compare "),
              ElementsAre("EQ", "NE", "GE", "GT", "LE", "LT"));
  EXPECT_THAT(offer("stablehlo.compare LT, %a, %a, T"),
              ElementsAre("TOTALORDER"));
  EXPECT_THAT(offer("stablehlo.fft %a, type = I"),
              ElementsAre("IFFT", "IRFFT"));
  EXPECT_THAT(offer("stablehlo.dot %a, %a, precision = [H"),
              ElementsAre("HIGH", "HIGHEST"));
  EXPECT_THAT(offer("stablehlo.reduce(%a init: %z) applies stablehlo.m"),
              ElementsAre("stablehlo.maximum", "stablehlo.minimum",
                          "stablehlo.multiply"));
}

TEST(StablehloFeatures, HoversTheOpThatAReductionApplies) {
  Opened opened(R"mlir(
func.func @f(%a: tensor<4xf32>, %z: tensor<f32>) -> tensor<f32> {
  %r = stablehlo.reduce(%a init: %z) applies «stablehlo.max¦imum» across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
})mlir");
  Hover hover = getHover(opened.document, opened, opened.cursors[0], {})
                    .value_or(Hover());
  EXPECT_EQ(hover.range, opened.ranges[0]);
  EXPECT_THAT(hover.text, HasSubstr("stablehlo.maximum"));
}

TEST(StablehloFeatures, ChecksAUserAgainWhenItsConstantChanges) {
  Opened opened(R"mlir(
func.func @f(%a: tensor<?xf32>) -> tensor<3xf32> {
  %n = stablehlo.constant dense<«3»> : tensor<1xi32>
  %r = stablehlo.dynamic_reshape %a, %n : (tensor<?xf32>, tensor<1xi32>) -> tensor<3xf32>
  return %r : tensor<3xf32>
})mlir");
  EXPECT_THAT(opened.document.getProblems(), IsEmpty());
  opened.text[opened.ranges[0].begin] = '4';
  auto [begin, end] = opened.ranges[0];
  opened.document.update(opened.text, {begin, end, end});
  ASSERT_EQ(opened.document.getProblems().size(), 1u);
  EXPECT_THAT(opened.document.getProblems()[0].message,
              HasSubstr("element 0 of %n (4)"));
}

TEST(StablehloFeatures, FindsTheSameDeadOpsWithoutAWholeRun) {
  Opened opened(R"mlir(
func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %same = «stablehlo.constant» dense<0.0> : tensor<f32>
  %b = stablehlo.abs %a : tensor<4xf32>
  %sum = stablehlo.reduce(%b init: %zero) applies stablehlo.add across dimensions = [0] : (tensor<4xf32>, tensor<f32>) -> tensor<f32>
  %root = «stablehlo.sqrt» %sum : tensor<f32>
  %kept = stablehlo.custom_call @log(%a) {has_side_effect = true} : (tensor<4xf32>) -> tensor<f32>
  %sent = chlo.erf %a : tensor<4xf32> -> tensor<4xf32>
  return %b : tensor<4xf32>
})mlir");
  Statement &unit = *opened.document.getUnits()[0];
  EXPECT_EQ(findFocusIfInert(unit.op).size(), 6u);
  for (bool withFacts : {false, true}) {
    std::vector<Range> ranges;
    for (const Finding &finding :
         analyzeUnit(opened.linter, unit, withFacts).findings)
      ranges.push_back(finding.range);
    EXPECT_THAT(ranges, testing::UnorderedElementsAreArray(opened.ranges));
  }
}

TEST(StablehloFeatures, WritesNoExpectationInOurWords) {
  Opened opened(R"mlir(// RUN: stablehlo-opt %s --verify-diagnostics
%a = stablehlo.iota dim = 1 : tensor<4xf32>)mlir");
  auto findings = opened.linter.checkText();
  ASSERT_EQ(findings.size(), 1u);
  for (const Fix &fix : findings[0].fixes)
    EXPECT_THAT(fix.title, Not(HasSubstr("expected-error")));
}

TEST(StablehloFeatures, MeetsExpectationsInOtherWords) {
  Opened opened(R"mlir(// RUN: stablehlo-opt %s --verify-diagnostics
func.func @f(%a: tensor<4xf32>) -> (tensor<5xf32>, tensor<4xf32>) {
  // expected-error@+1 {{requires the same shape}}
  %b = stablehlo.abs %a : (tensor<4xf32>) -> tensor<5xf32>
  // expected-error@+1 {{a check that we lack}}
  %c = stablehlo.abs %a : tensor<4xf32>
  return %b, %c : tensor<5xf32>, tensor<4xf32>
})mlir");
  EXPECT_EQ(opened.document.getProblems().size(), 1u);
  EXPECT_THAT(opened.linter.checkText(), IsEmpty());
}
