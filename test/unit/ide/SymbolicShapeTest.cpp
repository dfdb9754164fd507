#include "server/ide/hover/Hover.h"
#include "server/ide/hover/InlayHints.h"
#include "server/ide/hover/SymbolicShapes.h"
#include "test/unit/ide/Opened.h"
#include "llvm/ADT/StringExtras.h"

namespace tlsp {
namespace {

using llvm::StringRef;

/// A text whose cursors are on values.
struct Shaped : Opened {
  explicit Shaped(StringRef marked)
      : Opened(marked), sizes(document, *document.getSections().front()) {
    EXPECT_THAT(llvm::map_to_vector(document.getProblems(),
                                    [](const Problem &p) { return p.message; }),
                IsEmpty());
  }
  mlir::Value at(size_t cursor) {
    return document.getValue(document.getNameAt(cursors[cursor]));
  }
  std::vector<std::string> listShapes() {
    std::vector<std::string> shapes;
    for (size_t cursor : llvm::seq(cursors.size()))
      shapes.push_back(sizes.wording.printShape(at(cursor)));
    return shapes;
  }

  SectionSizes sizes;
};

TEST(SymbolicShapes, FollowReshapesPaddingAndShapeTensors) {
  EXPECT_THAT(Shaped(R"mlir(
func.func @f(%x: tensor<?x?x8xf32>, %zero: f32, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : i32
  ¦%padded = tensor.pad %x low[0, 2, 0] high[0, 3, 0] {
  ^bb0(%i: index, %j: index, %k: index):
    tensor.yield %zero : f32
  } : tensor<?x?x8xf32> to tensor<?x?x8xf32>
  ¦%flat = tensor.collapse_shape %padded [[0, 1], [2]] : tensor<?x?x8xf32> into tensor<?x8xf32>
  %rows = tensor.dim %flat, %c0 : tensor<?x8xf32>
  %batch = tensor.dim %x, %c0 : tensor<?x?x8xf32>
  %length = arith.divsi %rows, %batch : index
  %narrow = arith.index_cast %length : index to i32
  %quarter = arith.ceildivsi %narrow, %c4 : i32
  %list = tensor.from_elements %c4, %quarter : tensor<2xi32>
  %twice = arith.addi %list, %list : tensor<2xi32>
  %read = tensor.extract %twice[%c1] : tensor<2xi32>
  %size = arith.index_cast %read : i32 to index
  ¦%buffer = memref.alloc(%size, %n) : memref<?x?xf32>
  return
})mlir")
                  .listShapes(),
              ElementsAre("[dim(%x, 0), dim(%x, 1) + 5, 8]",
                          "[dim(%x, 0) * dim(%x, 1) + 5 * dim(%x, 0), 8]",
                          "[2 * (dim(%x, 1) floordiv 4) + 4, %n]"));
}

TEST(SymbolicShapes, FollowTheShapeDialectAndTosaShapes) {
  EXPECT_THAT(
      Shaped(R"mlir(
func.func @f(%x: tensor<?x?xf32>, %y: tensor<?x1xf32>) {
  %c1 = arith.constant 1 : index
  %shape = shape.shape_of %x : tensor<?x?xf32> -> !shape.shape
  %count = shape.num_elements %shape : !shape.shape -> !shape.size
  %all = shape.size_to_index %count : !shape.size
  %own = shape.shape_of %y : tensor<?x1xf32> -> tensor<2xindex>
  %row = shape.const_shape [6] : tensor<1xindex>
  %wide = shape.broadcast %own, %row : tensor<2xindex>, tensor<1xindex> -> tensor<2xindex>
  %width = shape.get_extent %wide, %c1 : tensor<2xindex>, index -> index
  ¦%empty = tensor.empty(%all, %width) : tensor<?x?xf32>
  %rows = tosa.dim %x {axis = 0 : i32} : (tensor<?x?xf32>) -> !tosa.shape<1>
  %rest = tosa.const_shape {values = dense<[-1]> : tensor<1xindex>} : () -> !tosa.shape<1>
  %turned = tosa.concat_shape %rest, %rows : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  ¦%reshaped = tosa.reshape %x, %turned : (tensor<?x?xf32>, !tosa.shape<2>) -> tensor<?x?xf32>
  return
})mlir")
          .listShapes(),
      ElementsAre("[dim(%x, 0) * dim(%x, 1), 6]", "[dim(%x, 1), dim(%x, 0)]"));
}

TEST(SymbolicShapes, GiveEachCallItsOwnResult) {
  EXPECT_THAT(Shaped(R"mlir(
func.func private @double(¦%t: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %both = tensor.concat dim(0) %t, %t : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %both : tensor<?x?xf32>
}
func.func @main(%x: tensor<?x?xf32>) {
  ¦%two = call @double(%x) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  ¦%four = call @double(%two) : (tensor<?x?xf32>) -> tensor<?x?xf32>
  return
})mlir")
                  .listShapes(),
              ElementsAre("[?, dim(%x, 1)]", "[2 * dim(%x, 0), dim(%x, 1)]",
                          "[4 * dim(%x, 0), dim(%x, 1)]"));
}

TEST(SymbolicShapes, KeepOnlyWhatALoopOrARecursionKeeps) {
  EXPECT_THAT(Shaped(R"mlir(
func.func private @grow(%t: tensor<?x?xf32>, %go: i1) -> tensor<?x?xf32> {
  %last = scf.if %go -> tensor<?x?xf32> {
    %more = tensor.concat dim(0) %t, %t : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
    %deeper = func.call @grow(%more, %go) : (tensor<?x?xf32>, i1) -> tensor<?x?xf32>
    scf.yield %deeper : tensor<?x?xf32>
  } else {
    scf.yield %t : tensor<?x?xf32>
  }
  return %last : tensor<?x?xf32>
}
func.func @main(%x: tensor<?x?xf32>, %n: index, %go: i1) {
  ¦%grown = scf.for %i = %n to %n step %n iter_args(%now = %x) -> tensor<?x?xf32> {
    ¦%next = tensor.concat dim(1) %now, %x : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
    scf.yield %next : tensor<?x?xf32>
  }
  ¦%deep = call @grow(%x, %go) : (tensor<?x?xf32>, i1) -> tensor<?x?xf32>
  return
})mlir")
                  .listShapes(),
              ElementsAre("[dim(%x, 0), ?]", "[dim(%x, 0), ?]",
                          testing::StartsWith("[?, ")));
}

TEST(SymbolicShapes, TakeNoWrappingNumberForASize) {
  EXPECT_THAT(Shaped(R"mlir(
func.func @f(%n: index) {
  %prime = arith.constant 6364136223846793005 : index
  %hash = arith.muli %n, %prime : index
  %byte = arith.index_cast %n : index to i8
  %low = arith.index_cast %byte : i8 to index
  %c4 = arith.constant 4 : index
  %least = arith.minui %n, %c4 : index
  ¦%t = tensor.empty(%hash, %low, %least) : tensor<?x?x?xf32>
  return
})mlir")
                  .listShapes(),
              ElementsAre("[?, ?, ?]"));
}

TEST(SymbolicShapes, PassThroughElementwiseAndShardingStandIns) {
  EXPECT_THAT(Shaped(R"mlir(
func.func @f(%x: tensor<?x4xf32>, %y: tensor<1x4xf32>) {
  %a = chlo.erf %x : tensor<?x4xf32> -> tensor<?x4xf32>
  %b = sdy.sharding_constraint %a <@mesh, [{"x"}, {}]> : tensor<?x4xf32>
  %c = "chlo.lgamma"(%b) : (tensor<?x4xf32>) -> tensor<?x4xf32>
  ¦%d = chlo.broadcast_add %y, %c : (tensor<1x4xf32>, tensor<?x4xf32>) -> tensor<?x4xf32>
  ¦%e = "mine.erf"(%d) : (tensor<?x4xf32>) -> tensor<?x4xf32>
  return
})mlir")
                  .listShapes(),
              ElementsAre("[dim(%x, 0), 4]", "[?, 4]"));
}

/// As JAX exports a function of two arguments of `2 * b + 1` and `b` rows.
constexpr StringRef exported = R"mlir(
func.func @main(¦%x: tensor<?xf32>, ¦%y: tensor<?xf32>) {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %rows = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  %b = stablehlo.get_dimension_size %y, dim = 0 : (tensor<?xf32>) -> tensor<i32>
  ¦%some = stablehlo.compare GE, %b, %one, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
  stablehlo.custom_call @shape_assertion(%some) {has_side_effect = true} : (tensor<i1>) -> ()
  %even = stablehlo.add %b, %b : tensor<i32>
  %odd = stablehlo.add %even, %one : tensor<i32>
  ¦%fits = stablehlo.compare EQ, %rows, %odd, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
  stablehlo.custom_call @shape_assertion(%fits) {has_side_effect = true} : (tensor<i1>) -> ()
  call @wrapped(%b, %x) : (tensor<i32>, tensor<?xf32>) -> ()
  return
}
func.func private @wrapped(%b: tensor<i32> {jax.global_constant = "b"}, %x: tensor<?xf32>) {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %most = stablehlo.maximum %b, %one : tensor<i32>
  %list = stablehlo.reshape %most : (tensor<i32>) -> tensor<1xi32>
  %counted = stablehlo.dynamic_iota %list, dim = 0 : (tensor<1xi32>) -> tensor<?xf32>
  %last = stablehlo.while(%now = %x) : tensor<?xf32>
  cond {
    %go = "mine.go"() : () -> tensor<i1>
    stablehlo.return %go : tensor<i1>
  } do {
    %next = stablehlo.tanh %now : tensor<?xf32>
    stablehlo.return %next : tensor<?xf32>
  }
  ¦%all = stablehlo.concatenate %last, %counted, dim = 0 : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
  return
})mlir";

TEST(SymbolicShapes, UseTheNamesOfAnExport) {
  Shaped file(exported);
  EXPECT_EQ(file.sizes.wording.printShape(file.at(0)), "[2 * b + 1]");
  EXPECT_EQ(file.sizes.wording.printShape(file.at(1)), "[b]");
  EXPECT_THAT(llvm::join(explainShape(file.document, file.at(4), {true}), "\n"),
              "Its shape is `[3 * b + 1]`.\n"
              "- `b` is dim 0 of `%y`, an input of `@main` (line 2)");
}

TEST(SymbolicShapes, TakeNoAssertionToHoldByItself) {
  Shaped file(exported);
  ShapeAnalysis &analysis = file.sizes.analysis;
  const Formula *some = analysis.getFormula(Quantity::element(file.at(2), 0));
  const Formula *fits = analysis.getFormula(Quantity::element(file.at(3), 0));
  EXPECT_FALSE(some->getConstant() || fits->getConstant());
  const SizeSymbol *b =
      analysis.getInputs(file.at(0).getParentRegion()->getParentOp())[0];
  EXPECT_EQ(b->name, "b");
  EXPECT_EQ(analysis.evaluate(some, {{b, 0}}), 0);
  EXPECT_EQ(analysis.evaluate(some, {{b, 8}}), 1);
  EXPECT_EQ(analysis.evaluate(fits, {{b, 8}}), 1);
}

constexpr StringRef halfLost = R"mlir(
func.func @main(¦%x: tensor<?x4xf32>) -> tensor<?x?xf32> {
  %kept = "mine.filter"(%x) : (tensor<?x4xf32>) -> tensor<?xf32>
  %c0 = arith.constant 0 : index
  ¦%both = tensor.concat dim(0) %x, %x : (tensor<?x4xf32>, tensor<?x4xf32>) -> tensor<?x4xf32>
  %rows = tensor.dim %both, %c0 : tensor<?x4xf32>
  %columns = tensor.dim %kept, %c0 : tensor<?xf32>
  ¦%grid = tensor.empty(%rows, %columns) : tensor<?x?xf32>
  return %grid : tensor<?x?xf32>
})mlir";

