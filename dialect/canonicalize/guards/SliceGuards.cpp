#include "dialect/canonicalize/guards/Guards.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace tlsp;

namespace {
/// A slice with its constant operands made static.
struct FoldedSlice {
  template <typename SliceOp>
  FoldedSlice(SliceOp op, RankedTensorType tile)
      : offsets(op.getMixedOffsets()), sizes(op.getMixedSizes()),
        strides(op.getMixedStrides()), tile(tile) {
    (void)foldDynamicOffsetSizeList(offsets);
    (void)foldDynamicOffsetSizeList(sizes);
    (void)foldDynamicStrideList(strides);
    llvm::SmallBitVector dropped = op.getDroppedDims();
    size_t onesToDrop = dropped.count();
    for (auto [i, size] : llvm::enumerate(decomposeMixedValues(sizes).first)) {
      if (!dropped[i])
        rightShape.push_back(size);
      if (size == 1 && onesToDrop)
        --onesToDrop;
      else
        stockShape.push_back(size);
    }
  }

  RankedTensorType getRightType() const { return tile.clone(rightShape); }

  SmallVector<OpFoldResult> offsets, sizes, strides;
  RankedTensorType tile;
  /// Upstream drops the first unit dimensions, whichever the op had dropped.
  SmallVector<int64_t> rightShape, stockShape;
};
} // namespace

static FoldedSlice foldSlice(Operation *op) {
  if (auto extract = dyn_cast<tensor::ExtractSliceOp>(op))
    return {extract, extract.getType()};
  if (auto insert = dyn_cast<tensor::InsertSliceOp>(op))
    return {insert, insert.getSourceType()};
  auto insert = cast<tensor::ParallelInsertSliceOp>(op);
  return {insert, insert.getSourceType()};
}

static LogicalResult rebuildSlice(Operation *op, PatternRewriter &rewriter) {
  FoldedSlice slice = foldSlice(op);
  Location location = op->getLoc();
  Value source = op->getOperand(0);
  if (isa<tensor::ExtractSliceOp>(op)) {
    Value tile = tensor::ExtractSliceOp::create(
        rewriter, location, slice.getRightType(), source, slice.offsets,
        slice.sizes, slice.strides);
    rewriter.replaceOp(
        op, rewriter.createOrFold<tensor::CastOp>(location, slice.tile, tile));
    return success();
  }
  bool isParallel = isa<tensor::ParallelInsertSliceOp>(op);
  rewriter.setInsertionPoint(isParallel ? op->getParentOp() : op);
  source = rewriter.createOrFold<tensor::CastOp>(location, slice.getRightType(),
                                                 source);
  rewriter.setInsertionPoint(op);
  if (isParallel)
    rewriter.replaceOpWithNewOp<tensor::ParallelInsertSliceOp>(
        op, source, op->getOperand(1), slice.offsets, slice.sizes,
        slice.strides);
  else
    rewriter.replaceOpWithNewOp<tensor::InsertSliceOp>(
        op, source, op->getOperand(1), slice.offsets, slice.sizes,
        slice.strides);
  return success();
}

template <bool verifies>
static bool dropsWrongDimension(Operation *op) {
  if (llvm::none_of(op->getOperands(), getConstant<IntegerAttr>))
    return false;
  FoldedSlice slice = foldSlice(op);
  return slice.stockShape != slice.rightShape &&
         verifies == succeeded(verifyCompatibleShape(slice.stockShape,
                                                     slice.tile.getShape()));
}

constexpr StringLiteral sliceOps =
    "tensor.extract_slice|tensor.insert_slice|tensor.parallel_insert_slice";
constexpr StringLiteral sliceFolders =
    "OpWithOffsetSizesAndStridesConstantArgumentFolder|"
    "InsertSliceOpConstantArgumentFolder";

const Guard guards::sliceCastIsIncompatible = {
    sliceOps,
    sliceFolders,
    Fault::Kind::InvalidResult,
    "it drops the wrong unit dimension, and casts between incompatible types",
    dropsWrongDimension<false>,
    rebuildSlice};

const Guard guards::sliceIsTransposed = {
    sliceOps,
    sliceFolders,
    Fault::Kind::WrongValue,
    "it drops the wrong unit dimension, so the slice changes its shape",
    dropsWrongDimension<true>,
    rebuildSlice};

static LogicalResult insertWithoutPad(Operation *op,
                                      PatternRewriter &rewriter) {
  auto insert = cast<tensor::InsertSliceOp>(op);
  auto pad = insert.getSource().getDefiningOp<tensor::PadOp>();
  Location location = op->getLoc();
  auto get = [&](OpFoldResult index) {
    return getValueOrCreateConstantIndexOp(rewriter, location, index);
  };
  SmallVector<OpFoldResult> offsets;
  for (auto [offset, low, stride] :
       llvm::zip(insert.getMixedOffsets(), pad.getMixedLowPad(),
                 insert.getMixedStrides())) {
    Value skipped =
        rewriter.createOrFold<arith::MulIOp>(location, get(low), get(stride));
    offsets.push_back(getAsOpFoldResult(
        rewriter.createOrFold<arith::AddIOp>(location, get(offset), skipped)));
  }
  rewriter.replaceOpWithNewOp<tensor::InsertSliceOp>(
      op, pad.getSource(), insert.getDest(), offsets,
      tensor::getMixedSizes(rewriter, location, pad.getSource()),
      insert.getMixedStrides());
  return success();
}

const Guard guards::padInsertedWithStride = {
    "tensor.insert_slice",
    "FoldInsertPadIntoFill",
    Fault::Kind::WrongValue,
    "it adds the low padding to the offset without multiplying by the stride",
    [](Operation *op) {
      auto insert = cast<tensor::InsertSliceOp>(op);
      auto pad = insert.getSource().getDefiningOp<tensor::PadOp>();
      if (!pad)
        return false;
      for (auto [low, stride] :
           llvm::zip(pad.getMixedLowPad(), insert.getMixedStrides()))
        if (!isZeroInteger(low) && !isOneInteger(stride))
          return true;
      return false;
    },
    insertWithoutPad};
