#include <isoroc/band.h>
#include <isoroc/cost_curve.h>
#include <isoroc/hull.h>
#include <isoroc/random.h>

#include <catch2/catch.hpp>

#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

TEST_CASE("the envelope is the lowest line, and the lowest curve is found") {
  Engine engine(1);
  for (int trial = 0; trial < 50; ++trial) {
    std::vector<CostCurve> curves;
    for (int model = 0; model < 3; ++model) {
      ScoredCases sample = random_sample(engine, 200, trial % 2);
      const Tally tally = sample.tally();
      curves.push_back(lower_envelope(points_of(tally, hull_of(tally))));
      const double pc = uniform(engine);
      double least = 1;
      for (const Cut cut : every_cut(tally)) {
        least =
            std::min(least, CostLine::of(tally.point(cut), tally.total())(pc));
      }
      REQUIRE(piece_at(curves.back(), pc).line(pc) ==
              Approx(least).margin(1e-14));
    }
    const double pc = uniform(engine);
    const std::size_t winner = piece_at(lowest_of(curves), pc).source;
    for (std::size_t k = 0; k < curves.size() && winner < curves.size(); ++k) {
      REQUIRE(piece_at(curves[winner], pc).line(pc) <=
              piece_at(curves[k], pc).line(pc));
    }
  }
}

TEST_CASE("binomial draws have the binomial's distribution") {
  Random random(2, 0);
  constexpr int kDraws = 100000;
  for (const int trials : {10, 65, 1000}) {
    const double chance = 0.3;
    std::vector<double> seen(trials + 1);
    for (int i = 0; i < kDraws; ++i)
      ++seen[int(random.binomial(trials, chance))];
    double gap = 0;
    double widest = 0;
    for (int k = 0; k <= trials; ++k) {
      gap += seen[k] / kDraws -
             std::exp(std::lgamma(trials + 1) - std::lgamma(k + 1) -
                      std::lgamma(trials - k + 1) + k * std::log(chance) +
                      (trials - k) * std::log(1 - chance));
      widest = std::max(widest, std::abs(gap));
    }
    // Kolmogorov's critical value at 0.1%.
    REQUIRE(widest < 1.95 / std::sqrt(kDraws));
  }
}

TEST_CASE("a replicate keeps its class's size, by either way of drawing") {
  for (const double scale : {1.0, 1e6}) {
    const Stratum stratum({3 * scale, 5 * scale, 2 * scale}, {1, 1, 1});
    Random random(3, 0);
    std::vector<double> counts;
    double middle = 0;
    for (int i = 0; i < 2000; ++i) {
      stratum.fill(counts, &random);
      REQUIRE(counts[0] + counts[1] + counts[2] == 10 * scale);
      middle += counts[1] / scale / 2000;
    }
    REQUIRE(middle == Approx(5).margin(0.15));
  }
}

TEST_CASE("a band is the same on any number of threads") {
  const Stratum cells({20, 30, 50}, {1, 1, 1});
  const BandRequest request{
      cells, cells, {{{1, 1, 2}, {1, 2, 3}, 2, {}}}, {0.2, 0.5, 0.8}, 0.9,
      500,   4};
  const Band one = Bootstrap(request, Workers()).simultaneous();
  const Band three = Bootstrap(request, Workers(3, nullptr)).simultaneous();
  REQUIRE(one.upper == three.upper);
  REQUIRE(one.lower[1] < one.estimate[1]);
  REQUIRE(one.estimate[1] == Approx(0.25));
}

TEST_CASE("a class counts for its cases, or for its clusters of copies") {
  const std::vector<int> errors{0, 0, 0, 1};
  REQUIRE(Stratum({5, 5, 5, 5}, {1, 1, 1, 1}).observations(errors) ==
          Approx(20));
  const Stratum copies({5, 5, 5, 5}, {1, 1, 1, 1}, {0, 1, 2, 3});
  REQUIRE(copies.observations(errors) == Approx(4));
  REQUIRE(copies.observations({0, 0, 0, 0}) == Approx(4));
  // Two clusters with the same mean: as good as their 20 cases.
  const Stratum mixed({5, 5, 5, 5}, {1, 1, 1, 1}, {0, 0, 1, 1});
  REQUIRE(mixed.observations({0, 1, 0, 1}) == Approx(std::sqrt(2 * 20)));
}

TEST_CASE("a cluster's cases of both classes move together") {
  // One cluster is all wrong, and the other all right.
  const Stratum cells({3, 3}, {1, 1}, {0, 1});
  const Classifier labels{{2, 1}, {1, 2}, 1, {1}};
  Replicate replicate(cells, cells);
  Random random(5, 0);
  double squares = 0;
  for (int i = 0; i < 4000; ++i) {
    replicate.draw(&random);
    const CostLine line = replicate.lines(labels, {0.5}).front();
    REQUIRE(line.fnr == Approx(line.fpr).margin(1e-12));
    squares += line.fnr * line.fnr / 4000;
  }
  // One of two exponential weights has a uniform share.
  REQUIRE(squares == Approx(1.0 / 3).margin(0.02));
}

TEST_CASE("repeats are pooled, and each contrast gets its own band") {
  const Stratum cells({30, 70}, {1, 1});
  const Classifier once{{2, 1}, {1, 2}, 1, {1}};
  const Classifier twice{{2, 1, 1, 1}, {1, 2, 2, 2}, 1, {1}};
  const BandRequest request{cells, cells, {once, twice},           {0.5}, 0.9,
                            500,   6,     {{1, 0}, {0, 1}, {0, 0}}};
  const Band band = Bootstrap(request, Workers()).simultaneous();
  REQUIRE(band.estimate[0] == Approx(-0.15));
  REQUIRE(band.upper[0] < 0);
  REQUIRE(band.lower[1] == Approx(-band.upper[0]));
  REQUIRE(band.estimate[2] == 0);
}
