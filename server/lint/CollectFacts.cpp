#include "server/lint/CollectFacts.h"
#include "dialect/canonicalize/draft/Changes.h"
#include "dialect/ir/Foreign.h"
#include "mlir/IR/OpDefinition.h"
#include "server/analysis/FaultWording.h"
#include "server/analysis/Replay.h"
#include "server/analysis/ValueOutcomes.h"
#include "server/edit/IrPreview.h"
#include "server/lint/UnitContext.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;

namespace tlsp {
namespace {

class FactCollector {
public:
  explicit FactCollector(UnitContext &context);
  void collect();

private:
  void describeValue(Value value);
  void describeCast(Operation *cast);
  void describeRewrittenOps();
  const std::string &getSpelling(Type type);

  UnitContext &context;
  /// A cast and the user that takes it in; no user if all of them lose it.
  DenseSet<std::pair<Operation *, Operation *>> foldedUses;
  DenseSet<Operation *> foldedIntoProducer;
  DenseMap<Operation *, std::vector<std::string>> refusals;
  DenseMap<Type, std::string> spellings;
};

FactCollector::FactCollector(UnitContext &context) : context(context) {
  const Canonicalized &run = context.canonicalized;
  for (const Step &step : run.steps) {
    for (const CastFold &fold : step.casts) {
      foldedUses.insert({fold.cast, fold.intoProducer ? nullptr : fold.into});
      if (fold.intoProducer)
        foldedIntoProducer.insert(fold.cast);
    }
  }
  auto refuse = [&](const Rewrite &rewrite, const std::string &reason) {
    if (llvm::none_of(rewrite.origin->getOperands(), [](Value operand) {
          return isShapeCast(operand.getDefiningOp());
        }))
      return;
    std::string line = (rewrite.name + ": " + reason).str();
    if (auto &lines = refusals[rewrite.origin];
        !llvm::is_contained(lines, line))
      lines.push_back(std::move(line));
  };
  for (const Fault &fault : run.faults)
    if (!fault.repaired)
      refuse(fault.rewrite,
             "left out, as it " + describeHarm(fault, context.document));
  for (const Refusal &refusal : run.refusals)
    refuse(refusal.rewrite, respellForeign(refusal.reason));
}

const std::string &FactCollector::getSpelling(Type type) {
  std::string &spelling = spellings[type];
  if (spelling.empty())
    spelling = spell(type);
  return spelling;
}

void FactCollector::describeValue(Value value) {
  ValueOutcome outcome = context.outcomes.get(value);
  bool gainsType = outcome.type != value.getType();
  if (!gainsType && !outcome.constant && !outcome.replacement)
    return;
  ValueFact *fact = context.getFact(value);
  if (!fact)
    return;
  if (gainsType)
    fact->foldedType = getSpelling(outcome.type);
  if (outcome.constant)
    fact->constant = abridgeConstant(outcome.constant);
  else if (outcome.replacement)
    fact->replacement = context.document.getSpelling(outcome.replacement);
}

void FactCollector::describeCast(Operation *cast) {
  ValueFact *fact = context.getFact(cast->getResult(0));
  if (!fact)
    return;
  fact->foldsIntoProducer = foldedIntoProducer.contains(cast);
  std::map<Offset, Operation *> users;
  for (Operation *user : cast->getUsers())
    users.emplace(getOffset(user), user);
  for (auto [offset, user] : users) {
    CastUse &use = fact->uses.emplace_back(CastUse{offset});
    use.folds = foldedUses.contains({cast, user}) ||
                foldedUses.contains({cast, nullptr});
    if (!use.folds)
      use.refusals = refusals.lookup(user);
  }
}

void FactCollector::describeRewrittenOps() {
  constexpr size_t maxShownOps = 4;
  const Draft &draft = context.canonicalized.draft;
  llvm::MapVector<Operation *, SmallVector<Operation *, 2>> heirs;
  for (const Step &step : context.canonicalized.steps)
    for (Operation *op : step.touched)
      if (op->getNumResults() && !op->hasTrait<OpTrait::ConstantLike>())
        heirs[op];
  if (heirs.empty())
    return;
  draft.getRoot()->walk<WalkOrder::PreOrder>([&](Operation *op) {
    auto found = heirs.find(draft.getOrigin(op));
    if (found != heirs.end() &&
        llvm::none_of(found->second,
                      [&](Operation *heir) { return heir->isAncestor(op); }) &&
        found->second.size() < maxShownOps)
      found->second.push_back(op);
  });

  Preview preview(context.document, draft);
  for (const auto &[original, ops] : heirs) {
    std::string after;
    for (Operation *op : ops)
      after +=
          (after.empty() ? "" : "\n") + preview.show(op, Preview::Form::OpText);
    for (Value result : original->getResults()) {
      if (ValueFact *fact = context.getFact(result)) {
        fact->after = after;
        fact->erased = ops.empty() && !draft.getCurrent(result);
      }
    }
  }
}

void FactCollector::collect() {
  for (Value value : context.outcomes.getValues()) {
    Operation *op = value.getDefiningOp();
    if (!op || (!isShapeCast(op) && !op->hasTrait<OpTrait::ConstantLike>()))
      describeValue(value);
  }
  for (Operation *cast : context.casts) {
    describeValue(cast->getResult(0));
    describeCast(cast);
  }
  describeRewrittenOps();
}

} // namespace

void collectFacts(UnitContext &context) { FactCollector(context).collect(); }

} // namespace tlsp
