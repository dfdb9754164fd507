#include "server/edit/TextEdits.h"
#include "test/unit/lint/Lint.h"

namespace tlsp {
namespace {

using llvm::StringRef;
using testing::StartsWith;

/// A function with these arguments, whose body ends with a bare return.
std::string wrap(StringRef arguments, StringRef body) {
  return ("func.func @f(" + arguments + ") {\n  " + body + "\n  return\n}\n")
      .str();
}

Settings onlyErrors() {
  return selecting({"syntax-error", "invalid-ir", "renamed-op"});
}

Finding getError(Linted &linted) {
  std::vector<Finding> findings = linted.linter.checkAll();
  EXPECT_THAT(findings, Not(IsEmpty())) << linted.text;
  return findings.empty() ? Finding() : findings.front();
}

std::string getMessage(StringRef text) {
  Linted linted(text, onlyErrors());
  return getError(linted).message;
}

std::vector<std::string> listFixes(StringRef text) {
  Linted linted(text, onlyErrors());
  std::vector<std::string> titles;
  for (const Fix &fix : getError(linted).fixes) {
    titles.push_back(fix.title);
    EXPECT_FALSE(
        llvm::errorToBool(computeFix(linted.linter, {}, fix).takeError()))
        << fix.title;
  }
  return titles;
}

/// The first fix leaves no error, and a text that has `expected`.
void checkRepair(StringRef text, StringRef expected) {
  std::string fixed = Linted(text, onlyErrors()).fix();
  EXPECT_THAT(fixed, HasSubstr(expected.str())) << text.str();
  EXPECT_THAT(Linted(fixed, onlyErrors()).describe(), IsEmpty()) << fixed;
}

/// The same for `--fix`.
void checkUpgrade(StringRef arguments, StringRef body,
                  llvm::ArrayRef<StringRef> expected) {
  std::string fixed = Linted(wrap(arguments, body), onlyErrors()).fixAll();
  for (StringRef part : expected)
    EXPECT_THAT(fixed, HasSubstr(part.str()));
  EXPECT_THAT(Linted(fixed, onlyErrors()).describe(), IsEmpty()) << fixed;
}

constexpr StringRef matmulArguments =
    "%a: tensor<8x16xf32>, %b: tensor<16x4xf32>, %c: tensor<8x4xf32>";
const std::string matmulInputs =
    "%m = linalg.matmul ins(%a, %b : tensor<8x16xf32>, tensor<16x4xf32>)";

TEST(ErrorWording, NamesBothDimsWithANoteAtEach) {
  Linted linted(R"(
func.func @f(«%a»: tensor<8x16xf32>, «%b»: tensor<32x4xf32>, %c: tensor<8x4xf32>) {
  %m = «linalg.matmul» ins(%a, %b : tensor<8x16xf32>, tensor<32x4xf32>)
      outs(%c : tensor<8x4xf32>) -> tensor<8x4xf32>
  return
})");
  Finding error = getError(linted);
  EXPECT_EQ(error.message, "dim 1 of %a is 16, but dim 0 of %b is 32; both are "
                           "the matmul's reduction");
  ASSERT_EQ(error.notes.size(), 3u);
  for (auto [note, range] : llvm::zip(error.notes, linted.ranges))
    EXPECT_EQ(note.range, range);
  EXPECT_THAT(error.notes.back().message,
              HasSubstr("inferred input/output operand #1"));
}

TEST(ErrorWording, OtherShapesOfLinalg) {
  EXPECT_EQ(
      getMessage(wrap("%i: memref<8xf32>, %w: memref<3xf32>, %o: memref<7xf32>",
                      "linalg.conv_1d ins(%i, %w : memref<8xf32>, "
                      "memref<3xf32>) outs(%o : memref<7xf32>)")),
      "dim 0 of %i is 8, but the conv_1d needs 9: it indexes that dim with "
      "d0 + d1, since dim 0 of %o is 7 (d0) and dim 0 of %w is 3 (d1)");
  EXPECT_THAT(getMessage(wrap("%a: memref<8x2xf32>, %o: memref<f32>",
                              "linalg.dot ins(%a, %a : memref<8x2xf32>, "
                              "memref<8x2xf32>) outs(%o : memref<f32>)")),
              StartsWith("%a has 2 dims, but the dot indexes it with 1"));
  EXPECT_THAT(getMessage(wrap(matmulArguments,
                              matmulInputs + " outs(%c : tensor<8x4xf32>) -> "
                                             "tensor<8x5xf32>")),
              HasSubstr("it has the type of %c in outs"));
}

TEST(ErrorWording, LeavesUnsoundMapsToMlir) {
  EXPECT_THAT(
      getMessage(wrap("%a: memref<2x3xf32>",
                      "linalg.transpose ins(%a : memref<2x3xf32>) outs(%a "
                      ": memref<2x3xf32>) permutation = [0, 700]")),
      HasSubstr("permutation"));
}

TEST(ErrorWording, UseAgainstDefinition) {
  EXPECT_EQ(getMessage(wrap("%a: tensor<8x4xf32>",
                            "%e = math.exp %a : tensor<8x5xf32>")),
            "%a is tensor<8x4xf32>, but this math.exp takes it as "
            "tensor<8x5xf32>; dim 1 differs");
  EXPECT_EQ(getMessage(wrap("", "%e = math.exp %a : f32")),
            "%a is not defined here");
}

TEST(ErrorWording, ReturnAndCallAgainstSignature) {
  EXPECT_EQ(getMessage("func.func @f(%n: i32) -> i64 { return %n : i32 }"),
            "%n is i32, but @f returns i64");
  EXPECT_EQ(getMessage("func.func @f(%n: i32) { return %n : i32 }"),
            "this returns 1 value, but @f returns 0");
  std::string callee = "func.func private @g(i32, f32) -> i1\n";
  EXPECT_EQ(
      getMessage(callee +
                 wrap("%n: i32", "%r = call @g(%n, %n) : (i32, i32) -> i1")),
      "%n is i32, but @g takes f32 as argument 1");
  EXPECT_EQ(
      getMessage(callee + wrap("%n: i32, %x: f32",
                               "%r = call @g(%n, %x) : (i32, f32) -> i8")),
      "%r is written as i8, but @g returns i1");
}

TEST(ErrorWording, MissingParts) {
  std::string noOuts =
      wrap(matmulArguments, matmulInputs + " -> tensor<8x4xf32>");
  EXPECT_THAT(getMessage(noOuts), HasSubstr("has no outs(...)"));
  checkRepair(noOuts, "outs(%m_init : tensor<8x4xf32>)");
  std::string noResult =
      wrap(matmulArguments,
           matmulInputs + " outs(%c : tensor<8x4xf32>) loc(unknown)");
  EXPECT_THAT(getMessage(noResult), HasSubstr("has no result type"));
  checkRepair(noResult, "tensor<8x4xf32>) -> tensor<8x4xf32> loc(unknown)");
}

TEST(ErrorWording, GenericThatOnlyReadsNeedsNoOuts) {
  EXPECT_THAT(getMessage(wrap("%a: memref<f32>", R"(
  linalg.generic {indexing_maps = [affine_map<() -> ()>], iterator_types = []} ins(%a : memref<f32>) {
  ^bb0(%x: i8):
    linalg.yield
  })")),
              HasSubstr("type of bb argument"));
}

TEST(ErrorWording, ExpectedErrorStillMatchesMlir) {
  EXPECT_THAT(Linted(wrap("", "// expected-error @+1 {{undeclared SSA value}}\n"
                              "  %e = math.exp %a : f32"))
                  .linter.checkText(),
              IsEmpty());
}

TEST(Repairs, NearestNames) {
  checkRepair(wrap("%input: f32", "%e = arith.addf %inptu, %inptu : f32"),
              "%input, %input");
  checkRepair(wrap("%x: f32", "%e = arith.adf %x, %x : f32"), "arith.addf");
  checkRepair(wrap("%x: f32", "%e = airth.addf %x, %x : f32"), "arith.addf");
  checkRepair("func.func @f(%n: i32) -> i32 {\n  retrun %n : i32\n}",
              "  return %n");
  checkRepair("func.fnuc @f(%x: f32) {\n  return\n}", "func.func");
  checkRepair("func.func private @helper()\n" +
                  wrap("", "call @hleper() : () -> ()"),
              "call @helper");
  checkRepair("!row = tensor<4xf32>\n" + wrap("%x: !rwo", ""), "%x: !row");
  checkRepair("func.func @f() {\n  cf.br ^exti\n^exit:\n  return\n}",
              "cf.br ^exit");
}

TEST(Repairs, NameMustFitAndBeInReach) {
  // `arith.addi` is as near, and takes no floats.
  EXPECT_THAT(listFixes(wrap("%x: f32", "%e = arith.addx %x, %x : f32")),
              ElementsAre("Change to arith.addf"));
  EXPECT_THAT(
      listFixes(wrap("%rows: i32", "%e = math.exp %row : f32\n"
                                   "  %rowz = arith.constant 0.0 : f32")),
      IsEmpty());
}

TEST(Repairs, DefinitionThatSeveralUsesContradict) {
  checkRepair(wrap("%inptu: f32", "%a = math.exp %input : f32\n"
                                  "  %b = math.log %input : f32"),
              "@f(%input: f32)");
}

TEST(Repairs, NoGuessIsMadeUnasked) {
  std::string slip = wrap("%input: f32", "%e = math.exp %inptu : f32");
  EXPECT_EQ(Linted(slip, onlyErrors()).fixAll(true), slip);
  std::string stale =
      wrap("%a: tensor<?xf32>", "%e = math.exp %a : tensor<4xf32>");
  EXPECT_EQ(Linted(stale, onlyErrors()).fixAll(), stale);
  EXPECT_THAT(Linted(stale, onlyErrors()).fixAll(true),
              HasSubstr("tensor.cast"));
}

TEST(Repairs, InferredResultTypes) {
  checkRepair(wrap("%a: tensor<8x8xf32>",
                   "%s = tensor.extract_slice %a[0, 0] [1, 4] [1, 1] : "
                   "tensor<8x8xf32> to tensor<5xf32>"),
              "to tensor<4xf32>");
  checkRepair(wrap("%a: memref<8x8xf32>",
                   "%s = memref.subview %a[1, 2] [2, 4] [1, 1] : "
                   "memref<8x8xf32> to memref<2x4xf32>"),
              "to memref<2x4xf32, strided<[8, 1], offset: 10>>");
  checkRepair("!flat = tensor<64xf32>\n" +
                  wrap("%a: tensor<8x8xf32>",
                       "%s = tensor.collapse_shape %a [[0, 1]] : "
                       "tensor<8x8xf32> into tensor<16xf32>"),
              "into !flat");
}

TEST(Repairs, InferredTypeIsCastForItsUses) {
  checkRepair(R"(
func.func @g(%x: tensor<8xf32>, %z: f32) -> tensor<?xf32> {
  %p = tensor.pad %x low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %z : f32
  } : tensor<8xf32> to tensor<?xf32> // kept
  return %p : tensor<?xf32>
})",
              "to tensor<10xf32> // kept\n  %p = tensor.cast %p_inferred : "
              "tensor<10xf32> to tensor<?xf32>\n");
}

TEST(Repairs, InferredTypeGoesToUsesThatTakeIt) {
  checkRepair(
      wrap("%m: memref<8xf32>, %o: memref<4xf32>, %i: index", R"(
  %s = memref.subview %m[%i] [4] [1] : memref<8xf32> to memref<4xf32>
  memref.copy %o, %s : memref<4xf32> to memref<4xf32>)"),
      "%o, %s : memref<4xf32> to memref<4xf32, strided<[1], offset: ?>>");
}

TEST(Repairs, NoOffsetIsClaimedUnasked) {
  for (StringRef body :
       {"%s = memref.subview %m[%i] [4] [1] : memref<8xf32> to memref<4xf32>\n"
        "  call @g(%s) : (memref<4xf32>) -> ()",
        "%s = memref.subview %m[%i] [4] [1] : memref<8xf32> to memref<4xf32>\n"
        "  %any = memref.cast %s : memref<4xf32> to memref<?xf32>",
        "%any = memref.cast %view : memref<4xf32> to memref<?xf32>",
        "call @g(%view) : (memref<4xf32, strided<[1], offset: ?>>) -> ()"}) {
    std::string text = "func.func private @g(memref<4xf32>)\n" +
                       wrap("%m: memref<8xf32>, %i: index, %view: "
                            "memref<4xf32, strided<[1], offset: ?>>",
                            body);
    EXPECT_EQ(Linted(text, onlyErrors()).fixAll(/*unsafeFixes=*/true), text);
  }
}

TEST(Repairs, ConversionSuitsTheOp) {
  StringRef arguments = "%a: tensor<4xi8>, %b: tensor<4xi32>";
  for (auto [op, cast] :
       {std::pair("stablehlo.add %a, %b : tensor<4xi32>", "stablehlo.convert"),
        {"tosa.add %a, %b : (tensor<4xi32>, tensor<4xi32>) -> tensor<4xi32>",
         "tosa.cast"},
        {"arith.divui %a, %b : tensor<4xi32>", "arith.extui"},
        {"arith.divsi %a, %b : tensor<4xi32>", "arith.extsi"}})
    EXPECT_THAT(listFixes(wrap(arguments, std::string("%r = ") + op)),
                testing::Contains(std::string("Cast it here, with ") + cast));
}

TEST(Repairs, Casts) {
  checkRepair(wrap("%a: tensor<?xf32>", "%e = math.exp %a : tensor<4xf32>"),
              "  %a_cast = tensor.cast %a : tensor<?xf32> to tensor<4xf32>\n"
              "  %e = math.exp %a_cast :");
  checkRepair("func.func @f(%0: memref<4xf32>) -> memref<?xf32> {\r\n"
              "\treturn %0 : memref<4xf32>\r\n}",
              "to memref<?xf32>\r\n\treturn %cast : memref<?xf32>");
  checkRepair(wrap("%a: tensor<?xf32>, %a_cast: i1",
                   "%e = math.exp %a : tensor<4xf32>\n"
                   "  %l = math.log %a : tensor<4xf32>"),
              "math.log %a_cast_1 :");
  // A cast that forgets a size would fold at once.
  checkRepair(wrap("%a: memref<4xf32>", "memref.dealloc %a : memref<?xf32>"),
              "dealloc %a : memref<4xf32>");
}

TEST(Repairs, CommentStaysWithItsOp) {
  checkRepair(wrap("%a: tensor<?xf32>", "// tensor-lsp: ignore[dead-code]\n"
                                        "  %e = math.exp %a : tensor<4xf32>"),
              "tensor<4xf32>\n  // tensor-lsp: ignore[dead-code]\n  %e =");
}

TEST(Repairs, NoneThatAddsAnError) {
  EXPECT_THAT(listFixes(R"(
func.func @f(%a: tensor<4xf32>) -> tensor<5xf32> {
  %e = math.exp %a : tensor<5xf32>
  return %e : tensor<5xf32>
})"),
              IsEmpty());
  std::string callee = "func.func @g(%x: f32) -> i1 { return %x : f32 }\n";
  EXPECT_THAT(listFixes(callee),
              ElementsAre("Change the function's result type"));
  EXPECT_THAT(
      listFixes(callee + wrap("%x: f32", "%r = call @g(%x) : (f32) -> i1")),
      IsEmpty());
}

TEST(Repairs, LargeFunctionIsJudgedByItsFarUsers) {
  std::string filler;
  for (int index = 0; index < 300; ++index)
    filler += "\n  %n" + std::to_string(index) + " = math.exp %z : f32";
  auto make = [&](StringRef statement, StringRef use) {
    return wrap("%whole: tensor<8xf32>, %z: f32",
                filler + "\n  " + statement.str() + "\n  " + use.str());
  };
  StringRef slice = "%s = tensor.extract_slice %whole[0] [4] [1] : "
                    "tensor<8xf32> to tensor<5xf32>";
  checkRepair(make(slice, "%e = math.exp %s : tensor<4xf32>"), "to tensor<4x");
  EXPECT_THAT(listFixes(make(slice, "%e = math.exp %s : tensor<5xf32>")),
              IsEmpty());
  checkRepair(make("%e = math.exp %wohle : tensor<8xf32>", ""), "exp %whole");
}

TEST(Repairs, FixesOfOneRoundDoNotCross) {
  std::string text =
      wrap("%a: tensor<8xf32>", "%s = tensor.extract_slice %a[0] [4] [1] : "
                                "tensor<8xf32> to tensor<?xf32>\n"
                                "  %e = math.exp %s : tensor<4xf32>");
  std::string fixed = Linted(text, onlyErrors()).fixAll(true);
  EXPECT_THAT(fixed,
              AllOf(HasSubstr("to tensor<4xf32>"), Not(HasSubstr("cast"))));
}

TEST(Repairs, AreNotLookedForOnAKeystroke) {
  Linted linted(wrap("%input: f32", "%e = math.exp %inptu : f32"));
  ASSERT_EQ(linted.linter.checkText().size(), 1u);
  EXPECT_THAT(linted.linter.checkText()[0].fixes, IsEmpty());
}

TEST(Repairs, ExpectedErrorOnlyInLitTests) {
  std::string text = wrap("%input: f32", "%e = math.exp %inptu : f32");
  EXPECT_THAT(listFixes(text), ElementsAre("Change to %input"));
  EXPECT_THAT(listFixes("// RUN: mlir-opt %s\n" + text),
              ElementsAre("Change to %input", "Add an expected-error comment"));
}

TEST(Upgrades, OutputShape) {
  checkUpgrade("%a: tensor<8xf32>",
               "%e = tensor.expand_shape %a [[0, 1]] : tensor<8xf32> into "
               "tensor<2x4xf32>",
               {"[[0, 1]] output_shape [2, 4] :"});
  checkUpgrade("%a: memref<3x?xf32>",
               "%e = memref.expand_shape %a [[0], [1, 2]] : memref<3x?xf32> "
               "into memref<3x4x?xf32>",
               {"%e_axis = arith.constant 1 : index",
                "%e_dim = memref.dim %a, %e_axis",
                "%e_factor = arith.constant 4 : index",
                "%e_size = arith.divui %e_dim, %e_factor",
                "output_shape [3, 4, %e_size]"});
  std::string open =
      wrap("%a: tensor<?xf32>, %m: index, %n: index",
           "%e = tensor.expand_shape %a [[0, 1]] : tensor<?xf32> "
           "into tensor<?x?xf32>");
  EXPECT_EQ(Linted(open, onlyErrors()).fixAll(true), open);
  checkRepair(open, "output_shape [%m, %n]");
}

TEST(Upgrades, BufferizationAndInitTensor) {
  checkUpgrade("%m: memref<?xf32, 1>, %n: index",
               "%t = bufferization.to_tensor %m restrict : memref<?xf32, 1>\n"
               "  %b = bufferization.to_memref %t : memref<?xf32>\n"
               "  %i = linalg.init_tensor [4, %n] : tensor<4x?xf32>",
               {"restrict : memref<?xf32, 1> to tensor<?xf32>",
                "to_buffer %t : tensor<?xf32> to memref<?xf32>",
                "tensor.empty(%n) : tensor<4x?xf32>"});
}

TEST(Upgrades, TosaShapes) {
  checkUpgrade(
      "%a: tensor<2x3xf32>", R"(
  %r = tosa.reshape %a {new_shape = array<i64: -1>} : (tensor<2x3xf32>) -> tensor<6xf32>
  %s = "tosa.slice"(%a) {size = [1, 2], start = [1, 0], mine} : (tensor<2x3xf32>) -> tensor<1x2xf32>
  %t = tosa.tile %a {multiples = array<i64: 2, 1>} : (tensor<2x3xf32>) -> tensor<4x3xf32>
  %order = "tosa.const"() <{value = dense<[1, 0]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %u = tosa.transpose %a, %order : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<3x2xf32>
  %edges = arith.constant dense<[[1, 0], [0, 2]]> : tensor<2x2xi32>
  %p = tosa.pad %a, %edges : (tensor<2x3xf32>, tensor<2x2xi32>) -> tensor<3x5xf32>)",
      {"%r_shape = tosa.const_shape {values = dense<[-1]> : "
       "tensor<1xindex>}",
       "tosa.reshape %a, %r_shape : (tensor<2x3xf32>, !tosa.shape<1>)",
       "(%a, %s_start, %s_size) {mine} :", "tosa.tile %a, %t_multiples",
       "tosa.transpose %a {perms = array<i32: 1, 0>} :", "dense<[1, 0, 0, 2]>",
       "tosa.pad %a, %p_padding, %p_pad_const"});
}

TEST(Upgrades, TosaNumbers) {
  checkUpgrade(
      "%a: tensor<1x2x2xi8>, %w: tensor<2xi32>, %one: tensor<i32>", R"(
  %m = tosa.matmul %a, %a {quantization_info = #tosa.matmul_quant<a_zp = 3, b_zp = -4>} : (tensor<1x2x2xi8>, tensor<1x2x2xi8>) -> tensor<1x2x2xi32>
  %p = tosa.mul %w, %one {shift = 2 : i8} : (tensor<2xi32>, tensor<i32>) -> tensor<2xi32>
  %c = tosa.clamp %a {min_int = 0 : i64, max_int = 999 : i64, min_fp = 0.0 : f32, max_fp = 1.0 : f32} : (tensor<1x2x2xi8>) -> tensor<1x2x2xi8>
  %r = tosa.rescale %w {input_zp = 0 : i32, output_zp = 5 : i32, multiplier = array<i32: 1024>, shift = array<i8: 15>, scale32 = true, double_round = true, per_channel = false} : (tensor<2xi32>) -> tensor<2xi8>)",
      {"%m_a_zp = \"tosa.const\"() <{values = dense<3> : tensor<1xi8>}>",
       "%m_b_zp = \"tosa.const\"() <{values = dense<-4>",
       "%p_shift = \"tosa.const\"() <{values = dense<2>",
       "tosa.mul %w, %p_operand, %p_shift", "max_val = 127 : i8",
       "%w, %r_multiplier, %r_shift, %r_input_zp, %r_output_zp",
       "rounding_mode = DOUBLE_ROUND"});
}

TEST(Upgrades, TosaConvolutionLosesWhatNoWindowReaches) {
  checkUpgrade(
      "%a: tensor<1x8x8x1xf32>, %w: tensor<1x3x1x1xf32>, %b: tensor<1xf32>", R"(
  %c = tosa.conv2d %a, %w, %b {dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 0, 0>, stride = array<i64: 2, 2>} : (tensor<1x8x8x1xf32>, tensor<1x3x1x1xf32>, tensor<1xf32>) -> tensor<1x4x4x1xf32>)",
      {"acc_type = f32", "pad = array<i64: 1, 0, 0, 0>",
       "-> tensor<1x8x7x1xf32>",
       "tosa.conv2d %c_input, %w, %b, %c_input_zp, %c_weight_zp"});
}

