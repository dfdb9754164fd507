#include "server/ide/hover/Hover.h"
#include "test/unit/ide/Opened.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace tlsp;

/// The hover at each cursor.
static std::vector<std::string> hoverAll(llvm::StringRef marked,
                                         Markup markup = {.isMarkdown = true}) {
  Opened file(marked);
  std::vector<std::string> texts;
  for (Offset cursor : file.cursors) {
    std::optional<Hover> found = getHover(file.document, file, cursor, markup);
    texts.push_back(found ? found->text : "");
    if (found && !file.ranges.empty())
      EXPECT_THAT(file.ranges, Contains(found->range));
  }
  return texts;
}

static std::string hover(llvm::StringRef marked) {
  return hoverAll(marked).at(0);
}

static std::string hoverInCase(llvm::StringRef name, llvm::StringRef needle) {
  auto buffer = llvm::MemoryBuffer::getFile(TEST_DIR "/cases/folds/" + name);
  std::string text = (*buffer)->getBuffer().str();
  return hover(text.insert(text.find(needle), "¦"));
}

TEST(Hover, ShowsTheFoldedTypeAtTheDefinitionAndAtAUse) {
  auto folds = AllOf(HasSubstr("`tensor<?x?xf32>` folds to `tensor<3x7xf32>`"),
                     HasSubstr("- %buf = tensor.empty(%rows, %columns)"),
                     HasSubstr("+ %buf = tensor.empty() : tensor<3x7xf32>"));
  EXPECT_THAT(hoverAll(R"(
func.func @f() -> tensor<?x?xf32> {
  %rows = arith.constant 3 : index
  %columns = arith.constant 7 : index
  «%¦buf» = tensor.empty(%rows, %columns) : tensor<?x?xf32>
  return «%buf¦» : tensor<?x?xf32>
})"),
              ElementsAre(folds, folds));
}

TEST(Hover, TakesATypeFromAnUnknownUserThatSpellsThemAll) {
  EXPECT_THAT(hoverAll(R"(
func.func @f(%x: !my.tensor) {
  %¦axis = my.constant 1
  %¦flag = my.compare %axis, %axis : !my.int
  %¦left = my.constant 2
  %sum = my.sum %x, %axis : !my.tensor, !my.int -> !my.scalar
  %pick = my.pick %flag, %sum : (i1, !my.scalar) -> !my.scalar
  %short = my.shift %sum, %left : !my.scalar -> !my.scalar
  return
})"),
              ElementsAre(HasSubstr("`!my.int` (read from the text"),
                          HasSubstr("`i1` (read from the text"),
                          HasSubstr("its type is not known")));
}

TEST(Hover, ShowsConstantsAndReplacements) {
  EXPECT_THAT(hoverInCase("tensor-folders.mlir", "%width ="),
              HasSubstr("folds to `12`"));
  EXPECT_THAT(hoverInCase("pad-casts-back.mlir", "%framed ="),
              HasSubstr("`tensor<?x?xf32>` folds to `tensor<?x34xf32>`"));
  EXPECT_THAT(hoverAll(R"(
func.func @f(%¦x: i32) -> i32 {
  %¦zero = arith.constant 0 : i32
  %¦same = arith.addi %x, %zero : i32
  return %same : i32
})"),
              ElementsAre("`%x`: `i32`\n\nArgument 0 of `@f`.",
                          Not(HasSubstr("folds")),
                          HasSubstr("replaced by `%x`")));
}

TEST(Hover, SaysWhenAResultIsOursAlone) {
  EXPECT_THAT(hoverInCase("type-changing-constants.mlir", "%below ="),
              AllOf(HasSubstr("dense<[true, false, true, false]>"),
                    HasSubstr("tensor-lsp alone")));
}

TEST(Hover, SaysForEachUseWhyACastSurvives) {
  EXPECT_THAT(
      hover(R"(
func.func private @g(tensor<?xf32>)
func.func @f(%x: tensor<4xf32>, %i: index) -> (tensor<?xf32>, index) {
  %¦any = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %size = tensor.dim %any, %i : tensor<?xf32>
  call @g(%any) : (tensor<?xf32>) -> ()
  acme.print %any : tensor<?xf32>
  return %any, %size : tensor<?xf32>, index
})"),
      AllOf(HasSubstr("`tensor<?xf32>` folds to `tensor<4xf32>`"),
            HasSubstr("Why does this cast survive?"),
            HasSubstr("folds into `%size = tensor.dim`"),
            HasSubstr("the call needs the callee's declared type (`@g`)"),
            HasSubstr("`acme.print`: that op's dialect is not loaded"),
            HasSubstr("the function's declared result type")));
}

TEST(Hover, BlamesTheCastsOwnTypes) {
  EXPECT_THAT(hoverInCase("memref-ignored-operands.mlir", "%ranked ="),
              HasSubstr("the source is unranked"));
  EXPECT_THAT(hoverInCase("memref-ignored-operands.mlir", "%open_row ="),
              HasSubstr("the stored value"));
  EXPECT_THAT(hoverInCase("memref-ignored-operands.mlir", "%open_table ="),
              Not(HasSubstr("survive")));
  EXPECT_THAT(hover(R"(
func.func @f(%x: tensor<?xf32>) -> tensor<4xf32> {
  %four = ¦tensor.cast %x : tensor<?xf32> to tensor<4xf32>
  %e = math.exp %four : tensor<4xf32>
  return %e : tensor<4xf32>
})"),
              HasSubstr("adds a run-time check"));
}

