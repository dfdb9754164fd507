#include "server/analysis/ValueOutcomes.h"
#include "server/lint/StepCauses.h"
#include "server/lint/rules/shared/OwnFolds.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

static StepCauses::Wording word(UnitContext &context, const Step &step) {
  const Rewrite &rewrite = step.rewrite;
  Operation *op = rewrite.origin;
  if (rewrite.kind == RewriteKind::Regions)
    return {formatv("canonicalization removes or merges blocks or block "
                    "arguments in this {0}",
                    op->getName()),
            formatv("Simplify the blocks of {0}", op->getName())};
  if (op->getNumResults() == 1) {
    Value result = op->getResult(0);
    if (Value other = context.outcomes.get(result).replacement)
      return {formatv("{0} folds to {1}", context.nameOf(result),
                      context.nameOf(other)),
              formatv("Fold {0}", context.nameOf(result))};
  }
  if (step.reordersOperands)
    return {formatv("canonicalization moves the constant operand of this {0} "
                    "to the right",
                    op->getName()),
            "Move the constant to the right"};
  return {formatv("canonicalization rewrites this {0} ({1})", op->getName(),
                  rewrite.name),
          formatv("Apply {0}", rewrite.name)};
}

static void check(UnitContext &context) {
  context.getShared<StepCauses>().reportRoots(
      rules::foldableOp, [&](const Step &step) { return word(context, step); });
  reportHloFolds(context, rules::foldableOp);
}

const Rule rules::foldableOp = {
    .name = "foldable-op",
    .severity = Severity::Hint,
    .what = "Any other op that canonicalization rewrites, or a StableHLO op "
            "that can be simpler.",
    .why = "The compiler will see something else than what is written. "
           "`tensor-lsp explain` shows the steps. In StableHLO, which "
           "`canonicalize` leaves alone, we report constant shape arithmetic, "
           "and a reshape, broadcast or transpose that does nothing or merges "
           "with its producer.",
    .skips = "The hoisting and merging of constants, and rewrites that only "
             "follow from another finding.",
    .fix = "Makes that one rewrite. It is unsafe if it removes an op with side "
           "effects, or what a cast asserts.",
    .example = R"mlir(
func.func @whole(%row: tensor<5xf32>) -> tensor<5xf32> {
  %all = tensor.extract_slice %row[0] [5] [1] : tensor<5xf32> to tensor<5xf32>
  return %all : tensor<5xf32>
})mlir",
    .fixedExample = R"mlir(
func.func @whole(%row: tensor<5xf32>) -> tensor<5xf32> {
  return %row : tensor<5xf32>
})mlir",
    .checkUnit = check,
    .rewrite = writeHloFolds,
    .subject = Subject::OtherFold,
};

} // namespace tlsp
