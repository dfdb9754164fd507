#include "mlir/IR/Verifier.h"
#include "test/unit/Marked.h"
#include "test/unit/TestWorkspace.h"
#include "llvm/Support/FormatVariadic.h"
#include <gmock/gmock.h>

using namespace tlsp;

/// Each marked range has an error with the next of `messages`, and no other
/// has.
static void expectProblems(llvm::StringRef markedText,
                           std::vector<std::string> messages = {}) {
  Marked marked(markedText);
  Document document(getTestWorkspace(), marked.text);
  std::vector<Problem> problems = document.getProblems();
  std::string listing;
  for (const Problem &problem : problems)
    listing +=
        problem.range.in(marked.text).str() + ": " + problem.message + "\n";
  ASSERT_EQ(problems.size(), marked.ranges.size()) << listing;
  ASSERT_EQ(problems.size(), messages.size()) << listing;
  for (auto [problem, range, message] :
       llvm::zip(problems, marked.ranges, messages)) {
    EXPECT_EQ(problem.range, range) << listing;
    EXPECT_THAT(problem.message, testing::HasSubstr(message));
  }
  for (Statement *unit : document.getUnits()) {
    SoundView view(document, *unit);
    EXPECT_TRUE(mlir::succeeded(mlir::verify(unit->op)));
  }
}

TEST(Problems, NoneInValidText) {
  expectProblems(R"(#id = affine_map<(i) -> (i)>
!t = tensor<4xf32>
func.func @f(%a: !t, %n: index, %c: i1) -> !t {
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
  ins(%a : !t) outs(%a : !t) {
  ^bb0(%in: f32, %out: f32):
    %e = math.exp %in : f32 loc(#where)
    linalg.yield %e : f32
  } -> !t
  %m = linalg.map { arith.addf {fastmath = #arith.fastmath<fast>} } ins(%r, %r : !t, !t) outs(%a : !t)
  scf.for %i = %n to %n step %n { %x = arith.addi %i, %i : index }
  cf.cond_br %c,
    ^done, ^done
^done:
  return %m : !t
}
#where = loc("model.py":1:2))");
}

TEST(Problems, NoneOnOneLine) {
  expectProblems("func.func @f(%a: i32) -> i32 { %b = arith.addi %a, %a : i32 "
                 "call @g() : () -> () cf.br ^x ^x: return %b : i32 } "
                 "func.func @g() { return }");
}

TEST(Problems, NoneForAnUnknownOpBehindAnotherOnItsLine) {
  expectProblems("%a = arith.constant 1 : i32 vendor.use %a");
}

TEST(Problems, NoneForAnUnknownOpAloneInBraces) {
  expectProblems(R"(func.func @f(%c: i1, %t: !transform.any_op) {
  scf.if %c { acme.barrier }
  transform.apply_patterns to %t { transform.apply_patterns.acme.x } : !transform.any_op
  scf.if %c { «gpu.barier» }
  return
})",
                 {"is unknown"});
}

TEST(Problems, ForAnAttributeWithoutItsKeyword) {
  expectProblems("module {«transform.with_named_sequence»} {\n}",
                 {"is unknown"});
}

TEST(Problems, NoneForResultsThatGoOnInTheNextLine) {
  expectProblems("%a = arith.constant 1 : i32 %low,\n"
                 "    %high = arith.mului_extended %a, %a : i32");
}

TEST(Problems, NoneWhereTheParserLooksIntoARegion) {
  expectProblems(R"(
func.func @f(%m: vector<4xi1>, %v: vector<4xf32>) -> f32 {
  %r = vector.mask %m { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  return %r : f32
})");
}

TEST(Problems, EachBrokenStatementHasItsOwn) {
  expectProblems(R"(
func.func @f(%a: i32) -> i32 {
  %b = arith.addi %a«,»
  %c = «arith.adi» %b, %b : i32
  %d = arith.addi %c, «%nothing» : i32
  %e = «arith.addf» %d, %d : i32
  %f = arith.muli «%e», %e : i64
  «ret»
  return %e : i32
})",
                 {"expected SSA operand", "did you mean 'arith.addi'",
                  "undeclared", "floating-point", "different type", "unknown"});
}

TEST(Problems, AMisspeltOpNamesTheNearest) {
  expectProblems("%a = «tensor.cats» %a", {"did you mean 'tensor.cast'"});
}

TEST(Problems, AStringEndsWithItsLine) {
  expectProblems("«\"vendor.us»\n    e\"() : () -> ()", {"string literal"});
}

TEST(Problems, NamesFollowMlirsRules) {
  expectProblems(R"(
func.func @f(%a: i32, %n: index) {
  «%a» = arith.constant 1 : i32
  %early = arith.addi «%late», %a : i32
  %late = arith.constant 1 : i32
  scf.for «%late» = %n to %n step %n {
    %inner = arith.constant 1 : i32
  }
  %inner = arith.addi «%a#1», %a : i32
  cf.br «^nowhere»
}
«func.func» @f() {
  «call» @missing() : () -> ()
  return
})",
                 {"redefinition of SSA", "does not dominate", "already in use",
                  "invalid result number", "undefined block",
                  "redefinition of symbol", "valid function"});
}

TEST(Problems, AnUnclosedBracketCostsItsStatement) {
  expectProblems(R"(
func.func @f(%a: tensor<4xf32>, %n: index) -> f32 {
  %x = tensor.extract %a[«%n»
  scf.for %i = %n to %n step %n «{»
    %y = arith.addf %x, %x : f32
  return %x : f32
}
func.func @g() -> f32 {
  return «%a» : f32
})",
                 {"expected", "expected '}'", "undeclared"});
}

TEST(Problems, AStrayBraceCostsItsFunction) {
  expectProblems(R"(
func.func @f(%a: f32) -> f32 {
  %x = arith.addf %a, %a : f32
  «}»
  return %x : f32
})",
                 {"unexpected '}'"});
}

