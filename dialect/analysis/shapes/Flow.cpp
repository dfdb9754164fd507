#include "dialect/analysis/shapes/Flow.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/ir/StandIn.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/MapVector.h"

using namespace mlir;
using namespace tlsp;

std::string Symbols::getUnknownName(Operation *op) {
  return op->isRegistered() ? "" : op->getName().getStringRef().str();
}

Operation *Symbols::findCallee(CallOpInterface call) {
  auto name = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
  return name ? tables.lookupNearestSymbolFrom(call, name) : nullptr;
}

std::optional<SmallVector<Operation *>>
Symbols::findUsers(Operation *function) {
  Operation *table = function->getParentOp();
  auto uses =
      table ? SymbolTable::getSymbolUses(function, table) : std::nullopt;
  if (!uses)
    return std::nullopt;
  return llvm::map_to_vector(
      *uses, [](SymbolTable::SymbolUse use) { return use.getUser(); });
}

/// Whether each block of `op` either branches to another or leaves by a
/// terminator that `isKnownExit` accepts.
static bool hasKnownExits(Operation *op,
                          function_ref<bool(Operation *)> isKnownExit) {
  for (Region &region : op->getRegions())
    for (Block &block : region)
      if (block.empty() || isStandIn(&block.back()) ||
          (block.hasNoSuccessors() && !isKnownExit(&block.back())))
        return false;
  return true;
}

static bool isReturn(Operation *op) {
  return op->hasTrait<OpTrait::ReturnLike>();
}

void Flow::link(ArrayRef<OpOperand *> operands, Value target) {
  if (!llvm::all_of(operands, [&](OpOperand *operand) {
        return operand->get().getType() == target.getType();
      }))
    return;
  sources[target].assign(operands);
  for (OpOperand *operand : operands)
    targets[operand].push_back(target);
}

void Flow::linkBlock(Block *block) {
  if (!linked.insert(block).second)
    return;
  SmallVector<SmallVector<OpOperand *>> passed(block->getNumArguments());
  for (BlockOperand &edge : block->getUses()) {
    auto branch = dyn_cast<BranchOpInterface>(edge.getOwner());
    if (!branch)
      return;
    SuccessorOperands operands =
        branch.getSuccessorOperands(edge.getOperandNumber());
    if (operands.getProducedOperandCount() || operands.size() != passed.size())
      return;
    for (auto [number, list] : llvm::enumerate(passed))
      list.push_back(&branch->getOpOperand(operands.getOperandIndex(number)));
  }
  for (auto [list, argument] : llvm::zip(passed, block->getArguments()))
    link(list, argument);
}

/// The region interface of a counted loop leaves out edges by its trip count,
/// which it can get wrong, and which does not free the types from each other.
void Flow::linkLoop(Operation *op) {
  auto loop = cast<LoopLikeOpInterface>(op);
  MutableArrayRef<OpOperand> inits = loop.getInitsMutable();
  Block::BlockArgListType arguments = loop.getRegionIterArgs();
  std::optional<MutableArrayRef<OpOperand>> yields =
      loop.getYieldedValuesMutable();
  if (arguments.size() != inits.size() || op->getNumResults() != inits.size())
    return;
  if (yields ? yields->size() != inits.size()
             : !isa<DestinationStyleOpInterface>(op))
    return;
  for (auto [number, init] : llvm::enumerate(inits)) {
    SmallVector<OpOperand *> operands{&init};
    if (yields)
      operands.push_back(&(*yields)[number]);
    link(operands, arguments[number]);
    link(operands, op->getResult(number));
  }
}

void Flow::linkRegions(Operation *op) {
  if (!op->getNumRegions() || !linked.insert(op).second)
    return;
  if (isa<LoopLikeOpInterface>(op) && op->getNumRegions() == 1) {
    if (hasKnownExits(op, [](Operation *) { return true; }))
      linkLoop(op);
    return;
  }
  auto branch = dyn_cast<RegionBranchOpInterface>(op);
  if (!branch) {
    SmallVector<Value> inputs(op->getResults());
    for (Region &region : op->getRegions())
      llvm::append_range(inputs, region.getArguments());
    for (Value input : inputs)
      if (auto operands = findRegionSources(input); !operands.empty())
        link(operands, input);
    return;
  }
  if (!hasKnownExits(op, llvm::IsaPred<RegionBranchTerminatorOpInterface>))
    return;
  // MLIR's own mapping has the order of a hash table.
  llvm::MapVector<Value, SmallVector<OpOperand *>> passed;
  for (RegionBranchPoint point : branch.getAllRegionBranchPoints()) {
    SmallVector<RegionSuccessor> successors;
    branch.getSuccessorRegions(point, successors);
    for (RegionSuccessor successor : successors) {
      OperandRange operands = branch.getSuccessorOperands(point, successor);
      for (auto [number, input] : llvm::enumerate(
               successor.getSuccessorInputs().take_front(operands.size())))
        passed[input].push_back(operands.getBase() + number);
    }
  }
  for (const auto &[input, operands] : passed)
    link(operands, input);
}

bool Flow::isFollowed(Operation *op) const {
  auto function = dyn_cast<FunctionOpInterface>(op);
  return function && !function.isExternal() &&
         (op == opened || function.isPrivate());
}

