#include "dialect/evaluate/ScalarTrials.h"
#include "dialect/evaluate/ops/OpTable.h"

using namespace mlir;

namespace tlsp::eval {
namespace {

bool isNumber(Type type) { return type.isIntOrIndexOrFloat(); }

/// One side, with a slot in place of each value. The inputs have the first.
class Tape {
public:
  /// False if the side has anything but constants and elementwise ops.
  bool record(const Experiment &experiment, const Experiment::Side &side,
              Frame &frame) {
    for (Value input : experiment.inputs)
      define(input);
    for (auto [kind, op] : side.actions)
      if (kind > Experiment::Action::Kind::Context || !record(op, side, frame))
        return false;
    return find(side.group.results, side, results);
  }

  void play() {
    SmallVector<Scalar, 3> in;
    for (Instruction &each : instructions) {
      in.clear();
      for (unsigned operand : each.operands)
        in.push_back(slots[operand]);
      slots[each.result] = compute(*each.function, each.lane, in);
    }
  }

  SmallVector<Scalar, 8> slots;
  SmallVector<unsigned, 3> results;

private:
  struct Instruction {
    const LaneFn *function;
    Lane lane;
    SmallVector<unsigned, 3> operands;
    unsigned result;
  };

  unsigned define(Value value, Scalar first = {}) {
    slots.push_back(std::move(first));
    return numbers[value] = slots.size() - 1;
  }

  bool find(ValueRange values, const Experiment::Side &side,
            SmallVectorImpl<unsigned> &found) const {
    for (Value value : values) {
      auto number = numbers.find(side.resolve(value));
      if (number == numbers.end() || !isNumber(value.getType()))
        return false;
      found.push_back(number->second);
    }
    return true;
  }

  bool record(Operation *op, const Experiment::Side &side, Frame &frame) {
    if (!op->getNumResults() || !llvm::all_of(op->getResultTypes(), isNumber))
      return false;
    if (isa_and_present<IntegerAttr, FloatAttr>(getLiteral(op))) {
      frame.run(op);
      define(op->getResult(0), frame[op->getResult(0)].scalar);
      return true;
    }
    const LaneFn *function =
        OpTable::get().findLaneFn(op->getName().getStringRef());
    SmallVector<unsigned, 3> operands;
    if (!function || !find(op->getOperands(), side, operands))
      return false;
    for (OpResult result : op->getResults())
      instructions.push_back({function,
                              Lane(op, frame.machine, result.getResultNumber()),
                              operands, define(result)});
    return true;
  }

  llvm::SmallDenseMap<Value, unsigned, 16> numbers;
  SmallVector<Instruction, 4> instructions;
};

/// False if the side is undefined on its inputs.
bool playIfDefined(Tape &tape) {
  try {
    tape.play();
    return true;
  } catch (const Stop &stop) {
    if (stop.kind != Stop::Kind::Undefined)
      throw;
    return false;
  }
}

} // namespace

bool agreesOnScalars(const Experiment &experiment, Boundaries &boundaries,
                     unsigned indexWidth, unsigned trials) try {
  const IrChange &change = experiment.change;
  if (change.before.body ||
      (change.root && !llvm::is_contained(change.before.ops, change.root)) ||
      !llvm::all_of(ValueRange(experiment.inputs.getArrayRef()).getTypes(),
                    isNumber))
    return false;
  Machine machine(change.block->getParentOp(), indexWidth, INT64_MAX);
  Frame frame(machine);
  Tape before, after;
  if (!before.record(experiment, experiment.before, frame) ||
      !after.record(experiment, experiment.after, frame))
    return false;
  auto isSame = [&](unsigned was, unsigned is) {
    const Scalar &old = before.slots[was], &now = after.slots[is];
    return old.isPoison ||
           (!now.isPoison && old.bits.getBitWidth() == now.bits.getBitWidth() &&
            old.bits == now.bits);
  };
  bool isDefined = false;
  for (unsigned trial = 0; trial < (experiment.inputs.empty() ? 1 : trials);
       ++trial) {
    Sampler sampler(boundaries, trial, /*hasShapes=*/false);
    for (auto [i, input] : llvm::enumerate(experiment.inputs))
      before.slots[i] = after.slots[i] =
          sampler.make(input.getType(), i + 1, frame).scalar;
    if (!playIfDefined(before))
      continue;
    after.play();
    if (!llvm::equal(before.results, after.results, isSame))
      return false;
    isDefined = true;
  }
  return isDefined;
} catch (const Stop &) {
  return false;
}

} // namespace tlsp::eval
