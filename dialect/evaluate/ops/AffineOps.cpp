#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "dialect/evaluate/ops/Addressing.h"
#include "dialect/evaluate/ops/OpTable.h"
#include "mlir/IR/IntegerSet.h"

using namespace mlir;
using namespace mlir::affine;

namespace tlsp::eval {

static Index apply(AffineMap map, ValueRange operands, Frame &frame) {
  Index results = applyMap(map, frame.getInts(operands));
  for (int64_t result : results)
    frame.machine.makeIndex(result);
  return results;
}

static Scalar pick(AffineMap map, ValueRange operands, bool greatest,
                   Frame &frame) {
  Index results = apply(map, operands, frame);
  require(!results.empty(), "its map has no result");
  return frame.machine.makeIndex(greatest ? *llvm::max_element(results)
                                          : *llvm::min_element(results));
}

LoopRanges getAffineRanges(Operation *op, Frame &frame) {
  LoopRanges ranges;
  auto add = [&](AffineMap lower, ValueRange lowerOperands, AffineMap upper,
                 ValueRange upperOperands, int64_t step) {
    ranges.emplace_back(pick(lower, lowerOperands, true, frame).bits,
                        pick(upper, upperOperands, false, frame).bits,
                        frame.machine.makeIndex(step).bits);
  };
  if (auto loop = dyn_cast<AffineForOp>(op))
    add(loop.getLowerBoundMap(), loop.getLowerBoundOperands(),
        loop.getUpperBoundMap(), loop.getUpperBoundOperands(),
        loop.getStepAsInt());
  if (auto loop = dyn_cast<AffineParallelOp>(op))
    for (auto [i, step] : llvm::enumerate(loop.getSteps()))
      add(loop.getLowerBoundMap(i), loop.getLowerBoundsOperands(),
          loop.getUpperBoundMap(i), loop.getUpperBoundsOperands(), step);
  return ranges;
}

bool isAffineConditionTrue(Operation *branch, Frame &frame) {
  IntegerSet set = cast<AffineIfOp>(branch).getIntegerSet();
  Index operands = frame.getInts(branch->getOperands());
  bool holds = true;
  for (auto [expr, isEquality] :
       llvm::zip(set.getConstraints(), set.getEqFlags())) {
    int64_t value = applyExpr(expr, set.getNumDims(), operands);
    holds &= isEquality ? value == 0 : value >= 0;
  }
  return holds;
}

static Values runFor(AffineForOp op, Frame &frame) {
  Values carried = frame[op.getInits()];
  runLoops(getAffineRanges(op, frame), frame, [&](Values arguments) {
    arguments.append(carried);
    carried = frame.run(op.getRegion(), arguments);
  });
  return carried;
}

static Values runParallel(AffineParallelOp op, Frame &frame) {
  SmallVector<Combiner> combiners;
  Values sums;
  for (auto [kind, type] : llvm::zip(
           op.getReductions().getAsRange<IntegerAttr>(), op.getResultTypes())) {
    std::string name =
        ("arith." + stringifyEnum(arith::AtomicRMWKind(kind.getInt()))).str();
    combiners.push_back(getCombiner(name, type, frame));
    sums.push_back(getNeutral(name, type, frame));
  }
  runLoops(getAffineRanges(op, frame), frame, [&](Values variables) {
    Values terms = frame.run(op.getRegion(), variables);
    for (auto [sum, term, combine] : llvm::zip(sums, terms, combiners))
      sum = combine(sum.scalar, term.scalar);
  });
  return sums;
}

static Index getBasis(ArrayRef<OpFoldResult> mixed, Frame &frame) {
  Index basis = frame.getInts(mixed);
  for (int64_t size : basis)
    require(size > 0, "an element of the basis is not positive");
  frame.machine.makeIndex(countElements(basis));
  return basis;
}

/// The bound takes no part in the result, so a rewrite may add or drop it.
[[noreturn]] static void breakOuterBound() {
  throw Stop{Stop::Kind::Excluded, "the index is outside its outer bound"};
}

static Values delinearizeIndex(AffineDelinearizeIndexOp op, Frame &frame) {
  Index basis = getBasis(op.getMixedBasis(), frame);
  int64_t rest = frame.getInt(op.getLinearIndex());
  if (op.hasOuterBound() && (rest < 0 || rest >= countElements(basis)))
    breakOuterBound();
  Values results(op.getNumResults());
  for (size_t i = results.size() - 1; i; --i) {
    int64_t size = basis.pop_back_val();
    results[i] = frame.machine.makeIndex(llvm::mod(rest, size));
    rest = llvm::divideFloorSigned(rest, size);
  }
  results[0] = frame.machine.makeIndex(rest);
  return results;
}

static Scalar linearizeIndex(AffineLinearizeIndexOp op, Frame &frame) {
  Index index = frame.getInts(op.getMultiIndex());
  Index basis = frame.getInts(op.getMixedBasis());
  if (!op.hasOuterBound())
    basis.insert(basis.begin(), INT64_MAX);
  if (op.getDisjoint())
    for (auto [i, offset, size] : llvm::enumerate(index, basis))
      if (i ? offset < 0 || offset >= size : offset >= size)
        return Scalar::poison(frame.machine.indexWidth);
  if (op.hasOuterBound() && index[0] >= basis[0])
    breakOuterBound();
  return frame.machine.makeIndex(linearize(index, basis));
}

template <typename AccessOp>
static Index locate(AccessOp op, Frame &frame) {
  return apply(op.getAffineMap(), op.getMapOperands(), frame);
}

void addAffineOps(OpTable &table) {
  table.add(&runFor);
  table.add(&runParallel);
  table.add(&delinearizeIndex);
  table.add(&linearizeIndex);
  table.add("affine.apply affine.min affine.max",
            [](Operation *op, Frame &frame) {
              return pick(op->getAttrOfType<AffineMapAttr>("map").getValue(),
                          op->getOperands(), isa<AffineMaxOp>(op), frame);
            });
  table.add([](AffineIfOp op, Frame &frame) {
    return frame.run(op->getRegion(!isAffineConditionTrue(op, frame)));
  });
  table.add([](AffineLoadOp op, Frame &frame) {
    return unpackElement(frame[op.getMemRef()].at(locate(op, frame)),
                         op.getType(), frame);
  });
  table.add([](AffineStoreOp op, Frame &frame) {
    frame[op.getMemRef()].view->store(locate(op, frame),
                                      packElement(frame[op.getValue()]));
  });
  table.add([](AffineVectorLoadOp op, Frame &frame) {
    return loadVector(op.getMemRef(), locate(op, frame), op.getType(), frame);
  });
  table.add([](AffineVectorStoreOp op, Frame &frame) {
    storeVector(op.getValue(), op.getMemRef(), locate(op, frame), frame);
  });
  table.add([](AffinePrefetchOp, Frame &) {});
}

} // namespace tlsp::eval
