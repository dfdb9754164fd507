#include "dialect/analysis/specialize/BoundProgram.h"
#include "dialect/analysis/folds/KnownNumbers.h"
#include "dialect/analysis/shapes/CastPlan.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/canonicalize/draft/Changes.h"
#include "dialect/ir/StandIn.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IntegerSet.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace tlsp;

bool tlsp::isUnchecked(Operation *op) {
  return !op->isRegistered() || isStandIn(op);
}

BoundProgram::BoundProgram(Operation *function, ArrayRef<ValueBinding> bindings,
                           Symbols &host)
    : draft(function->getParentOp()),
      rewriter(function->getContext(), draft.getListener()),
      entry(draft.getCopy(function)), host(host) {
  SmallVector<Value> bound;
  for (const ValueBinding &binding : llvm::reverse(bindings))
    bound.push_back(bind(binding));
  auto copy = cast<FunctionOpInterface>(entry);
  copy.setType(copy.cloneTypeWith(copy.getFunctionBody().getArgumentTypes(),
                                  copy.getResultTypes()));
  draft.takeChanges(function);
  findFunctions();
  reach(std::move(bound));
}

/// Gives the value that its users now read.
Value BoundProgram::bind(const ValueBinding &binding) {
  Value value = draft.getCurrent(binding.value);
  rewriter.setInsertionPointAfterValue(value);
  if (binding.number) {
    TypedAttr number =
        rewriter.getIntegerAttr(getElementTypeOrSelf(value), *binding.number);
    if (auto tensor = dyn_cast<ShapedType>(value.getType()))
      number = DenseElementsAttr::get(tensor, ArrayRef<Attribute>(number));
    Value constant = buildNumbers(rewriter, value, number);
    value.replaceAllUsesWith(constant);
    return constant;
  }
  if (!binding.type || binding.type == value.getType())
    return value;
  Value loose = buildCast(rewriter, value, value.getType(), value);
  value.replaceAllUsesExcept(loose, loose.getDefiningOp());
  value.setType(binding.type);
  return loose;
}

ShapeAnalysis &BoundProgram::getAnalysis() {
  if (!analysis) {
    analysis.emplace(static_cast<Symbols &>(*this), entry);
    analysis->lookEverywhere();
    analysis->trustFormulas();
  }
  return *analysis;
}

std::optional<int64_t> BoundProgram::getIndex(OpFoldResult index) {
  auto value = dyn_cast<Value>(index);
  return value ? getAnalysis().getNumber(Quantity::index(value))
               : getConstantIntValue(index);
}

Operation *BoundProgram::findCallee(CallOpInterface call) {
  auto original = dyn_cast_or_null<CallOpInterface>(draft.getOriginal(call));
  Operation *callee = original ? host.findCallee(original) : nullptr;
  callee = callee ? draft.getCopy(callee) : nullptr;
  return callee == entry ? nullptr : callee;
}

Operation *BoundProgram::getCallee(Operation *op) {
  auto call = dyn_cast<CallOpInterface>(op);
  auto callee =
      dyn_cast_or_null<FunctionOpInterface>(call ? findCallee(call) : nullptr);
  return callee && callee.isPrivate() && !callee.isExternal() ? callee
                                                              : nullptr;
}

std::optional<SmallVector<Operation *>>
BoundProgram::findUsers(Operation *function) {
  SmallVector<Operation *> copies;
  if (function == entry)
    return copies;
  auto users = host.findUsers(draft.getOriginal(function));
  if (!users)
    return std::nullopt;
  for (Operation *user : *users) {
    if (!draft.getOriginalRoot()->isAncestor(user))
      return std::nullopt;
    if (Operation *copy = draft.getCopy(user))
      copies.push_back(copy);
  }
  return copies;
}

std::string BoundProgram::getUnknownName(Operation *op) {
  Operation *original = isUnchecked(op) ? draft.getOriginal(op) : nullptr;
  return original ? host.getUnknownName(original) : "";
}

