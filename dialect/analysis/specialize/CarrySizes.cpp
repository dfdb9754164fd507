#include "dialect/analysis/folds/EraseUnused.h"
#include "dialect/analysis/folds/HloFolds.h"
#include "dialect/analysis/folds/StaticCustomCalls.h"
#include "dialect/analysis/shapes/CastPlan.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/analysis/specialize/Stages.h"
#include "dialect/canonicalize/draft/Changes.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace mlir;
using namespace tlsp;

static void tighten(BoundProgram &program, bool onlyReached) {
  std::vector<Value> seeds;
  auto add = [&](ValueRange values) {
    for (Value value : values)
      if (isOpen(value.getType()) && (!onlyReached || program.isReached(value)))
        seeds.push_back(value);
  };
  for (Operation *function : program.functions)
    function->walk<WalkOrder::PreOrder>([&](Operation *op) {
      add(op->getResults());
      for (Region &region : op->getRegions())
        for (Block &block : region)
          add(block.getArguments());
    });
  std::vector<CastPlan> plans =
      planTightening(program.getAnalysis(), seeds, StandIns::GetCasts);
  program.forgetAnalysis();
  applyPlans(plans, program.draft);
  program.draft.takeChanges(nullptr);
}

static bool hasNewTypes(Operation *op, Operation *original) {
  return op->getOperandTypes() != original->getOperandTypes() ||
         op->getResultTypes() != original->getResultTypes();
}

static void giveStaticForms(BoundProgram &program, bool onlyReached) {
  struct Candidate {
    Operation *op;
    SmallVector<SmallVector<std::optional<int64_t>, 4>, 2> numbers;
  };
  std::vector<Candidate> candidates;
  for (Operation *function : program.functions)
    function->walk([&](Operation *op) {
      Operation *original = program.draft.getOriginal(op);
      if (!original || !(isHlo(op, "custom_call") || hasStaticForm(op)) ||
          (onlyReached && !hasNewTypes(op, original)))
        return;
      Candidate &candidate = candidates.emplace_back(op);
      for (Value operand : op->getOperands()) {
        auto &numbers = candidate.numbers.emplace_back();
        if (!isOpen(operand.getType()))
          for (Quantity element : getOpenQuantities(operand))
            numbers.push_back(program.getAnalysis().getNumber(element));
      }
    });
  program.forgetAnalysis();
  SymbolTableCollection tables;
  std::vector<Operation *> producers;
  for (const auto &[op, known] : llvm::reverse(candidates)) {
    auto numbers = [&known = known](unsigned operand, unsigned position) {
      return position < known[operand].size() ? known[operand][position]
                                              : std::nullopt;
    };
    program.rewriter.setInsertionPoint(op);
    Operation *made =
        hasStaticForm(op)
            ? buildStaticForm(program.rewriter, op, numbers)
            : buildStaticCustomCall(program.rewriter, op, numbers, tables);
    if (!made)
      continue;
    for (Value operand : op->getOperands())
      if (holdsNumbers(operand.getType()) &&
          !llvm::is_contained(made->getOperands(), operand))
        producers.push_back(operand.getDefiningOp());
    program.replace(op, made->getResults());
  }
  // These may be gone by now.
  DenseSet<Operation *> replaced;
  for (const Candidate &candidate : candidates)
    replaced.insert(candidate.op);
  llvm::erase_if(producers,
                 [&](Operation *op) { return replaced.contains(op); });
  eraseUnused(producers, program.draft);
}

void tlsp::carrySizes(BoundProgram &program, bool onlyReached) {
  tighten(program, onlyReached);
  giveStaticForms(program, onlyReached);
  // Some of our constants were for ops that have gone since.
  for (Operation *function : program.functions)
    function->walk([&](Operation *op) {
      if (op->hasTrait<OpTrait::ConstantLike>() && op->use_empty() &&
          !program.draft.getOriginal(op))
        program.rewriter.eraseOp(op);
    });
}

SmallVector<Operation *> tlsp::adaptCalls(BoundProgram &program,
                                          ArrayRef<Operation *> calls) {
  auto function = cast<FunctionOpInterface>(program.entry);
  IRRewriter &rewriter = program.rewriter;
  llvm::SetVector<Operation *> asserting;
  for (Operation *original : calls) {
    Operation *call = program.draft.getCopy(original);
    if (!call)
      continue;
    program.draft.takeChanges(nullptr);
    rewriter.setInsertionPoint(call);
    for (auto [operand, type] :
         llvm::zip(call->getOpOperands(), function.getArgumentTypes())) {
      Value passed = operand.get();
      Operation *producer = passed.getDefiningOp();
      if (passed.getType() == type)
        continue;
      if (isAnyCast(producer) && producer->getOperand(0).getType() == type) {
        operand.set(producer->getOperand(0));
        if (producer->use_empty() &&
            producer->getDiscardableAttrDictionary().empty())
          rewriter.eraseOp(producer);
      } else {
        operand.set(buildCast(rewriter, passed, type, passed));
        asserting.insert(original);
      }
    }
    rewriter.setInsertionPointAfter(call);
    for (auto [result, type] :
         llvm::zip(call->getResults(), function.getResultTypes())) {
      if (result.getType() != type && !result.use_empty()) {
        Value loose = buildCast(rewriter, result, result.getType(), result);
        result.replaceAllUsesExcept(loose, loose.getDefiningOp());
      }
      result.setType(type);
    }
    program.draft.takeChanges(original);
  }
  return llvm::to_vector(asserting);
}
