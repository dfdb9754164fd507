// A safe fix is what its preview showed, loses nothing, and rests on no guess.

#include "test/unit/lint/Lint.h"
#include "llvm/Support/FormatVariadic.h"

namespace tlsp {
namespace {

using llvm::StringRef;
using testing::AllOf;
using testing::Each;
using testing::Field;

std::string readCase(StringRef name) {
  return readTestFile("cases/wrong-fix/" + name + ".mlir");
}

std::string replaced(std::string text, StringRef from, StringRef to) {
  return text.replace(text.find(from), from.size(), to);
}

/// The texts that fix-all and each safe fix give, with every rule on.
std::vector<std::string> fixEveryWay(StringRef text) {
  Linted all(text, selecting({"ALL"}));
  std::vector<std::string> texts = {all.fixAll(), Linted(text).fixAll()};
  for (auto [index, finding] : llvm::enumerate(all.linter.checkAll()))
    if (!finding.fixes.empty() && finding.fixes[0].safe &&
        finding.fixes[0].automatic)
      texts.push_back(all.fix(index));
  return texts;
}

TEST(SafeFix, KeepsWhatACastAsserts) {
  std::string text = readCase("asserting-cast");
  EXPECT_THAT(Linted(text).describe(), ElementsAre(HasSubstr("%any folds")));
  EXPECT_THAT(fixEveryWay(text),
              Each(AllOf(HasSubstr("%four = tensor.cast %t"),
                         HasSubstr("extract %four[%i] : tensor<4xf32>"))));
  for (StringRef uses :
       {"%n = tensor.dim %four, %c0 : tensor<4xf32>",
        "%n = arith.constant 1 : index",
        "%u = tensor.cast %four : tensor<4xf32> to tensor<*xf32>\n"
        "%n = tensor.rank %u : tensor<*xf32>"})
    for (StringRef source :
         {"tensor.empty(%i) :", "math.exp %t :",
          "tensor.extract_slice %t[0] [%i] [1] : tensor<?xf32> to"})
      EXPECT_THAT(fixEveryWay(llvm::formatv(R"mlir(
func.func @f(%t: tensor<?xf32>, %i: index) -> index {{
  %c0 = arith.constant 0 : index
  %s = {0} tensor<?xf32>
  %four = tensor.cast %s : tensor<?xf32> to tensor<4xf32>
  {1}
  return %n : index
})mlir",
                                            source, uses)
                                  .str()),
                  Each(HasSubstr("%s : tensor<?xf32> to tensor<4xf32>")));
}

TEST(SafeFix, MergesCastsThatAssertNoLess) {
  EXPECT_THAT(Linted(R"mlir(
func.func @f(%t: tensor<?x?xf32>) -> tensor<4x8xf32> {
  %rows = tensor.cast %t : tensor<?x?xf32> to tensor<4x?xf32>
  %both = tensor.cast %rows : tensor<4x?xf32> to tensor<4x8xf32>
  return %both : tensor<4x8xf32>
})mlir")
                  .fixAll(),
              AllOf(HasSubstr("%t : tensor<?x?xf32> to tensor<4x8xf32>"),
                    Not(HasSubstr("%rows"))));
}

TEST(SafeFix, MovesAnAssertionToTheDestination) {
  std::string fixed = Linted(R"mlir(
func.func @f(%a: tensor<?xf32>, %n: index) -> tensor<4xf32> {
  %e = tensor.empty(%n) : tensor<?xf32>
  %r = linalg.exp ins(%a : tensor<?xf32>) outs(%e : tensor<?xf32>) -> tensor<?xf32>
  %four = tensor.cast %r : tensor<?xf32> to tensor<4xf32>
  return %four : tensor<4xf32>
})mlir")
                          .fixAll();
  EXPECT_THAT(fixed, HasSubstr("cast %e : tensor<?xf32> to tensor<4xf32>"));
  EXPECT_EQ(StringRef(fixed).count("tensor.cast"), 1u);
}

TEST(SafeFix, MakesNoTypeLessStatic) {
  for (const std::string &text :
       {readCase("static-shape-erased"), std::string(R"mlir(
func.func @f(%m: memref<?x4xf32>, %i: index) -> (f32, memref<?x4xf32>) {
  %mixed = memref.cast %m : memref<?x4xf32> to memref<8x?xf32>
  %x = memref.load %mixed[%i, %i] : memref<8x?xf32>
  %back = memref.cast %mixed : memref<8x?xf32> to memref<?x4xf32>
  return %x, %back : f32, memref<?x4xf32>
})mlir")}) {
    EXPECT_THAT(Linted(text).describe(), IsEmpty());
    EXPECT_THAT(fixEveryWay(text), Each(text));
  }
}

TEST(SafeFix, NamesASizeThatOpens) {
  Linted linted(R"mlir(
func.func @f(%t: tensor<?xf32>, %n: index, %x: f32) -> tensor<16xf32> {
  %zero = arith.constant 0.0 : f32
  %pad = tensor.pad %t low[0] high[%n] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<?xf32> to tensor<8xf32>
  %empty = tensor.empty() : tensor<16xf32>
  %fill = linalg.fill ins(%zero : f32) outs(%empty : tensor<16xf32>) -> tensor<16xf32>
  %r = tensor.insert_slice %pad into %fill[1] [8] [1] : tensor<8xf32> into tensor<16xf32>
  return %r : tensor<16xf32>
})mlir",
                selecting({"ALL"}));
  EXPECT_THAT(linted.linter.checkAll().at(0).fixes,
              ElementsAre(Field(&Fix::title, HasSubstr("less static"))));
  EXPECT_THAT(fixEveryWay(linted.text), Each(linted.text));
}

TEST(SafeFix, IsWhatItsPreviewShowed) {
  std::string text = readCase("fix-cascades");
  Linted linted(text);
  EXPECT_EQ(linted.fixAll(), linted.fix());
  EXPECT_THAT(linted.fix(),
              AllOf(HasSubstr("%n = arith.constant 8"), HasSubstr("arith.cmpi"),
                    Not(HasSubstr("memref.cast"))));
  EXPECT_THAT(fixEveryWay(text), Each(AllOf(HasSubstr("cf.assert"),
                                            HasSubstr("func.call @slow"))));
}

TEST(SafeFix, NamesAnEffectThatGoes) {
  Linted linted(R"mlir(
func.func @f() {
  %true = arith.constant true
  cf.assert %true, "always"
  return
})mlir",
                selecting({"ALL"}));
  EXPECT_THAT(linted.linter.checkAll().at(0).fixes,
              ElementsAre(AllOf(
                  Field(&Fix::safe, false),
                  Field(&Fix::title, HasSubstr("removing the cf.assert")))));
  EXPECT_EQ(linted.fixAll(), linted.text);
  EXPECT_THAT(linted.fixAll(/*unsafeFixes=*/true), Not(HasSubstr("assert")));
}

TEST(SafeFix, RemovesNoBranchForACast) {
  for (StringRef text : {R"mlir(
func.func @needs_the_branch_gone(%a: tensor<4xf32>, %b: tensor<?xf32>, %i: index) -> f32 {
  %true = arith.constant true
  %any = tensor.cast %a : tensor<4xf32> to tensor<?xf32>
  %r = scf.if %true -> tensor<?xf32> {
    scf.yield %any : tensor<?xf32>
  } else {
    scf.yield %b : tensor<?xf32>
  }
  %x = tensor.extract %r[%i] : tensor<?xf32>
  return %x : f32
})mlir",
                         R"mlir(
func.func @leaves_the_branch_unused(%a: tensor<4xf32>, %p: i1) -> index {
  %c0 = arith.constant 0 : index
  %r = scf.if %p -> tensor<4xf32> {
    %e = math.exp %a : tensor<4xf32>
    scf.yield %e : tensor<4xf32>
  } else {
    %l = math.log %a : tensor<4xf32>
    scf.yield %l : tensor<4xf32>
  }
  %any = tensor.cast %r : tensor<4xf32> to tensor<?xf32>
  %n = tensor.dim %any, %c0 : tensor<?xf32>
  return %n : index
})mlir"})
    EXPECT_THAT(Linted(text).fixAll(), HasSubstr("scf.if"));
}

TEST(SafeFix, KeepsTheShapeUnderAnUnknownEncoding) {
  for (const std::string &text :
       {readCase("unknown-encoding-resized"), std::string(R"mlir(
func.func @f(%t: tensor<4xf32, #my.e>) -> tensor<?xf32, #my.e> {
  %c2 = arith.constant 2 : index
  %s = tensor.extract_slice %t[0] [%c2] [1] : tensor<4xf32, #my.e> to tensor<?xf32, #my.e>
  return %s : tensor<?xf32, #my.e>
})mlir")}) {
    Linted linted(text);
    std::vector<std::string> texts = fixEveryWay(text);
    texts.push_back(linted.apply(canonicalize(linted.linter)));
    EXPECT_THAT(texts, Each(AllOf(HasSubstr("func.func"),
                                  Not(HasSubstr("4xf32, #mhlo")),
                                  Not(HasSubstr("2xf32")))));
  }
  EXPECT_THAT(Linted(R"mlir(
func.func @f(%t: tensor<4xf32, #my.e>, %i: index) -> (f32, tensor<4xf32, #my.e>) {
  %any = tensor.cast %t : tensor<4xf32, #my.e> to tensor<?xf32, #my.e>
  %x = tensor.extract %any[%i] : tensor<?xf32, #my.e>
  %e = math.exp %any : tensor<?xf32, #my.e>
  %four = tensor.cast %e : tensor<?xf32, #my.e> to tensor<4xf32, #my.e>
  return %x, %four : f32, tensor<4xf32, #my.e>
})mlir")
                  .describe(),
              IsEmpty());
}

TEST(SafeFix, BlamesNoCompilerForAnUnknownEncoding) {
  Linted linted(readCase("unknown-encoding-resized"));
  EXPECT_THAT(linted.describe(),
              ElementsAre(HasSubstr("cast %d folds into tensor.dim")));
  EXPECT_THAT(Linted(linted.fixAll()).describe(), IsEmpty());
  EXPECT_THAT(
      canonicalize(linted.linter).leftOut,
      ElementsAre(Field(&Note::message, HasSubstr("unknown encoding"))));
}

TEST(SafeFix, AssumesNothingOfArithmetic) {
  EXPECT_THAT(fixEveryWay(readCase("negative-padding")),
              Each(HasSubstr("tensor<8xf32> to tensor<?xf32>\n  return %p")));
  EXPECT_THAT(fixEveryWay(readCase("wrap-around")),
              Each(HasSubstr("tensor.empty(%size) : tensor<?xf32>")));
}

TEST(SafeFix, LeavesAFunctionWithAnError) {
  for (StringRef name : {"affine-scope", "forall-terminator"}) {
    Linted linted(readCase(name));
    EXPECT_THAT(fixEveryWay(linted.text), Each(linted.text));
    EXPECT_EQ(linted.fixAll(/*unsafeFixes=*/true), linted.text);
    Rewritten rewritten = canonicalize(linted.linter);
    EXPECT_THAT(rewritten.edits, IsEmpty());
    EXPECT_THAT(rewritten.leftOut,
                ElementsAre(Field(&Note::message, HasSubstr("has errors"))));
    EXPECT_THAT(
        Linted(linted.text + rules::foldableCast.example.str()).fixAll(),
        linted.text + rules::foldableCast.fixedExample.str());
  }
}

TEST(SafeFix, KeepsTheSignatureOfAMentionedFunction) {
  std::string mentioned = readCase("private-function-mentioned");
  const char *signature = "(%t: tensor<?xf32>) -> tensor<?xf32> {";
  EXPECT_THAT(fixEveryWay(mentioned), Each(mentioned));
  auto withValue = [&](StringRef value) {
    return replaced(mentioned, "= @square}", ("= " + value + "}").str());
  };
  for (StringRef value :
       {R"("square")", R"("squ\61re")", R"(@"squ\61re")", "@m::@square",
        "[{f = @square}]", R"("run @square, once")", R"("m.square")",
        "#my.entry<@square>", R"(#my.entry<"square">)"})
    EXPECT_THAT(fixEveryWay(withValue(value)), Each(HasSubstr(signature)))
        << value.str();

  std::string plain = withValue(R"("squared")");
  for (StringRef op :
       {"my.launch @square", R"(my.launch "square")",
        R"("my.launch"() {f = "square"} : () -> ())",
        "%p = constant @square : (tensor<?xf32>) -> tensor<?xf32>",
        "%q = call @sqare(%x) : (tensor<?xf32>) -> tensor<?xf32>",
        "%q = call square(%x) : (tensor<?xf32>) -> tensor<?xf32>"})
    EXPECT_THAT(Linted(replaced(plain, "  func.func @test",
                                ("func.func @other(%x: tensor<?xf32>) {\n" +
                                 op + "\nreturn\n}\nfunc.func @test")
                                    .str()))
                    .fixAll(),
                HasSubstr(signature))
        << op.str();
  for (const std::string &text :
       {"#entry = @square\n" + plain, "#entry = \"square\"\n" + plain,
        replaced(plain, "mulf %t, %t", "mulf %t, %u"),
        replaced(plain, "return %e", "return %u")})
    EXPECT_EQ(Linted(text).fixAll(), text);
  for (const std::string &text : {plain, "#name = loc(\"square\")\n" + plain})
    EXPECT_THAT(Linted(text).fixAll(), HasSubstr("@square(%t: tensor<4xf32>)"));
}

TEST(SafeFix, TrustsDashesOnlyUnderRunLines) {
  std::string text = readCase("caller-below-dashes");
  EXPECT_THAT(fixEveryWay(text), Each(text));
  text = replaced(text, "%r = call @g(%a)", "%r = my.call @g(%a)");
  EXPECT_EQ(Linted(text).fixAll(), text);
  EXPECT_THAT(Linted("// RUN: mlir-opt --split-input-file %s\n" + text)
                  .fixAll(/*unsafeFixes=*/true),
              HasSubstr("@g(%a: tensor<4xf32>)"));
}

TEST(SafeFix, RenamesOnlyWhatThenVerifies) {
  Linted linted(readCase("renamed-op-unverified"));
  EXPECT_THAT(linted.describe(),
              ElementsAre(HasSubstr("whose syntax differs")));
  EXPECT_EQ(linted.fix(), "no fix");
  EXPECT_EQ(linted.fixAll(), linted.text);
  EXPECT_THAT(Linted(R"mlir(
func.func @f(%a: f32, %i: i32) -> (f32, i32, f64) {
  %good = arith.maxf %a, %a : f32
  %invalid = "arith.maxf"(%i, %i) : (i32, i32) -> i32
  %misused = arith.minf %a, %a : f32
  return %good, %invalid, %misused : f32, i32, f64
})mlir")
                  .fixAll(),
              AllOf(HasSubstr("\"arith.maxf\""), HasSubstr("arith.minf")));
}

TEST(SafeFix, WaitsForTheSettings) {
  Linted linted(rules::foldableCast.example, {.hasError = true});
  Rewritten rewritten = fixAll(linted.linter);
  EXPECT_THAT(rewritten.edits, IsEmpty());
  EXPECT_THAT(rewritten.leftOut,
              ElementsAre(Field(&Note::message, HasSubstr("settings"))));
}

TEST(FixAll, TakesALongChainAtOnce) {
  constexpr unsigned links = 200;
  std::string text = R"mlir(
func.func @f(%a: tensor<4xf32>, %x: f32) -> tensor<?xf32> {
  %v0 = tensor.cast %a : tensor<4xf32> to tensor<?xf32>)mlir";
  for (unsigned index = 0; index < links; ++index)
    text += llvm::formatv(R"mlir(
  %v{1} = tensor.pad %v{0} low[0] high[1] {{
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<?xf32> to tensor<?xf32>)mlir",
                          index, index + 1);
  text += llvm::formatv("\n  return %v{0} : tensor<?xf32>\n}", links);
  EXPECT_THAT(Linted(text).fixAll(),
              HasSubstr("tensor<203xf32> to tensor<204xf32>"));
}

} // namespace
} // namespace tlsp
