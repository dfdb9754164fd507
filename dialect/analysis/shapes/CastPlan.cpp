#include "dialect/analysis/shapes/CastPlan.h"
#include "dialect/analysis/shapes/ShapeAnalysis.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/analysis/shapes/Tightening.h"
#include "dialect/ir/ShapeTypes.h"
#include "dialect/ir/StandIn.h"
#include "dialect/ir/ValueMaps.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace tlsp;

namespace {

/// Gathers the values whose types are tied to those added, by an op that
/// computes with both or by passing one on as the other.
class Flood {
public:
  enum class Direction { Both, Backward };

  Flood(Flow &flow, function_ref<bool(Value)> isMember, Direction direction)
      : flow(flow), isMember(isMember), direction(direction) {}

  /// What is tied to `seeds`, and was not in an earlier answer.
  ValueSet collect(ValueRange seeds) {
    for (Value seed : seeds)
      add(seed);
    for (size_t next = 0; next < found.size(); ++next)
      visit(found[next]);
    return std::exchange(found, {});
  }

private:
  void add(Value value) {
    if (isOpen(value.getType()) || isAnyCast(value.getDefiningOp()))
      if (seenValues.insert(value).second && isMember(value))
        found.insert(value);
  }

  void addOp(Operation *op) {
    if (!(isPlainCast(op) || canRetype(op)) || !seen.insert(op).second)
      return;
    for (Value operand : op->getOperands())
      add(operand);
    for (Value result : op->getResults())
      add(result);
  }

  void addEdge(OpOperand &operand) {
    if (!seen.insert(&operand).second)
      return;
    add(operand.get());
    for (Value target : flow.getTargets(operand))
      add(target);
  }

  void visit(Value value) {
    ArrayRef<OpOperand *> sources = flow.getSources(value);
    for (OpOperand *source : sources)
      addEdge(*source);
    if (sources.empty())
      addOp(value.getDefiningOp());
    if (direction == Direction::Backward)
      return;
    for (OpOperand &use : value.getUses()) {
      addOp(use.getOwner());
      if (!flow.getTargets(use).empty())
        addEdge(use);
    }
  }

  Flow &flow;
  function_ref<bool(Value)> isMember;
  Direction direction;
  ValueSet found;
  DenseValueSet seenValues;
  DenseSet<void *> seen;
};

} // namespace

/// Other kinds of function and call may repeat their types where we cannot see.
static bool isPlainFunction(Operation *op) {
  return op->getName().getStringRef() == "func.func";
}

static bool canPassTighter(Flow &flow, OpOperand &source) {
  Operation *op = source.getOwner();
  if (flow.getTargets(source).empty())
    return false;
  if (isa<CallOpInterface>(op))
    return op->getName().getStringRef() == "func.call" ||
           isHlo(op, "composite");
  return !op->hasTrait<OpTrait::ReturnLike>() ||
         !isa<FunctionOpInterface>(op->getParentOp()) ||
         isPlainFunction(op->getParentOp());
}

bool tlsp::hasBounds(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getEncoding() &&
         tensor.getEncoding().getDialect().getNamespace() == "stablehlo";
}

/// Whether `value` could have a tighter type, its neighbours permitting.
static bool isCandidate(ShapeAnalysis &analysis, Value value,
                        StandIns standIns) {
  if (mayForbidNewShape(value.getType()) || hasBounds(value.getType()))
    return false;
  Operation *producer = value.getDefiningOp();
  if (isAnyCast(producer)) {
    Type source = producer->getOperand(0).getType();
    if (source != value.getType() && refines(source, value.getType()))
      return isPlainCast(producer);
  } else if (standIns == StandIns::Stop &&
             llvm::any_of(value.getUsers(), isStandIn)) {
    return false;
  }
  if (analysis.getTightType(value) == value.getType())
    return false;
  Flow &flow = analysis.getFlow();
  ArrayRef<OpOperand *> sources = flow.getSources(value);
  if (sources.empty())
    return producer && (isPlainCast(producer) || canRetype(producer));
  return llvm::all_of(sources, [&](OpOperand *source) {
    return canPassTighter(flow, *source);
  });
}

static int getGain(const CastPlan &plan) {
  return int(plan.removedCasts.size()) - int(plan.addedCasts);
}

