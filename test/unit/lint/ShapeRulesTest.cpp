// The rules and facts that rest on dialect/analysis.

#include "server/edit/EditBuilder.h"
#include "server/lint/rules/shared/PublicSignature.h"
#include "test/unit/lint/Lint.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace tlsp {
namespace {

using llvm::StringRef;
using testing::AllOf;
using testing::Contains;
using testing::Each;

std::vector<std::string> readChunks(StringRef name) {
  std::string text = readTestFile("shapes/" + name + ".mlir");
  llvm::SmallVector<StringRef> chunks;
  StringRef(text).split(chunks, "// -----\n");
  return {chunks.begin(), chunks.end()};
}

std::vector<std::string> readCases(StringRef kind) {
  std::vector<std::string> texts;
  std::error_code error;
  for (llvm::sys::fs::directory_iterator file(TEST_DIR "/cases/" + kind, error),
       end;
       file != end && !error; file.increment(error))
    texts.push_back(readTestFile("cases/" + kind + "/" +
                                 llvm::sys::path::filename(file->path())));
  EXPECT_THAT(texts, Not(IsEmpty()));
  return texts;
}

size_t countCasts(StringRef text) {
  return text.count("= tensor.cast") + text.count("= memref.cast");
}

Settings selectingCasts() {
  return selecting(
      {"syntax-error", "invalid-ir", "needless-cast", "failing-cast"});
}

TEST(NeedlessCast, RemovesTheCasts) {
  std::vector<std::string> texts = readCases("missed-cast");
  llvm::append_range(texts, readChunks("needless"));
  for (const std::string &text : texts) {
    SCOPED_TRACE(text);
    // This function's public result type needs a cast back.
    size_t left = StringRef(text).contains("@double");
    EXPECT_THAT(Linted(text, selectingCasts()).listRules(),
                AllOf(Not(IsEmpty()), Each("needless-cast")));
    for (const Settings &settings : {Settings(), selecting({"ALL"})}) {
      std::string fixed = Linted(text, settings).fixAll();
      EXPECT_EQ(countCasts(fixed), left) << fixed;
      EXPECT_THAT(Linted(fixed, selectingCasts()).describe(), IsEmpty());
    }
  }
}

TEST(NeedlessCast, LeavesNearMisses) {
  for (const std::string &text : readChunks("needed"))
    EXPECT_THAT(Linted(text, selectingCasts()).describe(), IsEmpty()) << text;
}

TEST(NeedlessCast, TightensAPrivateSignatureOnly) {
  EXPECT_THAT(
      Linted(readTestFile("cases/missed-cast/private-callee-argument.mlir"))
          .fix(),
      AllOf(HasSubstr("@double(%values: tensor<6xf32>) -> tensor<6xf32>"),
            HasSubstr("@f(%input: tensor<6xf32>) -> tensor<?xf32>"),
            HasSubstr("call @double(%input)")));
}

TEST(NeedlessCast, TightensNoMoreThanPays) {
  checkFix(rules::needlessCast, R"mlir(
func.func @f(%a: tensor<6xf32>) -> (tensor<6xf32>, tensor<?xf32>, tensor<?xf32>) {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %x = math.exp %any : tensor<?xf32>
  %y = math.log %any : tensor<?xf32>
  %z = math.sin %any : tensor<?xf32>
  %six = «tensor.cast» %x : tensor<?xf32> to tensor<6xf32>
  return %six, %y, %z : tensor<6xf32>, tensor<?xf32>, tensor<?xf32>
})mlir",
           R"mlir(
func.func @f(%a: tensor<6xf32>) -> (tensor<6xf32>, tensor<?xf32>, tensor<?xf32>) {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %x = math.exp %a : tensor<6xf32>
  %y = math.log %any : tensor<?xf32>
  %z = math.sin %any : tensor<?xf32>
  return %x, %y, %z : tensor<6xf32>, tensor<?xf32>, tensor<?xf32>
})mlir");
}

TEST(NeedlessCast, DoesNotRepeatFoldableCast) {
  EXPECT_THAT(Linted(rules::foldableCast.example).listRules(),
              ElementsAre("foldable-cast"));
  // The canonicalizer only moves these casts into the loop.
  EXPECT_THAT(
      Linted(readTestFile("cases/missed-cast/for-moves-casts-inside.mlir"))
          .describe(),
      ElementsAre(HasSubstr("%start folds"), HasSubstr("%static is needless")));
}

