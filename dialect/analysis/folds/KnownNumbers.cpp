#include "dialect/analysis/folds/KnownNumbers.h"
#include "dialect/analysis/folds/HloFolds.h"
#include "dialect/analysis/shapes/ShapeAnalysis.h"
#include "dialect/analysis/shapes/ShapeOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace mlir;
using namespace tlsp;

TypedAttr tlsp::findKnownNumbers(ShapeAnalysis &analysis, Value value) {
  Type type = value.getType();
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (auto shape = dyn_cast<tosa::shapeType>(type))
    tensor = RankedTensorType::get({shape.getRank()},
                                   IndexType::get(type.getContext()));
  Type element = tensor ? tensor.getElementType() : type;
  if (!element.isIntOrIndex() ||
      (tensor && (!tensor.hasStaticShape() || !holdsNumbers(type))) ||
      (element.isInteger() && !element.isSignlessInteger() &&
       !isAmongHlo(value)))
    return {};
  unsigned width = element.isIndex() ? 64 : element.getIntOrFloatBitWidth();
  SmallVector<APInt> numbers;
  for (int64_t position : llvm::seq(tensor ? tensor.getNumElements() : 1)) {
    std::optional<int64_t> number =
        analysis.getFormula(Quantity::element(value, position))->getConstant();
    if (!number || !getIntegerRange(element).contains(*number))
      return {};
    numbers.push_back(APInt(64, *number, /*isSigned=*/true).sextOrTrunc(width));
  }
  if (tensor)
    return DenseElementsAttr::get(tensor, numbers);
  return IntegerAttr::get(element, numbers.front());
}

Value tlsp::buildNumbers(OpBuilder &builder, Value value, TypedAttr numbers) {
  Type type = value.getType();
  Location location = value.getLoc();
  if (isAmongHlo(value))
    return buildHlo(builder, location, "constant", type, {},
                    {{"value", numbers}})
        ->getResult(0);
  if (isa<tosa::shapeType>(type))
    return tosa::ConstShapeOp::create(builder, location, type,
                                      cast<DenseIntElementsAttr>(numbers));
  if (Operation *producer = value.getDefiningOp();
      producer && isa_and_nonnull<tosa::TosaDialect>(producer->getDialect()))
    return tosa::ConstOp::create(builder, location, type,
                                 cast<ElementsAttr>(numbers));
  builder.getContext()->loadDialect<arith::ArithDialect>();
  return arith::ConstantOp::create(builder, location, numbers);
}
