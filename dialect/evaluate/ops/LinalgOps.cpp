#include "dialect/evaluate/ops/Addressing.h"
#include "dialect/evaluate/ops/OpTable.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace mlir;
using namespace mlir::linalg;

namespace tlsp::eval {
namespace {

/// The loops of a structured op, and the body that they run.
struct LoopNest {
  LoopNest(LinalgOp op, Frame &frame)
      : operands(frame[op->getOperands()]), maps(op.getIndexingMapsArray()),
        trips(inferTrips(maps, operands)), inputs(op.getNumDpsInputs()),
        body(frame.capture(op->getRegion(0))), machine(frame.machine) {
    for (auto [operand, type] : llvm::zip(operands, op->getOperandTypes()))
      if (isa<VectorType>(type) || isa<VectorType>(getElementTypeOrSelf(type)))
        unsupported("cannot evaluate a linalg op on vectors");
    for (BlockArgument argument : op.getBlock()->getArguments())
      isUsed.push_back(!argument.use_empty());
  }

  Values runBody(IndexRef loops, ArrayRef<Data> outputs) const {
    Values elements;
    for (auto [i, used] : llvm::enumerate(isUsed)) {
      const Data &operand = i < inputs ? operands[i] : outputs[i - inputs];
      elements.push_back(used ? operand.at(applyMap(maps[i], loops))
                              : Scalar());
    }
    return body(elements, loops);
  }

  /// Whether all outputs are indexed alike, so that each element is a run of
  /// the other loops alone.
  bool isSeparable() const {
    return inputs < maps.size() && maps.back().isProjectedPermutation() &&
           llvm::all_equal(ArrayRef(maps).drop_front(inputs));
  }

  Scalar computeElement(unsigned result, IndexRef index) const {
    Index fixed(trips.size()), free = trips;
    for (auto [position, i] : llvm::enumerate(index)) {
      fixed[maps.back().getDimPosition(position)] = i;
      free[maps.back().getDimPosition(position)] = 1;
    }
    Values sums(ArrayRef(operands).drop_front(inputs));
    machine.iterate(free, [&](IndexRef iteration) {
      Index loops = fixed;
      for (auto [loop, i] : llvm::zip(loops, iteration))
        loop += i;
      sums = runBody(loops, sums);
    });
    return sums[result].at(index);
  }

  Values operands;
  SmallVector<AffineMap> maps;
  Index trips;
  size_t inputs;
  SmallVector<bool> isUsed;
  RegionFn body;
  Machine &machine;
};

Values runStructured(Operation *op, Frame &frame) {
  auto structured = cast<LinalgOp>(op);
  auto nest = std::make_shared<LoopNest>(structured, frame);
  Values outputs = frame[structured.getDpsInits()], results;
  if (structured.hasPureTensorSemantics() && nest->isSeparable() &&
      isMemoryEffectFree(op)) {
    for (auto [i, output] : llvm::enumerate(outputs))
      results.push_back(
          frame.makeTensor(output.getShape(), [nest, i](IndexRef index) {
            return nest->computeElement(i, index);
          }));
    return results;
  }
  for (Data &output : outputs)
    output = output.view ? output : Frame::copyToBuffer(output);
  frame.machine.iterate(nest->trips, [&](IndexRef loops) {
    Values elements = nest->runBody(loops, outputs);
    for (auto [i, output, element] : llvm::enumerate(outputs, elements))
      output.view->store(applyMap(nest->maps[nest->inputs + i], loops),
                         element.scalar);
  });
  for (auto [output, init] : llvm::zip(outputs, structured.getDpsInits()))
    if (isa<TensorType>(init.getType()))
      results.push_back(frame.readAll(*output.view));
  return results;
}

/// How a plain tensor lies in a packed one.
struct Tiling {
  template <typename PackingOp>
  Tiling(PackingOp op, IndexRef plain, Frame &frame)
      : tiled(op.getInnerDimsPos()), tiles(frame.getInts(op.getMixedTiles())),
        order(op.getOuterDimsPerm()), packedShape(plain) {
    if (order.empty())
      llvm::append_range(order, llvm::seq(plain.size()));
    for (auto [dimension, tile] : llvm::zip(tiled, tiles)) {
      require(tile > 0, "a tile size is not positive");
      isWhole &= plain[dimension] % tile == 0;
      packedShape[dimension] = llvm::divideCeilSigned(plain[dimension], tile);
    }
    packedShape = gather(packedShape, order);
    packedShape.append(tiles);
  }

