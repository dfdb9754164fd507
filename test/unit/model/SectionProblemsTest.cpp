// Errors in the chunks of a split file and the sections of a dump.

#include "test/unit/model/ExpectProblems.h"

using namespace tlsp;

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
