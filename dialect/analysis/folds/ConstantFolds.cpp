#include "dialect/analysis/folds/ConstantFolds.h"
#include "dialect/evaluate/ValueChecker.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/CommonFolders.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;
using llvm::RoundingMode;

/// Larger constants are weights: nobody wants them decoded, or written twice.
static constexpr int64_t maxDenseElements = 4096;
/// A sparse constant or a resource has no text for most of its elements.
static constexpr int64_t maxUnwrittenElements = 16;

static bool isSmall(Attribute constant) {
  auto elements = dyn_cast<ElementsAttr>(constant);
  if (!elements || isa<SplatElementsAttr>(constant))
    return true;
  return elements.getNumElements() <= (isa<DenseElementsAttr>(constant)
                                           ? maxDenseElements
                                           : maxUnwrittenElements);
}

template <typename ResultAttr, typename Calculate>
static Attribute mapFloats(Attribute operand, Type type, Calculate calculate) {
  if (!operand)
    return {};
  return constFoldUnaryOpConditional<FloatAttr, APFloat, ub::PoisonAttr,
                                     ResultAttr>(operand, type, calculate);
}

template <typename ResultAttr, typename Calculate>
static Attribute zipFloats(ArrayRef<Attribute> operands, Type type,
                           Calculate calculate) {
  return constFoldBinaryOpConditional<FloatAttr, APFloat, ub::PoisonAttr,
                                      ResultAttr>(operands, type, calculate);
}

/// Whether the flags of `op` make its result poison on meeting `value`.
static bool isRuledOut(Operation *op, const APFloat &value) {
  auto fast = dyn_cast<arith::ArithFastMathInterface>(op);
  arith::FastMathFlagsAttr flags = fast ? fast.getFastMathFlagsAttr() : nullptr;
  auto has = [&](arith::FastMathFlags flag) {
    return flags && arith::bitEnumContainsAll(flags.getValue(), flag);
  };
  return (value.isNaN() && has(arith::FastMathFlags::nnan)) ||
         (value.isInfinity() && has(arith::FastMathFlags::ninf));
}

static Attribute foldComparison(arith::CmpFOp op,
                                ArrayRef<Attribute> operands) {
  return zipFloats<IntegerAttr>(
      operands, op.getType(),
      [&](const APFloat &a, const APFloat &b) -> std::optional<APInt> {
        if (isRuledOut(op, a) || isRuledOut(op, b))
          return std::nullopt;
        return APInt(1, arith::applyCmpPredicate(op.getPredicate(), a, b));
      });
}

static Attribute foldClass(Operation *op, Attribute operand,
                           bool (APFloat::*isMember)() const) {
  return mapFloats<IntegerAttr>(
      operand, op->getResult(0).getType(),
      [&](const APFloat &value) -> std::optional<APInt> {
        if (isRuledOut(op, value))
          return std::nullopt;
        return APInt(1, (value.*isMember)());
      });
}

/// Nothing where the target format has no such value, and so the result is up
/// to the lowering: small formats lack infinities, NaNs, signs or even zero.
static std::optional<APFloat>
convert(APFloat value, const llvm::fltSemantics &to, RoundingMode mode) {
  bool hasInfinity = APFloat::semanticsHasInf(to);
  if ((value.isNaN() && !APFloat::semanticsHasNaN(to)) ||
      (value.isInfinity() && !hasInfinity) ||
      (value.isNegative() && !APFloat::semanticsHasSignedRepr(to)) ||
      (value.isZero() && !APFloat::semanticsHasZero(to)))
    return std::nullopt;
  if (value.isNaN() &&
      (!hasInfinity || !APFloat::semanticsHasInf(value.getSemantics())))
    return APFloat::getNaN(to, value.isNegative());
  bool isInexact = false;
  APFloat::opStatus status = value.convert(to, mode, &isInexact);
  if (!hasInfinity && (status & APFloat::opOverflow))
    return std::nullopt;
  // A bare exponent is cut off by some lowerings and rounded by others.
  if (isInexact && APFloat::semanticsPrecision(to) == 1)
    return std::nullopt;
  return value;
}

