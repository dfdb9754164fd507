#include "dialect/analysis/shapes/Mismatch.h"
#include "dialect/analysis/shapes/SizeTests.h"
#include "server/lint/rules/shared/UnitShapes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

static std::string describe(const Extent &extent) {
  std::string text = extent.describe();
  return text.empty() ? "not negative" : text;
}

static void report(UnitContext &context, ShapeAnalysis &analysis,
                   Operation *cast, const CastFailure &failure) {
  Finding &finding = context.report(
      rules::failingCast, cast,
      formatv("cast {0} must fail: {1} is {2}, but the cast needs {3}",
              context.nameOf(cast->getResult(0)),
              nameQuantity(context, failure.quantity), describe(failure.actual),
              describe(failure.demanded)));
  for (Quantity origin : analysis.findOrigins(failure.quantity))
    finding.notes.push_back(
        {UnitContext::getRange(origin.value),
         formatv("{0} is {1}", nameQuantity(context, origin),
                 describe(analysis.getExtent(origin)))});
}

static void report(UnitContext &context, const CastConflict &conflict) {
  auto getSource = [](Quantity asserted) {
    return asserted.of(asserted.value.getDefiningOp()->getOperand(0));
  };
  auto [first, second] = conflict;
  context
      .report(rules::failingCast, second.value.getDefiningOp(),
              formatv("cast {0} must fail: {1} is {2} once cast {3} has "
                      "succeeded, but the cast needs {4}",
                      context.nameOf(second.value),
                      nameQuantity(context, getSource(second)),
                      *first.getWritten(), context.nameOf(first.value),
                      *second.getWritten()))
      .notes.push_back({UnitContext::getRange(first.value),
                        formatv("this cast asserts that {0} is {1}",
                                nameQuantity(context, getSource(first)),
                                *first.getWritten())});
}

static void check(UnitContext &context) {
  UnitShapes &shapes = context.getShared<UnitShapes>();
  SizeTests tests(shapes.analysis);
  std::vector<Operation *> possible;
  for (Operation *cast : context.casts) {
    if (std::optional<CastFailure> failure =
            shapes.analysis.findFailure(cast)) {
      context.protect(cast);
      if (!tests.guard(cast))
        report(context, shapes.analysis, cast, *failure);
    } else {
      possible.push_back(cast);
    }
  }
  for (const CastConflict &conflict :
       findCastConflicts(shapes.analysis, possible)) {
    Operation *second = conflict.second.value.getDefiningOp();
    context.protect(conflict.first.value.getDefiningOp());
    context.protect(second);
    if (!tests.guard(second))
      report(context, conflict);
  }
}

const Rule rules::failingCast = {
    .name = "failing-cast",
    .severity = Severity::Warning,
    .what = "A cast that must fail if it is reached.",
    .why =
        "Its source never has the rank, size, stride or offset that it "
        "asserts, or an earlier cast on each path to it has asserted another, "
        "so the program's behaviour is undefined. MLIR's verifier "
        "sees only the two types, and its canonicalizer may fold the "
        "evidence away. Notes show where each number comes from, and no fix "
        "of any rule removes such a cast.",
    .skips =
        "Casts that can succeed on some path or for some caller, casts behind "
        "a branch or an assertion that tests their own size or rank, and "
        "a single cast of a size that comes from a public function's argument "
        "or from an op of an unknown dialect.",
    .example = R"mlir(
func.func @head(%row: tensor<6xf32>) -> tensor<4xf32> {
  %any = tensor.cast %row : tensor<6xf32> to tensor<?xf32>
  %four = tensor.cast %any : tensor<?xf32> to tensor<4xf32>
  return %four : tensor<4xf32>
})mlir",
    .checkUnit = check,
    .guardsFixes = true,
};

} // namespace tlsp
