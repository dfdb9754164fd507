// Each step is run before and after. inputs/values.mlir has more causes.

#include "dialect/analysis/folds/ConstantFolds.h"
#include "dialect/evaluate/RunFunction.h"
#include "dialect/evaluate/ValueChecker.h"
#include "mlir/AsmParser/AsmParser.h"
#include "test/unit/canonicalize/Harness.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include <filesystem>
#include <set>

using namespace mlir;
using namespace tlsp;
using eval::Verdict;

namespace {
using Names = std::set<std::string>;

/// Calls `visit` with the name and the text of each file of wrong values.
void forEachCase(function_ref<void(std::string, StringRef)> visit) {
  for (const char *folder :
       {TEST_DIR "/cases/wrong-value", TEST_DIR "/cases/unlisted-wrong-value"})
    for (const auto &file : std::filesystem::directory_iterator(folder)) {
      SCOPED_TRACE(file.path().string());
      visit(file.path().stem().string(),
            (*llvm::MemoryBuffer::getFile(file.path().string()))->getBuffer());
    }
}

Names findMissed(bool usesValueGuards) {
  Names missed;
  forEachCase([&](std::string name, StringRef text) {
    if (Outcome(text, {.usesValueGuards = usesValueGuards})
            .describeFaults(Kind::WrongValue)
            .empty())
      missed.insert(name);
  });
  return missed;
}

/// What @main prints, and why it stops if it does.
std::string run(StringRef text) {
  Input input(text);
  std::string printed;
  llvm::raw_string_ostream out(printed);
  input.getModule()->walk([&](Operation *op) {
    if (auto name = op->getAttrOfType<StringAttr>("sym_name");
        name && name == "main")
      if (auto failure = runFunction(op, {}, out))
        out << failure->message;
  });
  return printed;
}

TEST(StepCheck, RunningAloneCatchesAllButThree) {
  // The third has no fault in what the ops mean, but in how one is lowered.
  EXPECT_EQ(findMissed(false),
            (Names{"quant-round-trip", "spirv-add-carry-zero",
                   "gather-contiguous-strided"}));
  EXPECT_THAT(findMissed(true), IsEmpty());
}

TEST(StepCheck, AReproducerShowsTheFaultUnderTheStockPass) {
  forEachCase([](std::string, StringRef text) {
    Outcome outcome(text, {.usesValueGuards = false});
    for (const Fault &fault : outcome.result.faults) {
      if (!fault.counterexample || fault.counterexample->vscale)
        continue;
      std::string reproducer =
          printReproducer(*fault.counterexample, fault.rewrite.name);
      SCOPED_TRACE(reproducer);
      EXPECT_NE(run(reproducer), run(canonicalizeAsStock(reproducer)));
      EXPECT_EQ(run(reproducer), run(Outcome(reproducer).text));
    }
  });
}

/// Judges a step that makes the second load of the first.
Verdict replaceLoad(int modulus, int newModulus) {
  Input input(llvm::formatv(R"(
    func.func @f(%m: memref<{0}xf32>, %i: index) -> (f32, f32) {{
      %wrapped = affine.apply affine_map<()[s0] -> (s0 mod {1})>()[%i]
      %x = affine.load %m[symbol(%wrapped)] : memref<{0}xf32>
      %y = affine.load %m[symbol(%i) mod {2}] : memref<{0}xf32>
      return %x, %y : f32, f32
    })",
                            4 * modulus, modulus, newModulus)
                  .str());
  eval::IrChange change;
  input.getModule()->walk([&](Operation *op) {
    if (op->getName().getStringRef() != "affine.load")
      return;
    (change.block ? change.after : change.before) = {{op}, {op->getResult(0)}};
    change.block = op->getBlock();
  });
  return eval::ValueChecker().check(change).verdict;
}

TEST(StepCheck, FreeSizesHideNoFaultAtALargeIndex) {
  for (int modulus : {3, 64, 1000, 100'000}) {
    SCOPED_TRACE(modulus);
    EXPECT_EQ(replaceLoad(modulus, modulus), Verdict::Kept);
    EXPECT_EQ(replaceLoad(modulus, 2 * modulus), Verdict::Changed);
  }
}

TEST(StepCheck, ABranchWithAnAttributeDoesNotBecomeASelect) {
  Outcome outcome(R"(
    func.func @f(%c: i1, %a: i32, %b: i32) -> i32 {
      %r = scf.if %c -> i32 {
        scf.yield %a : i32
      } else {
        scf.yield %b : i32
      } {my.hot}
      return %r : i32
    })");
  EXPECT_THAT(outcome.text, testing::HasSubstr("my.hot"));
  EXPECT_EQ(outcome.describeFaults(Kind::DropsAttribute).size(), 1u);
}

TEST(StepCheck, ALoopThatEndedMustNotRunOn) {
  Outcome outcome(R"(
    func.func @f(%limit: i32) -> i32 {
      %zero = arith.constant 0 : i32
      %one = arith.constant 1 : i32
      %r:3 = scf.while (%i = %zero) : (i32) -> (i32, i32, i32) {
        %below = arith.cmpi ult, %i, %limit : i32
        %next = scf.if %below -> i32 {
          %more = arith.addi %i, %one : i32
          scf.yield %more : i32
        } else {
          scf.yield %zero : i32
        }
        scf.condition(%below) %i, %next, %next : i32, i32, i32
      } do {
      ^bb0(%last: i32, %unused: i32, %carried: i32):
        scf.yield %carried : i32
      }
      return %r#0 : i32
    })",
                  {.usesValueGuards = false});
  ASSERT_EQ(outcome.result.faults.size(), 1u);
  ASSERT_TRUE(outcome.result.faults[0].counterexample);
  EXPECT_EQ(outcome.result.faults[0].counterexample->after, "one that runs on");
}

TEST(StepCheck, ACounterexampleNamesOriginalsAndTheOtherStepsGoOn) {
  Outcome outcome(R"(
    func.func @f(%x: index) -> index {
      %zero = arith.constant 0 : index
      %same = arith.addi %x, %zero : index
      %short = arith.index_cast %same : index to i16
      %back = arith.index_cast %short : i16 to index
      return %back : index
    })");
  EXPECT_THAT(outcome.text, Not(HasSubstr("addi")));
  ASSERT_THAT(outcome.describeFaults(Kind::WrongValue),
              ElementsAre("IndexCastOfIndexCast: left out"));
  const Counterexample &example = *outcome.result.faults[0].counterexample;
  ASSERT_EQ(example.inputs.size(), 1u);
  EXPECT_EQ(example.inputs[0].value,
            outcome.input.getFunction()->getRegion(0).getArgument(0));
  EXPECT_EQ(example.result,
            outcome.input.find("arith.index_cast", 1)->getResult(0));
  int64_t given = std::stoll(example.inputs[0].text);
  EXPECT_EQ(example.before, std::to_string(int16_t(given)));
  EXPECT_EQ(example.after, std::to_string(given));
}

TEST(StepCheck, AStepInAnotherDialectIsMadeAndMarked) {
  Outcome outcome(R"(
    func.func @f(%x: i32) -> (i32, i32) {
      %zero = spirv.Constant 0 : i32
      %a = spirv.IAdd %x, %zero : i32
      %b = arith.addi %x, %zero : i32
      return %a, %b : i32, i32
    })");
  std::vector<std::string> reasons;
  for (const Step &step : outcome.result.steps)
    if (step.rewrite.kind == RewriteKind::Fold)
      reasons.push_back(step.whyNotChecked);
  EXPECT_THAT(reasons, ElementsAre("cannot evaluate 'spirv.IAdd'", ""));
}

TEST(ValueChecker, ComparesFunctionsWhoseTypesDiffer) {
  auto judge = [](std::string type) {
    Input input(R"(
      func.func @before(%n: index, %x: f32) -> tensor<?xf32> {
        %two = arith.constant 2 : index
        %r = tensor.splat %x[%two] : tensor<?xf32>
        return %r : tensor<?xf32>
      }
      func.func @after(%n: index, %x: f32) -> )" +
                type + "{\n%r = tensor.splat %x : " + type +
                "\nreturn %r : " + type + "}");
    return eval::ValueChecker()
        .checkFunction(input.find("func.func"), input.find("func.func", 1))
        .verdict;
  };
  EXPECT_EQ(judge("tensor<2xf32>"), Verdict::Kept);
  EXPECT_EQ(judge("tensor<3xf32>"), Verdict::Changed);
}

TEST(ValueChecker, ChecksOurOwnFold) {
  Input input(R"(
    func.func @f(%x: tensor<2xf32>) -> tensor<2xi1> {
      %r = math.isinf %x : tensor<2xf32>
      return %r : tensor<2xi1>
    })");
  Operation *op = input.find("math.isinf");
  Attribute operand =
      parseAttribute("dense<[0xFF800000, 1.0]> : tensor<2xf32>", &getContext());
  eval::ValueChecker checker;
  EXPECT_EQ(
      checker.checkFold(op, operand, foldTypeChanging(op, operand)).verdict,
      Verdict::Kept);
  eval::Judgement wrong = checker.checkFold(
      op, operand, parseAttribute("dense<true> : tensor<2xi1>", &getContext()));
  ASSERT_EQ(wrong.verdict, Verdict::Changed);
  EXPECT_EQ(wrong.counterexample->part, "element [1] of");
}
} // namespace
