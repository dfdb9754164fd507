#include "dialect/analysis/shapes/Retyping.h"
#include "dialect/analysis/shapes/ShapeAnalysis.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "dialect/ir/QuickVerifier.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using namespace tlsp;

Retyping Retyping::unchanged(Operation *op) {
  return {llvm::to_vector(op->getOperandTypes()),
          llvm::to_vector<1>(op->getResultTypes())};
}

/// Its syntax may have room for only one shape, though its verifier would take
/// several.
static bool hasOneShape(Operation *op) {
  return keepsShape(op) || op->hasTrait<OpTrait::SameOperandsAndResultType>();
}

bool tlsp::canRetype(Operation *op) {
  if (op->hasTrait<OpTrait::IsTerminator>() || isAnyCast(op) ||
      isa<SymbolUserOpInterface, RegionBranchOpInterface, CallOpInterface>(op))
    return false;
  // A mask holds one op, and has no room for a cast back.
  if (op->getParentOp()->getName().getStringRef() == "vector.mask")
    return false;
  static constexpr StringLiteral known[] = {"affine", "arith", "bufferization",
                                            "linalg", "math",  "memref",
                                            "tensor", "tosa",  "vector"};
  if (llvm::is_contained(known, op->getName().getDialectNamespace()))
    return !op->getNumRegions() || isa<DestinationStyleOpInterface>(op) ||
           isa<tensor::PadOp, tensor::GenerateOp>(op);
  if (op->getName().getDialectNamespace() == "stablehlo")
    return op->isRegistered() && !isHlo(op, "while") && !isHlo(op, "if") &&
           !isHlo(op, "case") && !isHlo(op, "set_dimension_size") &&
           llvm::all_of(op->getResultTypes(), llvm::IsaPred<TensorType>);
  return keepsShape(op) && !op->getNumRegions();
}

namespace {

/// A list such as `[4, %n]`: an attribute, with an operand for each `?` in it.
struct MixedList {
  SmallVector<int64_t> numbers;
  SmallVector<Value> values;

  /// Takes the number of each operand that has one, where `isWanted`.
  MixedList(ArrayRef<int64_t> written, ValueRange operands,
            const DenseMap<Value, int64_t> &known,
            function_ref<bool(unsigned)> isWanted)
      : numbers(written) {
    auto operand = operands.begin();
    for (auto [position, number] : llvm::enumerate(numbers)) {
      if (ShapedType::isStatic(number))
        continue;
      Value value = *operand++;
      if (known.contains(value) && isWanted(position))
        number = known.at(value);
      else
        values.push_back(value);
    }
  }
};

} // namespace

/// For each dimension of a slice, the one that it has in the whole. MLIR's own
/// answer needs the types to agree with the sizes already.
static SmallVector<unsigned> matchSliceDims(ArrayRef<int64_t> sizes,
                                            ArrayRef<int64_t> slice) {
  SmallVector<unsigned> dims;
  for (auto [dim, size] : llvm::enumerate(sizes))
    if (dims.size() < slice.size() &&
        (size == slice[dims.size()] || ShapedType::isDynamic(size)))
      dims.push_back(dim);
  return dims;
}

template <typename SliceOp>
static void restateSizes(SliceOp op, Type slice,
                         const DenseMap<Value, int64_t> &known) {
  SmallVector<unsigned> dims =
      matchSliceDims(op.getStaticSizes(), cast<ShapedType>(slice).getShape());
  MixedList sizes(op.getStaticSizes(), op.getSizes(), known, [&](unsigned dim) {
    size_t position = llvm::find(dims, dim) - dims.begin();
    return position < dims.size() &&
           !cast<ShapedType>(slice).isDynamicDim(position);
  });
  op.setStaticSizes(sizes.numbers);
  op.getSizesMutable().assign(sizes.values);
}

template <typename ViewOp>
static void restateLayout(ViewOp op, const DenseMap<Value, int64_t> &known) {
  auto always = [](unsigned) { return true; };
  MixedList offsets(op.getStaticOffsets(), op.getOffsets(), known, always);
  op.setStaticOffsets(offsets.numbers);
  op.getOffsetsMutable().assign(offsets.values);
  MixedList strides(op.getStaticStrides(), op.getStrides(), known, always);
  op.setStaticStrides(strides.numbers);
  op.getStridesMutable().assign(strides.values);
}