void BoundProgram::findFunctions() {
  DenseMap<Operation *, bool> isDone;
  SmallVector<std::pair<Operation *, bool>> stack{{entry, false}};
  while (!stack.empty()) {
    auto [function, isLeaving] = stack.pop_back_val();
    if (isLeaving) {
      isDone[function] = true;
      functions.push_back(function);
    } else if (auto [state, isNew] = isDone.try_emplace(function); isNew) {
      stack.emplace_back(function, true);
      function->walk([&](Operation *op) {
        if (Operation *callee = getCallee(op))
          stack.emplace_back(callee, false);
      });
    } else if (!state->second) {
      recursive.insert(function);
    }
  }
  std::reverse(functions.begin(), functions.end());
}

void BoundProgram::reach(SmallVector<Value> values) {
  DenseSet<Operation *> seen;
  auto enter = [&](Operation *op) {
    if (isa<FunctionOpInterface>(op) || !seen.insert(op).second)
      return;
    llvm::append_range(values, op->getResults());
    for (Region &region : op->getRegions())
      llvm::append_range(values, region.getArguments());
  };
  while (!values.empty()) {
    Value value = values.pop_back_val();
    if (!reached.insert(value).second)
      continue;
    for (OpOperand &use : value.getUses()) {
      Operation *user = use.getOwner();
      enter(user->hasTrait<OpTrait::IsTerminator>() ? user->getParentOp()
                                                    : user);
      llvm::append_range(values, getAnalysis().getFlow().getTargets(use));
    }
  }
}

bool BoundProgram::readsReached(Operation *op) const {
  return llvm::any_of(op->getOperands(),
                      [&](Value operand) { return isReached(operand); });
}

/// Nothing unless the known operands decide it.
static std::optional<int64_t> evaluate(AffineExpr expression, unsigned dims,
                                       ValueRange operands,
                                       ShapeAnalysis &analysis) {
  MLIRContext *context = expression.getContext();
  SmallVector<AffineExpr> inputs;
  for (auto [index, operand] : llvm::enumerate(operands)) {
    std::optional<int64_t> number =
        analysis.getNumber(Quantity::index(operand));
    inputs.push_back(number ? getAffineConstantExpr(*number, context)
                            : getAffineSymbolExpr(index, context));
  }
  auto result = dyn_cast<AffineConstantExpr>(expression.replaceDimsAndSymbols(
      ArrayRef(inputs).take_front(dims), ArrayRef(inputs).drop_front(dims)));
  return result ? std::optional(result.getValue()) : std::nullopt;
}

static std::optional<bool> holds(IntegerSet set, ValueRange operands,
                                 ShapeAnalysis &analysis) {
  std::optional<bool> all = true;
  for (auto [constraint, isEquality] :
       llvm::zip(set.getConstraints(), set.getEqFlags())) {
    std::optional<int64_t> number =
        evaluate(constraint, set.getNumDims(), operands, analysis);
    if (!number)
      all.reset();
    else if (isEquality ? *number != 0 : *number < 0)
      return false;
  }
  return all;
}

Region *BoundProgram::findTakenRegion(Operation *op) {
  if (!op->getNumRegions() || !readsReached(op))
    return nullptr;
  StringRef name = op->getName().getStringRef();
  if (name == "affine.if") {
    std::optional<bool> isTaken =
        holds(op->getAttrOfType<IntegerSetAttr>("condition").getValue(),
              op->getOperands(), getAnalysis());
    return isTaken ? &op->getRegion(!*isTaken) : nullptr;
  }
  bool isCase = isHlo(op, "case"), isSwitch = name == "scf.index_switch";
  if (!isCase && !isSwitch && !isHlo(op, "if") && name != "scf.if")
    return nullptr;
  std::optional<int64_t> choice =
      getAnalysis().getNumber(Quantity::element(op->getOperand(0), 0));
  if (!choice)
    return nullptr;
  if (isSwitch) {
    ArrayRef<int64_t> cases = op->getAttrOfType<DenseI64ArrayAttr>("cases");
    const int64_t *found = llvm::find(cases, *choice);
    return &op->getRegion(found == cases.end() ? 0 : found - cases.begin() + 1);
  }
  return &op->getRegion(
      isCase ? std::min<uint64_t>(*choice, op->getNumRegions() - 1) : !*choice);
}

