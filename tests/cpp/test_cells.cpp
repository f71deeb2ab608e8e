#include <isoroc/cells.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <set>
#include <utility>
#include <vector>

#include "binomial.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

// Cells 0 to 3 are the classes 1 and 2 of the first zone, then 2 and 1 of the
// second.
CellEstimates two_by_two(const std::vector<Batch>& batches,
                         std::size_t clusters = 0) {
  return estimate_cells(batches, spare_cells({0, 1}, 2), 2, clusters);
}

Batch equal_rows(Address address, double rows, double each) {
  return {address, rows, rows * each, each};
}

// Of class 1 in the first zone.
Estimate precision(const CellEstimates& found) {
  return RatioEstimator(found.sample, found.cells)(
      {Ratio{{{0, 1, 1}, {1, 0, 1}}}}, 0.025, kSeriesBeta);
}

std::vector<double> unseen(const CellEstimates& found) {
  std::vector<double> labels;
  for (const Amount amount : found.sample.unseen)
    labels.push_back(amount.labels);
  return labels;
}

}  // namespace

TEST_CASE("spare cells are all the cells, until there are many classes") {
  const auto distinct = [](std::size_t classes) {
    std::vector<std::size_t> zones;
    for (std::size_t zone = 0; zone <= classes; ++zone) zones.push_back(zone);
    std::set<std::pair<std::size_t, std::size_t>> cells;
    for (const auto& [zone, truth] : spare_cells(zones, classes)) {
      REQUIRE((1 <= truth && truth <= classes));
      cells.insert({zone, truth});
    }
    for (std::size_t zone = 0; zone < classes; ++zone) {
      REQUIRE(cells.count({zone, zone + 1}) == 1);
    }
    return cells.size();
  };
  REQUIRE(distinct(2) == 3 * 2);
  REQUIRE(distinct(20) == 21 * 20);
  REQUIRE(distinct(100) == 100 * 20 + 100);
}

TEST_CASE("rows of equal weight get Clopper and Pearson's limits") {
  const double each = GENERATE(1.0, 7.5, 1e-200, 1e200);
  const CellEstimates found =
      two_by_two({equal_rows({0, 1}, 27, each), equal_rows({0, 2}, 3, each),
                  equal_rows({1, 2}, 40, each)});
  REQUIRE_FALSE(found.is_audit);
  REQUIRE(found.cases.size() == 4);
  REQUIRE(found.cases[2] / each == Approx(40));
  REQUIRE(found.cases[3] == 0);
  REQUIRE(binomial_cdf(27, 30, precision(found).upper) == Approx(0.025));
}

TEST_CASE("an audit shares a zone's rows out as its labels are") {
  // The second zone has no label at all.
  const CellEstimates found = two_by_two({{{0, kNoLabel}, 170, 170, 1, 0.1},
                                          {{0, 1}, 24, 24, 1, 0.1},
                                          {{0, 2}, 6, 6, 1, 0.1},
                                          {{1, kNoLabel}, 50, 50, 1, 0}});
  REQUIRE(found.is_audit);
  REQUIRE_THAT(found.cases, Catch::Approx<double>({160, 40, 0, 0, 50}));
  REQUIRE(found.addresses[4].truth == kNoLabel);
  REQUIRE_THAT(unseen(found), Catch::Approx<double>({10, 10, 1, 1, 1, 0}));
  REQUIRE(precision(found).std_error == Approx(std::sqrt(0.8 * 0.2 / 30)));
}

TEST_CASE("a zone without rows is labelled as seldom as any") {
  const CellEstimates found = two_by_two({{{0, 1}, 5, 5, 1, 0.25}});
  REQUIRE_THAT(unseen(found), Catch::Approx<double>({4, 4, 4, 4}));
}

TEST_CASE("a missed row weighs as its class does only if all rows do") {
  std::vector<Batch> batches{equal_rows({0, 1}, 3, 2),
                             equal_rows({1, 2}, 9, 8)};
  // These weights may as well go by zone. The light zone leans half way, on a
  // log scale, to the heaviest weight times the spread.
  const double overall = 8 * ((3 * 4 + 9 * 64) / 78.0) / (78.0 / 12);
  const double light = std::sqrt(2 * overall);
  const double heavy = 8 * std::pow(overall / 8, 0.25);
  REQUIRE_THAT(unseen(two_by_two(batches)),
               Catch::Approx<double>({light, light, heavy, heavy}));
  batches.push_back(equal_rows({1, 1}, 1, 2));
  REQUIRE_THAT(unseen(two_by_two(batches)),
               Catch::Approx<double>({2, 8, 8, 2}));
}

TEST_CASE("a heavy unit is up to twice the typical one") {
  const auto heavy = [](const std::vector<double>& each) {
    Weights weights;
    for (const double weight : each) weights.add(1, weight, weight);
    return weights.heavy();
  };
  REQUIRE(heavy({3, 3}) == Approx(3));
  REQUIRE(heavy({1, 3}) == Approx(2.5 * 1.25 * 1.25));
  REQUIRE(heavy({1, 1, 1, 97}) == Approx(2 * 94.12));
  REQUIRE(std::isnan(heavy({})));
}

TEST_CASE("a size leans upwards only, and less with more units") {
  REQUIRE(lean_towards(kNaN, 8, 0) == 8);
  REQUIRE(lean_towards(2, 8, 3) == Approx(4));
  REQUIRE(lean_towards(2, 8, 3e9) == Approx(2));
  REQUIRE(lean_towards(8, 2, 3) == 8);
}

TEST_CASE("clusters of copies count as single rows, in any order") {
  std::vector<Batch> batches;
  for (std::size_t i = 0; i < 40; ++i) {
    const std::size_t cluster = i % 20;
    batches.push_back({{0, cluster < 17 ? 1U : 2U}, 3, 3, 1, 1, cluster});
  }
  const CellEstimates found = two_by_two(batches, 20);
  REQUIRE_THAT(unseen(found), Catch::Approx<double>({6, 6, 6, 6}));
  REQUIRE(binomial_cdf(17, 20, precision(found).upper) == Approx(0.025));
}

TEST_CASE("few clusters take a limit at less risk") {
  // Student's 2.5% points, from tables.
  const auto student = [](double, double freedom) {
    return freedom == 1 ? -12.7062 : freedom == 9 ? -2.262157 : -1.959964;
  };
  REQUIRE(risk_for_clusters(0.025, 100000000, student) == Approx(0.025));
  // The normal tail beyond 2.262157 * sqrt(10 / 9) = 2.3845.
  REQUIRE(risk_for_clusters(0.025, 10, student) ==
          Approx(0.00855).margin(1e-5));
  REQUIRE(risk_for_clusters(0.025, 1, student) == 1e-12);
}
