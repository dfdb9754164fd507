#include "server/edit/TextEdits.h"
#include "server/ide/lit/LitTest.h"
#include "test/unit/ide/Opened.h"
#include "llvm/ADT/StringExtras.h"

namespace tlsp {
namespace {

const std::string run = "// RUN: mlir-opt %s --cse | FileCheck %s\n",
                  function = R"(func.func @f(%a: i32, %b: i32) -> i32 {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %a, %b : i32
  %2 = arith.muli %0, %1 : i32
  return %2 : i32
}
)";

std::string getVerdict(const std::string &text) {
  return runLitTest(Opened(text).linter).verdicts.at(0).describe();
}

std::string fix(const std::string &text) {
  LitReport report = runLitTest(Opened(text).linter);
  if (report.findings.empty() || report.findings[0].fixes.empty())
    return report.findings.empty() ? "no finding" : "no fix";
  const Fix &fix = report.findings[0].fixes[0];
  return applyEdits(text, {{fix.range, fix.text}});
}

void expectFix(const std::string &checks, const std::string &fixed) {
  EXPECT_EQ(fix(run + checks + function), run + fixed + function);
}

TEST(FailingCheck, TheManualsExampleHolds) {
  const Rule &rule = rules::failingCheck;
  EXPECT_EQ(fix(rule.example.str()), rule.fixedExample.str());
  EXPECT_EQ(getVerdict(rule.fixedExample.str()), "FileCheck passes");
}

TEST(FailingCheck, EachFailureIsOnItsLineWithTheNearestOutput) {
  Opened file(run + "// CHECK-LABEL: @f\n// CHECK: arith.muli %0, %1\n" +
              function + "// CHECK-LABEL: @g\n// CHECK-NOT: return\n" +
              "func.func @g() {\n  return\n}\n");
  LitReport report = runLitTest(file.linter);
  ASSERT_EQ(report.findings.size(), 2u);
  EXPECT_EQ(file.getText(report.findings[0].range), "CHECK: arith.muli %0, %1");
  EXPECT_EQ(report.findings[0].message,
            "CHECK: expected string not found in input; the nearest output is: "
            "%1 = arith.muli %0, %0 : i32");
  EXPECT_EQ(
      report.findings[1].message,
      "CHECK-NOT: excluded string found in input; the output has: return");
  EXPECT_EQ(report.verdicts[0].describe(), "FileCheck fails on 2 lines");
}

TEST(FailingCheck, TheFixKeepsVariablesRegexesAndThePassingLines) {
  std::string head = "// CHECK: @f(%[[A:.*]]: i32, %[[B:[a-z0-9]+]]: i32)\n"
                     "// CHECK-NOT: arith.subi\n";
  expectFix(
      head + "//   CHECK:  %[[SUM:.+]] = arith.divsi %[[A]], %[[A]] : "
             "{{i[0-9]+}}\n"
             "// CHECK-NEXT: arith.muli %[[SUM]], %[[GONE]]\n",
      head +
          "//   CHECK:  %[[SUM:.+]] = arith.addi %[[A]], %[[B]] : {{i[0-9]+}}\n"
          "// CHECK-NEXT: arith.muli %[[SUM]], %[[SUM]]\n");
}

TEST(FailingCheck, TheFixSuitsEachKindOfLine) {
  expectFix("// CHECK-LABEL: func @old_f(\n// CHECK: return\n",
            "// CHECK-LABEL: func @f(\n// CHECK: return\n");
  expectFix("// CHECK: addi\n// CHECK-NEXT: return\n",
            "// CHECK: addi\n// CHECK: return\n");
  expectFix("// CHECK-COUNT-2: arith.addi\n", "// CHECK-COUNT-1: arith.addi\n");
  expectFix("// CHECK: addi\n// CHECK: arith.addi\n// CHECK: arith.muli\n",
            "// CHECK: addi\n// CHECK: arith.muli\n");
  expectFix("// CHECK: @f\n// CHECK-NOT: muli\n", "// CHECK: @f\n");
  EXPECT_EQ(fix(run + "// CHECK: {{(}}\n" + function), "no fix");
}

TEST(FailingCheck, TheFixKeepsLineEnds) {
  auto withCrLf = [](const std::string &text) {
    return llvm::join(llvm::split(text, '\n'), "\r\n");
  };
  EXPECT_EQ(
      fix(withCrLf(run + "// CHECK:\tarith.muli %0, %0 : i64\n// CHECK: zzz\n" +
                   function)),
      withCrLf(run + "// CHECK:\tarith.muli %0, %0 : i32\n" + function));
}

TEST(FailingCheck, NoFixBreaksAnotherRunLine) {
  EXPECT_EQ(fix(run + "// RUN: mlir-opt %s | FileCheck %s\n" +
                "// CHECK-COUNT-2: arith.addi\n// CHECK-NEXT: arith.muli\n" +
                function),
            "no fix");
}

