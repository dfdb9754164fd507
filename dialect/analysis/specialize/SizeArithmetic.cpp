#include "dialect/analysis/folds/EraseUnused.h"
#include "dialect/analysis/folds/KnownNumbers.h"
#include "dialect/analysis/shapes/CastPlan.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/analysis/specialize/Stages.h"
#include "dialect/canonicalize/draft/Changes.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace tlsp;

namespace {

/// Asks the analysis all that it needs first, as the IR may not change under
/// it.
class Folder {
public:
  explicit Folder(BoundProgram &program)
      : program(program), rewriter(program.rewriter) {}

  void decide(Operation *op);
  void fold();

private:
  void decideArguments(FunctionOpInterface function);
  void castUnchecked();
  void replaceArgument(BlockArgument argument, TypedAttr numbers);
  void replaceResult(Operation *op, TypedAttr numbers);
  void takeBranch(Operation *op, Region &taken);
  void remove(Operation *op, ValueRange values = {});
  void noteUnused(Value value);

  BoundProgram &program;
  IRRewriter &rewriter;
  /// In the order of the text, callers first.
  std::vector<std::function<void()>> steps;
  /// Results of unchecked ops of which we know more than their types say.
  std::vector<std::pair<Value, Type>> unchecked;
  /// Originals, which may lose their last use.
  std::vector<Operation *> suspects;
};

} // namespace

void Folder::decideArguments(FunctionOpInterface function) {
  for (BlockArgument argument : function.getArguments())
    if (function != program.entry && program.isReached(argument))
      if (TypedAttr numbers = findKnownNumbers(program.getAnalysis(), argument))
        steps.emplace_back([=, this] { replaceArgument(argument, numbers); });
}

void Folder::decide(Operation *op) {
  if (auto function = dyn_cast<FunctionOpInterface>(op))
    return decideArguments(function);
  if (!program.readsReached(op))
    return;
  ShapeAnalysis &analysis = program.getAnalysis();
  auto getCondition = [&] {
    return analysis.getNumber(Quantity::element(op->getOperand(0), 0));
  };
  if (isUnchecked(op)) {
    for (Value result : op->getResults())
      if (Type tight = analysis.getTightType(result); tight != result.getType())
        unchecked.emplace_back(result, tight);
  } else if (isAssertion(op)) {
    if (getCondition() == 1)
      steps.emplace_back([=, this] { remove(op); });
  } else if (!op->getDiscardableAttrDictionary().empty()) {
    return;
  } else if (Region *taken = program.findTakenRegion(op)) {
    steps.emplace_back([=, this] { takeBranch(op, *taken); });
  } else if (op->getNumResults() == 1 && !op->getNumRegions() &&
             !op->use_empty() && isMemoryEffectFree(op) &&
             !isHlo(op, "optimization_barrier")) {
    if (TypedAttr numbers = findKnownNumbers(analysis, op->getResult(0)))
      steps.emplace_back([=, this] { replaceResult(op, numbers); });
    else if (op->getName().getStringRef() == "arith.select" &&
             isNumber(op->getOperand(0).getType()) && getCondition())
      steps.emplace_back([=, this, chosen = getCondition() == 0 ? 2 : 1] {
        remove(op, op->getOperand(chosen));
      });
  }
}

void Folder::noteUnused(Value value) {
  if (Operation *producer = value.getDefiningOp())
    suspects.push_back(program.draft.getOriginal(producer));
}

/// `values` is not read if the op has no use left.
void Folder::remove(Operation *op, ValueRange values) {
  op->walk([&](Operation *inner) {
    for (Value operand : inner->getOperands())
      noteUnused(operand);
  });
  if (op->use_empty())
    rewriter.eraseOp(op);
  else
    program.replace(op, values);
}

void Folder::replaceResult(Operation *op, TypedAttr numbers) {
  if (op->use_empty())
    return remove(op);
  program.draft.takeChanges(nullptr);
  rewriter.setInsertionPoint(op);
  remove(op, buildNumbers(rewriter, op->getResult(0), numbers));
}

void Folder::takeBranch(Operation *op, Region &taken) {
  if (taken.empty())
    return remove(op);
  Operation *end = taken.front().getTerminator();
  rewriter.inlineBlockBefore(&taken.front(), op);
  rewriter.setInsertionPoint(op);
  SmallVector<Value> values(end->getOperands());
  for (auto [value, type] : llvm::zip(values, op->getResultTypes()))
    if (value.getType() != type)
      value = buildCast(rewriter, value, type, value);
  rewriter.eraseOp(end);
  remove(op, values);
}

/// JAX's arguments for sizes go. Any other keeps its place in the signature.
void Folder::replaceArgument(BlockArgument argument, TypedAttr numbers) {
  auto function = cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
  unsigned index = argument.getArgNumber();
  rewriter.setInsertionPointAfterValue(argument);
  program.draft.takeChanges(nullptr);
  if (!argument.use_empty())
    argument.replaceAllUsesWith(buildNumbers(rewriter, argument, numbers));
  program.draft.takeChanges(program.draft.getOriginal(function));
  auto calls = program.findUsers(function);
  auto isPlainCall = [](Operation *call) {
    return call->getName().getStringRef() == "func.call" &&
           !call->getAttr("arg_attrs");
  };
  if (!function.getArgAttr(index, "jax.global_constant") || !calls ||
      !llvm::all_of(*calls, isPlainCall) ||
      failed(function.eraseArgument(index)))
    return;
  for (Operation *call : *calls) {
    noteUnused(call->getOperand(index));
    call->eraseOperand(index);
  }
}

/// A cast says what the op's own text cannot be made to say.
void Folder::castUnchecked() {
  auto isChecked = [](OpOperand &use) { return !isUnchecked(use.getOwner()); };
  for (auto [result, type] : unchecked) {
    if (llvm::none_of(result.getUses(), isChecked))
      continue;
    rewriter.setInsertionPointAfterValue(result);
    Value tight = buildCast(rewriter, result, type, result);
    Value loose = buildCast(rewriter, tight, result.getType(), result);
    result.replaceUsesWithIf(loose, [&](OpOperand &use) {
      return use.getOwner() != tight.getDefiningOp() && isChecked(use);
    });
    program.draft.takeChanges(
        program.draft.getOriginal(result.getDefiningOp()));
  }
}

void Folder::fold() {
  program.forgetAnalysis();
  castUnchecked();
  // Users go first, so that only what is still used gets a constant.
  for (auto &step : llvm::reverse(steps))
    step();
  Draft &draft = program.draft;
  draft.takeChanges(nullptr);
  for (Operation *&op : suspects)
    op = op ? draft.getCopy(op) : nullptr;
  eraseUnused(suspects, draft);
}

void tlsp::foldSizeArithmetic(BoundProgram &program) {
  Folder folder(program);
  Draft &draft = program.draft;
  // No fold can add to a static type, so it need not be found again.
  std::vector<std::pair<Value, Type>> settled;
  auto settle = [&](ValueRange values) {
    for (Value value : values)
      if (isOpen(value.getType()) && program.isReached(value))
        if (Type tight = program.getAnalysis().getTightType(value);
            !isOpen(tight))
          settled.emplace_back(draft.getPredecessor(value), tight);
  };
  program.walkLive([&](Operation *op) {
    folder.decide(op);
    settle(op->getResults());
    if (isa<FunctionOpInterface>(op))
      settle(op->getRegion(0).getArguments());
  });
  folder.fold();
  for (auto [original, type] : settled)
    if (Value value = original ? draft.getCurrent(original) : Value();
        value && draft.getPredecessor(value) == original)
      program.getAnalysis().giveTightType(value, type);
}
