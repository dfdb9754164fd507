#include "test/unit/edit/Rewriting.h"

using namespace tlsp;

TEST(ChangedOp, KeepsLayoutAliasesAndComments) {
  checkChange(R"(
!scores = tensor<8x4xf32>
func.func @f(%a: tensor<8x16xf32>, %b: tensor<16x4xf32>, %c: !scores) -> !scores {
  // Left over.
- %loose = tensor.cast %a : tensor<8x16xf32> to tensor<?x16xf32>
- %raw = linalg.matmul ins(%loose, %b : tensor<?x16xf32>, tensor<16x4xf32>) // in
+ %raw = linalg.matmul ins(%a, %b : tensor<8x16xf32>, tensor<16x4xf32>) // in
                       outs(%c : !scores) -> !scores loc("x.py":1:2)  // hot

  return %raw : !scores
})");
}

TEST(ChangedOp, UsesTheAliasOfANewType) {
  checkChange(R"(
!row = tensor<4xf32>
func.func @f(%a: !row, %i: index) -> f32 {
- %any = tensor.cast %a : !row to tensor<?xf32>
- %x = tensor.extract %any[%i] : tensor<?xf32>
+ %x = tensor.extract %a[%i] : !row
  return %x : f32
})");
}

TEST(ChangedOp, KeepsItsNameAndBodyAndGetsACastBack) {
  checkChange(R"(
func.func @f(%image: tensor<?x28xf32>) -> tensor<?x?xf32> {
  %black = arith.constant 0.0 : f32
- %border = arith.constant 3 : index
- %framed = tensor.pad %image low[1, %border] high[1, %border] {
+ %framed = tensor.pad %image low[1, 3] high[1, 3] {
  ^bb0(%row: index, %column: index):
    tensor.yield %black : f32  // the border colour
- } : tensor<?x28xf32> to tensor<?x?xf32>
- return %framed : tensor<?x?xf32>
+ } : tensor<?x28xf32> to tensor<?x34xf32>
+ %framed_cast = tensor.cast %framed : tensor<?x34xf32> to tensor<?x?xf32>
+ return %framed_cast : tensor<?x?xf32>
})");
}

