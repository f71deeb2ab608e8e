#include <isoroc/missing_labels.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <cstddef>
#include <random>
#include <vector>

using namespace isoroc;

namespace {

double log_choose(double n, double k) {
  return std::lgamma(n + 1) - std::lgamma(k + 1) - std::lgamma(n - k + 1);
}

double at_most(double x, double white, double black, double draws) {
  double sum = 0;
  for (auto k = static_cast<int>(std::max(draws - black, 0.0)); k <= x; ++k) {
    sum += std::exp(log_choose(white, k) + log_choose(black, draws - k) -
                    log_choose(white + black, draws));
  }
  return sum;
}

// Times have ties, and a fifth reach the horizon.
std::vector<FollowUp> followed(std::size_t size, unsigned seed) {
  std::mt19937 engine(seed);
  std::vector<FollowUp> rows;
  for (std::size_t i = 0; i < size; ++i) {
    const auto time = static_cast<double>(engine() % 10);
    const double weight = 1 + static_cast<double>(engine() % 3);
    rows.push_back(i % 5 == 0 ? FollowUp{kInfinity, weight, false}
                              : FollowUp{time, weight, engine() % 2 == 0});
  }
  return rows;
}

double weighted_total(const std::vector<FollowUp>& rows,
                      const std::vector<std::size_t>& strata, double before) {
  const CensoringCurves curves(rows, strata);
  double total = 0;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (!rows[i].is_lost && rows[i].time <= before) {
      total += rows[i].weight / curves.chance(i);
    }
  }
  return total;
}

}  // namespace

TEST_CASE("labels are uneven if they differ clearly, and enough to matter") {
  CHECK_FALSE(labels_are_uneven({{100, 50}, {100, 44}, {100, 55}}, at_most));
  CHECK(labels_are_uneven({{100, 50}, {100, 15}, {100, 55}}, at_most));
  CHECK_FALSE(labels_are_uneven({{100, 100}, {0, 0}, {100, 100}}, at_most));
  const auto certain = [](double, double, double, double) { return 0.0; };
  CHECK_FALSE(labels_are_uneven({{1e8, 5e7}, {1e8, 5.02e7}}, certain));
  CHECK(labels_are_uneven({{1e8, 5e7}, {1e8, 5.2e7}}, certain));
}

TEST_CASE("percentiles of counts are those of the rows that they stand for") {
  std::mt19937 engine(GENERATE(1U, 2U, 3U));
  std::vector<double> scores;
  std::vector<double> counts;
  std::vector<double> rows;
  for (int i = 0; i < 77; ++i) {
    scores.push_back(static_cast<double>(engine() % 50));
    counts.push_back(static_cast<double>(1 + engine() % 9));
    rows.insert(rows.end(), static_cast<std::size_t>(counts.back()),
                scores.back());
  }
  CHECK(percentile_edges(scores, counts.data()) ==
        percentile_edges(rows, nullptr));
  CHECK(percentile_edges({4, 2, 1, 3}, nullptr) ==
        std::vector<double>{1, 2, 3, 4});
}

TEST_CASE("weights for censoring give Kaplan and Meier's risk") {
  const std::vector<FollowUp> rows = followed(60, GENERATE(1U, 2U, 3U));
  double all = 0;
  for (const FollowUp& row : rows) all += row.weight;
  double survival = 1;
  for (int time = 0; time < 10; ++time) {
    double at_risk = 0;
    double events = 0;
    for (const FollowUp& row : rows) {
      if (row.time >= time) at_risk += row.weight;
      if (row.time == time && !row.is_lost) events += row.weight;
    }
    survival *= 1 - events / at_risk;
    CHECK(weighted_total(rows, std::vector<std::size_t>(60), time) / all ==
          Approx(1 - survival));
  }
}

TEST_CASE("a row's shift is the derivative of a total by way of the chances") {
  const std::vector<FollowUp> rows = followed(40, GENERATE(4U, 5U));
  std::vector<std::size_t> strata;
  for (std::size_t i = 0; i < rows.size(); ++i) strata.push_back(i % 2);
  const CensoringCurves curves(rows, strata);
  const auto counts = [&](std::size_t i) {
    return !rows[i].is_lost && rows[i].time <= 6;
  };
  const std::vector<double> shifts = curves.shift(counts);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    std::vector<FollowUp> moved = rows;
    moved[i].weight += 1e-6;
    const double slope =
        (weighted_total(moved, strata, 6) - weighted_total(rows, strata, 6)) /
        1e-6;
    const double direct = counts(i) ? 1 / curves.chance(i) : 0;
    CHECK(shifts[i] == Approx(slope - direct).margin(1e-5));
  }
}

TEST_CASE("follow-up is cut where censoring steps, and refused if it ends") {
  std::vector<double> scores;
  std::vector<FollowUp> rows;
  for (int i = 0; i < 1000; ++i) {
    const bool is_lost = i >= 333 && i % 4 != 0;
    scores.push_back(i);
    rows.push_back({is_lost ? 1 : kInfinity, 1, is_lost});
  }
  const std::vector<RisingRows> columns{{scores.data(), scores.size()}};
  const FollowUpBins found(rows, columns);
  CHECK(found.short_rows() == 0);
  CHECK(found.bins()[332] != found.bins()[333]);
  CHECK(std::is_sorted(found.bins().begin(), found.bins().end()));

  for (std::size_t i = 333; i < 1000; ++i) rows[i] = {1, 1, true};
  CHECK(FollowUpBins(rows, columns).short_rows() == 667);
}