TEST(Upgrades, TosaInputOfADynamicBatchIsTrimmed) {
  checkUpgrade("%a: tensor<?x8x8x1xf32>", R"(
  %p = tosa.max_pool2d %a {kernel = array<i64: 3, 3>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>} : (tensor<?x8x8x1xf32>) -> tensor<?x3x3x1xf32>)",
               {"dense<[-1, 7, 7, 1]>", "-> tensor<?x7x7x1xf32>"});
}

TEST(Upgrades, TosaPoolLosesWhatNoWindowReaches) {
  for (std::string pool : {"avg", "max"})
    checkUpgrade(
        "%a: tensor<?x8x8x1xf32>",
        "%p = tosa." + pool +
            R"(_pool2d %a {kernel = array<i64: 3, 3>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 2, 2>} : (tensor<?x8x8x1xf32>) -> tensor<?x4x4x1xf32>)",
        {"pad = array<i64: 1, 0, 1, 0>"});
}

TEST(Upgrades, TosaOperandOfALowerRankIsReshapedOnlyIfAsked) {
  std::string text = wrap("%a: tensor<2x4xf32>, %b: tensor<4xf32>",
                          "%s = tosa.add %a, %b : (tensor<2x4xf32>, "
                          "tensor<4xf32>) -> tensor<2x4xf32>");
  EXPECT_EQ(Linted(text, onlyErrors()).fixAll(), text);
  checkRepair(text, "(tensor<2x4xf32>, tensor<1x4xf32>)");
}