template <typename ExpandOp>
static void restateOutputShape(ExpandOp op, ShapedType result) {
  SmallVector<int64_t> numbers;
  SmallVector<Value> values;
  for (auto [size, stated] :
       llvm::zip(op.getMixedOutputShape(), result.getShape()))
    if (ShapedType::isStatic(stated))
      numbers.push_back(stated);
    else
      dispatchIndexOpFoldResult(size, values, numbers);
  op.setStaticOutputShape(numbers);
  op.getOutputShapeMutable().assign(values);
}

static void dropStatedSizes(MutableOperandRange sizes, ShapedType before,
                            ShapedType after) {
  SmallVector<Value> kept;
  for (unsigned dim : llvm::seq<unsigned>(after.getRank()))
    if (after.isDynamicDim(dim))
      kept.push_back(sizes[before.getDynamicDimIndex(dim)].get());
  sizes.assign(kept);
}

void tlsp::applyRetyping(Operation *op, const Retyping &retyping) {
  DenseMap<Value, int64_t> known;
  for (auto [position, number] : retyping.numbers)
    known[op->getOperand(position)] = number;
  Type result = retyping.results.empty() ? Type() : retyping.results.front();
  if (auto sizes = getDynamicSizes(op))
    dropStatedSizes(*sizes, cast<ShapedType>(op->getResult(0).getType()),
                    cast<ShapedType>(result));
  TypeSwitch<Operation *>(op)
      .Case([&](tensor::ExtractSliceOp op) { restateSizes(op, result, known); })
      .Case<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(
          [&](auto op) { restateSizes(op, retyping.operands[0], known); })
      .Case<memref::SubViewOp, memref::ReinterpretCastOp>([&](auto op) {
        if (op.getType().getLayout() != cast<MemRefType>(result).getLayout())
          restateLayout(op, known);
        restateSizes(op, result, known);
      })
      .Case<tensor::ExpandShapeOp, memref::ExpandShapeOp>([&](auto op) {
        if (op.getResultType() != result)
          restateOutputShape(op, cast<ShapedType>(result));
      });
  for (auto [value, type] : llvm::zip(op->getResults(), retyping.results))
    value.setType(type);
}

/// Tries it on a copy, which stands beside `op` for a moment because verifiers
/// look at their surroundings.
static bool verifies(Operation *op, const Retyping &retyping) {
  for (auto [tight, loose] : llvm::zip(retyping.results, op->getResultTypes()))
    if (!tight || !refines(tight, loose))
      return false;
  if (llvm::equal(retyping.operands, op->getOperandTypes()) &&
      llvm::equal(retyping.results, op->getResultTypes()))
    return true;
  Block placeholders;
  OwningOpRef<Operation *> copy = OpBuilder(op).clone(*op);
  for (auto [operand, type] :
       llvm::zip(copy.get()->getOpOperands(), retyping.operands))
    if (operand.get().getType() != type)
      operand.set(placeholders.addArgument(type, op->getLoc()));
  applyRetyping(copy.get(), retyping);
  ScopedDiagnosticHandler quiet(op->getContext(), [](Diagnostic &) {});
  return succeeded(verifyAlone(copy.get()));
}

/// Gives all tensors and memrefs of `op` the shape that the operands share.
static std::optional<Retyping> shareShape(Operation *op, Retyping retyping) {
  Type shared;
  for (Type type : retyping.operands) {
    if (!isTensorOrMemRef(type))
      continue;
    auto shaped = cast<ShapedType>(type);
    if (!shaped.hasRank())
      return std::nullopt;
    Type none = NoneType::get(op->getContext());
    Type shape = RankedTensorType::get(shaped.getShape(), none);
    shared = shared ? generalize(shared, shape, UnrankedTensorType::get(none))
                    : shape;
  }
  auto shape = dyn_cast_or_null<RankedTensorType>(shared);
  if (!shape)
    return std::nullopt;
  for (Type &type : llvm::concat<Type>(retyping.operands, retyping.results))
    if (isTensorOrMemRef(type))
      type = withShape(type, shape.getShape());
  return retyping;
}

