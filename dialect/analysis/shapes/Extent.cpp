#include "dialect/analysis/shapes/Extent.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include <algorithm>

using namespace tlsp;
using Wide = __int128;

/// Stands for infinity. No sum of two finite bounds comes near it.
static constexpr Wide far = Wide(1) << 100;

static Wide unbound(int64_t bound) {
  return bound == Extent::noMin ? -far : bound == Extent::noMax ? far : bound;
}

static bool fits(Wide value) {
  return value > Extent::noMin && value < Extent::noMax;
}

static Wide gcd(Wide a, Wide b) {
  while (b != 0)
    a = std::exchange(b, a % b);
  return a < 0 ? -a : a;
}

static Wide floorMod(Wide value, Wide step) {
  return (value % step + step) % step;
}

static Wide multiplyBounds(int64_t a, int64_t b) {
  Wide product = Wide(a) * b;
  if (product == 0 || (fits(a) && fits(b)))
    return product;
  return product < 0 ? -far : far;
}

Extent Extent::strided(Wide min, Wide max, Wide step, Wide residue) {
  if (min > max)
    return {};
  if (step == 0 || !fits(step))
    step = 1;
  if (fits(min))
    min += floorMod(residue - min, step);
  if (fits(max))
    max -= floorMod(max - residue, step);
  if (min > max)
    return {};
  // A number that has wrapped around may be anything.
  if (min >= noMax || max <= noMin)
    return any();
  Extent result;
  result.min = fits(min) ? int64_t(min) : noMin;
  result.max = fits(max) ? int64_t(max) : noMax;
  result.step = min == max ? 0 : int64_t(step);
  result.residue = int64_t(min == max ? min : floorMod(residue, step));
  if (fits(min) && fits(max) && (max - min) / step < maxListed)
    for (Wide value = min; value <= max; value += step)
      result.listed[result.count++] = int64_t(value);
  return result;
}

Extent Extent::between(int64_t min, int64_t max) {
  if (min != max || !fits(min))
    return strided(unbound(min), unbound(max), 1, 0);
  Extent result;
  result.min = result.max = result.residue = result.listed[0] = min;
  result.step = 0;
  result.count = 1;
  return result;
}

Extent Extent::listing(llvm::MutableArrayRef<int64_t> values) {
  if (values.empty())
    return {};
  llvm::sort(values);
  values = values.take_front(llvm::unique(values) - values.begin());
  Wide step = 0;
  for (int64_t value : values)
    step = gcd(step, Wide(value) - values.front());
  Extent result = strided(values.front(), values.back(), step, values.front());
  if (values.size() <= maxListed) {
    result.listed = {};
    llvm::copy(values, result.listed.begin());
    result.count = values.size();
  }
  return result;
}

bool Extent::contains(int64_t value) const {
  if (isListed())
    return llvm::is_contained(getListed(), value);
  return min <= value && value <= max && floorMod(value, step) == residue;
}

std::optional<int64_t> Extent::getConstant() const {
  return count == 1 ? std::optional(min) : std::nullopt;
}

Extent Extent::join(const Extent &other) const {
  if (isEmpty() || other.isEmpty() || *this == other)
    return isEmpty() ? other : *this;
  if (isListed() && other.isListed()) {
    llvm::SmallVector<int64_t, 8> values(getListed());
    llvm::append_range(values, other.getListed());
    return listing(values);
  }
  return strided(
      unbound(std::min(min, other.min)), unbound(std::max(max, other.max)),
      gcd(gcd(step, other.step), Wide(residue) - other.residue), residue);
}

Extent Extent::meet(const Extent &other) const {
  if (isEmpty() || other.isEmpty() || *this == other)
    return other.isEmpty() ? other : *this;
  if (isListed()) {
    llvm::SmallVector<int64_t, maxListed> values;
    for (int64_t value : getListed())
      if (other.contains(value))
        values.push_back(value);
    return values.size() == count ? *this : listing(values);
  }
  if (other.isListed())
    return other.meet(*this);
  const Extent &sparser = step >= other.step ? *this : other;
  return strided(unbound(std::max(min, other.min)),
                 unbound(std::min(max, other.max)), sparser.step,
                 sparser.residue);
}

Extent Extent::widen(const Extent &next) const {
  Extent both = join(next);
  if (isEmpty() || both == *this)
    return both;
  Wide low = both.min == min ? unbound(min) : both.min >= 0 ? 0 : -far;
  Wide high = both.max == max ? unbound(max) : far;
  return strided(low, high, both.step, both.residue);
}

