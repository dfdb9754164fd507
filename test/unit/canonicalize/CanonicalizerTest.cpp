#include "test/unit/canonicalize/Harness.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using namespace tlsp;

namespace {
std::vector<std::string> getNames(const Canonicalized &result) {
  std::vector<std::string> names;
  for (const Step &step : result.steps)
    names.push_back(step.rewrite.name.str());
  return names;
}

constexpr const char *twoFolds = R"(
  func.func @f(%t: tensor<4xi32>, %a: i32) -> (index, i32) {
    %zero = arith.constant 0 : index
    %any = tensor.cast %t : tensor<4xi32> to tensor<?xi32>
    %size = tensor.dim %any, %zero : tensor<?xi32>
    %same = arith.andi %a, %a : i32
    %unused = arith.muli %a, %a : i32
    return %size, %same : index, i32
  })";

TEST(Trace, TellsWhatLedToEachStep) {
  Input input(twoFolds);
  Canonicalized result = getCanonicalizer().run(input.getFunction());
  ASSERT_THAT(getNames(result),
              ElementsAre("tensor.dim fold", "tensor.dim fold",
                          "dead code removal", "arith.andi fold",
                          "dead code removal", "dead code removal"));
  const auto &steps = result.steps;
  ASSERT_EQ(steps[0].casts.size(), 1u);
  EXPECT_EQ(steps[0].casts[0].cast, input.find("tensor.cast"));
  EXPECT_EQ(steps[0].casts[0].into, input.find("tensor.dim"));
  EXPECT_TRUE(steps[0].gainsShape);
  EXPECT_TRUE(steps[1].makesConstant);
  EXPECT_THAT(steps[1].causes, ElementsAre(0));
  EXPECT_THAT(steps[3].causes, IsEmpty());
  EXPECT_THAT(steps[4].causes, IsEmpty());
  EXPECT_THAT(steps[5].causes, ElementsAre(0));
}

TEST(Trace, MarksReorderingAndMerging) {
  Outcome outcome(R"(
    func.func @f(%a: i32) -> (i32, i32) {
      %two = arith.constant 2 : i32
      %again = arith.constant 2 : i32
      %sum = arith.addi %two, %a : i32
      return %sum, %again : i32, i32
    })");
  ASSERT_EQ(outcome.result.steps.size(), 2u);
  EXPECT_EQ(outcome.result.steps[0].rewrite.kind, RewriteKind::MergeConstant);
  EXPECT_TRUE(outcome.result.steps[1].reordersOperands);
}

TEST(Trace, DroppingALoopResultGainsNoShape) {
  Outcome outcome(R"(
    func.func @f(%a: tensor<?xi32>, %b: tensor<4xi32>, %n: index, %m: index)
        -> tensor<4xi32> {
      %r:2 = scf.for %i = %n to %m step %n iter_args(%x = %a, %y = %b)
          -> (tensor<?xi32>, tensor<4xi32>) {
        %z = arith.muli %y, %y : tensor<4xi32>
        scf.yield %x, %z : tensor<?xi32>, tensor<4xi32>
      }
      return %r#1 : tensor<4xi32>
    })");
  EXPECT_FALSE(outcome.isUnchanged());
  for (const Step &step : outcome.result.steps)
    EXPECT_FALSE(step.gainsShape);
}

TEST(Trace, FollowsAFoldThatReplacesResultsBehindOurBack) {
  Outcome outcome(R"(
    func.func @f(%m: memref<4xi32>) -> (index, index) {
      %base, %offset, %size, %stride = memref.extract_strided_metadata %m
          : memref<4xi32> -> memref<i32>, index, index, index
      %one = arith.constant 1 : index
      return %stride, %one : index, index
    })");
  for (const Step &step : outcome.result.steps)
    EXPECT_NE(step.rewrite.origin, nullptr);
  Value stride =
      outcome.input.find("memref.extract_strided_metadata")->getResult(3);
  Value current = outcome.result.draft.getCurrent(stride);
  ASSERT_TRUE(current);
  EXPECT_THAT(print(current.getDefiningOp()), HasSubstr("constant 1 : index"));
}

