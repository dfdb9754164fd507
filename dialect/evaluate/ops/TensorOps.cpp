#include "dialect/evaluate/ops/Addressing.h"
#include "dialect/evaluate/ops/OpTable.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace mlir::tensor;

namespace tlsp::eval {

/// The op's region gives each element that is not known, from its index.
/// A region with effects runs now.
static Data generate(Operation *op, IndexRef shape, Frame &frame,
                     std::function<std::optional<Scalar>(IndexRef)> getKnown) {
  Machine &machine = frame.machine;
  auto element = [=, &machine,
                  body = frame.capture(op->getRegion(0))](IndexRef index) {
    if (std::optional<Scalar> known = getKnown(index))
      return *known;
    Values arguments;
    for (int64_t i : index)
      arguments.push_back(machine.makeIndex(i));
    return packElement(body(arguments, {}).front());
  };
  if (llvm::all_of(op->getRegion(0).getOps(),
                   [](Operation &inner) { return isMemoryEffectFree(&inner); }))
    return frame.makeTensor(shape, element);
  machine.burn(countElements(shape));
  Tensor result{Index(shape)};
  forEachIndex(shape,
               [&](IndexRef i) { result.elements.push_back(element(i)); });
  return result;
}

static Data pad(PadOp op, Frame &frame) {
  Data source = frame[op.getSource()];
  Index low = frame.getInts(op.getMixedLowPad()), shape, last;
  for (auto [before, size, after] : llvm::zip_equal(
           low, source.getShape(), frame.getInts(op.getMixedHighPad()))) {
    require(before >= 0 && after >= 0, "the padding is negative");
    last.push_back(multiplyAdd(before, 1, size - 1));
    shape.push_back(multiplyAdd(multiplyAdd(before, 1, size), 1, after));
  }
  llvm::append_values(frame.machine.landmarks, low, last);
  return generate(
      op, shape, frame, [=](IndexRef index) -> std::optional<Scalar> {
        Index own(index);
        for (auto [i, before, size] : llvm::zip(own, low, source.getShape()))
          if ((i -= before) < 0 || i >= size)
            return std::nullopt;
        return source.at(own);
      });
}

/// The place in the whole of an element that is gathered or scattered.
static Index findInWhole(IndexRef index, const Data &indices, IndexRef dims,
                         size_t rank) {
  size_t batch = indices.getRank() - 1;
  Index whole(index.drop_front(batch)), coordinate(index.take_front(batch));
  if (whole.size() < rank)
    for (int64_t dimension : dims)
      whole.insert(whole.begin() + dimension, 0);
  coordinate.push_back(0);
  for (int64_t dimension : dims) {
    whole[dimension] =
        indices.at(coordinate).getDefined().sextOrTrunc(64).getSExtValue();
    ++coordinate.back();
  }
  return whole;
}

static Index getGatheredShape(const Data &whole, const Data &indices,
                              IndexRef dims, size_t rank) {
  Index shape(indices.getShape().drop_back());
  bool keepsDims = rank == shape.size() + whole.getRank();
  for (auto [i, size] : llvm::enumerate(whole.getShape()))
    if (bool isGathered = llvm::is_contained(dims, i); keepsDims || !isGathered)
      shape.push_back(isGathered ? 1 : size);
  return shape;
}

static Data gatherSlices(GatherOp op, Frame &frame) {
  Data source = frame[op.getSource()], indices = frame[op.getIndices()];
  IndexRef dims = op.getGatherDims();
  return frame.makeTensor(
      getGatheredShape(source, indices, dims, op.getType().getRank()),
      [=](IndexRef index) {
        return source.at(findInWhole(index, indices, dims, source.getRank()));
      });
}

static Data scatterSlices(ScatterOp op, Frame &frame) {
  Data source = frame[op.getSource()], indices = frame[op.getIndices()];
  Data whole = frame[op.getDest()];
  IndexRef dims = op.getScatterDims();
  requireEqual(source.getShape(),
               getGatheredShape(whole, indices, dims, source.getRank()));
  View result = Frame::copyToBuffer(whole);
  frame.machine.burn(countElements(source.getShape()));
  forEachIndex(source.getShape(), [&](IndexRef index) {
    Index place = findInWhole(index, indices, dims, whole.getRank());
    require(!result.buffer->written.contains(result.locate(place)),
            "its indices are not unique");
    result.store(place, source.at(index));
  });
  return frame.readAll(result);
}

template <typename InsertOp>
static Data insertSlice(InsertOp op, Frame &frame) {
  Data whole = frame[op.getDest()];
  return Slice(op, op.getSourceType(), whole.getShape(), frame)
      .insert(frame[op.getSource()], whole, frame);
}

void addTensorOps(OpTable &table) {
  table.addIdentities("tensor.cast tensor.bitcast");
  table.add(&pad);
  table.add(&gatherSlices);
  table.add(&scatterSlices);
  table.add(&insertSlice<InsertSliceOp>);
  // Outside its loop, all that shows of it is what it would make of its output.
  table.add([](ParallelInsertSliceOp op, Frame &frame) {
    frame.machine.outside->observe(op, {insertSlice(op, frame)},
                                   op.getDestType());
  });
  table.add("tensor.dim memref.dim", [](Operation *op, Frame &frame) {
    return frame.machine.makeIndex(
        frame[op->getOperand(0)].getSize(frame.getInt(op->getOperand(1))));
  });
  table.add("tensor.rank memref.rank", [](Operation *op, Frame &frame) {
    return frame.machine.makeIndex(frame[op->getOperand(0)].getRank());
  });
  table.add([](EmptyOp op, Frame &frame) {
    return frame.makePoison(op.getType(),
                            frame.getShape(op.getType(), op.getDynamicSizes()));
  });
  table.add([](SplatOp op, Frame &frame) {
    return frame.makeTensor(frame.getShape(op.getType(), op.getDynamicSizes()),
                            [value = packElement(frame[op.getInput()])](
                                IndexRef) { return value; });
  });
  table.add("tensor.from_elements vector.from_elements",
            [](Operation *op, Frame &frame) {
              Tensor result{frame.getShape(op->getResultTypes()[0])};
              frame.machine.burn(op->getNumOperands());
              for (Value element : op->getOperands())
                result.elements.push_back(packElement(frame[element]));
              return result;
            });
  table.add([](GenerateOp op, Frame &frame) {
    return generate(op, frame.getShape(op.getType(), op.getDynamicExtents()),
                    frame, [](IndexRef) { return std::nullopt; });
  });
  table.add([](ExtractOp op, Frame &frame) {
    return unpackElement(
        frame[op.getTensor()].at(frame.getInts(op.getIndices())), op.getType(),
        frame);
  });
  table.add([](InsertOp op, Frame &frame) {
    Data whole = frame[op.getDest()];
    return Slice(frame.getInts(op.getIndices()), {}, whole.getShape())
        .insert(packElement(frame[op.getScalar()]), whole, frame);
  });
  table.add([](ExtractSliceOp op, Frame &frame) {
    Data whole = frame[op.getSource()];
    return Slice(op, op.getType(), whole.getShape(), frame)
        .extract(whole, frame);
  });
  table.add([](ConcatOp op, Frame &frame) {
    return concatenate(frame[op.getInputs()], op.getDim(), frame);
  });
  table.add([](ReshapeOp op, Frame &frame) {
    return reshape(frame[op.getSource()], readInts(frame[op.getShape()], frame),
                   frame);
  });
  table.add([](CollapseShapeOp op, Frame &frame) {
    Data source = frame[op.getSrc()];
    return reshape(source,
                   collapse(source.getShape(), op.getReassociationIndices()),
                   frame);
  });
  table.add([](ExpandShapeOp op, Frame &frame) {
    Data source = frame[op.getSrc()];
    Index shape = frame.getInts(op.getMixedOutputShape());
    requireEqual(source.getShape(),
                 collapse(shape, op.getReassociationIndices()));
    return reshape(source, shape, frame);
  });
}

} // namespace tlsp::eval
