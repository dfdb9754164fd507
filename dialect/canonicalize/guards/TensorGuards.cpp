#include "dialect/canonicalize/guards/Guards.h"
#include "dialect/canonicalize/guards/SizeGuards.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;
using namespace tlsp;

/// Upstream takes the operands of `output_shape` to be the `?`s of the type.
static bool misreadsOutputShape(tensor::ExpandShapeOp expand) {
  return tensor::canFoldIntoConsumerOp(
             expand.getSrc().getDefiningOp<tensor::CastOp>()) &&
         !llvm::equal(expand.getStaticOutputShape(),
                      expand.getResultType().getShape(),
                      [](int64_t size, int64_t typed) {
                        return ShapedType::isDynamic(size) ==
                               ShapedType::isDynamic(typed);
                      });
}

static bool hasTooFewSizes(tensor::ExpandShapeOp expand) {
  return expand.getOutputShape().size() <
         expand.getResultType().getNumDynamicDims();
}

/// Makes each group static whose sizes are constants that fit the cast's
/// source.
static LogicalResult expandCastSource(Operation *op,
                                      PatternRewriter &rewriter) {
  auto expand = cast<tensor::ExpandShapeOp>(op);
  Value source = expand.getSrc().getDefiningOp<tensor::CastOp>().getSource();
  SmallVector<OpFoldResult> sizes = expand.getMixedOutputShape();
  SmallVector<int64_t> input(expand.getSrcType().getShape());
  SmallVector<int64_t> output(expand.getResultType().getShape());
  for (auto [size, typed] : llvm::zip(sizes, output))
    if (ShapedType::isStatic(typed))
      size = rewriter.getIndexAttr(typed);
  for (auto [i, group] : llvm::enumerate(expand.getReassociationIndices())) {
    auto constants = getConstantIntValues(
        ArrayRef(sizes).slice(group.front(), group.size()));
    int64_t known = cast<ShapedType>(source.getType()).getDimSize(i);
    if (!constants || llvm::product_of(*constants) != known)
      continue;
    input[i] = known;
    for (auto [dimension, size] : llvm::zip(group, *constants))
      sizes[dimension] = rewriter.getIndexAttr(output[dimension] = size);
  }
  if (ArrayRef(input) == expand.getSrcType().getShape())
    return failure();
  Location location = op->getLoc();
  source = rewriter.createOrFold<tensor::CastOp>(
      location, expand.getSrcType().clone(input), source);
  Value expanded = tensor::ExpandShapeOp::create(
      rewriter, location, expand.getResultType().clone(output), source,
      expand.getReassociationIndices(), sizes);
  rewriter.replaceOpWithNewOp<tensor::CastOp>(op, expand.getType(), expanded);
  return success();
}

const Guard guards::expandReadsPastSizes = {
    "tensor.expand_shape",
    "ConvertToStaticExpandShape",
    Fault::Kind::Crash,
    "output_shape has a number where the result type has a `?`",
    [](Operation *op) {
      auto expand = cast<tensor::ExpandShapeOp>(op);
      return hasTooFewSizes(expand) && misreadsOutputShape(expand);
    },
    expandCastSource};

const Guard guards::expandMixesUpSizes = {
    "tensor.expand_shape",
    "ConvertToStaticExpandShape",
    Fault::Kind::WrongValue,
    "it gives the values in output_shape to the wrong dimensions",
    [](Operation *op) {
      auto expand = cast<tensor::ExpandShapeOp>(op);
      // A spare value after the last `?` does no harm.
      ArrayRef<int64_t> typed = expand.getResultType().getShape();
      bool isShifted = false;
      for (auto [size, type] :
           llvm::zip(expand.getStaticOutputShape(), typed)) {
        if (ShapedType::isDynamic(type) &&
            (isShifted || ShapedType::isStatic(size)))
          return misreadsOutputShape(expand);
        isShifted |= ShapedType::isDynamic(size) && ShapedType::isStatic(type);
      }
      return false;
    },
    expandCastSource};

static bool mayWrite(Operation &op) {
  auto effects = getEffectsRecursively(&op);
  return !effects || llvm::any_of(*effects, [](const auto &effect) {
    return isa<MemoryEffects::Write, MemoryEffects::Free>(effect.getEffect());
  });
}

/// Whether memory may change after `first` and before `later`, which it
/// dominates.
static bool mayWriteBetween(Operation *first, Operation *later) {
  Operation *last = first->getBlock()->findAncestorOpInBlock(*later);
  if (!last || !first->isBeforeInBlock(last))
    return true;
  return (last != later && mayWrite(*last)) ||
         std::any_of(std::next(first->getIterator()), last->getIterator(),
                     mayWrite);
}

/// Running the step does not show a write that a loop or a branch puts first.
const Guard guards::generateReadsMemory = {
    "tensor.extract", "ExtractFromTensorGenerate", Fault::Kind::WrongValue,
    "it moves a read of memory out of tensor.generate and past a write",
    [](Operation *op) {
      auto generate = op->getOperand(0).getDefiningOp<tensor::GenerateOp>();
      return generate && !isMemoryEffectFree(generate) &&
             mayWriteBetween(generate, op);
    }};

const Guard guards::elementIsNoNumber = {
    "tensor.from_elements", "fold", Fault::Kind::Crash,
    "it reads a constant such as poison as if it were a number",
    [](Operation *op) {
      return llvm::all_of(op->getOperands(), getConstant<Attribute>) &&
             llvm::any_of(op->getOperands(), [](Value element) {
               return !isa<IntegerAttr, FloatAttr, ArrayAttr>(
                   getConstant<Attribute>(element));
             });
    }};

/// Upstream folds the cast only once the pad has the type that it infers, which
/// never has an encoding.
const Guard guards::padInfersNoEncoding = {
    "tensor.pad",
    "FoldSourceTensorCast",
    Fault::Kind::DropsEncoding,
    "",
    [](Operation *op) {
      auto pad = cast<tensor::PadOp>(op);
      Value source = findMoreStaticSource(pad.getSource());
      ArrayRef<int64_t> shape = pad.getResultType().getShape();
      return source && pad.getResultType().getEncoding() &&
             tensor::PadOp::inferResultType(
                 cast<RankedTensorType>(source.getType()), pad.getStaticLow(),
                 pad.getStaticHigh(), shape)
                     .getShape() == shape;
    },
    [](Operation *op, PatternRewriter &rewriter) {
      Value source = findMoreStaticSource(op->getOperand(0));
      rewriter.modifyOpInPlace(op, [&] { op->setOperand(0, source); });
      return success();
    }};
