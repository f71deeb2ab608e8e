#include <isoroc/hull.h>
#include <isoroc/reliable.h>
#include <isoroc/reliable_hull.h>
#include <isoroc/rule.h>

#include <catch2/catch.hpp>

#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

TEST_CASE("the pair is the best of all pairs") {
  Engine engine(1);
  int two_sided = 0;
  for (int trial = 0; trial < 300; ++trial) {
    ScoredCases sample = random_sample(engine, 2 + engine() % 400, trial % 2);
    const Tally tally = sample.tally();
    const Point total = tally.total();
    const double share = 1 / (total.tp + total.fp);
    const Ledger ledger{{total, {1, 1}}, {share, share}};
    const Metric metric = precision(ledger.skew);
    const Targets targets{Target(metric, 0.3 + 0.7 * uniform(engine)),
                          Target(metric, 0.3 + 0.7 * uniform(engine))};

    std::pair<double, double> best{kInfinity, kInfinity};
    const auto merit = [&](Cut upper, Cut lower) {
      const Point a = tally.point(upper);
      const Point b = tally.point(lower);
      return std::pair(b.tp + b.fp - a.tp - a.fp, a.fp + total.tp - b.tp);
    };
    const std::vector<Cut> cuts = every_cut(tally);
    for (std::size_t i = 1; i < cuts.size(); ++i) {
      for (std::size_t j = i; j + 1 < cuts.size(); ++j) {
        if ((*targets.pos)(tally.point(cuts[i])) &&
            (*targets.neg)(mirror(tally.point(cuts[j]), total))) {
          best = std::min(best, merit(cuts[i], cuts[j]));
        }
      }
    }
    const auto [upper, lower] =
        least_abstaining(tally, cuts_meeting(tally, targets), ledger);
    const bool both = upper != Tally::top() && lower != tally.bottom();
    REQUIRE(both == std::isfinite(best.first));
    if (both) REQUIRE(merit(upper, lower) == best);
    two_sided += both;

    const Outcome outcome = outcome_of(rule_at(tally, upper, lower), tally);
    REQUIRE(outcome.abstained.tp + outcome.abstained.fp ==
            merit(upper, lower).first);
  }
  REQUIRE(two_sided > 100);
}

TEST_CASE("an F target can hold on an inner stretch of the hull") {
  const std::vector<Point> hull{{0, 0}, {5, 0}, {10, 5}, {10, 10}};
  const Metric f = f_measure({{10, 10}, {1, 1}}, 1);
  const Interval inner = interval_meeting(hull, Target(f, 0.75)).value();
  REQUIRE(point_at(hull, inner.first).fp == Approx(2.5));
  REQUIRE(point_at(hull, inner.last).fp == Approx(20.0 / 3));
  const Interval open = interval_meeting(hull, Target(f, 0.6)).value();
  REQUIRE(point_at(hull, open.first).tp == Approx(30.0 / 7));
  REQUIRE(open.last == 3);
  REQUIRE_FALSE(interval_meeting(hull, Target(f, 0.81)));
}