TEST(Upgrades, NoneThatWrapsANumber) {
  auto rescale = [](StringRef attributes) {
    return ("%r = tosa.rescale %a {input_zp = 0 : i32, shift = array<i8: 15>, "
            "scale32 = false, double_round = false, per_channel = false, " +
            attributes + "} : (tensor<2xi8>) -> tensor<2xi8>")
        .str();
  };
  for (StringRef attributes :
       {"output_zp = 200 : i32, multiplier = array<i32: 1>",
        "output_zp = 0 : i32, multiplier = array<i32: 40000>"}) {
    std::string text = wrap("%a: tensor<2xi8>", rescale(attributes));
    EXPECT_EQ(Linted(text, onlyErrors()).fixAll(), text);
  }
  checkUpgrade("%a: tensor<2xi8>",
               rescale("output_zp = 200 : i32, multiplier = array<i32: 1>, "
                       "output_unsigned = true"),
               {"dense<200> : tensor<1xi8>"});
}

TEST(Upgrades, NoneThatLosesAComment) {
  std::string text =
      wrap("%a: tensor<6xf32>",
           "%r = tosa.reshape %a { // why\n new_shape = array<i64: "
           "6>} : (tensor<6xf32>) -> tensor<6xf32>");
  EXPECT_EQ(Linted(text, onlyErrors()).fixAll(), text);
}

} // namespace
} // namespace tlsp
