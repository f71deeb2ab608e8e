#include <isoroc/walk.h>

#include <catch2/catch.hpp>

#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

TEST_CASE("the walk certifies the cuts that a test of every cut does") {
  Engine engine(1);
  std::size_t certified = 0;
  std::size_t looks = 0;
  std::size_t cuts_seen = 0;
  for (int trial = 0; trial < 300; ++trial) {
    Sample sample = random_sample(engine, 50 + engine() % 3000);
    const Tally tally = sample.tally();
    const std::vector<Cut> cuts = every_cut(tally);
    const double odds = 0.2 + 3 * uniform(engine);
    const auto p_value = [&](Point point) {
      ++looks;
      return 1 / (1 + std::max(point.tp - odds * point.fp, 0.0));
    };
    const auto opening = [&](Point point) {
      return p_value({point.tp - 1, point.fp});
    };
    std::vector<Start> starts;
    for (std::size_t i = 1; i < cuts.size(); i += engine() % (2 * i)) {
      starts.push_back({cuts[i], 0.01});
    }
    const Runs runs = walk(tally, starts, p_value, opening);
    const std::size_t used = looks;

    double level = 0;
    for (const Cut cut : cuts) {
      const bool carried = level > 0;
      for (const Start& start : starts)
        level += start.cut == cut ? start.share : 0;
      const Point point = tally.point(cut);
      if ((carried ? p_value(point) : opening(point)) > level) level = 0;
      const bool inside = std::any_of(runs.begin(), runs.end(), [cut](Run run) {
        return !(cut < run.first) && !(run.last < cut);
      });
      if (inside != (level > 0))
        FAIL("trial " << trial << ", cut " << cut.rank());
      certified += inside;
    }
    looks = used;
    cuts_seen += cuts.size();
  }
  REQUIRE(certified > cuts_seen / 10);
  REQUIRE(looks < certified / 4);
}
