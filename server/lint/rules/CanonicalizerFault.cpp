#include "server/analysis/FaultWording.h"
#include "server/lint/UnitContext.h"
#include "llvm/Support/FormatVariadic.h"

namespace tlsp {

static void check(UnitContext &context) {
  llvm::DenseSet<mlir::Operation *> victims;
  for (const Fault &fault : context.canonicalized.faults) {
    if (isLoss(fault) || isDoubt(fault) || !victims.insert(fault.victim).second)
      continue;
    Finding &finding =
        context.report(rules::canonicalizerFault, fault.victim,
                       llvm::formatv("--canonicalize {0} ({1})",
                                     describeHarm(fault, context.document),
                                     fault.rewrite.name));
    // Its only note, by which the editor knows to offer the file.
    if (!getReproducer(fault).empty())
      finding.notes.push_back(
          {finding.range, "explain gives a small file that reproduces this"});
  }
}

const Rule rules::canonicalizerFault = {
    .name = "canonicalizer-fault",
    .severity = Severity::Warning,
    .what = "An op at which stock `--canonicalize` would crash, hang, swell a "
            "constant, give "
            "invalid IR or change values.",
    .why = "The IR is valid, but a compiler built on this MLIR mishandles it. "
           "The message names the pattern. Our own fixes leave that rewrite "
           "out, or make it rightly.",
    .skips =
        "A change of value that no sampled input shows, or in an op that "
        "cannot be evaluated; see "
        "[guarantees](guarantees.md). A crash that the stock pass "
        "does not repeat, or a run that our limit on time or memory stops, "
        "counts as not checked.",
    .example = R"mlir(
func.func @zero(%x: tensor<?xi32>) -> tensor<?xi32> {
  %none = arith.xori %x, %x : tensor<?xi32>
  return %none : tensor<?xi32>
})mlir",
    .checkUnit = check,
    .subject = Subject::Failure,
};

} // namespace tlsp