TEST(ChangedOp, KeepsATraitAlias) {
  checkChange(R"(
#same = affine_map<(i) -> (i)>
#trait = {iterator_types = ["parallel"], indexing_maps = [#same, #same]}
func.func @f(%a: tensor<4xf32>, %b: tensor<4xf32>) -> tensor<4xf32> {
- %any = tensor.cast %a : tensor<4xf32> to tensor<?xf32>
  %r = linalg.generic #trait
-     ins(%any : tensor<?xf32>)
+     ins(%a : tensor<4xf32>)
      outs(%b : tensor<4xf32>) {
    ^body(%x: f32, %y: f32):
      %sum = arith.addf %x, %y : f32
      linalg.yield %sum : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
})");
}

TEST(ChangedOp, StaysInGenericForm) {
  checkChange(R"(
func.func @f(%a: tensor<4xf32>, %i: index) -> f32 {
- %any = "tensor.cast"(%a) : (tensor<4xf32>) -> tensor<?xf32>
- %x = "tensor.extract"(%any, %i) : (tensor<?xf32>, index) -> f32
+ %x = "tensor.extract"(%a, %i) : (tensor<4xf32>, index) -> f32
  "func.return"(%x) : (f32) -> ()
})");
}

TEST(ChangedOp, RenumbersAGroupOfResults) {
  checkChange(R"(
func.func @f(%m: index, %n: index, %a: f32) -> (f32, f32, f32) {
- %r:3 = scf.for %i = %m to %n step %n iter_args(%same = %a, %y = %a, %z = %a)
-     -> (f32, f32, f32) {
+ %r:2 = scf.for %i = %m to %n step %n iter_args(%y = %a, %z = %a)
+     -> (f32, f32) {
    %sum = arith.addf %y, %z : f32
    %product = arith.mulf %y, %z : f32
-   scf.yield %same, %sum, %product : f32, f32, f32
+   scf.yield %sum, %product : f32, f32
  }
- return %r#0, %r#1, %r#2 : f32, f32, f32
+ return %a, %r#0, %r#1 : f32, f32, f32
})");
}

TEST(ChangedOp, LosesAYieldOfNothing) {
  checkChange(R"(
func.func @f(%m: index, %n: index, %a: f32, %to: memref<?xf32>) {
- %r = scf.for %i = %m to %n step %n iter_args(%x = %a) -> f32 {
-   memref.store %x, %to[%i] : memref<?xf32>
-   scf.yield %x : f32 // unchanged
+ scf.for %i = %m to %n step %n {
+   memref.store %a, %to[%i] : memref<?xf32>
+   // unchanged
  }
  return
})");
}

TEST(ChangedOp, IsRenamedInsideARegionThatIsItsOwnText) {
  checkChange(R"(
func.func @f(%m: vector<4xi1>, %a: vector<4xi32>) -> i32 {
- %same = vector.shape_cast %a : vector<4xi32> to vector<4xi32>
- %r = vector.mask %m { vector.reduction <add>, %same : vector<4xi32> into i32 }
+ %r = vector.mask %m { vector.reduction <add>, %a : vector<4xi32> into i32 }
      : vector<4xi1> -> i32
  return %r : i32
})");
}

TEST(ChangedOp, FollowsMergedBlocks) {
  checkChange(R"(
func.func @f(%c: i1, %a: i32, %to: memref<i32>) -> i32 {
- cf.cond_br %c, ^hop, ^done(%a : i32)
-^hop: // only passes on
- cf.br ^store
+ cf.cond_br %c, ^store, ^done(%a : i32)
+// only passes on
 ^store:
  memref.store %a, %to[] : memref<i32>
  %twice = arith.addi %a, %a : i32
  cf.br ^done(%twice : i32)
 ^done(%result: i32):
  return %result : i32
})");
}

TEST(UnknownOp, HasOnlyItsOperandRenamed) {
  checkChange(R"(
util.func @f(%a: i32) {
- %zero = arith.constant 0 : i32
- %same = arith.addi %a, %zero : i32
- my.print   %same ,%a as "%same" : i32
+ my.print   %a ,%a as "%same" : i32
  util.return
})");
}

TEST(ChangedOp, TakesTheEditsOfALikeOneInItsOwnNamesAndLayout) {
  checkChange(R"(
func.func @f(%a: tensor<4xf32>, %longer: tensor<4xf32>, %i: index) -> (f32, f32, f32, f32) {
- %x = tensor.cast %a : tensor<4xf32> to tensor<?xf32>
- %loose = tensor.cast %longer : tensor<4xf32> to tensor<?xf32>
- %0 = tensor.extract %x[%i] : tensor<?xf32> loc("a.py":1:2)
- %second = tensor.extract %loose[%i] : tensor<?xf32> loc("longer.py":10:20)
- %2 = tensor.extract %loose[%i] // apart
-     : tensor<?xf32>
- %3 = tensor.extract %x[%i] :  tensor<?xf32>
+ %0 = tensor.extract %a[%i] : tensor<4xf32> loc("a.py":1:2)
+ %second = tensor.extract %longer[%i] : tensor<4xf32> loc("longer.py":10:20)
+ %2 = tensor.extract %longer[%i] // apart
+     : tensor<4xf32>
+ %3 = tensor.extract %a[%i] :  tensor<4xf32>
  return %0, %second, %2, %3 : f32, f32, f32, f32
})");
}

TEST(ChangedOp, IsMadeBesideAModuleThatMayNotBeEmpty) {
  checkChange(R"(
"builtin.module"() <{sym_name = "lib"}> ({
  func.func @only() {
    return
  }
}) : () -> ()
func.func @f(%a: tensor<4xf32>) -> tensor<4xf32> {
- %same = tensor.cast %a : tensor<4xf32> to tensor<4xf32>
- return %same : tensor<4xf32>
+ return %a : tensor<4xf32>
})");
}
