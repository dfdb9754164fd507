// `needless-cast`, `static-shape` and `foldable-op` on StableHLO.

#include "test/unit/lint/Lint.h"
#include "llvm/Support/FormatVariadic.h"

namespace tlsp {
namespace {

using llvm::StringRef;

std::string inFunction(StringRef arguments, StringRef result, StringRef body) {
  return llvm::formatv(
      "func.func @f({0}) -> {1} {{\n{2}\n  return %r : {1}\n}\n", arguments,
      result, body);
}

Settings selectingOurs() {
  return selecting({"needless-cast", "static-shape", "foldable-op"});
}

std::string fixAll(const std::string &text) {
  return Linted(text, selectingOurs()).fixAll();
}

TEST(HloFolds, MergesConvertsOnlyIfTheFirstKeepsEveryValue) {
  auto merges = [](StringRef from, StringRef by, StringRef to) {
    std::string text = inFunction(
        ("%x: tensor<4x" + from + ">").str(), ("tensor<4x" + to + ">").str(),
        llvm::formatv(
            "  %m = stablehlo.convert %x : (tensor<4x{0}>) -> tensor<4x{1}>\n"
            "  %r = stablehlo.convert %m : (tensor<4x{1}>) -> tensor<4x{2}>",
            from, by, to)
            .str());
    bool isReported = !Linted(text).listRules().empty();
    EXPECT_EQ(isReported, !StringRef(fixAll(text)).contains("%m"));
    return isReported;
  };
  EXPECT_TRUE(merges("f16", "f32", "f16"));
  EXPECT_TRUE(merges("bf16", "f32", "i32"));
  EXPECT_TRUE(merges("ui8", "i32", "i16"));
  EXPECT_TRUE(merges("i1", "i32", "f32"));
  EXPECT_TRUE(merges("i16", "f32", "i16"));
  EXPECT_FALSE(merges("f32", "bf16", "f32"));
  EXPECT_FALSE(merges("bf16", "f16", "f32"));
  EXPECT_FALSE(merges("f16", "bf16", "f32"));
  EXPECT_FALSE(merges("i32", "f32", "i32"));
  EXPECT_FALSE(merges("i8", "ui32", "i64"));
  EXPECT_FALSE(merges("ui32", "i32", "i64"));
  EXPECT_FALSE(merges("i16", "f32", "i8"));
  EXPECT_FALSE(merges("i8", "i1", "i8"));
}

TEST(HloFolds, RemovesWhatDoesNothing) {
  for (StringRef op :
       {"convert %x", "reshape %x", "transpose %x, dims = [0, 1]",
        "broadcast_in_dim %x, dims = [0, 1]"})
    EXPECT_THAT(fixAll(inFunction("%x: tensor<3x3xf32>", "tensor<3x3xf32>",
                                  ("  %r = stablehlo." + op +
                                   " : (tensor<3x3xf32>) -> tensor<3x3xf32>")
                                      .str())),
                HasSubstr("{\n  return %x"));
}

TEST(HloFolds, LeavesWhatOnlyKeepsItsType) {
  for (StringRef op :
       {"transpose %x, dims = [1, 0]", "broadcast_in_dim %x, dims = [1, 0]",
        "reshape %x {mhlo.sharding = \"{replicated}\"}"})
    EXPECT_THAT(Linted(inFunction("%x: tensor<3x3xf32>", "tensor<3x3xf32>",
                                  ("  %r = stablehlo." + op +
                                   " : (tensor<3x3xf32>) -> tensor<3x3xf32>")
                                      .str()),
                       selectingOurs())
                    .listRules(),
                IsEmpty());
}

TEST(HloFolds, ComposesDims) {
  EXPECT_THAT(
      fixAll(inFunction("%x: tensor<2x2x2xf32>", "tensor<2x2x2xf32>", R"(
  %m = stablehlo.transpose %x, dims = [1, 0, 2] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>
  %r = stablehlo.transpose %m, dims = [0, 2, 1] : (tensor<2x2x2xf32>) -> tensor<2x2x2xf32>)")),
      HasSubstr("%r = stablehlo.transpose %x, dims = [1, 2, 0]"));
  EXPECT_THAT(fixAll(inFunction("%x: tensor<2xf32>", "tensor<2x2x2xf32>", R"(
  %m = stablehlo.broadcast_in_dim %x, dims = [1] : (tensor<2xf32>) -> tensor<2x2xf32>
  %r = stablehlo.broadcast_in_dim %m, dims = [0, 2] : (tensor<2x2xf32>) -> tensor<2x2x2xf32>)")),
              HasSubstr("%r = stablehlo.broadcast_in_dim %x, dims = [2]"));
}

TEST(HloFolds, RemovesADynamicBroadcastOnlyToItsOwnShape) {
  auto broadcastTo = [](StringRef measured) {
    return fixAll(
        inFunction("%x: tensor<?xf32>, %y: tensor<?xf32>", "tensor<?xf32>",
                   ("  %n = stablehlo.get_dimension_size " + measured +
                    R"(, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %s = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %r = stablehlo.dynamic_broadcast_in_dim %x, %s, dims = [0] : (tensor<?xf32>, tensor<1xi32>) -> tensor<?xf32>)")
                       .str()));
  };
  EXPECT_THAT(broadcastTo("%x"), HasSubstr("{\n  return %x"));
  EXPECT_THAT(broadcastTo("%y"), HasSubstr("return %r"));
}

TEST(HloFolds, GivesADynamicOpItsStaticFormAndConvertsBack) {
  std::string fixed =
      fixAll(inFunction("%x: tensor<6xf32>", "tensor<?x?xf32>", R"(
  %s = stablehlo.constant dense<[3, 2]> : tensor<2xi32>
  %m = stablehlo.dynamic_reshape %x, %s : (tensor<6xf32>, tensor<2xi32>) -> tensor<?x?xf32>
  %r = stablehlo.tanh %m : tensor<?x?xf32> // last)"));
  EXPECT_THAT(fixed, HasSubstr(R"(
  %m = stablehlo.reshape %x : (tensor<6xf32>) -> tensor<3x2xf32>
  %r = stablehlo.tanh %m : tensor<3x2xf32> // last
  %r_cast = stablehlo.convert %r : (tensor<3x2xf32>) -> tensor<?x?xf32>
  return %r_cast)"));
  EXPECT_THAT(Linted(fixed, selectingOurs()).listRules(), IsEmpty());
}

TEST(HloFolds, TurnsConstantOperandsIntoAttributes) {
  auto fix = [](StringRef result, StringRef op) {
    return fixAll(inFunction(
        "%x: tensor<6xf32>, %z: tensor<f32>, %i: tensor<2x1xi32>", result,
        (R"(
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %two = stablehlo.constant dense<2> : tensor<1xi32>
  %r = )" +
         op + " -> " + result)
            .str()));
  };
  EXPECT_THAT(
      fix("tensor<1xf32>",
          "stablehlo.real_dynamic_slice %x, %one, %two, %two : "
          "(tensor<6xf32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>)"),
      HasSubstr("stablehlo.slice %x [1:2:2]"));
  EXPECT_THAT(
      fix("tensor<14xf32>",
          "stablehlo.dynamic_pad %x, %z, %two, %one, %one : (tensor<6xf32>, "
          "tensor<f32>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>)"),
      HasSubstr("pad %x, %z, low = [2], high = [1], interior = [1]"));
  EXPECT_THAT(fix("tensor<2xf32>",
                  "stablehlo.dynamic_iota %two, dim = 0 : (tensor<1xi32>)"),
              HasSubstr("stablehlo.iota dim = 0 : tensor<2xf32>"));
  EXPECT_THAT(
      fix("tensor<2x2xf32>",
          "\"stablehlo.dynamic_gather\"(%x, %i, %two) {dimension_numbers = "
          "#stablehlo.gather<offset_dims = [1], start_index_map = [0], "
          "index_vector_dim = 1>} : (tensor<6xf32>, tensor<2x1xi32>, "
          "tensor<1xi32>)"),
      HasSubstr("slice_sizes = array<i64: 2>"));
}

TEST(HloFolds, ReportsOnlyTheEndOfConstantShapeArithmetic) {
  Linted text(inFunction("%x: tensor<?x3xf32>", "tensor<2xi32>", R"(
  %c = stablehlo.constant dense<2> : tensor<1xi32>
  %n = stablehlo.get_dimension_size %x, dim = 1 : (tensor<?x3xf32>) -> tensor<i32>
  %v = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
  %p = stablehlo.multiply %v, %c : tensor<1xi32>
  %r = stablehlo.concatenate %p, %c, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>)"),
              selectingOurs());
  EXPECT_THAT(text.describe(),
              ElementsAre(HasSubstr("foldable-op: %r is always")));
  EXPECT_THAT(text.fixAll(),
              HasSubstr("%r = stablehlo.constant dense<[6, 2]>"));
  EXPECT_THAT(text.apply(canonicalize(text.linter)), HasSubstr("concatenate"));
}

} // namespace
} // namespace tlsp