TEST(Problems, ABrokenAliasIsToldOnce) {
  expectProblems(R"(
!t = tensor<4x«x»>
func.func @f(%a: !t) -> !t {
  return %a : !t
})",
                 {"expected"});
}

TEST(Problems, NoneInUnknownDialects) {
  expectProblems(R"(
util.global private @weights : tensor<4xf32>
util.func public @f(%a: tensor<?xf32>, %n: index) -> tensor<?xf32> {
  %buffer = hal.binding layout(#hal.layout<x>) : memref<4x!hal.word, #hal.space<uniform>>
  %word = memref.load %buffer[%n] : memref<4x!hal.word, #hal.space<uniform>>
  %r:2 = mhlo.while(%state = %a, %i = %n) : tensor<?xf32>, index
  cond {
    mhlo.return %i : index
  } do {
    %next = math.exp %state : tensor<?xf32>
    mhlo.return %next, %i : tensor<?xf32>, index
  }
  %w = flow.dispatch.workgroups(%a) : (tensor<?xf32>{%n}) -> tensor<?xf32>{%n} = (%n: f32) {
    %twice = arith.addf %n, %n : f32
    flow.return
  }
  %size = tensor.dim %r#0, %n : tensor<?xf32>
  util.return %w : tensor<?xf32>
})");
}

TEST(Problems, KnownOpsInsideUnknownOnesAreChecked) {
  expectProblems(R"(
tt.func @f(%a: i32) {
  %b = «arith.addf» %a, %a : i32
  tt.return
})",
                 {"floating-point"});
}

TEST(Problems, OnlyATrueMarkerSplits) {
  expectProblems(R"(
func.func private @f()
// -----
func.func private @f()
// ----------------
«func.func» private @f())",
                 {"redefinition"});
}

TEST(Problems, NoneForOtherOutputInADump) {
  expectProblems(R"(compiling "model.mlir (1 of 2
// -----// IR Dump After CSE (cse) //----- //
func.func @f() {
  call @elsewhere() : () -> ()
  return
}
model.mlir:3:5: warning: it's slow {
  %0 = arith.addi %a, %b : i32
// -----// IR Dump After Canonicalizer (canonicalize) //----- //
func.func @f() {
  return «%0» : i32
})",
                 {"undeclared"});
}

