#include "dialect/evaluate/ops/Lane.h"
#include "dialect/evaluate/ops/OpTable.h"
#include "dialect/ir/Foreign.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/TypeUtilities.h"

using namespace mlir;

namespace tlsp::eval {

static const llvm::fltSemantics &getWorkingFormat(Type type) {
  const llvm::fltSemantics &own = cast<FloatType>(type).getFloatSemantics();
  return APFloat::semanticsHasInf(own) ? own : APFloat::IEEEquad();
}

static APFloat convert(APFloat value, const llvm::fltSemantics &format,
                       llvm::RoundingMode mode = APFloat::rmNearestTiesToEven) {
  bool losesInfo;
  value.convert(format, mode, &losesInfo);
  return value;
}

APFloat toFloat(const APInt &bits, Type type) {
  APFloat value(cast<FloatType>(type).getFloatSemantics(), bits);
  if (value.isNaN())
    return APFloat::semanticsHasInf(value.getSemantics())
               ? value.makeQuiet()
               : APFloat::getNaN(getWorkingFormat(type));
  return convert(value, getWorkingFormat(type));
}

double toDouble(APFloat value) {
  return convert(std::move(value), APFloat::IEEEdouble()).convertToDouble();
}

Scalar fromFloat(APFloat value, Type type, llvm::RoundingMode mode) {
  const llvm::fltSemantics &format = cast<FloatType>(type).getFloatSemantics();
  if (value.isFinite()
          ? (value.isZero() && !APFloat::semanticsHasZero(format)) ||
                (value.isNegative() && !APFloat::semanticsHasSignedRepr(format))
          : !APFloat::semanticsHasNaN(format))
    return Scalar::poison(APFloat::getSizeInBits(format));
  if (!value.isFinite() && !APFloat::semanticsHasInf(format))
    return APFloat::getNaN(format).bitcastToAPInt();
  return convert(std::move(value), format, mode).bitcastToAPInt();
}

Scalar fromInteger(const APInt &value, bool isSigned, Type floatType) {
  APFloat result(getWorkingFormat(floatType));
  result.convertFromAPInt(value, isSigned, APFloat::rmNearestTiesToEven);
  return fromFloat(result, floatType);
}

static Lane::Flags getFlags(Operation *op) {
  Lane::Flags flags = {.isExact = op->hasAttr("isExact")};
  if (auto wraps = dyn_cast<arith::ArithIntegerOverflowFlagsInterface>(op)) {
    flags.noSignedWrap = wraps.hasNoSignedWrap();
    flags.noUnsignedWrap = wraps.hasNoUnsignedWrap();
  }
  auto math = dyn_cast<arith::ArithFastMathInterface>(op);
  if (auto granted = math ? math.getFastMathFlagsAttr() : nullptr) {
    using enum arith::FastMathFlags;
    auto has = [&](arith::FastMathFlags any) {
      return bitEnumContainsAny(granted.getValue(), any);
    };
    flags.noNans = has(nnan);
    flags.noInfinities = has(ninf);
    flags.noSignedZeros = has(nsz);
    flags.approximates = has(afn | arcp);
    flags.fuses = has(reassoc | contract);
  }
  return flags;
}

static Type getNumberType(Type type) {
  type = getElementTypeOrSelf(type);
  if (!isa<IntegerType, IndexType, FloatType, ComplexType>(type))
    unsupported("cannot compute with " + spell(type));
  return type;
}

Lane::Lane(Operation *op, Machine &machine, unsigned result)
    : Lane(op, machine, op->getResultTypes()[result]) {
  this->result = result;
  types = llvm::map_to_vector<3>(op->getOperandTypes(), getNumberType);
}

Lane::Lane(Operation *op, Machine &machine, Type type)
    : op(op), types(2, getNumberType(type)), type(types[0]),
      width(machine.getWidth(type)), flags(getFlags(op)) {
  machine.hasComputed = true;
}

static bool isRuledOut(const Scalar &element, Type type, Lane::Flags flags) {
  if (auto complex = dyn_cast<ComplexType>(type))
    return llvm::any_of(llvm::seq(2), [&](int i) {
      return isRuledOut(element.getPart(i, element.bits.getBitWidth() / 2),
                        complex.getElementType(), flags);
    });
  if (!isa<FloatType>(type))
    return false;
  APFloat value = toFloat(element.bits, type);
  return (flags.noNans && value.isNaN()) ||
         (flags.noInfinities && value.isInfinity());
}

Scalar compute(const LaneFn &function, Lane &lane, ArrayRef<Scalar> in) {
  if (llvm::any_of(in, [](const Scalar &each) { return each.isPoison; }))
    return lane.poison();
  lane.in = in;
  Scalar result = function(lane);
  const Lane::Flags &flags = lane.flags;
  if (flags.noNans || flags.noInfinities) {
    result.isPoison |= isRuledOut(result, lane.type, flags);
    for (auto [element, type] : llvm::zip(in, lane.types))
      result.isPoison |= isRuledOut(element, type, flags);
  }
  result.isComputed = true;
  if (flags.fuses && llvm::any_of(in, [](auto &x) { return x.isComputed; }))
    return result.withSlack(Slack::Any);
  return result.withSlack(flags.approximates    ? Slack::Rounding
                          : flags.noSignedZeros ? Slack::SignOfZero
                                                : Slack::None);
}

Data mapElements(Frame &frame, Values operands, bool broadcasts,
                 std::function<Scalar(ArrayRef<Scalar>)> function) {
  std::optional<Index> shape;
  for (const Data &operand : operands) {
    if (operand.isScalar())
      continue;
    if (!shape)
      shape.emplace(operand.getShape());
    requireEqual(operand.getRank(), shape->size());
    for (auto [size, own] : llvm::zip(*shape, operand.getShape()))
      if (broadcasts && (size == 1 || own == 1))
        size *= own;
      else
        requireEqual(own, size);
  }
  auto element = [operands = std::move(operands),
                  function = std::move(function)](IndexRef index) {
    SmallVector<Scalar, 3> in;
    for (const Data &operand : operands) {
      Index own(index);
      for (auto [i, size] : llvm::zip(own, operand.getShape()))
        i = size == 1 ? 0 : i;
      in.push_back(operand.at(own));
    }
    return function(in);
  };
  return shape ? frame.makeTensor(*shape, std::move(element)) : element({});
}

Combiner getCombiner(const Twine &name, Type type, Frame &frame) {
  std::string full = name.str();
  if (full == "arith.assign")
    return [](const Scalar &, const Scalar &next) { return next; };
  if (full.ends_with("s") || full.ends_with("u"))
    full += "i";
  return [&function = OpTable::get().getLaneFn(full),
          lane = Lane(frame.machine.current, frame.machine, type)](
             const Scalar &a, const Scalar &b) mutable {
    return compute(function, lane, {a, b});
  };
}

Scalar getNeutral(StringRef name, Type type, Frame &frame) {
  name.consume_front("arith.");
  unsigned width = frame.machine.getWidth(type);
  bool isMax = name.starts_with("max"), isMin = name.starts_with("min");
  if (isa<FloatType>(type))
    return fromFloat(APFloat(name.ends_with("numf") ? NAN
                             : isMax                ? -INFINITY
                             : isMin                ? INFINITY
                                                    : float(name == "mulf")),
                     type);
  if ((isMax || isMin) && name[3] == 's')
    return isMax ? APInt::getSignedMinValue(width)
                 : APInt::getSignedMaxValue(width);
  return isMin || name == "andi" ? APInt::getAllOnes(width)
                                 : APInt(width, name == "muli");
}

} // namespace tlsp::eval
