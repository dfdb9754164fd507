// The arith, complex and affine dialects.

#include "dialect/canonicalize/guards/Guards.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/StringSwitch.h"

using namespace mlir;
using namespace tlsp;

static unsigned getWidth(Value value) {
  Type type = getElementTypeOrSelf(value);
  return type.isIndex() ? IndexType::kInternalStorageBitWidth
                        : type.getIntOrFloatBitWidth();
}

/// Whether `wide` was itself extended, in the same way, from `width` or less.
static bool fitsIn(Value wide, unsigned width, OperationName cast) {
  Operation *producer = wide.getDefiningOp();
  return producer && producer->getName() == cast &&
         getWidth(producer->getOperand(0)) <= width;
}

const Guard guards::indexCastTruncates = {
    "arith.index_cast", "IndexCastOfIndexCast|IndexCastUIOfIndexCastUI",
    Fault::Kind::WrongValue,
    "it removes a round trip through a narrower type, which truncates",
    [](Operation *op) {
      Operation *inner = op->getOperand(0).getDefiningOp();
      unsigned middle = getWidth(op->getOperand(0));
      return inner && inner->getName() == op->getName() &&
             middle < getWidth(op->getResult(0)) &&
             !fitsIn(inner->getOperand(0), middle, op->getName());
    }};

const Guard guards::conversionRoundsTwice = {
    "arith.truncf", "TruncFSIToFPToSIToFP|TruncFUIToFPToUIToFP",
    Fault::Kind::WrongValue, "it rounds once where the program rounds twice",
    [](Operation *op) {
      Operation *inner = op->getOperand(0).getDefiningOp();
      if (!hasName(inner, "arith.sitofp") && !hasName(inner, "arith.uitofp"))
        return false;
      auto middle = cast<FloatType>(getElementTypeOrSelf(op->getOperand(0)));
      auto target = cast<FloatType>(getElementTypeOrSelf(op->getResult(0)));
      int exactBits = middle.getFPMantissaWidth();
      return static_cast<int>(getWidth(inner->getOperand(0))) > exactBits &&
             APFloat::semanticsMaxExponent(target.getFloatSemantics()) >=
                 exactBits;
    }};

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

const Guard guards::complexInverseIsInexact = {
    "complex.add|complex.sub|complex.exp|complex.log", "fold",
    Fault::Kind::WrongValue,
    "it cancels two floating-point ops that do not undo each other",
    [](Operation *op) {
      StringRef inverse =
          llvm::StringSwitch<StringRef>(op->getName().stripDialect())
              .Case("add", "complex.sub")
              .Case("sub", "complex.add")
              .Case("exp", "complex.log")
              .Case("log", "complex.exp")
              .Default("");
      auto flags = op->getAttrOfType<arith::FastMathFlagsAttr>("fastmath");
      if (flags &&
          bitEnumContainsAny(flags.getValue(), arith::FastMathFlags::reassoc))
        return false;
      return llvm::none_of(op->getOperands(), getConstant<ArrayAttr>) &&
             llvm::any_of(op->getOperands(), [&](Value operand) {
               return getProducer(operand, inverse);
             });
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