TEST(NeedlessCast, TakesNoCallersForGrantedInADump) {
  std::string text =
      readTestFile("cases/failing-cast/private-callee-argument.mlir");
  EXPECT_THAT(Linted("// -----// IR Dump After CSE (cse) //----- //\n" + text,
                     selectingCasts())
                  .describe(),
              IsEmpty());
}

TEST(NeedlessCast, TightensAPublicSignatureOnlyOnRequest) {
  Linted linted(R"mlir(
¦func.func @exp(%x: tensor<?xf32>) -> tensor<?xf32> {
  %e = math.exp %x : tensor<?xf32>
  return %e : tensor<?xf32>
}
func.func @f(%a: tensor<6xf32>) -> tensor<?xf32> {
  %any = tensor.cast %a : tensor<6xf32> to tensor<?xf32>
  %r = call @exp(%any) : (tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
})mlir");
  EXPECT_THAT(linted.describe(), IsEmpty());
  EXPECT_EQ(linted.fixAll(/*unsafeFixes=*/true), linted.text);
  std::optional<Finding> action = findSignatureAction(
      linted.document, linted.document.getStatementAt(linted.cursors[0]));
  ASSERT_TRUE(action);
  EXPECT_FALSE(action->fixes[0].safe);
  auto edits = computeFix(linted.linter, *action, action->fixes[0]);
  ASSERT_TRUE(bool(edits)) << llvm::toString(edits.takeError());
  EXPECT_THAT(
      applyEdits(linted.text, *edits),
      AllOf(HasSubstr("@exp(%x: tensor<6xf32>) -> tensor<6xf32>"),
            HasSubstr("call @exp(%a) : (tensor<6xf32>) -> tensor<6xf32>"),
            HasSubstr("@f(%a: tensor<6xf32>) -> tensor<?xf32>")));
}

/// Neither fix-all nor any one fix may make the finding go away.
void checkStaysFailing(const std::string &text) {
  Linted linted(text, selecting({"ALL"}));
  std::vector<std::string> results{linted.fixAll(/*unsafeFixes=*/true)};
  for (size_t index : llvm::seq(linted.listRules().size()))
    if (std::string fixed = linted.fix(index); fixed != "no fix")
      results.push_back(fixed);
  for (const std::string &fixed : results)
    EXPECT_THAT(Linted(fixed, selectingCasts()).listRules(),
                Contains("failing-cast").Times(1))
        << fixed;
}

TEST(FailingCast, FindsTheCasesAndNoFixHidesThem) {
  for (const std::string &text : readCases("failing-cast")) {
    SCOPED_TRACE(text);
    std::vector<Finding> findings =
        Linted(text, selectingCasts()).linter.checkAll();
    ASSERT_EQ(findings.size(), 1u);
    EXPECT_EQ(findings[0].rule, &rules::failingCast);
    EXPECT_THAT(findings[0].notes, Not(IsEmpty()));
    checkStaysFailing(text);
  }
}

TEST(FailingCast, GivesItsReason) {
  for (const std::string &text : readChunks("failing")) {
    SCOPED_TRACE(text);
    StringRef reason =
        StringRef(text).split("\nfunc.func").first.rsplit("// ").second;
    EXPECT_THAT(
        Linted(text, selectingCasts()).describe(),
        ElementsAre("failing-cast: cast %bad must fail: " + reason.str()));
    checkStaysFailing(text);
  }
}

TEST(FailingCast, ShowsWhereEachSizeCameFrom) {
  Linted linted(readTestFile("cases/failing-cast/if-neither-branch.mlir"),
                selectingCasts());
  std::vector<Finding> findings = linted.linter.checkAll();
  std::vector<std::string> notes;
  for (const Note &note : findings.at(0).notes)
    notes.push_back((note.range.in(linted.text) + ": " + note.message).str());
  EXPECT_THAT(notes, ElementsAre("%chosen: dim 0 of %chosen is 6 or 8",
                                 "%short: dim 0 of %short is 6",
                                 "%long: dim 0 of %long is 8"));
}

TEST(OwnShapes, EveryHintHasAFix) {
  for (const std::string &text : readChunks("needed"))
    EXPECT_THAT(
        Linted(Linted(text, selecting({"static-shape"})).fixAll()).listRules(),
        Not(Contains("static-shape")))
        << text;
}

TEST(OwnConstants, WritesPoisonButNoSignedIntegers) {
  Linted linted(R"mlir(
func.func @f() -> (tensor<2xi1>, tensor<2xsi32>) {
  %poison = ub.poison : tensor<2xf32>
  %one = arith.constant dense<1.0> : tensor<2xf32>
  %less = arith.cmpf olt, %poison, %one : tensor<2xf32>
  %bits = tensor.bitcast %one : tensor<2xf32> to tensor<2xsi32>
  return %less, %bits : tensor<2xi1>, tensor<2xsi32>
})mlir");
  EXPECT_THAT(linted.listRules(), ElementsAre("constant-result"));
  EXPECT_THAT(linted.fix(), HasSubstr("%less = ub.poison : tensor<2xi1>"));
}

TEST(OwnShapes, SaysWhatEachOpenSizeIs) {
  Linted linted(R"mlir(
func.func @f(%a: tensor<?x?xf32>, %rows: index, %c: i1) -> (tensor<?x?xf32>, tensor<?x?xf32>) {
  %one = arith.constant 1 : index
  %width = tensor.dim %a, %one : tensor<?x?xf32>
  %init = tensor.empty(%rows, %width) : tensor<?x?xf32>
  %last = scf.for %i = %one to %rows step %one iter_args(%now = %init) -> tensor<?x?xf32> {
    %next = math.exp %now : tensor<?x?xf32>
    scf.yield %next : tensor<?x?xf32>
  }
  %few = affine.min affine_map<(d) -> (d, 32)>(%rows)
  %tile = tensor.extract_slice %a[0, 0] [%few, %width] [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>
  %either = arith.select %c, %tile, %a : tensor<?x?xf32>
  return %last, %either : tensor<?x?xf32>, tensor<?x?xf32>
})mlir");
  EXPECT_THAT(linted.getFact("%last").remarks,
              ElementsAre("dim 0 is equal to `%rows`",
                          "dim 1 is the same as dim 1 of `%a`"));
  EXPECT_THAT(linted.getFact("%tile").remarks,
              Contains("dim 0 is equal to `%few`, and is at most 32"));
  EXPECT_THAT(linted.getFact("%either").remarks,
              ElementsAre("dim 1 is the same as dim 1 of `%a`"));
}

TEST(OwnShapes, MarksItsTypesAndHintsAtThem) {
  Linted linted(readChunks("needed").front());
  EXPECT_EQ(linted.getFact("%e").foldedType, "tensor<6xf32>");
  EXPECT_TRUE(linted.getFact("%e").foldedTypeIsOurs);
  EXPECT_FALSE(linted.getFact("%any").foldedTypeIsOurs);
  EXPECT_THAT(linted.listRules(), ElementsAre("static-shape"));
  EXPECT_THAT(linted.fix(), HasSubstr("%e = math.exp %a : tensor<6xf32>"));
  EXPECT_THAT(Linted(linted.fix()).describe(), IsEmpty());
}

TEST(OwnConstants, GivesTheValuesOfTheCase) {
  Linted linted(readTestFile("cases/folds/type-changing-constants.mlir"),
                selecting({"constant-result"}));
  std::string fixed = linted.fixAll();
  for (auto [name, value] :
       {std::pair{"%below", "dense<[true, false, true, false]>"},
        {"%below_or_nan", "dense<[true, false, true, true]>"},
        {"%equal", "dense<true>"},
        {"%missing", "dense<[false, true, false]>"},
        {"%whole", "dense<[2, -2]>"}}) {
    EXPECT_EQ(linted.getFact(name).constant, value);
    EXPECT_THAT(fixed,
                HasSubstr(name + std::string(" = arith.constant ") + value));
  }
  EXPECT_TRUE(linted.getFact("%below").constantIsOurs);
  EXPECT_FALSE(linted.getFact("%whole").constantIsOurs);
}

TEST(OwnConstants, TakesTurnsWithUpstream) {
  Linted linted(R"mlir(
func.func @f() -> tensor<2xi32> {
  %a = arith.constant dense<[1.0, 4.0]> : tensor<2xf32>
  %square = arith.mulf %a, %a : tensor<2xf32>
  %grew = arith.cmpf ogt, %square, %a : tensor<2xf32>
  %count = arith.extui %grew : tensor<2xi1> to tensor<2xi32>
  return %count : tensor<2xi32>
})mlir",
                selecting({"constant-result"}));
  EXPECT_EQ(linted.getFact("%count").constant, "dense<[0, 1]>");
  EXPECT_TRUE(linted.getFact("%count").constantIsOurs);
  EXPECT_EQ(linted.fixAll(), R"mlir(
func.func @f() -> tensor<2xi32> {
  %count = arith.constant dense<[0, 1]> : tensor<2xi32>
  return %count : tensor<2xi32>
})mlir");
}

} // namespace
} // namespace tlsp