TEST(Problems, NestingPastTheLimitIsRefused) {
  std::string text;
  for (int level = 0; level < 5000; ++level)
    text += "builtin.module {\n";
  text.append(5000, '}');
  text = "func.func @f() {\n" + text + "\nreturn\n}";
  Document document(getTestWorkspace(), text);
  EXPECT_TRUE(document.getUnits().empty());
  std::vector<Problem> problems = document.getProblems();
  ASSERT_EQ(problems.size(), 1u);
  EXPECT_THAT(problems[0].message, testing::HasSubstr("limit of 1000"));
}

TEST(Problems, AHalfTypedHeaderKeepsItsBody) {
  expectProblems(R"(
func.func @f(%a: tensor<4xf32>, %n«:»
  %r = tensor.pad %a low[1] high[«%n»
    ^bb0(%i: index):
      tensor.yield %filler : f32
    } : tensor<4xf32> to tensor<?xf32>
  return
}
func.func @g() {
  call @f() : () -> ()
  return
})",
                 {"expected", "expected"});
}

TEST(Problems, NoneWhereAParserCountsResults) {
  expectProblems(R"(
func.func @f(%a: memref<4xf32>) {
  %start = gpu.wait async
  %done = gpu.memcpy async [%start] %a, %a : memref<4xf32>, memref<4xf32>
  return
})");
}

TEST(Problems, NoneForAnUnknownOpWhereOnlySomeOpsMayStand) {
  expectProblems(R"(
func.func @f(%t: tensor<4xf32>) {
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      vendor.gather %t into %out
    }
  }
  return
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @main(%root: !transform.any_op {transform.consumed}) {
    transform.vendor.tile %root
    transform.yield
  }
})");
}

TEST(Problems, ATypeTooLargeToPrintIsLeftOutOfTheMessage) {
  std::string aliases = "!t0 = i32\n";
  for (int level = 1; level <= 40; ++level)
    aliases += llvm::formatv("!t{0} = tuple<!t{1}, !t{1}>\n", level, level - 1);
  expectProblems(aliases + R"(
func.func @f(%a: !t40) -> i32 {
  %b = arith.addi «%a», %a : i32
  «return» %a : !t40
})",
                 {"'i32' vs '…'", "type of return operand 0 (…)"});
}

TEST(Problems, InLocationAliases) {
  expectProblems(
      R"(#file = loc("model.py":1:2)
#number = 1
#call = loc(callsite("f"(#file) at #file))
#open = loc("model.py":«)»
#wrong = loc("f"(#number«)»)
#late = loc("f"(#later«)»)
#later = loc(unknown)
func.func private @f() loc(#call))",
      {"expected integer line", "expected location", "undefined symbol alias"});
}

TEST(Problems, InABlobWithoutAlignment) {
  expectProblems(R"({-# dialect_resources: { builtin: {
  fine: "0x040000000000803F", bad: «"0x000000000000803F"» } } #-})",
                 {"alignment, which must not be 0"});
}

TEST(Problems, InTheNamesOfAnUnknownOp) {
  expectProblems(R"(
func.func @f(%a: f32) {
  %pair:2 = vendor.split %a, «%typo», «%other»
  vendor.use «%pair#2»
  vendor.use «%late»
  vendor.use %a {map = «#nowhere», own = #vendor.map<#free, %x>}
  %late = vendor.each %unused = %a { }
  vendor.jump «^nowhere»
}
vendor.func private @declared(%buffer[%from for %size]: !vendor.buffer))",
                 {"undeclared", "undeclared", "invalid result number",
                  "does not dominate", "undefined symbol alias",
                  "undefined block"});
}

