#include "server/ide/ScopedEdit.h"
#include "server/ide/preview/PassPreview.h"
#include "test/unit/ide/Opened.h"

using namespace tlsp;

/// The summary, then the edited text.
static std::string edit(EditScope scope, const std::string &marked) {
  Opened file(marked);
  Range range = file.ranges.empty() ? Range{file.cursors[0], file.cursors[0]}
                                    : file.ranges[0];
  auto result = computeScopedEdit(file.linter, scope, range);
  return result ? result->summary + "\n" + file.apply(result->edits)
                : "error: " + toString(result.takeError());
}

static std::string makeFunction(const std::string &head) {
  return head + "(%x: i32) -> i32 {\n  %y = arith.andi %x, %x : i32\n"
                "  return %y : i32\n}\n";
}

TEST(Selection, WithAFunctionsLineLeavesTheRestOfItsBody) {
  EXPECT_EQ(edit(EditScope::Selection, R"(«func.func @f(%x: i32) -> i32 {
  %a = arith.andi %x, %x : i32
»  %b = arith.ori %a, %a : i32
  return %b : i32
})"),
            R"(Canonicalized the selection
func.func @f(%x: i32) -> i32 {
  %b = arith.ori %x, %x : i32
  return %b : i32
})");
}

TEST(Selection, WithALoopsLineLeavesTheRestOfItsBody) {
  // The loop runs once, so the canonicalizer would take it apart.
  std::string above = R"(func.func @f(%x: i32, %m: memref<i32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
)",
              loop = "  scf.for %i = %c0 to %c1 step %c1 {\n",
              first = "    %a = arith.andi %x, %x : i32\n", rest = R"(
    %b = arith.ori %x, %x : i32
    memref.store %b, %m[] : memref<i32>
  })",
              below = "\n  return\n}";
  EXPECT_THAT(edit(EditScope::Selection,
                   above + "«" + loop + first + "»" + rest + below),
              AllOf(HasSubstr(above + loop), Not(HasSubstr("andi")),
                    HasSubstr(rest + below)));
  EXPECT_THAT(edit(EditScope::Selection,
                   above + "«" + loop + first + rest + "»" + below),
              AllOf(Not(HasSubstr("scf.for")), Not(HasSubstr("ori"))));
}

TEST(Selection, RewritesAHeadThatNeedsNothingOfItsBody) {
  EXPECT_THAT(edit(EditScope::Selection, R"(#id = affine_map<(i) -> (i)>
func.func @f(%x: tensor<4xi32>, %out: tensor<4xi32>) -> tensor<4xi32> {
  %any = tensor.cast %x : tensor<4xi32> to tensor<?xi32>
  %r = linalg.generic {indexing_maps = [#id, #id], iterator_types = ["parallel"]}
      «ins(%any» : tensor<?xi32>) outs(%out : tensor<4xi32>) {
  ^bb0(%in: i32, %old: i32):
    %same = arith.andi %in, %in : i32
    %sum = arith.addi %same, %old : i32
    linalg.yield %sum : i32
  } -> tensor<4xi32>
  return %r : tensor<4xi32>
})"),
              AllOf(HasSubstr("ins(%x"), HasSubstr("%same = arith.andi")));
}

TEST(ScopedEdit, TakesEachFunctionOfASelection) {
  EXPECT_THAT(edit(EditScope::Function, makeFunction("func.func «@a") +
                                            makeFunction("func.func @b»") +
                                            makeFunction("func.func @c")),
              AllOf(StartsWith("Canonicalized 2 functions\n"),
                    HasSubstr("@a(%x: i32) -> i32 {\n  return"),
                    HasSubstr("@b(%x: i32) -> i32 {\n  return"),
                    HasSubstr(makeFunction("@c"))));
}

TEST(ScopedEdit, SaysWhatItDid) {
  EXPECT_THAT(edit(EditScope::Function, makeFunction("¦func.func @a")),
              StartsWith("Canonicalized @a\n"));
  EXPECT_THAT(edit(EditScope::Function, "func.func ¦@a() {\n  return\n}"),
              StartsWith("Nothing to canonicalize in @a\n"));
  EXPECT_THAT(edit(EditScope::Fixes, makeFunction("¦func.func @a")),
              StartsWith("No finding has a safe fix\n"));
}

TEST(ScopedEdit, NeedsAFunctionForAFunction) {
  std::string text =
      "¦// Above.\n¦module {\n" + makeFunction("func.func @a") + "}";
  EXPECT_EQ(edit(EditScope::Function, text),
            "error: the cursor is not in a function");
  Opened file(text);
  for (Offset cursor : file.cursors) {
    EXPECT_EQ(
        toString(previewCanonicalization(file.linter, cursor).takeError()),
        "the cursor is not in a function");
    EXPECT_EQ(toString(previewPipeline(file.linter, cursor, "cse").takeError()),
              "the cursor is not in a function");
  }
}
