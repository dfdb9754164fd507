#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/OperationSupport.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Parser/Parser.h"
#include "test/unit/TestWorkspace.h"
#include <gtest/gtest.h>
#include <random>
#include <regex>

using namespace tlsp;

namespace {
struct Tally {
  unsigned valid = 0, invalid = 0, derived = 0;
};
} // namespace

/// `statement` makes `%r` of `%a`, `%b` and `%c`.
static std::string wrap(const std::string &statement) {
  return "!alias = tensor<3x4xf32>\n#id = affine_map<(i, j) -> (i, j)>\n"
         "func.func @f(%a: tensor<AxBxf32>, %b: tensor<CxDxf32>, "
         "%c: tensor<AxDxf32>) {\n  %r = " +
         statement + "\n  return\n}\n";
}

/// Puts a size for each of A to D, and a literal for V.
static std::string fill(std::string text, std::mt19937 &random) {
  static const char *sizes[] = {"2", "3", "4", "2", "3", "4",
                                "5", "1", "0", "?", "03"};
  static const char *literals[] = {
      "1.5",   "-0.0",     "2.",    "1.0e400", "1.0e-400",   "0.1",
      "6.6e4", "-3.25E-2", "7",     "-7",      "0x7FC0",     "true",
      "1.0e",  "1e5",      "1.0.0", "[1.0]",   "[1.0, 1.0]", "4.9e-324"};
  for (const char *size : {"A", "B", "C", "D"})
    text = std::regex_replace(text, std::regex(size),
                              sizes[random() % std::size(sizes)]);
  return std::regex_replace(text, std::regex("V"),
                            literals[random() % std::size(literals)]);
}

static std::string print(mlir::Operation *op) {
  op->walk([](mlir::Operation *inner) {
    inner->removeAttr("linalg.memoized_indexing_maps");
  });
  std::string text;
  llvm::raw_string_ostream out(text);
  op->print(out, mlir::OpPrintingFlags().printGenericOpForm());
  return text;
}

/// The document must agree with MLIR on each of many sets of numbers.
static Tally compareWithMlir(const std::string &statement) {
  Workspace &workspace = getTestWorkspace();
  std::mt19937 random(1);
  Tally tally;
  for (int round = 0; round < 400; ++round) {
    std::string text = fill(wrap(statement), random);
    Document document(workspace, text);
    mlir::ScopedDiagnosticHandler silence(&workspace.context,
                                          [](mlir::Diagnostic &) {});
    auto theirs = mlir::parseSourceString<mlir::ModuleOp>(
        text, {&workspace.context, /*verifyAfterParse=*/false});
    bool isValid = theirs && succeeded(mlir::verify(*theirs));
    EXPECT_EQ(document.getProblems().empty(), isValid) << text;
    if (theirs) {
      EXPECT_EQ(print(document.getSections()[0]->op), print(*theirs)) << text;
    }
    ++(isValid ? tally.valid : tally.invalid);
    tally.derived += document.getStatementAt(text.find("%r =")).variant != 0;
  }
  return tally;
}

static const std::string operands =
    " ins(%a, %b : tensor<AxBxf32>, tensor<CxDxf32>)"
    " outs(%c : tensor<AxDxf32>)";

static std::string generic(const std::string &firstMap) {
  return "linalg.generic {indexing_maps = [affine_map<(i, j) -> " + firstMap +
         R"(>, #id, #id], iterator_types = ["parallel", "parallel"]})" +
         operands +
         " {\n  ^bb0(%x: f32, %y: f32, %z: f32):\n    %s = arith.addf %x, %y : "
         "f32\n    linalg.yield %s : f32\n  } -> tensor<AxDxf32>";
}

TEST(StatementTemplate, RelativesAreWhatMlirReads) {
  for (const std::string &statement : std::vector<std::string>{
           "linalg.matmul" + operands + " -> tensor<AxDxf32>",
           "linalg.add" + operands + " -> tensor<AxDxf32>",
           "linalg.map { arith.addf }" + operands,
           "linalg.transpose ins(%a : tensor<AxBxf32>) outs(%b : "
           "tensor<CxDxf32>) permutation = [1, 0]",
           generic("(j, i)"),
           generic("(0, j)"),
           "tensor.cast %a : tensor<AxBxf32> to tensor<CxDxf32>",
           "tensor.empty() : tensor<AxBxCxi8>",
           "tensor.cast %a {note = tensor<3xi1>} : tensor<AxBxf32> to "
           "tensor<3x4xf32>",
           "tensor.collapse_shape %a [[0, 1]] : tensor<AxBxf32> into "
           "tensor<Cxf32>",
           "tensor.pad %a low[1, 0] high[0, 0] {\n  ^bb0(%i: index, %j: "
           "index):\n    %z = arith.constant 0.0 : f32\n    tensor.yield %z : "
           "f32\n  } : tensor<AxBxf32> to tensor<CxBxf32>",
           "tosa.add %a, %b : (tensor<AxBxf32>, tensor<CxDxf32>) -> "
           "tensor<AxDxf32>",
           "\"tensor.cast\"(%a) : (tensor<AxBxf32>) -> tensor<CxDxf32>",
           "\"math.exp\"(%a) : (tensor<AxBxf32>) -> tensor<AxDxf32>",
           "arith.extf %a : tensor<AxBxf32> to tensor<CxDxf64>",
           "stablehlo.add %a, %b : (tensor<AxBxf32>, tensor<CxDxf32>) -> "
           "tensor<AxDxf32>",
           "stablehlo.slice %a [0:2, 1:3] : (tensor<AxBxf32>) -> "
           "tensor<CxDxf32>",
           "stablehlo.transpose %a, dims = [1, 0] : (tensor<AxBxf32>) -> "
           "tensor<CxDxf32>",
           "stablehlo.constant dense<V> : tensor<AxBxf32>",
           "stablehlo.constant dense<V> : tensor<Axi32>",
           "arith.constant dense<V> : tensor<AxBxf32>",
           "arith.constant dense<V> : tensor<Axbf16>",
           "arith.constant dense<V> : tensor<AxBxi1>",
           "arith.constant dense<V> : tensor<Axindex>",
           "arith.constant V : f16",
           "arith.constant V : f64"}) {
    Tally tally = compareWithMlir(statement);
    EXPECT_GT(tally.derived, 0u) << statement;
    EXPECT_GT(tally.valid, 0u) << statement;
    EXPECT_GT(tally.invalid, 0u) << statement;
  }
}

