#include <isoroc/hull.h>
#include <isoroc/min_cost.h>

#include <catch2/catch.hpp>

#include "ledger.h"
#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

double paid(Point price, Point cases) {
  return price.tp * cases.tp + price.fp * cases.fp;
}

// Right answers may earn, and abstaining lies between right and wrong.
Prices random_prices(Engine& engine) {
  const Point right{-0.3 * uniform(engine), -0.3 * uniform(engine)};
  const Point wrong{0.5 + 2 * uniform(engine), 0.5 + 2 * uniform(engine)};
  const Point abstain{wrong.tp * 0.8 * uniform(engine),
                      wrong.fp * 0.8 * uniform(engine)};
  return {{right.tp, wrong.fp}, abstain, {wrong.tp, right.fp}};
}

double rule_cost(const Prices& prices, Point share, Point upper, Point lower,
                 Point total) {
  const auto zone = [share](Point price, Point cases) {
    return paid(price, {cases.tp * share.tp, cases.fp * share.fp});
  };
  return zone(prices.pos, upper) + zone(prices.abstain, lower - upper) +
         zone(prices.neg, total - lower);
}

double least_cost(const std::vector<Point>& curve, Point share,
                  const Prices& prices) {
  double least = kInfinity;
  for (std::size_t i = 0; i < curve.size(); ++i) {
    for (std::size_t j = i; j < curve.size(); ++j) {
      least = std::min(
          least, rule_cost(prices, share, curve[i], curve[j], curve.back()));
    }
  }
  return least;
}

double posterior(Point mix) { return mix.tp / (mix.tp + mix.fp); }

}  // namespace

TEST_CASE("the cheapest vertices cost least of all pairs of cuts") {
  Engine engine(1);
  int abstaining = 0;
  for (int trial = 0; trial < 500; ++trial) {
    CAPTURE(trial);
    ScoredCases sample = random_sample(engine, 2 + engine() % 80, trial % 2);
    const Tally tally = sample.tally();
    const Point total = tally.total();
    const std::vector<Point> curve = points_of(tally, every_cut(tally));
    const std::vector<Point> hull = points_of(tally, hull_of(tally));
    const Point share = random_stakes(engine, total).ledger(total).share;
    const Prices prices = random_prices(engine);
    const auto [upper, lower] = cheapest_vertices(hull, share, prices);
    REQUIRE(upper <= lower);
    REQUIRE_THAT(
        rule_cost(prices, share, hull.at(upper), hull.at(lower), total),
        Catch::WithinAbs(least_cost(curve, share, prices), 1e-12));
    abstaining += upper < lower;
  }
  REQUIRE(abstaining > 100);
  REQUIRE(abstaining < 400);
}

TEST_CASE("a tied segment is answered, and answered negative") {
  // The segments have 90%, 70%, 50%, 30% and 10% of positives.
  const std::vector<Point> hull{{0, 0},  {9, 1},   {16, 4},
                                {21, 9}, {24, 16}, {25, 25}};
  const auto vertices = [&](double abstain) {
    const auto [upper, lower] = cheapest_vertices(
        hull, {0.02, 0.02}, {{0, 1}, {abstain, abstain}, {1, 0}});
    return std::vector{upper, lower};
  };
  using Places = std::vector<std::size_t>;
  REQUIRE(vertices(0.1 - 1e-9) == Places{0, 5});
  REQUIRE(vertices(0.1) == Places{1, 4});
  REQUIRE(vertices(0.3 - 1e-9) == Places{1, 4});
  REQUIRE(vertices(0.3) == Places{2, 3});
  REQUIRE(vertices(0.5) == Places{2, 2});
}

TEST_CASE("Chow's thresholds give each posterior its cheapest answer") {
  Engine engine(2);
  int paying = 0;
  for (int trial = 0; trial < 300; ++trial) {
    CAPTURE(trial);
    const Prices prices = random_prices(engine);
    const auto [upper, lower] = chow_thresholds(prices);
    for (int step = 0; step <= 100; ++step) {
      const double p = step / 100.0;
      const Point mix{p, 1 - p};
      const Point chosen = p >= posterior(upper)   ? prices.pos
                           : p <= posterior(lower) ? prices.neg
                                                   : prices.abstain;
      for (const Point other : {prices.pos, prices.abstain, prices.neg}) {
        REQUIRE(paid(chosen, mix) <= paid(other, mix) + 1e-12);
      }
    }
    REQUIRE(posterior(lower) <= posterior(upper));
    REQUIRE(abstaining_can_pay(prices) ==
            (posterior(lower) < posterior(upper)));
    paying += abstaining_can_pay(prices);
  }
  REQUIRE(paying > 50);
  REQUIRE(paying < 250);
}

TEST_CASE("abstaining pays below the product of two costs over their sum") {
  const auto pays = [](double abstain) {
    return abstaining_can_pay({{0, 2}, {abstain, abstain}, {3, 0}});
  };
  REQUIRE(pays(1.2 - 1e-9));
  REQUIRE_FALSE(pays(1.2));
}

TEST_CASE("the volume is the mean least cost over a grid of prices") {
  Engine engine(4);
  constexpr int kSteps = 100;
  for (int trial = 0; trial < 20; ++trial) {
    CAPTURE(trial);
    ScoredCases sample = random_sample(engine, 2 + engine() % 100, trial % 2);
    const Tally tally = sample.tally();
    const Point total = tally.total();
    const std::vector<Point> hull = points_of(tally, hull_of(tally));
    const Point share = random_stakes(engine, total).ledger(total).share;
    double sum = 0;
    for (int i = 0; i < kSteps; ++i) {
      for (int j = 0; j < kSteps; ++j) {
        const double fp = (i + 0.5) / kSteps;
        const double abstain = (j + 0.5) / kSteps;
        sum += least_cost(hull, share, {{0, fp}, {abstain, abstain}, {1, 0}});
      }
    }
    REQUIRE_THAT(volume_under_costs(hull, share),
                 Catch::WithinAbs(sum / (kSteps * kSteps), 5e-5));
  }
}
