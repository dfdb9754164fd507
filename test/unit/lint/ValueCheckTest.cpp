// What the verdicts on steps, and on our own folds, do to findings and fixes.

#include "dialect/analysis/shapes/PlanVerdict.h"
#include "dialect/analysis/shapes/ShapeAnalysis.h"
#include "mlir/IR/Builders.h"
#include "test/unit/lint/Lint.h"

namespace tlsp {
namespace {

using mlir::Operation;
using testing::AllOf;

TEST(UncheckedStep, IsOnlyAnUnsafeFixThatSaysWhy) {
  Linted file(R"mlir(
func.func @f(%x: i32) -> (i32, i32) {
  %zero = arith.constant 0 : i32
  %a = spirv.IAdd %x, %zero : i32
  %b = arith.addi %x, %zero : i32
  return %a, %b : i32, i32
})mlir",
              selecting({"ALL"}));
  Fix fix = file.linter.checkAll().at(0).fixes.at(0);
  EXPECT_FALSE(fix.safe);
  EXPECT_THAT(fix.title,
              HasSubstr("(values not checked: cannot evaluate 'spirv.IAdd')"));
  EXPECT_THAT(file.fix(), Not(HasSubstr("spirv")));
  EXPECT_THAT(file.fixAll(),
              AllOf(HasSubstr("spirv.IAdd"), Not(HasSubstr("arith.addi"))));
  EXPECT_THAT(file.fixAll(/*unsafeFixes=*/true), HasSubstr("return %x, %x"));
  Rewritten all = canonicalize(file.linter);
  EXPECT_EQ(all.unchecked, 1u);
  EXPECT_THAT(file.apply(all), HasSubstr("return %x, %x"));
  EXPECT_THAT(all.leftOut.at(0).message, HasSubstr("were not checked"));
}

TEST(UncheckedStep, IsNoCauseOrSequelOfASafeFix) {
  Linted file(R"mlir(
func.func @f(%t: tensor<4xf32>, %x: i32) -> (tensor<?xf32>, i32) {
  %c0 = arith.constant 0 : index
  %pair = builtin.unrealized_conversion_cast %t : tensor<4xf32> to i64
  %back = builtin.unrealized_conversion_cast %pair : i64 to tensor<4xf32>
  %any = tensor.cast %back : tensor<4xf32> to tensor<?xf32>
  %zero = arith.subi %x, %x : i32
  %sum = spirv.IAdd %x, %zero : i32
  return %any, %sum : tensor<?xf32>, i32
})mlir",
              selecting({"ALL"}));
  EXPECT_THAT(file.fixAll(),
              AllOf(HasSubstr("%back = builtin"), HasSubstr("spirv.IAdd"),
                    Not(HasSubstr("arith.subi"))));
}

TEST(UncheckedStep, MakesTheFoldOfACastBehindItUnsafe) {
  Linted file(R"mlir(
func.func @f(%t: tensor<4xf32>, %i: index) -> f32 {
  %any = tensor.cast %t : tensor<4xf32> to tensor<?xf32>
  %pair = builtin.unrealized_conversion_cast %any : tensor<?xf32> to i64
  %back = builtin.unrealized_conversion_cast %pair : i64 to tensor<?xf32>
  %item = tensor.extract %back[%i] : tensor<?xf32>
  return %item : f32
})mlir");
  Fix fix = file.linter.checkAll().at(0).fixes.at(0);
  EXPECT_FALSE(fix.safe);
  EXPECT_THAT(fix.title, HasSubstr("Fold cast %any (values not checked"));
  EXPECT_EQ(file.fixAll(), file.text);
  EXPECT_THAT(file.fix(), HasSubstr("tensor.extract %t[%i]"));
}

TEST(UncheckedStep, IsNotTheFoldOfAnOrdinaryCast) {
  Linted file(R"mlir(
func.func @foreign(%a: memref<64xf32>, %b: memref<?xf32>) {
  %x = memref.cast %a : memref<64xf32> to memref<?xf32>
  gpu.memcpy %x, %b : memref<?xf32>, memref<?xf32>
  return
}
func.func @large(%a: tensor<4096x4096xf32>, %n: index) -> tensor<?x?xf32> {
  %c1 = arith.constant 1 : index
  %x = tensor.cast %a : tensor<4096x4096xf32> to tensor<?x?xf32>
  %r = scf.for %i = %c1 to %n step %c1 iter_args(%t = %x) -> tensor<?x?xf32> {
    %m = linalg.matmul ins(%t, %t : tensor<?x?xf32>, tensor<?x?xf32>)
                       outs(%t : tensor<?x?xf32>) -> tensor<?x?xf32>
    scf.yield %m : tensor<?x?xf32>
  }
  return %r : tensor<?x?xf32>
})mlir");
  EXPECT_THAT(file.fixAll(), Not(HasSubstr("%x")));
  EXPECT_EQ(canonicalize(file.linter).unchecked, 0u);
}

