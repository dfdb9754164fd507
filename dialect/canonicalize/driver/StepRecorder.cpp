#include "dialect/canonicalize/driver/StepRecorder.h"
#include "dialect/canonicalize/driver/Respellings.h"
#include "dialect/evaluate/Experiment.h"
#include "dialect/evaluate/Machine.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

using namespace mlir;
using namespace tlsp;

/// A region of blocks is copied whole for each of its branches, so it has less.
constexpr size_t maxCopiedOps = 5000, maxOpsInBlocks = 300;

static bool hasName(Operation *op, StringRef name) {
  return op && op->getName().getStringRef() == name;
}

StepRecorder::StepRecorder(const Draft &draft)
    : draft(draft),
      holder(ModuleOp::create(UnknownLoc::get(draft.getRoot()->getContext()))) {
}

void StepRecorder::forget() {
  if (folded)
    std::exchange(folded, std::nullopt)->destroyOpProperties(properties.data());
  if (!std::exchange(hasStarted, false))
    return;
  Block *block = holder->getBody();
  block->clear();
  block->eraseArguments(0, block->getNumArguments());
  gap = {};
  change = {};
  olds = {};
  copies.clear();
  arrivals.clear();
  swapped.clear();
}

void StepRecorder::focusOn(Operation *op) {
  focus = op;
  root = nullptr;
  firstUses.clear();
  for (Value result : op->getResults())
    if (OpOperand *use = result.use_empty() ? nullptr : &*result.use_begin())
      firstUses.emplace_back(use->getOwner(), use->getOperandNumber());
    else
      firstUses.emplace_back(nullptr, 0);
}

void StepRecorder::willFold() {
  previous = root->getPrevNode();
  // Its folder takes the op out of its region.
  if (root->getNumRegions() == 1 && hasName(root, "vector.mask"))
    return (void)start();
  Region *first = root->getNumRegions() ? &root->getRegion(0) : nullptr;
  firstBlock = first && !first->empty() ? &first->front() : nullptr;
  if (int bytes = root->getPropertiesStorageSize()) {
    properties.resize_for_overwrite(llvm::divideCeil(bytes, sizeof(uint64_t)));
    folded = root->getName();
    folded->initOpProperties(properties.data(), root->getPropertiesStorage());
  }
}

void StepRecorder::didFold(const Snapshot &snapshot) {
  if (Operation *old =
          !hasStarted && start() ? olds.lookupOrNull(root) : nullptr) {
    old->setOperands(llvm::map_to_vector(snapshot.operands, [&](auto &operand) {
      return getOld(operand.value);
    }));
    for (auto [result, type] :
         llvm::zip(old->getResults(), snapshot.resultTypes))
      result.setType(type);
    if (folded)
      old->copyProperties(properties.data());
    // The folder of scf.if swaps its branches.
    if (root->getNumRegions() == 2 && !root->getRegion(1).empty() &&
        &root->getRegion(1).front() == firstBlock) {
      Region first;
      first.takeBody(old->getRegion(0));
      old->getRegion(0).takeBody(old->getRegion(1));
      old->getRegion(1).takeBody(first);
    }
  }
  for (Operation *op = root->getPrevNode(); op && op != previous;
       op = op->getPrevNode())
    arrivals.insert(op);
}

/// The root, or the op around it without which it means nothing.
static Operation *findAnchor(Operation *root) {
  Operation *anchor = root;
  if (hasName(root, "linalg.index"))
    while (anchor->getParentOp() && !isa<DestinationStyleOpInterface>(anchor))
      anchor = anchor->getParentOp();
  return hasName(root->getParentOp(), "vector.mask") ? root->getParentOp()
                                                     : anchor;
}

static bool mayChangeBlocks(Operation *op) {
  return op->getNumSuccessors() ||
         llvm::any_of(op->getRegions(), [](Region &region) {
           return !region.empty() && !region.hasOneBlock();
         });
}