TEST(SymbolicShapes, HoverSaysWhereASizeComesFromOrIsLost) {
  Opened file(halfLost);
  auto hover = [&](size_t cursor) {
    return getHover(file.document, file, file.cursors[cursor], {true})->text;
  };
  EXPECT_THAT(hover(0), Not(HasSubstr("Its shape")));
  EXPECT_THAT(hover(2),
              HasSubstr("Its shape is `[2 * dim(%x, 0), ?]`.\n\n"
                        "- dim 0 of `%x` is an input of `@main` (line 2)\n"
                        "- the formula of dim 1 is lost at `mine.filter`, "
                        "which gives `%kept` (line 3)"));
}

TEST(SymbolicShapes, AreInlayHints) {
  Opened file(halfLost);
  std::vector<std::string> hints;
  for (const InlayHint &hint :
       getInlayHints(file.document, file, file.getWhole()))
    hints.push_back(file.text.substr(hint.offset - 5, 5) + hint.text);
  EXPECT_THAT(hints, ElementsAre("%both: [2 * dim(%x, 0), 4]",
                                 "%grid: [2 * dim(%x, 0), ?]"));
}

TEST(SymbolicShapes, HaveAValueUnderABinding) {
  Shaped file(halfLost);
  ShapeAnalysis &analysis = file.sizes.analysis;
  Quantity rows = Quantity::size(file.at(1), 0);
  SizeBinding binding;
  EXPECT_EQ(analysis.evaluate(analysis.getFormula(rows), binding),
            std::nullopt);
  EXPECT_FALSE(analysis.bind(binding, rows, 7));
  EXPECT_TRUE(analysis.bind(binding, rows, 6));
  EXPECT_EQ(analysis.evaluate(
                analysis.getFormula(Quantity::size(file.at(0), 0)), binding),
            3);
  EXPECT_FALSE(analysis.bind(binding, Quantity::size(file.at(0), 0), 4));
  EXPECT_TRUE(analysis.areEqual(rows, Quantity::size(file.at(2), 0)));
}

} // namespace
} // namespace tlsp