/// It stays linear to enter all that the subject calls itself, and below a
/// public one all that nothing else leads to.
Operation *Flow::findCallee(CallOpInterface call) {
  Operation *callee = symbols.findCallee(call);
  Operation *caller = call->getParentOfType<FunctionOpInterface>();
  bool isDirect = caller && caller == symbols.subject;
  if (!callee || unlimited.contains(callee) ||
      !(isDirect || unlimited.lookup(caller)))
    return callee;
  auto users = symbols.findUsers(callee);
  bool isOwned = users && users->size() == 1 && !isFollowed(symbols.subject);
  if (isDirect || isOwned)
    unlimited[callee] = isOwned;
  return callee;
}

Flow::Function *Flow::enter(Operation *op) {
  if (auto found = functions.find(op); found != functions.end())
    return found->second.get();
  if (!op || !isFollowed(op) ||
      (!unlimited.contains(op) && limitedFunctions++ >= maxFunctions))
    return nullptr;
  auto &entry = functions[op] = std::make_unique<Function>();
  if (!hasKnownExits(op, isReturn))
    return entry.get();
  auto function = cast<FunctionOpInterface>(op);
  entry->returned.resize(function.getNumResults());
  for (Block &block : function.getFunctionBody())
    if (isReturn(&block.back()))
      for (auto [list, operand] :
           llvm::zip(entry->returned, block.back().getOpOperands()))
        list.push_back(&operand);
  return entry.get();
}

void Flow::linkCallers(Operation *op) {
  if (!linksCallees && op != symbols.subject && unlimited.contains(op))
    return;
  Function *entry = enter(op);
  // The C interface is a way in from outside, whatever the visibility.
  if (!entry || std::exchange(entry->linked, true) ||
      (op != opened && op->hasAttr("llvm.emit_c_interface")))
    return;
  std::optional<SmallVector<Operation *>> calls = symbols.findUsers(op);
  if (!calls)
    return;
  entry->isUnused = calls->empty();
  auto function = cast<FunctionOpInterface>(op);
  SmallPtrSet<Operation *, 8> callers;
  for (Operation *user : *calls) {
    auto call = dyn_cast<CallOpInterface>(user);
    callers.insert(user->getParentOfType<FunctionOpInterface>());
    if (!call || callers.size() > maxCallingFunctions ||
        symbols.findCallee(call) != op ||
        call.getArgOperands().getTypes() != function.getArgumentTypes() ||
        call->getResultTypes() != function.getResultTypes())
      return;
  }
  for (BlockArgument argument : function.getArguments()) {
    SmallVector<OpOperand *> passed;
    for (Operation *call : *calls)
      passed.push_back(&cast<CallOpInterface>(call)
                            .getArgOperandsMutable()[argument.getArgNumber()]);
    link(passed, argument);
  }
  for (Operation *call : *calls)
    for (auto [returned, result] :
         llvm::zip(entry->returned, call->getResults()))
      link(returned, result);
}

ArrayRef<OpOperand *> Flow::getSources(Value value) {
  if (auto result = dyn_cast<OpResult>(value)) {
    Operation *op = result.getOwner();
    if (auto call = dyn_cast<CallOpInterface>(op)) {
      // What a function returns is known even if its other callers are not.
      Function *callee = enter(findCallee(call));
      if (!callee || callee->returned.size() != op->getNumResults())
        return {};
      return callee->returned[result.getResultNumber()];
    }
    linkRegions(op);
  } else if (Block *block = value.getParentBlock(); !block->getParentOp()) {
    return {};
  } else if (!block->isEntryBlock()) {
    linkBlock(block);
  } else if (isa<FunctionOpInterface>(block->getParentOp())) {
    linkCallers(block->getParentOp());
  } else {
    linkRegions(block->getParentOp());
  }
  auto found = sources.find(value);
  return found == sources.end() ? ArrayRef<OpOperand *>() : found->second;
}

ArrayRef<Value> Flow::getTargets(OpOperand &operand) {
  Operation *op = operand.getOwner();
  if (auto call = dyn_cast<CallOpInterface>(op)) {
    linkCallers(findCallee(call));
  } else if (!op->hasTrait<OpTrait::IsTerminator>()) {
    linkRegions(op);
  } else if (op->hasSuccessors()) {
    for (Block *successor : op->getSuccessors())
      linkBlock(successor);
  } else if (isa<FunctionOpInterface>(op->getParentOp())) {
    linkCallers(op->getParentOp());
  } else {
    linkRegions(op->getParentOp());
  }
  auto found = targets.find(&operand);
  return found == targets.end() ? ArrayRef<Value>() : found->second;
}

bool Flow::leavesOpened(OpOperand &operand) {
  if (!opened || operand.getOwner()->getParentOp() != opened)
    return false;
  linkCallers(opened);
  Function *entry = enter(opened);
  return entry && entry->isUnused &&
         llvm::any_of(entry->returned, [&](ArrayRef<OpOperand *> returned) {
           return returned.size() == 1 && returned.front() == &operand;
         });
}

bool Flow::isAfar(Value value) const {
  Region *region = symbols.subject ? value.getParentRegion() : nullptr;
  for (Operation *op = region ? region->getParentOp() : nullptr; op;
       op = op->getParentOp())
    if (op == symbols.subject || unlimited.contains(op))
      return false;
  return region;
}
