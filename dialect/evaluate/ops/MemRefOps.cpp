#include "dialect/evaluate/Literals.h"
#include "dialect/evaluate/ops/Addressing.h"
#include "dialect/evaluate/ops/OpTable.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace mlir;
using namespace mlir::memref;

namespace tlsp::eval {

View layOut(IndexRef shape, Type type,
            function_ref<int64_t(int64_t least)> chooseDynamic) {
  View view{nullptr, 0, Index(shape), getRowMajorStrides(shape)};
  auto ranked = dyn_cast<MemRefType>(type);
  int64_t end = 1;
  if (ranked && ranked.isStrided() && !ranked.getLayout().isIdentity()) {
    auto [strides, offset] = ranked.getStridesAndOffset();
    view.offset = ShapedType::isDynamic(offset) ? chooseDynamic(0) : offset;
    view.strides.assign(strides);
  }
  for (auto [size, stride] : llvm::zip(shape, view.strides))
    if (size && ShapedType::isStatic(stride))
      end = multiplyAdd(size - 1, std::abs(stride), end);
  for (size_t i = shape.size(); i--;)
    if (ShapedType::isDynamic(view.strides[i])) {
      view.strides[i] = chooseDynamic(end);
      end =
          multiplyAdd(std::max<int64_t>(shape[i] - 1, 0), view.strides[i], end);
    }
  view.buffer = std::make_shared<Allocation>(
      Allocation{multiplyAdd(end, 1, view.offset)});
  return view;
}

View allocate(Operation *op, IndexRef shape, Frame &frame) {
  Type type = op->getResultTypes()[0];
  View view = layOut(shape, type, [](int64_t least) { return least; });
  view.buffer->getInitial = [poison = Scalar::poison(frame.machine.getWidth(
                                 type))](int64_t) { return poison; };
  if (Outside *outside = frame.machine.outside)
    outside->adopt(op, type, view);
  return view;
}

void copyElements(const Data &source, const View &target, Frame &frame) {
  requireEqual(source.getShape(), target.sizes);
  frame.machine.iterate(target.sizes, [&](IndexRef index) {
    target.store(index, source.at(index));
  });
}

void release(const View &view) {
  require(view.buffer->owners-- > 0, "the buffer is freed twice");
}

static View getGlobal(GetGlobalOp op, Frame &frame) {
  Machine &machine = frame.machine;
  auto global =
      dyn_cast_if_present<GlobalOp>(machine.findSymbol(op, op.getNameAttr()));
  if (!global)
    unsupported("cannot find @" + op.getName());
  if (auto entry = machine.globals.find(global); entry != machine.globals.end())
    return entry->second;
  View view = *frame.makePoison(op.getType(), op.getType().getShape()).view;
  Attribute initial = global.getInitialValueAttr();
  if (isReadable(initial) && (global.getConstant() || !machine.outside))
    view = Frame::copyToBuffer(readLiteral(initial, op.getType(), frame));
  else if (machine.outside)
    machine.outside->adopt(global, op.getType(), view);
  else if (!global.isUninitialized())
    unsupported("the data of @" + op.getName() + " is not in the file");
  return machine.globals[global] = view;
}

static View takeSubview(SubViewOp op, Frame &frame) {
  View view = *frame[op.getSource()].view;
  Slice slice(op, op.getType(), view.sizes, frame);
  for (auto [stride, offset, step] :
       llvm::zip(view.strides, slice.offsets, slice.strides)) {
    view.offset = multiplyAdd(offset, stride, view.offset);
    stride = multiplyAdd(stride, step);
  }
  view.sizes = slice.reduce(slice.sizes);
  view.strides = slice.reduce(view.strides);
  return view;
}

static View expand(ExpandShapeOp op, Frame &frame) {
  View view = *frame[op.getSrc()].view;
  Index shape = frame.getInts(op.getMixedOutputShape()), strides;
  for (int64_t size : shape)
    requireInside(size, INT64_MAX);
  auto groups = op.getReassociationIndices();
  requireEqual(view.sizes, collapse(shape, groups));
  for (auto [group, stride] : llvm::zip(groups, view.strides))
    for (int64_t factor : getRowMajorStrides(gather(shape, group)))
      strides.push_back(multiplyAdd(factor, stride));
  strides.resize(shape.size(), 1);
  view.sizes = shape;
  view.strides = strides;
  return view;
}

static View collapseDims(CollapseShapeOp op, Frame &frame) {
  View view = *frame[op.getSrc()].view;
  auto groups = op.getReassociationIndices();
  Index strides;
  for (IndexRef group : groups) {
    int64_t stride = view.strides[group.back()], count = 1;
    for (int64_t dimension : llvm::reverse(group)) {
      if (view.sizes[dimension] <= 1)
        continue;
      stride = count == 1 ? view.strides[dimension] : stride;
      require(view.strides[dimension] == multiplyAdd(stride, count) ||
                  llvm::is_contained(view.sizes, 0),
              "the collapsed dimensions are not contiguous");
      count = multiplyAdd(count, view.sizes[dimension]);
    }
    strides.push_back(stride);
  }
  view.sizes = collapse(view.sizes, groups);
  view.strides = strides;
  return view;
}

static View viewBytes(ViewOp op, Frame &frame) {
  View view = *frame[op.getSource()].view;
  unsigned width = frame.machine.getWidth(op.getType());
  if (width % 8 || view.cellsPerElement != 1)
    unsupported("cannot evaluate a view whose elements are not whole bytes");
  int64_t shift = frame.getInt(op.getByteShift());
  Index shape = frame.getShape(op.getType(), op.getSizes());
  requireInside(shift, INT64_MAX);
  requireInside(multiplyAdd(countElements(shape), width / 8, shift),
                view.sizes[0] + 1);
  return {
      view.buffer, 0, shape, getRowMajorStrides(shape), view.firstCell + shift,
      width / 8};
}

static Values getMetadata(ExtractStridedMetadataOp op, Frame &frame) {
  View view = *frame[op.getSource()].view;
  Values results = {
      View{view.buffer, 0, {}, {}, view.firstCell, view.cellsPerElement},
      frame.machine.makeIndex(view.offset)};
  for (int64_t number : llvm::concat<int64_t>(view.sizes, view.strides))
    results.push_back(frame.machine.makeIndex(number));
  return results;
}

static View reallocate(ReallocOp op, Frame &frame) {
  View old = *frame[op.getSource()].view;
  View view = allocate(
      op, frame.getShape(op.getType(), op->getOperands().drop_front()), frame);
  view.buffer->getInitial = [kept = old.freeze(),
                             rest = view.buffer->getInitial](int64_t i) {
    return i < kept.sizes[0] ? kept.load(i) : rest(i);
  };
  release(old);
  return view;
}

template <typename AtomicOp>
static Scalar update(AtomicOp op, Frame &frame,
                     function_ref<Scalar(const Scalar &)> getNext) {
  View view = *frame[op.getMemref()].view;
  Index index = frame.getInts(op.getIndices());
  Scalar old = view.load(index);
  view.store(index, getNext(old));
  return old;
}

static void addViewOps(OpTable &table) {
  table.addIdentities("memref.cast memref.memory_space_cast "
                      "memref.assume_alignment memref.distinct_objects");
  table.add(&takeSubview);
  table.add(&expand);
  table.add(&collapseDims);
  table.add(&viewBytes);
  table.add(&getMetadata);
  table.add([](ReinterpretCastOp op, Frame &frame) {
    View view = *frame[op.getSource()].view;
    view.offset = frame.getInt(op.getMixedOffsets()[0]);
    view.sizes = frame.getInts(op.getMixedSizes());
    view.strides = frame.getInts(op.getMixedStrides());
    requireInside(view.offset, INT64_MAX);
    for (int64_t size : view.sizes)
      requireInside(size, INT64_MAX);
    return view;
  });
  table.add([](ReshapeOp op, Frame &frame) {
    View view = *frame[op.getSource()].view;
    Index shape = readInts(frame[op.getShape()], frame);
    for (int64_t size : shape)
      requireInside(size, INT64_MAX);
    requireEqual(countElements(view.sizes), countElements(shape));
    view.sizes = shape;
    view.strides = getRowMajorStrides(shape);
    return view;
  });
  table.add([](TransposeOp op, Frame &frame) {
    View view = *frame[op.getIn()].view;
    view.sizes = applyMap(op.getPermutation(), view.sizes);
    view.strides = applyMap(op.getPermutation(), view.strides);
    return view;
  });
}

void addMemRefOps(OpTable &table) {
  addViewOps(table);
  table.add(&getGlobal);
  table.add(&reallocate);
  table.add("memref.alloc memref.alloca", [](Operation *op, Frame &frame) {
    auto type = cast<MemRefType>(op->getResultTypes()[0]);
    return allocate(op,
                    frame.getShape(type, op->getOperands().take_front(
                                             type.getNumDynamicDims())),
                    frame);
  });
  table.add(
      [](AllocaScopeOp op, Frame &frame) { return frame.run(op.getRegion()); });
  table.add(
      [](DeallocOp op, Frame &frame) { release(*frame[op.getMemref()].view); });
  table.add([](LoadOp op, Frame &frame) {
    return unpackElement(
        frame[op.getMemref()].at(frame.getInts(op.getIndices())), op.getType(),
        frame);
  });
  table.add([](StoreOp op, Frame &frame) {
    frame[op.getMemref()].view->store(frame.getInts(op.getIndices()),
                                      packElement(frame[op.getValue()]));
  });
  table.add([](CopyOp op, Frame &frame) {
    copyElements(frame[op.getSource()], *frame[op.getTarget()].view, frame);
  });
  table.add([](AtomicRMWOp op, Frame &frame) {
    return update(op, frame, [&](const Scalar &old) {
      return getCombiner("arith." + stringifyEnum(op.getKind()), op.getType(),
                         frame)(old, frame[op.getValue()].scalar);
    });
  });
  table.add([](GenericAtomicRMWOp op, Frame &frame) {
    return update(op, frame, [&](const Scalar &old) {
      return frame.run(op.getRegion(), Data(old)).front().scalar;
    });
  });
  table.add([](PrefetchOp, Frame &) {});
}

} // namespace tlsp::eval
