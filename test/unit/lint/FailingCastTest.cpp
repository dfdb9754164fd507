// `failing-cast` assumes nothing that a run could prove wrong.

#include "test/unit/lint/Lint.h"

namespace tlsp {
namespace {

using llvm::StringRef;

bool reportsFailure(StringRef text) {
  std::vector<std::string> found =
      Linted(text, selecting({"failing-cast"})).listRules();
  EXPECT_THAT(found, testing::Each("failing-cast")) << text.str();
  return !found.empty();
}

/// `%t` is always 6x3, and `CAST` stands for a cast of it to 4 rows.
std::string makeCallee(std::string body) {
  body.replace(body.find("CAST"), 4,
               "\n%s = tensor.cast %t : tensor<?x?xf32> to tensor<4x?xf32>\n");
  return R"mlir(
func.func @main(%a: tensor<6x3xf32>, %p: i1) {
  %d = tensor.cast %a : tensor<6x3xf32> to tensor<?x?xf32>
  call @f(%d, %p) : (tensor<?x?xf32>, i1) -> ()
  return
}
func.func private @f(%t: tensor<?x?xf32>, %p: i1) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %true = arith.constant true
  %n = tensor.dim %t, %c0 : tensor<?x?xf32>
  %is4 = arith.cmpi eq, %n, %c4 : index
  %not4 = arith.xori %is4, %true : i1
)mlir" + body +
         "\nreturn\n}";
}

TEST(FailingCast, SkipsTheCases) {
  for (std::string name : {"guarded-cast", "wrap-around"})
    EXPECT_THAT(Linted(readTestFile("cases/false-finding/" + name + ".mlir"),
                       {.hintsByDefault = false})
                    .describe(),
                IsEmpty());
}

TEST(FailingCast, SkipsACastBehindATestOfItsSize) {
  for (const char *body :
       {"scf.if %is4 { CAST }",
        "scf.if %not4 {\n} else { scf.for %i = %c0 to %c4 step %c1 { CAST } }",
        "%both = arith.andi %p, %is4 : i1\n scf.if %both { CAST }",
        "cf.assert %is4, \"rows\" CAST",
        "scf.if %not4 {\n cf.assert %p, \"rows\"\n } CAST",
        "cf.cond_br %is4, ^yes, ^no\n^yes:\n cf.br ^on\n^on: CAST return\n^no:",
        "scf.index_switch %n\n case 4 { CAST scf.yield\n }\n default {\n }",
        "%w = arith.index_cast %n : index to i32\n cf.switch %w : i32, "
        "[default: ^no, 4: ^yes]\n^yes: CAST return\n^no:",
        "affine.if affine_set<()[s0] : (s0 - 4 == 0)>()[%n] { CAST }",
        "scf.while : () -> () {\n scf.condition(%is4)\n } do { CAST "
        "scf.yield\n }",
        "%ok = my.has_four_rows %t : i1\n scf.if %ok { CAST }"})
    EXPECT_FALSE(reportsFailure(makeCallee(body))) << body;
}

TEST(FailingCast, SkipsItOnceTheTestIsFolded) {
  std::string text = R"mlir(
func.func @f(%a: tensor<6xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %t = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %is4 = arith.cmpi eq, %n, %c4 : index
  scf.if %is4 {
    %s = tensor.cast %t : tensor<?xf32> to tensor<4xf32>
    my.use %s
  }
  return
})mlir";
  for (const Settings &settings : {Settings(), selecting({"ALL"})}) {
    std::string fixed = Linted(text, settings).fixAll();
    EXPECT_THAT(fixed, testing::AllOf(Not(HasSubstr("tensor.dim")),
                                      HasSubstr("%s = tensor.cast")));
    EXPECT_FALSE(reportsFailure(fixed)) << fixed;
  }
}

TEST(FailingCast, ReportsACastBehindAnotherTest) {
  for (const char *body :
       {"scf.if %p { CAST }", "CAST cf.assert %is4, \"too late\"",
        "scf.for %i = %c0 to %n step %c1 { CAST }",
        "cf.cond_br %is4, ^yes, ^both\n^yes:\n cf.br ^both\n^both: CAST",
        "%m = tensor.dim %t, %c1 : tensor<?x?xf32>\n %wide = arith.cmpi ne, "
        "%m, %c4 : index\n scf.if %wide { CAST }"})
    EXPECT_TRUE(reportsFailure(makeCallee(body))) << body;
}

TEST(FailingCast, SkipsATestOfTheRankOrInTheCaller) {
  EXPECT_THAT(Linted(R"mlir(
func.func private @row(%u: memref<*xf32>) {
  %row = memref.cast %u : memref<*xf32> to memref<?xf32>
  return
}
func.func @f(%m: memref<2x2xf32>) {
  %c1 = arith.constant 1 : index
  %u = memref.cast %m : memref<2x2xf32> to memref<*xf32>
  %rank = memref.rank %u : memref<*xf32>
  %flat = arith.cmpi eq, %rank, %c1 : index
  scf.if %flat {
    func.call @row(%u) : (memref<*xf32>) -> ()
  }
  return
})mlir",
                     selecting({"failing-cast"}))
                  .describe(),
              IsEmpty());
}

TEST(FailingCast, KnowsASumOnlyWhereItCannotWrap) {
  auto failsAfter = [](std::string sum) {
    return reportsFailure(R"mlir(
func.func @f(%t: tensor<?xf32>) -> tensor<6xf32> {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %few = arith.minsi %n, %c8 : index
  %sum = )mlir" + sum + R"mlir(
  %size = arith.minsi %sum, %c8 : index
  %e = tensor.empty(%size) : tensor<?xf32>
  %six = tensor.cast %e : tensor<?xf32> to tensor<6xf32>
  return %six : tensor<6xf32>
})mlir");
  };
  EXPECT_TRUE(failsAfter("arith.addi %few, %c8 : index"));
  EXPECT_TRUE(failsAfter("arith.addi %n, %c8 overflow<nsw> : index"));
  EXPECT_FALSE(
      failsAfter("affine.apply affine_map<()[s0] -> (s0 * 3 + 8)>()[%n]"));
  EXPECT_FALSE(failsAfter(
      "affine.apply affine_map<()[s0, s1] -> (s0 + s1 + 8)>()[%n, %n]"));
}

/// `FOUR` and `FIVE` stand for casts of an argument, and of a copy of it.
std::string castTwice(std::string body) {
  body.replace(body.find("FOUR"), 4,
               "\n%four = tensor.cast %t : tensor<?xf32> to tensor<4xf32>\n");
  body.replace(body.find("FIVE"), 4,
               "\n%five = tensor.cast %u : tensor<?xf32> to tensor<5xf32>\n");
  return "func.func @f(%t: tensor<?xf32>, %p: i1) {\n"
         "%u = math.exp %t : tensor<?xf32>\n" +
         body + "\nreturn\n}";
}

TEST(FailingCast, ReportsTwoSizesOnOnePath) {
  Linted linted(castTwice("FOUR FIVE"), selecting({"failing-cast"}));
  EXPECT_THAT(
      linted.describe(),
      ElementsAre("failing-cast: cast %five must fail: dim 0 of %u is 4 "
                  "once cast %four has succeeded, but the cast needs 5"));
  EXPECT_TRUE(reportsFailure(castTwice("FOUR scf.if %p { FIVE }")));
  EXPECT_FALSE(reportsFailure(castTwice("scf.if %p { FOUR } else { FIVE }")));
  EXPECT_FALSE(reportsFailure(castTwice("scf.if %p { FOUR }\n FIVE")));
}

} // namespace
} // namespace tlsp
