#include "dialect/analysis/folds/EraseUnused.h"
#include "dialect/analysis/folds/HloFolds.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/canonicalize/draft/Changes.h"
#include "dialect/ir/Foreign.h"
#include "dialect/ir/ShapeTypes.h"
#include "server/analysis/ValueOutcomes.h"
#include "server/lint/StepCauses.h"
#include "server/lint/rules/shared/OwnFolds.h"
#include "server/lint/rules/shared/UnitShapes.h"
#include "llvm/Support/FormatVariadic.h"

using namespace mlir;
using llvm::formatv;

namespace tlsp {

static std::vector<Value> findOpenValues(Operation *root) {
  std::vector<Value> values;
  auto add = [&](ValueRange all) {
    llvm::copy_if(all, std::back_inserter(values),
                  [](Value value) { return isOpen(value.getType()); });
  };
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    add(op->getResults());
    for (Region &region : op->getRegions())
      for (Block &block : region)
        add(block.getArguments());
  });
  return values;
}

/// "dim 0 equals `%rows`, and is at most 32"; empty if nothing is known.
static std::string describeQuantity(UnitContext &context,
                                    ShapeAnalysis &analysis,
                                    Quantity quantity) {
  Extent extent = analysis.getExtent(quantity);
  std::string bounds = extent.describe(), equality;
  std::optional<Quantity> equal = analysis.findEqual(quantity);
  if (equal && !extent.getConstant() && Document::getDefinition(equal->value))
    equality = (equal->kind == Quantity::Kind::Index ? " is equal to "
                                                     : " is the same as ") +
               nameQuantity(context, *equal, "`");
  if (!bounds.empty())
    bounds = (equality.empty() ? " is " : ", and is ") + bounds;
  if (equality.empty() && bounds.empty())
    return "";
  return nameComponent(quantity) + equality + bounds;
}

/// The numbers that `shown`, the type in the hover, leaves open.
static SmallVector<Quantity> findUnstated(Value value, ShapedType shown) {
  if (!shown.hasRank())
    return {Quantity::rank(value)};
  std::optional<StridedLayout> layout;
  if (!hasIdentityLayout(shown))
    layout = getLayout(shown);
  SmallVector<Quantity> quantities = getQuantities(value, shown.getRank());
  llvm::erase_if(quantities, [&](Quantity quantity) {
    if (quantity.kind == Quantity::Kind::Size)
      return !shown.isDynamicDim(quantity.dim);
    return !layout ||
           ShapedType::isStatic(quantity.kind == Quantity::Kind::Offset
                                    ? layout->offset
                                    : layout->strides[quantity.dim]);
  });
  return quantities;
}

static void addFacts(UnitContext &context, ShapeAnalysis &analysis,
                     Value value) {
  Type shown = context.outcomes.get(value).type;
  Type tight = analysis.getTightType(value);
  if (!refines(shown, tight) && refines(tight, shown)) {
    shown = tight;
    if (ValueFact *fact = context.getFact(value)) {
      fact->foldedType = spell(tight);
      fact->foldedTypeIsOurs = true;
    }
  }
  for (Quantity quantity : findUnstated(value, cast<ShapedType>(shown)))
    if (std::string remark = describeQuantity(context, analysis, quantity);
        !remark.empty())
      if (ValueFact *fact = context.getFact(value))
        fact->remarks.push_back(std::move(remark));
}

/// The first result in the unit that the plan tightens, other than a cast's.
static OpResult findFirstTightened(const CastPlan &plan, Operation *unit) {
  OpResult first;
  for (Value value : llvm::make_first_range(plan.types)) {
    auto result = dyn_cast<OpResult>(value);
    if (result && !isAnyCast(result.getOwner()) &&
        unit->isAncestor(result.getOwner()) &&
        (!first ||
         UnitContext::getRange(result) < UnitContext::getRange(first)))
      first = result;
  }
  return first;
}

static void reportPlans(UnitContext &context, UnitShapes &shapes,
                        ArrayRef<Value> values) {
  std::vector<CastPlan> plans = planTightening(shapes.analysis, values);
  if (plans.empty())
    return;
  // One cause gives one finding, so the canonicalizer's rewrites come first.
  DenseSet<Operation *> rewritten;
  for (const Step &step : context.canonicalized.steps)
    rewritten.insert_range(getInvolvedOps(step));
  auto isSpokenFor = [&](Value value) {
    return shapes.planned.contains(value) ||
           rewritten.contains(value.getDefiningOp()) ||
           llvm::any_of(value.getUsers(), [&](Operation *user) {
             return context.isProtected(user);
           });
  };
  for (const CastPlan &plan : plans) {
    OpResult first = findFirstTightened(plan, context.unit.op);
    if (!first || llvm::any_of(llvm::make_first_range(plan.types), isSpokenFor))
      continue;
    std::string name = context.nameOf(first);
    std::optional<Fix> fix = describePlan(context, plan, first.getOwner(),
                                          "Give " + name + " its static type");
    if (!fix)
      continue;
    context
        .report(rules::staticShape, first.getOwner(),
                formatv("{0} has a more static type: {1} is always {2}", name,
                        spell(first.getType()),
                        spell(plan.types.lookup(first))))
        .fixes.push_back(std::move(*fix));
  }
}

void reportOwnShapes(UnitContext &context) {
  std::vector<Value> values = findOpenValues(context.unit.op);
  UnitShapes &shapes = context.getShared<UnitShapes>();
  std::vector<Value> gaining;
  for (Value value : values)
    if (Type tight = shapes.analysis.getTightType(value);
        tight != value.getType() &&
        !refines(context.outcomes.get(value).type, tight))
      gaining.push_back(value);
  reportPlans(context, shapes, gaining);
  if (context.wantsFacts)
    for (Value value : values)
      addFacts(context, shapes.analysis, value);
}

/// A dynamic op whose type has become static needs no operand for its shape.
static void dropShapeOperands(Draft &draft) {
  IRRewriter rewriter(draft.getRoot()->getContext(), draft.getListener());
  SmallVector<Operation *> producers;
  draft.getRoot()->walk([&](Operation *op) {
    Operation *original = draft.getOriginal(op);
    if (!original || original->getResultTypes() == op->getResultTypes())
      return;
    rewriter.setInsertionPoint(op);
    if (Operation *made = buildStaticForm(
            rewriter, op, [](unsigned, unsigned) { return std::nullopt; })) {
      producers.push_back(op->getOperands().back().getDefiningOp());
      rewriter.replaceOp(op, made);
      draft.takeChanges(original);
    }
  });
  eraseUnused(producers, draft);
}

llvm::Expected<Draft> writeOwnShapes(FixContext &context,
                                     ArrayRef<const Fix *> fixes) {
  if (llvm::any_of(fixes, isHloFold))
    return writeHloFolds(context, fixes);
  auto planner = [&](ShapeAnalysis &analysis, ArrayRef<Operation *> ops) {
    SmallVector<Value> results;
    for (Operation *op : ops)
      llvm::append_range(results, op->getResults());
    DenseSet<Operation *> wanted(ops.begin(), ops.end());
    std::vector<CastPlan> plans = planTightening(analysis, results);
    llvm::erase_if(plans, [&](const CastPlan &plan) {
      OpResult first = findFirstTightened(plan, context.unit.op);
      return !first || !wanted.contains(first.getOwner());
    });
    return plans;
  };
  llvm::Expected<Draft> draft = draftPlans(context, fixes, planner);
  if (draft)
    dropShapeOperands(*draft);
  return draft;
}

} // namespace tlsp
