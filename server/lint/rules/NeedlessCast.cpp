#include "dialect/ir/Foreign.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "server/lint/StepCauses.h"
#include "server/lint/rules/shared/OwnFolds.h"
#include "server/lint/rules/shared/PublicSignature.h"
#include "server/lint/rules/shared/UnitShapes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

/// The loops whose casts the canonicalizer only moves into the body.
static DenseSet<Operation *> findLoopsWithCasts(const Draft &draft) {
  DenseSet<Operation *> loops;
  draft.getRoot()->walk([&](Operation *op) {
    if (!isShapeCast(op) || !isa<LoopLikeOpInterface>(op->getParentOp()))
      return;
    Operation *loop = op->getParentOp();
    if (!draft.getOriginal(op) && !draft.getOriginal(loop) &&
        draft.getOrigin(loop))
      loops.insert(draft.getOrigin(loop));
  });
  return loops;
}

/// The casts that the canonicalizer folds only at a loss.
static DenseSet<Operation *> findLossyCasts(UnitContext &context) {
  const StepCauses &causes = context.getShared<StepCauses>();
  DenseSet<Operation *> casts;
  for (auto [index, step] : llvm::enumerate(context.canonicalized.steps))
    if (causes.restsOnLoss(index))
      for (const CastFold &fold : step.casts)
        casts.insert(fold.cast);
  return casts;
}

/// The casts that the canonicalizer does not safely get rid of, and that
/// `foldable-cast` does not speak for.
static SetVector<Operation *> findLeftCasts(UnitContext &context) {
  const Draft &draft = context.canonicalized.draft;
  std::optional<DenseSet<Operation *>> loops;
  auto keepsCasts = [&](Operation *op) {
    if (!isa_and_nonnull<LoopLikeOpInterface>(op))
      return false;
    if (!loops)
      loops = findLoopsWithCasts(draft);
    return loops->contains(op);
  };
  DenseSet<Operation *> lossy = findLossyCasts(context);
  SetVector<Operation *> left;
  for (Operation *cast : context.casts)
    if (!context.isReported(cast) &&
        (draft.getCopy(cast) || lossy.contains(cast) ||
         llvm::any_of(cast->getUsers(), keepsCasts) ||
         keepsCasts(cast->getOperand(0).getDefiningOp())))
      left.insert(cast);
  return left;
}

static std::string word(UnitContext &context, const CastPlan &plan,
                        Operation *cast) {
  Value source = cast->getOperand(0), result = cast->getResult(0);
  if (Type tight = plan.types.lookup(result))
    return formatv("cast {0} is needless: its uses can take {1}",
                   context.nameOf(result), spell(tight));
  return formatv("cast {0} is needless: {1} can have type {2} itself",
                 context.nameOf(result), context.nameOf(source),
                 spell(result.getType()));
}

static void report(UnitContext &context, const CastPlan &plan,
                   Operation *cast) {
  constexpr size_t maxNotes = 16;
  std::string name = context.nameOf(cast->getResult(0));
  size_t others = plan.removedCasts.size() - 1;
  std::optional<Fix> fix = describePlan(
      context, plan, cast,
      others ? formatv("Remove cast {0} and {1} more", name, others).str()
             : "Remove cast " + name);
  if (!fix)
    return;
  Finding &finding =
      context.report(rules::needlessCast, cast, word(context, plan, cast));
  for (Operation *other : plan.removedCasts.getArrayRef().take_front(maxNotes))
    if (other != cast)
      finding.notes.push_back(
          {UnitContext::getRange(other), "this cast is needless too"});
  for (Operation *function : plan.functions.getArrayRef().take_front(maxNotes))
    finding.notes.push_back(
        {UnitContext::getRange(function),
         "this private function can have a more static signature"});
  llvm::sort(finding.notes,
             [](const Note &a, const Note &b) { return a.range < b.range; });
  finding.fixes.push_back(std::move(*fix));
}

/// The first of `casts` that the plan removes; null if there is none.
static Operation *findFirstRemoved(const CastPlan &plan,
                                   const SetVector<Operation *> &casts) {
  Operation *first = nullptr;
  for (Operation *cast : plan.removedCasts)
    if (casts.contains(cast) &&
        (!first || UnitContext::getRange(cast) < UnitContext::getRange(first)))
      first = cast;
  return first;
}

static void check(UnitContext &context) {
  UnitShapes &shapes = context.getShared<UnitShapes>();
  SetVector<Operation *> left = findLeftCasts(context);
  for (const CastPlan &plan :
       planCastRemoval(shapes.analysis, left.getArrayRef())) {
    if (Operation *cast = findFirstRemoved(plan, left)) {
      report(context, plan, cast);
      shapes.planned.insert_range(llvm::make_first_range(plan.types));
    }
  }
  reportHloFolds(context, rules::needlessCast);
}

static std::vector<CastPlan> planFor(ShapeAnalysis &analysis,
                                     ArrayRef<Operation *> ops) {
  SetVector<Operation *> casts;
  casts.insert_range(llvm::make_filter_range(ops, isShapeCast));
  std::vector<CastPlan> plans = planCastRemoval(analysis, casts.getArrayRef());
  llvm::erase_if(plans, [&](const CastPlan &plan) {
    return !findFirstRemoved(plan, casts);
  });
  return plans;
}

static llvm::Expected<Draft> rewrite(FixContext &context,
                                     ArrayRef<const Fix *> fixes) {
  if (llvm::any_of(fixes, isHloFold))
    return writeHloFolds(context, fixes);
  if (!fixes.front()->automatic)
    return tightenSignature(context, *fixes.front());
  return draftPlans(context, fixes, planFor);
}

const Rule rules::needlessCast = {
    .name = "needless-cast",
    .severity = Severity::Warning,
    .what = "A cast that MLIR's canonicalizer leaves, but that is provably "
            "unnecessary.",
    .why = "The ops, branches, loops and private functions behind it can work "
           "on the static type, which later passes then see. A "
           "`stablehlo.convert` is needless if it does nothing, or if the one "
           "before it keeps every value.",
    .skips = "Casts that check something, casts with attributes or unknown "
             "encodings, and casts "
             "that would only move, as to the result of a public function. For "
             "those, editors offer an unsafe action that tightens the public "
             "signature and its calls in the file.",
    .fix = "Tightens the types along the way, and removes the casts between "
           "them. A cast back serves each use that needs the old type.",
    .example = R"mlir(
func.func @square(%row: tensor<6xf32>) -> tensor<6xf32> {
  %any = tensor.cast %row : tensor<6xf32> to tensor<?xf32>
  %squared = arith.mulf %any, %any : tensor<?xf32>
  %six = tensor.cast %squared : tensor<?xf32> to tensor<6xf32>
  return %six : tensor<6xf32>
})mlir",
    .fixedExample = R"mlir(
func.func @square(%row: tensor<6xf32>) -> tensor<6xf32> {
  %squared = arith.mulf %row, %row : tensor<6xf32>
  return %squared : tensor<6xf32>
})mlir",
    .checkUnit = check,
    .rewrite = rewrite,
};

} // namespace tlsp
