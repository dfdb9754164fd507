#include "server/ide/specialize/Specialize.h"
#include "server/ide/specialize/SizeChoices.h"
#include "test/unit/specialize/Shown.h"

using namespace tlsp;

/// The new text with the notes behind it, or why there is none.
static std::string set(llvm::StringRef text,
                       std::vector<std::string> settings) {
  Opened file(text);
  auto result = specialize(file.linter, *cantFail(findEntry(file.document, "")),
                           settings);
  if (!result)
    return "error: " + toString(result.takeError());
  if (result->refusal)
    return "refused: " + result->refusal->message;
  return show(file, result->edits, result->notes);
}

TEST(Specialize, KeepsNamesCommentsAndLayout) {
  EXPECT_EQ(set(R"(
func.func @main(%x: tensor<?x4xf32>,
                %w: tensor<4x2xf32>) -> tensor<?x2xf32> {
  %c0 = arith.constant 0 : index
  %rows = tensor.dim %x, %c0 : tensor<?x4xf32>
  %any = arith.cmpi sgt, %rows, %c0 : index
  cf.assert %any, "no rows"
  %zero = arith.constant 0.0 : f32
  // The accumulator.
  %empty = tensor.empty(%rows) : tensor<?x2xf32>
  %sum = linalg.fill ins(%zero : f32) outs(%empty : tensor<?x2xf32>) -> tensor<?x2xf32>
  %y = linalg.matmul ins(%x, %w : tensor<?x4xf32>, tensor<4x2xf32>)
                     outs(%sum : tensor<?x2xf32>) -> tensor<?x2xf32> // done
  return %y : tensor<?x2xf32>
})",
                {"%x=tensor<8x4xf32>"}),
            R"(
func.func @main(%x: tensor<8x4xf32>,
                %w: tensor<4x2xf32>) -> tensor<8x2xf32> {
  %zero = arith.constant 0.0 : f32
  // The accumulator.
  %empty = tensor.empty() : tensor<8x2xf32>
  %sum = linalg.fill ins(%zero : f32) outs(%empty : tensor<8x2xf32>) -> tensor<8x2xf32>
  %y = linalg.matmul ins(%x, %w : tensor<8x4xf32>, tensor<4x2xf32>)
                     outs(%sum : tensor<8x2xf32>) -> tensor<8x2xf32> // done
  return %y : tensor<8x2xf32>
})");
}

TEST(Specialize, CopiesCalleesOnlyWhereCallsDiffer) {
  std::string result = set(R"(
func.func private @leaf(%v: tensor<?xf32>) -> tensor<?xf32> {
  %e = math.exp %v : tensor<?xf32> // grows
  return %e : tensor<?xf32>
}
func.func private @twice(%v: tensor<?xf32>) -> tensor<?xf32> {
  %once = call @leaf(%v) : (tensor<?xf32>) -> tensor<?xf32>
  %again = call @leaf(%once) : (tensor<?xf32>) -> tensor<?xf32>
  return %again : tensor<?xf32>
}
func.func @other(%v: tensor<?xf32>) -> tensor<?xf32> {
  %r = call @twice(%v) : (tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %a = call @twice(%x) : (tensor<?xf32>) -> tensor<?xf32>
  %b = tensor.concat dim(0) %a, %x : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %c = call @twice(%b) : (tensor<?xf32>) -> tensor<?xf32>
  return %c : tensor<?xf32>
})",
                           {"dim(%x, 0)=3"});
  EXPECT_THAT(result,
              AllOf(HasSubstr("@main(%x: tensor<3xf32>) -> tensor<6xf32>"),
                    HasSubstr("@twice(%v: tensor<?xf32>)"),
                    HasSubstr("@leaf(%v: tensor<?xf32>)"),
                    HasSubstr("@twice_1(%v: tensor<3xf32>)"),
                    HasSubstr("@twice_2(%v: tensor<6xf32>)"),
                    HasSubstr("%e = math.exp %v : tensor<6xf32> // grows"),
                    Not(HasSubstr("@leaf_3")), Not(HasSubstr("cast")),
                    Not(HasSubstr("note"))));
}

TEST(Specialize, EndsOnRecursion) {
  EXPECT_THAT(set(R"(
func.func private @grow(%v: tensor<?xf32>) -> tensor<?xf32> {
  %two = tensor.concat dim(0) %v, %v : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  %r = call @grow(%two) : (tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %r = call @grow(%x) : (tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
})",
                  {"%x=tensor<3xf32>"}),
              AllOf(HasSubstr("%x_cast = tensor.cast %x"),
                    HasSubstr("whose calls may differ")));
}

TEST(Specialize, TakesDecidedBranchesAndBindsIntegers) {
  EXPECT_THAT(set(R"(
func.func @main(%m: memref<?xf32>, %n: index) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %size = memref.dim %m, %c0 : memref<?xf32>
  %fits = arith.cmpi eq, %size, %n : index
  %r = scf.if %fits -> memref<?xf32> {
    %one = memref.cast %m : memref<?xf32> to memref<1xf32>
    scf.yield %m : memref<?xf32>
  } else {
    %new = memref.alloc(%n) : memref<?xf32>
    scf.yield %new : memref<?xf32>
  }
  return %r : memref<?xf32>
})",
                  {"%m=memref<4xf32>", "%n=6"}),
              HasSubstr(R"(-> memref<6xf32> {
  %new = memref.alloc() : memref<6xf32>
  return %new : memref<6xf32>)"));
}

