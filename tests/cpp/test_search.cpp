#include <isoroc/exact.h>
#include <isoroc/search.h>

#include <catch2/catch.hpp>

#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

TEST_CASE("the first cut to reach a mark is the one that a scan finds") {
  Engine engine(1);
  int found = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    ScoredCases sample = random_sample(engine, 2 + engine() % 200, trial % 2);
    const Tally tally = trial % 3 ? sample.tally() : sample.tally().mirrored();
    const std::vector<Cut> cuts = every_cut(tally);
    const auto [from, to] =
        std::minmax({engine() % cuts.size(), engine() % cuts.size()});
    // A weight of 0 makes the mark blind to one class.
    const Point weight{static_cast<double>(engine() % 3),
                       static_cast<double>(engine() % 3)};
    const auto progress = [&](Point point) {
      return weight.tp * point.tp + weight.fp * point.fp;
    };
    const double mark = uniform(engine) * progress(tally.total());
    const auto reached = [&](Point point) { return progress(point) >= mark; };

    std::size_t first = from + 1;
    while (first <= to && !reached(tally.point(cuts[first]))) ++first;
    const auto step = first_reaching(tally, cuts[from], cuts[to], reached);
    REQUIRE(step.has_value() == (first <= to));
    if (!step) continue;
    ++found;
    REQUIRE(step->before.pos == cuts[first - 1].pos);
    REQUIRE(step->before.neg == cuts[first - 1].neg);
    REQUIRE(step->at.pos == cuts[first].pos);
    REQUIRE(step->at.neg == cuts[first].neg);
  }
  REQUIRE(found > 1000);
}

TEST_CASE("a guess changes how a whole number is found, and never which") {
  for (double answer = 0; answer <= 40; ++answer) {
    for (const double guess : {-kInfinity, 0.0, 7.5, 30.0, 1e300, kNaN}) {
      for (const double reach : {0.5, 1.0, 6.3, 1e9}) {
        const auto holds = [&](double x) {
          REQUIRE((x >= 3 && x < 35 && x == std::floor(x)));
          return x >= answer;
        };
        REQUIRE(first_whole(3, 35, holds, guess, reach) ==
                std::clamp(answer, 3.0, 35.0));
      }
    }
  }
  int looks = 0;
  const auto counted = [&looks](double x) { return ++looks, x >= 123456; };
  REQUIRE(first_whole(0, 1e15, counted, 123457) == 123456);
  REQUIRE(looks <= 4);
}
