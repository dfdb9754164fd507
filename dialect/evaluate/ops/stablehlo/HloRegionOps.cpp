#include "dialect/evaluate/ops/stablehlo/HloMeanings.h"

using namespace mlir;

namespace tlsp::eval {

static Values runLoop(Operation *op, Frame &frame) {
  Values state = frame[op->getOperands()];
  frame.machine.hasComputed = true;
  while (!frame.run(op->getRegion(0), state)[0].at().getDefined().isZero()) {
    frame.machine.turn();
    state = frame.run(op->getRegion(1), state);
  }
  return state;
}

void addHloRegionOps(OpTable &table) {
  table.addIdentities("stablehlo.optimization_barrier");
  table.add("stablehlo.while", &runLoop);
  table.add("stablehlo.if", [](Operation *op, Frame &frame) {
    return frame.run(op->getRegion(!frame.isTrue(op->getOperand(0))));
  });
  // An index that is out of range takes the last branch.
  table.add("stablehlo.case", [](Operation *op, Frame &frame) {
    frame.machine.hasComputed = true;
    return frame.run(op->getRegion(std::min<uint64_t>(
        frame.getInt(op->getOperand(0)), op->getNumRegions() - 1)));
  });
}

} // namespace tlsp::eval
