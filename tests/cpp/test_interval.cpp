#include <isoroc/interval.h>
#include <isoroc/ratio.h>

#include <catch2/catch.hpp>

#include "binomial.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

constexpr double kRisk = 0.025;

// Unweighted rows, all labelled. Cell j is of class j % 2.
RatioEstimator counted(const std::vector<double>& counts) {
  Sample sample{{}, {}, Table(counts.size(), {1, 1})};
  std::vector<Cell> cells;
  for (std::size_t j = 0; j < counts.size(); ++j) {
    cells.push_back({j, j % 2});
    if (counts[j] == 0) continue;
    sample.entries.push_back({sample.copies.size(), j, {1, 1}});
    sample.copies.push_back(counts[j]);
  }
  return {sample, cells};
}

Ratio share_of_first() { return {{{0, 1, 1}, {1, 0, 1}}}; }

}  // namespace

TEST_CASE("a share's limits have the binomial tails of Clopper and Pearson") {
  const double size = GENERATE(1, 7, 60);
  for (int count = 0; count <= size; ++count) {
    const double hits = count;
    const Estimate found =
        counted({hits, size - hits, 9})({share_of_first()}, kRisk, kSeriesBeta);
    REQUIRE(found.value == Approx(hits / size));
    if (hits == size) {
      REQUIRE(found.upper == 1);
    } else {
      REQUIRE(binomial_cdf(hits, size, found.upper) == Approx(kRisk));
    }
    if (hits == 0) {
      REQUIRE(found.lower == 0);
    } else {
      REQUIRE(1 - binomial_cdf(hits - 1, size, found.lower) == Approx(kRisk));
    }
  }
}

TEST_CASE("a ratio of nothing is undefined, and one over nothing is infinite") {
  RatioEstimator estimate = counted({0, 0, 5, 0});
  REQUIRE(std::isnan(estimate({share_of_first()}, kRisk, kSeriesBeta).lower));
  REQUIRE(std::isnan(estimate({Ratio{}}, kRisk, kSeriesBeta).value));
  const Estimate odds =
      estimate({Ratio{{{2, 1, 0}, {3, 0, 1}}}}, kRisk, kSeriesBeta);
  REQUIRE(odds.upper == kInfinity);
  REQUIRE(std::pow(odds.lower / (1 + odds.lower), 5) == Approx(kRisk));
}

TEST_CASE("a likelihood ratio has the delta method's standard error") {
  const Ratio ratio{{{0, 1, 0}, {1, 0, 1}}, true};
  const Estimate found =
      counted({40, 10, 20, 190})({ratio}, kRisk, kSeriesBeta);
  REQUIRE(found.value == Approx((40.0 / 60) / (10.0 / 200)));
  REQUIRE(found.std_error / found.value ==
          Approx(std::sqrt(1.0 / 40 - 1.0 / 60 + 1.0 / 10 - 1.0 / 200)));
}

TEST_CASE("a contrast's gradient is that of its values") {
  // Two strata of two classes, each with rows that have no label.
  const std::vector<Cell> cells{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}};
  const Table table{{3, 30}, {1, 14}, {40, 0}, {2, 5}, {9, 31}, {20, 0}};
  const bool within_classes = GENERATE(false, true);
  const RatioContrast contrast(
      cells, {{{{0, 2, 1}, {1, 0, 3}, {3, -1, 1}}, within_classes},
              {{{4, 1, 1}, {3, 0, 1}, {0, 0, 2}}, false}});
  const Table gradient = contrast.gradient(table);
  for (std::size_t j = 0; j < table.size(); ++j) {
    for (const auto part : {&Amount::rows, &Amount::labels}) {
      if (table[j].*part == 0) continue;
      const auto moved = [&](double step) {
        Table other = table;
        other[j].*part += step;
        return contrast.value(other);
      };
      REQUIRE(gradient[j].*part ==
              Approx((moved(1e-4) - moved(-1e-4)) / 2e-4).margin(1e-8));
    }
  }
}

TEST_CASE("a cluster's rows vary together") {
  // Ten clusters of four hits, and thirty of four errors.
  const Sample sample{
      {10, 30}, {{0, 0, {4, 4}}, {1, 1, {4, 4}}}, {{4, 4}, {4, 4}}};
  const Estimate found = RatioEstimator(sample, {{0, 0}, {1, 1}})(
      {share_of_first()}, kRisk, kSeriesBeta);
  REQUIRE(binomial_cdf(10, 40, found.upper) == Approx(kRisk));
}