TEST(FailingCheck, NoFixDropsProseOrALineThatPassesElsewhere) {
  EXPECT_EQ(
      fix(run + "// CHECK: @f\n// Why it goes. CHECK-NOT: muli\n" + function),
      "no fix");
  EXPECT_EQ(fix(run + "// RUN: mlir-opt %s | FileCheck %s\n" +
                "// CHECK: @f\n// CHECK: muli %0, %0\n" + function),
            "no fix");
}

TEST(FailingCheck, ReadsFlagsAsTheToolsDo) {
  for (auto [opt, check, verdict] :
       {std::tuple("", "--match-full-lines=False", "FileCheck passes"),
        {"", "--implicit-check-not ''", "FileCheck passes"},
        {"--mlir-print-op-generic --mlir-print-op-generic=0", "",
         "FileCheck passes"},
        {"", "--check-prefix=CHECK,B", "FileCheck fails"},
        {"--verify-diagnostics=false", "", "FileCheck is not run"}})
    EXPECT_THAT(getVerdict(std::string("// RUN: mlir-opt %s ") + opt +
                           " | FileCheck %s " + check +
                           "\n// CHECK: = arith.addi\n// B: muli\n" + function),
                HasSubstr(verdict))
        << opt << check;
  EXPECT_EQ(runLitTest(Opened(run + "// END.\n" + run + function).linter)
                .verdicts.size(),
            1u);
}

TEST(FailingCheck, FollowsPipesAndFlags) {
  EXPECT_EQ(getVerdict("// RUN: mlir-opt %s -mlir-print-op-generic| \\\n"
                       "// RUN: FileCheck %s --check-prefix A -DOP=muli\n"
                       "// A: \"arith.[[OP]]\"\n" +
                       function),
            "FileCheck passes");
  EXPECT_EQ(
      getVerdict("// RUN: mlir-opt %s -buffer-loop-hoisting | mlir-opt -cse | "
                 "FileCheck %s --implicit-check-not=addi\n"
                 "// CHECK: arith.addi\n" +
                 function),
      "FileCheck passes");
  EXPECT_EQ(getVerdict("// RUN: mlir-opt %s --split-input-file | FileCheck %s\n"
                       "// CHECK: {{^}}// {{-+$}}\n// -----\n" +
                       function),
            "FileCheck passes");
  EXPECT_EQ(getVerdict(run + function), "FileCheck fails on 1 line");
}

TEST(FailingCheck, KnowsThePassesAndTheDialectOfUpstreamsTests) {
  std::string test = R"(// RUN: mlir-opt %s --test-single-fold | FileCheck %s
func.func @f() -> i32 {
  %a = arith.constant 2 : i32
  %b = arith.addi %a, %a : i32
  %c = test.with_bounds {smin = 0 : i32, smax = 1 : i32, umin = 0 : i32,
                         umax = 1 : i32} : i32
  return %b : i32
}
)";
  EXPECT_EQ(getVerdict(test + "// CHECK: arith.constant 4\n"),
            "FileCheck passes");
  EXPECT_EQ(getVerdict(test + "// CHECK: arith.addi\n"),
            "FileCheck fails on 1 line");
}

TEST(FailingCheck, GivesNoVerdictWhereTheOutputIsNotKnown) {
  std::string rest = " | FileCheck %s\n// CHECK: nowhere\n" + function;
  for (auto [tool, why] :
       {std::pair("my-opt %s", "my-opt needs the 'compiler' setting"),
        {"mlir-opt %s --my-pass", "--my-pass needs"},
        {"mlir-opt %s --load-pass-plugin=evil.so", "--load-pass-plugin needs"},
        {"mlir-opt %s --snapshot-op-locations", "never runs"},
        {"mlir-opt %s 2>&1", "has '2>&1'"},
        {"mlir-opt %{flags} %s", "has '%{flags}'"},
        {"mlir-opt %s --{cse,sccp}", "has '--{cse,sccp}'"},
        {"mlir-opt %s -o out.mlir", "has '-o'"},
        {"mlir-opt %s --mlir-print-debuginfo", "path of the file"},
        {"mlir-opt %s --int-range-optimizations", "varies from run to run"},
        {"not mlir-opt %s", "runs not"},
        {"mlir-opt %s | grep f", "runs grep"}}) {
    Opened file(std::string("// RUN: ") + tool + rest);
    LitReport report = runLitTest(file.linter);
    EXPECT_THAT(report.findings, IsEmpty());
    EXPECT_THAT(report.verdicts.at(0).whyUnknown, HasSubstr(why));
  }
  EXPECT_THAT(getVerdict(run + "// CHECK: x\n\"acme.op\"() : () -> ()\n"),
              HasSubstr("mlir-opt fails: operation being parsed"));
}

} // namespace
} // namespace tlsp
