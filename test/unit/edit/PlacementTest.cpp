#include "test/unit/edit/Rewriting.h"

using namespace tlsp;

TEST(Constants, StayWhereTheAuthorHadThem) {
  checkChange(R"(
func.func @f(%a: i32) -> i32 {
  %b = arith.muli %a, %a : i32
  %three = arith.constant 0x3 : i32
  %c = arith.muli %b, %three : i32
  %two = arith.constant 2 : i32
  %d = arith.addi %c, %two : i32
  return %d : i32
})");
}

TEST(Constants, TakeThePlaceAndNameOfTheOpThatTheyReplace) {
  checkChange(R"(
func.func @f(%a: tensor<?x12xf32>, %n: index) -> index {
- %axis = arith.constant 1 : index
  %square = arith.muli %n, %n : index
- %width = tensor.dim %a, %axis : tensor<?x12xf32> loc("w")  // 12
+ %width = arith.constant 12 : index loc("w")  // 12
  %all = arith.muli %square, %width : index
  return %all : index
})");
}

TEST(Constants, LeaveLoopsAndTakeAFreeName) {
  checkChange(R"(
func.func @f(%m: index, %n: index, %to: memref<?xf32>) {
+ %k = arith.constant 1.0 : f32 // one
  scf.for %i = %m to %n step %n {
-   %k = arith.constant 1.0 : f32 // one
    memref.store %k, %to[%i] : memref<?xf32>
  }
+ %k_0 = arith.constant 2.0 : f32
  // The second pass.
  scf.for %i = %m to %n step %n {
-   %k = arith.constant 2.0 : f32
-   memref.store %k, %to[%i] : memref<?xf32>
+   memref.store %k_0, %to[%i] : memref<?xf32>
  }
  return
})");
}

TEST(Moves, KeepTextAndCommentsInOrderAndAreReindented) {
  checkChange(R"(
func.func @f(%a: f32) -> f32 {
- %yes = arith.constant true
- %r = scf.if %yes -> f32 { // always
-   // Square it.
-   %t = arith.mulf %a,
-                   %a : f32 // twice
+ // always
+ // Square it.
+ %t_0 = arith.mulf %a,
+                 %a : f32 // twice

-   %u = math.exp %t : f32
-   scf.yield %u : f32
-   // at the end
- } else {
-   scf.yield %a : f32 // never
- }
+ %u = math.exp %t_0 : f32
+ // at the end
+ // never
- %t = arith.addf %r, %a : f32
+ %t = arith.addf %u, %a : f32
  return %t : f32
})");
}

TEST(Deletion, KeepsCommentsFromInside) {
  checkChange(R"(
func.func @f(%a: f32) {
- %dead = arith.addf %a, // left
-                    %a : f32 // right
+ // left
+ // right
  return
})");
}

TEST(Deletion, KeepsASuppressionOffTheNextOp) {
  std::string above = "func.func @f(%a: f32) {\n"
                      "  // tensor-lsp: ignore[foldable-op]\n";
  EXPECT_EQ(canonicalize(above + "  %dead = math.exp %a : f32\n  return\n}"),
            above + "\n  return\n}");
}

TEST(Lines, MayHoldSeveralStatements) {
  EXPECT_EQ(canonicalize("func.func @f(%a: f32) -> tensor<?xf32> { "
                         "%x = math.exp %a : f32 %n = arith.constant 2 : index "
                         "%e = tensor.empty(%n) : tensor<?xf32> "
                         "return %e : tensor<?xf32> }"),
            "func.func @f(%a: f32) -> tensor<?xf32> { "
            "%e = tensor.empty() : tensor<2xf32> "
            "%e_cast = tensor.cast %e : tensor<2xf32> to tensor<?xf32> "
            "return %e_cast : tensor<?xf32> }");
}

TEST(Lines, KeepTheirBreaksTabsAndStrayBytes) {
  EXPECT_EQ(canonicalize("\xEF\xBB\xBF"
                         "func.func @f() -> tensor<?xf32> {\r\n"
                         "\t%0 = arith.constant 2 : index // gr\xF6\xDF\r\n"
                         "\t%1 = tensor.empty(%0) : tensor<?xf32>\r\n"
                         "\treturn %1 : tensor<?xf32>\r\n}"),
            "\xEF\xBB\xBF"
            "func.func @f() -> tensor<?xf32> {\r\n"
            "\t// gr\xF6\xDF\r\n"
            "\t%1 = tensor.empty() : tensor<2xf32>\r\n"
            "\t%cast = tensor.cast %1 : tensor<2xf32> to tensor<?xf32>\r\n"
            "\treturn %cast : tensor<?xf32>\r\n}");
}

TEST(Lines, GainNoFinalBreakAndNoModule) {
  EXPECT_EQ(canonicalize("%a = \"my.value\"() : () -> f32\n"
                         "%dead = math.exp %a : f32"),
            "%a = \"my.value\"() : () -> f32");
}

TEST(Excerpt, RenamesUsesAndAvoidsNamesOutsideIt) {
  checkChange(R"(
func.func @f(%c: i1, %v: f32) -> tensor<?xf32> {
- %n = arith.constant 2 : index
  my.mark
- %e = ¦tensor.empty(%n) : tensor<?xf32>
+ %e = tensor.empty() : tensor<2xf32>
+ %e_cast_0 = tensor.cast %e : tensor<2xf32> to tensor<?xf32>
  %dead = math.exp %v : f32
  scf.if %c {
-   %e_cast = my.use %e : tensor<?xf32>
+   %e_cast = my.use %e_cast_0 : tensor<?xf32>
  }
- return %e : tensor<?xf32>
+ return %e_cast_0 : tensor<?xf32>
})");
}

TEST(Excerpt, PutsAConstantAboveTheUsersOutsideIt) {
  checkChange(R"(
func.func @f(%a: tensor<3xf32>) -> index {
  my.mark
- %rank = ¦tensor.rank %a : tensor<3xf32>
- my.use %rank : index
+ %one = arith.constant 1 : index
+ my.use %one : index
- %one = arith.constant 1 : index
  return %one : index
})");
}

TEST(NewValues, TakeTheNameThatTheirUsersKnow) {
  checkChange(R"(
func.func @f(%c: i1, %n: index, %to: memref<?x?xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
- %size = scf.if %c -> index {
-   scf.yield %n : index
- } else {
-   scf.yield %c1 : index
- }
+ %size = arith.select %c, %n, %c1 : index
- scf.parallel (%row, %column) = (%c0, %c0) to (%c1, %size) step (%c1, %c1) {
-   memref.store %n, %to[%row, %column] : memref<?x?xindex>
+ scf.parallel (%column) = (%c0) to (%size) step (%c1) {
+   memref.store %n, %to[%c0, %column] : memref<?x?xindex>
  }
  return
})");
}

TEST(Moves, KeepTheLabelsOfBlocks) {
  checkChange(R"(
 func.func @f(%c: i1) {
-  scf.execute_region {
-    cf.cond_br %c, ^left, ^right
-  ^left: // taken
-    my.left
-    scf.yield
-  ^right:
-    my.right
-    scf.yield
-  }
+  cf.cond_br %c, ^left, ^right
+^left: // taken
+  my.left
+  cf.br ^bb1
+^right:
+  my.right
+  cf.br ^bb1
+^bb1:
   return
 })");
}
