#include "dialect/analysis/shapes/symbolic/Formula.h"
#include "llvm/Support/MathExtras.h"
#include <gmock/gmock.h>
#include <random>

namespace tlsp {
namespace {

using Kind = Factor::Kind;
using Ref = FormulaPool::Ref;

struct Formulas : testing::Test {
  Ref make(llvm::StringRef name, Extent bounds) {
    return pool.symbol({.isInput = true, .name = name}, bounds);
  }
  Ref number(int64_t value) { return pool.constant(value); }
  std::string print(Ref formula) {
    return printFormula(*pool.spellOut(formula), [](const SizeSymbol &symbol) {
      return symbol.name.str();
    });
  }

  FormulaPool pool;
  Ref t = make("t", Extent::atLeast(0)), b = make("b", Extent::atLeast(1)),
      n = make("n", Extent::any());
};

TEST_F(Formulas, CancelAndRead) {
  Ref longer = pool.add(t, 5);
  EXPECT_EQ(print(pool.multiply(longer, b)), "b * t + 5 * b");
  EXPECT_EQ(pool.apply(Kind::FloorDiv, {pool.multiply(longer, b), longer}), b);
  EXPECT_EQ(print(pool.subtract(number(3), t)), "3 - t");
  Ref half = pool.apply(Kind::FloorDiv, {pool.add(t, 1), number(2)});
  EXPECT_EQ(print(pool.multiply(half, b)), "((t + 1) floordiv 2) * b");
  EXPECT_EQ(print(pool.apply(Kind::FloorDiv, {half, number(2)})),
            "(t + 1) floordiv 4");
  EXPECT_EQ(
      pool.negate(pool.apply(Kind::FloorDiv, {pool.negate(t), number(2)})),
      half);
  Ref larger = pool.apply(Kind::Max, {t, b});
  EXPECT_EQ(print(larger), "max(b, t)");
  EXPECT_EQ(pool.apply(Kind::Max, {larger, t}), larger);
  EXPECT_EQ(pool.apply(Kind::Min, {half, t}), half);
}

TEST_F(Formulas, DifferOnlyWithProof) {
  EXPECT_TRUE(pool.areNeverEqual(t, pool.add(t, 1)));
  EXPECT_TRUE(pool.areNeverEqual(b, pool.add(b, b)));
  EXPECT_TRUE(pool.areNeverEqual(pool.add(n, n), number(7)));
  EXPECT_FALSE(pool.areNeverEqual(t, pool.add(t, t)));
  EXPECT_FALSE(pool.areNeverEqual(t, b));
}

TEST_F(Formulas, GiveUpOnWhatIsUndefinedOrHuge) {
  EXPECT_EQ(pool.apply(Kind::Mod, {t, number(0)}), nullptr);
  EXPECT_EQ(pool.multiply(number(INT64_MAX / 8), number(64)), nullptr);
  Ref power = pool.add(t, b);
  for (int i = 0; i < 8; ++i)
    power = pool.multiply(power, power);
  EXPECT_EQ(power, nullptr);
}

/// Nothing if it is undefined.
std::optional<int64_t> compute(Kind kind, int64_t a, int64_t b, int64_t c) {
  if (kind <= Kind::Remainder && b == 0)
    return std::nullopt;
  switch (kind) {
  case Kind::FloorDiv:
    return llvm::divideFloorSigned(a, b);
  case Kind::Mod:
    return a - b * llvm::divideFloorSigned(a, b);
  case Kind::Quotient:
    return a / b;
  case Kind::Remainder:
    return a % b;
  case Kind::Min:
    return std::min(a, b);
  case Kind::Max:
    return std::max(a, b);
  case Kind::IsNonNegative:
    return a >= 0;
  case Kind::IsZero:
    return a == 0;
  default:
    return a ? b : c;
  }
}

TEST_F(Formulas, KeepTheirValuesHoweverTheyAreSimplified) {
  std::mt19937 random(1);
  auto pick = [&](int64_t low, int64_t high) {
    return low + int64_t(random() % (high - low + 1));
  };
  unsigned compared = 0;
  for (int program = 0; program < 4000; ++program) {
    using Known = std::pair<Ref, int64_t>;
    std::vector<Known> all{{t, pick(0, 9)}, {b, pick(1, 9)}, {n, pick(-9, 9)}};
    std::vector<Known> tests{{number(1), 1}};
    auto evaluate = [&](Ref formula) {
      return pool.replace(formula, [&](const SizeSymbol &, Ref own) {
        return number(all[own == t ? 0 : own == b ? 1 : 2].second);
      });
    };
    auto any = [&] {
      int64_t small = pick(-4, 6);
      return pick(0, 3) ? all[pick(0, all.size() - 1)]
                        : Known(number(small), small);
    };
    for (int step = 0; step < 10; ++step) {
      auto [x, xValue] = any();
      auto [y, yValue] = any();
      auto [test, testValue] = tests[pick(0, tests.size() - 1)];
      auto kind = Kind(pick(1, 9));
      Ref made = nullptr;
      std::optional<int64_t> value = compute(kind, xValue, yValue, 0);
      if (int64_t choice = pick(0, 5); choice == 0)
        made = pool.add(x, y), value = xValue + yValue;
      else if (choice == 1)
        made = pool.subtract(x, y), value = xValue - yValue;
      else if (choice == 2)
        made = pool.multiply(x, y), value = xValue * yValue;
      else if (kind == Kind::Select)
        made = pool.apply(kind, {test, x, y}),
        value = testValue ? xValue : yValue;
      else if (kind < Kind::IsNonNegative)
        made = pool.apply(kind, {x, y});
      else if ((made = pool.apply(kind, pool.subtract(x, y))))
        tests.emplace_back(made,
                           *(value = compute(kind, xValue - yValue, 0, 0)));
      if (!made || !value || std::abs(*value) > 1000)
        continue;
      for (Ref form : {made, pool.spellOut(made), pool.preferFloors(made)})
        if (form)
          ASSERT_EQ(evaluate(form), number(*value)) << print(made);
      ASSERT_TRUE(made->bounds.contains(*value)) << print(made);
      ASSERT_TRUE(*value >= 0 || !pool.isNonNegative(made)) << print(made);
      ASSERT_TRUE(*value != xValue || !pool.areNeverEqual(made, x));
      all.emplace_back(made, *value);
      ++compared;
    }
  }
  EXPECT_GT(compared, 30000u);
}

} // namespace
} // namespace tlsp
