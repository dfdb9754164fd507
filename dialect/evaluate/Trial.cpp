#include "dialect/evaluate/Trial.h"
#include "dialect/evaluate/ops/Addressing.h"
#include "dialect/evaluate/ops/OpTable.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace tlsp::eval {

using Kind = Experiment::Action::Kind;

static uint64_t getAddress(const void *pointer) {
  return reinterpret_cast<uintptr_t>(pointer);
}

Trial::Trial(const Experiment &experiment, const Experiment::Side &side,
             Sampler &sampler, Machine settings)
    : machine(std::move(settings)), experiment(experiment), side(side),
      sampler(sampler) {
  machine.outside = this;
  machine.watched =
      &side == &experiment.before ? experiment.change.root : nullptr;
  try {
    makeInputs();
    for (Experiment::Action action : side.actions)
      perform(action);
    if (Region *body = side.group.body) {
      bindAliases(body->getParentOp());
      Values arguments;
      for (Value argument : body->getArguments())
        arguments.push_back(frame[side.resolve(argument)]);
      results = frame.run(*body, arguments);
    }
    for (Value result : side.group.results)
      results.push_back(frame[side.resolve(result)]);
  } catch (Stop &thrown) {
    stop = std::move(thrown);
  }
}

bool Trial::isDefined() const {
  return (!stop || stop->kind == Stop::Kind::Aborted) &&
         (!machine.watched || machine.reachedWatched);
}

Data Trial::share(Data data, Type type) {
  if (!data.view)
    return data;
  View view = *data.view;
  view.buffer = buffers.try_emplace(view.buffer->identity, view.buffer, type)
                    .first->second.first;
  return view;
}

void Trial::makeInputs() {
  for (auto [i, input] : llvm::enumerate(experiment.inputs)) {
    Type type = experiment.getType(input);
    uint64_t key = i + 1;
    if (isa<BaseMemRefType>(type) && sampler.aliases())
      key = llvm::find_if(experiment.inputs,
                          [&](Value other) {
                            return experiment.getType(other) == type;
                          }) -
            experiment.inputs.begin() + 1;
    int64_t extent = experiment.extents.lookup(input);
    Data data = extent ? machine.makeIndex(sampler.chooseIteration(extent, key))
                       : share(sampler.make(type, key, frame), type);
    frame.set(input, data);
    inputs.emplace_back(input, data.freeze());
  }
}

void Trial::bindAliases(Operation *op) {
  if (side.aliases.empty())
    return;
  for (Value value : getOuterValues(op))
    if (Value meant = side.resolve(value); meant != value)
      frame.set(value, frame[meant]);
}

void Trial::perform(Experiment::Action action) {
  Operation *op = machine.current = action.op;
  if (action.kind == Kind::Iterate) {
    LoopRanges ranges = getScfRanges(op, frame);
    ranges.append(getAffineRanges(op, frame));
    for (auto [range, variable] :
         llvm::zip(ranges, op->getRegion(0).getArguments())) {
      require(range.trips, "the loop around it never runs");
      uint64_t key = sampler.getKey(getAddress(variable.getAsOpaquePointer()));
      inputs.emplace_back(variable,
                          range.at(sampler.chooseIteration(range.trips, key)));
      frame.set(variable, inputs.back().second);
    }
  } else if (action.kind != Kind::Own && action.kind != Kind::Context) {
    bool holds = op->getName().getDialectNamespace() == "scf"
                     ? frame.isTrue(op->getOperand(0))
                     : isAffineConditionTrue(op, frame);
    require(holds == (action.kind == Kind::AssumeThen), "it is not reached");
  } else if (action.kind == Kind::Context &&
             op->getName().getStringRef() == "cf.assert") {
    require(frame.isTrue(op->getOperand(0)), "it is not reached");
  } else if (bindAliases(op); op->hasTrait<OpTrait::IsTerminator>()) {
    machine.reachedWatched |= op == machine.watched;
    observe(op, frame[op->getOperands()], op->getOperandTypes());
  } else {
    frame.run(op);
  }
}

void Trial::observe(Operation *op, Values values, TypeRange types) {
  for (Data &value : values)
    value = value.freeze();
  effects.push_back({op, getAddress(op->getName().getAsOpaquePointer()),
                     std::move(values), llvm::to_vector<2>(types)});
}

void Trial::adopt(Operation *op, Type type, const View &view) {
  bool isGlobal = !op->getNumResults();
  if (!isGlobal && !experiment.context.contains(op))
    return;
  view.buffer->identity = sampler.getKey(getAddress(op));
  sampler.fill(*view.buffer, type, view.buffer->identity, machine);
  buffers[view.buffer->identity] = {view.buffer, type};
}

Values Trial::makeResults(Operation *op, uint64_t key, Frame &frame) {
  Values made;
  for (auto [i, type] : llvm::enumerate(op->getResultTypes()))
    made.push_back(share(sampler.make(type, mix(key, i), frame), type));
  return made;
}

/// It may read and write all memory that it is given.
Values Trial::interpretEffect(Operation *op, uint64_t kind, Values operands,
                              TypeRange types, Frame &frame) {
  observe(op, operands, types);
  effects.back().kind = kind;
  uint64_t key = mix(effects.size(), 0x300);
  for (auto [i, operand, type] : llvm::enumerate(operands, types))
    if (operand.view && operand.view->cellsPerElement == 1) {
      machine.burn(operand.view->buffer->written.size());
      sampler.fill(*operand.view->buffer, type, mix(key, ~i), machine);
    }
  return makeResults(op, key, frame);
}

Values Trial::interpret(Operation *op, Attribute callee, ValueRange operands,
                        Frame &frame) {
  if (side.group.findCallee)
    if (Operation *function = side.group.findCallee(op))
      return callFunction(function, frame[operands], machine);
  return interpretEffect(op, getAddress(callee.getAsOpaquePointer()),
                         frame[operands], operands.getTypes(), frame);
}

Values Trial::interpret(Operation *op, Frame &frame) {
  constexpr int64_t hashedElements = 16;
  SmallVector<Value, 8> used = getOuterValues(op);
  Values operands = frame[used];
  machine.burn(used.size());
  uint64_t kind = llvm::hash_combine(op->getName(), op->hashProperties());
  if (!wouldOpBeTriviallyDead(op))
    return interpretEffect(op, kind, operands, ValueRange(used).getTypes(),
                           frame);
  uint64_t key = sampler.getKey(kind);
  for (const Data &operand : operands) {
    int64_t count = countElements(operand.getShape());
    key = mix(key, count);
    for (int64_t i = 0; i < std::min(count, hashedElements) && !operand.view;
         ++i)
      key = mix(key, operand.atPosition(i).bits.getRawData()[0]);
  }
  return makeResults(op, key, frame);
}

} // namespace tlsp::eval
