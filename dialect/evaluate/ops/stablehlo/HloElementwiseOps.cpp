#include "dialect/evaluate/ops/stablehlo/HloMeanings.h"
#include "dialect/ir/Foreign.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/Support/ScopedPrinter.h"

using namespace mlir;

namespace tlsp::eval {
namespace {

using X = const Lane &;

/// The ops of arith or math that compute the same; null where there is none.
struct Twins {
  const char *name, *onFloats, *onSigned, *onUnsigned, *onBooleans;
};

constexpr Twins twins[] = {
    {"add", "arith.addf", "arith.addi", "arith.addi", "arith.ori"},
    {"subtract", "arith.subf", "arith.subi", "arith.subi"},
    {"multiply", "arith.mulf", "arith.muli", "arith.muli", "arith.andi"},
    {"divide", "arith.divf", "arith.divsi", "arith.divui"},
    {"remainder", "arith.remf", "arith.remsi", "arith.remui"},
    {"maximum", "arith.maximumf", "arith.maxsi", "arith.maxui", "arith.ori"},
    {"minimum", "arith.minimumf", "arith.minsi", "arith.minui", "arith.andi"},
    {"and", nullptr, "arith.andi", "arith.andi", "arith.andi"},
    {"or", nullptr, "arith.ori", "arith.ori", "arith.ori"},
    {"xor", nullptr, "arith.xori", "arith.xori", "arith.xori"},
    {"abs", "math.absf", "math.absi"},
    {"ceil", "math.ceil"},
    {"floor", "math.floor"},
    {"cosine", "math.cos"},
    {"sine", "math.sin"},
    {"exponential", "math.exp"},
    {"log", "math.log"},
    {"rsqrt", "math.rsqrt"},
    {"sqrt", "math.sqrt"},
    {"tanh", "math.tanh"}};

void refuseComplex(X x) {
  if (isa<ComplexType>(x.type) || isa<ComplexType>(x.types[0]))
    unsupported("cannot compute with StableHLO's complex numbers");
}

Scalar runTwin(const Twins &twin, X x) {
  refuseComplex(x);
  const char *name = x.isFloat()           ? twin.onFloats
                     : x.type.isInteger(1) ? twin.onBooleans
                     : hasNoSign(x.type)   ? twin.onUnsigned
                                           : twin.onSigned;
  if (!name)
    unsupported(Twine("cannot evaluate 'stablehlo.") + twin.name + "' on " +
                spell(x.type));
  return OpTable::get().getLaneFn(name)(x);
}

APSInt getInteger(X x, unsigned i) {
  return APSInt(x[i], hasNoSign(x.types[i]));
}

/// The specification leaves open what an integer that does not fit becomes.
/// Compilers wrap an integer, and saturate a float.
Scalar convert(X x) {
  if (x.type == x.types[0])
    return x.in[0];
  refuseComplex(x);
  if (x.type.isInteger(1))
    return fromBool(x.isFloat() ? !x.real(0).isZero() : !x[0].isZero());
  if (isa<FloatType>(x.type))
    return x.isFloat() ? x.round(x.real(0))
                       : fromInteger(x[0], !hasNoSign(x.types[0]), x.type);
  if (!x.isFloat())
    return getInteger(x, 0).extOrTrunc(x.width);
  APSInt result(x.width, hasNoSign(x.type));
  bool isExact;
  x.real(0).convertToInteger(result, APFloat::rmTowardZero, &isExact);
  return result;
}

Scalar compare(X x) {
  refuseComplex(x);
  auto says = [&](StringRef name, StringRef word) {
    Attribute attribute = x.op->getAttr(name);
    return attribute && StringRef(llvm::to_string(attribute)).contains(word);
  };
  if (says("compare_type", "TOTALORDER"))
    unsupported("cannot evaluate a comparison in total order");
  auto holds = [&](auto a, auto b) {
    auto is = [&](StringRef word) {
      return says("comparison_direction", word);
    };
    return is("EQ")   ? a == b
           : is("NE") ? a != b
           : is("GE") ? a >= b
           : is("GT") ? a > b
           : is("LE") ? a <= b
                      : a < b;
  };
  return fromBool(x.isFloat() ? holds(x.number(0), x.number(1))
                              : holds(getInteger(x, 0), getInteger(x, 1)));
}

Scalar sign(X x) {
  refuseComplex(x);
  if (!x.isFloat())
    return x[0].isNegative() ? APInt::getAllOnes(x.width)
                             : APInt(x.width, !x[0].isZero());
  return x.real(0).isNaN() || x.real(0).isZero()
             ? x.in[0]
             : x.round(APFloat(x.real(0).isNegative() ? -1.0 : 1.0));
}

/// An operand of rank 0 stands for a splat.
Values getSplatting(Operation *op, Frame &frame) {
  Values operands = frame[op->getOperands()];
  if (cast<ShapedType>(op->getResultTypes()[0]).getRank())
    for (Data &operand : operands)
      if (!operand.getRank())
        operand = operand.at();
  return operands;
}

Data clamp(Operation *op, Frame &frame) {
  Type type = op->getResultTypes()[0];
  return mapElements(frame, getSplatting(op, frame), /*broadcasts=*/false,
                     [greater = getCombiner("stablehlo.maximum", type, frame),
                      lesser = getCombiner("stablehlo.minimum", type, frame)](
                         ArrayRef<Scalar> in) {
                       return lesser(greater(in[1], in[0]), in[2]);
                     });
}

} // namespace

void addHloElementwiseOps(OpTable &table) {
  for (const Twins &twin : twins)
    table.map(std::string("stablehlo.") + twin.name,
              [&twin](X x) { return runTwin(twin, x); });
  table.map("stablehlo.convert", convert);
  table.map("stablehlo.compare", compare);
  table.map("stablehlo.sign", sign);
  table.map("stablehlo.not", [](X x) -> Scalar { return ~x[0]; });
  table.map("stablehlo.negate", [](X x) -> Scalar {
    refuseComplex(x);
    return x.isFloat() ? x.round(-x.real(0)) : Scalar(-x[0]);
  });
  table.add("stablehlo.clamp", &clamp);
  table.add("stablehlo.select", [](Operation *op, Frame &frame) {
    frame.machine.hasComputed = true;
    return mapElements(frame, getSplatting(op, frame), /*broadcasts=*/false,
                       [](ArrayRef<Scalar> in) { return select(in); });
  });
}

} // namespace tlsp::eval
