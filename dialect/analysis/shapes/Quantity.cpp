#include "dialect/analysis/shapes/Quantity.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace tlsp;

static constexpr int64_t maxElements = 64;

bool tlsp::isNumber(Type type) {
  return isa<IndexType, IntegerType, shape::SizeType>(type);
}

bool tlsp::holdsNumbers(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (!tensor)
    return isa<tosa::shapeType, shape::ShapeType>(type);
  if (!isNumber(tensor.getElementType()))
    return false;
  if (!tensor.hasStaticShape())
    return tensor.getRank() == 1;
  return llvm::all_of(tensor.getShape(),
                      [](int64_t size) { return size <= maxElements; }) &&
         tensor.getRank() <= 4 && tensor.getNumElements() <= maxElements;
}

static bool hasNoSign(Type type) {
  return type.isUnsignedInteger() || type.isInteger(1);
}

Extent tlsp::getIntegerRange(Type type) {
  auto integer = dyn_cast<IntegerType>(getElementTypeOrSelf(type));
  if (!integer || integer.getWidth() == 0)
    return Extent::any();
  unsigned width = std::min(integer.getWidth(), 64u);
  if (hasNoSign(integer))
    return Extent::between(0, llvm::maxUIntN(std::min(width, 63u)));
  return Extent::between(llvm::minIntN(width), llvm::maxIntN(width));
}

Quantity Quantity::element(Value value, unsigned position) {
  return isNumber(value.getType()) ? index(value)
                                   : Quantity{value, Kind::Element, position};
}

static std::optional<int64_t> readConstant(Value value, unsigned position) {
  Attribute constant;
  if (!matchPattern(value, m_Constant(&constant)))
    return std::nullopt;
  APInt number;
  if (auto integer = dyn_cast<IntegerAttr>(constant))
    number = integer.getValue();
  else if (auto all = dyn_cast<DenseIntElementsAttr>(constant);
           all && position < all.size())
    number = all.getValues<APInt>()[position];
  else
    return std::nullopt;
  if (!hasNoSign(getElementTypeOrSelf(value)))
    return number.trySExtValue();
  return number.isIntN(63) ? std::optional<int64_t>(number.getZExtValue())
                           : std::nullopt;
}

std::optional<int64_t> Quantity::getWritten() const {
  if (kind == Kind::Index || kind == Kind::Element)
    return readConstant(value, dim);
  auto type = dyn_cast<ShapedType>(value.getType());
  if (!type || !type.hasRank())
    return std::nullopt;
  if (kind == Kind::Rank)
    return type.getRank();
  if (kind != Kind::Offset && dim >= type.getRank())
    return std::nullopt;
  int64_t written = ShapedType::kDynamic;
  if (kind == Kind::Size)
    written = type.getDimSize(dim);
  else if (std::optional<StridedLayout> layout = getLayout(type))
    written = kind == Kind::Offset ? layout->offset : layout->strides[dim];
  return ShapedType::isStatic(written) ? std::optional(written) : std::nullopt;
}

SmallVector<Quantity> tlsp::getQuantities(Value value, unsigned rank) {
  SmallVector<Quantity> quantities;
  for (unsigned dim : llvm::seq(rank))
    quantities.push_back(Quantity::size(value, dim));
  if (!isa<UnrankedMemRefType>(value.getType()) && !getLayout(value.getType()))
    return quantities;
  for (unsigned dim : llvm::seq(rank))
    quantities.push_back(Quantity::stride(value, dim));
  quantities.push_back(Quantity::offset(value));
  return quantities;
}

SmallVector<Quantity> tlsp::getOpenQuantities(Value value) {
  if (isNumber(value.getType()))
    return {Quantity::index(value)};
  SmallVector<Quantity> quantities;
  auto type = dyn_cast<ShapedType>(value.getType());
  if (!type || !type.hasRank())
    return quantities;
  for (unsigned dim : llvm::seq<unsigned>(type.getRank()))
    if (type.isDynamicDim(dim))
      quantities.push_back(Quantity::size(value, dim));
  if (quantities.empty() && holdsNumbers(type))
    for (unsigned position : llvm::seq<unsigned>(type.getNumElements()))
      quantities.push_back(Quantity::element(value, position));
  return quantities;
}
