#include "dialect/analysis/shapes/Tightening.h"
#include "dialect/analysis/shapes/ShapeAnalysis.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Interfaces/CastInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace tlsp;

bool tlsp::isPlainCast(Operation *op) {
  return isAnyCast(op) && op->getDiscardableAttrDictionary().empty();
}

Tightening::Tightening(ShapeAnalysis &analysis, const ValueSet &members)
    : analysis(analysis) {
  types.reserve(members.size());
  retypings.reserve(members.size());
  for (Value member : members)
    types[member] = Type();
  for (Value member : members)
    seed(member);
  run();
  // Values that only feed each other, as in a recursion that nobody starts.
  for (Value member : members)
    if (!getType(member))
      setType(member, member.getType());
  run();
}

Type Tightening::getType(Value value) const {
  return types.lookup_or(value, value.getType());
}

void Tightening::setType(Value value, Type type) {
  auto member = types.find(value);
  if (member != types.end() && std::exchange(member->second, type) != type)
    changedValues.push_back(value);
}

void Tightening::enqueue(Operation *op) {
  if (queued.insert(op).second)
    staleOps.push_back(op);
}

void Tightening::seed(Value member) {
  Flow &flow = analysis.getFlow();
  ArrayRef<OpOperand *> sources = flow.getSources(member);
  if (sources.empty())
    return enqueue(member.getDefiningOp());
  for (OpOperand *source : sources) {
    // A source has one type, so its targets change together or not at all.
    ArrayRef<Value> targets = flow.getTargets(*source);
    if (member != targets.front() && types.contains(targets.front()))
      return;
    if (!llvm::all_of(targets, [&](Value v) { return types.contains(v); })) {
      for (Value target : targets)
        setType(target, target.getType());
    } else if (!types.contains(source->get())) {
      passOn(*source);
    }
  }
}

void Tightening::passOn(OpOperand &use) {
  Type type = getType(use.get());
  for (Value target : analysis.getFlow().getTargets(use)) {
    Type sofar = getType(target);
    setType(target, sofar ? generalize(sofar, type, target.getType()) : type);
  }
}

void Tightening::run() {
  while (!changedValues.empty() || !staleOps.empty()) {
    for (; !changedValues.empty(); changedValues.pop_front())
      for (OpOperand &use : changedValues.front().getUses()) {
        if (isAnyCast(use.getOwner()) || canRetype(use.getOwner()))
          enqueue(use.getOwner());
        else
          passOn(use);
      }
    if (staleOps.empty())
      return;
    Operation *op = staleOps.front();
    staleOps.pop_front();
    queued.erase(op);
    decide(op);
  }
}

bool Tightening::isBypassed(Operation *cast) const {
  Value result = cast->getResult(0);
  Type source = getType(cast->getOperand(0));
  return isPlainCast(cast) &&
         (source == result.getType() ||
          (types.contains(result) && refines(source, result.getType())));
}

void Tightening::decide(Operation *op) {
  auto offered = llvm::map_to_vector(
      op->getOperands(), [&](Value operand) { return getType(operand); });
  if (llvm::is_contained(offered, Type()))
    return;
  if (isAnyCast(op)) {
    Value result = op->getResult(0);
    return setType(result, isBypassed(op) ? offered[0] : result.getType());
  }
  const Retyping &retyping = retypings[op] = findRetyping(
      analysis, op, offered, [&](Value v) { return types.contains(v); });
  for (auto [result, type] : llvm::zip(op->getResults(), retyping.results))
    setType(result, type);
}

Type Tightening::getNeededType(OpOperand &use) const {
  Operation *user = use.getOwner();
  Type written = use.get().getType(), offered = getType(use.get());
  if (auto found = retypings.find(user); found != retypings.end())
    return found->second.operands[use.getOperandNumber()];
  if (isPlainCast(user)) {
    auto upstream = dyn_cast<CastOpInterface>(user);
    bool takesIt = isBypassed(user) ||
                   ((!upstream || upstream.areCastCompatible(
                                      offered, user->getResultTypes())) &&
                    !analysis.findFailure(user));
    return takesIt ? offered : written;
  }
  ArrayRef<Value> targets = analysis.getFlow().getTargets(use);
  if (!targets.empty())
    return getType(targets.front());
  return analysis.getFlow().leavesOpened(use) ? offered : written;
}

/// The function whose signature has the type of this use, if it is returned.
static Operation *getReturningFunction(OpOperand &use) {
  Operation *user = use.getOwner();
  return user->hasTrait<OpTrait::ReturnLike>() &&
                 isa<FunctionOpInterface>(user->getParentOp())
             ? user->getParentOp()
             : nullptr;
}

void Tightening::addUses(CastPlan &plan, Value value) const {
  Type type = getType(value);
  Operation *producer = value.getDefiningOp();
  bool castStays = false;
  SmallPtrSet<Type, 2> forgotten;
  for (OpOperand &use : value.getUses()) {
    Operation *user = use.getOwner();
    Type needed = plan.uses[&use] = getNeededType(use);
    if (isAnyCast(producer) && needed == value.getType())
      castStays = true;
    else if (needed != type)
      forgotten.insert(needed);
    if (needed == value.getType())
      continue;
    if (auto found = retypings.find(user); found != retypings.end())
      plan.ops.insert(*found);
    if (Operation *function = getReturningFunction(use))
      plan.functions.insert(function);
    if (isPlainCast(user) && needed == user->getResult(0).getType())
      plan.removedCasts.insert(user);
  }
  plan.addedCasts += forgotten.size();
  if (isAnyCast(producer) && !castStays)
    plan.removedCasts.insert(producer);
}

CastPlan Tightening::getPlan(const ValueSet &values) const {
  CastPlan plan;
  plan.types.reserve(values.size());
  plan.ops.reserve(values.size());
  for (Value value : values) {
    plan.types[value] = getType(value);
    addUses(plan, value);
    if (auto found = retypings.find(value.getDefiningOp());
        found != retypings.end())
      plan.ops.insert(*found);
    Block *block = value.getParentBlock();
    if (isa<BlockArgument>(value) && block->isEntryBlock() &&
        isa<FunctionOpInterface>(block->getParentOp()))
      plan.functions.insert(block->getParentOp());
  }
  return plan;
}
