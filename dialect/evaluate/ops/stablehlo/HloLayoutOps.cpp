// The ops that move elements. One meaning serves an op and its dynamic form.

#include "dialect/evaluate/ops/Addressing.h"
#include "dialect/evaluate/ops/stablehlo/HloMeanings.h"
#include "dialect/stablehlo/StablehloDialect.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace tlsp::eval {
namespace {

int64_t getDimension(Operation *op, StringRef name) {
  return op->getAttrOfType<IntegerAttr>(name).getInt();
}

Index readIndices(Value tensor, Frame &frame) {
  Index numbers = readInts(frame[tensor], frame);
  if (Type element = getElementTypeOrSelf(tensor);
      hasNoSign(element) && element.getIntOrFloatBitWidth() < 64)
    for (int64_t &number : numbers)
      number &= llvm::maxUIntN(element.getIntOrFloatBitWidth());
  return numbers;
}

/// The attribute, or in a dynamic op the operand that takes its place.
Index getList(Operation *op, StringRef name, unsigned operand, Frame &frame) {
  if (operand < op->getNumOperands())
    return readIndices(op->getOperand(operand), frame);
  return Index(op->getAttrOfType<DenseI64ArrayAttr>(name).asArrayRef());
}

IndexRef getList(Operation *op, StringRef name) {
  return op->getAttrOfType<DenseI64ArrayAttr>(name).asArrayRef();
}

Index getResultShape(Operation *op, unsigned operand, Frame &frame) {
  return operand < op->getNumOperands()
             ? readIndices(op->getOperand(operand), frame)
             : frame.getShape(op->getResultTypes()[0]);
}

Data broadcast(Operation *op, Frame &frame) {
  Data source = frame[op->getOperand(0)];
  Index shape = getResultShape(op, 1, frame);
  IndexRef dims = getList(op, "broadcast_dimensions");
  for (auto [size, wanted] : llvm::zip(source.getShape(), gather(shape, dims)))
    if (size != 1)
      requireEqual(size, wanted);
  return frame.makeTensor(shape, [=](IndexRef index) {
    Index own = gather(index, dims);
    for (auto [i, size] : llvm::zip(own, source.getShape()))
      i = size == 1 ? 0 : i;
    return source.at(own);
  });
}

Data iota(Operation *op, Frame &frame) {
  int64_t along = getDimension(op, "iota_dimension");
  Type type = getElementTypeOrSelf(op->getResult(0));
  if (!type.isIntOrFloat())
    unsupported("cannot evaluate an iota of such elements");
  return frame.makeTensor(
      getResultShape(op, 0, frame), [=](IndexRef index) -> Scalar {
        APInt number(64, index[along]);
        return isa<FloatType>(type)
                   ? fromInteger(number, /*isSigned=*/true, type)
                   : Scalar(number.zextOrTrunc(type.getIntOrFloatBitWidth()));
      });
}

Data takeSteps(Data source, Index starts, IndexRef shape, Index strides,
               Frame &frame) {
  return frame.makeTensor(shape, [=](IndexRef index) {
    Index own(index);
    for (auto [i, start, stride] : llvm::zip(own, starts, strides))
      i = start + i * stride;
    return source.at(own);
  });
}

Data slice(Operation *op, Frame &frame) {
  Data source = frame[op->getOperand(0)];
  Index starts = getList(op, "start_indices", 1, frame),
        limits = getList(op, "limit_indices", 2, frame),
        strides = getList(op, "strides", 3, frame), shape;
  for (auto [start, limit, stride, size] :
       llvm::zip(starts, limits, strides, source.getShape())) {
    requireInside(limit, size + 1);
    requireInside(start, limit + 1);
    require(stride > 0, "a stride is not positive");
    shape.push_back(llvm::divideCeilSigned(limit - start, stride));
  }
  return takeSteps(source, starts, shape, strides, frame);
}

/// Moves each start as far as it takes for the part to fit.
Index fitStarts(Index starts, IndexRef part, IndexRef whole) {
  for (auto [start, size, room] : llvm::zip(starts, part, whole)) {
    requireInside(size, room + 1);
    start = std::clamp<int64_t>(start, 0, room - size);
  }
  return starts;
}

Index readStarts(ValueRange starts, Frame &frame) {
  return llvm::map_to_vector<4>(
      starts, [&](Value start) { return readIndices(start, frame).front(); });
}

Data dynamicSlice(Operation *op, Frame &frame) {
  Data source = frame[op->getOperand(0)];
  IndexRef shape = getList(op, "slice_sizes");
  Index starts = readStarts(op->getOperands().drop_front(), frame);
  return takeSteps(source, fitStarts(starts, shape, source.getShape()), shape,
                   Index(shape.size(), 1), frame);
}

Data updateSlice(Operation *op, Frame &frame) {
  Data whole = frame[op->getOperand(0)], part = frame[op->getOperand(1)];
  Index starts = readStarts(op->getOperands().drop_front(2), frame);
  return Slice(fitStarts(starts, part.getShape(), whole.getShape()),
               part.getShape(), whole.getShape())
      .insert(part, whole, frame);
}

Data pad(Operation *op, Frame &frame) {
  Data source = frame[op->getOperand(0)];
  Scalar filler = frame[op->getOperand(1)].at();
  Index low = getList(op, "edge_padding_low", 2, frame),
        high = getList(op, "edge_padding_high", 3, frame),
        gaps = getList(op, "interior_padding", 4, frame), shape;
  for (auto [size, before, after, gap] :
       llvm::zip(source.getShape(), low, high, gaps)) {
    requireInside(gap, INT32_MAX);
    int64_t spread = multiplyAdd(std::max<int64_t>(size - 1, 0), gap, size);
    shape.push_back(multiplyAdd(multiplyAdd(before, 1, spread), 1, after));
  }
  return frame.makeTensor(shape, [=](IndexRef index) {
    Index own(index);
    for (auto [i, before, gap, size] :
         llvm::zip(own, low, gaps, source.getShape())) {
      i = multiplyAdd(before, -1, i);
      if (i < 0 || i % (gap + 1) || (i /= gap + 1) >= size)
        return filler;
    }
    return source.at(own);
  });
}

Data reverse(Operation *op, Frame &frame) {
  Data source = frame[op->getOperand(0)];
  Index starts(source.getRank(), 0), strides(source.getRank(), 1);
  for (int64_t dim : getList(op, "dimensions")) {
    starts[dim] = source.getSize(dim) - 1;
    strides[dim] = -1;
  }
  return takeSteps(source, starts, source.getShape(), strides, frame);
}

Data gatherSlices(Operation *op, Frame &frame) {
  auto dims = op->getAttrOfType<hlo::GatherDimsAttr>("dimension_numbers");
  if (!dims || hasNoSign(getElementTypeOrSelf(op->getOperand(1))))
    unsupported("cannot evaluate this form of the op");
  Data source = frame[op->getOperand(0)], indices = frame[op->getOperand(1)];
  Index sizes = getList(op, "slice_sizes", 2, frame), kept;
  for (int64_t dim : llvm::seq<int64_t>(sizes.size()))
    if (!llvm::is_contained(dims.getCollapsedSliceDims(), dim) &&
        !llvm::is_contained(dims.getOperandBatchingDims(), dim))
      kept.push_back(dim);
  size_t vectorDim = dims.getIndexVectorDim();
  bool hasVectors = vectorDim < indices.getRank();
  Index shape(indices.getShape());
  if (hasVectors)
    shape.erase(shape.begin() + vectorDim);
  for (auto [place, dim] : llvm::zip(dims.getOffsetDims(), kept))
    shape.insert(shape.begin() + place, sizes[dim]);
  frame.machine.hasComputed = true;
  return frame.makeTensor(shape, [=](IndexRef index) {
    Index batch(index), own(sizes.size());
    for (int64_t place : llvm::reverse(dims.getOffsetDims()))
      batch.erase(batch.begin() + place);
    if (hasVectors)
      batch.insert(batch.begin() + vectorDim, 0);
    for (int64_t dim : dims.getStartIndexMap()) {
      own[dim] = indices.at(batch).getDefined().getSExtValue();
      if (hasVectors)
        ++batch[vectorDim];
    }
    own = fitStarts(own, sizes, source.getShape());
    for (auto [dim, from] : llvm::zip(dims.getOperandBatchingDims(),
                                      dims.getStartIndicesBatchingDims()))
      own[dim] = batch[from];
    for (auto [dim, place] : llvm::zip(kept, dims.getOffsetDims()))
      own[dim] += index[place];
    requireInside(own, source.getShape());
    return source.at(own);
  });
}

} // namespace

