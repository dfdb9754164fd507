#include "dialect/analysis/folds/ConstantFolds.h"
#include "dialect/analysis/folds/MemRefCasts.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/Registry.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Support/FormatVariadic.h"
#include <gtest/gtest.h>

using namespace mlir;
using namespace tlsp;
using llvm::formatv;

namespace {

OwningOpRef<ModuleOp> parse(StringRef text) {
  static MLIRContext *context = [] {
    DialectRegistry registry;
    registerUpstreamDialects(registry);
    return createContext(registry).release();
  }();
  return parseSourceString<ModuleOp>(text, context);
}

/// The value of the last of `ops`, which read `%a` and `%b`; empty if it has
/// none.
std::string fold(StringRef a, StringRef b, StringRef ops) {
  auto define = [](StringRef value) {
    return (value.starts_with("ub.") ? "" : "arith.constant ") + value.str();
  };
  OwningOpRef<ModuleOp> module = parse(
      formatv("%a = {0}\n%b = {1}\n{2}", define(a), define(b), ops).str());
  if (!module)
    return "does not parse";
  Attribute constant = findOwnConstants(*module, [](Value) { return nullptr; })
                           .lookup(module->getBody()->back().getResult(0))
                           .constant;
  return constant ? spell(constant) : "";
}

std::string fold(StringRef a, StringRef ops) { return fold(a, a, ops); }

TEST(ConstantFolds, ASplatStaysASplat) {
  EXPECT_EQ(fold("dense<1.0> : tensor<1000000000xf32>",
                 "arith.cmpf oge, %a, %b : tensor<1000000000xf32>"),
            "dense<true> : tensor<1000000000xi1>");
  EXPECT_EQ(
      fold("dense<1.0> : vector<[4]xf80>", "math.isinf %a : vector<[4]xf80>"),
      "dense<false> : vector<[4]xi1>");
}

TEST(ConstantFolds, ASparseConstantIsNotSpeltOut) {
  EXPECT_EQ(fold("sparse<[[1]], [2.0]> : tensor<1000xf32>",
                 "math.isnormal %a : tensor<1000xf32>"),
            "");
}

TEST(ConstantFolds, PoisonGivesPoison) {
  EXPECT_EQ(fold("dense<1.0> : vector<2xf32>", "ub.poison : vector<2xf32>",
                 "arith.cmpf olt, %a, %b : vector<2xf32>"),
            "#ub.poison");
}

TEST(ConstantFolds, FastMathRulesOutOnlyWhatItNames) {
  StringRef infinite = "dense<[1.0, 0x7F800000]> : tensor<2xf32>";
  EXPECT_EQ(fold(infinite, "math.isinf %a {fastmath = #arith.fastmath<nnan>} "
                           ": tensor<2xf32>"),
            "dense<[false, true]> : tensor<2xi1>");
  EXPECT_EQ(fold(infinite, "math.isinf %a {fastmath = #arith.fastmath<ninf>} "
                           ": tensor<2xf32>"),
            "");
  EXPECT_EQ(fold("dense<0x7FC00000> : tensor<2xf32>",
                 "arith.cmpf uno, %a, %b fastmath<fast> : tensor<2xf32>"),
            "");
}

TEST(ConstantFolds, TruncationFollowsItsRoundingMode) {
  auto round = [](StringRef mode) {
    return fold(
        "dense<[2049.0, -2049.0]> : tensor<2xf32>",
        ("arith.truncf %a " + mode + " : tensor<2xf32> to tensor<2xf16>")
            .str());
  };
  auto pair = [](StringRef up, StringRef down) {
    return formatv("dense<[2.0{0}000e+03, -2.0{1}000e+03]> : tensor<2xf16>", up,
                   down)
        .str();
  };
  EXPECT_EQ(round(""), pair("48", "48"));
  EXPECT_EQ(round("toward_zero"), pair("48", "48"));
  EXPECT_EQ(round("upward"), pair("50", "48"));
  EXPECT_EQ(round("downward"), pair("48", "50"));
  EXPECT_EQ(round("to_nearest_away"), pair("50", "50"));
}

TEST(ConstantFolds, SmallFormatsTakeOnlyWhatTheyHave) {
  EXPECT_EQ(fold("1.3 : f32", "arith.truncf %a : f32 to f4E2M1FN"),
            "1.500000e+00 : f4E2M1FN");
  EXPECT_EQ(fold("0x7FC00000 : f32", "arith.truncf %a : f32 to f4E2M1FN"), "");
  EXPECT_EQ(fold("1000.0 : f32", "arith.truncf %a : f32 to f8E4M3FN"), "");
  EXPECT_EQ(fold("-2.0 : f32", "arith.truncf %a : f32 to f8E8M0FNU"), "");
  EXPECT_EQ(fold("3.0 : f32", "arith.truncf %a : f32 to f8E8M0FNU"), "");
  EXPECT_EQ(fold("0x7F : f8E4M3FN", "math.isnan %a : f8E4M3FN"), "true");
}

TEST(ConstantFolds, ScalesByPowersOfTwo) {
  EXPECT_EQ(fold("1.5 : f4E2M1FN", "4.0 : f8E8M0FNU",
                 "arith.scaling_extf %a, %b : f4E2M1FN, f8E8M0FNU to f32"),
            "6.000000e+00 : f32");
  EXPECT_EQ(fold("6.0 : f32", "4.0 : f8E8M0FNU",
                 "arith.scaling_truncf %a, %b : f32, f8E8M0FNU to f4E2M1FN"),
            "1.500000e+00 : f4E2M1FN");
}

TEST(ConstantFolds, BitcastsTensors) {
  EXPECT_EQ(fold("dense<1.0> : tensor<2xf32>",
                 "tensor.bitcast %a : tensor<2xf32> to tensor<2xi32>"),
            "dense<1065353216> : tensor<2xi32>");
}

TEST(ConstantFolds, UpstreamCarriesOn) {
  EXPECT_EQ(fold("dense<[1.0, 4.0]> : tensor<2xf32>",
                 "dense<2.0> : tensor<2xf32>", R"mlir(
    %less = arith.cmpf olt, %a, %b : tensor<2xf32>
    %least = arith.select %less, %a, %b : tensor<2xi1>, tensor<2xf32>
    %same = arith.cmpf oeq, %least, %b : tensor<2xf32>)mlir"),
            "dense<[false, true]> : tensor<2xi1>");
}

TEST(MemRefCasts, FoldsOnlyCastsThatForgetAndAreNotIgnored) {
  OwningOpRef<ModuleOp> module = parse(R"mlir(
    %s:3 = "test.make"() : () -> (memref<4xf32>, memref<*xf32>, memref<?xf32>)
    %forgets = memref.cast %s#0 : memref<4xf32> to memref<?xf32>
    %first = memref.cast %s#0 : memref<4xf32> to memref<?xf32>
    %second = memref.cast %s#0 : memref<4xf32> to memref<?xf32>
    %ranks = memref.cast %s#1 : memref<*xf32> to memref<?xf32>
    %asserts = memref.cast %s#2 : memref<?xf32> to memref<4xf32>
    "test.use"(%forgets, %first, %second, %ranks, %asserts)
      : (memref<?xf32>, memref<?xf32>, memref<?xf32>, memref<?xf32>,
         memref<4xf32>) -> ())mlir");
  Operation *user = &module->getBody()->back();
  SmallVector<Value> expected(user->getOperands());
  expected[0] = module->getBody()->front().getResult(0);
  EXPECT_TRUE(succeeded(foldMemRefCasts(user, {expected[1], expected[2]})));
  EXPECT_TRUE(llvm::equal(user->getOperands(), expected));
  EXPECT_TRUE(failed(foldMemRefCasts(user, {expected[1], expected[2]})));
}

} // namespace
