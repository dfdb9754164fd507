#include "dialect/analysis/shapes/Extent.h"
#include <gtest/gtest.h>
#include <random>

using namespace tlsp;

namespace {

/// An extent with one number that it must hold.
struct Sample {
  Extent extent;
  int64_t member;
};

Sample makeSample(std::mt19937 &random, unsigned depth) {
  auto upTo = [&](int64_t limit) { return int64_t(random() % limit); };
  if (depth == 0) {
    int64_t member = upTo(24) - 6;
    Extent choices[] = {Extent::exactly(member), Extent::any(),
                        Extent::atLeast(member - upTo(4)),
                        Extent::between(Extent::noMin, member + upTo(4)),
                        Extent::between(member - upTo(5), member + upTo(5))};
    return {choices[upTo(2) ? 0 : upTo(5)], member};
  }
  auto [a, x] = makeSample(random, depth - 1);
  auto [b, y] = makeSample(random, upTo(depth));
  bool divides = x >= 0 && y > 0;
  Sample choices[] = {{a.plus(b), x + y},
                      {a.times(b), x * y},
                      {a.minimum(b), std::min(x, y)},
                      {a.maximum(b), std::max(x, y)},
                      {a.join(b), upTo(2) ? x : y},
                      {a.widen(b), upTo(2) ? x : y},
                      {a.meet(b.join(Extent::exactly(x))), x},
                      {a.floorDiv(b), divides ? x / y : y},
                      {a.ceilDiv(b), divides ? (x + y - 1) / y : y},
                      {a.modulo(b), divides ? x % y : y}};
  return choices[upTo(std::size(choices))];
}

TEST(Extent, NeverLosesAValue) {
  std::mt19937 random(1);
  for (unsigned round = 0; round < 20000; ++round) {
    auto [extent, member] = makeSample(random, 3);
    ASSERT_TRUE(extent.contains(member))
        << member << " is not " << extent.describe() << " in round " << round;
  }
}

TEST(Extent, KnowsNothingAfterAnOverflow) {
  Extent huge = Extent::exactly(int64_t(1) << 62);
  EXPECT_EQ(huge.times(Extent::exactly(4)), Extent::any());
  EXPECT_EQ(huge.plus(huge), Extent::any());
}

TEST(Extent, HoldsWhatWrapsAround) {
  std::mt19937_64 random(1);
  for (unsigned round = 0; round < 20000; ++round) {
    int64_t member = int64_t(random() >> (1 + random() % 63));
    Extent extent = round % 2 ? Extent::atLeast(0) : Extent::between(0, member);
    for (unsigned step = 0; step < 3; ++step) {
      int64_t other = int64_t(random()) >> random() % 64;
      bool adds = random() % 2;
      extent = adds ? extent.wrappingPlus(Extent::exactly(other))
                    : extent.wrappingTimes(Extent::exactly(other));
      member =
          int64_t(adds ? uint64_t(member) + other : uint64_t(member) * other);
      ASSERT_TRUE(extent.contains(member)) << "in round " << round;
    }
  }
  EXPECT_EQ(Extent::atLeast(0).wrappingTimes(Extent::exactly(12)).describe(),
            "a multiple of 4");
}

TEST(Extent, DescribesItself) {
  Extent size = Extent::atLeast(0), four = Extent::exactly(4);
  EXPECT_EQ(size.describe(), "");
  EXPECT_EQ(four.join(Extent::exactly(9)).describe(), "4 or 9");
  EXPECT_EQ(size.minimum(Extent::exactly(32)).describe(), "at most 32");
  EXPECT_EQ(size.times(four).describe(), "a multiple of 4");
  EXPECT_EQ(size.times(four).plus(Extent::exactly(5)).describe(),
            "1 more than a multiple of 4 and at least 5");
}

} // namespace