TEST(Hover, AdmitsThatNoReasonIsKnown) {
  EXPECT_THAT(hover(R"(
func.func @f(%x: tensor<4xf32>) -> tensor<?xf32> {
  %¦any = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %e = math.exp %any : tensor<?xf32>
  return %e : tensor<?xf32>
})"),
              HasSubstr("no reason is known"));
}

TEST(Hover, ShowsAnOpsGenericFormAndDocumentation) {
  EXPECT_THAT(
      hover(R"(
func.func @f(%batch: tensor<4xf32>, %at: index) -> f32 {
  %item = «tensor.ex¦tract» %batch[%at] : tensor<4xf32>
  return %item : f32
})"),
      AllOf(
          HasSubstr(
              R"(%item = "tensor.extract"(%batch, %at) : (tensor<4xf32>, index) -> f32)"),
          HasSubstr("element extraction operation"),
          HasSubstr("reads a ranked tensor")));
}

TEST(Hover, IsShortAndEndsWithTheGenericForm) {
  std::string text = hover(R"(
func.func @f(%t: tensor<4xf32>, %sum: tensor<f32>) -> tensor<f32> {
  %r = ¦linalg.dot ins(%t, %t : tensor<4xf32>, tensor<4xf32>) outs(%sum : tensor<f32>) -> tensor<f32>
  return %r : tensor<f32>
})");
  EXPECT_THAT(text, AllOf(testing::ContainsRegex("dot product.*Generic form"),
                          Not(HasSubstr("memoized"))));
  EXPECT_LT(
      hover("func.func @f() {\n  ¦scf.forall (%i) in (4) {\n  }\n  return\n}")
          .size(),
      1000u);
}

TEST(Hover, HasNoMarkdownAsPlainText) {
  EXPECT_THAT(hoverAll(R"(
func.func @f(%x: tensor<4xf32>) -> tensor<?xf32> {
  %¦any = ¦tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  return %any : tensor<?xf32>
})",
                       Markup()),
              testing::Each(
                  AllOf(HasSubstr("%any: tensor<?xf32> folds to tensor<4xf32>"),
                        Not(HasSubstr("`")), Not(HasSubstr("**")))));
}

TEST(Hover, ShowsTheChangeAtTheEndOfALongLine) {
  EXPECT_THAT(
      hover(R"(
func.func @f(%x: tensor<4xf32>, %i: index) -> f32 {
  %any = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  %¦item = tensor.extract %any[%i] {acme.note = ")" +
            std::string(900, 'n') +
            R"("} : tensor<?xf32> loc("model.py":1:2)
  return %item : f32
})"),
      AllOf(HasSubstr("} : tensor<?xf32>\n+ %item = tensor.extract %x["),
            HasSubstr("} : tensor<4xf32>\n"), HasSubstr("n…n")));
}

TEST(Markup, KeepsAMessageAsText) {
  EXPECT_EQ(Markup{true}.sentence("see ![a](b.png), www.example.org or <b>"),
            "see `![a](b.png)`, `www.example.org` or `<b>`");
}

TEST(Hover, ShowsBlocksSymbolsAndAliases) {
  EXPECT_THAT(hoverAll(R"(
!row = tensor<4xf32>
!rows = tuple<!row, !row>
func.func @f(%x: ¦!rows, %n: i32) -> i32 {
  cf.br ¦^next(%n : i32)
^next(%m: i32):
  %r = call ¦@f(%x, %m) : (!rows, i32) -> i32
  return %r : ¦i32
})"),
              ElementsAre(HasSubstr("`tuple<tensor<4xf32>, tensor<4xf32>>`"),
                          AllOf(HasSubstr("^next(%m: i32)"),
                                HasSubstr("Predecessors: the entry block")),
                          HasSubstr("func.func @f(%x: !rows, %n: i32) -> i32"),
                          ""));
}

TEST(Hover, PicksOneResultOfAGroup) {
  EXPECT_THAT(
      hoverAll(R"(
func.func private @two() -> (i32, f32)
func.func @f() -> f32 {
  ¦%pair:2 = call @two() : () -> (i32, f32)
  return ¦%pair#1 : f32
})"),
      ElementsAre(
          AllOf(HasSubstr("`%pair#0`: `i32`"), HasSubstr("`%pair#1`: `f32`")),
          AllOf(StartsWith("`%pair#1`: `f32`"), Not(HasSubstr("%pair#0")))));
}

TEST(Hover, WorksBesideUnknownAndBrokenOps) {
  EXPECT_THAT(hoverAll(R"(
util.func @f(%x: tensor<4xf32>) {
  %broken = arith.addi %x,
  %¦any = tensor.cast %x : tensor<4xf32> to tensor<?xf32>
  ¦acme.use %any : tensor<?xf32>
  util.return
})"),
              ElementsAre(HasSubstr("`tensor<?xf32>` folds to `tensor<4xf32>`"),
                          HasSubstr("not loaded")));
}

TEST(Hover, KeepsBackticksAsText) {
  EXPECT_THAT(hover("func.func @\"a`b\"(%¦x: i32) {\n  return\n}"),
              HasSubstr("`` @a`b ``"));
  EXPECT_THAT(hover("¦#note = \"```\""), StartsWith("````mlir\n"));
}

TEST(Hover, StaysSmallWhenAliasesDoubleEachOther) {
  std::string text = "!t0 = tuple<i32, i32>\n";
  for (int i = 1; i <= 24; ++i)
    text += "!t" + std::to_string(i) + " = tuple<!t" + std::to_string(i - 1) +
            ", !t" + std::to_string(i - 1) + ">\n";
  for (const std::string &shown :
       hoverAll(text + "¦func.func @f(¦%x: ¦!t24) {\n  return\n}"))
    EXPECT_THAT(shown.size(), AllOf(testing::Gt(0u), testing::Lt(10000u)));
}