/// Gives whether there is more to record.
bool StepRecorder::start() {
  if (root && !std::exchange(hasStarted, true)) {
    Operation *anchor = findAnchor(root);
    change.block = anchor->getBlock();
    if (mayChangeBlocks(anchor)) {
      Region *body = change.after.body = anchor->getParentRegion();
      copy(body->getParentOp());
      if (gap.empty())
        change.before.body =
            &copies[0].copy->getRegion(body->getRegionNumber());
    } else {
      // To merge two branches, the first is emptied without notice.
      Operation *neighbour = anchor->getPrevNode();
      if (arrivals.contains(neighbour))
        neighbour = neighbour->getPrevNode();
      if (hasName(anchor, "scf.if") && hasName(neighbour, "scf.if"))
        copy(neighbour);
      copy(anchor);
    }
    change.root = olds.lookupOrNull(root);
  }
  return root && gap.empty() && !change.after.body;
}

Value StepRecorder::getOld(Value live) {
  if (Value old = olds.lookupOrNull(live))
    return old;
  Value standIn =
      holder->getBody()->addArgument(live.getType(), holder->getLoc());
  olds.map(live, standIn);
  change.aliases[standIn] = live;
  return standIn;
}

void StepRecorder::copy(Operation *op) {
  size_t count = 0, limit = change.after.body ? maxOpsInBlocks : maxCopiedOps;
  if (op->getNumRegions() && op->walk([&](Operation *) {
                                 return ++count > limit
                                            ? WalkResult::interrupt()
                                            : WalkResult::advance();
                               }).wasInterrupted()) {
    gap = "what it changes is too large";
    return;
  }
  for (Value value : eval::getOuterValues(op))
    getOld(value);
  SmallVector<Value, 2> standIns;
  for (Value result : op->getResults())
    standIns.push_back(olds.lookupOrNull(result));
  Operation *old = op->clone(olds);
  holder->getBody()->push_back(old);
  for (auto [standIn, result] : llvm::zip(standIns, old->getResults()))
    if (standIn)
      change.aliases[standIn] = result;
  if (!swapped.empty())
    op->walk([&](Operation *inner) {
      for (OpOperand &use : inner->getOpOperands())
        if (Value value = swapped.lookup(&use))
          olds.lookup(inner)->setOperand(use.getOperandNumber(), value);
    });
  // Among pure ops the order follows from their operands, and to ask for it may
  // renumber the whole block.
  auto later =
      isMemoryEffectFree(op)
          ? copies.end()
          : llvm::find_if(copies, [&](const Copy &other) {
              return !other.place ||
                     (other.place != op && op->isBeforeInBlock(other.place));
            });
  copies.insert(later, {old, op, op});
}

void StepRecorder::willChange(Operation *op) {
  if (!start() || !op)
    return;
  for (Operation *outer = op; outer; outer = outer->getParentOp()) {
    if (arrivals.contains(outer) || olds.contains(outer))
      return;
    if (outer->getBlock() == change.block)
      return copy(outer);
  }
  if (draft.getRoot()->isAncestor(op))
    gap = "it changes ops in several blocks";
}

void StepRecorder::didInsert(Operation *op, bool isNew) {
  if (!root)
    return;
  if (!isNew)
    willChange(op);
  arrivals.insert(op);
  if (start() && op->getBlock() != change.block &&
      change.block->findAncestorOpInBlock(*op))
    willChange(op->getParentOp());
  // The op around it may have been copied just now.
  if (Operation *early = isNew ? olds.lookupOrNull(op) : nullptr;
      early && early->use_empty()) {
    early->erase();
    olds.erase(op);
  }
}

void StepRecorder::willErase(Operation *op) {
  if (!root)
    return;
  willChange(op);
  arrivals.remove(op);
  olds.erase(op);
  for (Value result : op->getResults()) {
    olds.erase(result);
    llvm::replace(change.after.results, result, Value());
  }
  for (OpOperand &use : op->getOpOperands())
    swapped.erase(&use);
  for (Copy &each : copies) {
    each.isErased |= each.live == op;
    each.place = each.place == op ? op->getNextNode() : each.place;
  }
  for (Operation *&user : llvm::make_first_range(firstUses))
    user = user == op ? nullptr : user;
}

