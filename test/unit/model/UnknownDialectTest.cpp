// What is an error in and around unknown dialects, and what is not checked.

#include "test/unit/model/ExpectProblems.h"

using namespace tlsp;

TEST(Problems, NoneForAnUnknownOpBehindAnotherOnItsLine) {
  expectProblems("%a = arith.constant 1 : i32 vendor.use %a");
}

TEST(Problems, NoneForAnUnknownOpAloneInBraces) {
  expectProblems(R"(func.func @f(%c: i1, %t: !transform.any_op) {
  scf.if %c { acme.barrier }
  scf.if %c { acme.barrier } {unroll = 2}
  transform.apply_patterns to %t { transform.apply_patterns.acme.x } : !transform.any_op
  scf.if %c { «gpu.barier» }
  return
})",
                 {"is unknown"});
}

TEST(Problems, ForAnAttributeWithoutItsKeyword) {
  expectProblems("module {«transform.with_named_sequence»} {\n}",
                 {"is unknown"});
  expectProblems("module {«acme.flag»} {\n  func.func private @f()\n}",
                 {"acme"});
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
