#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "dialect/rewrite/guards/Guards.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace tlsp;

/// Whether `stride` was read from that dimension of `source`.
static bool isOwnStride(OpFoldResult stride, Value source, size_t dimension) {
  auto value = dyn_cast<Value>(stride);
  auto metadata =
      value ? value.getDefiningOp<memref::ExtractStridedMetadataOp>() : nullptr;
  return metadata && metadata.getSource() == source &&
         metadata.getStrides()[dimension] == value;
}

const Guard guards::reinterpretSetsLayout = {
    "memref.reinterpret_cast", "fold", Fault::Kind::WrongValue,
    "it takes equal types for equal layouts, although the offset or a stride "
    "is dynamic",
    [](Operation *op) {
      auto view = cast<memref::ReinterpretCastOp>(op);
      if (view.getSource().getType() != view.getType())
        return false;
      auto [strides, offset] = view.getType().getStridesAndOffset();
      for (auto [i, given] : llvm::enumerate(view.getMixedStrides()))
        if (ShapedType::isDynamic(strides[i]) &&
            !isOwnStride(given, view.getSource(), i))
          return true;
      return ShapedType::isDynamic(offset);
    }};

static bool mayBeWritten(Value buffer) {
  return llvm::any_of(buffer.getUsers(), [&](Operation *user) {
    if (isa<ViewLikeOpInterface>(user))
      return llvm::any_of(user->getResults(), mayBeWritten);
    return hasEffect<MemoryEffects::Write>(user, buffer);
  });
}

const Guard guards::bufferIsWritten = {
    "memref.load", "LoadOfToBuffer", Fault::Kind::WrongValue,
    "it reads the tensor instead of its buffer, which the program writes to",
    [](Operation *op) {
      Value buffer = op->getOperand(0);
      return getProducer(buffer, "bufferization.to_buffer") &&
             mayBeWritten(buffer);
    }};
