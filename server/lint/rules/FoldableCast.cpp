#include "dialect/canonicalize/draft/Changes.h"
#include "dialect/ir/Foreign.h"
#include "server/analysis/ValueOutcomes.h"
#include "server/lint/StepCauses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {
namespace {

struct Folding {
  SmallVector<unsigned, 1> steps;
  SmallVector<const CastFold *, 1> folds;
};

/// Whether the step folds `cast` together with the cast behind it, which then
/// speaks for both.
bool isInnerLink(const Step &step, Operation *cast) {
  Operation *root = step.rewrite.origin;
  return root != cast && isShapeCast(root) &&
         root->getOperand(0) == cast->getResult(0);
}

llvm::MapVector<Operation *, Folding> groupByCast(UnitContext &context) {
  const StepCauses &causes = context.getShared<StepCauses>();
  llvm::MapVector<Operation *, Folding> foldings;
  for (auto [index, step] : llvm::enumerate(context.canonicalized.steps)) {
    if (!causes.foldsOwnCast(index) || causes.hidesProtected(index) ||
        causes.restsOnLoss(index))
      continue;
    for (const CastFold &fold : step.casts) {
      if (!fold.cast)
        continue;
      Folding &folding =
          foldings[isInnerLink(step, fold.cast) ? step.rewrite.origin
                                                : fold.cast];
      if (folding.steps.empty() || folding.steps.back() != index)
        folding.steps.push_back(index);
      folding.folds.push_back(&fold);
    }
  }
  return foldings;
}

/// The op that `fold` joins with `cast`; null if there is none.
Operation *getPartner(const CastFold &fold, Operation *cast) {
  Operation *partner = fold.cast == cast ? fold.into : fold.cast;
  return partner == cast ? nullptr : partner;
}

std::string describeGain(const CastFold &fold) {
  if (!fold.before || !fold.after || fold.before == fold.after)
    return "";
  return formatv(": {0} becomes {1}", spell(fold.before), spell(fold.after));
}

std::string word(UnitContext &context, Operation *cast, const Folding &folding,
                 ArrayRef<Operation *> partners) {
  Value result = cast->getResult(0);
  std::string name = context.nameOf(result);
  Value same = context.outcomes.get(result).replacement;
  if (same && (partners.empty() || isShapeCast(partners.front())))
    return formatv("cast {0} folds into {1}, which already has type {2}", name,
                   context.nameOf(same), spell(same.getType()));
  const CastFold &first = *folding.folds.front();
  if (partners.empty())
    return formatv("cast {0} folds away{1}", name, describeGain(first));
  size_t others = partners.size() - 1;
  return formatv("cast {0} folds into {1}{2}{3}{4}", name,
                 first.intoProducer ? "its producer " : "",
                 partners.front()->getName(),
                 others ? formatv(" and {0} more", others).str() : "",
                 describeGain(first));
}

void report(UnitContext &context, Operation *cast, const Folding &folding) {
  llvm::SmallSetVector<Operation *, 4> partners;
  for (const CastFold *fold : folding.folds)
    if (Operation *partner = getPartner(*fold, cast))
      partners.insert(partner);
  SmallVector<Operation *> sorted = partners.takeVector();
  llvm::sort(sorted, [](Operation *a, Operation *b) {
    return UnitContext::getRange(a) < UnitContext::getRange(b);
  });

  Finding &finding = context.report(rules::foldableCast, cast,
                                    word(context, cast, folding, sorted));
  for (Operation *partner : sorted)
    finding.notes.push_back(
        {UnitContext::getRange(partner),
         formatv("folds into this {0}", partner->getName())});
  if (sorted.empty())
    for (Operation *user : cast->getUsers())
      finding.notes.push_back({UnitContext::getRange(user), "used here"});
  const StepCauses &causes = context.getShared<StepCauses>();
  std::string title = "Fold cast " + context.nameOf(cast->getResult(0));
  auto checked = llvm::filter_to_vector(folding.steps, [&](unsigned step) {
    return causes.getWhyNotChecked(step).empty();
  });
  if (!checked.empty())
    finding.fixes.push_back(causes.describeFix(checked, title));
  if (checked.size() < folding.steps.size())
    finding.fixes.push_back(causes.describeFix(folding.steps, title));
}

void check(UnitContext &context) {
  for (const auto &[cast, folding] : groupByCast(context))
    report(context, cast, folding);
}

} // namespace

const Rule rules::foldableCast = {
    .name = "foldable-cast",
    .severity = Severity::Warning,
    .what = "A `tensor.cast` or `memref.cast` that MLIR's canonicalizer folds "
            "into at least one use or into its producer.",
    .why = "The cast hides a more static type from the reader, and from every "
           "pass that runs before canonicalization.",
    .skips =
        "Casts whose users need the written type, as a call does, and folds "
        "that lose something: those that make a type less static, drop a "
        "size that a cast asserts and nothing proves, change a shape under "
        "an unknown encoding, or need a branch or an op with side effects to "
        "go. A cast that "
        "only merges with what another cast's fold leaves is part of that "
        "finding.",
    .fix = "Makes that fold. The cast stays for the uses that still need it, "
           "and a cast back follows a result whose type changes. It is unsafe "
           "if the fold changes more than types and could not be checked.",
    .example = R"mlir(
func.func @first(%row: tensor<4xf32>, %i: index) -> f32 {
  %any = tensor.cast %row : tensor<4xf32> to tensor<?xf32>
  %item = tensor.extract %any[%i] : tensor<?xf32>
  return %item : f32
})mlir",
    .fixedExample = R"mlir(
func.func @first(%row: tensor<4xf32>, %i: index) -> f32 {
  %item = tensor.extract %row[%i] : tensor<4xf32>
  return %item : f32
})mlir",
    .checkUnit = check,
    .subject = Subject::CastFold,
};

} // namespace tlsp
