#include "server/ide/specialize/CarryType.h"
#include "test/unit/specialize/Shown.h"
#include "llvm/Support/FormatVariadic.h"

using namespace tlsp;

static std::string carry(llvm::StringRef text) {
  Opened file(text);
  auto result = carryNewTypes(file.linter, file.cursors.front());
  if (!result)
    return file.apply(result.takeError());
  return show(file, result->edits, result->leftOut);
}

TEST(CarryType, TightensOnlyWhatFollowsFromTheEdit) {
  EXPECT_EQ(carry(R"(
func.func @f(%x: tensor<8xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %c2 = arith.constant 2 : index
  %other = tensor.empty(%c2) : tensor<?xf32>
  %e = math.exp ¦%x : tensor<?xf32>
  return %e, %other : tensor<?xf32>, tensor<?xf32>
}
func.func @broken() { %b = math.exp %nothing : f32 })"),
            R"(
func.func @f(%x: tensor<8xf32>) -> (tensor<8xf32>, tensor<?xf32>) {
  %c2 = arith.constant 2 : index
  %other = tensor.empty(%c2) : tensor<?xf32>
  %e = math.exp %x : tensor<8xf32>
  return %e, %other : tensor<8xf32>, tensor<?xf32>
}
func.func @broken() { %b = math.exp %nothing : f32 })");
}

TEST(CarryType, StartsAtAResult) {
  for (const char *old : {"?", "4"})
    EXPECT_EQ(carry(llvm::formatv(R"(
func.func @f() -> tensor<{0}xf32> {{
  %t = tensor.empty() : tensor<8xf32>
  %e = arith.addf ¦%t, %t : tensor<{0}xf32>
  return %e : tensor<{0}xf32>
})",
                                  old)
                        .str()),
              R"(
func.func @f() -> tensor<8xf32> {
  %t = tensor.empty() : tensor<8xf32>
  %e = arith.addf %t, %t : tensor<8xf32>
  return %e : tensor<8xf32>
})");
}

static std::string layer(llvm::StringRef argument, int rows,
                         llvm::StringRef element) {
  return llvm::formatv(R"(
func.func private @relu(%v: tensor<{1}x4x{2}>) -> tensor<{1}x4x{2}> {{
  %floor = arith.constant dense<0.000000e+00> : tensor<{1}x4x{2}>
  %r = arith.maximumf %v, %floor : tensor<{1}x4x{2}>
  return %r : tensor<{1}x4x{2}>
}
func.func @f(%x: tensor<{0}>, %w: tensor<4x4x{2}>) -> tensor<{3}x{2}> {{
  %zero = arith.constant 0.000000e+00 : {2}
  %empty = tensor.empty() : tensor<{1}x4x{2}>
  %sum = linalg.fill ins(%zero : {2}) outs(%empty : tensor<{1}x4x{2}>) -> tensor<{1}x4x{2}>
  %y = linalg.matmul ins(¦%x, %w : tensor<{1}x4x{2}>, tensor<4x4x{2}>) outs(%sum : tensor<{1}x4x{2}>) -> tensor<{1}x4x{2}>
  %z = call @relu(%y) : (tensor<{1}x4x{2}>) -> tensor<{1}x4x{2}>
  %flat = tensor.collapse_shape %z [[0, 1]] : tensor<{1}x4x{2}> into tensor<{3}x{2}>
  return %flat : tensor<{3}x{2}>
})",
                       argument, rows, element, 4 * rows);
}

TEST(CarryType, ChangesAStaticSizeButNoOtherThatIsAlike) {
  EXPECT_EQ(carry(layer("8x4xf32", 4, "f32")),
            Marked(layer("8x4xf32", 8, "f32")).text);
}

TEST(CarryType, ChangesElementsAndTellsOfOtherArguments) {
  EXPECT_EQ(carry(layer("4x4xf16", 4, "f32")),
            Marked(layer("4x4xf16", 4, "f16")).text +
                "\nnote: %w of @f had to become a tensor<4x4xf16>");
}

TEST(CarryType, NamesTheOpThatCannotFollow) {
  EXPECT_EQ(carry(R"(
func.func @f(%x: tensor<3xf32>) -> tensor<2xf32> {
  %c = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  %s = arith.addf ¦%x, %c : tensor<2xf32>
  return %s : tensor<2xf32>
})"),
            "error: line 3: arith.constant has no value of the new type");
}
