#include <isoroc/band_cells.h>
#include <isoroc/histogram.h>
#include <isoroc/score_bins.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <cstddef>
#include <map>
#include <random>
#include <vector>

using namespace isoroc;

namespace {

// The scores 0 to 99, of which every third is positive, in the bins of `cell`.
template <typename Cell>
ScoreBins counted_by(const Cell& cell) {
  std::map<int, ScoreBin> bins;
  for (int i = 0; i < 100; ++i) {
    const auto score = static_cast<double>(i);
    const double positive = i % 3 == 0 ? 1 : 0;
    ScoreBin& bin = bins.try_emplace(cell(i), ScoreBin{score}).first->second;
    bin.high = score;
    bin.add({score, score, 1, positive, positive, 1 - positive});
  }
  ScoreBins all;
  for (const auto& [number, bin] : bins) all.push_back(bin);
  return join_overlaps(all);
}

std::vector<double> flat(const ScoreBins& bins) {
  std::vector<double> values;
  for (const ScoreBin& x : bins) {
    values.insert(values.end(), {x.low, x.high, x.n, x.n_pos, x.pos, x.neg});
  }
  return values;
}

}  // namespace

TEST_CASE("two counts joined are one count with the cuts of both") {
  const ScoreBins sevens = counted_by([](int i) { return i / 7; });
  const ScoreBins tens = counted_by([](int i) { return i / 10; });
  CHECK(flat(join_cuts(sevens, tens).value()) ==
        flat(counted_by([](int i) { return i / 7 + i / 10; })));
  CHECK_FALSE(join_cuts(sevens, {tens.begin(), tens.end() - 1}));
}

TEST_CASE("bins that overlap become one") {
  CHECK(flat(counted_by([](int i) { return i < 60 ? i % 2 : 2; })) ==
        flat(counted_by([](int i) { return i / 60; })));
}

TEST_CASE("the error of bins is the way to the farthest corner of a box") {
  CHECK(error_of_bins(counted_by([](int i) { return i; })) == 0);
  CHECK(error_of_bins(counted_by([](int) { return 0; })) == 0.5);
}

TEST_CASE("the formulas for bins rise with the score, within their budget") {
  std::vector<double> sample;
  const double sign = GENERATE(1.0, -1.0);
  for (int i = -200; i < 60; ++i) sample.push_back(sign * std::exp(i / 10.0));
  std::sort(sample.begin(), sample.end());
  const Knots knots = knots_of_sample(sample, {sample.front(), sample.back()});
  const auto formulas = bin_formulas(knots, 500, std::log(10));
  CHECK(formulas.back().start <= 500 + static_cast<double>(knots.at.size()));
  double last = 0;
  for (const double x : sample) {
    const auto above = std::upper_bound(knots.at.begin(), knots.at.end(), x);
    const BinFormula own =
        formulas[static_cast<std::size_t>(above - knots.at.begin() - 1)];
    const double size =
        own.scale == BinScale::kLogOdds ? x / (1 - x) : std::abs(x);
    const double scaled = own.scale == BinScale::kScore ? x : std::log(size);
    const double bin = own.start + (scaled - own.from) * own.slope;
    CHECK(bin > last);
    last = bin;
  }
}

TEST_CASE("a histogram's bars hold their scores, and end at the cuts") {
  std::mt19937 engine(GENERATE(1U, 2U, 3U));
  const double grid = GENERATE(1.0, 1e-4);
  std::vector<double> scores;
  for (int i = 0; i < 300; ++i) {
    scores.push_back(
        grid * std::floor(static_cast<double>(engine() % 900000) / 1e4 / grid));
  }
  const Histogram histogram(DistinctValues(scores), DistinctValues({20, 57}),
                            30);
  for (const double x : scores) {
    const double from = x <= 20 ? kNaN : x < 57 ? 20 : 57;
    const double to = x <= 20 ? 20 : x < 57 ? 57 : kNaN;
    const std::size_t bar = histogram.bar_of(x, from, to);
    const double left = histogram.edges()[bar];
    const double right = histogram.edges()[bar + 1];
    CHECK((left <= x + 1e-5 && x <= right + 1e-5));
    CHECK_FALSE((left < from || right > to));
  }
}

TEST_CASE("a grid and a span ignore repeats and far outliers") {
  const DistinctValues values({0, 0, 0, 0, 0.5, 1, 2, 2.5, 400, kInfinity});
  CHECK(values.span() == std::pair{0.0, 2.5});
  CHECK(values.grid_step() == 0.5);
  CHECK_FALSE(DistinctValues({0, 1, std::sqrt(5)}).grid_step());
}

TEST_CASE("a band's cells are the distinct rows, in order") {
  const std::vector<int> first{2, 1, 2, 1, 2, 9};
  const std::vector<int> second{1, 3, 1, 2, 1, 9};
  const std::vector<double> weights{5, 1, 2, 1, 5, 9};
  BandRows rows{{first.data(), second.data()}, weights.data()};
  const BandCells counted = band_cells(rows, {0, 1, 2, 3, 4});
  CHECK(counted.examples == std::vector<std::size_t>{3, 1, 0});
  CHECK(counted.stratum.cases() == 14);
  rows.counted = false;
  const BandCells weighted = band_cells(rows, {0, 1, 2, 3, 4});
  CHECK(weighted.examples == std::vector<std::size_t>{3, 1, 2, 0});
  CHECK(weighted.stratum.cases() == 5);
}