TEST(Options, AllowMakesOneFoldAndTidiesUpAfterIt) {
  Input input(twoFolds);
  Operation *dim = input.find("tensor.dim");
  Canonicalized result = getCanonicalizer().run(
      input.getFunction(),
      {.allow = [&](const Rewrite &rewrite) { return rewrite.origin == dim; },
       .hoistConstants = false});
  std::string text = print(result.draft.getRoot());
  EXPECT_THAT(text, Not(HasSubstr("tensor.cast")));
  EXPECT_THAT(text, HasSubstr("arith.andi"));
  EXPECT_THAT(text, HasSubstr("arith.muli"));
}

TEST(Options, AnUnsafeFixNamesWhatItLoses) {
  Outcome outcome(R"(
    func.func @f(%a: i32) -> i32 {
      %same = arith.andi %a, %a {tag} : i32
      return %same : i32
    })",
                  {.allowLosingAttributes = true});
  EXPECT_THAT(outcome.text, HasSubstr("return %arg0"));
  ASSERT_EQ(outcome.result.faults.size(), 1u);
  EXPECT_EQ(outcome.result.faults[0].detail, "tag");
}

TEST(Replay, ManyFaultsNeedFewRuns) {
  constexpr unsigned faults = 300;
  std::string text = "func.func @f(%v0: tensor<?xi8>) -> tensor<?xi8> {\n";
  for (unsigned i = 0; i < faults; ++i)
    text += llvm::formatv("%v{1} = arith.xori %v{0}, %v{0} : tensor<?xi8>\n", i,
                          i + 1);
  Input input(text +
              llvm::formatv("return %v{0} : tensor<?xi8>}", faults).str());
  Operation *last = input.find("func.return");
  unsigned visits = 0;
  Canonicalized result = getCanonicalizer().run(
      input.getFunction(), {.onAttempt = [&](const Rewrite &rewrite) {
        visits += rewrite.origin == last->getPrevNode();
      }});
  EXPECT_EQ(result.faults.size(), faults);
  EXPECT_LT(visits, 100u);
}

TEST(StandIns, AreNotErasedOrMovedOut) {
  for (const char *condition : {"true", "false"}) {
    Outcome outcome(llvm::formatv(R"(
      func.func @f() {{
        %flag = arith.constant {0}
        scf.if %flag {{
          "tlsp.stand_in"() : () -> ()
        }
        return
      })",
                                  condition)
                        .str());
    EXPECT_TRUE(outcome.isUnchanged());
    EXPECT_THAT(outcome.result.faults, IsEmpty());
  }
}

TEST(StandIns, KeepTheirOperandTypesAndTheirConstants) {
  Outcome outcome(R"(
    func.func @f() {
      "tlsp.stand_in"() ({
        %four = arith.constant 4 : index
        %empty = tensor.empty(%four) : tensor<?xi32>
        "tlsp.stand_in"(%empty, %four) : (tensor<?xi32>, index) -> ()
      }) : () -> ()
      return
    })");
  EXPECT_THAT(outcome.text, HasSubstr("({\n      %c4 = arith.constant 4"));
  EXPECT_THAT(outcome.text, HasSubstr("tensor.empty() : tensor<4xi32>"));
  EXPECT_THAT(outcome.text, HasSubstr("(tensor<?xi32>, index) -> ()"));
}

TEST(StandIns, MayUseTheLastValueOfTheirBlock) {
  Outcome outcome(R"(
    func.func @f(%a: i32) {
      "tlsp.stand_in"() ({
        %unused = arith.addi %a, %a : i32
        %last = arith.muli %a, %a : i32
      }) : () -> ()
      return
    })");
  EXPECT_THAT(outcome.text, Not(HasSubstr("arith.addi")));
  EXPECT_THAT(outcome.text, HasSubstr("arith.muli"));
}

TEST(StandIns, StayInALoopThatIsRebuilt) {
  Outcome outcome(R"(
    func.func @f(%a: i32, %n: index, %m: index) {
      %unused = scf.for %i = %n to %m step %n iter_args(%x = %a) -> i32 {
        "tlsp.stand_in"(%i) : (index) -> ()
        scf.yield %x : i32
      }
      return
    })");
  EXPECT_THAT(outcome.text, Not(HasSubstr("iter_args")));
  EXPECT_TRUE(
      outcome.result.draft.getCopy(outcome.input.find("tlsp.stand_in")));
}
} // namespace
