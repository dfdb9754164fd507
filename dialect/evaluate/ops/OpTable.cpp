#include "dialect/evaluate/ops/OpTable.h"
#include "dialect/evaluate/ops/stablehlo/HloMeanings.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tlsp::eval {

const OpTable &OpTable::get() {
  static const OpTable table = [] {
    OpTable table;
    // The others borrow from the first two.
    for (auto add : {addArithOps,        addMathOps,
                     addAffineOps,       addBufferizationOps,
                     addCfOps,           addComplexOps,
                     addFuncOps,         addIndexOps,
                     addLinalgOps,       addMemRefOps,
                     addScfOps,          addTensorOps,
                     addTosaOps,         addTosaElementwiseOps,
                     addUbOps,           addVectorOps,
                     addVectorMemoryOps, addHloElementwiseOps,
                     addHloLayoutOps,    addHloRegionOps})
      add(table);
    return table;
  }();
  return table;
}

const OpTable::Meaning *OpTable::find(Operation *op) const {
  if (!op->isRegistered())
    return nullptr;
  auto entry = meanings.find(op->getName().getStringRef());
  if (entry != meanings.end())
    return &entry->second;
  return isStructured(op) ? &structured : nullptr;
}

const LaneFn *OpTable::findLaneFn(StringRef name) const {
  auto entry = laneFns.find(name);
  return entry == laneFns.end() ? nullptr : &entry->second;
}

const LaneFn &OpTable::getLaneFn(StringRef name) const {
  const LaneFn *function = findLaneFn(name);
  if (!function)
    unsupported("cannot evaluate '" + name + "'");
  return *function;
}

void OpTable::addAll(StringRef names, const Meaning &meaning) {
  for (StringRef name : llvm::split(names, ' '))
    meanings[name] = meaning;
}

void OpTable::map(StringRef name, LaneFn function, bool broadcasts) {
  const LaneFn &kept = laneFns[name] = std::move(function);
  addAll(name, [&kept, broadcasts](Operation *op, Frame &frame) {
    Values results;
    for (unsigned i = 0; i < op->getNumResults(); ++i)
      results.push_back(mapElements(frame, frame[op->getOperands()], broadcasts,
                                    [&kept, lane = Lane(op, frame.machine, i)](
                                        ArrayRef<Scalar> in) mutable {
                                      return compute(kept, lane, in);
                                    }));
    return results;
  });
}

void OpTable::addIdentities(StringRef names) {
  addAll(names, [](Operation *op, Frame &frame) {
    return frame[op->getOperands().take_front(op->getNumResults())];
  });
}

} // namespace tlsp::eval
