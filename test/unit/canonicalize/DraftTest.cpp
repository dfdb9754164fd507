#include "mlir/IR/Verifier.h"
#include "test/unit/canonicalize/Harness.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace tlsp;

namespace {
TEST(Draft, ARebuiltOpContinuesItsOriginalAndACastBackDoesNot) {
  Outcome outcome(R"(
    func.func @f(%t: tensor<4xi32>, %x: i32) -> tensor<?xi32> {
      %two = arith.constant 2 : index
      %padded = tensor.pad %t low[%two] high[0] {
      ^bb0(%i: index):
        %y = arith.index_cast %i : index to i32
        tensor.yield %y : i32
      } : tensor<4xi32> to tensor<?xi32>
      return %padded : tensor<?xi32>
    })");
  const Draft &draft = outcome.result.draft;
  Operation *pad = outcome.input.find("tensor.pad");
  EXPECT_EQ(draft.getCopy(pad), nullptr);
  Operation *cast = draft.getCurrent(pad->getResult(0)).getDefiningOp();
  EXPECT_EQ(draft.getPredecessor(cast), nullptr);
  EXPECT_EQ(draft.getOrigin(cast), pad);

  Operation *rebuilt = cast->getOperand(0).getDefiningOp();
  EXPECT_EQ(draft.getOriginal(rebuilt), nullptr);
  EXPECT_EQ(draft.getPredecessor(rebuilt), pad);
  EXPECT_EQ(draft.getPredecessor(rebuilt->getResult(0)), pad->getResult(0));
  Block &body = rebuilt->getRegion(0).front();
  EXPECT_EQ(draft.getPredecessor(body.getArgument(0)),
            pad->getRegion(0).getArgument(0));
  EXPECT_EQ(draft.getPredecessor(&body.front()),
            outcome.input.find("arith.index_cast"));
}

TEST(Draft, AProducerThatTakesInACastIsContinued) {
  Outcome outcome(R"(
    func.func @f(%n: index) -> tensor<4xi32> {
      %empty = tensor.empty(%n) : tensor<?xi32>
      %four = tensor.cast %empty : tensor<?xi32> to tensor<4xi32>
      return %four : tensor<4xi32>
    })");
  const Draft &draft = outcome.result.draft;
  Value now = draft.getCurrent(outcome.input.find("tensor.cast")->getResult(0));
  EXPECT_EQ(draft.getPredecessor(now.getDefiningOp()),
            outcome.input.find("tensor.empty"));
}

TEST(Draft, FollowsAnyRewriter) {
  Input input(R"(
    func.func @f(%a: i32) -> i32 {
      %b = arith.addi %a, %a : i32
      return %b : i32
    })");
  Operation *original = input.find("arith.addi");
  Draft draft(input.getFunction());
  IRRewriter rewriter(&getContext(), draft.getListener());
  Operation *op = draft.getCopy(original);
  for (int i = 0; i < 3; ++i) {
    rewriter.setInsertionPoint(op);
    Operation *clone = rewriter.clone(*op);
    rewriter.replaceOp(std::exchange(op, clone), clone);
    EXPECT_EQ(draft.getPredecessor(op), original);
  }
  EXPECT_EQ(draft.getCurrent(original->getResult(0)), op->getResult(0));
}

TEST(Draft, AnExcerptIsSmallAndKeepsWhatTheRestUses) {
  std::string text = "func.func @f(%v0: i32, %n: index) {\n"
                     "%zero = arith.constant 0 : i32\n"
                     "scf.for %i = %n to %n step %n {\n";
  for (unsigned i = 0; i < 1000; ++i)
    text += llvm::formatv("%v{1} = arith.addi %v{0}, %zero : i32\n", i, i + 1);
  Input input(text + "}\nreturn\n}");
  Operation *focus = input.find("arith.addi", 500);
  Canonicalized result = getCanonicalizer().run(
      input.getFunction(),
      {.focus = focus,
       .allow = [&](const Rewrite &rewrite) { return rewrite.origin == focus; },
       .hoistConstants = false});

  const Draft &draft = result.draft;
  EXPECT_TRUE(succeeded(verify(draft.getRoot())));
  EXPECT_LT(draft.getCopiedOps(focus->getBlock()).size(), 10u);
  EXPECT_EQ(draft.getCopy(input.find("arith.addi", 0)), nullptr);
  EXPECT_TRUE(draft.getCopy(input.find("arith.constant")));
  Value now = draft.getCurrent(focus->getResult(0));
  EXPECT_EQ(draft.getPredecessor(now), focus->getOperand(0));
  EXPECT_TRUE(draft.isScaffolding(*now.user_begin()));
}
} // namespace
