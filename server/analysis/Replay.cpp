#include "server/analysis/Replay.h"
#include "server/analysis/Losses.h"

namespace tlsp {

static constexpr uint32_t partCount = 3;

/// There is one way to erase an op, so that needs no name.
static llvm::StringRef getName(const Rewrite &rewrite) {
  return rewrite.kind == RewriteKind::EraseDead ? "" : rewrite.name;
}

Fix::Target describe(const Rewrite &rewrite, Part part) {
  return {getOffset(rewrite.origin),
          uint32_t(rewrite.kind) * partCount + uint32_t(part),
          getName(rewrite).str()};
}

Part getPart(const Fix::Target &target) {
  return Part(target.code % partCount);
}

RewriteSet::Key RewriteSet::getKey(const Fix::Target &target) {
  return {target.op, target.code / partCount, target.name};
}

RewriteSet::Key RewriteSet::getKey(const Rewrite &rewrite) {
  return {getOffset(rewrite.origin), uint32_t(rewrite.kind), getName(rewrite)};
}

void RewriteSet::add(Key key, Part part) {
  Part &known = parts.try_emplace(key, part).first->second;
  if (known == Part::Cause || part == Part::LossyGoal)
    known = part;
  isLossy |= part == Part::LossyGoal;
}

static bool mayLose(Part part, const Step &step, const Loss &loss) {
  return !loss || part == Part::LossyGoal ||
         (part == Part::Goal && !loss.isUnsafe() && step.casts.empty());
}

llvm::Expected<Canonicalized>
RewriteSet::replay(const DocumentAnalysis &analysis, Statement &unit,
                   llvm::ArrayRef<mlir::Operation *> focus,
                   llvm::function_ref<bool(const Step &)> isBarred) const {
  constexpr unsigned maxRuns = 8;
  CanonicalizeOptions options = {
      .focus = focus,
      .allow = [&](const Rewrite &rewrite) { return contains(rewrite); },
      .hoistConstants = false,
      .allowLosingAttributes = isLossy};
  // One rewrite may be harmless at first, as when it folds a chain of casts one
  // by one. So each further run repeats it only as often as it did no harm.
  llvm::DenseMap<Key, unsigned> allowed, made;
  for (unsigned runs = 0; runs < maxRuns; ++runs) {
    llvm::Expected<Canonicalized> run = analysis.trace(unit, options);
    if (!run)
      return run;
    allowed.clear();
    made.clear();
    llvm::DenseSet<Key> harmful;
    std::vector<Loss> losses = findLosses(*run);
    for (auto [step, loss] : llvm::zip(run->steps, losses)) {
      Key key = getKey(step.rewrite);
      if (!mayLose(parts.lookup_or(key, Part::Cause), step, loss) ||
          (isBarred && isBarred(step)))
        harmful.insert(key);
      allowed[key] += !harmful.contains(key);
    }
    if (harmful.empty())
      return run;
    options.tidy = false;
    options.allow = [&](const Rewrite &rewrite) {
      Key key = getKey(rewrite);
      return made.lookup(key) < allowed.lookup(key);
    };
    options.onStep = [&](unsigned index, const Step &step, const Draft &) {
      if (index == 0)
        made.clear();
      ++made[getKey(step.rewrite)];
    };
  }
  return llvm::createStringError("its folds cannot be made without a loss");
}

} // namespace tlsp
