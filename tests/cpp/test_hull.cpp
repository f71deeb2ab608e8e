#include <isoroc/area.h>
#include <isoroc/exact.h>
#include <isoroc/hull.h>

#include <catch2/catch.hpp>

#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

TEST_CASE("products are compared exactly") {
  REQUIRE(product_exceeds(1e9 + 1, 1e9 + 1, 1e9, 1e9 + 2));
  REQUIRE_FALSE(product_exceeds(1e9, 1e9 + 2, 1e9 + 1, 1e9 + 1));
  REQUIRE_FALSE(product_exceeds(0.1, 0.7, 0.7, 0.1));
}

TEST_CASE("a compensated sum loses no small term") {
  CompensatedSum sum;
  for (const double term : {1e16, 1.0, 1.0, -1e16}) sum.add(term);
  REQUIRE(sum.value() == 2);
}

TEST_CASE("the hull is the one that gift wrapping finds") {
  Engine engine(1);
  for (int trial = 0; trial < 200; ++trial) {
    ScoredCases sample = random_sample(engine, 2 + engine() % 3000, trial % 2);
    const Tally tally = sample.tally();
    const std::vector<Cut> cuts = every_cut(tally);
    std::vector<Cut> expected{cuts[0]};
    for (std::size_t at = 0; at + 1 < cuts.size();) {
      std::size_t steepest = at + 1;
      for (std::size_t i = at + 2; i < cuts.size(); ++i) {
        const Point a = tally.point(cuts[i]) - tally.point(cuts[at]);
        const Point b = tally.point(cuts[steepest]) - tally.point(cuts[at]);
        if (a.tp * b.fp >= b.tp * a.fp) steepest = i;
      }
      expected.push_back(cuts[at = steepest]);
    }
    REQUIRE(hull_of(tally) == expected);
    REQUIRE(hull_of(tally.mirrored()) == mirror(tally, expected));
  }
}

TEST_CASE("a hull joined from pieces is the one that a single scan finds") {
  Engine engine(4);
  for (int trial = 0; trial < 6; ++trial) {
    ScoredCases sample = random_sample(engine, 150000, trial % 2);
    if (trial > 1) {
      for (double& score : sample.scores) score += uniform(engine);
    }
    const Tally tally = sample.tally();
    std::vector<Cut> expected;
    extend_hull(expected, every_cut(tally), tally, Bend(tally.total(), true));
    REQUIRE(hull_of(tally, Workers(1 + trial % 3, nullptr)) == expected);
  }
}

TEST_CASE("the area is the share of pairs in the right order") {
  Engine engine(2);
  for (int trial = 0; trial < 50; ++trial) {
    ScoredCases sample = random_sample(engine, 2 + engine() % 300, true);
    double wins = 0;
    for (std::size_t p = 0; p < sample.scores.size(); ++p) {
      for (std::size_t n = 0; n < sample.scores.size(); ++n) {
        if (!sample.is_positive[p] || sample.is_positive[n]) continue;
        const double lead = sample.scores[p] - sample.scores[n];
        wins += sample.weights[p] * sample.weights[n] *
                ((lead > 0) + (lead >= 0)) / 2;
      }
    }
    const Tally tally = sample.tally();
    REQUIRE(area_under(tally) == wins / (tally.total().tp * tally.total().fp));
  }
}

TEST_CASE("the area of a long curve is its trapezoids'") {
  Engine engine(3);
  for (const bool weighted : {false, true}) {
    ScoredCases sample = random_sample(engine, 200000, weighted);
    const Tally tally = sample.tally();
    REQUIRE(area_under(tally, Workers(2, nullptr)) ==
            area_under(points_of(tally, every_cut(tally))));
  }
}
