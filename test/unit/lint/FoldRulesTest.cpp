#include "test/unit/lint/Lint.h"
#include "llvm/Support/FormatVariadic.h"

namespace tlsp {
namespace {

TEST(FoldableCast, NotesEachUseAndKeepsTheCastForTheRest) {
  const char *text = R"mlir(
func.func @f(%x: tensor<4xf32>, %i: index) -> (f32, f32, tensor<?xf32>) {
  %any = «tensor.cast» %x : tensor<4xf32> to tensor<?xf32>
  %a = tensor.extract %any[%i] : tensor<?xf32>
  %b = tensor.extract %any[%i] : tensor<?xf32>
  return %a, %b, %any : f32, f32, tensor<?xf32>
})mlir";
  checkFix(rules::foldableCast, text, R"mlir(
func.func @f(%x: tensor<4xf32>, %i: index) -> (f32, f32, tensor<?xf32>) {
  %any = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %a = tensor.extract %x[%i] : tensor<4xf32>
  %b = tensor.extract %x[%i] : tensor<4xf32>
  return %a, %b, %any : f32, f32, tensor<?xf32>
})mlir");
  Finding finding = Linted(text).linter.checkAll().at(0);
  EXPECT_EQ(finding.message, "cast %any folds into tensor.extract and 1 more: "
                             "tensor<?xf32> becomes tensor<4xf32>");
  EXPECT_EQ(finding.notes.size(), 2u);
}

TEST(FoldableCast, RoundTripIsOneFinding) {
  checkFix(rules::foldableCast, R"mlir(
func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %any = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %back = «tensor.cast» %any : tensor<?xf32> to tensor<4xf32>
  return %back : tensor<4xf32> // stays
})mlir",
           R"mlir(
func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  return %x : tensor<4xf32> // stays
})mlir");
}

TEST(FoldableCast, KeepsRoundTripThatAssertsASize) {
  checkFindings(rules::foldableCast, R"mlir(
func.func @f(%x: tensor<?xf32>) -> tensor<?xf32> {
  %four = tensor.cast %x : tensor<?xf32> to tensor<4xf32>
  %back = tensor.cast %four : tensor<4xf32> to tensor<?xf32>
  return %back : tensor<?xf32>
})mlir");
}

TEST(FoldableCast, SpeaksForTheProducerThatItMergesWith) {
  checkFix(rules::foldableCast, R"mlir(
func.func @f() -> tensor<8xf32> {
  %n = arith.constant 8 : index
  %buffer = tensor.empty(%n) : tensor<?xf32>
  %eight = «tensor.cast» %buffer : tensor<?xf32> to tensor<8xf32>
  return %eight : tensor<8xf32>
})mlir",
           R"mlir(
func.func @f() -> tensor<8xf32> {
  %buffer = tensor.empty() : tensor<8xf32>
  return %buffer : tensor<8xf32>
})mlir");
}

TEST(FoldableCast, FixMakesNoOtherFold) {
  Linted linted(R"mlir(
func.func @f(%x: memref<4xi32>, %i: index) -> i32 {
  %any = memref.cast %x : memref<4xi32> to memref<?xi32>
  %item = memref.load %any[%i] : memref<?xi32>
  %zero = arith.constant 0 : i32
  %unused = arith.constant 0 : i32
  %same = arith.addi %item, %zero : i32
  return %same : i32
})mlir");
  EXPECT_EQ(linted.fix(), R"mlir(
func.func @f(%x: memref<4xi32>, %i: index) -> i32 {
  %item = memref.load %x[%i] : memref<4xi32>
  %zero = arith.constant 0 : i32
  %unused = arith.constant 0 : i32
  %same = arith.addi %item, %zero : i32
  return %same : i32
})mlir");
  EXPECT_THAT(linted.listRules(),
              ElementsAre("foldable-cast", "dead-code", "foldable-op"));
}

TEST(FoldableCast, WorksAroundBrokenAndUnknownOps) {
  EXPECT_THAT(Linted(R"mlir(
util.func @f(%x: tensor<4xf32>, %i: index) -> f32 {
  %any = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %half = arith.addi %i,
  %item = tensor.extract %any[%i] : tensor<?xf32>
  util.return %item : f32
})mlir")
                  .listRules(),
              ElementsAre("unknown-dialect", "foldable-cast", "syntax-error"));
}

TEST(ConstantResult, ChainIsOneFinding) {
  checkFindings(rules::constantResult, R"mlir(
func.func @f() -> i32 {
  %one = arith.constant 1 : i32
  %two = «arith.addi» %one, %one : i32
  %four = arith.addi %two, %two : i32
  %eight = arith.addi %four, %four : i32
  return %eight : i32
})mlir");
}

