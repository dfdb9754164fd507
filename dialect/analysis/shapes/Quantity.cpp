#include "dialect/analysis/shapes/Quantity.h"
#include "dialect/ir/ShapeTypes.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"

using namespace mlir;
using namespace tlsp;

std::optional<int64_t> Quantity::getWritten() const {
  if (kind == Kind::Index)
    return getConstantIntValue(value);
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
