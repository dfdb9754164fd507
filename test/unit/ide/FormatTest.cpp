#include "server/ide/Format.h"
#include "test/unit/ide/Opened.h"

using namespace tlsp;

/// Formats the marked range or else everything, which a second run must keep.
static std::string formatted(llvm::StringRef marked, FormatStyle style = {}) {
  Opened file(marked);
  if (!file.ranges.empty())
    return file.apply(
        llvm::cantFail(format(file.document, file.ranges[0], style)));
  Opened again(file.apply(
      llvm::cantFail(format(file.document, file.getWhole(), style))));
  EXPECT_THAT(llvm::cantFail(format(again.document, again.getWhole(), style)),
              IsEmpty());
  return again.text;
}

TEST(Format, IndentsAndSpaces) {
  EXPECT_EQ(formatted(R"(
 func.func @f( %x:i32,%c : i1 )->i32{
// why
%y=arith.addi   %x,%x:i32   // kept  apart
       cf.br ^end
    ^end:
 %p:2 = acme.two   @a::@b {
 acme.yield loc("a  b":1:2)
      }
return %y : i32
  })"),
            R"(
func.func @f(%x: i32, %c : i1) -> i32 {
  // why
  %y = arith.addi %x, %x : i32   // kept  apart
  cf.br ^end
^end:
  %p:2 = acme.two @a::@b {
    acme.yield loc("a  b":1:2)
  }
  return %y : i32
}
)");
}

TEST(Format, MovesContinuedLinesWithTheirStatement) {
  EXPECT_EQ(formatted(R"(func.func @f(%a: tensor<4xf32>) {
%e = linalg.exp ins(%a : tensor<4xf32>)
                outs(%a : tensor<4xf32>) -> tensor<4xf32>
return
}
)"),
            R"(func.func @f(%a: tensor<4xf32>) {
  %e = linalg.exp ins(%a : tensor<4xf32>)
                  outs(%a : tensor<4xf32>) -> tensor<4xf32>
  return
}
)");
}

TEST(Format, LeavesAloneWhatIsLaidOutOnPurpose) {
  constexpr llvm::StringRef text = R"(#set = affine_set<(i) : (i >= 0, i == 1)>
#opaque = #acme.layout<a,b  =
        c>
func.func @f() {
// CHECK: constant
  %c = arith.constant dense<[[ 1,  2],
                             [10, 20]]> : tensor<2x2xi32>


  return
}
)";
  EXPECT_EQ(formatted(text), text);
}

TEST(Format, KeepsLineEndingsAndTheByteOrderMark) {
  EXPECT_EQ(formatted("\xEF\xBB\xBF module {  \r\n  \r\nmodule {\r\n}\r\n}",
                      {4, true}),
            "\xEF\xBB\xBFmodule {\r\n\r\n\tmodule {\r\n\t}\r\n}\r\n");
}

TEST(Format, TouchesOnlyTheLinesOfARange) {
  EXPECT_EQ(formatted("module {\nacme.a\n«acme.b\n»acme.c\n}"),
            "module {\nacme.a\n  acme.b\nacme.c\n}");
}
