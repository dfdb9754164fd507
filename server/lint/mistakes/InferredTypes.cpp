#include "server/lint/mistakes/InferredTypes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

namespace tlsp {
namespace {

using Types = SmallVector<Type>;
using Shape = SmallVector<int64_t>;

/// The ways to come to `rank` dims by leaving out some of size 1, and at last
/// the shape as it is.
SmallVector<Shape> dropUnitDims(ArrayRef<int64_t> sizes, size_t rank) {
  constexpr size_t maxShapes = 8;
  SmallVector<Shape> shapes = {Shape(sizes)};
  for (size_t left = sizes.size(); left > rank; --left) {
    SmallVector<Shape> shorter;
    for (const Shape &shape : shapes) {
      for (auto [dim, size] : llvm::enumerate(shape)) {
        Shape without = shape;
        without.erase(without.begin() + dim);
        if (size == 1 && shorter.size() < maxShapes &&
            !llvm::is_contained(shorter, without))
          shorter.push_back(without);
      }
    }
    shapes = std::move(shorter);
  }
  if (rank < sizes.size())
    shapes.emplace_back(sizes);
  return shapes;
}

bool hasRankOf(OffsetSizeAndStrideOpInterface slice, ShapedType source) {
  size_t rank = source.getRank();
  return slice.getStaticOffsets().size() == rank &&
         slice.getStaticSizes().size() == rank &&
         slice.getStaticStrides().size() == rank;
}

/// Whether the groups are the dims up to `rank`, in order.
bool covers(ArrayRef<ReassociationIndices> groups, int64_t rank) {
  int64_t next = 0;
  for (const ReassociationIndices &group : groups)
    for (int64_t dim : group)
      if (dim != next++)
        return false;
  return (next == rank || groups.empty()) &&
         llvm::none_of(groups, [](auto &group) { return group.empty(); });
}

Types inferForTensor(Operation *op, RankedTensorType source,
                     RankedTensorType written) {
  auto make = [&](ArrayRef<int64_t> shape) -> Type {
    return RankedTensorType::get(shape, source.getElementType(),
                                 written.getEncoding());
  };
  if (auto slice = dyn_cast<tensor::ExtractSliceOp>(op))
    return llvm::map_to_vector(
        dropUnitDims(slice.getStaticSizes(), written.getRank()), make);
  if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op))
    return {make(expand.getStaticOutputShape())};
  if (auto collapse = dyn_cast<tensor::CollapseShapeOp>(op);
      collapse && covers(collapse.getReassociationIndices(), source.getRank()))
    return {make(tensor::CollapseShapeOp::inferCollapsedType(
                     source, collapse.getReassociationIndices())
                     .getShape())};
  if (auto pad = dyn_cast<tensor::PadOp>(op)) {
    // Where the padding is dynamic, the written size stands.
    bool isSameRank = written.getRank() == source.getRank();
    if (RankedTensorType type = tensor::PadOp::inferResultType(
            source, pad.getStaticLow(), pad.getStaticHigh(),
            isSameRank ? written.getShape() : ArrayRef<int64_t>()))
      return {make(type.getShape())};
  }
  if (auto concat = dyn_cast<tensor::ConcatOp>(op);
      concat && concat.getDim() < uint64_t(source.getRank()) &&
      llvm::all_of(op->getOperandTypes(), [&](Type type) {
        auto tensor = dyn_cast<RankedTensorType>(type);
        return tensor && tensor.getRank() == source.getRank();
      })) {
    Shape shape(source.getShape());
    SaturatedInteger sum = SaturatedInteger::wrap(0);
    for (Type type : op->getOperandTypes())
      sum = sum + SaturatedInteger::wrap(
                      cast<ShapedType>(type).getDimSize(concat.getDim()));
    shape[concat.getDim()] = sum.asInteger();
    return {make(shape)};
  }
  return {};
}

