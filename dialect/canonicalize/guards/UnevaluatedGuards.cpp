// Known faults in dialects that the evaluator does not run.

#include "dialect/canonicalize/guards/Guards.h"

using namespace mlir;
using namespace tlsp;

const Guard guards::carryComesFirst = {
    "spirv.IAddCarry", "IAddCarryFold", Fault::Kind::WrongValue,
    "it swaps the sum and the carry when the second operand is zero",
    [](Operation *op) {
      return matchPattern(op->getOperand(1), m_Zero()) &&
             !matchPattern(op->getOperand(0), m_Zero());
    }};

const Guard guards::quantizingRounds = {
    "quant.dcast", "fold", Fault::Kind::WrongValue,
    "it removes a round trip through a quantized type, which rounds and clamps",
    [](Operation *op) {
      return getProducer(op->getOperand(0), "quant.qcast") != nullptr;
    }};
