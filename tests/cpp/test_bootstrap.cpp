#include <isoroc/bootstrap.h>
#include <isoroc/flow_layout.h>
#include <isoroc/standardise.h>
#include <isoroc/threshold_limits.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

TEST_CASE("percentiles are order statistics of the defined values") {
  std::vector<double> values(199);
  std::iota(values.rbegin(), values.rend(), 1.0);
  values.push_back(kNaN);
  CHECK(percentiles(values, 0.95).low == 5);
  CHECK(percentiles(values, 0.95).high == 195);
  CHECK(percentiles(values, 0.9999).high == 199);
  CHECK(std::isnan(percentiles({kNaN}, 0.95).low));
}

TEST_CASE("optimism stretches an interval on its own side only") {
  const Bracketed flattered = without_optimism({0.75, 0.5, 1}, {0.25, kNaN, 0});
  CHECK(flattered.estimate == 0.625);
  CHECK(flattered.lower == 0.375);
  CHECK(flattered.upper == 1);
  CHECK(without_optimism({0.5, 0.25, 0.75}, {-0.125}).lower == 0.25);
  CHECK(without_optimism({0.5, 0.25, 0.75}, {-0.125}).upper == 0.875);
  CHECK(without_optimism({1, 1, 1}, {0.5}).estimate == 1);
  CHECK(std::isnan(without_optimism({0.5, 0, 1}, {kNaN}).within(0, 1).lower));
}

TEST_CASE("the margins of a difference add as correlated errors do") {
  const Bracketed x{0.6, 0.57, 0.63};
  const Bracketed y{0.5, 0.46, 0.54};
  CHECK(difference_of_shares(x, y, 0).upper == Approx(0.15));
  CHECK(difference_of_shares(x, y, 1).upper == Approx(0.11));
  CHECK(difference_of_shares(x, y, -1).lower == Approx(0.03));
  CHECK(paired_correlation({1, 2, 3, 9}, {1, 3, 2, kNaN}) == Approx(0.5));
  CHECK(paired_correlation({1, 2, 3}, {0.1, 0.1, 0.1}) == 0);
}

TEST_CASE("a moved threshold abstains on the cases that lie between") {
  Engine engine(1);
  ScoredCases cases = random_sample(engine, 200);
  const Tally tally = cases.tally();
  const MovedAbstention abstention_at{tally, 1, -1, kNaN};
  for (const double threshold : cases.scores) {
    double between = 0;
    for (const double x : cases.scores)
      between += x > -1 && x < threshold ? 1 : 0;
    CHECK(abstention_at(false, threshold) == between / 200);
  }
}

TEST_CASE("a category is standardised as its columns of 0 and 1 are") {
  const std::vector<Scaling> levels = level_scalings({1, 2, 2, 2, 3}, 3);
  const Scaling second = number_scaling({0, 1, kNaN, 1, 1, 0});
  CHECK(levels[1].centre == Approx(second.centre));
  CHECK(levels[1].scale == Approx(second.scale));
  CHECK(second.scale == Approx(std::sqrt(0.3)));
  std::vector<double> columns(6);
  standardise({2, kNaN}, levels, true, columns.data());
  CHECK(columns[2] == Approx(0.4 / std::sqrt(0.3)));
  CHECK(columns[3] == 0);
  CHECK(number_scaling({0.1, 0.1, 0.1})(7) == 0);
}

TEST_CASE("a flow's boxes keep apart, and each arrow ends on its box") {
  std::vector<FlowBox> boxes{{2, 0.44}, {4, 0.42}, {1, 0.44}};
  for (const double lines : {1, 3, 2, 2, 2, 5}) boxes.push_back({lines, 0.3});
  place_flow(boxes, 3, 3);
  const std::vector<FlowCorner> corners = flow_arrows(boxes, 3, 3);
  for (std::size_t i = 1; i < boxes.size(); ++i) {
    const FlowBox box = boxes[i];
    for (std::size_t j = 0; j < i; ++j) {
      CHECK((box.top() < boxes[j].bottom() || box.x - boxes[j].x > 0.3));
    }
    FlowCorner last{};
    for (const FlowCorner corner : corners) {
      if (corner.arrow == static_cast<double>(i)) last = corner;
    }
    CHECK(last.x == (i == 1 ? box.x - 0.21 : box.x));
    CHECK(last.y == (i == 1 ? box.y : box.top()));
  }
}
