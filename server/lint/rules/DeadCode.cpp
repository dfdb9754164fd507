#include "server/lint/Causes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

static Causes::Wording word(UnitContext &context, Operation *op) {
  if (op->getNumResults() != 1)
    return {formatv("this {0} has no effect and no used result", op->getName()),
            formatv("Remove this {0}", op->getName())};
  std::string name = context.nameOf(op->getResult(0));
  return {name + " is never used", "Remove " + name};
}

static void check(UnitContext &context) {
  context.getShared<Causes>().reportRoots(
      rules::deadCode,
      [&](const Step &step) { return word(context, step.rewrite.origin); });
}

const Rule rules::deadCode = {
    .name = "dead-code",
    .severity = Severity::Hint,
    .what = "An op without side effects whose results are never used.",
    .why = "It is left over, or a use names the wrong value.",
    .skips = "Ops that only feed dead ops: the last op of a chain stands for "
             "all of it. Ops of unknown dialects may have side effects.",
    .fix = "Removes the op, and the ops that only it used.",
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
};

} // namespace tlsp