  Index toPacked(IndexRef plain) const {
    Index outer(plain), inner;
    for (auto [dimension, tile] : llvm::zip(tiled, tiles)) {
      inner.push_back(plain[dimension] % tile);
      outer[dimension] /= tile;
    }
    outer = gather(outer, order);
    outer.append(inner);
    return outer;
  }

  Index toPlain(IndexRef packed) const {
    Index plain(order.size());
    for (auto [dimension, i] : llvm::zip(order, packed))
      plain[dimension] = i;
    for (auto [dimension, tile, i] :
         llvm::zip(tiled, tiles, packed.drop_front(order.size())))
      plain[dimension] = multiplyAdd(plain[dimension], tile, i);
    return plain;
  }

  Index tiled, tiles, order;
  Index packedShape;
  bool isWhole = true;
};

/// The op's result, or nothing once it is written into a buffer.
Values deliver(Data result, const Data &destination, Frame &frame) {
  if (!destination.view)
    return {result};
  copyElements(result, *destination.view, frame);
  return {};
}

Values pack(PackOp op, Frame &frame) {
  Data source = frame[op.getSource()].freeze(), target = frame[op.getDest()];
  Tiling tiling(op, source.getShape(), frame);
  requireEqual(target.getShape(), tiling.packedShape);
  require(tiling.isWhole || op.getPaddingValue(),
          "a tile is partial, and there is no padding value");
  Scalar padding =
      op.getPaddingValue() ? frame[op.getPaddingValue()].scalar : Scalar();
  auto element = [=](IndexRef index) {
    Index plain = tiling.toPlain(index);
    for (auto [i, size] : llvm::zip(plain, source.getShape()))
      if (i >= size)
        return padding;
    return source.at(plain);
  };
  return deliver(frame.makeTensor(tiling.packedShape, element), target, frame);
}

Values unpack(UnPackOp op, Frame &frame) {
  Data source = frame[op.getSource()].freeze(), target = frame[op.getDest()];
  Tiling tiling(op, target.getShape(), frame);
  requireEqual(source.getShape(), tiling.packedShape);
  auto element = [=](IndexRef index) {
    return source.at(tiling.toPacked(index));
  };
  return deliver(frame.makeTensor(target.getShape(), element), target, frame);
}

Values softmax(SoftmaxOp op, Frame &frame) {
  Data source = frame[op.getInput()].freeze(), target = frame[op.getOutput()];
  requireEqual(source.getShape(), target.getShape());
  Type type = getElementTypeOrSelf(op.getInput());
  if (!isa<FloatType>(type))
    unsupported("cannot evaluate a softmax of integers");
  auto element = [=, &machine = frame.machine,
                  axis = op.getDimension()](IndexRef index) {
    auto get = [&](IndexRef at) {
      return toDouble(toFloat(source.at(at).bits, type));
    };
    double own = get(index), sum = 0;
    Index other(index);
    machine.iterate(source.getSize(axis), [&](IndexRef i) {
      other[axis] = i[0];
      sum += std::exp(get(other) - own);
    });
    return fromFloat(APFloat(1 / sum), type).withSlack(Slack::Rounding);
  };
  return deliver(frame.makeTensor(source.getShape(), element), target, frame);
}

} // namespace

void addLinalgOps(OpTable &table) {
  table.structured = runStructured;
  table.isStructured = [](Operation *op) { return isa<LinalgOp>(op); };
  table.add(&pack);
  table.add(&unpack);
  table.add(&softmax);
  table.add([](IndexOp op, Frame &frame) {
    if (op.getDim() >= frame.loops.size())
      unsupported("cannot evaluate linalg.index without its loops");
    return frame.machine.makeIndex(frame.loops[op.getDim()]);
  });
}

} // namespace tlsp::eval
