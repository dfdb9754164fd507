// TOSA's elementwise ops and reductions. They go by name, because the dialect's
// header is slow to compile.

#include "dialect/evaluate/ops/Addressing.h"
#include "dialect/evaluate/ops/OpTable.h"
#include "dialect/evaluate/ops/TosaOps.h"
#include "dialect/ir/Foreign.h"
#include "llvm/ADT/APSInt.h"
#include <cmath>

using namespace mlir;

namespace tlsp::eval {
namespace {

using X = const Lane &;
/// Holds any product of two elements and its rounding.
constexpr unsigned wideBits = 132;

bool isUnsigned(Type type) {
  return type.isUnsignedInteger() || type.isInteger(1);
}

APInt widen(X x, unsigned i) {
  return isUnsigned(x.types[i]) ? x[i].zextOrTrunc(wideBits)
                                : x[i].sextOrTrunc(wideBits);
}

APInt saturate(const APInt &wide, unsigned width, bool asUnsigned) {
  if (!asUnsigned)
    return wide.truncSSat(width);
  return wide.isNegative() ? APInt::getZero(width) : wide.truncUSat(width);
}

APInt shiftRounding(const APInt &wide, unsigned shift) {
  return shift ? (wide + APInt::getOneBitSet(wideBits, shift - 1)).ashr(shift)
               : wide;
}

bool isLess(X x, unsigned a, unsigned b) {
  return x.isFloat() ? x.real(a) < x.real(b) : widen(x, a).slt(widen(x, b));
}

bool isEqual(X x) {
  return x.isFloat() ? x.real(0) == x.real(1) : x[0] == x[1];
}

Scalar pick(X x, bool greatest) {
  if (!x.isFloat())
    return x[isLess(x, 0, 1) == greatest];
  APFloat a = x.real(0), b = x.real(1);
  if (a.isNaN() || b.isNaN())
    return x[a.isNaN() == hasMode(x.op, "nan_mode", "IGNORE")];
  return Scalar(x[isLess(x, 0, 1) == greatest])
      .withSlack(a.isZero() && b.isZero() ? Slack::SignOfZero : Slack::None);
}

Scalar clamp(X x) {
  auto getBound = [&](StringRef name) -> Scalar {
    Attribute bound = x.op->getAttr(name);
    if (auto real = dyn_cast<FloatAttr>(bound))
      return x.round(real.getValue());
    return cast<IntegerAttr>(bound).getValue().sextOrTrunc(x.width);
  };
  Scalar in[] = {x.in[0], getBound("min_val"), getBound("max_val")};
  Lane bounded = x;
  bounded.in = in;
  bounded.types.assign(3, x.type);
  if (x.isFloat() && x.real(0).isNaN())
    return in[hasMode(x.op, "nan_mode", "IGNORE")];
  return in[isLess(bounded, 0, 1)   ? 1
            : isLess(bounded, 2, 0) ? 2
                                    : 0]
      .withSlack(x.isFloat() && x.real(0).isZero() ? Slack::SignOfZero
                                                   : Slack::None);
}

Scalar convert(X x) {
  if (x.type.isInteger(1))
    return fromBool(x.isFloat() ? !x.real(0).isZero() : !x[0].isZero());
  if (isa<FloatType>(x.type))
    return x.isFloat() ? x.round(x.real(0))
                       : fromInteger(widen(x, 0), true, x.type);
  if (!x.isFloat())
    return widen(x, 0).sextOrTrunc(x.width);
  APSInt result(x.width, isUnsigned(x.type));
  bool isExact;
  x.real(0).convertToInteger(result, APFloat::rmNearestTiesToEven, &isExact);
  return x.poisonIf(x.real(0).isNaN(), result);
}

Scalar multiply(X x) {
  if (x.isFloat())
    return x.round(x.real(0) * x.real(1));
  APInt product = widen(x, 0) * widen(x, 1);
  if (x.in.size() < 3 || x[2].isZero())
    return product.sextOrTrunc(x.width);
  if (x[2].ugt(63) || !x.types[0].isInteger(32))
    return x.poison();
  product = shiftRounding(product, x[2].getZExtValue());
  return x.poisonIf(!product.isSignedIntN(x.width), product.trunc(x.width));
}

Scalar shiftRight(X x) {
  if (x[1].uge(x.width))
    return x.poison();
  bool rounds = x.op->getAttrOfType<BoolAttr>("round").getValue();
  return rounds ? shiftRounding(x[0].sextOrTrunc(wideBits), x[1].getZExtValue())
                      .sextOrTrunc(x.width)
                : x[0].ashr(x[1]);
}

APInt applyScale(Operation *op, APInt value, const APInt &multiplier,
                 const APInt &shift) {
  require(shift.uge(2) && shift.ule(62), "the shift is not between 2 and 62");
  int64_t extra = shift.ugt(31) && hasMode(op, "rounding_mode", "DOUBLE_ROUND")
                      ? (value.isNegative() ? -1 : 1) * (int64_t(1) << 30)
                      : 0;
  return shiftRounding(value * multiplier.sext(wideBits) +
                           APInt(wideBits, extra, /*isSigned=*/true),
                       shift.getZExtValue());
}

Data rescale(Operation *op, Frame &frame) {
  Values in = frame[op->getOperands()];
  Lane lane(op, frame.machine);
  auto has = [&](StringRef flag) {
    return op->getAttrOfType<BoolAttr>(flag).getValue();
  };
  return frame.makeTensor(
      in[0].getShape(),
      [=, width = lane.width, fromUnsigned = has("input_unsigned"),
       toUnsigned = has("output_unsigned"),
       perChannel = has("per_channel")](IndexRef index) -> Scalar {
        auto extend = [](const Scalar &x, bool asUnsigned) {
          return asUnsigned ? x.bits.zext(wideBits) : x.bits.sext(wideBits);
        };
        Scalar value = in[0].at(index);
        if (value.isPoison)
          return Scalar::poison(width);
        int64_t channel = perChannel && !index.empty() ? index.back() : 0;
        APInt scaled = applyScale(op,
                                  extend(value, fromUnsigned) -
                                      extend(in[3].atPosition(0), fromUnsigned),
                                  in[1].atPosition(channel).bits,
                                  in[2].atPosition(channel).bits);
        return saturate(scaled + extend(in[4].atPosition(0), toUnsigned), width,
                        toUnsigned);
      });
}

Data lookUp(Operation *op, Frame &frame) {
  return mapElements(
      frame, {frame[op->getOperand(0)]}, /*broadcasts=*/false,
      [table = frame[op->getOperand(1)],
       width = Lane(op, frame.machine).width](ArrayRef<Scalar> in) -> Scalar {
        int64_t value = in[0].getDefined().sextOrTrunc(64).getSExtValue();
        auto get = [&](int64_t i) {
          return table.atPosition(i).bits.sextOrTrunc(width);
        };
        if (in[0].bits.getBitWidth() == 8)
          return get(value + 128);
        int64_t step = (value >> 7) + 256;
        return get(step) * 128 + (get(step + 1) - get(step)) * (value & 127);
      });
}

/// The last operands, which are zero points or a shift, hold one element each.
void addWithScalars(OpTable &table, StringRef name, unsigned tensors,
                    LaneFn function) {
  table.add(name, [=](Operation *op, Frame &frame) {
    Values in = frame[op->getOperands()];
    for (Data &operand : llvm::drop_begin(in, tensors))
      operand = operand.atPosition(0);
    return mapElements(
        frame, in, /*broadcasts=*/true,
        [=, lane = Lane(op, frame.machine)](ArrayRef<Scalar> in) mutable {
          return compute(function, lane, in);
        });
  });
}

void addReduction(OpTable &table, StringRef name, StringRef step) {
  table.add(name, [=](Operation *op, Frame &frame) {
    Data source = frame[op->getOperand(0)];
    int64_t axis = getNumber(op, "axis"), length = source.getSize(axis);
    Index shape(source.getShape());
    shape[axis] = 1;
    require(length, "the reduced dimension is empty");
    return frame.makeTensor(
        shape, [=, &machine = frame.machine,
                combine = getCombiner(step, op->getResultTypes()[0], frame)](
                   IndexRef index) {
          Scalar sum = source.at(index);
          Index own(index);
          machine.iterate(length - 1, [&](IndexRef i) {
            own[axis] = i[0] + 1;
            sum = combine(sum, source.at(own));
          });
          // A sum starts from zero, in an order that is left open.
          return sum.withSlack(step == "tosa.add" ? Slack::SignOfZero
                                                  : Slack::None);
        });
  });
}

} // namespace

bool hasMode(Operation *op, StringRef name, StringRef mode) {
  Attribute value = op->getAttr(name);
  return value && StringRef(spell(value)).contains(mode);
}

void addTosaElementwiseOps(OpTable &table) {
  auto map = [&](StringRef name, LaneFn function) {
    table.map(("tosa." + name).str(), std::move(function), /*broadcasts=*/true);
  };
  struct Borrowed {
    const char *name, *forIntegers, *forFloats;
  };
  constexpr Borrowed borrowed[] = {{"add", "arith.addi", "arith.addf"},
                                   {"sub", "arith.subi", "arith.subf"},
                                   {"abs", "math.absi", "math.absf"},
                                   {"clz", "math.ctlz", ""},
                                   {"bitwise_and", "arith.andi", ""},
                                   {"logical_and", "arith.andi", ""},
                                   {"bitwise_or", "arith.ori", ""},
                                   {"logical_or", "arith.ori", ""},
                                   {"bitwise_xor", "arith.xori", ""},
                                   {"logical_xor", "arith.xori", ""},
                                   {"logical_left_shift", "arith.shli", ""},
                                   {"logical_right_shift", "arith.shrui", ""},
                                   {"ceil", "", "math.ceil"},
                                   {"floor", "", "math.floor"},
                                   {"cos", "", "math.cos"},
                                   {"sin", "", "math.sin"},
                                   {"erf", "", "math.erf"},
                                   {"exp", "", "math.exp"},
                                   {"log", "", "math.log"},
                                   {"tanh", "", "math.tanh"},
                                   {"rsqrt", "", "math.rsqrt"},
                                   {"pow", "", "math.powf"},
                                   {"product", "arith.muli", "arith.mulf"}};
  for (Borrowed each : borrowed)
    map(each.name, [each](X x) {
      StringRef name = x.isFloat() ? each.forFloats : each.forIntegers;
      if (name.empty() || x.types.front() != x.type || x.types.back() != x.type)
        unsupported("cannot evaluate this op on " + spell(x.types[0]));
      return OpTable::get().getLaneFn(name)(x);
    });
  auto mapFloats = [&](StringRef name, double (*function)(double)) {
    map(name, [=](X x) {
      if (!x.isFloat() || !isa<FloatType>(x.type))
        unsupported("cannot evaluate this op on " + spell(x.types[0]));
      return x.approximate(function(x.number(0)));
    });
  };
  mapFloats("reciprocal", [](double value) { return 1 / value; });
  mapFloats("sigmoid", [](double value) { return 1 / (1 + std::exp(-value)); });
  map("intdiv", [](X x) {
    require(!x[1].isZero(), "division by zero");
    APInt quotient = widen(x, 0).sdiv(widen(x, 1));
    return x.poisonIf(!isUnsigned(x.type) && !quotient.isSignedIntN(x.width),
                      quotient.sextOrTrunc(x.width));
  });
  map("bitwise_not", [](X x) { return ~x[0]; });
  map("logical_not", [](X x) { return ~x[0]; });
  map("arithmetic_right_shift", shiftRight);
  map("equal", [](X x) { return fromBool(isEqual(x)); });
  map("greater", [](X x) { return fromBool(isLess(x, 1, 0)); });
  map("greater_equal",
      [](X x) { return fromBool(isLess(x, 1, 0) || isEqual(x)); });
  map("maximum", [](X x) { return pick(x, true); });
  map("minimum", [](X x) { return pick(x, false); });
  map("clamp", clamp);
  map("cast", convert);
  map("apply_scale", [](X x) {
    return applyScale(x.op, widen(x, 0), x[1], x[2]).trunc(x.width);
  });
  addWithScalars(table, "tosa.mul", 2, multiply);
  addWithScalars(table, "tosa.negate", 1, [](X x) -> Scalar {
    if (x.isFloat())
      return x.round(-x.real(0));
    APInt negated = widen(x, 1) - widen(x, 0) + widen(x, 2);
    return x.poisonIf(x.width >= 32 && !negated.isSignedIntN(x.width),
                      saturate(negated, x.width, isUnsigned(x.type)));
  });
  table.add("tosa.select", [](Operation *op, Frame &frame) {
    frame.machine.hasComputed = true;
    return mapElements(frame, frame[op->getOperands()], /*broadcasts=*/true,
                       select);
  });
  table.add("tosa.rescale", &rescale);
  table.add("tosa.table", &lookUp);
  addReduction(table, "tosa.reduce_all", "tosa.logical_and");
  addReduction(table, "tosa.reduce_any", "tosa.logical_or");
  addReduction(table, "tosa.reduce_max", "tosa.maximum");
  addReduction(table, "tosa.reduce_min", "tosa.minimum");
  addReduction(table, "tosa.reduce_product", "tosa.product");
  addReduction(table, "tosa.reduce_sum", "tosa.add");
}

} // namespace tlsp::eval
