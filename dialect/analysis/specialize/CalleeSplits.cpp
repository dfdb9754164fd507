#include "dialect/analysis/specialize/Stages.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include <map>

using namespace mlir;
using namespace tlsp;

/// The arguments whose integers some size rests on, here or in a callee.
static DenseSet<Value> findSizeArguments(BoundProgram &program,
                                         Operation *function) {
  DenseSet<Value> found;
  auto add = [&](Value value) {
    for (Quantity quantity : getOpenQuantities(value))
      for (const SizeSymbol *symbol :
           program.getAnalysis().getFormula(quantity)->getSymbols())
        found.insert(symbol->quantity.value);
  };
  function->walk([&](Operation *op) {
    for (Value result : op->getResults())
      if (isOpen(result.getType()))
        add(result);
    if (Operation *callee = program.getCallee(op))
      for (auto [index, operand] : llvm::enumerate(op->getOperands()))
        if (cast<FunctionOpInterface>(callee).getArgAttr(index,
                                                         "jax.global_constant"))
          add(operand);
  });
  return found;
}

/// The calls, in groups that pass the same sizes.
static SmallVector<SmallVector<Operation *>>
groupCalls(BoundProgram &program, Operation *function,
           ArrayRef<Operation *> calls) {
  ShapeAnalysis &analysis = program.getAnalysis();
  DenseSet<Value> sizes = findSizeArguments(program, function);
  std::map<std::vector<std::optional<int64_t>>, size_t> places;
  SmallVector<SmallVector<Operation *>> groups;
  for (Operation *call : calls) {
    std::vector<std::optional<int64_t>> key;
    for (auto [argument, passed] :
         llvm::zip(function->getRegion(0).getArguments(),
                   cast<CallOpInterface>(call).getArgOperands())) {
      if (isOpen(passed.getType())) {
        auto tight = cast<ShapedType>(analysis.getTightType(passed));
        key.push_back(tight.hasRank() ? tight.getRank() : -1);
        if (tight.hasRank())
          llvm::append_range(key, tight.getShape());
      } else if (sizes.contains(argument)) {
        for (Quantity number : getOpenQuantities(passed))
          key.push_back(analysis.getNumber(number));
      }
    }
    auto [place, isNew] = places.try_emplace(key, groups.size());
    (isNew ? groups.emplace_back() : groups[place->second]).push_back(call);
  }
  return groups;
}

std::vector<CalleeSplit> tlsp::findCalleeSplits(BoundProgram &program,
                                                bool onlyReached) {
  DenseSet<Operation *> callers(program.functions.begin(),
                                program.functions.end());
  auto isReached = [&](Operation *call) {
    return onlyReached
               ? program.readsReached(call)
               : callers.contains(call->getParentOfType<FunctionOpInterface>());
  };
  std::vector<CalleeSplit> splits;
  DenseSet<Operation *> waiting, belowRecursion;
  auto passDown = [&](Operation *function, DenseSet<Operation *> &marks) {
    function->walk([&](Operation *op) {
      if (Operation *callee = program.getCallee(op))
        marks.insert(callee);
    });
  };
  for (Operation *function : program.functions) {
    // Copies of a cycle would never end.
    if (program.recursive.contains(function) ||
        belowRecursion.contains(function)) {
      passDown(function, belowRecursion);
      continue;
    }
    auto calls = program.findUsers(function);
    if (!waiting.contains(function)) {
      if (!calls || calls->size() < 2 || llvm::none_of(*calls, isReached))
        continue;
      auto groups = groupCalls(program, function, *calls);
      if (groups.size() < 2)
        continue;
      // The calls that the bindings do not concern stay as they are.
      auto *rest =
          std::stable_partition(groups.begin(), groups.end(), [&](auto &group) {
            return llvm::none_of(group, isReached);
          });
      groups.erase(groups.begin(), std::max(rest, groups.begin() + 1));
      for (auto &group : groups)
        for (Operation *&call : group)
          call = program.draft.getOriginal(call);
      splits.push_back({program.draft.getOriginal(function), groups});
    }
    passDown(function, waiting);
  }
  return splits;
}
