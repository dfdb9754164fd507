#include "server/ide/hover/Hover.h"
#include "test/unit/ide/Opened.h"

using namespace tlsp;

static void expectAtEachCursor(llvm::StringRef marked, const char *part) {
  Opened file(marked);
  ASSERT_THAT(file.cursors, Not(IsEmpty()));
  for (Offset cursor : file.cursors)
    EXPECT_THAT(
        getHover(file.document, file, cursor, {}).value_or(Hover()).text,
        HasSubstr(part))
        << "at " << cursor << " of " << marked.take_front(300).str();
}

TEST(ConstantHover, ReadsAHexNumber) {
  expectAtEachCursor("%¦low = arith.¦constant 0xFF¦800000 : f32", "is -inf");
  expectAtEachCursor("%¦c = arith.constant 0xFF : i8", "is -1");
  expectAtEachCursor("%¦c = arith.constant dense<0xFF800000> : tensor<9xf32>",
                     "All 9 elements are -inf");
  expectAtEachCursor("my.op {fill = 0x7F¦C0 : bf16}", "is nan");
}

TEST(ConstantHover, SumsUpElementsOfEachType) {
  auto expect = [](std::string literal, const char *part) {
    for (std::string op : {"arith.constant", "my.constant"})
      expectAtEachCursor("%¦c = " + op + " d¦ense" + literal, part);
  };
  expect(R"(<"0x0000803F000080FF0000C07F00000040"> : tensor<2x2xf32>)",
         "4 elements: 1.0, -inf, nan, 2.0; least -inf, greatest 2.0; 1 NaN, 1 "
         "infinite.");
  expect("<[0.5, 0x7C00, 0x7C00, -3.0]> : vector<4xf16>",
         "least -3.0, greatest inf; 0 NaN, 2 infinite");
  expect("<[9, 8, 7, 6, 5, 4, 3, 2, -1]> : tensor<9xi64>",
         "3, 2, …; least -1, greatest 9.");
  expect("<[1, -8]> : tensor<2xi4>", "least -8, greatest 1.");
  expect("<[200, 3]> : tensor<2xui8>", "least 3, greatest 200.");
  expect("<[true, false, true]> : tensor<3xi1>",
         "true, false, true; least false, greatest true.");
  expect("<true> : tensor<30xi1>", "All 30 elements are true");
  expect("<[2.0, -1.0]> : tensor<2xf128>", "least -1.0, greatest 2.0");
  expect("<[(1.0, 2.0), (3.0, -4.0)]> : tensor<2xcomplex<f64>>",
         "(3.0, -4.0); of their parts, least -4.0, greatest 3.0");
  expect("<\"0x" + std::string(8000, '0') + "0000803F\"> : tensor<1001xf32>",
         "least 0.0, greatest 1.0");
}

TEST(ConstantHover, ReadsAResourceFromTheText) {
  std::string trailer = R"(
{-# dialect_resources: { builtin: {
  other: "0x0400000000000000", w: "0x04000000)" +
                        std::string(8000, '0') + R"(000080FF" } } #-})";
  for (const char *text :
       {"%¦c = arith.constant dense_resource<¦w> : tensor<1001xf32>",
        "%¦c = my.literal(dense_resource<w> : tensor<1001xf32>) : !my.tensor",
        "#¦w = dense_resource<w> : tensor<1001xf32>",
        "memref.global @¦g : memref<1001xf32> = dense_resource<¦w>"})
    expectAtEachCursor(text + trailer,
                       "least -inf, greatest 0.0; 0 NaN, 1 infinite");
  expectAtEachCursor(
      "%¦c = arith.constant dense_resource<gone> : tensor<2xf32>" + trailer,
      "gone is not in this file");
  expectAtEachCursor("%¦c = arith.constant dense_resource<w> : tensor<2xf32>" +
                         trailer,
                     "4004 bytes, which does not fit 2 elements");
  expectAtEachCursor(R"(%¦c = arith.constant dense_resource<w> : tensor<2xf32>
{-# dialect_resources: {builtin: {w: "0x040000000000803F"}} #-})",
                     "4 bytes, which does not fit 2 elements");
}
