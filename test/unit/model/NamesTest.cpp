#include "dialect/ir/Foreign.h"
#include "test/unit/Marked.h"
#include "test/unit/TestWorkspace.h"
#include <gmock/gmock.h>

using namespace tlsp;

/// The name at the cursor is defined at the first mark and used at the others.
static void expectNames(llvm::StringRef markedText) {
  Marked marked(markedText);
  Document document(getTestWorkspace(), marked.text);
  NameRef definition =
      document.findDefinition(document.getNameAt(marked.cursors[0]));
  ASSERT_TRUE(definition);
  std::vector<Range> ranges{definition.getRange()};
  for (NameRef use : document.findUses(definition))
    ranges.push_back(use.getRange());
  EXPECT_EQ(ranges, marked.ranges);
}

static std::string getTypeAtCursor(llvm::StringRef markedText, bool isGuessed) {
  Marked marked(markedText);
  Document document(getTestWorkspace(), marked.text);
  mlir::Value value = document.getValue(document.getNameAt(marked.cursors[0]));
  EXPECT_EQ(document.isTypeGuessed(value), isGuessed);
  return spell(value.getType());
}

TEST(Names, AnOperandOfAnOpWithAHiddenRegionIsAUse) {
  expectNames(R"(
func.func @f(«%a»: tensor<2x4xf32>, %b: tensor<4x2xf32>) {
  %t = linalg.transpose ins(«%¦a» : tensor<2x4xf32>) outs(%b : tensor<4x2xf32>) permutation = [1, 0]
  return
})");
}

TEST(Names, AGenericOpDefinesItsSymbol) {
  expectNames(R"(
"func.func"() <{function_type = () -> (), sym_name = «"f"»}> ({
  "func.call"() <{callee = «@¦f»}> : () -> ()
  "func.return"() : () -> ()
}) : () -> ())");
}

TEST(Names, AnUnknownOpsArgumentReachesEachOfItsRegions) {
  expectNames(R"(
util.func @f(%start: i32) {
  vendor.while(«%state» = %start) cond {
    vendor.yield «%state»
  } do {
    %next = arith.addi «%¦state», %start : i32
    vendor.yield %next
  }
})");
}

TEST(Names, AnUnknownOpsResultHasTheTypeThatItsUserDemands) {
  EXPECT_EQ(getTypeAtCursor(R"(
func.func @f(%a: i32) -> tensor<4x!vendor.word> {
  %¦r = vendor.splat %a : i32
  return %r : tensor<4x!vendor.word>
})",
                            /*isGuessed=*/false),
            "tensor<4x!vendor.word>");
}

TEST(Names, OrElseTheOneThatItsTextSuggests) {
  EXPECT_EQ(getTypeAtCursor(
                "%a, %¦b = vendor.split : (i1) -> (f32, tensor<?xf16>{%n})",
                /*isGuessed=*/true),
            "tensor<?xf16>");
}

TEST(Names, AResourceKeepsItsNameFromOneDocumentToTheNext) {
  for (std::string size : {"2", "3"}) {
    std::string type = "tensor<" + size + "xf32>";
    std::string text = "%w = arith.constant dense_resource<blob> : " + type;
    Document document(getTestWorkspace(), text);
    EXPECT_EQ(spell(document.getStatementAt(0).op->getAttr("value")),
              "dense_resource<blob> : " + type);
  }
}