TEST(Specialize, RefusesNothingInABranchThatTheSizeRulesOut) {
  std::string cast = "%s = memref.cast %m : memref<?xf32> to memref<8xf32>\n";
  for (const std::string &branch :
       {"scf.index_switch %n\ncase 2 {\nscf.yield\n}\ndefault {\n" + cast + "}",
        "affine.if affine_set<()[n] : (n - 3 >= 0)>()[%n] {\n" + cast + "}",
        "affine.for %i = 2 to %n {\n" + cast + "}",
        "scf.forall (%i, %j) = (0, 2) to (4, %n) step (1, 1) {\n" + cast + "}",
        "%k = arith.index_cast %n : index to i32\n"
        "cf.switch %k : i32, [default: ^big, 2: ^end]\n^big:\n" +
            cast + "cf.br ^end\n^end:",
        std::string("affine.for %i = 2 to %n {\n"
                    "func.call @fast(%m) : (memref<?xf32>) -> ()\n}"),
        "%c2 = arith.constant 2 : index\n%big = arith.cmpi sgt, %n, %c2 : "
        "index\n"
        "cf.cond_br %big, ^big, ^end\n^big:\n" +
            cast + "cf.br ^end\n^end:"}) {
    std::string text =
        "func.func @main(%m: memref<?xf32>) {\n%c0 = arith.constant 0 : index\n"
        "%n = memref.dim %m, %c0 : memref<?xf32>\n" +
        branch + "\nreturn\n}\nfunc.func private @fast(%m: memref<?xf32>) {\n" +
        cast +
        "call @fast(%m) : (memref<?xf32>) -> ()\n"
        "return\n}";
    EXPECT_THAT(set(text, {"%m=memref<2xf32>"}),
                HasSubstr("@main(%m: memref<2xf32>)"));
    EXPECT_THAT(set(text, {"%m=memref<4xf32>"}),
                StartsWith("refused: memref.cast"));
  }
}

TEST(Specialize, RefusesNoAccessInALoopThatMayBeEmpty) {
  EXPECT_THAT(set(R"(
func.func @main(%m: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %m, %c0 : memref<?xf32>
  affine.for %i = 0 to %n {
    %first = memref.load %m[%c0] : memref<?xf32>
    %part = memref.subview %m[%i] [4] [1] : memref<?xf32> to memref<4xf32, strided<[1], offset: ?>>
  }
  return
})",
                  {"%m=memref<0xf32>"}),
              HasSubstr("@main(%m: memref<0xf32>)"));
}

constexpr char sum[] = R"(
func.func @main(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %s = stablehlo.add %a, %b : tensor<?xf32>
  return %s : tensor<?xf32>
})";

TEST(Specialize, RefusesAContradiction) {
  EXPECT_THAT(set(sum, {"%a=tensor<4xf32>", "%b=tensor<5xf32>"}),
              AllOf(StartsWith("refused: stablehlo.add"),
                    HasSubstr("4 (dim 0 of %a)"),
                    HasSubstr("5 (dim 0 of %b)")));
  EXPECT_EQ(set(sum, {"%a=tensor<4xf32>", "dim(%a, 0)=5"}),
            "refused: dim 0 of %a of @main cannot be both 4 and 5");
  EXPECT_THAT(set(sum, {"%a=tensor<4xf16>"}),
              StartsWith("refused: %a of @main is a"));
  auto inMain = [](const std::string &op) {
    return set("func.func @main(%a: tensor<?xf32>, %i: index) {\n  %c6 = "
               "arith.constant 6 : index\n  %r = " +
                   op + "\n  return\n}",
               {"%a=tensor<6xf32>"});
  };
  EXPECT_EQ(inMain("tensor.extract_slice %a[4] [4] [1] : tensor<?xf32> to "
                   "tensor<4xf32>"),
            "refused: tensor.extract_slice needs a size of 8, but dim 0 of %a "
            "would be 6");
  EXPECT_THAT(inMain("tensor.extract_slice %a[%i] [8] [1] : tensor<?xf32> to "
                     "tensor<8xf32>"),
              HasSubstr("needs a size of 8"));
  EXPECT_THAT(inMain("tensor.extract %a[%c6] : tensor<?xf32>"),
              HasSubstr("would reach index 6 of dim 0 of %a"));
  EXPECT_THAT(inMain("tensor.cast %a : tensor<?xf32> to tensor<4xf32>"),
              HasSubstr("would be tensor<6xf32>, into tensor<4xf32>"));
}