/// The one result type that `op`'s verifier works out from these operands, for
/// the ops where the analysis may spell it another way.
static Type deriveResult(Operation *op, ArrayRef<Type> operands, Type tight) {
  return TypeSwitch<Operation *, Type>(op)
      .Case([&](tensor::CollapseShapeOp op) {
        return withShape(op.getType(),
                         tensor::CollapseShapeOp::inferCollapsedType(
                             cast<RankedTensorType>(operands[0]),
                             op.getReassociationIndices())
                             .getShape());
      })
      .Case([&](memref::CollapseShapeOp op) -> Type {
        auto source = cast<MemRefType>(operands[0]);
        auto groups = op.getReassociationIndices();
        if (!memref::CollapseShapeOp::isGuaranteedCollapsible(source, groups))
          return tight;
        return memref::CollapseShapeOp::computeCollapsedType(source, groups);
      })
      .Case([&](memref::ExpandShapeOp op) {
        return memref::ExpandShapeOp::computeExpandedType(
                   cast<MemRefType>(operands[0]),
                   cast<ShapedType>(tight).getShape(),
                   op.getReassociationIndices())
            .value_or(MemRefType());
      })
      .Case([&](memref::MemorySpaceCastOp op) -> Type {
        auto source = dyn_cast<MemRefType>(operands[0]);
        if (!source)
          return tight;
        return MemRefType(MemRefType::Builder(source).setMemorySpace(
            op.getType().getMemorySpace()));
      })
      .Case([&](memref::AssumeAlignmentOp) { return operands[0]; })
      .Default(tight);
}

static Retyping tightenResults(ShapeAnalysis &analysis, Operation *op,
                               Retyping retyping) {
  auto writer = dyn_cast<DestinationStyleOpInterface>(op);
  for (auto [result, type] : llvm::zip(op->getResults(), retyping.results)) {
    if (!isTensorOrMemRef(type))
      continue;
    if (writer && result.getResultNumber() < writer.getNumDpsInits())
      type = retyping
                 .operands[writer.getTiedOpOperand(result)->getOperandNumber()];
    else
      type = deriveResult(op, retyping.operands, analysis.getTightType(result));
  }
  return retyping;
}

/// Takes the offered types one operand at a time, and keeps the results.
static Retyping takeWhatFits(Operation *op, const Retyping &offer) {
  Retyping taken = Retyping::unchanged(op);
  taken.numbers = offer.numbers;
  for (auto [type, offered] : llvm::zip(taken.operands, offer.operands))
    if (Type written = std::exchange(type, offered);
        written != offered && !verifies(op, taken))
      type = written;
  return taken;
}

static void findNumbers(ShapeAnalysis &analysis, Operation *op,
                        Retyping &retyping) {
  if (!isa<OffsetSizeAndStrideOpInterface>(op))
    return;
  for (OpOperand &operand : op->getOpOperands())
    if (operand.get().getType().isIndex())
      if (auto number = analysis.getNumber(Quantity::index(operand.get())))
        retyping.numbers.emplace_back(operand.getOperandNumber(), *number);
}

Retyping tlsp::findRetyping(ShapeAnalysis &analysis, Operation *op,
                            ArrayRef<Type> offered,
                            function_ref<bool(Value)> mayChange) {
  auto isAcceptable = [&](const Retyping &retyping) {
    for (auto [result, type] : llvm::zip(op->getResults(), retyping.results))
      if (type != result.getType() && !mayChange(result))
        return false;
    for (auto [taken, given, written] :
         llvm::zip(retyping.operands, offered, op->getOperandTypes()))
      if (!refines(given, taken) || !refines(taken, written))
        return false;
    return verifies(op, retyping);
  };
  Retyping offer = Retyping::unchanged(op);
  offer.operands.assign(offered);
  if (auto select = dyn_cast<arith::SelectOp>(op);
      select && isa<BaseMemRefType>(select.getType())) {
    offer.operands[1] = offer.operands[2] = offer.results[0] =
        generalize(offered[1], offered[2], select.getType());
    return isAcceptable(offer) ? offer : Retyping::unchanged(op);
  }
  if (hasOneShape(op) && !isAlias(op)) {
    std::optional<Retyping> shared = shareShape(op, offer);
    return shared && isAcceptable(*shared) ? *shared : Retyping::unchanged(op);
  }
  findNumbers(analysis, op, offer);
  if (Retyping tight = tightenResults(analysis, op, offer); isAcceptable(tight))
    return tight;
  return takeWhatFits(op, offer);
}
