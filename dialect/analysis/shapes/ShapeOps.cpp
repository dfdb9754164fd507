#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "llvm/ADT/SmallBitVector.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

bool tlsp::isFunctionArgument(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  return argument && argument.getOwner()->getParent() &&
         argument.getOwner()->isEntryBlock() &&
         isa_and_nonnull<FunctionOpInterface>(
             argument.getOwner()->getParentOp());
}

bool tlsp::isHlo(Operation *op, StringRef name) {
  StringRef own = op->getName().getStringRef();
  return own.consume_front("stablehlo.") && own == name && op->isRegistered();
}

bool tlsp::isAlias(Operation *op) {
  return isShapeCast(op) ||
         isa<memref::MemorySpaceCastOp, memref::AssumeAlignmentOp>(op);
}

bool tlsp::keepsShape(Operation *op) {
  if (auto copy = dyn_cast<bufferization::AllocTensorOp>(op))
    return bool(copy.getCopy());
  return op->hasTrait<OpTrait::Elementwise>() ||
         op->hasTrait<OpTrait::SameOperandsAndResultShape>() ||
         isa<bufferization::ToTensorOp, bufferization::ToBufferOp,
             bufferization::CloneOp, tensor::BitcastOp>(op);
}

std::optional<MutableOperandRange> tlsp::getDynamicSizes(Operation *op) {
  if (keepsShape(op))
    return std::nullopt;
  return TypeSwitch<Operation *, std::optional<MutableOperandRange>>(op)
      .Case<tensor::EmptyOp, tensor::SplatOp, memref::AllocOp, memref::AllocaOp,
            bufferization::AllocTensorOp>(
          [](auto op) { return op.getDynamicSizesMutable(); })
      .Case([](tensor::GenerateOp op) { return op.getDynamicExtentsMutable(); })
      .Case([](memref::ViewOp op) { return op.getSizesMutable(); })
      .Case(
          [](memref::ReallocOp op) { return op.getDynamicResultSizeMutable(); })
      .Default(std::nullopt);
}

static SmallVector<unsigned> getUnsetBits(const llvm::SmallBitVector &bits) {
  return llvm::to_vector_of<unsigned>((~bits).set_bits());
}

std::optional<SmallVector<unsigned>> tlsp::getSliceDims(Operation *op) {
  return TypeSwitch<Operation *, std::optional<SmallVector<unsigned>>>(op)
      .Case<tensor::ExtractSliceOp, tensor::InsertSliceOp,
            tensor::ParallelInsertSliceOp, memref::SubViewOp>(
          [](auto op) { return getUnsetBits(op.getDroppedDims()); })
      .Case([](memref::ReinterpretCastOp op) {
        return llvm::to_vector(llvm::seq<unsigned>(op.getType().getRank()));
      })
      .Default(std::nullopt);
}