template <typename Exact, typename Bound>
Extent Extent::combine(const Extent &other, Exact exact, Bound bound) const {
  if (isEmpty() || other.isEmpty())
    return {};
  if (!isListed() || !other.isListed())
    return bound();
  llvm::SmallVector<int64_t, 16> values;
  for (Wide a : getListed())
    for (Wide b : other.getListed()) {
      Wide value = exact(a, b);
      if (!fits(value))
        return any();
      values.push_back(int64_t(value));
    }
  return listing(values);
}

Extent Extent::plus(const Extent &other) const {
  return combine(other, std::plus<Wide>(), [&] {
    return strided(unbound(min) + unbound(other.min),
                   unbound(max) + unbound(other.max), gcd(step, other.step),
                   Wide(residue) + other.residue);
  });
}

Extent Extent::times(const Extent &other) const {
  return combine(other, std::multiplies<Wide>(), [&] {
    auto [low, high] = std::minmax(
        {multiplyBounds(min, other.min), multiplyBounds(min, other.max),
         multiplyBounds(max, other.min), multiplyBounds(max, other.max)});
    Wide crossStep =
        gcd(Wide(step) * other.residue, Wide(other.step) * residue);
    return strided(low, high, gcd(Wide(step) * other.step, crossStep),
                   Wide(residue) * other.residue);
  });
}

Extent Extent::wrap(std::initializer_list<Wide> corners) const {
  auto [low, high] = std::minmax(corners);
  if (isEmpty() || (low >= INT64_MIN && high <= INT64_MAX))
    return *this;
  // Only the remainders by powers of two survive.
  return strided(-far, far, step & -step, residue);
}

Extent Extent::wrappingPlus(const Extent &other) const {
  return plus(other).wrap({Wide(min) + other.min, Wide(max) + other.max});
}

Extent Extent::wrappingTimes(const Extent &other) const {
  return times(other).wrap({Wide(min) * other.min, Wide(min) * other.max,
                            Wide(max) * other.min, Wide(max) * other.max});
}

Extent Extent::minimum(const Extent &other) const {
  return combine(
      other, [](Wide a, Wide b) { return std::min(a, b); },
      [&] {
        return join(other).meet(between(noMin, std::min(max, other.max)));
      });
}

Extent Extent::maximum(const Extent &other) const {
  return combine(
      other, [](Wide a, Wide b) { return std::max(a, b); },
      [&] { return join(other).meet(atLeast(std::max(min, other.min))); });
}

bool Extent::canDivideBy(const Extent &divisor) const {
  return isEmpty() || divisor.isEmpty() || (min >= 0 && divisor.min > 0);
}

Extent Extent::floorDiv(const Extent &divisor) const {
  if (!canDivideBy(divisor))
    return any();
  return combine(divisor, std::divides<Wide>(), [&] {
    return between(min / divisor.max, max == noMax ? max : max / divisor.min);
  });
}

Extent Extent::ceilDiv(const Extent &divisor) const {
  if (!canDivideBy(divisor))
    return any();
  auto divide = [](Wide a, Wide b) { return (a + b - 1) / b; };
  return combine(divisor, divide, [&] {
    return strided(divide(min, divisor.max),
                   max == noMax ? far : divide(max, divisor.min), 1, 0);
  });
}

Extent Extent::modulo(const Extent &divisor) const {
  if (!canDivideBy(divisor))
    return any();
  return combine(divisor, std::modulus<Wide>(), [&] {
    return strided(0, std::min(unbound(max), unbound(divisor.max) - 1), 1, 0);
  });
}

std::string Extent::describe() const {
  using llvm::itostr;
  llvm::SmallVector<std::string> parts;
  if (isListed()) {
    for (int64_t value : getListed())
      parts.push_back(itostr(value));
    std::string last = parts.pop_back_val();
    return parts.empty() ? last : llvm::join(parts, ", ") + " or " + last;
  }
  if (isEmpty())
    return "";
  if (step > 1)
    parts.push_back((residue ? itostr(residue) + " more than " : "") +
                    "a multiple of " + itostr(step));
  if (min > residue)
    parts.push_back("at least " + itostr(min));
  if (max != noMax)
    parts.push_back("at most " + itostr(max));
  return llvm::join(parts, " and ");
}