static RoundingMode getRoundingMode(Operation *op) {
  auto rounding = dyn_cast<arith::ArithRoundingModeInterface>(op);
  arith::RoundingModeAttr mode =
      rounding ? rounding.getRoundingModeAttr() : nullptr;
  switch (mode ? mode.getValue() : arith::RoundingMode::to_nearest_even) {
  case arith::RoundingMode::downward:
    return RoundingMode::TowardNegative;
  case arith::RoundingMode::upward:
    return RoundingMode::TowardPositive;
  case arith::RoundingMode::toward_zero:
    return RoundingMode::TowardZero;
  case arith::RoundingMode::to_nearest_away:
    return RoundingMode::NearestTiesToAway;
  default:
    return RoundingMode::NearestTiesToEven;
  }
}

static Attribute foldResize(Operation *op, Attribute operand, Type type,
                            bool mustBeExact = false) {
  const llvm::fltSemantics &to =
      cast<FloatType>(getElementTypeOrSelf(type)).getFloatSemantics();
  RoundingMode mode = getRoundingMode(op);
  return mapFloats<FloatAttr>(
      operand, type, [&](const APFloat &value) -> std::optional<APFloat> {
        std::optional<APFloat> result = convert(value, to, mode);
        if (!result || isRuledOut(op, value) || isRuledOut(op, *result))
          return std::nullopt;
        if (mustBeExact && !value.isNaN() &&
            convert(*result, value.getSemantics(), mode) != value)
          return std::nullopt;
        return result;
      });
}

static Type withElement(Type type, Type element) {
  auto shaped = dyn_cast<ShapedType>(type);
  return shaped ? shaped.clone(element) : element;
}

/// The scale is a power of two. The op multiplies or divides by it in the wider
/// of its input's and its result's types.
static Attribute foldScaling(Operation *op, ArrayRef<Attribute> operands) {
  bool widens = isa<arith::ScalingExtFOp>(op);
  Type type = op->getResult(0).getType();
  Type wide = widens ? type : op->getOperand(0).getType();
  Type exponent = withElement(type, Float8E8M0FNUType::get(op->getContext()));
  Attribute scale = foldResize(op, foldResize(op, operands[1], exponent), wide,
                               /*mustBeExact=*/true);
  Attribute input = foldResize(op, operands[0], wide, /*mustBeExact=*/true);
  Attribute scaled = zipFloats<FloatAttr>(
      {input, scale}, wide,
      [&](const APFloat &a, const APFloat &b) -> std::optional<APFloat> {
        if (!APFloat::semanticsHasInf(a.getSemantics()))
          return std::nullopt;
        return widens ? a * b : a / b;
      });
  return foldResize(op, scaled, type);
}

static Attribute foldBitcast(tensor::BitcastOp op, Attribute operand) {
  auto dense = dyn_cast<DenseIntOrFPElementsAttr>(operand);
  auto type = cast<ShapedType>(op.getType());
  if (!dense || dense.getType().clone(type.getElementType()) != type)
    return {};
  return dense.bitcast(type.getElementType());
}

static bool hasOwnFold(Operation *op) {
  return isa<arith::CmpFOp, arith::ExtFOp, arith::TruncFOp,
             arith::ScalingExtFOp, arith::ScalingTruncFOp, math::IsNaNOp,
             math::IsInfOp, math::IsFiniteOp, math::IsNormalOp,
             tensor::BitcastOp>(op);
}

static bool canBeConstant(Type type) {
  auto shaped = dyn_cast<ShapedType>(type);
  return !shaped || (shaped.hasStaticShape() && !isa<BaseMemRefType>(type));
}

