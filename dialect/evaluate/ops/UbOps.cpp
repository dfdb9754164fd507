#include "dialect/evaluate/ops/OpTable.h"

using namespace mlir;

namespace tlsp::eval {

void addUbOps(OpTable &table) {
  table.add("ub.poison", [](Operation *op, Frame &frame) {
    Type type = op->getResultTypes()[0];
    return frame.makePoison(type, frame.getShape(type));
  });
  table.add("ub.unreachable",
            [](Operation *, Frame &) { undefined("this is reached"); });
}

} // namespace tlsp::eval
