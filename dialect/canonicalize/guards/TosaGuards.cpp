#include "dialect/canonicalize/guards/Guards.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/APSInt.h"

using namespace mlir;
using namespace tlsp;

template <typename AttrT>
static AttrT getSplat(Value value) {
  auto splat = getConstant<SplatElementsAttr>(value);
  return splat ? dyn_cast<AttrT>(splat.getSplatValue<Attribute>()) : AttrT();
}

static LogicalResult replaceWithSplat(Operation *op, Attribute element,
                                      PatternRewriter &rewriter) {
  auto type = cast<ShapedType>(op->getResultTypes()[0]);
  if (!type.hasStaticShape())
    return failure();
  rewriter.replaceOp(op, op->getDialect()->materializeConstant(
                             rewriter, DenseElementsAttr::get(type, element),
                             type, op->getLoc()));
  return success();
}

static bool zeroMayNotAbsorb(Value zero, Value other) {
  auto constant = getSplat<FloatAttr>(zero);
  auto factor = getSplat<FloatAttr>(other);
  return constant && constant.getValue().isZero() &&
         !(factor && factor.getValue().isFinite() &&
           !factor.getValue().isNegative());
}

const Guard guards::tosaFloatTimesZero = {
    "tosa.mul",
    "fold",
    Fault::Kind::WrongValue,
    "it takes any float times zero for zero, but NaN or infinity gives NaN",
    [](Operation *op) {
      return zeroMayNotAbsorb(op->getOperand(0), op->getOperand(1)) ||
             zeroMayNotAbsorb(op->getOperand(1), op->getOperand(0));
    },
    [](Operation *op, PatternRewriter &rewriter) {
      auto left = getSplat<FloatAttr>(op->getOperand(0));
      auto right = getSplat<FloatAttr>(op->getOperand(1));
      if (!left || !right)
        return failure();
      return replaceWithSplat(
          op,
          FloatAttr::get(left.getType(), left.getValue() * right.getValue()),
          rewriter);
    }};

/// The product of two splats in the result's width; null if that is no wider.
static IntegerAttr multiplyWide(Operation *op) {
  auto left = getSplat<IntegerAttr>(op->getOperand(0));
  auto right = getSplat<IntegerAttr>(op->getOperand(1));
  auto type = dyn_cast<IntegerType>(getElementTypeOrSelf(op->getResult(0)));
  if (!left || !right || !type ||
      left.getValue().getBitWidth() >= type.getWidth())
    return {};
  return IntegerAttr::get(type, left.getValue().sext(type.getWidth()) *
                                    right.getValue().sext(type.getWidth()));
}

const Guard guards::tosaProductWidens = {
    "tosa.mul",
    "fold",
    Fault::Kind::WrongValue,
    "it multiplies in the width of the operands, not of the result",
    [](Operation *op) {
      IntegerAttr product = multiplyWide(op);
      return product && product.getValue().getActiveBits() >
                            getElementTypeOrSelf(op->getOperand(0))
                                .getIntOrFloatBitWidth();
    },
    [](Operation *op, PatternRewriter &rewriter) {
      return replaceWithSplat(op, multiplyWide(op), rewriter);
    }};

const Guard guards::tosaFloatToBool = {
    "tosa.cast",
    "fold",
    Fault::Kind::WrongValue,
    "it rounds a float to a bool, where every nonzero value is true",
    [](Operation *op) {
      auto value = getSplat<FloatAttr>(op->getOperand(0));
      if (!value || !getElementTypeOrSelf(op->getResult(0)).isInteger(1))
        return false;
      APSInt stock(1, /*isUnsigned=*/false);
      bool isExact = false;
      value.getValue().convertToInteger(stock, APFloat::rmNearestTiesToEven,
                                        &isExact);
      return stock.isZero() != value.getValue().isZero();
    },
    [](Operation *op, PatternRewriter &rewriter) {
      return replaceWithSplat(op, rewriter.getBoolAttr(true), rewriter);
    }};

const Guard guards::tosaBoolToFloat = {
    "tosa.cast",
    "fold",
    Fault::Kind::WrongValue,
    "it converts true to -1.0 instead of 1.0",
    [](Operation *op) {
      auto value = getSplat<BoolAttr>(op->getOperand(0));
      return value && value.getValue() &&
             isa<FloatType>(getElementTypeOrSelf(op->getResult(0)));
    },
    [](Operation *op, PatternRewriter &rewriter) {
      Type type = getElementTypeOrSelf(op->getResult(0));
      return replaceWithSplat(op, FloatAttr::get(type, 1.0), rewriter);
    }};

const Guard guards::tosaShiftIsResource = {
    "tosa.mul", "fold", Fault::Kind::Crash,
    "it reads a shift that is a dense_resource", [](Operation *op) {
      return op->getNumOperands() == 3 &&
             getElementTypeOrSelf(op->getResult(0)).isInteger(32) &&
             getConstant<DenseResourceElementsAttr>(op->getOperand(2));
    }};

const Guard guards::tosaSlicesResource = {
    "tosa.slice", "fold", Fault::Kind::Crash,
    "it reads one element of a dense_resource", [](Operation *op) {
      auto type = cast<ShapedType>(op->getResultTypes()[0]);
      return type.hasStaticShape() && type.getNumElements() == 1 &&
             type != op->getOperand(0).getType() &&
             getConstant<DenseResourceElementsAttr>(op->getOperand(0));
    }};