static bool canFold(Operation *op, ArrayRef<Attribute> operands) {
  return op->getNumResults() == 1 &&
         canBeConstant(op->getResult(0).getType()) &&
         llvm::all_of(op->getOperandTypes(), canBeConstant) &&
         llvm::all_of(operands, [](Attribute operand) {
           return operand && isSmall(operand);
         });
}

Attribute tlsp::foldTypeChanging(Operation *op, ArrayRef<Attribute> operands) {
  if (!hasOwnFold(op) || !canFold(op, operands))
    return {};
  Attribute first = operands.front();
  return TypeSwitch<Operation *, Attribute>(op)
      .Case([&](arith::CmpFOp op) { return foldComparison(op, operands); })
      .Case<arith::ExtFOp, arith::TruncFOp>(
          [&](auto op) { return foldResize(op, first, op.getType()); })
      .Case<arith::ScalingExtFOp, arith::ScalingTruncFOp>(
          [&](auto op) { return foldScaling(op, operands); })
      .Case(
          [&](math::IsNaNOp) { return foldClass(op, first, &APFloat::isNaN); })
      .Case([&](math::IsInfOp) {
        return foldClass(op, first, &APFloat::isInfinity);
      })
      .Case([&](math::IsFiniteOp) {
        return foldClass(op, first, &APFloat::isFinite);
      })
      .Case([&](math::IsNormalOp) {
        return foldClass(op, first, &APFloat::isNormal);
      })
      .Case([&](tensor::BitcastOp op) { return foldBitcast(op, first); })
      .Default(Attribute());
}

/// MLIR's own fold of an op that computes element by element, or picks an
/// element. Others can crash or grow, and need the guarded canonicalizer.
static Attribute foldUpstream(Operation *op, ArrayRef<Attribute> operands) {
  if (!isa_and_nonnull<arith::ArithDialect, math::MathDialect>(
          op->getDialect()) &&
      !isa<tensor::ExtractOp>(op))
    return {};
  if (!canFold(op, operands))
    return {};
  // A fold may change its op.
  OwningOpRef<Operation *> copy = op->clone();
  SmallVector<OpFoldResult> results;
  if (failed(copy.get()->fold(operands, results)) || results.empty())
    return {};
  if (auto constant = dyn_cast<Attribute>(results.front())) {
    auto typed = dyn_cast<TypedAttr>(constant);
    return !typed || typed.getType() == op->getResult(0).getType() ? constant
                                                                   : nullptr;
  }
  for (auto [operand, constant] : llvm::zip(op->getOperands(), operands))
    if (operand == cast<Value>(results.front()))
      return constant;
  return {};
}

llvm::MapVector<Value, tlsp::OwnConstant>
tlsp::findOwnConstants(Operation *root,
                       function_ref<Attribute(Value)> getKnown) {
  llvm::MapVector<Value, OwnConstant> constants;
  auto isOwn = [&](Value value) { return constants.contains(value); };
  root->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (!hasOwnFold(op) &&
        (constants.empty() || llvm::none_of(op->getOperands(), isOwn)))
      return;
    SmallVector<Attribute> operands;
    for (Value operand : op->getOperands()) {
      Attribute &constant =
          operands.emplace_back(constants.lookup(operand).constant);
      if (!constant && !matchPattern(operand, m_Constant(&constant)))
        constant = getKnown(operand);
      if (!constant)
        return;
    }
    if (op->getNumResults() != 1 || getKnown(op->getResult(0)))
      return;
    Attribute constant = hasOwnFold(op) ? foldTypeChanging(op, operands)
                                        : foldUpstream(op, operands);
    if (!constant)
      return;
    eval::Judgement judgement =
        eval::ValueChecker().checkFold(op, operands, constant);
    if (judgement.verdict != eval::Verdict::Changed)
      constants[op->getResult(0)] = {constant, std::move(judgement.reason)};
  });
  return constants;
}