TEST(StatementTemplate, InfersResultTypes) {
  Tally tally = compareWithMlir("arith.cmpf olt, %a, %a : tensor<AxBxf32>");
  EXPECT_GT(tally.derived, 0u);
}

TEST(StatementTemplate, ArithmeticOnSizesIsVerifiedEachTime) {
  for (const std::string &statement :
       {"linalg.conv_2d" + operands + " -> tensor<AxDxf32>",
        generic("(i, j + 1)"), generic("(2, j)")}) {
    Tally tally = compareWithMlir(statement);
    EXPECT_GT(tally.derived, 0u) << statement;
    EXPECT_GT(tally.valid, 0u) << statement;
  }
}

TEST(StatementTemplate, HiddenSizesKeepAStatementApart) {
  for (const char *statement :
       {"tensor.cast %a : tensor<AxBxf32> to !alias",
        "tensor.cast %a : tensor<AxBxf32> to tensor<3 x 4 x f32>",
        "tensor.cast %a : tensor<AxBxf32> to tensor <3x4xf32>",
        "tensor.cast %a : tensor<AxBxf32> // {\n to tensor<3x4xf32>",
        "tensor.empty() : tensor<AxBxf32, tensor<Cxi1>>",
        "tensor.empty() : tensor<AxBxvector<4xf32>>",
        "\"arith.constant\"() <{value = dense<1.0> : tensor<3xf32>}> : () -> "
        "tensor<Axf32>",
        "arith.constant dense<[1.0, 1.0]> : tensor<Axf32>",
        "arith.constant dense<\"0x0000803f0000803f\"> : tensor<Axf32>",
        "arith.constant dense<V> : vector<4xf32>"}) {
    Tally tally = compareWithMlir(statement);
    EXPECT_EQ(tally.derived, 0u) << statement;
    EXPECT_GT(tally.valid, 0u) << statement;
  }
}

TEST(StatementTemplate, FunctionsHaveTheirOwnNamesAndTypes) {
  llvm::StringRef text = R"(
func.func private @a(tensor<2xf32>) -> tensor<3xf32>
func.func private @b(tensor<4xf32>) -> tensor<5xf32>
func.func private @"c d"(tensor<4xf32>) -> tensor<5xf32>
func.func private @e(tuple<tensor<2xf32>>, tensor<?xf32, "sparse">)
func.func private @f(tuple<tensor<3xf32>>, tensor<?xf32, "sparse">)
func.func private @g(memref<2xf32>, tensor<?xf32, "sparse">)
func.func private @h(memref<2xf32>, tensor<?xf32, "sparse">)
func.func @i(%x: tensor<2xf32>) -> tensor<3xf32> attributes {next = @j} {
  %y = call @a(%x) : (tensor<2xf32>) -> tensor<3xf32>
  return %y : tensor<3xf32>
}
func.func @j(%x: tensor<4xf32>) -> tensor<5xf32> attributes {next = @j} {
  %y = call @b(%x) : (tensor<4xf32>) -> tensor<5xf32>
  return %y : tensor<5xf32>
})";
  Workspace &workspace = getTestWorkspace();
  Document document(workspace, text);
  EXPECT_TRUE(document.getProblems().empty());
  EXPECT_EQ(print(document.getSections()[0]->op),
            print(*mlir::parseSourceString<mlir::ModuleOp>(
                text, &workspace.context)));
  auto getPrototype = [&](llvm::StringRef name) {
    return document.getStatementAt(text.find(name)).prototype;
  };
  EXPECT_EQ(getPrototype("@a"), getPrototype("@b"));
  EXPECT_EQ(getPrototype("@g"), getPrototype("@h"));
  EXPECT_EQ(getPrototype("@i"), getPrototype("@j("));
  NameRef callee = document.getNameAt(text.rfind("@b"));
  EXPECT_EQ(document.findDefinition(callee).getRange().begin, text.find("@b"));
}
