#include "dialect/ir/Foreign.h"
#include "server/analysis/ValueOutcomes.h"
#include "server/lint/StepCauses.h"
#include "server/lint/rules/shared/OwnFolds.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

static StepCauses::Wording word(UnitContext &context, Operation *op) {
  for (Value result : op->getResults()) {
    Type folded = context.outcomes.get(result).type;
    if (folded != result.getType())
      return {formatv("{0} has a more static type: {1} folds to {2}",
                      context.nameOf(result), spell(result.getType()),
                      spell(folded)),
              formatv("Give {0} its static type", context.nameOf(result))};
  }
  return {
      formatv("an operand of {0} can have a more static type", op->getName()),
      formatv("Make the operands of {0} static", op->getName())};
}

static void check(UnitContext &context) {
  context.getShared<StepCauses>().reportRoots(
      rules::staticShape,
      [&](const Step &step) { return word(context, step.rewrite.origin); });
  reportOwnShapes(context);
  reportHloFolds(context, rules::staticShape);
}

const Rule rules::staticShape = {
    .name = "static-shape",
    .severity = Severity::Hint,
    .what = "A `?` that is provably a number, or a dynamic StableHLO op whose "
            "shape is constant.",
    .why = "Static sizes let later passes tile, vectorize and allocate without "
           "run-time checks.",
    .skips = "Sizes that become known only after another finding is fixed, and "
             "ops whose result goes into a `foldable-cast`.",
    .fix = "Gives the op its static type, and casts the result back for its "
           "users. A dynamic StableHLO op becomes its static form.",
    .example = R"mlir(
func.func @scratch() -> tensor<?xf32> {
  %size = arith.constant 8 : index
  %buffer = tensor.empty(%size) : tensor<?xf32>
  return %buffer : tensor<?xf32>
})mlir",
    .fixedExample = R"mlir(
func.func @scratch() -> tensor<?xf32> {
  %buffer = tensor.empty() : tensor<8xf32>
  %buffer_cast = tensor.cast %buffer : tensor<8xf32> to tensor<?xf32>
  return %buffer_cast : tensor<?xf32>
})mlir",
    .checkUnit = check,
    .rewrite = writeOwnShapes,
    .subject = Subject::StaticShape,
};

} // namespace tlsp
