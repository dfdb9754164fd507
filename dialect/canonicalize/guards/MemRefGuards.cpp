#include "dialect/canonicalize/guards/Guards.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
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

/// The sizes that upstream takes a rank-reducing subview to keep. It tells the
/// dropped unit dimensions by their strides, and gives none if that fails.
static std::optional<SmallVector<int64_t>>
guessKeptSizes(memref::SubViewOp view) {
  ArrayRef<int64_t> sizes = view.getStaticSizes();
  size_t rank = view.getType().getRank();
  if (rank == sizes.size() || rank + llvm::count(sizes, 1) == sizes.size())
    return llvm::to_vector(view.getType().getShape());
  SmallVector<int64_t> before =
      view.getSourceType().getStridesAndOffset().first;
  SmallVector<int64_t> after = view.getType().getStridesAndOffset().first;
  SmallVector<int64_t> kept, dropped;
  for (auto [size, stride] : llvm::zip(sizes, before)) {
    ptrdiff_t spare = llvm::count(before, stride) -
                      llvm::count(dropped, stride) - llvm::count(after, stride);
    if (size == 1 && spare < 0)
      return std::nullopt;
    if (size == 1 && spare > 0)
      dropped.push_back(stride);
    else
      kept.push_back(size);
  }
  return kept.size() == rank ? std::optional(kept) : std::nullopt;
}

constexpr StringLiteral losesTrack =
    "it cannot tell which unit dimension the subview drops";

const Guard guards::dimOfAmbiguousSubview = {
    "memref.dim", "fold", Fault::Kind::Crash, losesTrack, [](Operation *op) {
      auto dim = cast<memref::DimOp>(op);
      auto view = dim.getSource().getDefiningOp<memref::SubViewOp>();
      int64_t index = dim.getConstantIndex().value_or(-1);
      if (!view || index < 0 || index >= view.getType().getRank() ||
          !view.getType().isDynamicDim(index))
        return false;
      auto kept = guessKeptSizes(view);
      return !kept || ShapedType::isStatic((*kept)[index]);
    }};

constexpr StringLiteral subviewFolder =
    "OpWithOffsetSizesAndStridesConstantArgumentFolder";

const Guard guards::subviewIsAmbiguous = {
    "memref.subview", subviewFolder, Fault::Kind::Crash, losesTrack,
    [](Operation *op) {
      return llvm::any_of(op->getOperands(), getConstant<IntegerAttr>) &&
             !guessKeptSizes(cast<memref::SubViewOp>(op));
    }};

const Guard guards::subviewIsTransposed = {
    "memref.subview", subviewFolder, Fault::Kind::WrongValue,
    "it drops the wrong unit dimension, so the subview changes its shape",
    [](Operation *op) {
      auto view = cast<memref::SubViewOp>(op);
      auto kept = guessKeptSizes(view);
      return kept && ArrayRef(*kept) != view.getType().getShape();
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