TEST(UncheckedStep, IsNotTheFoldOfACastIntoALoopTooLargeToRun) {
  std::string body;
  for (int i = 0; i < 5001; ++i)
    body += "    vector.print %i : index\n";
  Linted file(R"mlir(
func.func @f(%a: tensor<4xf32>, %m: index, %n: index) -> tensor<?xf32> {
  %x = tensor.cast %a : tensor<4xf32> to tensor<?xf32>
  %r = scf.for %i = %m to %n step %n iter_args(%t = %x) -> tensor<?xf32> {
)mlir" + body +
              R"mlir(
    %v = tensor.extract %t[%n] : tensor<?xf32>
    %next = tensor.insert %v into %t[%i] : tensor<?xf32>
    scf.yield %next : tensor<?xf32>
  }
  return %r : tensor<?xf32>
})mlir");
  Finding finding = file.linter.checkAll().at(0);
  EXPECT_THAT(finding.message, HasSubstr("cast %x folds into scf.for"));
  EXPECT_TRUE(finding.fixes.at(0).safe);
}

/// The verdict on the plan for the first splat, after the first constant has
/// been given a `size` that the plan does not know of.
eval::Verdict judgeSplat(llvm::StringRef text, int64_t size) {
  Linted file(text);
  auto find = [&](llvm::StringRef name) {
    return file.document.getStatementAt(file.text.find(name)).op;
  };
  Operation *splat = find("tensor.splat");
  Symbols symbols;
  ShapeAnalysis analysis(symbols);
  std::vector<CastPlan> plans = planTightening(analysis, splat->getResult(0));
  find("arith.constant")
      ->setAttr("value", mlir::Builder(splat->getContext()).getIndexAttr(size));
  eval::ValueChecker checker;
  return judgePlan(plans.at(0), splat->getParentOp(), symbols, checker).verdict;
}

TEST(PlanVerdict, TellsAWrongSizeFromTheRightOne) {
  for (const char *text : {R"mlir(
func.func @near(%v: f32) -> tensor<?xf32> {
  %n = arith.constant 8 : index
  %r = tensor.splat %v[%n] : tensor<?xf32>
  return %r : tensor<?xf32>
})mlir",
                           R"mlir(
func.func private @callee(%n: index, %v: f32) -> tensor<?xf32> {
  %r = tensor.splat %v[%n] : tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @caller(%v: f32) -> tensor<?xf32> {
  %n = arith.constant 8 : index
  %r = call @callee(%n, %v) : (index, f32) -> tensor<?xf32>
  return %r : tensor<?xf32>
})mlir"}) {
    EXPECT_EQ(judgeSplat(text, 8), eval::Verdict::Kept) << text;
    EXPECT_EQ(judgeSplat(text, 9), eval::Verdict::Changed) << text;
  }
}

TEST(PlanVerdict, SeesAWrongShapeWithoutComparingElements) {
  Linted file(R"mlir(
func.func @f(%t: tensor<4xf32>) -> tensor<?xf32> {
  %r = tensor.concat dim(0) %t, %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
})mlir");
  Operation *op = file.document.getStatementAt(file.text.find("concat")).op;
  Symbols symbols;
  ShapeAnalysis analysis(symbols);
  CastPlan plan = planTightening(analysis, op->getResult(0)).at(0);
  eval::ValueChecker checker;
  auto judge = [&] {
    return judgePlan(plan, op->getParentOp(), symbols, checker).verdict;
  };
  EXPECT_EQ(judge(), eval::Verdict::Kept);
  plan.types[op->getResult(0)] = plan.ops[op].results[0] =
      op->getOperand(0).getType();
  EXPECT_EQ(judge(), eval::Verdict::Changed);
}

TEST(PlanVerdict, AFactThatCannotBeRunMakesTheFixUnsafe) {
  std::string padding;
  for (int i = 0; i < 500; ++i)
    padding += "  vector.print %v : f32\n";
  Linted file(R"mlir(
func.func private @callee(%n: index, %v: f32) -> tensor<?xf32> {
  %r = tensor.splat %v[%n] : tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @caller(%v: f32) -> tensor<8xf32> {
  %n = arith.constant 8 : index
)mlir" + padding +
              R"mlir(
  %r = call @callee(%n, %v) : (index, f32) -> tensor<?xf32>
  %eight = tensor.cast %r : tensor<?xf32> to tensor<8xf32>
  return %eight : tensor<8xf32>
})mlir");
  EXPECT_THAT(file.linter.checkAll().at(0).fixes.at(0).title,
              HasSubstr("not checked: what it rests on is too large"));
  EXPECT_EQ(file.fixAll(), file.text);
}

TEST(OwnFold, PassesItsCheckAndLeadsToFurtherOnes) {
  Linted file(R"mlir(
func.func @f() -> (i1, f32) {
  %nan = arith.constant dense<0x7FC00000> : tensor<1xf32>
  %c0 = arith.constant 0 : index
  %all = math.isnan %nan : tensor<1xf32>
  %is = tensor.extract %all[%c0] : tensor<1xi1>
  %small = arith.uitofp %is : i1 to f32
  return %is, %small : i1, f32
})mlir");
  EXPECT_THAT(file.getFact("%small").constant, HasSubstr("1.0"));
}

} // namespace
} // namespace tlsp
