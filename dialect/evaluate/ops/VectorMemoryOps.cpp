// The ops of the vector dialect that read or write a tensor or a memref. Each
// is a rule for the place of a lane.

#include "dialect/evaluate/ops/Addressing.h"
#include "dialect/evaluate/ops/OpTable.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::vector;

namespace tlsp::eval {

/// None for a lane that is left out.
using Place = std::optional<Index>;
using PlaceFn = std::function<Place(IndexRef lane)>;

static bool holdsVectors(Value base) {
  return isa<VectorType>(cast<ShapedType>(base.getType()).getElementType());
}

static Data read(Value base, Type type, Data otherwise, Frame &frame,
                 PlaceFn getPlace) {
  if (holdsVectors(base))
    unsupported("cannot evaluate this on elements that are vectors");
  bool isLazy =
      countElements(frame.getShape(type)) > frame.machine.eagerElements;
  return frame.make(type, [=, source = isLazy ? frame[base].freeze()
                                              : frame[base]](IndexRef lane) {
    Place place = getPlace(lane);
    return place ? source.at(*place) : otherwise.at(lane);
  });
}

/// Gives the new tensor, if it is one.
static Values write(Value vector, Value base, Frame &frame, PlaceFn getPlace) {
  if (holdsVectors(base))
    unsupported("cannot evaluate this on elements that are vectors");
  Data source = frame[vector], target = frame[base];
  View view = target.view ? *target.view : Frame::copyToBuffer(target);
  frame.machine.burn(countElements(source.getShape()));
  forEachIndex(source.getShape(), [&](IndexRef lane) {
    if (Place place = getPlace(lane))
      view.store(*place, source.at(lane));
  });
  return target.view ? Values() : Values{frame.readAll(view)};
}

static PlaceFn following(IndexRef start, Data mask = fromBool(true)) {
  return [start = Index(start), mask](IndexRef lane) -> Place {
    if (!isSet(mask, lane))
      return std::nullopt;
    Index place = start;
    for (auto [i, step] : llvm::zip(llvm::reverse(place), llvm::reverse(lane)))
      i = multiplyAdd(i, 1, step);
    return place;
  };
}

Data loadVector(Value base, IndexRef start, Type type, Frame &frame) {
  return holdsVectors(base) ? unpackElement(frame[base].at(start), type, frame)
                            : read(base, type, {}, frame, following(start));
}

void storeVector(Value vector, Value base, IndexRef start, Frame &frame) {
  if (holdsVectors(base))
    frame[base].view->store(start, packElement(frame[vector]));
  else
    write(vector, base, frame, following(start));
}

/// A mask has the dimensions that are not broadcast, in the order of the base.
static PlaceFn transferring(VectorTransferOpInterface op, Frame &frame) {
  Index shape(frame[op.getBase()].getShape()),
      start = frame.getInts(op.getIndices());
  Index laneDims(shape.size(), -1);
  for (auto [i, expr] : llvm::enumerate(op.getPermutationMap().getResults()))
    if (auto dimension = dyn_cast<AffineDimExpr>(expr))
      laneDims[dimension.getPosition()] = i;
  return [=, inBounds = op.getInBoundsValues(),
          own = op.getMask() ? frame[op.getMask()] : fromBool(true),
          around = getMaskAround(op, frame)](IndexRef lane) -> Place {
    Index place = start, maskIndex;
    bool isInside = true;
    for (auto [i, laneDim, size] : llvm::zip(place, laneDims, shape)) {
      if (laneDim < 0) {
        requireInside(i, size);
        continue;
      }
      maskIndex.push_back(lane[laneDim]);
      i = multiplyAdd(i, 1, lane[laneDim]);
      isInside &= inBounds[laneDim] || (i >= 0 && i < size);
    }
    maskIndex.resize(std::max(own.getRank(), around.getRank()));
    return isInside && isSet(own, maskIndex) && isSet(around, maskIndex)
               ? Place(place)
               : std::nullopt;
  };
}

/// The indices count from the start along the last dimension.
template <typename IndexedOp>
static PlaceFn indexing(IndexedOp op, Frame &frame) {
  return [start = frame.getInts(op.getOffsets()),
          indices = frame[op.getIndices()], own = frame[op.getMask()],
          around = getMaskAround(op, frame)](IndexRef lane) -> Place {
    if (!isSet(own, lane) || !isSet(around, lane))
      return std::nullopt;
    int64_t step = indices.at(lane).getDefined().sextOrTrunc(64).getSExtValue();
    return following(start)(step);
  };
}

/// The lanes that are set lie next to each other.
template <typename CompressedOp>
static PlaceFn compressing(CompressedOp op, Frame &frame) {
  return [start = frame.getInts(op.getIndices()),
          mask = frame[op.getMask()]](IndexRef lane) -> Place {
    if (!isSet(mask, lane))
      return std::nullopt;
    Index before(lane), packed(lane);
    packed.back() = 0;
    for (before.back() = 0; before.back() < lane.back(); ++before.back())
      packed.back() += isSet(mask, before);
    return following(start)(packed);
  };
}

void addVectorMemoryOps(OpTable &table) {
  table.add([](LoadOp op, Frame &frame) {
    return loadVector(op.getBase(), frame.getInts(op.getIndices()),
                      op.getType(), frame);
  });
  table.add([](StoreOp op, Frame &frame) {
    storeVector(op.getValueToStore(), op.getBase(),
                frame.getInts(op.getIndices()), frame);
  });
  table.add([](TransferReadOp op, Frame &frame) {
    return read(op.getBase(), op.getType(), frame[op.getPadding()], frame,
                transferring(op, frame));
  });
  table.add([](TransferWriteOp op, Frame &frame) {
    return write(op.getValueToStore(), op.getBase(), frame,
                 transferring(op, frame));
  });
  table.add([](MaskedLoadOp op, Frame &frame) {
    return read(op.getBase(), op.getType(), frame[op.getPassThru()], frame,
                following(frame.getInts(op.getIndices()), frame[op.getMask()]));
  });
  table.add([](MaskedStoreOp op, Frame &frame) {
    return write(
        op.getValueToStore(), op.getBase(), frame,
        following(frame.getInts(op.getIndices()), frame[op.getMask()]));
  });
  table.add([](GatherOp op, Frame &frame) {
    return read(op.getBase(), op.getType(), frame[op.getPassThru()], frame,
                indexing(op, frame));
  });
  table.add([](ScatterOp op, Frame &frame) {
    return write(op.getValueToStore(), op.getBase(), frame,
                 indexing(op, frame));
  });
  table.add([](ExpandLoadOp op, Frame &frame) {
    return read(op.getBase(), op.getType(), frame[op.getPassThru()], frame,
                compressing(op, frame));
  });
  table.add([](CompressStoreOp op, Frame &frame) {
    return write(op.getValueToStore(), op.getBase(), frame,
                 compressing(op, frame));
  });
  table.add([](TypeCastOp op, Frame &frame) {
    View view = *frame[op.getMemref()].view;
    if (holdsVectors(op.getMemref()))
      unsupported("cannot evaluate this on elements that are vectors");
    return View{view.buffer,
                0,
                {},
                {},
                multiplyAdd(view.offset, view.cellsPerElement, view.firstCell),
                multiplyAdd(view.cellsPerElement, countElements(view.sizes))};
  });
}

} // namespace tlsp::eval