Types inferForMemRef(Operation *op, MemRefType source, MemRefType written) {
  if (!source.isStrided())
    return {};
  if (auto view = dyn_cast<memref::SubViewOp>(op);
      view && hasRankOf(view, source))
    return llvm::map_to_vector(
        dropUnitDims(view.getStaticSizes(), written.getRank()),
        [&](const Shape &shape) -> Type {
          return memref::SubViewOp::inferRankReducedResultType(
              shape, source, view.getStaticOffsets(), view.getStaticSizes(),
              view.getStaticStrides());
        });
  if (auto expand = dyn_cast<memref::ExpandShapeOp>(op)) {
    auto groups = expand.getReassociationIndices();
    if (int64_t(groups.size()) == source.getRank() &&
        covers(groups, expand.getStaticOutputShape().size()))
      return {memref::ExpandShapeOp::computeExpandedType(
                  source, expand.getStaticOutputShape(), groups)
                  .value_or(MemRefType())};
  }
  if (auto collapse = dyn_cast<memref::CollapseShapeOp>(op)) {
    auto groups = collapse.getReassociationIndices();
    // MLIR has no answer for dims that cannot be contiguous.
    if (covers(groups, source.getRank()) &&
        (memref::CollapseShapeOp::isGuaranteedCollapsible(source, groups) ||
         llvm::is_contained(source.getStridesAndOffset().first,
                            ShapedType::kDynamic) ||
         !source.hasStaticShape()))
      return {memref::CollapseShapeOp::computeCollapsedType(source, groups)};
  }
  return {};
}

/// TOSA's inference takes any second operand of these ops for a `!tosa.shape`,
/// and asks for as much memory as its bytes tell.
bool lacksTosaShape(Operation *op) {
  StringRef name = op->getName().getStringRef();
  return name.consume_front("tosa.") &&
         (name == "pad" || name == "reshape" || name == "slice" ||
          name == "tile") &&
         (op->getNumOperands() < 2 ||
          op->getOperand(1).getType().getDialect().getNamespace() != "tosa");
}

Types askInterfaces(Operation *op) {
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(op))
    return llvm::to_vector(writer.getDpsInits().getTypes());
  MLIRContext *context = op->getContext();
  Types types;
  SmallVector<ShapedTypeComponents> parts;
  auto written = dyn_cast<TensorType>(op->getResultTypes().front());
  if (auto shaped = dyn_cast<InferShapedTypeOpInterface>(op)) {
    if (written &&
        succeeded(shaped.inferReturnTypeComponents(
            context, std::nullopt, op->getOperands(), op->getAttrDictionary(),
            op->getPropertiesStorage(), op->getRegions(), parts)) &&
        parts.size() == 1 && parts[0].hasRank()) {
      Type element = parts[0].getElementType();
      types.push_back(written.cloneWith(
          parts[0].getDims(), element ? element : written.getElementType()));
    }
  } else if (auto typed = dyn_cast<InferTypeOpInterface>(op);
             typed && failed(typed.inferReturnTypes(context, std::nullopt,
                                                    op->getOperands(),
                                                    op->getRawDictionaryAttrs(),
                                                    op->getPropertiesStorage(),
                                                    op->getRegions(), types))) {
    types.clear();
  }
  return types;
}

} // namespace

Types inferResultTypes(Operation *op) {
  if (op->getNumResults() != 1 || op->getNumOperands() == 0 ||
      lacksTosaShape(op))
    return {};
  ScopedDiagnosticHandler silence(op->getContext(), [](Diagnostic &) {});
  Type source = op->getOperandTypes().front();
  Type written = op->getResultTypes().front();
  Types types;
  if (isa<RankedTensorType>(source) && isa<RankedTensorType>(written))
    types = inferForTensor(op, cast<RankedTensorType>(source),
                           cast<RankedTensorType>(written));
  else if (isa<MemRefType>(source) && isa<MemRefType>(written))
    types =
        inferForMemRef(op, cast<MemRefType>(source), cast<MemRefType>(written));
  if (types.empty())
    types = askInterfaces(op);
  llvm::erase_if(types, [&](Type type) { return !type || type == written; });
  return types;
}

} // namespace tlsp
