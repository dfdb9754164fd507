// The checks that share nothing with the model, given edits that it would not
// make.

#include "server/edit/check/Bystanders.h"
#include "server/edit/check/MlirCheck.h"
#include "server/edit/check/TokenCheck.h"
#include "test/unit/Marked.h"
#include "test/unit/TestWorkspace.h"
#include <gmock/gmock.h>

using namespace tlsp;
using testing::HasSubstr;

/// What a check says of putting `replacement` at the mark.
template <typename Check>
static std::string judge(Check check, llvm::StringRef markedText,
                         std::string replacement = "") {
  Marked marked(markedText);
  Document document(getTestWorkspace(), marked.text);
  TextEdit edit{marked.ranges.at(0), std::move(replacement)};
  return llvm::toString(check(document, edit));
}

static llvm::Error askMlir(const Document &document, const TextEdit &edit) {
  return checkWithMlir(document, edit);
}

TEST(MlirCheck, ReadsTheChunkOrElseTheFunction) {
  std::string function = R"(
#id = affine_map<(i) -> (i)>
func.func @f(%a: f32) -> f32 attributes {map = #id} {
  %b = «arith.addf» %a, %a : f32
  return %b : f32
})";
  for (const std::string &text : {function, function + "\nvendor.global @g"}) {
    EXPECT_EQ(judge(askMlir, text, "arith.mulf"), "");
    EXPECT_THAT(judge(askMlir, text, "arith.addi"), HasSubstr("MLIR would"));
  }
}

TEST(MlirCheck, WantsAMendedLineToPass) {
  auto mend = [](const Document &document, const TextEdit &edit) {
    return checkWithMlir(document, edit, /*mendsErrors=*/true);
  };
  llvm::StringRef text = "%a = arith.constant 1 : i32\n"
                         "%b = «arith.add» %a, %a : i32";
  EXPECT_EQ(judge(mend, text, "arith.addi"), "");
  EXPECT_THAT(judge(mend, text, "arith.addf"), HasSubstr("floating-point"));
}

TEST(TokenCheck, GuardsWhatUnparsedTextMayMean) {
  auto judgeNames = [](llvm::StringRef text, std::string replacement = "") {
    return judge(checkUnparsedNames, text, std::move(replacement));
  };
  std::string loop =
      "vendor.loop(%i : index) = (%c0 : index) {\n vendor.end\n}";
  std::string constant = "%c0 = arith.constant 0 : index\n";
  EXPECT_THAT(judgeNames("«" + constant + "»" + loop), HasSubstr("%c0"));
  EXPECT_EQ(judgeNames("«" + constant + "»" + loop,
                       "%c0 = arith.constant 1 : index\n"),
            "");
  EXPECT_THAT(judgeNames("«»" + constant + loop, "%i = vendor.id\n"),
              HasSubstr("%i"));
  EXPECT_THAT(
      judgeNames(constant + "vendor.loop(«%c0») {\n vendor.end\n}", "%n"),
      HasSubstr("%c0"));
  EXPECT_THAT(
      judgeNames("func.func private @f(«i32»)\nvendor.entry(@f)", "i64"),
      HasSubstr("@f"));
}

TEST(TokenCheck, AllowsOnlySpaceAndTheRenamedName) {
  auto check = [](const Document &document, const TextEdit &edit) {
    return checkSameTokens(document, edit, getNameId("%0"), getNameId("%i"));
  };
  EXPECT_EQ(judge(check, "«%0» = vendor.id", "%i"), "");
  EXPECT_THAT(judge(check, "vendor.use «%0»-1", "%i"), HasSubstr("'%i-1'"));
  EXPECT_THAT(judge(check, "«%0» = vendor.id\nvendor.use %0", "%i"),
              HasSubstr("without its definition"));
  // The argument of a label belongs to its own region, not to the next.
  EXPECT_EQ(judge(check, R"("vendor.a"() ({
^bb0(«%0»: i1):
  vendor.end
}, {
^bb0(%0: i1):
  vendor.use %0
}) : () -> ())",
                  "%i"),
            "");
  EXPECT_EQ(judge(check, R"(func.func @f(%n: index) {
  «%0» = scf.for %k = %n to %n step %n iter_args(%0 = %n) -> index {
    scf.yield %0 : index
  }
  return
})",
                  "%i"),
            "");
  EXPECT_THAT(judge(check, "vendor.use a« »b"), HasSubstr("'ab'"));
}

TEST(Bystanders, AreTheFunctionsThatNoSymbolTiesToTheEdit) {
  Marked marked(R"(
func.func private @callee() {
  return
}
«func.func @apart() {
  return
}»
func.func @edited() {
  func.call @callee() : () -> ()
  ¦return
}
func.func @caller() {
  func.call @edited() : () -> ()
  return
}
«func.func @other_caller() {
  func.call @callee() : () -> ()
  return
}»
)");
  Document document(getTestWorkspace(), marked.text);
  Offset at = marked.cursors.at(0);
  std::vector<Range> cut;
  for (const TextEdit &edit :
       cutBystanders(document, {0, Offset(marked.text.size())},
                     TextEdit{{at, at}, " "}, document.getUnits()[2]))
    cut.push_back(edit.range);
  EXPECT_THAT(cut, testing::ElementsAreArray(marked.ranges));
}
