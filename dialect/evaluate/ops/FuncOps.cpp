#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "dialect/evaluate/ops/OpTable.h"

using namespace mlir;

namespace tlsp::eval {

constexpr unsigned maxCallDepth = 500;

Values callFunction(Operation *function, ArrayRef<Data> arguments,
                    Machine &machine) {
  if (++machine.callDepth > maxCallDepth)
    throw Stop{Stop::Kind::OutOfFuel,
               "calls nest deeper than " + std::to_string(maxCallDepth)};
  Values results =
      std::make_unique<Frame>(machine)->run(function->getRegion(0), arguments);
  --machine.callDepth;
  return results;
}

static Values call(Operation *op, FlatSymbolRefAttr callee, ValueRange operands,
                   Frame &frame) {
  Machine &machine = frame.machine;
  if (machine.outside)
    return machine.outside->interpret(op, callee, operands, frame);
  auto function =
      dyn_cast_if_present<func::FuncOp>(machine.findSymbol(op, callee));
  if (!function || function.isExternal())
    unsupported("cannot evaluate a call of @" + callee.getValue() +
                ", which has no body");
  return callFunction(function, frame[operands], machine);
}

void addFuncOps(OpTable &table) {
  table.add([](func::CallOp op, Frame &frame) {
    return call(op, op.getCalleeAttr(), op.getOperands(), frame);
  });
  table.add([](func::ConstantOp op, Frame &frame) {
    auto &functions = frame.machine.functions;
    size_t place = llvm::find(functions, op.getValueAttr()) - functions.begin();
    if (place == functions.size())
      functions.push_back(op.getValueAttr());
    return APInt(64, place);
  });
  table.add([](func::CallIndirectOp op, Frame &frame) {
    size_t place = frame.getInt(op.getCallee());
    if (place >= frame.machine.functions.size())
      unsupported("cannot tell which function is called");
    return call(op, cast<FlatSymbolRefAttr>(frame.machine.functions[place]),
                op.getCalleeOperands(), frame);
  });
}

} // namespace tlsp::eval
