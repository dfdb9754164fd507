// The arith and affine dialects.

#include "dialect/canonicalize/guards/Guards.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;
using namespace tlsp;

const Guard guards::targetLacksInfinity = {
    "arith.truncf", "fold", Fault::Kind::WrongValue,
    "it turns infinity or NaN into a number of a type that has neither",
    [](Operation *op) {
      auto target = cast<FloatType>(getElementTypeOrSelf(op->getResult(0)));
      if (APFloat::semanticsHasNaN(target.getFloatSemantics()))
        return false;
      auto isSpecial = [](const APFloat &value) { return !value.isFinite(); };
      if (auto scalar = getConstant<FloatAttr>(op->getOperand(0)))
        return isSpecial(scalar.getValue());
      auto dense = getConstant<DenseFPElementsAttr>(op->getOperand(0));
      return dense && (dense.isSplat() ? isSpecial(*dense.begin())
                                       : llvm::any_of(dense, isSpecial));
    }};

const Guard guards::extendedSumOfPoison = {
    "arith.addui_extended", "fold", Fault::Kind::Crash,
    "it reads poison as if it were a number", [](Operation *op) {
      return !matchPattern(op->getOperand(1), m_Zero()) &&
             llvm::any_of(op->getOperands(), [](Value operand) {
               return getProducer(operand, "ub.poison");
             });
    }};

const Guard guards::predicateIsConstant = {
    "arith.cmpf", "CmpFIntToFPConst", Fault::Kind::Crash,
    "it has no case for a predicate that is always true or false",
    [](Operation *op) {
      arith::CmpFPredicate predicate = cast<arith::CmpFOp>(op).getPredicate();
      return (predicate == arith::CmpFPredicate::AlwaysTrue ||
              predicate == arith::CmpFPredicate::AlwaysFalse) &&
             getConstant<FloatAttr>(op->getOperand(1)) &&
             isa_and_present<arith::SIToFPOp, arith::UIToFPOp>(
                 op->getOperand(0).getDefiningOp());
    }};

/// Evaluates what it can of `expr`, and notes a division that traps.
static std::optional<APInt> evaluate(AffineExpr expr, ValueRange operands,
                                     unsigned dims, bool &traps) {
  if (auto constant = dyn_cast<AffineConstantExpr>(expr))
    return APInt(64, constant.getValue(), /*isSigned=*/true);
  auto binary = dyn_cast<AffineBinaryOpExpr>(expr);
  if (!binary) {
    auto dim = dyn_cast<AffineDimExpr>(expr);
    auto value = getConstant<IntegerAttr>(
        operands[dim ? dim.getPosition()
                     : dims + cast<AffineSymbolExpr>(expr).getPosition()]);
    return value ? std::optional(value.getValue()) : std::nullopt;
  }
  auto left = evaluate(binary.getLHS(), operands, dims, traps);
  auto right = evaluate(binary.getRHS(), operands, dims, traps);
  if (!left || !right)
    return std::nullopt;
  if (expr.getKind() == AffineExprKind::Add)
    return *left + *right;
  if (expr.getKind() == AffineExprKind::Mul)
    return *left * *right;
  traps |= expr.getKind() != AffineExprKind::Mod && left->isMinSignedValue() &&
           right->isAllOnes();
  return std::nullopt;
}

const Guard guards::affineDivisionOverflows = {
    "affine.apply|affine.min|affine.max", "", Fault::Kind::Crash,
    "it divides the least integer by -1", [](Operation *op) {
      AffineMap map = op->getAttrOfType<AffineMapAttr>("map").getValue();
      bool traps = false;
      if (llvm::any_of(op->getOperands(), getConstant<IntegerAttr>))
        for (AffineExpr expr : map.getResults())
          evaluate(expr, op->getOperands(), map.getNumDims(), traps);
      return traps;
    }};