TEST(Problems, AgainstTheHeaderOfAnUnknownFunction) {
  expectProblems(R"(
vendor.func @f(%a: f32, %n: i32) -> f32 {
  «%n» = arith.constant 1 : i32
  vendor.return «%a» : f64
}
vendor.func @g(%a: f32) -> (i32 {vendor.name = "x"}) {
  vendor.return «%a» : f32
}
vendor.func @h(%a: «tensor<4xx>») -> !vendor.future<f32> {
  %b = vendor.first %a
  vendor.return %b : f32
})",
                 {"redefinition", "doesn't match function result",
                  "doesn't match function result", "expected"});
}

TEST(Problems, ForASlipInADialectButNotForARelatedName) {
  expectProblems(R"(
func.func @f(%a: f32, %t: tensor<4xf32>) {
  %b = «arit.addf» %a, %a : f32
  %c = «tensors.cast» %t : tensor<4xf32> to tensor<?xf32>
  %d = arithx.addf %a, %a : f32
  %e = arit.addf %a and %a
  tpu.barrier
  return
})",
                 {"mean 'arith.addf'", "mean 'tensor.cast'"});
}

TEST(Problems, AroundAnUnknownValueButNotInIt) {
  expectProblems(
      R"(
func.func @f(%t: tensor<4xf32, #v.a>, %m: memref<4x4xf32, #v.tiled, #v.space>,
             %x: !v.float, %i: index) -> tensor<4xf32, #v.b> {
  %same = math.exp %t : tensor<4xf32, #v.a<default>>
  %size = math.exp «%t» : tensor<8xf32, #v.a<default>>
  %none = math.exp «%t» : tensor<4xf32>
  %few = «memref.load» %m[%i] : memref<4x4xf32, #v.tiled, #v.space>
  %view = memref.subview %m[1, 1] [2, 2] [1, 1] : memref<4x4xf32, #v.tiled, #v.space>
      to memref<2x2xf32, #v.tiled<1>, #v.space>
  %sum = arith.addf %x, %x : !v.float
  %sums = arith.addf %x «%x» : !v.float
  return %t : tensor<4xf32, #v.a>
})",
      {"different type", "different type", "incorrect number", "expected"});
}

TEST(Problems, ANamedStructHasOneBodyInAChunk) {
  expectProblems(R"(
!int = i32
llvm.func @f(!llvm.struct<"s", (!int, !llvm.ptr)>)
llvm.func @g(!llvm.array<2 x struct<"s",(i32,ptr)>>)
«llvm.func» @h(!llvm.struct<"s", (i64)>))",
                 {"different body"});
}

TEST(Problems, NoneForWhatAnotherChunkMayDefine) {
  expectProblems(R"(
!t = i32
func.func private @g()
// -----
func.func @f(%a: !t) {
  return
}
func.func @h() {
  call @g() : () -> ()
  «call» @missing() : () -> ()
  return
})",
                 {"valid function"});
}

TEST(Problems, InAToolsOutputBehindADump) {
  expectProblems(R"(// -----// IR Dump After CSE (cse) //----- //
module {
  func.func private @f()
}

module {
  func.func @f() {
    return «%0» : i32
  }
})",
                 {"undeclared"});
}

TEST(Verdicts, WhatIsNotCheckedIsCounted) {
  Document document(getTestWorkspace(), R"(
vendor.func @f(%i: index, %x: !v.float, %m: memref<4xf32>) {
  %a = affine.load %m[%i] : memref<4xf32>
  %b = arith.addf %x, %x : !v.float
  %c = arith.addf %a, %a : f32
  vendor.return
})");
  std::vector<std::pair<Doubt, unsigned>> counts;
  for (const Document::Unchecked &group : document.getUnchecked())
    counts.emplace_back(group.doubt, group.count);
  using testing::Pair;
  EXPECT_THAT(counts, testing::ElementsAre(Pair(Doubt::UnknownOp, 2),
                                           Pair(Doubt::Neighbour, 1),
                                           Pair(Doubt::UnknownValue, 1)));
}

