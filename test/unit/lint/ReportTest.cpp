#include "server/lint/Linter.h"
#include "server/lint/ReportFields.h"
#include "test/unit/lint/Lint.h"

namespace tlsp {
namespace {

UnitReport analyzeFirst(Linted &linted) {
  return linted.linter.analyze(*linted.document.getUnits().at(0), true);
}

TEST(UnitReport, SurvivesAPipeAndEditsElsewhere) {
  Linted linted(rules::foldableCast.example);
  UnitReport report = analyzeFirst(linted);
  EXPECT_EQ(report.castsFolded, 1u);
  EXPECT_EQ(report.opsBefore, 3u);
  EXPECT_EQ(report.opsAfter, 2u);
  std::string bytes = serialize(report);
  EXPECT_TRUE(deserialize<UnitReport>(bytes) == report);
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_FALSE(deserialize<UnitReport>(bytes.substr(0, size)));

  linted.replace({0, 0}, "// above\n");
  EXPECT_TRUE(analyzeFirst(linted) == report);
  EXPECT_TRUE(
      linted.linter.place(report, linted.document.getUnits()[0]->getBegin()) ==
      linted.linter.checkAll());
}

TEST(Facts, OutliveTheFoldsOfUsers) {
  Linted linted(R"mlir(
func.func @f() -> tensor<?xf32> {
  %three = arith.constant 3 : index
  %six = arith.addi %three, %three : index
  %buffer = tensor.empty(%six) : tensor<?xf32>
  return %buffer : tensor<?xf32>
})mlir");
  EXPECT_EQ(linted.getFact("%six").constant, "6");
  EXPECT_EQ(linted.getFact("%buffer").foldedType, "tensor<6xf32>");
  EXPECT_THAT(linted.getFact("%buffer").after,
              HasSubstr("%buffer = tensor.empty() : tensor<6xf32>"));
}

TEST(Facts, TellOfValuesThatHaveNoUseYet) {
  Linted linted(R"mlir(
func.func @f(%x: tensor<4xf32>) {
  %zero = arith.constant 0 : index
  %any = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %size = tensor.dim %any, %zero : tensor<?xf32>
  return
})mlir");
  EXPECT_EQ(linted.getFact("%size").constant, "4");
  EXPECT_TRUE(linted.getFact("%size").erased);
  EXPECT_EQ(linted.getFact("%any").foldedType, "tensor<4xf32>");
}

TEST(Facts, RebuiltProducerIsNoReplacement) {
  Linted linted(readTestFile("cases/drops-attribute/fill-then-collapse.mlir"));
  EXPECT_EQ(linted.getFact("%flat").replacement, "");
}

TEST(Facts, AbridgeLargeConstants) {
  std::string elements = "0";
  for (int i = 1; i < 100; ++i)
    elements += ", " + std::to_string(i);
  Linted linted("func.func @f() -> tensor<100xi8> {\n"
                "  %c = arith.constant dense<[" +
                elements +
                "]> : tensor<100xi8>\n"
                "  %sum = arith.addi %c, %c : tensor<100xi8>\n"
                "  return %sum : tensor<100xi8>\n}");
  EXPECT_EQ(linted.getFact("%sum").constant,
            "dense<[0, 2, 4, 6, 8, 10, ... 94 more]>");
}

/// A function of its own for each test, as the watch never forgets.
std::string twoFolds(const std::string &name) {
  return "func.func @" + name + R"mlir((%x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  ¦%a = «arith.addi» %x, %zero : i32
  %b = arith.subi %x, %zero : i32
  return %a, %b : i32, i32
})mlir";
}

void addCrash(Linted &linted, std::string rewrite) {
  linted.document.getWorkspace().watch.add(
      {Phase::Rewrite, linted.linter.getKey(*linted.document.getUnits()[0]),
       linted.cursors[0], std::move(rewrite), "crashed (SIGSEGV)"});
}

TEST(CrashRecord, CostsOneRewrite) {
  Linted linted(twoFolds("pinned"));
  addCrash(linted, "arith.addi fold");
  EXPECT_THAT(linted.describe(),
              ElementsAre(AllOf(HasSubstr("canonicalizer-fault"),
                                HasSubstr("arith.addi fold crashed")),
                          "foldable-op: %b folds to %x"));
  EXPECT_EQ(linted.linter.checkAll()[0].range, linted.ranges[0]);
  Rewritten canonical = canonicalize(linted.linter);
  EXPECT_THAT(linted.apply(canonical), HasSubstr("return %a, %x"));
  EXPECT_EQ(canonical.leftOut.size(), 1u);
}

TEST(CrashRecord, WithoutACulpritCostsOneFunction) {
  Linted linted(twoFolds("loose") + "\n" + twoFolds("other"));
  addCrash(linted, "");
  EXPECT_FALSE(analyzeFirst(linted).complete);
  EXPECT_THAT(linted.listRules(),
              ElementsAre("canonicalizer-fault", "foldable-op", "foldable-op"));
  EXPECT_THAT(linted.apply(canonicalize(linted.linter)),
              AllOf(HasSubstr("return %a, %b"), HasSubstr("return %x, %x")));
}

} // namespace
} // namespace tlsp
