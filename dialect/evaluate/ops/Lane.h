// Ops that compute element by element.

#ifndef TENSOR_LSP_DIALECT_EVALUATE_OPS_LANE_H
#define TENSOR_LSP_DIALECT_EVALUATE_OPS_LANE_H

#include "dialect/evaluate/Machine.h"
#include "llvm/ADT/APFloat.h"

namespace tlsp::eval {

using llvm::APFloat;
using llvm::APInt;
using Slack = Scalar::Slack;

/// The number in `bits`, in a format that has infinities and NaN.
APFloat toFloat(const APInt &bits, mlir::Type type);
double toDouble(APFloat value);
/// Poison if `type` has nothing for the value.
Scalar fromFloat(APFloat value, mlir::Type type,
                 llvm::RoundingMode mode = APFloat::rmNearestTiesToEven);
Scalar fromInteger(const APInt &value, bool isSigned, mlir::Type floatType);
inline Scalar fromBool(bool value) { return APInt(1, value); }

/// One element of each operand of an op, none of them poison.
struct Lane {
  /// What the op's flags allow.
  struct Flags {
    bool noSignedWrap, noUnsignedWrap, isExact;
    bool noNans, noInfinities, noSignedZeros, approximates, fuses;
  };

  /// For the `result`-th result of `op`.
  Lane(mlir::Operation *op, Machine &machine, unsigned result = 0);
  /// For a step of a reduction, on two elements of `type`.
  Lane(mlir::Operation *op, Machine &machine, mlir::Type type);

  const APInt &operator[](unsigned i) const { return in[i].bits; }
  APFloat real(unsigned i) const { return toFloat(in[i].bits, types[i]); }
  double number(unsigned i) const { return toDouble(real(i)); }
  bool isFloat() const { return llvm::isa<mlir::FloatType>(types[0]); }

  Scalar round(const APFloat &value) const { return fromFloat(value, type); }
  /// For what the host's libm computed.
  Scalar approximate(double value) const {
    return round(APFloat(value)).withSlack(Slack::Rounding);
  }
  Scalar poison() const { return Scalar::poison(width); }
  Scalar poisonIf(bool holds, APInt otherwise) const {
    return holds ? poison() : otherwise;
  }

  mlir::Operation *op;
  unsigned result = 0;
  /// The element types of the operands and of the result.
  llvm::SmallVector<mlir::Type, 3> types;
  mlir::Type type;
  unsigned width;
  Flags flags = {};
  llvm::ArrayRef<Scalar> in;
};

using LaneFn = std::function<Scalar(const Lane &)>;

/// Spreads poison, and grants what fast-math flags grant.
Scalar compute(const LaneFn &function, Lane &lane, llvm::ArrayRef<Scalar> in);

/// A scalar operand stands for a splat. With `broadcasts`, so does a dimension
/// of size 1.
Data mapElements(Frame &frame, Values operands, bool broadcasts,
                 std::function<Scalar(llvm::ArrayRef<Scalar>)> function);

/// The predicates of arith and of index have the same numbers.
Scalar compareIntegers(const Lane &lane, unsigned predicate);
/// Of a condition and two elements; the one not chosen may be poison.
Scalar select(llvm::ArrayRef<Scalar> in);

using Combiner = std::function<Scalar(const Scalar &, const Scalar &)>;
/// The binary op of this name, such as "arith.addf", on elements of `type`.
/// Atomic ops' names for them, such as "arith.maxs", will do too.
Combiner getCombiner(const llvm::Twine &name, mlir::Type type, Frame &frame);
/// What a reduction by that op gives for no elements.
Scalar getNeutral(llvm::StringRef name, mlir::Type type, Frame &frame);

} // namespace tlsp::eval

#endif
