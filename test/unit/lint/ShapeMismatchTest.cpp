#include "test/unit/lint/Lint.h"

namespace tlsp {
namespace {

using llvm::StringRef;

/// `%four` and `%five` have those sizes, `%x` and `%y` any, and `%longer` one
/// more than `%x`. `T` stands for their type.
Linted lint(StringRef body) {
  std::string text = R"mlir(
func.func @f(%a: tensor<4xf32>, %b: tensor<5xf32>, %one: tensor<1xf32>, %x: T, %y: T, %p: i1) {
  %c0 = arith.constant 0 : index
  %four = tensor.cast %a : tensor<4xf32> to T
  %five = tensor.cast %b : tensor<5xf32> to T
  %longer = tensor.concat dim(0) %x, %one : (T, tensor<1xf32>) -> T
  )mlir" + body.str() +
                     "\nreturn\n}";
  for (size_t at; (at = text.find('T')) != std::string::npos;)
    text.replace(at, 1, "tensor<?xf32>");
  return Linted(text,
                selecting({"shape-mismatch", "syntax-error", "invalid-ir"}));
}

TEST(ShapeMismatch, NamesBothSizesInEachDialect) {
  const std::pair<StringRef, StringRef> cases[] = {
      {"%r = arith.addf %four, %five : T",
       "dim 0 of %four is 4, but dim 0 of %five is 5; arith.addf needs them to "
       "be equal"},
      {"%r = stablehlo.add %x, %longer : T",
       "dim 0 of %x is dim(%x, 0), but dim 0 of %longer is dim(%x, 0) + 1"},
      {"%r = linalg.add ins(%y, %four : T, T) outs(%b : tensor<5xf32>) -> "
       "tensor<5xf32>",
       "dim 0 of %four is 4, but dim 0 of %b is 5"},
      {"%r = tosa.add %four, %five : (T, T) -> T", "or one to be 1"},
      {"%r = tensor.expand_shape %five [[0, 1]] output_shape [%c0, 2] : T into "
       "tensor<?x2xf32>",
       "dim 0 of %five is 5, but tensor.expand_shape needs 0"},
      {"%r = tensor.insert_slice %four into %x[%c0] [%c0] [1] : T into T",
       "dim 0 of %four is 4, but %c0 is 0"},
      {"%r = stablehlo.broadcast_in_dim %four, dims = [0] : (T) -> "
       "tensor<5xf32>",
       "or the first to be 1"},
      {"%r = stablehlo.dot_general %four, %five, contracting_dims = [0] x [0] "
       ": (T, T) -> tensor<f32>",
       "stablehlo.dot_general needs them to be equal"},
      {"%r = stablehlo.slice %four [0:5] : (T) -> tensor<5xf32>",
       "dim 0 of %four is 4, but stablehlo.slice needs at least 5"},
      {"%s = tosa.const_shape {values = dense<[-1, 2]> : tensor<2xindex>} : () "
       "-> !tosa.shape<2>\n"
       "%r = tosa.reshape %five, %s : (T, !tosa.shape<2>) -> tensor<?x2xf32>",
       "%five has 5 elements, but tosa.reshape needs 4"},
      {"%m = bufferization.to_buffer %four : T to memref<?xf32>\n"
       "%n = memref.alloc() : memref<5xf32>\n"
       "memref.copy %m, %n : memref<?xf32> to memref<5xf32>",
       "dim 0 of %m is 4, but dim 0 of %n is 5"},
  };
  for (auto [body, message] : cases)
    EXPECT_THAT(
        lint(body).describe(),
        ElementsAre(testing::AllOf(testing::StartsWith("shape-mismatch"),
                                   HasSubstr(message.str()))))
        << body.str();
}

TEST(ShapeMismatch, SkipsWhatMayAgree) {
  for (StringRef body :
       {"%r = arith.addf %x, %y : T", "%r = stablehlo.add %longer, %y : T",
        "%r = tosa.add %x, %longer : (T, T) -> T",
        "%e = arith.select %p, %four, %five : T\n%r = arith.addf %e, %five : T",
        "%r = tensor.cast %four : T to tensor<5xf32>",
        "%r = \"mine.add\"(%four, %five) : (T, T) -> T",
        "%n = tensor.dim %x, %c0 : T\n%m = tensor.dim %longer, %c0 : T\n"
        "%same = arith.cmpi eq, %n, %m : index\n"
        "scf.if %same {\n%r = arith.addf %x, %longer : T\n}"})
    EXPECT_THAT(lint(body).describe(), IsEmpty()) << body.str();
}

TEST(ShapeMismatch, SkipsARemainderLoopThatNeverRuns) {
  auto check = [](StringRef tiled) {
    return lint("%n = tensor.dim " + tiled.str() + R"mlir(, %c0 : T
  %c4 = arith.constant 4 : index
  %rest = arith.remui %n, %c4 : index
  scf.for %i = %c0 to %rest step %c4 {
    %r = arith.addf %four, %five : T
  })mlir")
        .describe();
  };
  EXPECT_THAT(check("%four"), IsEmpty());
  EXPECT_THAT(check("%five"), testing::SizeIs(1));
}

TEST(ShapeMismatch, ReportsEachMistakeOnce) {
  EXPECT_EQ(lint("%good = stablehlo.add %four, %four : T\n"
                 "%again = stablehlo.add %good, %good : T\n"
                 "%bad = stablehlo.add %again, %five : T\n"
                 "%follows = stablehlo.add %bad, %five : T\n"
                 "%second = stablehlo.add %again, %five : T")
                .describe()
                .size(),
            2u);
}

TEST(ShapeMismatch, LeadsToWhereEachSizeComesFrom) {
  Linted linted = lint("%e = math.exp %longer : T\n%r = arith.addf %e, %x : T");
  std::vector<std::string> notes;
  for (const Finding &finding : linted.linter.checkAll())
    for (const Note &note : finding.notes)
      notes.push_back(note.range.in(linted.text).str() + ": " + note.message);
  EXPECT_THAT(notes, ElementsAre("%longer: dim 0 of %longer is dim(%x, 0) + 1",
                                 "%x: dim 0 of %x is an input of @f"));
}

TEST(ShapeMismatch, LooksThroughCallsBothWays) {
  checkFindings(rules::shapeMismatch, R"mlir(
func.func private @grow(%t: tensor<?xf32>, %one: tensor<1xf32>) -> tensor<?xf32> {
  %r = tensor.concat dim(0) %t, %one : (tensor<?xf32>, tensor<1xf32>) -> tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func private @add(%a: tensor<?xf32>, %b: tensor<?xf32>) -> tensor<?xf32> {
  %r = «arith.addf» %a, %b : tensor<?xf32>
  return %r : tensor<?xf32>
}
func.func @main(%x: tensor<?xf32>, %one: tensor<1xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %y = call @grow(%x, %one) : (tensor<?xf32>, tensor<1xf32>) -> tensor<?xf32>
  %z = call @grow(%y, %one) : (tensor<?xf32>, tensor<1xf32>) -> tensor<?xf32>
  %r = «arith.mulf» %y, %z : tensor<?xf32>
  %s = call @add(%x, %y) : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return %r, %s : tensor<?xf32>, tensor<?xf32>
})mlir");
}

} // namespace
} // namespace tlsp
