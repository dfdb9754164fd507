#include "dialect/ir/QuickVerifier.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Parser/Parser.h"
#include "test/unit/canonicalize/Harness.h"
#include <random>

using namespace mlir;

static constexpr StringLiteral sample = R"(
#id = affine_map<(i, j) -> (i, j)>
func.func @f(%a: tensor<2x3xf32>, %b: tensor<3x4xf32>, %c: tensor<2x4xf32>,
             %d: tensor<3x6xf32>, %n: index) -> tensor<2x4xf32> {
  %one = arith.constant 1.0 : f32
  %0 = linalg.fill ins(%one : f32) outs(%c : tensor<2x4xf32>) -> tensor<2x4xf32>
  %1 = linalg.matmul ins(%a, %b : tensor<2x3xf32>, tensor<3x4xf32>)
      outs(%0 : tensor<2x4xf32>) -> tensor<2x4xf32>
  %2 = linalg.conv_2d ins(%d, %a : tensor<3x6xf32>, tensor<2x3xf32>)
      outs(%1 : tensor<2x4xf32>) -> tensor<2x4xf32>
  %3 = scf.for %i = %n to %n step %n iter_args(%s = %2) -> tensor<2x4xf32> {
    %two = arith.addf %one, %one : f32
    %r = linalg.generic {indexing_maps = [#id, #id],
                         iterator_types = ["parallel", "parallel"]}
        ins(%s : tensor<2x4xf32>) outs(%c : tensor<2x4xf32>) {
    ^bb0(%x: f32, %y: f32):
      %p = arith.mulf %x, %two : f32
      %q = math.exp %p : f32
      linalg.yield %q : f32
    } -> tensor<2x4xf32>
    scf.yield %r : tensor<2x4xf32>
  }
  return %3 : tensor<2x4xf32>
})";

/// Changes the IR as a pattern might behind its rewriter's back.
static void damage(Operation *function, std::mt19937 &random) {
  SmallVector<Operation *> ops;
  SmallVector<Value> values(function->getRegion(0).getArguments());
  function->getRegion(0).walk([&](Operation *op) {
    ops.push_back(op);
    llvm::append_range(values, op->getResults());
  });
  auto pick = [&](auto &all) { return all[random() % all.size()]; };
  Operation *op = pick(ops), *other = pick(ops);
  Value value = pick(values);
  auto tensor = dyn_cast<RankedTensorType>(value.getType());
  unsigned kind = random() % 3;
  if (kind == 0 && tensor) {
    SmallVector<int64_t> shape(tensor.getShape());
    shape[random() % 2] = random() % 8;
    value.setType(tensor.clone(shape));
  } else if (kind == 1 && op->getNumOperands()) {
    OpOperand &operand = op->getOpOperand(random() % op->getNumOperands());
    if (operand.get().getType() == value.getType())
      operand.set(value);
  } else if (op != other && op->getBlock() == other->getBlock()) {
    op->moveAfter(other);
  }
}

TEST(QuickVerifier, AgreesWithMlir) {
  MLIRContext *context = &tlsp::getContext();
  ScopedDiagnosticHandler silence(context, [](Diagnostic &) {});
  tlsp::QuickVerifier verifier;
  std::mt19937 random(1);
  unsigned rejected = 0, rounds = 3000;
  for (unsigned round = 0; round < rounds; ++round) {
    auto module = parseSourceString<ModuleOp>(sample, context);
    ASSERT_TRUE(module && verifier.accepts(*module));
    auto function = cast<FunctionOpInterface>(module->getBody()->front());
    damage(function, random);
    // Otherwise the signature would give away each new type of an argument.
    function.setType(FunctionType::get(context,
                                       function.front().getArgumentTypes(),
                                       function.getResultTypes()));
    bool isValid = succeeded(verify(*module));
    ASSERT_EQ(verifier.accepts(*module), isValid) << "round " << round;
    rejected += !isValid;
    module->getBody()->dropAllDefinedValueUses();
  }
  EXPECT_GT(rejected, rounds / 10);
  EXPECT_LT(rejected, rounds * 9 / 10);
}