void addHloLayoutOps(OpTable &table) {
  table.add("stablehlo.broadcast_in_dim stablehlo.dynamic_broadcast_in_dim",
            &broadcast);
  table.add("stablehlo.iota stablehlo.dynamic_iota", &iota);
  table.add("stablehlo.slice stablehlo.real_dynamic_slice", &slice);
  table.add("stablehlo.pad stablehlo.dynamic_pad", &pad);
  table.add("stablehlo.gather stablehlo.dynamic_gather", &gatherSlices);
  table.add("stablehlo.dynamic_slice", &dynamicSlice);
  table.add("stablehlo.dynamic_update_slice", &updateSlice);
  table.add("stablehlo.reverse", &reverse);
  table.add("stablehlo.reshape stablehlo.dynamic_reshape",
            [](Operation *op, Frame &frame) {
              return reshape(frame[op->getOperand(0)],
                             getResultShape(op, 1, frame), frame);
            });
  table.add("stablehlo.transpose", [](Operation *op, Frame &frame) {
    return transpose(frame[op->getOperand(0)], getList(op, "permutation"),
                     frame);
  });
  table.add("stablehlo.concatenate", [](Operation *op, Frame &frame) {
    return concatenate(frame[op->getOperands()], getDimension(op, "dimension"),
                       frame);
  });
  table.add("stablehlo.get_dimension_size", [](Operation *op, Frame &frame) {
    int64_t size =
        frame[op->getOperand(0)].getSize(getDimension(op, "dimension"));
    if (!llvm::isInt<32>(size))
      overflow();
    return Tensor{{}, {APInt(32, size)}};
  });
}

} // namespace tlsp::eval
