#include "server/analysis/FaultWording.h"
#include "server/analysis/Replay.h"
#include "server/lint/UnitContext.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

static std::string listLosses(ArrayRef<const Fault *> faults) {
  SmallVector<std::string> losses;
  for (const Fault *fault : faults)
    if (std::string loss = describeLoss(*fault);
        !llvm::is_contained(losses, loss))
      losses.push_back(std::move(loss));
  return llvm::join(losses, " and ");
}

static void check(UnitContext &context) {
  llvm::MapVector<Operation *, SmallVector<const Fault *>> byVictim;
  // One rewrite may rob several ops, and its title has to name all of that.
  DenseMap<std::pair<Operation *, StringRef>, SmallVector<const Fault *>>
      byRewrite;
  for (const Fault &fault : context.canonicalized.faults) {
    if (!isLoss(fault))
      continue;
    byVictim[fault.victim].push_back(&fault);
    if (!fault.repaired && fault.kind == Fault::Kind::DropsAttribute)
      byRewrite[{fault.rewrite.origin, fault.rewrite.name}].push_back(&fault);
  }
  for (const auto &[victim, faults] : byVictim) {
    const Rewrite &rewrite = faults.front()->rewrite;
    Finding &finding = context.report(
        rules::droppedAttribute, victim,
        formatv("--canonicalize would drop {0} from this {1} ({2})",
                listLosses(faults), victim->getName(), rewrite.name));
    if (rewrite.origin != victim)
      finding.notes.push_back(
          {UnitContext::getRange(rewrite.origin), "when it rewrites this op"});
    auto lost = byRewrite.find({rewrite.origin, rewrite.name});
    if (lost != byRewrite.end() && !context.isProtected(rewrite.origin) &&
        !context.isProtected(victim))
      finding.fixes.push_back(
          {.kind = Fix::Kind::Replay,
           .title = "Fold anyway, losing " + listLosses(lost->second),
           .safe = false,
           .targets = {describe(rewrite, Part::LossyGoal)}});
  }
}

const Rule rules::droppedAttribute = {
    .name = "dropped-attribute",
    .severity = Severity::Warning,
    .what = "An op that stock `--canonicalize` would rebuild without an "
            "attribute or a tensor encoding.",
    .why = "Many patterns build a new op and forget the old one's attributes, "
           "so a `lowering_config` or a memory space silently never reaches "
           "the pass that reads it. Our own fixes carry them over.",
    .skips = "Ops that are erased because nothing uses them.",
    .fix = "Where the attribute has no sound place after the rewrite, an "
           "unsafe fix makes the rewrite and loses it.",
    .example = R"mlir(
func.func @scratch() -> tensor<?xf32> {
  %size = arith.constant 8 : index
  %buffer = tensor.empty(%size) {bank = 2} : tensor<?xf32>
  return %buffer : tensor<?xf32>
})mlir",
    .checkUnit = check,
};

} // namespace tlsp
