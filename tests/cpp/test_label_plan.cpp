#include <isoroc/label_outlook.h>
#include <isoroc/label_plan.h>
#include <isoroc/random.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "binomial.h"

using namespace isoroc;

namespace {

// For a precision of 80% on new cases, at a risk of 20%. A single test needs
// 7.2 labels.
LabelPlan plan_of(double budget, std::uint64_t seed) {
  LabelPlan plan;
  plan.pool.assign(10, PoolBand{500, 0, 0, 0});
  plan.beta = testing::kSeriesBeta;
  plan.budget = budget;
  plan.seed = seed;
  plan.tracks.resize(1);
  plan.tracks[0].target = {false, false, 0.8, 0.2};
  plan.tracks[0].certified.resize(plan.pool.size());
  prepare_batch(plan);
  return plan;
}

}  // namespace

TEST_CASE("a scarce budget has the binomial test, when it is just spent") {
  // 0.8^8 is within 96% of the risk, and 0.8^7 is not.
  LabelPlan plan = plan_of(8, 1);
  add_batch(plan, std::vector<Label>(7, Label::kPositive));
  CHECK(plan.tracks[0].reach() == 0);
  LabelPlan spoilt = plan;
  add_batch(spoilt, {Label::kUnknown});
  CHECK(spoilt.tracks[0].reach() < 10);
  add_batch(plan, {Label::kPositive});
  CHECK(plan.tracks[0].reach() == 10);
}

TEST_CASE("a probe chooses the method, and is left out of the tests") {
  for (const Label label : {Label::kPositive, Label::kNegative}) {
    LabelPlan plan = plan_of(40, 1);
    REQUIRE(plan.round() == 6);
    add_batch(plan, std::vector<Label>(6, label));
    CHECK(plan.is_uniform() == (label == Label::kPositive));
    // It ends with the second positive.
    const double probed = plan.is_uniform() ? 2 : 6;
    CHECK(pool_size(plan.without_probe()) == 5000 - probed);
    CHECK(pool_total(plan.without_probe()).drawn() == 6 - probed);
  }
}

TEST_CASE("zones that just miss pass within the risk, also past the budget") {
  constexpr std::uint64_t kRuns = 400;
  for (const double budget : {15.0, 40.0, 60.0}) {
    double misses = 0;
    for (std::uint64_t seed = 0; seed < kRuns; ++seed) {
      LabelPlan plan = plan_of(budget, seed);
      Random random(seed, 1001);
      while (plan.used() < 3 * budget) {
        std::vector<Label> labels(
            static_cast<std::size_t>(plan.round() > 0 ? plan.round() : budget));
        for (Label& label : labels) {
          label =
              random.uniform() < 0.799 ? Label::kPositive : Label::kNegative;
        }
        add_batch(plan, labels);
      }
      misses += plan.tracks[0].reach() > 0 ? 1 : 0;
    }
    CHECK(misses / kRuns <= 0.2);
    CHECK(misses / kRuns > 0.02);
  }
}

TEST_CASE("labels that are drawn again are a sample with replacement") {
  // Ten of twenty cases are labelled, and ten of the twenty are positive.
  constexpr std::uint64_t kRuns = 4000;
  double sum = 0;
  double squares = 0;
  for (std::uint64_t seed = 0; seed < kRuns; ++seed) {
    LabelPlan plan;
    plan.pool.assign(1, PoolBand{20, 0, 0, 0});
    plan.seed = seed;
    Random random(seed, 1001);
    for (PoolBand& band = plan.pool[0]; band.left() > 10;) {
      const bool hit = random.uniform() * band.left() < 10 - band.positives;
      band.add(hit ? Label::kPositive : Label::kNegative);
    }
    const double off = redrawn_sample(plan)[0].positives - 5;
    sum += off;
    squares += off * off;
  }
  CHECK(sum / kRuns == Approx(0).margin(0.1));
  // Without replacement it would be 1.3.
  CHECK(squares / kRuns == Approx(2.5).margin(0.2));
}

TEST_CASE("the terms for new cases add up to the risk") {
  for (const double risk : {0.5, 0.1, 0.001}) {
    const PoolTerms terms = terms_for_new_cases(0.9, risk);
    // Each line is a likelihood ratio with mean 1, in units that are found
    // here.
    double strict = 0;
    for (const PoolLine line : terms.lines) {
      const double unit = 2 * terms.allowance / line.relief;
      CHECK(0.9 * std::exp(unit * (1 - line.value)) +
                0.1 * std::exp(-unit * line.value) ==
            Approx(1));
      strict += std::exp(-unit * line.need);
    }
    // The worst pools that Ville's inequality leaves: their luck is
    // exponential.
    const double relief = 2 * terms.allowance;
    double gain = 1;
    for (int step = 0; step < 1000; ++step) {
      const double luck = relief * (step + 0.5) / 1000;
      gain += std::exp(luck / 2) / 2 * strict * std::exp(relief - luck) *
              relief / 1000;
    }
    CHECK(terms.risk * gain + strict <= risk);
    CHECK(terms.risk * gain + strict >= 0.9 * risk);
  }
}

TEST_CASE("an account gets no more relief than its allowance") {
  LabelPlan plan = plan_of(200, 1);
  // Just over three times the budget, and so the plan steers.
  plan.pool.assign(10, PoolBand{61, 0, 0, 0});
  while (plan.used() < 300)
    add_batch(plan, std::vector<Label>(5, Label::kPositive));
  REQUIRE(plan.tracks[0].runs > 0);
  double most = 0;
  for (const CutAccount& cut : plan.tracks[0].accounts)
    most = std::max(most, cut.relieved);
  CHECK(most > 0);
  CHECK(most <= plan.terms(plan.tracks[0].target).allowance);
}

TEST_CASE("bands end at every large tie, and within none") {
  const auto score = [](std::size_t rank) {
    return rank >= 300 && rank < 700 ? -300.0 : -static_cast<double>(rank);
  };
  const auto ends = band_ends(1000, score);
  const auto tie = std::find(ends.begin(), ends.end(), 300);
  REQUIRE(tie != ends.end());
  CHECK(*(tie + 1) == 700);
  CHECK(ends.back() == 1000);
  CHECK(band_ends(1, score) == std::vector<std::size_t>{1});
}
