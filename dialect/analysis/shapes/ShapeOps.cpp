#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/ir/ShapeTypes.h"
#include "dialect/ir/StandIn.h"
#include "dialect/stablehlo/StablehloDialect.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"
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

bool tlsp::isAmongHlo(Value value) {
  constexpr unsigned maxSeen = 16;
  auto isOfHlo = [](Operation *op) {
    return op && op->getName().getDialectNamespace() == "stablehlo";
  };
  if (!hlo::isTensorOf(value.getType(), hlo::AnyElement))
    return false;
  if (isOfHlo(value.getDefiningOp()) || llvm::any_of(value.getUsers(), isOfHlo))
    return true;
  unsigned seen = 0;
  for (Operation &op : *value.getParentBlock())
    if (isOfHlo(&op) || ++seen == maxSeen)
      return isOfHlo(&op);
  return false;
}

/// Null if the region does not end as it should.
static OpOperand *getReturned(Region &region, unsigned number) {
  if (!region.hasOneBlock() || region.front().empty())
    return nullptr;
  Operation &end = region.front().back();
  return !tlsp::isStandIn(&end) && number < end.getNumOperands()
             ? &end.getOpOperand(number)
             : nullptr;
}

SmallVector<OpOperand *, 2> tlsp::findRegionSources(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  Operation *op =
      argument ? argument.getOwner()->getParentOp() : value.getDefiningOp();
  unsigned number = argument ? argument.getArgNumber()
                             : cast<OpResult>(value).getResultNumber();
  auto getOperand = [&](unsigned index) {
    return index < op->getNumOperands() ? &op->getOpOperand(index) : nullptr;
  };
  StringRef name = op->getName().getStringRef();
  SmallVector<OpOperand *, 2> sources;
  if (isHlo(op, "while") || name == "tosa.while_loop")
    sources = {getOperand(number), getReturned(op->getRegion(1), number)};
  else if (argument && name == "tosa.cond_if")
    sources = {getOperand(number + 1)};
  else if (!argument &&
           (isHlo(op, "if") || isHlo(op, "case") || name == "tosa.cond_if"))
    for (Region &region : op->getRegions())
      sources.push_back(getReturned(region, number));
  if (llvm::is_contained(sources, nullptr))
    sources.clear();
  return sources;
}

bool tlsp::isAnyCast(Operation *op) {
  return isShapeCast(op) || (op && isHlo(op, "convert") &&
                             getElementTypeOrSelf(op->getOperand(0)) ==
                                 getElementTypeOrSelf(op->getResult(0)));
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
