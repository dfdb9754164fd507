#ifndef TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_EXTENT_H
#define TENSOR_LSP_DIALECT_ANALYSIS_SHAPES_EXTENT_H

#include "llvm/ADT/ArrayRef.h"
#include <array>
#include <optional>
#include <string>

namespace tlsp {

/// The integers that a size, stride or index may be: a few listed ones, or
/// every `step`th one of a range. Each operation gives a superset of the truth.
class Extent {
public:
  static constexpr int64_t noMin = INT64_MIN, noMax = INT64_MAX;

  /// Nothing at all: what code that never runs computes.
  Extent() = default;
  static Extent any() { return between(noMin, noMax); }
  static Extent atLeast(int64_t min) { return between(min, noMax); }
  static Extent between(int64_t min, int64_t max);
  static Extent exactly(int64_t value) { return between(value, value); }

  bool isEmpty() const { return min > max; }
  bool isListed() const { return count != 0; }
  bool contains(int64_t value) const;
  int64_t getMin() const { return min; }
  int64_t getMax() const { return max; }
  std::optional<int64_t> getConstant() const;

  Extent join(const Extent &other) const;
  Extent meet(const Extent &other) const;
  /// A join that gives up each bound that `next` moves, so that loops settle.
  Extent widen(const Extent &next) const;

  Extent plus(const Extent &other) const;
  Extent times(const Extent &other) const;
  /// As the machine computes them: the two above know no overflow.
  Extent wrappingPlus(const Extent &other) const;
  Extent wrappingTimes(const Extent &other) const;
  Extent minimum(const Extent &other) const;
  Extent maximum(const Extent &other) const;
  /// These know nothing of negative operands, so they serve signed and unsigned
  /// ops alike.
  Extent floorDiv(const Extent &divisor) const;
  Extent ceilDiv(const Extent &divisor) const;
  Extent modulo(const Extent &divisor) const;

  /// "6", "6 or 8", "at most 32", "a multiple of 4". Empty if it says no more
  /// than that the number is not negative.
  std::string describe() const;

  bool operator==(const Extent &) const = default;

private:
  using Wide = __int128;
  static constexpr unsigned maxListed = 4;

  static Extent strided(Wide min, Wide max, Wide step, Wide residue);
  static Extent listing(llvm::MutableArrayRef<int64_t> values);
  llvm::ArrayRef<int64_t> getListed() const { return {listed.data(), count}; }
  /// Applies `exact` to all pairs if there are few, and else asks `bound`.
  template <typename Exact, typename Bound>
  Extent combine(const Extent &other, Exact exact, Bound bound) const;
  bool canDivideBy(const Extent &divisor) const;
  /// What 64 bits hold of a result whose bounds are among `corners`.
  Extent wrap(std::initializer_list<Wide> corners) const;

  int64_t min = 0, max = -1;
  /// Every member is `residue` plus a multiple of `step`, which is 0 for a
  /// constant.
  int64_t step = 1, residue = 0;
  std::array<int64_t, maxListed> listed = {};
  size_t count = 0;
};

} // namespace tlsp

#endif
