#include "dialect/analysis/shapes/ops/OpRules.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Traits.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace tlsp;

Quantity tlsp::getQuantity(const Size::Term &leaf) {
  return leaf.kind == Size::Kind::Dim
             ? Quantity::size(leaf.value, leaf.number)
             : Quantity::element(leaf.value, leaf.number);
}

bool tlsp::isAllRanked(Operation *op) {
  auto isUnranked = llvm::IsaPred<UnrankedTensorType, UnrankedMemRefType>;
  return llvm::none_of(op->getOperandTypes(), isUnranked) &&
         llvm::none_of(op->getResultTypes(), isUnranked);
}

SmallVector<Quantity> tlsp::alignDims(ValueRange operands, Value result,
                                      unsigned dim) {
  SmallVector<Quantity> dims;
  for (Value operand : operands) {
    if (!isa<RankedTensorType>(operand.getType()) ||
        !isa<RankedTensorType>(result.getType()))
      return {};
    if (int64_t own = dim + getRank(operand) - getRank(result); own >= 0)
      dims.push_back(Quantity::size(operand, own));
  }
  return dims;
}

SmallVector<Quantity> tlsp::getBroadcastDims(Operation *op, unsigned dim) {
  if (op->getName().getStringRef() == "tosa.mul")
    return alignDims(op->getOperands().take_front(2), op->getResult(0), dim);
  // TOSA's `negate` has the trait, and operands that are zero points.
  if (!op->hasTrait<OpTrait::ResultsBroadcastableShape>() ||
      op->getName().getStringRef() == "tosa.negate" || op->getNumResults() != 1)
    return {};
  return alignDims(op->getOperands(), op->getResult(0), dim);
}

void tlsp::stateSameShape(Value a, Value b, SizeListener &listener) {
  for (int64_t dim : llvm::seq(std::min(getRank(a), getRank(b))))
    listener.equal(Size::dim(a, dim), Size::dim(b, dim));
}

void tlsp::stateConcatenation(Operation *op, int64_t along,
                              SizeListener &listener) {
  Value result = op->getResult(0);
  for (int64_t dim : llvm::seq(getRank(result))) {
    Size total = 0;
    for (Value input : op->getOperands())
      if (dim == along)
        total = std::move(total) + Size::dim(input, dim);
      else
        listener.equal(Size::dim(result, dim), Size::dim(input, dim));
    if (dim == along)
      listener.equal(Size::dim(result, dim), total);
  }
}

static Size toSize(OpFoldResult index) {
  if (auto value = dyn_cast<Value>(index))
    return Size::element(value, 0);
  return *getConstantIntValue(index);
}

static void stateOneShape(Operation *op, SizeListener &listener) {
  Value first;
  for (Value value : llvm::concat<Value>(op->getResults(), op->getOperands())) {
    if (!isTensorOrMemRef(value.getType()))
      continue;
    if (first)
      stateSameShape(first, value, listener);
    else
      first = value;
  }
}

/// All dims that one loop runs along have one size.
static void stateLoops(IndexingMapOpInterface op, SizeListener &listener) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  if (maps.size() != op->getNumOperands())
    return;
  llvm::SmallDenseMap<unsigned, SmallVector<Size, 3>, 8> loops;
  for (auto [operand, map] : llvm::zip(op->getOperands(), maps))
    for (auto [dim, index] : llvm::enumerate(map.getResults())) {
      auto loop = dyn_cast<AffineDimExpr>(index);
      if (!loop || !isTensorOrMemRef(operand.getType()))
        continue;
      SmallVector<Size, 3> &sizes = loops[loop.getPosition()];
      Size own = Size::dim(operand, dim);
      // Each pair, as the first may be one of which nothing is known.
      for (const Size &earlier : ArrayRef(sizes).take_front(8))
        listener.equal(earlier, own);
      sizes.push_back(own);
    }
}

template <typename ExpandOp>
static void stateExpansion(ExpandOp op, SizeListener &listener) {
  SmallVector<OpFoldResult> sizes = op.getMixedOutputShape();
  for (auto [dim, group] : llvm::enumerate(op.getReassociationIndices())) {
    Size product = toSize(sizes[group.front()]);
    for (int64_t member : llvm::drop_begin(group))
      product = std::move(product) * toSize(sizes[member]);
    listener.equal(Size::dim(op.getSrc(), dim), product);
  }
}

