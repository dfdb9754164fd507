#include "dialect/analysis/shapes/symbolic/RepeatedOps.h"
#include "dialect/ir/StandIn.h"

using namespace mlir;
using namespace tlsp;

static bool hasOpenQuantities(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor ? !tensor.hasStaticShape() || holdsNumbers(type)
                : isNumber(type);
}

/// Whether its open quantities are all that the analysis follows of it.
static bool isPlain(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor ? tensor.hasStaticShape() || !holdsNumbers(type)
                : type.isIntOrIndexOrFloat();
}

static bool haveSameForm(Operation *a, Operation *b) {
  return a->getName() == b->getName() &&
         a->getRawDictionaryAttrs() == b->getRawDictionaryAttrs() &&
         a->getResultTypes() == b->getResultTypes() &&
         a->getName().compareOpProperties(a->getPropertiesStorage(),
                                          b->getPropertiesStorage());
}

std::optional<RepeatedOps::List> RepeatedOps::getList(Value value) {
  if (!hasOpenQuantities(value.getType()))
    return List();
  auto [entry, isNew] = lists.try_emplace(value);
  if (!isNew)
    return entry->second;
  SmallVector<const Formula *> formulas;
  for (Quantity quantity : getOpenQuantities(value))
    if (formulas.emplace_back(analysis.getFormula(quantity))->lost)
      return std::nullopt;
  auto known = knownLists.find(formulas);
  if (known == knownLists.end())
    known = knownLists.insert(List(formulas).copy(allocator)).first;
  return entry->second = *known;
}

bool RepeatedOps::describeOperands(Operation *op, Example &example) {
  // A call's results may take long to find, and nobody may ask for them.
  if (isa<CallOpInterface>(op) || op->getNumRegions() || !op->isRegistered() ||
      isStandIn(op) || !llvm::all_of(op->getResultTypes(), isPlain) ||
      !llvm::all_of(op->getOperandTypes(), isPlain))
    return false;
  for (Value operand : op->getOperands()) {
    // To look up a broken callee takes the operands from its calls.
    std::optional<List> list = operand ? getList(operand) : std::nullopt;
    if (!list)
      return false;
    llvm::append_values(example.operands,
                        operand.getType().getAsOpaquePointer(), list->data());
  }
  return true;
}

void RepeatedOps::visit(Operation *op, function_ref<bool()> accepts) {
  // Few integers are sizes, so theirs are found only if a tensor needs them.
  auto isOpenTensor = [](Type type) {
    return !isNumber(type) && hasOpenQuantities(type);
  };
  if (llvm::none_of(op->getOperandTypes(), isOpenTensor) &&
      llvm::none_of(op->getResultTypes(), isOpenTensor)) {
    accepts();
    return;
  }
  Example own{op};
  bool mayRepeat = describeOperands(op, own);
  llvm::hash_code key(0);
  if (mayRepeat) {
    key = llvm::hash_combine(op->getName(), op->hashProperties(),
                             llvm::hash_combine_range(op->getResultTypes()),
                             llvm::hash_combine_range(own.operands));
    auto found = examples.find(key);
    if (found != examples.end() && found->second.operands == own.operands &&
        haveSameForm(found->second.op, op)) {
      for (auto [result, list] :
           llvm::zip(op->getResults(), found->second.results))
        if (!list.empty())
          lists[result] = list;
      return;
    }
  }
  for (Value operand : op->getOperands())
    if (std::optional<List> list =
            operand ? lists.lookup(operand) : std::nullopt)
      for (auto [quantity, formula] :
           llvm::zip(getOpenQuantities(operand), *list))
        analysis.giveFormula(quantity, formula);
  if (!accepts() || !mayRepeat)
    return;
  for (Value result : op->getResults()) {
    std::optional<List> list = getList(result);
    if (!list)
      return;
    own.results.push_back(*list);
  }
  examples[key] = std::move(own);
}
