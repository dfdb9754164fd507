#include "dialect/ir/Foreign.h"
#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"
#include "test/unit/Marked.h"
#include "test/unit/TestWorkspace.h"
#include <gmock/gmock.h>
#include <sys/mman.h>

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

TEST(Names, AnUnknownOpInAFunctionUsesItsSymbol) {
  expectNames(R"(
vendor.func «@main»() {
  vendor.launch «@¦main»() : () -> ()
}
func.func @other(%x: f32) {
  vendor.invoke «@main»
  return
})");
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

TEST(Names, LargeHexDataIsWhatMlirMakesOfIt) {
  std::string data = "dense<\"0x";
  for (int element = 0; element < 1024; ++element)
    data += element % 3 ? "0000803F" : "000000c0";
  std::string valid = data + "\"> : tensor<1024xf32>";
  std::string text = "%w = arith.constant " + valid;
  EXPECT_EQ(
      Document(getTestWorkspace(), text).getStatementAt(0).op->getAttr("value"),
      mlir::parseAttribute(valid, &getTestWorkspace().context));

  text = "%w = arith.constant " + data + "\"> : tensor<1000xf32>";
  std::vector<Problem> problems =
      Document(getTestWorkspace(), text).getProblems();
  ASSERT_EQ(problems.size(), 1u);
  EXPECT_THAT(problems[0].message,
              testing::HasSubstr("hex data size is invalid"));
}

TEST(Views, TheLastOpOfAnUnknownRegionMayBeItsResult) {
  Marked marked(R"(
%r = vendor.match {
^bb0(%a: f32):
  %sum = ¦arith.addf %a, %a : f32
})");
  Document document(getTestWorkspace(), marked.text);
  SoundView view(document, *document.getUnits().front());
  EXPECT_FALSE(
      mlir::isOpTriviallyDead(document.getStatementAt(marked.cursors[0]).op));
}

TEST(Names, ADetachedStatementIsReadNoFurtherThanItsEnd) {
  constexpr size_t farAway = 1 << 20;
  std::string text =
      std::string(farAway, '\n') + "func.func @f() {\n  return\n}";
  Document document(getTestWorkspace(), text);
  // Nothing may be read where the function's offset would fall in this text.
  void *pages =
      mmap(nullptr, 2 * farAway, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_EQ(mprotect(pages, farAway / 2, PROT_READ | PROT_WRITE), 0);
  llvm::StringRef statement = "return";
  char *copy = static_cast<char *>(pages);
  llvm::copy(statement, copy);
  EXPECT_EQ(document
                .parseDetached({copy, statement.size()},
                               *document.getUnits()[0]->bodies[0])
                .error,
            "");
  munmap(pages, 2 * farAway);
}