TEST(FoldableOp, WhatALostUserFreesIsNoFindingOfItsOwn) {
  checkFindings(rules::deadCode, R"mlir(
func.func @f(%c0: index) {
  %bytes = memref.alloc() : memref<16xi8>
  %view = «memref.view» %bytes[%c0][] : memref<16xi8> to memref<4xf32>
  memref.dealloc %bytes : memref<16xi8>
  return
})mlir");
}

TEST(ConstantResult, SkipsOpsThatNobodyWrote) {
  checkFindings(rules::constantResult, R"mlir(
func.func @f(%x: f64, %seed: i32, %out: memref<4x4xf32>) {
  linalg.fill_rng_2d ins(%x, %x, %seed : f64, f64, i32) outs(%out : memref<4x4xf32>)
  return
})mlir");
}

TEST(FoldableOp, HoistingAndMergingConstantsIsNoFinding) {
  checkFindings(rules::foldableOp, R"mlir(
func.func @f(%x: f32) -> f32 {
  %square = arith.mulf %x, %x : f32
  %two = arith.constant 2.0 : f32
  %a = arith.addf %square, %two : f32
  %again = arith.constant 2.0 : f32
  %b = arith.mulf %a, %again : f32
  return %b : f32
})mlir");
}

TEST(DeadCode, ReportsTheLastOpOfAChain) {
  checkFindings(rules::deadCode, R"mlir(
func.func @f(%x: tensor<4xf32>, %i: index) {
  %item = tensor.extract %x[%i] : tensor<4xf32>
  %root = «math.sqrt» %item : f32
  return
})mlir");
}

TEST(DeadCode, MisspeltUseLosesNoDefinition) {
  Linted linted(R"mlir(
func.func @f(%x: i32) -> i32 {
  %total = arith.addi %x, %x : i32
  return %totl : i32
})mlir",
                selecting({"ALL"}));
  EXPECT_THAT(linted.listRules(), ElementsAre("syntax-error"));
  EXPECT_EQ(linted.fixAll(), linted.text);
  EXPECT_THAT(canonicalize(linted.linter).edits, IsEmpty());
  EXPECT_THAT(
      canonicalize(linted.linter, {0, Offset(linted.text.size())}).edits,
      IsEmpty());
}

TEST(DroppedAttribute, LossIsAnUnsafeFixThatNamesIt) {
  const char *text = R"mlir(
func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  %same = «tensor.cast» %x {pinned} : tensor<4xf32> to tensor<4xf32>
  return %same : tensor<4xf32>
})mlir";
  const char *folded = R"mlir(
func.func @f(%x: tensor<4xf32>) -> tensor<4xf32> {
  return %x : tensor<4xf32>
})mlir";
  checkFix(rules::droppedAttribute, text, folded);
  Linted linted(text);
  Fix fix = linted.linter.checkAll().at(0).fixes.at(0);
  EXPECT_FALSE(fix.safe);
  EXPECT_THAT(fix.title, HasSubstr("pinned"));
  EXPECT_EQ(linted.fixAll(), linted.text);
  EXPECT_EQ(linted.fixAll(/*unsafeFixes=*/true), folded);
  Rewritten canonical = canonicalize(linted.linter);
  EXPECT_THAT(canonical.edits, IsEmpty());
  EXPECT_THAT(canonical.leftOut.at(0).message, HasSubstr("pinned"));
}

TEST(RenamedOp, HasNoFixWhereTheSyntaxChangedToo) {
  checkFix(rules::renamedOp, R"mlir(
func.func @f(%x: f32) -> vector<4xf32> {
  %v = «vector.splat» %x : vector<4xf32>
  return %v : vector<4xf32>
})mlir",
           "no fix");
}

TEST(UnknownDialect, OncePerDialect) {
  checkFindings(rules::unknownDialect, R"mlir(
func.func @f(%x: f32) -> f32 {
  %a = «mine.neg» %x : f32
  %b = mine.neg %a : f32
  %c = «yours.neg» %b : f32
  return %c : f32
})mlir");
}

TEST(CanonicalizerFault, NoneInALongLoopThatKeepsItsSize) {
  std::string text = R"(!d = tensor<?xf32>
func.func @f(%t: tensor<4xf32>, %n: index) -> !d {
  %z = arith.constant 0 : index
  %c = tensor.cast %t : tensor<4xf32> to !d
  %r = scf.for %i = %z to %n step %n iter_args(%a0 = %c) -> !d {
)";
  for (int i = 1; i <= 210; ++i)
    text += llvm::formatv(
        "%d{0} = tensor.dim %a{1}, %z : !d\n%e{0} = tensor.empty(%d{0}) : !d\n"
        "%a{0} = linalg.exp ins(%a{1} : !d) outs(%e{0} : !d) -> !d\n",
        i, i - 1);
  text += "scf.yield %a210 : !d\n}\nreturn %r : !d\n}";
  EXPECT_THAT(Linted(text).listRules(),
              testing::AllOf(testing::Contains("foldable-cast"),
                             Not(testing::Contains("canonicalizer-fault"))));
}

} // namespace
} // namespace tlsp
