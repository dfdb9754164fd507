#include "dialect/evaluate/ops/OpTable.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/APSInt.h"

using namespace mlir;

namespace tlsp::eval {

using Checked = APInt (APInt::*)(const APInt &, bool &) const;

static Scalar wrap(const Lane &x, Checked asSigned, Checked asUnsigned) {
  bool signedWrap, unsignedWrap;
  APInt result = (x[0].*asSigned)(x[1], signedWrap);
  (void)(x[0].*asUnsigned)(x[1], unsignedWrap);
  return x.poisonIf((signedWrap && x.flags.noSignedWrap) ||
                        (unsignedWrap && x.flags.noUnsignedWrap),
                    result);
}

static const APInt &getDivisor(const Lane &x) {
  require(!x[1].isZero(), "division by zero");
  return x[1];
}

static LaneFn divide(bool isSigned, APInt::Rounding rounding) {
  return [=](const Lane &x) {
    require(!isSigned || !x[0].isMinSignedValue() || !x[1].isAllOnes(),
            "signed division overflows");
    APInt quotient =
        isSigned ? llvm::APIntOps::RoundingSDiv(x[0], getDivisor(x), rounding)
                 : llvm::APIntOps::RoundingUDiv(x[0], getDivisor(x), rounding);
    return x.poisonIf(x.flags.isExact && quotient * x[1] != x[0], quotient);
  };
}

static Scalar shiftRight(const Lane &x, const APInt &result) {
  return x.poisonIf(x[1].uge(x.width) ||
                        (x.flags.isExact && result.shl(x[1]) != x[0]),
                    result);
}

Scalar compareIntegers(const Lane &x, unsigned predicate) {
  const APInt &a = x[0], &b = x[1];
  bool answers[] = {a == b,   a != b,   a.slt(b), a.sle(b), a.sgt(b),
                    a.sge(b), a.ult(b), a.ule(b), a.ugt(b), a.uge(b)};
  return fromBool(answers[predicate]);
}

Scalar select(ArrayRef<Scalar> in) {
  Scalar chosen = in[in[0].bits.isZero() ? 2 : 1];
  chosen.isPoison |= in[0].isPoison;
  return chosen;
}

static Scalar compareFloats(const Lane &x) {
  StringRef name = stringifyEnum(cast<arith::CmpFOp>(x.op).getPredicate());
  APFloat a = x.real(0), b = x.real(1);
  if (name == "true" || name == "false")
    return fromBool(name == "true");
  if (a.isNaN() || b.isNaN())
    return fromBool(name.starts_with("u"));
  name = name.drop_front();
  return fromBool(name == "rd" || (name == "ne" && a != b) ||
                  (name.starts_with("l") && a < b) ||
                  (name.starts_with("g") && a > b) ||
                  (llvm::is_contained({"eq", "le", "ge"}, name) && a == b));
}

static LaneFn pickNumber(APFloat (*pick)(const APFloat &, const APFloat &)) {
  return [=](const Lane &x) {
    APFloat a = x.real(0), b = x.real(1);
    return x.round(a.isNaN()   ? b
                   : b.isNaN() ? a
                               : pick(a, b))
        .withSlack(a.isZero() && b.isZero() ? Slack::SignOfZero : Slack::None);
  };
}

static llvm::RoundingMode getRoundingMode(Operation *op) {
  using enum llvm::RoundingMode;
  constexpr llvm::RoundingMode modes[] = {NearestTiesToEven, TowardNegative,
                                          TowardPositive, TowardZero,
                                          NearestTiesToAway};
  auto mode = op->getAttrOfType<IntegerAttr>("roundingmode");
  return modes[mode ? mode.getInt() : 0];
}

static LaneFn toInteger(bool isUnsigned) {
  return [=](const Lane &x) {
    APSInt result(x.width, isUnsigned);
    bool isExact;
    auto status =
        x.real(0).convertToInteger(result, APFloat::rmTowardZero, &isExact);
    return x.poisonIf(status & APFloat::opInvalidOp, result);
  };
}

/// The scale counts as a power of two, in the wider of the two types.
static Scalar scale(const Lane &x, bool divides) {
  Type powers = Float8E8M0FNUType::get(x.op->getContext());
  Type wide = divides ? x.types[0] : x.type;
  Scalar power = fromFloat(x.real(1), powers);
  if (power.isPoison)
    return x.poison();
  APFloat factor =
      toFloat(fromFloat(toFloat(power.bits, powers), wide).bits, wide);
  APFloat value = toFloat(fromFloat(x.real(0), wide).bits, wide);
  return fromFloat(divides ? value / factor : value * factor, x.type,
                   getRoundingMode(x.op));
}

static void addIntegerOps(OpTable &table) {
  using enum APInt::Rounding;
  using X = const Lane &;
  table.map("arith.addi",
            [](X x) { return wrap(x, &APInt::sadd_ov, &APInt::uadd_ov); });
  table.map("arith.subi",
            [](X x) { return wrap(x, &APInt::ssub_ov, &APInt::usub_ov); });
  table.map("arith.muli",
            [](X x) { return wrap(x, &APInt::smul_ov, &APInt::umul_ov); });
  table.map("arith.shli", [](X x) {
    return x[1].uge(x.width) ? x.poison()
                             : wrap(x, &APInt::sshl_ov, &APInt::ushl_ov);
  });
  table.map("arith.shrsi", [](X x) { return shiftRight(x, x[0].ashr(x[1])); });
  table.map("arith.shrui", [](X x) { return shiftRight(x, x[0].lshr(x[1])); });
  table.map("arith.divsi", divide(true, TOWARD_ZERO));
  table.map("arith.divui", divide(false, TOWARD_ZERO));
  table.map("arith.ceildivsi", divide(true, UP));
  table.map("arith.ceildivui", divide(false, UP));
  table.map("arith.floordivsi", divide(true, DOWN));
  table.map("arith.remsi", [](X x) { return x[0].srem(getDivisor(x)); });
  table.map("arith.remui", [](X x) { return x[0].urem(getDivisor(x)); });
  table.map("arith.andi", [](X x) { return x[0] & x[1]; });
  table.map("arith.ori", [](X x) { return x[0] | x[1]; });
  table.map("arith.xori", [](X x) { return x[0] ^ x[1]; });
  table.map("arith.maxsi", [](X x) { return x[x[0].slt(x[1])]; });
  table.map("arith.maxui", [](X x) { return x[x[0].ult(x[1])]; });
  table.map("arith.minsi", [](X x) { return x[x[0].sgt(x[1])]; });
  table.map("arith.minui", [](X x) { return x[x[0].ugt(x[1])]; });
  table.map("arith.cmpi", [](X x) {
    return compareIntegers(x,
                           unsigned(cast<arith::CmpIOp>(x.op).getPredicate()));
  });
  table.map("arith.addui_extended", [](X x) {
    return x.result ? APInt(1, (x[0] + x[1]).ult(x[0])) : x[0] + x[1];
  });
  table.map("arith.mulsi_extended", [](X x) {
    return x.result ? llvm::APIntOps::mulhs(x[0], x[1]) : x[0] * x[1];
  });
  table.map("arith.mului_extended", [](X x) {
    return x.result ? llvm::APIntOps::mulhu(x[0], x[1]) : x[0] * x[1];
  });
  table.map("arith.extsi", [](X x) { return x[0].sext(x.width); });
  table.map("arith.extui", [](X x) { return x[0].zext(x.width); });
  table.map("arith.trunci", [](X x) {
    return x.poisonIf((x.flags.noSignedWrap && !x[0].isSignedIntN(x.width)) ||
                          (x.flags.noUnsignedWrap && !x[0].isIntN(x.width)),
                      x[0].trunc(x.width));
  });
  table.map("arith.index_cast", [](X x) { return x[0].sextOrTrunc(x.width); });
  table.map("arith.index_castui",
            [](X x) { return x[0].zextOrTrunc(x.width); });
}

static void addFloatOps(OpTable &table) {
  using X = const Lane &;
  table.map("arith.addf", [](X x) { return x.round(x.real(0) + x.real(1)); });
  table.map("arith.subf", [](X x) { return x.round(x.real(0) - x.real(1)); });
  table.map("arith.mulf", [](X x) { return x.round(x.real(0) * x.real(1)); });
  table.map("arith.divf", [](X x) { return x.round(x.real(0) / x.real(1)); });
  table.map("arith.negf", [](X x) { return x.round(-x.real(0)); });
  table.map("arith.remf", [](X x) {
    APFloat rest = x.real(0);
    rest.mod(x.real(1));
    return x.round(rest);
  });
  table.map("arith.maximumf",
            [](X x) { return x.round(maximum(x.real(0), x.real(1))); });
  table.map("arith.minimumf",
            [](X x) { return x.round(minimum(x.real(0), x.real(1))); });
  table.map("arith.maxnumf", pickNumber(llvm::maximum));
  table.map("arith.minnumf", pickNumber(llvm::minimum));
  table.map("arith.cmpf", compareFloats);
  table.map("arith.extf", [](X x) { return x.round(x.real(0)); });
  table.map("arith.truncf", [](X x) {
    return fromFloat(x.real(0), x.type, getRoundingMode(x.op));
  });
  table.map("arith.scaling_extf", [](X x) { return scale(x, false); });
  table.map("arith.scaling_truncf", [](X x) { return scale(x, true); });
  table.map("arith.sitofp",
            [](X x) { return fromInteger(x[0], true, x.type); });
  table.map("arith.uitofp",
            [](X x) { return fromInteger(x[0], false, x.type); });
  table.map("arith.fptosi", toInteger(false));
  table.map("arith.fptoui", toInteger(true));
}

void addArithOps(OpTable &table) {
  addIntegerOps(table);
  addFloatOps(table);
  table.addIdentities("arith.bitcast");
  table.add([](arith::SelectOp op, Frame &frame) -> Data {
    frame.machine.hasComputed = true;
    Values operands = frame[op->getOperands()];
    if (const Data &condition = operands[0]; condition.isScalar())
      return condition.scalar.isPoison
                 ? frame.makePoison(op.getType(), operands[1].getShape())
                 : operands[condition.scalar.bits.isZero() ? 2 : 1];
    return mapElements(frame, operands, /*broadcasts=*/false, select);
  });
}

} // namespace tlsp::eval
