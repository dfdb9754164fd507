
#include "server/analysis/Replay.h"
#include "server/lint/StepCauses.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

static StepCauses::Wording word(UnitContext &context, Operation *op) {
  if (op->getNumResults() != 1)
    return {formatv("this {0} has no effect and no used result", op->getName()),
            formatv("Remove this {0}", op->getName())};
  std::string name = context.nameOf(op->getResult(0));
  return {name + " is never used", "Remove " + name};
}

/// The pass merges an unused constant with an equal one instead of erasing it.
static void reportMergedConstants(UnitContext &context) {
  for (Operation *op : context.unusedConstants) {
    if (context.isReported(op))
      continue;
    StepCauses::Wording wording = word(context, op);
    context.report(rules::deadCode, op, wording.message)
        .fixes.push_back(
            {.kind = Fix::Kind::Replay,
             .title = wording.title,
             .targets = {describe({RewriteKind::EraseDead, op}, Part::Goal)}});
  }
}

static void check(UnitContext &context) {
  context.getShared<StepCauses>().reportRoots(
      rules::deadCode,
      [&](const Step &step) { return word(context, step.rewrite.origin); });
  reportMergedConstants(context);
}

const Rule rules::deadCode = {
    .name = "dead-code",
    .severity = Severity::Hint,
    .what = "An op without side effects whose results are never used.",
    .why = "It is left over, or a use names the wrong value.",
    .skips = "Ops that only feed dead ops: the last op of a chain stands for "
             "all of it. Ops of unknown dialects, which may have side effects. "
             "Functions with errors, where the use may be misspelt.",
    .fix = "Removes the op, and the ops that only it used. It is unsafe for a "
           "cast that asserts what nothing proves.",
    .example = R"mlir(
func.func @keep(%x: f32) -> f32 {
  %square = arith.mulf %x, %x : f32
  %root = math.sqrt %square : f32
  return %x : f32
})mlir",
    .fixedExample = R"mlir(
func.func @keep(%x: f32) -> f32 {
  return %x : f32
})mlir",
    .checkUnit = check,
    .subject = Subject::DeadOp,
};

} // namespace tlsp
