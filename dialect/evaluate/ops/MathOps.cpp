#include "dialect/evaluate/ops/OpTable.h"
#include <cmath>

using namespace mlir;

namespace tlsp::eval {

static Scalar raiseInteger(const Lane &x) {
  APInt base = x[0], power = x[1], result(x.width, 1);
  if (power.isNegative()) {
    require(!base.isZero(), "division by zero");
    if (!base.isOne() && !base.isAllOnes())
      return APInt::getZero(x.width);
  }
  for (; !power.isZero(); power.lshrInPlace(1), base *= base)
    if (power[0])
      result *= base;
  return result;
}

static void addLibraryFunctions(OpTable &table) {
  constexpr std::pair<const char *, double (*)(double)> functions[] = {
      {"acos", std::acos},
      {"acosh", std::acosh},
      {"asin", std::asin},
      {"asinh", std::asinh},
      {"atan", std::atan},
      {"atanh", std::atanh},
      {"cbrt", std::cbrt},
      {"cos", std::cos},
      {"cosh", std::cosh},
      {"erf", std::erf},
      {"erfc", std::erfc},
      {"exp", std::exp},
      {"exp2", std::exp2},
      {"expm1", std::expm1},
      {"log", std::log},
      {"log10", std::log10},
      {"log1p", std::log1p},
      {"log2", std::log2},
      {"sin", std::sin},
      {"sinh", std::sinh},
      {"sqrt", std::sqrt},
      {"tan", std::tan},
      {"tanh", std::tanh},
      {"rsqrt", [](double value) { return 1 / std::sqrt(value); }}};
  using X = const Lane &;
  for (auto [name, function] : functions)
    table.map(std::string("math.") + name, [call = function](X x) {
      return x.approximate(call(x.number(0)));
    });
  table.map("math.sincos", [](X x) {
    return x.approximate(x.result ? std::cos(x.number(0))
                                  : std::sin(x.number(0)));
  });
  table.map("math.atan2", [](X x) {
    return x.approximate(std::atan2(x.number(0), x.number(1)));
  });
  table.map("math.powf", [](X x) {
    return x.approximate(std::pow(x.number(0), x.number(1)));
  });
  table.map("math.fpowi", [](X x) {
    double size = std::pow(std::abs(x.number(0)), x[1].signedRoundToDouble());
    return x.approximate(x[1][0] ? std::copysign(size, x.number(0)) : size);
  });
}

void addMathOps(OpTable &table) {
  addLibraryFunctions(table);
  using enum llvm::RoundingMode;
  using X = const Lane &;
  constexpr std::pair<const char *, llvm::RoundingMode> roundings[] = {
      {"math.ceil", TowardPositive},
      {"math.floor", TowardNegative},
      {"math.trunc", TowardZero},
      {"math.round", NearestTiesToAway},
      {"math.roundeven", NearestTiesToEven}};
  for (auto [name, rounding] : roundings)
    table.map(name, [mode = rounding](X x) {
      APFloat value = x.real(0);
      value.roundToIntegral(mode);
      return x.round(value);
    });
  table.map("math.absf", [](X x) { return x.round(abs(x.real(0))); });
  table.map("math.copysign", [](X x) {
    return x.round(APFloat::copySign(x.real(0), x.real(1)));
  });
  table.map("math.fma", [](X x) {
    APFloat value = x.real(0);
    value.fusedMultiplyAdd(x.real(1), x.real(2), NearestTiesToEven);
    return x.round(value);
  });
  table.map("math.clampf", [](X x) {
    if (!(x.real(1) <= x.real(2)))
      return x.poison();
    return x.round(maximum(minimum(x.real(0), x.real(2)), x.real(1)));
  });
  table.map("math.isnan", [](X x) { return fromBool(x.real(0).isNaN()); });
  table.map("math.isinf", [](X x) { return fromBool(x.real(0).isInfinity()); });
  table.map("math.isfinite",
            [](X x) { return fromBool(x.real(0).isFinite()); });
  table.map("math.isnormal", [](X x) {
    auto type = cast<FloatType>(x.types[0]);
    return fromBool(APFloat(type.getFloatSemantics(), x[0]).isNormal());
  });
  table.map("math.absi", [](X x) { return x[0].abs(); });
  table.map("math.ctlz",
            [](X x) { return APInt(x.width, x[0].countl_zero()); });
  table.map("math.cttz",
            [](X x) { return APInt(x.width, x[0].countr_zero()); });
  table.map("math.ctpop", [](X x) { return APInt(x.width, x[0].popcount()); });
  table.map("math.ipowi", raiseInteger);
}

} // namespace tlsp::eval
