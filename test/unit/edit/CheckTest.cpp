#include "server/edit/IrPreview.h"
#include "test/unit/edit/Rewriting.h"

using namespace tlsp;
using llvm::StringRef;

/// What the check says of replacing the marked range, for a draft in which
/// nothing changed.
static std::string check(StringRef markedText, StringRef replacement) {
  Marked marked(markedText);
  Document document(getTestWorkspace(), marked.text);
  Statement &unit = *document.getUnits().back();
  SoundView view(document, unit);
  Draft draft(unit.op);
  return llvm::toString(checkEdits(
      document, TextEdit{marked.ranges[0], replacement.str()}, &draft));
}

constexpr llvm::StringLiteral subtraction = R"(
func.func @broken() { arith.nonsense }
func.func @f(%a: f32, %b: f32) -> f32 {
  %one = arith.constant 1.0 : f32
  «%c = arith.subf %a, %one : f32 // why»
  return %c : f32
})";

TEST(CheckEdits, AcceptsOtherTextForTheSameIR) {
  EXPECT_EQ(check(subtraction, "// why\n%c = arith.subf %a ,%one: f32"), "");
}

TEST(CheckEdits, RefusesALostComment) {
  EXPECT_EQ(check(subtraction, "%c = arith.subf %a, %one : f32"),
            "the edits would not keep every comment");
}

TEST(CheckEdits, RefusesANewError) {
  EXPECT_EQ(check(subtraction, "%c = arith.subf %a, %two : f32 // why"),
            "the edits would cause an error: use of undeclared SSA value name");
}

TEST(CheckEdits, RefusesOtherIR) {
  for (StringRef other :
       {"%c = arith.subf %b, %one : f32", "%c = arith.addf %a, %one : f32",
        "%c = arith.subf %a, %one {extra} : f32",
        "%two = arith.constant 2.0 : f32 %c = arith.subf %a, %two : f32",
        "%c = arith.subf %a, %one : f32 %d = math.exp %c : f32"})
    EXPECT_TRUE(StringRef(check(subtraction, other.str() + " // why"))
                    .starts_with("the edited text would not hold"))
        << other.str();
}

TEST(Preview, ShowsOpsInTheAuthorsNames) {
  Document document(getTestWorkspace(), R"(
!any = tensor<?xf32>
func.func @f(%0: i1) -> !any {
  %n = arith.constant 2 : index
  %buffer = tensor.empty(%n) : !any
  scf.if %0 {
    %a, %b = my.split %buffer : !any
  }
  return %buffer : !any
})");
  Statement &unit = *document.getUnits().back();
  SoundView view(document, unit);
  mlir::Operation *empty = unit.bodies[0]->statements[1]->op;
  EXPECT_EQ(Preview(document).show(empty), "%buffer = tensor.empty(%n) : !any");
  EXPECT_EQ(Preview(document).show(empty, Preview::Form::GenericOpText),
            "%buffer = \"tensor.empty\"(%n) : (index) -> !any");
  Draft draft = getTestCanonicalizer().run(unit.op).draft;
  EXPECT_EQ(Preview(document, draft).show(draft.getRoot()),
            R"(func.func @f(%0: i1) -> !any {
  %buffer = tensor.empty() : tensor<2xf32>
  %buffer_cast = tensor.cast %buffer : tensor<2xf32> to !any
  scf.if %0 {
    %a, %b = "my.split"(%buffer_cast) : (!any) -> (none, none)
  }
  return %buffer_cast : !any
})");
}

TEST(CheckEdits, AcceptsADraftMadeUnderAViewOfTheSection) {
  std::string callee = "func.func @broken() -> f32 { return }\n"
                       "func.func @f(%a: f32) -> f32 {\n";
  std::string call = "  %r = call @broken() : () -> f32\n  return %r : f32\n}";
  std::string text = callee + "  %dead = math.exp %a : f32\n" + call;
  Document document(getTestWorkspace(), text);
  SoundView view(document, *document.getSections().front());
  mlir::Operation *unit = document.getUnits().back()->op;
  EXPECT_EQ(writeDraft(document, getTestCanonicalizer().run(unit).draft),
            callee + call);
}
