#include "dialect/evaluate/ops/Addressing.h"
#include "dialect/evaluate/ops/OpTable.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;

namespace tlsp::eval {

LoopRanges getScfRanges(Operation *op, Frame &frame) {
  if (!isa<scf::ForOp, scf::ParallelOp, scf::ForallOp>(op))
    return {};
  auto get = [&](OpFoldResult bound) {
    auto value = dyn_cast<Value>(bound);
    return value ? frame[value].scalar.getDefined()
                 : frame.machine.makeIndex(frame.getInt(bound)).bits;
  };
  auto loop = cast<LoopLikeOpInterface>(op);
  auto lowers = *loop.getLoopLowerBounds(), uppers = *loop.getLoopUpperBounds(),
       steps = *loop.getLoopSteps();
  LoopRanges ranges;
  for (auto [lower, upper, step] : llvm::zip(lowers, uppers, steps))
    ranges.emplace_back(get(lower), get(upper), get(step),
                        op->hasAttr("unsignedCmp"));
  return ranges;
}

static Values runFor(scf::ForOp op, Frame &frame) {
  Values carried = frame[op.getInitArgs()];
  runLoops(getScfRanges(op, frame), frame, [&](Values arguments) {
    arguments.append(carried);
    carried = frame.run(op.getRegion(), arguments);
  });
  return carried;
}

static Values runWhile(scf::WhileOp op, Frame &frame) {
  for (Values carried = frame[op.getInits()];;) {
    frame.machine.turn();
    carried = frame.run(op.getBefore(), carried);
    carried.erase(carried.begin());
    if (!frame.isTrue(op.getConditionOp().getCondition()))
      return carried;
    carried = frame.run(op.getAfter(), carried);
  }
}

static Values runParallel(scf::ParallelOp op, Frame &frame) {
  Values sums = frame[op.getInitVals()];
  runLoops(getScfRanges(op, frame), frame, [&](Values variables) {
    Values terms = frame.run(op.getRegion(), variables);
    for (auto [sum, term, reducer] :
         llvm::zip(sums, terms, op.getBody()->back().getRegions()))
      sum = frame.run(reducer, {sum, term}).front();
  });
  return sums;
}

/// The iterations run in order, and each sees what the earlier ones inserted.
static Values runForall(scf::ForallOp op, Frame &frame) {
  Values outputs = frame[op.getOutputs()];
  runLoops(getScfRanges(op, frame), frame, [&](Values arguments) {
    arguments.append(outputs);
    frame.run(op.getRegion(), arguments);
    for (Operation &inner : op.getTerminator().getYieldingOps()) {
      auto insert = dyn_cast<tensor::ParallelInsertSliceOp>(inner);
      if (!insert)
        unsupported("cannot evaluate '" + inner.getName().getStringRef() + "'");
      Data &output =
          outputs[cast<BlockArgument>(insert.getDest()).getArgNumber() -
                  op.getRank()];
      // How deep a lazy result is follows from its op's operands.
      frame.set(insert.getDest(), output);
      frame.machine.current = insert;
      output = Slice(insert, insert.getSourceType(), output.getShape(), frame)
                   .insert(frame[insert.getSource()], output, frame);
      frame.machine.current = op;
    }
  });
  return outputs;
}

void addScfOps(OpTable &table) {
  table.add(&runFor);
  table.add(&runWhile);
  table.add(&runParallel);
  table.add(&runForall);
  table.add([](scf::IfOp op, Frame &frame) {
    return frame.run(op->getRegion(!frame.isTrue(op.getCondition())));
  });
  table.add([](scf::ExecuteRegionOp op, Frame &frame) {
    return frame.run(op.getRegion());
  });
  table.add([](scf::IndexSwitchOp op, Frame &frame) {
    IndexRef cases = op.getCases();
    size_t taken = llvm::find(cases, frame.getInt(op.getArg())) - cases.begin();
    return frame.run(taken < cases.size() ? op.getCaseRegions()[taken]
                                          : op.getDefaultRegion());
  });
}

} // namespace tlsp::eval
