// Slices, reshapes, maps and loop bounds, which several dialects share.

#ifndef TENSOR_LSP_DIALECT_EVALUATE_OPS_ADDRESSING_H
#define TENSOR_LSP_DIALECT_EVALUATE_OPS_ADDRESSING_H

#include "dialect/evaluate/Machine.h"
#include "mlir/IR/AffineMap.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

namespace tlsp::eval {

/// The part of a shape that an op's offsets, sizes and strides select.
struct Slice {
  /// `part` is the type of the part, which may lack unit dimensions.
  Slice(mlir::OffsetSizeAndStrideOpInterface op, mlir::ShapedType part,
        IndexRef whole, Frame &frame);
  /// With strides of 1, in the last dimensions of the whole.
  Slice(IndexRef offsets, IndexRef part, IndexRef whole);

  /// Drops what belongs to the dimensions that the part lacks.
  Index reduce(IndexRef perDimension) const;
  Data extract(Data whole, Frame &frame) const;
  Data insert(Data part, Data whole, Frame &frame) const;

  Index offsets, sizes, strides;
  /// The dimensions of the whole that the part has.
  Index kept;

private:
  void requireInside(IndexRef whole) const;
};

/// The elements in the same row-major order.
Data reshape(Data source, IndexRef shape, Frame &frame);
/// Dimension `i` of the result is `permutation[i]` of the source.
Data transpose(Data source, IndexRef permutation, Frame &frame);
Data concatenate(Values parts, int64_t dimension, Frame &frame);
/// The elements of a tensor of integers.
Index readInts(const Data &data, Frame &frame);

Index gather(IndexRef source, IndexRef positions);
/// The sizes that remain when each group of dimensions becomes one.
Index collapse(IndexRef shape,
               llvm::ArrayRef<llvm::SmallVector<int64_t, 2>> groups);

/// `operands` are the dimensions, then the symbols.
int64_t applyExpr(mlir::AffineExpr expr, unsigned dims, IndexRef operands);
Index applyMap(mlir::AffineMap map, IndexRef operands);
/// The sizes of the loops that index these shapes through these maps.
Index inferTrips(llvm::ArrayRef<mlir::AffineMap> maps,
                 llvm::ArrayRef<Data> operands);

/// A buffer without contents, with the layout of a memref type. An offset or a
/// stride that the type leaves open is chosen, and must be `least` or more.
View layOut(IndexRef shape, mlir::Type type,
            llvm::function_ref<int64_t(int64_t least)> chooseDynamic);
/// For the result of `op`.
View allocate(mlir::Operation *op, IndexRef shape, Frame &frame);
void release(const View &view);
void copyElements(const Data &source, const View &target, Frame &frame);

/// A vector from its bits, or the other way round, as an element of a memref.
Data unpackElement(const Scalar &element, mlir::Type type, Frame &frame);
Scalar packElement(const Data &data);
/// The mask of the vector.mask around `op`, or else true.
Data getMaskAround(mlir::Operation *op, Frame &frame);
inline bool isSet(const Data &mask, IndexRef index) {
  return !mask.at(index).getDefined().isZero();
}
/// Of the lanes that follow `start` in the last dimensions of a memref.
Data loadVector(mlir::Value base, IndexRef start, mlir::Type type,
                Frame &frame);
void storeVector(mlir::Value vector, mlir::Value base, IndexRef start,
                 Frame &frame);

/// The values that one induction variable takes.
struct LoopRange {
  LoopRange(llvm::APInt lower, const llvm::APInt &upper, llvm::APInt step,
            bool isUnsigned = false);
  llvm::APInt at(int64_t trip) const { return lower + step * uint64_t(trip); }

  llvm::APInt lower, step;
  int64_t trips;
};
using LoopRanges = llvm::SmallVector<LoopRange, 2>;

/// For the first arguments of a loop of that dialect; empty for another op.
LoopRanges getScfRanges(mlir::Operation *op, Frame &frame);
LoopRanges getAffineRanges(mlir::Operation *op, Frame &frame);
/// Gives `body` the induction variables of each iteration.
void runLoops(const LoopRanges &ranges, Frame &frame,
              llvm::function_ref<void(Values)> body);
bool isAffineConditionTrue(mlir::Operation *branch, Frame &frame);

} // namespace tlsp::eval

#endif
