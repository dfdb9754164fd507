#include "dialect/evaluate/ops/Addressing.h"
#include "dialect/evaluate/ops/OpTable.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"

using namespace mlir;
using namespace mlir::bufferization;

namespace tlsp::eval {

/// A tensor that was read from a buffer lives on in it.
static View toBuffer(ToBufferOp op, Frame &frame) {
  Data source = frame[op.getTensor()];
  if (!source.tensor)
    unsupported("cannot evaluate a value of this type");
  std::shared_ptr<const View> origin = source.tensor->home;
  auto type = dyn_cast<MemRefType>(op.getType());
  auto fits = [&](const View &home) {
    return !type || !type.getLayout().isIdentity() ||
           (!home.offset && home.strides == getRowMajorStrides(home.sizes));
  };
  if (origin && fits(*origin))
    return *origin;
  View view = allocate(op, source.getShape(), frame);
  if (view.offset || view.strides != getRowMajorStrides(view.sizes))
    copyElements(source, view, frame);
  else
    view.buffer->getInitial = [=](int64_t i) { return source.atPosition(i); };
  return view;
}

static Values deallocate(DeallocOp op, Frame &frame) {
  auto getBuffer = [&](Value memref) {
    return frame[memref].view->buffer.get();
  };
  SmallPtrSet<Allocation *, 4> owned, done;
  for (auto [memref, condition] :
       llvm::zip(op.getMemrefs(), op.getConditions()))
    if (frame.isTrue(condition))
      owned.insert(getBuffer(memref));
  Values results;
  for (Value retained : op.getRetained()) {
    results.push_back(fromBool(owned.contains(getBuffer(retained))));
    done.insert(getBuffer(retained));
  }
  for (Value memref : op.getMemrefs())
    if (owned.contains(getBuffer(memref)) &&
        done.insert(getBuffer(memref)).second)
      release(*frame[memref].view);
  return results;
}

void addBufferizationOps(OpTable &table) {
  table.add(&toBuffer);
  table.add(&deallocate);
  table.add([](DeallocTensorOp, Frame &) {});
  table.add([](ToTensorOp op, Frame &frame) {
    std::shared_ptr<const View> home = frame[op.getBuffer()].view;
    if (!home)
      unsupported("cannot evaluate a value of this type");
    Tensor result = *frame.readAll(*home).tensor;
    result.home = home;
    return result;
  });
  table.add([](AllocTensorOp op, Frame &frame) {
    if (op.getCopy())
      return frame[op.getCopy()];
    return frame.makePoison(op.getType(),
                            frame.getShape(op.getType(), op.getDynamicSizes()));
  });
  // Neither side of a clone may be written, so a rewrite may share the buffer.
  // A whole program gets a copy, as it does when it is lowered.
  table.add([](CloneOp op, Frame &frame) -> Data {
    Data source = frame[op.getInput()];
    if (!frame.machine.outside) {
      View copy = allocate(op, source.getShape(), frame);
      copyElements(source, copy, frame);
      return copy;
    }
    require(source.view->buffer->owners++ > 0, "the buffer has been freed");
    return source;
  });
  table.add([](MaterializeInDestinationOp op, Frame &frame) -> Values {
    Data source = frame[op.getSource()], target = frame[op.getDest()];
    requireEqual(source.getShape(), target.getShape());
    if (!target.view)
      return {source};
    copyElements(source, *target.view, frame);
    return {};
  });
}

} // namespace tlsp::eval