/// Moving a cast is no gain, unless a whole function then computes on tighter
/// types.
static bool isWorthMaking(const CastPlan &plan) {
  if (getGain(plan) != 0)
    return getGain(plan) > 0;
  auto isRefusedByCast = [](const auto &entry) {
    auto [use, type] = entry;
    return isAnyCast(use->getOwner()) && type == use->get().getType();
  };
  return plan.addedCasts && !plan.functions.empty() && !plan.ops.empty() &&
         llvm::none_of(plan.uses, isRefusedByCast);
}

/// The changes among `members`, in parts that have nothing to do with each
/// other.
static std::vector<CastPlan> planParts(ShapeAnalysis &analysis,
                                       const ValueSet &members,
                                       bool areTied = false) {
  Tightening tightening(analysis, members);
  auto changes = [&](Value value) { return tightening.changes(value); };
  std::vector<CastPlan> plans;
  if (areTied && llvm::all_of(members, changes)) {
    plans.push_back(tightening.getPlan(members));
    return plans;
  }
  Flood flood(analysis.getFlow(), changes, Flood::Direction::Both);
  for (Value member : members)
    if (ValueSet part = flood.collect(member); !part.empty())
      plans.push_back(tightening.getPlan(part));
  return plans;
}

/// Tightening all that can be may end in many casts back. This tightens only
/// what leads to `goals`.
static std::vector<CastPlan> planLeast(ShapeAnalysis &analysis,
                                       const CastPlan &most, ValueRange goals) {
  auto changes = [&](Value value) { return most.types.contains(value); };
  Flood flood(analysis.getFlow(), changes, Flood::Direction::Backward);
  return planParts(analysis, flood.collect(goals));
}

static void keepBest(ShapeAnalysis &analysis, CastPlan most,
                     std::vector<CastPlan> &plans) {
  std::vector<CastPlan> least;
  if (most.addedCasts) {
    SmallVector<Value> goals;
    for (Operation *cast : most.removedCasts)
      goals.push_back(cast->getOperand(0));
    least = planLeast(analysis, most, goals);
    llvm::erase_if(least, [](const CastPlan &p) { return getGain(p) <= 0; });
  }
  int leastGain = 0;
  for (const CastPlan &plan : least)
    leastGain += getGain(plan);
  if (leastGain > 0 && leastGain >= getGain(most))
    llvm::move(least, std::back_inserter(plans));
  else if (isWorthMaking(most))
    plans.push_back(std::move(most));
}

std::vector<CastPlan> tlsp::planTightening(ShapeAnalysis &analysis,
                                           ArrayRef<Value> seeds,
                                           StandIns standIns) {
  auto isMember = [&](Value value) {
    return isCandidate(analysis, value, standIns);
  };
  Flood flood(analysis.getFlow(), isMember, Flood::Direction::Both);
  std::vector<CastPlan> plans;
  for (Value seed : seeds)
    if (ValueSet members = flood.collect(seed); !members.empty())
      llvm::move(planParts(analysis, members, /*areTied=*/true),
                 std::back_inserter(plans));
  return plans;
}

std::vector<CastPlan> tlsp::planCastRemoval(ShapeAnalysis &analysis,
                                            ArrayRef<Operation *> casts) {
  SmallVector<Value> seeds;
  for (Operation *cast : casts)
    seeds.append({cast->getOperand(0), cast->getResult(0)});
  std::vector<CastPlan> plans;
  for (CastPlan &most : planTightening(analysis, seeds))
    keepBest(analysis, std::move(most), plans);
  return plans;
}

std::vector<CastPlan> tlsp::planSignature(ShapeAnalysis &analysis,
                                          Operation *op) {
  if (!isPlainFunction(op))
    return {};
  Region &body = op->getRegion(0);
  SmallVector<Value> seeds(body.getArguments());
  for (Block &block : body)
    if (block.back().hasTrait<OpTrait::ReturnLike>())
      llvm::append_range(seeds, block.back().getOperands());
  std::vector<CastPlan> plans = planTightening(analysis, seeds);
  llvm::erase_if(plans, [&](const CastPlan &plan) {
    return !plan.functions.contains(op);
  });
  return plans;
}

SetVector<Operation *> CastPlan::getTouchedOps() const {
  SetVector<Operation *> touched(functions);
  for (Value value : llvm::make_first_range(types))
    touched.insert(isa<OpResult>(value)
                       ? value.getDefiningOp()
                       : value.getParentBlock()->getParentOp());
  for (OpOperand *use : llvm::make_first_range(uses))
    touched.insert(use->getOwner());
  for (Operation *cast : removedCasts)
    touched.insert_range(cast->getUsers());
  return touched;
}