TEST(Specialize, RefusesWhatOnlyTheVerifierRejects) {
  EXPECT_THAT(set(R"(
func.func @main(%x: tensor<?xf32>, %k: tensor<3xf32>, %o: tensor<6xf32>) -> tensor<6xf32> {
  %r = linalg.conv_1d ins(%x, %k : tensor<?xf32>, tensor<3xf32>) outs(%o : tensor<6xf32>) -> tensor<6xf32>
  return %r : tensor<6xf32>
})",
                  {"%x=tensor<7xf32>"}),
              AllOf(StartsWith("refused: linalg.conv_1d cannot"),
                    HasSubstr("8"), HasSubstr("7")));
  EXPECT_THAT(set("func.func @main(%x: tensor<?xf32, #stablehlo.bounds<4>>) "
                  "{\n  return\n}",
                  {"dim(%x, 0)=3"}),
              HasSubstr("with bounds"));
}

TEST(Specialize, NamesTheInputsOnASlip) {
  EXPECT_EQ(set(sum, {"n=4"}), "error: @main has no input n; it has %a, %b");
  EXPECT_EQ(set(sum, {"%a"}), "error: '%a' is not NAME=VALUE");
  EXPECT_EQ(set(sum, {"dim(%a, 0)=-1"}), "error: '-1' is no size");
  EXPECT_THAT(set(sum, {"dim(%a, 1)=1"}), HasSubstr("has no input"));
  EXPECT_THAT(set(sum, {"%a=4"}), HasSubstr("so it cannot be 4"));
}

TEST(Specialize, CastsAroundAnUnknownOpAndSaysWhatRemains) {
  EXPECT_THAT(
      set(R"(
func.func @main(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %e = math.exp %x : tensor<?xf32>
  %u = "mine.op"(%e) : (tensor<?xf32>) -> tensor<?xf32>
  %l = math.log %u : tensor<?xf32>
  return %l : tensor<?xf32>
})",
          {"%x=tensor<3xf32>"}),
      AllOf(HasSubstr("%e = math.exp %x : tensor<3xf32>"),
            HasSubstr("\"mine.op\"(%e_cast)"),
            HasSubstr("in %e_cast: mine.op is not checked"),
            HasSubstr("in %u, %l: the size is lost at mine.op"),
            HasSubstr("dim 0 of %y is an input of @main, and is not set")));
}

TEST(Specialize, GoesOnBehindAnUnknownOpThatKeepsSizes) {
  EXPECT_THAT(set(R"(
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  %e = chlo.erf %x : tensor<?xf32> -> tensor<?xf32>
  %l = stablehlo.log %e : tensor<?xf32>
  return %l : tensor<?xf32>
})",
                  {"%x=tensor<3xf32>"}),
              AllOf(HasSubstr("%l = stablehlo.log %e_cast : tensor<3xf32>"),
                    HasSubstr("%x_cast = stablehlo.convert %x")));
}

TEST(Specialize, AdaptsCallersOrRefuses) {
  std::string text = R"(
func.func @main(%x: tensor<?xf32>) -> tensor<?xf32> {
  return %x : tensor<?xf32>
}
func.func @test(%t: tensor<3xf32>) -> tensor<?xf32> {
  %any = tensor.cast %t : tensor<3xf32> to tensor<?xf32>
  %r = call @main(%any) : (tensor<?xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
})";
  EXPECT_THAT(
      set(text, {"%x=tensor<3xf32>"}),
      HasSubstr(
          "%r = call @main(%t) : (tensor<3xf32>) -> tensor<3xf32>\n  %r_cast"));
  EXPECT_THAT(set(text, {"%x=tensor<4xf32>"}),
              StartsWith("refused: func.call passes a tensor<3xf32>"));
}

TEST(SizeChoices, NameTheInputsOfTheSizeAtTheCursor) {
  Opened file(R"(
func.func @f(%a: tensor<?x¦?xf32>, %b: tensor<?¦x?xf32>) -> tensor<?x?xf32> {
  %c = tensor.concat dim(0) %a, %b : (tensor<?x?xf32>, tensor<¦?x?xf32>) -> tensor<¦?x?xf32>
  %u = "mine.op"() : () -> tensor<¦?x¦4xf32>
  return %c : tensor<?x?xf32>
})");
  std::vector<std::string> names;
  for (Offset cursor : file.cursors)
    for (const SizeChoice &choice :
         (names.emplace_back(), findSizeChoices(file.linter, cursor)))
      names.back() += choice.name;
  EXPECT_THAT(names, ElementsAre("dim(%a, 1)", "dim(%b, 0)", "dim(%b, 0)",
                                 "dim(%a, 0)dim(%b, 0)", "", ""));
}
