#include <isoroc/walk.h>

#include <catch2/catch.hpp>

#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

TEST_CASE("the walk certifies the cuts that a test of every cut does") {
  Engine engine(1);
  std::size_t opened = 0;
  std::size_t extended = 0;
  std::size_t looks = 0;
  for (int trial = 0; trial < 300; ++trial) {
    ScoredCases sample = random_sample(engine, 50 + engine() % 3000);
    const Tally tally = sample.tally();
    const double odds = 0.2 + 3 * uniform(engine);
    const auto p_value = [&](Point point) {
      ++looks;
      return 1 / (1 + std::max(point.tp - odds * point.fp, 0.0));
    };
    const auto opens = [&](Point point) { return p_value(point) <= 0.02; };
    const auto earned = [](Point point) {
      return 0.2 * std::log1p(point.tp + point.fp);
    };
    const Runs runs = walk(tally, opens, p_value, earned);
    const std::size_t used = looks;

    double before = kInfinity;
    for (const Cut cut : every_cut(tally)) {
      const Point point = tally.point(cut);
      const bool open = opens(point);
      const bool passes = open || p_value(point) <= earned(point) - before;
      before = passes ? std::min(before, earned(point)) : kInfinity;
      if (contains(runs, cut) != passes) {
        FAIL("trial " << trial << ", cut " << cut.rank());
      }
      opened += open;
      extended += passes && !open;
    }
    looks = used;
  }
  REQUIRE(extended > 1000);
  REQUIRE(looks < opened / 2);
}