void StepRecorder::addResult(Value old, Value now) {
  if (llvm::is_contained(change.before.results, old))
    return;
  change.before.results.push_back(old);
  change.after.results.push_back(now);
}

void StepRecorder::willReplace(Value from, Value to) {
  if (!start() || from.use_empty())
    return;
  llvm::replace(change.after.results, from, to);
  Operation *producer = from.getDefiningOp();
  if (!producer || producer->getBlock() != change.block ||
      arrivals.contains(producer))
    return;
  willChange(producer);
  Value old = getOld(from);
  addResult(old, to);
  for (OpOperand &use : from.getUses())
    swapped.try_emplace(&use, old);
}

void StepRecorder::complete(const Attempt &attempt) {
  if (change.root->getBlock() == holder->getBody())
    for (auto [old, use] : llvm::zip(change.root->getResults(), firstUses))
      if (auto [user, number] = use; user && !olds.contains(user))
        addResult(old, user->getOperand(number));
  for (auto [old, live, place, isErased] : copies) {
    change.before.ops.push_back(old);
    change.places.push_back(place);
    if (isErased)
      continue;
    change.after.ops.push_back(live);
    // A result may take on a new meaning, if its old users are gone.
    for (auto [was, is] : llvm::zip(old->getResults(), live->getResults()))
      if (llvm::any_of(is.getUses(), [&](OpOperand &use) {
            return !swapped.contains(&use) &&
                   !arrivals.contains(use.getOwner()) &&
                   !olds.contains(use.getOwner());
          }))
        addResult(was, is);
  }
  for (size_t i = change.after.results.size(); i--;)
    if (Value now = change.after.results[i]; !now || now.use_empty()) {
      change.before.results.erase(change.before.results.begin() + i);
      change.after.results.erase(change.after.results.begin() + i);
    }

  arrivals.insert_range(attempt.changes.made);
  // What a builder put into a new op's region may have been freed in silence.
  for (Operation *op : arrivals)
    if (draft.getOrigin(op) && op->getBlock() &&
        op->getParentOp()->isAncestor(change.block->getParentOp()) &&
        !llvm::is_contained(change.after.ops, op))
      change.after.ops.push_back(op);
  SmallVector<Operation *, 4> &ops = change.after.ops;
  if (llvm::count_if(ops, std::not_fn(isMemoryEffectFree)) > 1) {
    auto inside =
        std::stable_partition(ops.begin(), ops.end(), [&](Operation *op) {
          return op->getBlock() != change.block;
        });
    std::sort(inside, ops.end(),
              [](Operation *a, Operation *b) { return a->isBeforeInBlock(b); });
  }
}

/// To ask the draft ends a rewrite, so this must wait until it is over.
Value StepRecorder::getOriginal(Value value, const Attempt &attempt) const {
  for (const Copy &each : copies) {
    if (!value || value.getDefiningOp() != each.copy)
      continue;
    Operation *original =
        each.isErased ? nullptr : draft.getPredecessor(each.live);
    for (const Removal &removal : attempt.changes.removed)
      if (each.isErased && !original && removal.address == each.live)
        original = removal.predecessor;
    return original && original->getNumResults() == each.copy->getNumResults()
               ? original->getResult(cast<OpResult>(value).getResultNumber())
               : Value();
  }
  return value ? draft.getPredecessor(value) : value;
}

eval::Judgement StepRecorder::judge(const Attempt &attempt,
                                    eval::ValueChecker &checker) {
  if (start())
    complete(attempt);
  if (!gap.empty())
    return {eval::Verdict::NotChecked, gap.str()};
  if (change.after.body)
    change.block = &change.after.body->front();
  else if (onlyRespells(change))
    return {};
  if (!eval::canEvaluate(change.root))
    return eval::cannotEvaluate(change.root);
  eval::Judgement judgement = checker.check(change);
  if (Counterexample *example = judgement.counterexample.get()) {

    example->result = getOriginal(example->result, attempt);
    for (Counterexample::Input &input : example->inputs)
      input.value = getOriginal(input.value, attempt);
  }
  return judgement;
}