TEST(Problems, NoneForLinesThatHangUnderAnUnknownOp) {
  llvm::StringRef text = R"(
func.func @f(%a: i32) {
  %0 = vendor.island wraps
      "arith.addi"(%a, %a) : i32
  %1 = vendor.reduce %a with
      arith.addf %1
  return
})";
  expectProblems(text);
  Document document(getTestWorkspace(), text);
  EXPECT_EQ(document.getUnits()[0]->bodies[0]->statements.size(), 3u);
}

TEST(Problems, NoneHoweverARunLineAsksToSplit) {
  for (std::string run :
       {"// RUN: mlir-opt %s --split-input-file|FileCheck %s",
        "// RUN: (mlir-opt %s -split-input-file)",
        "// DEFINE: %{opt} = mlir-opt --split-input-file\n// RUN: %{opt} %s",
        "// RUN: mlir-opt -p=\"any( \\\n// RUN: cse)\" --split-input-file"})
    expectProblems(
        run + "\nfunc.func private @f()\n// -----\nfunc.func private @f()");
  expectProblems("func.func private @f(i32,\n// -----\n  i32)");
}

TEST(Problems, InADumpOfAnyOpButNotAroundIt) {
  expectProblems(R"(builtin.module(
  cse
)
// -----// IR Dump After CSE (cse) //----- //
vendor.circuit "top" {
  vendor.use «%nothing»
}

{-#

#-}

// -----// IR Dump After CSE (cse) //----- //
func.func private @f()

func.func private @f())",
                 {"undeclared"});
}

TEST(Problems, InViewsOfAnUnknownMemorySpace) {
  expectProblems(R"(
func.func @f(%m: memref<8x8xf32, #v.space>, %t: !v.tensor<4>) -> !v.int {
  %a = «memref.cast» %m : memref<8x8xf32, #v.space> to memref<9x8xf32, #v.space>
  %b = «memref.subview» %m[0, 0] [4, 4] [1, 1] : memref<8x8xf32, #v.space> to memref<5x4xf32, #v.space>
  %c = memref.subview %m[1, 0] [4, 4] [1, 1] : memref<8x8xf32, #v.space> to memref<4x4xf32, #v.space>
  emit.verbatim "text"
  «return» %t : !v.tensor<4>
})",
                 {"incompatible", "result sizes", "function result type"});
}

TEST(Problems, BesideAnUnknownValueThatNoParserReads) {
  expectProblems(R"(
func.func @f(%t: !v.tensor, %m: memref<4xf32>) {
  "v.use"() : «(»!v.tensor) -> ()
  call @f(%t, %m) : «!v.tensor»
  %a = memref.alloc() «{»alignment = "x", hint = #v.hint} : memref<4xf32>
  return
})",
                 {"operand types", "invalid kind of type", "alignment"});
}

TEST(Problems, ForAUseAgainstAnUnknownOpThatSpellsAllItsTypes) {
  expectProblems(R"(
func.func @f(%t: tensor<4xf32>, %i: index) {
  %a = v.negate %t : tensor<4xf32> -> tensor<4xf32>
  %b = arith.negf «%a» : tensor<8xf32>
  %c = v.add %t, «%a» : (tensor<4xf32>, tensor<2xf32>) -> tensor<4xf32>
  %short = v.load %t[%i] : tensor<4xf32> -> f32
  %more = v.wrap %t : tensor<4xf32> -> f32 as !v.box
  %d = arith.addi %short, %more : i32
  %mapped:2 = v.map(%t) (%part: tensor<2xf32>) {
    v.yield %part : tensor<2xf32>
  } : (tensor<4xf32>) -> (f32, tensor<4xf32>)
  %e = arith.negf «%mapped#1» : tensor<2xf32>
  %later = v.launch %t : tensor<4xf32> -> f32 {
    v.end
  }
  %f = arith.addi %later, %later : i32
  return
})",
                 {"different type", "different type", "different type"});
}

TEST(Problems, OneForAnOpBelowItsResults) {
  expectProblems("%a = arith.constant 1 : i32\n%b =\narith.addi %a «%a» : i32",
                 {"expected"});
}