bool BoundProgram::neverRuns(Operation *op) {
  auto isEmpty = [](std::optional<int64_t> lower,
                    std::optional<int64_t> upper) {
    return lower && upper && lower >= upper;
  };
  if (auto loop = dyn_cast<affine::AffineForOp>(op)) {
    AffineMap lower = loop.getLowerBoundMap(), upper = loop.getUpperBoundMap();
    for (AffineExpr first : lower.getResults())
      for (AffineExpr end : upper.getResults())
        if (isEmpty(evaluate(first, lower.getNumDims(),
                             loop.getLowerBoundOperands(), getAnalysis()),
                    evaluate(end, upper.getNumDims(),
                             loop.getUpperBoundOperands(), getAnalysis())))
          return true;
    return false;
  }
  auto loop = dyn_cast<LoopLikeOpInterface>(op);
  if (!loop || op->hasAttr("unsignedCmp"))
    return false;
  auto lower = loop.getLoopLowerBounds(), upper = loop.getLoopUpperBounds();
  return lower && upper &&
         llvm::any_of(llvm::zip(*lower, *upper), [&](auto bounds) {
           return isEmpty(getIndex(std::get<0>(bounds)),
                          getIndex(std::get<1>(bounds)));
         });
}

/// For a block whose condition or flag the bindings decide; otherwise null.
static Block *findTakenSuccessor(Block *block, ShapeAnalysis &analysis) {
  if (block->getNumSuccessors() < 2 ||
      block->back().getName().getDialectNamespace() != "cf")
    return nullptr;
  auto branch = dyn_cast<BranchOpInterface>(block->back());
  if (!branch)
    return nullptr;
  Value flag = branch->getOperand(0);
  std::optional<int64_t> number =
      analysis.getNumber(Quantity::element(flag, 0));
  if (!number)
    return nullptr;
  SmallVector<Attribute> operands(branch->getNumOperands());
  operands[0] = IntegerAttr::get(
      flag.getType(),
      APInt(64, *number).sextOrTrunc(flag.getType().getIntOrFloatBitWidth()));
  return branch.getSuccessorForOperands(operands);
}

llvm::SmallSetVector<Block *, 1> BoundProgram::findLiveBlocks(Region &region) {
  llvm::SmallSetVector<Block *, 1> live;
  if (!region.empty())
    live.insert(&region.front());
  for (size_t next = 0; next < live.size(); ++next) {
    if (Block *taken = findTakenSuccessor(live[next], getAnalysis()))
      live.insert(taken);
    else
      live.insert_range(live[next]->getSuccessors());
  }
  return live;
}

void BoundProgram::walkLive(function_ref<void(Operation *)> visit) {
  DenseSet<Operation *> called{entry}, walked;
  auto walk = [&](auto &self, Operation *op) -> void {
    visit(op);
    if (Operation *callee = getCallee(op))
      called.insert(callee);
    if (!op->getNumRegions() || neverRuns(op))
      return;
    Region *taken = findTakenRegion(op);
    for (Region &region : op->getRegions())
      if (!taken || taken == &region)
        for (Block *block : findLiveBlocks(region))
          for (Operation &inner : *block)
            self(self, &inner);
  };
  // A recursive function may come before its only live caller.
  while (walked.size() < called.size())
    for (Operation *function : functions)
      if (called.contains(function) && walked.insert(function).second)
        walk(walk, function);
}

void BoundProgram::replace(Operation *op, ValueRange values) {
  Operation *original = draft.getOriginal(op);
  rewriter.replaceOp(op, values);
  draft.takeChanges(original);
}
