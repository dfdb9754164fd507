#include "test/unit/lint/Lint.h"

namespace tlsp {
namespace {

/// A function with an error on its `return`, between two comments.
std::string around(const std::string &above, const std::string &rest) {
  return "func.func @f(%n: i32) -> i64 {\n" + above + "\n  return %n : i32" +
         rest + "\n}\n";
}

TEST(Expectation, MatchesInEveryForm) {
  for (const std::string &text : {
           around("", " // expected-error {{doesn't match}}"),
           around("// expected-error@+1{{doesn't match}}", ""),
           around("// expected-error @+2 {{}}  \n", ""),
           around("// expected-error@below {{match}}\n"
                  "// expected-warning@below {{other}}",
                  ""),
           around("", "\n// expected-error@-1 {{match}}"),
           around("", "\n// expected-error@above {{match}}"),
           around("// expected-error-re@+1 {{0 ('{{i[0-9]+}}') doesn't}}", ""),
           around("// expected-error@unknown {{match}}\n", ""),
           around("// expected-error@+2 {{match}}\r\n\r", ""),
       })
    EXPECT_THAT(Linted(text).describe(), IsEmpty()) << text;
}

TEST(Expectation, WrongLineOrWordsMeetNothing) {
  for (std::string comment :
       {"// expected-error@+2 {{match}}", "// expected-error@+1 {{other}}",
        "// expected-error@-9 {{match}}",
        "// expected-error-re@+1 {{{{f[0-9]+}}}}"})
    EXPECT_THAT(Linted(around(comment, "")).listRules(),
                ElementsAre("unmet-expectation", "invalid-ir"))
        << comment;
}

TEST(Expectation, ErrorsThatMlirNeverReachesAreHints) {
  std::vector<Finding> findings = Linted(R"mlir(
func.func @f(%n: i32) {
  // expected-error@+1 {{undeclared}}
  %a = arith.addi %n, %nothing : i32
  %b = arith.addi %a %n : i32
  return
}
func.func @g(%n: i32) -> i64 {
  return %n : i32
})mlir",
                                         selecting({}))
                                      .linter.checkText();
  ASSERT_EQ(findings.size(), 2u);
  EXPECT_EQ(findings[0].severity, Severity::Hint);
  EXPECT_EQ(findings[1].severity, Severity::Error);
}

TEST(Expectation, IsUnmetOnlyWhereNoPassRuns) {
  auto isUnmet = [](std::string run) {
    return !Linted("// RUN: " + run +
                   "\n// expected-error@+1 {{stale}}\nfunc.func private @f()")
                .describe()
                .empty();
  };
  EXPECT_TRUE(isUnmet("mlir-opt %s -split-input-file --verify-diagnostics"));
  EXPECT_TRUE(isUnmet("my-opt <%s -verify-diagnostics | FileCheck %s --x=y"));
  EXPECT_FALSE(isUnmet("mlir-opt %s -verify-diagnostics -cse"));
  EXPECT_FALSE(isUnmet("mlir-opt %s \\\n// RUN: '--pass-pipeline=any(cse)'"));
  EXPECT_FALSE(isUnmet("mlir-opt %s %{passes}"));
  EXPECT_FALSE(isUnmet("mlir-translate %s -verify-diagnostics"));
}

TEST(Expectation, OfAnOpenBracketMayHaveMlirsWords) {
  EXPECT_THAT(Linted(R"mlir(
func.func @f() {
  // expected-error@+2 {{expected 'sizes'}}
  mine.op {
      rank = 2, ins(1)
  return
})mlir",
                     selecting({"unmet-expectation"}))
                  .describe(),
              IsEmpty());
}

TEST(Expectation, OnAnUnknownOpIsNotJudged) {
  EXPECT_THAT(Linted("// expected-error@+1 {{theirs}}\nmine.op").listRules(),
              ElementsAre("unknown-dialect"));
}

TEST(Expectation, AddingOneKeepsTheOthersOnTheirLines) {
  Linted linted(R"mlir(// RUN: mlir-opt --verify-diagnostics %s
// expected-error@+5 {{match}}
func.func @f(%n: i32) -> i32 {
  return %n, %n : i32, i32
}
func.func @g(%n: i32) -> i64 {
  return %n : i32
})mlir");
  std::string fixed = linted.fix();
  EXPECT_EQ(fixed, R"mlir(// RUN: mlir-opt --verify-diagnostics %s
// expected-error@+6 {{match}}
func.func @f(%n: i32) -> i32 {
  // expected-error@+1 {{'func.return' op has 2 operands, but enclosing function (@f) returns 1}}
  return %n, %n : i32, i32
}
func.func @g(%n: i32) -> i64 {
  return %n : i32
})mlir");
  EXPECT_THAT(Linted(fixed).describe(), IsEmpty());
  EXPECT_EQ(linted.fixAll(/*unsafeFixes=*/true), linted.text);
}

TEST(Expectation, AddedOneLeavesOutOurAdvice) {
  Linted linted("// RUN: mlir-opt %s\n%t = tensor.emty() : tensor<f32>\n");
  std::string fixed = linted.linter.checkText().at(0).fixes.at(0).text;
  EXPECT_THAT(fixed, HasSubstr("{{custom op 'tensor.emty' is unknown}}"));
  EXPECT_THAT(fixed, Not(HasSubstr("did you mean")));
}

TEST(LitTest, FoldsAreHintsAndFixedOnlyUnsafely) {
  Linted linted("// RUN: mlir-opt %s --canonicalize\n" +
                rules::foldableCast.example.str());
  Finding finding = linted.linter.checkAll().at(0);
  EXPECT_EQ(finding.severity, Severity::Hint);
  EXPECT_FALSE(finding.fixes.at(0).safe);
  linted.settings.hintsByDefault = false;
  EXPECT_THAT(linted.describe(), IsEmpty());
  EXPECT_EQ(linted.fixAll(), linted.text);
  EXPECT_THAT(linted.fixAll(/*unsafeFixes=*/true), Not(HasSubstr("cast")));
}

} // namespace
} // namespace tlsp
