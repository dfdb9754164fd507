#include "dialect/canonicalize/driver/WatchedRewriter.h"
#include "dialect/ir/Foreign.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace tlsp;

WatchedRewriter::WatchedRewriter(Draft &draft, Worklist &worklist)
    : PatternRewriter(draft.getRoot()->getContext()),
      RewriterBase::ForwardingListener(draft.getListener()), recorder(draft),
      draft(draft), worklist(worklist) {
  setListener(this);
}

Attempt WatchedRewriter::finish(const Rewrite &rewrite, const Snapshot &root) {
  Attempt attempt{rewrite,
                  root,
                  draft,
                  draft.takeChanges(rewrite.origin),
                  std::exchange(edited, {}),
                  std::exchange(swaps, {}),
                  std::exchange(released, {}),
                  std::exchange(castsBack, {}),
                  std::exchange(typeMismatch, {})};
  newWriter = nullptr;
  attempt.index();
  return attempt;
}

Value WatchedRewriter::castBack(Value value, OpResult replaced) {
  Type wanted = replaced.getType();
  if (!value || value.getType() == wanted || replaced.use_empty())
    return value;
  InsertionGuard guard(*this);
  setInsertionPoint(replaced.getOwner());
  if (Operation *producer = value.getDefiningOp();
      producer && producer->getBlock() == getInsertionBlock() &&
      !producer->isBeforeInBlock(replaced.getOwner()))
    setInsertionPointAfter(producer);

  Location location = replaced.getLoc();
  if (tensor::CastOp::areCastCompatible(value.getType(), wanted)) {
    getContext()->loadDialect<tensor::TensorDialect>();
    castsBack.push_back(tensor::CastOp::create(*this, location, wanted, value));
  } else if (memref::CastOp::areCastCompatible(value.getType(), wanted)) {
    getContext()->loadDialect<memref::MemRefDialect>();
    castsBack.push_back(memref::CastOp::create(*this, location, wanted, value));
  } else {
    typeMismatch = "a value of type " + spell(wanted) +
                   " is replaced with one of type " + spell(value.getType());
    return value;
  }
  return castsBack.back()->getResult(0);
}

void WatchedRewriter::replaceOp(Operation *op, ValueRange values) {
  recorder.willChange(op);
  SmallVector<Value, 4> replacements;
  for (auto [result, value] : llvm::zip(op->getResults(), values))
    replacements.push_back(castBack(value, result));
  replacements.resize(op->getNumResults());
  PatternRewriter::replaceOp(op, replacements);
}

void WatchedRewriter::replaceOp(Operation *op, Operation *newOp) {
  replaceOp(op, newOp->getResults());
}

void WatchedRewriter::eraseOp(Operation *op) {
  recorder.willChange(op);
  PatternRewriter::eraseOp(op);
}

void WatchedRewriter::eraseBlock(Block *block) {
  recorder.willChange(block->getParentOp());
  PatternRewriter::eraseBlock(block);
}

void WatchedRewriter::inlineBlockBefore(Block *source, Block *dest,
                                        Block::iterator before,
                                        ValueRange arguments) {
  recorder.willChange(source->getParentOp());
  PatternRewriter::inlineBlockBefore(source, dest, before, arguments);
}

void WatchedRewriter::startOpModification(Operation *op) {
  if (swappingIn)
    return;
  recorder.willChange(op);
  for (Value operand : op->getOperands())
    if (operand)
      released.push_back(operand.getDefiningOp());
}

void WatchedRewriter::replaceAllUsesWith(Value from, Value to) {
  draft.noteReplaced(from, to);
  if (from == to)
    return;
  recorder.willReplace(from, to);
  released.push_back(from.getDefiningOp());
  swappingIn = to;
  PatternRewriter::replaceAllUsesWith(from, to);
  swappingIn = {};
}

void WatchedRewriter::notifyOperationInserted(Operation *op,
                                              InsertPoint previous) {
  recorder.didInsert(op, !previous.isSet());
  RewriterBase::ForwardingListener::notifyOperationInserted(op, previous);
  worklist.add(op);
  if (!previous.isSet() && isa<DestinationStyleOpInterface>(op))
    newWriter = op;
}

void WatchedRewriter::notifyBlockInserted(Block *block, Region *previous,
                                          Region::iterator place) {
  recorder.willChange(nullptr);
  RewriterBase::ForwardingListener::notifyBlockInserted(block, previous, place);
}

void WatchedRewriter::notifyOperationModified(Operation *op) {
  RewriterBase::ForwardingListener::notifyOperationModified(op);
  worklist.add(op);
  if (swappingIn)
    swaps.emplace_back(op, swappingIn);
  else
    edited.insert(op);
}

void WatchedRewriter::notifyOperationErased(Operation *op) {
  recorder.willErase(op);
  // A faulty rewrite leaves uses behind. Null operands can be found later, and
  // dangling ones cannot.
  for (Operation *user : op->getUsers())
    notifyOperationModified(user);
  op->dropAllUses();
  RewriterBase::ForwardingListener::notifyOperationErased(op);
  worklist.addProducers(op);
  worklist.remove(op);
  edited.erase(op);
  if (op == newWriter)
    newWriter = nullptr;
  llvm::erase(castsBack, op);
}

void WatchedRewriter::notifyMatchFailure(
    Location location, function_ref<void(Diagnostic &)> explain) {
  if (!onRefusal)
    return;
  Diagnostic reason(location, DiagnosticSeverity::Remark);
  explain(reason);
  onRefusal(respellForeign(reason.str()));
}
