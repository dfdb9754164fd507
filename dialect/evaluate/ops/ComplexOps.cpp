#include "dialect/evaluate/ops/OpTable.h"
#include <complex>

using namespace mlir;

namespace tlsp::eval {
namespace {

using Complex = std::complex<double>;
using X = const Lane &;

Type getPartType(Type type) { return cast<ComplexType>(type).getElementType(); }

Scalar getBits(X x, unsigned operand, unsigned part) {
  return x.in[operand].getPart(part, x[operand].getBitWidth() / 2);
}

APFloat re(X x, unsigned i) {
  return toFloat(getBits(x, i, 0).bits, getPartType(x.types[i]));
}

APFloat im(X x, unsigned i) {
  return toFloat(getBits(x, i, 1).bits, getPartType(x.types[i]));
}

Complex get(X x, unsigned i) {
  return {toDouble(re(x, i)), toDouble(im(x, i))};
}

Scalar make(X x, const APFloat &real, const APFloat &imaginary) {
  Type part = getPartType(x.type);
  return Scalar::join({fromFloat(real, part), fromFloat(imaginary, part)});
}

Scalar approximate(X x, Complex value) {
  return make(x, APFloat(value.real()), APFloat(value.imag()))
      .withSlack(Slack::Rounding);
}

bool isEqual(X x) { return re(x, 0) == re(x, 1) && im(x, 0) == im(x, 1); }

void addLibraryFunctions(OpTable &table) {
  using Z = Complex;
  constexpr std::pair<const char *, Z (*)(Z)> functions[] = {
      {"cos", [](Z z) { return std::cos(z); }},
      {"sin", [](Z z) { return std::sin(z); }},
      {"tan", [](Z z) { return std::tan(z); }},
      {"tanh", [](Z z) { return std::tanh(z); }},
      {"exp", [](Z z) { return std::exp(z); }},
      {"expm1", [](Z z) { return std::exp(z) - 1.0; }},
      {"log", [](Z z) { return std::log(z); }},
      {"log1p", [](Z z) { return std::log(z + 1.0); }},
      {"sqrt", [](Z z) { return std::sqrt(z); }},
      {"rsqrt", [](Z z) { return 1.0 / std::sqrt(z); }},
      {"sign", [](Z z) { return z == 0.0 ? z : z / std::abs(z); }}};
  for (auto [name, function] : functions)
    table.map(std::string("complex.") + name, [call = function](X x) {
      return approximate(x, call(get(x, 0)));
    });
  table.map("complex.div",
            [](X x) { return approximate(x, get(x, 0) / get(x, 1)); });
  table.map("complex.pow",
            [](X x) { return approximate(x, std::pow(get(x, 0), get(x, 1))); });
  table.map("complex.powi", [](X x) {
    return approximate(x, std::pow(get(x, 0), x[1].signedRoundToDouble()));
  });
  table.map("complex.atan2", [](X x) {
    Z a = get(x, 0), b = get(x, 1), i(0, 1);
    return approximate(x,
                       -i * std::log((b + i * a) / std::sqrt(a * a + b * b)));
  });
  table.map("complex.abs",
            [](X x) { return x.approximate(std::abs(get(x, 0))); });
  table.map("complex.angle",
            [](X x) { return x.approximate(std::arg(get(x, 0))); });
}

} // namespace

void addComplexOps(OpTable &table) {
  addLibraryFunctions(table);
  table.addIdentities("complex.bitcast");
  table.map("complex.create", [](X x) { return Scalar::join(x.in); });
  table.map("complex.re", [](X x) { return getBits(x, 0, 0); });
  table.map("complex.im", [](X x) { return getBits(x, 0, 1); });
  table.map("complex.eq", [](X x) { return fromBool(isEqual(x)); });
  table.map("complex.neq", [](X x) { return fromBool(!isEqual(x)); });
  table.map("complex.neg", [](X x) { return make(x, -re(x, 0), -im(x, 0)); });
  table.map("complex.conj", [](X x) { return make(x, re(x, 0), -im(x, 0)); });
  table.map("complex.add", [](X x) {
    return make(x, re(x, 0) + re(x, 1), im(x, 0) + im(x, 1));
  });
  table.map("complex.sub", [](X x) {
    return make(x, re(x, 0) - re(x, 1), im(x, 0) - im(x, 1));
  });
  table.map("complex.mul", [](X x) {
    return make(x, re(x, 0) * re(x, 1) - im(x, 0) * im(x, 1),
                im(x, 0) * re(x, 1) + re(x, 0) * im(x, 1));
  });
}

} // namespace tlsp::eval