static void statePadding(tensor::PadOp op, SizeListener &listener) {
  for (auto [dim, low, high] :
       llvm::enumerate(op.getMixedLowPad(), op.getMixedHighPad()))
    listener.equal(Size::dim(op, dim),
                   Size::dim(op.getSource(), dim) + toSize(low) + toSize(high));
}

static void stateInsertion(OffsetSizeAndStrideOpInterface op,
                           SizeListener &listener) {
  SmallVector<OpFoldResult> sizes = op.getMixedSizes();
  SmallVector<unsigned> dims = *getSliceDims(op);
  for (auto [own, dim] : llvm::enumerate(dims))
    listener.equal(Size::dim(op->getOperand(0), own), toSize(sizes[dim]));
}

/// A dim that is not tiled only moves.
template <typename PackOp>
static void stateUntiledDims(PackOp op, Value plain, Value packed,
                             SizeListener &listener) {
  ArrayRef<int64_t> order = op.getOuterDimsPerm();
  for (int64_t outer : llvm::seq(getRank(plain)))
    if (int64_t dim = order.empty() ? outer : order[outer];
        !llvm::is_contained(op.getInnerDimsPos(), dim))
      listener.equal(Size::dim(packed, outer), Size::dim(plain, dim));
}

static void stateUpstreamRules(Operation *op, SizeListener &listener) {
  TypeSwitch<Operation *>(op)
      .Case([&](IndexingMapOpInterface op) { stateLoops(op, listener); })
      .Case<linalg::SoftmaxOp, bufferization::MaterializeInDestinationOp,
            memref::CopyOp>([&](auto) {
        stateSameShape(op->getOperand(0), op->getOperand(1), listener);
      })
      .Case([&](linalg::PackOp op) {
        stateUntiledDims(op, op.getSource(), op.getDest(), listener);
      })
      .Case([&](linalg::UnPackOp op) {
        stateUntiledDims(op, op.getDest(), op.getSource(), listener);
      })
      .Case([&](tensor::ConcatOp op) {
        stateConcatenation(op, op.getDim(), listener);
      })
      .Case([&](tensor::PadOp op) { statePadding(op, listener); })
      .Case<tensor::ExpandShapeOp, memref::ExpandShapeOp>(
          [&](auto op) { stateExpansion(op, listener); })
      .Case<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(
          [&](auto op) { stateInsertion(op, listener); })
      .Case<tensor::ReshapeOp, memref::ReshapeOp>([&](auto) {
        Value result = op->getResult(0);
        for (int64_t dim : llvm::seq(getRank(result)))
          listener.equal(Size::dim(result, dim),
                         Size::element(op->getOperand(1), dim));
        listener.sameCount(result, op->getOperand(0));
      });
}

/// StableHLO's specification omits this op, but it is to become a `slice`.
static void stateSliceBounds(Operation *op, SizeListener &listener) {
  Value whole = op->getOperand(0);
  for (int64_t dim : llvm::seq(getRank(whole))) {
    Size limit = Size::element(op->getOperand(2), dim);
    listener.atMost(Size::element(op->getOperand(1), dim), limit);
    listener.atMost(limit, Size::dim(whole, dim));
  }
}

void tlsp::stateRules(Operation *op, SizeListener &listener) {
  if (isHlo(op, "real_dynamic_slice") && isAllRanked(op))
    stateSliceBounds(op, listener);
  if (isHlo(op, "custom_call"))
    return stateCustomCallRules(op, listener);
  if (hlo::stateSizeRules(op, listener) || !isAllRanked(op))
    return;
  // With one condition it picks a whole value, whatever the other's shape.
  if (auto select = dyn_cast<SelectLikeOpInterface>(op);
      select && !isa<ShapedType>(select.getCondition().getType()))
    return;
  if (keepsShape(op))
    stateOneShape(op, listener);
  else if (op->getName().getDialectNamespace() == "tosa")
    stateTosaRules(op, listener);
  else
    stateUpstreamRules(op, listener);
}
