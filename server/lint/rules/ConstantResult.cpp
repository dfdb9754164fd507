#include "server/analysis/ValueOutcomes.h"
#include "server/lint/StepCauses.h"
#include "server/lint/rules/shared/OwnFolds.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

static StepCauses::Wording word(UnitContext &context, Operation *op) {
  for (Value result : op->getResults())
    if (Attribute constant = context.outcomes.get(result).constant)
      return {formatv("{0} is always {1}", context.nameOf(result),
                      abridgeConstant(constant)),
              formatv("Make {0} a constant", context.nameOf(result))};
  return {formatv("the result of {0} is constant", op->getName()),
          formatv("Replace {0} with a constant", op->getName())};
}

static void check(UnitContext &context) {
  context.getShared<StepCauses>().reportRoots(
      rules::constantResult,
      [&](const Step &step) { return word(context, step.rewrite.origin); });
  reportOwnConstants(context);
}

const Rule rules::constantResult = {
    .name = "constant-result",
    .severity = Severity::Hint,
    .what = "An op whose result is provably a constant.",
    .why = "The op computes nothing at run time, and a constant says so.",
    .skips = "Results that become constant only after another finding is "
             "fixed.",
    .fix = "Replaces the op with the constant, under the same name.",
    .example = R"mlir(
func.func @width(%batch: tensor<?x12xf32>) -> index {
  %axis = arith.constant 1 : index
  %width = tensor.dim %batch, %axis : tensor<?x12xf32>
  return %width : index
})mlir",
    .fixedExample = R"mlir(
func.func @width(%batch: tensor<?x12xf32>) -> index {
  %width = arith.constant 12 : index
  return %width : index
})mlir",
    .checkUnit = check,
    .rewrite = writeOwnConstants,
    .subject = Subject::Constant,
};

} // namespace tlsp
