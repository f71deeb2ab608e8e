#include <isoroc/mean_loss.h>
#include <isoroc/measures.h>
#include <isoroc/paired.h>
#include <isoroc/ratio_terms.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <set>
#include <string_view>
#include <tuple>
#include <vector>

#include "binomial.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

// 50 positives and 200 negatives.
constexpr AnswerTable kCounts{30, 5, 15, 10, 150, 40};

double value_of(std::string_view name, const StatedConditions& stated,
                const AnswerTable& prices = {}) {
  for (const MeasureDefinition& definition : kMeasures) {
    if (definition.name == name) {
      return measure_of(definition, stated, prices)(kCounts);
    }
  }
  return kNaN;
}

}  // namespace

TEST_CASE("measures follow the prevalence and the costs that they should") {
  const StatedConditions stated{0.1, 2, 3, {}};
  const double hits = 0.1 * 0.6;
  const double errors = 0.9 * 0.05;
  CHECK(value_of("ppv", {}) == Approx(0.75));
  CHECK(value_of("ppv", stated) == Approx(hits / (hits + errors)));
  CHECK(value_of("precision_pos", stated) ==
        Approx(3 * hits / (3 * hits + 2 * errors)));
  CHECK(value_of("precision_pos", {{}, 1, 1, 6}) == Approx(0.6 / 0.9));
  CHECK(value_of("sensitivity", stated) == Approx(0.9));
  CHECK(value_of("likelihood_ratio_pos", stated) == Approx(12));
  CHECK(value_of("cost", {}, {0, 3, 1, 2, 0, 1}) == Approx(90.0 / 250));
}

TEST_CASE("a target's measure is its metric, on either side") {
  const auto value = [](MetricKind kind, double parameter, bool negative) {
    return measure_of(kind, parameter, false, negative, {})(kCounts);
  };
  CHECK(value(MetricKind::kF, 1, false) == Approx(60.0 / 90));
  CHECK(value(MetricKind::kF, 1, true) == Approx(300.0 / 355));
  CHECK(value(MetricKind::kMEstimate, 0.04, false) == Approx(32.0 / 50));
  CHECK(value(MetricKind::kSpecificity, 0, true) == Approx(0.9));
  CHECK(value(MetricKind::kLikelihoodRatio, 0, true) == Approx(0.1 / 0.75));
}

TEST_CASE("a ratio has no terms if it needs an unknown class") {
  CHECK(counted_terms({{0, 1, 1}, {1, 0, 0}, {2, kNaN, 0}}).size() == 1);
  CHECK(counted_terms({{0, 1, 1}, {1, kNaN, 1}}).empty());
}

TEST_CASE("a share of cases is told from other ratios") {
  const std::vector<double> cases{3, 4, 5};
  const Ratio plain{{{0, 2, 2}, {1, 0, 2}, {2, 2, 2}}};
  CHECK(plain_share(plain, cases).numerator == 8);
  CHECK(plain_share(plain, cases).denominator == 12);
  const Ratio weighted{{{0, 2, 2}, {1, 0, 1}}};
  CHECK(std::isnan(plain_share(weighted, cases).numerator));
  CHECK(follows_one_share(weighted));
  CHECK_FALSE(follows_one_share({{{0, 2, 2}, {1, 0, 1}, {2, 1, 1}}}));
  CHECK_FALSE(follows_one_share({plain.terms, true}));
}

TEST_CASE("two-class rules are imagined in every cell that they can share") {
  std::set<std::tuple<std::size_t, std::size_t, std::size_t>> cells;
  const auto can_meet = [](std::size_t first, std::size_t second) {
    return first != 0 || second != 1;
  };
  for (const auto [first, second, truth] :
       spare_pairs({0, 1, 2}, 2, can_meet)) {
    CHECK(can_meet(first, second));
    cells.emplace(first, second, truth);
  }
  CHECK(cells.size() == 16);
}

TEST_CASE("a mean loss is exact, and a fixed one has a share's limits") {
  const std::vector<Batch> batches{
      {{0, 1}, 6, 6}, {{0, 1}, 4, 4}, {{0, 2}, 90, 90}};
  const auto mean = [&](double second, const ClassWeights& mix) {
    return mean_loss(batches, {{50, 0}, {second, 0}, {50, 0}}, 1, 0, mix, 0.025,
                     kSeriesBeta);
  };
  CHECK(mean(50.5, {}).value == Approx(5.02));
  CHECK(mean(200, {}).value == Approx(11));
  CHECK(mean(200, {{0.01, 0.99}, true}).value == Approx(1.1));
  // Clopper and Pearson's, for 10 of 100.
  CHECK(mean(50, {}).upper == Approx(50 * 0.1762226).epsilon(1e-5));
}
