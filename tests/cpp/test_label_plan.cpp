#include <isoroc/label_plan.h>
#include <isoroc/random.h>

#include <catch2/catch.hpp>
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
  // 0.8^8 is within 92% of the risk, and 0.8^7 is not.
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
    REQUIRE(plan.round() == 8);
    add_batch(plan, std::vector<Label>(8, label));
    CHECK(plan.is_uniform() == (label == Label::kPositive));
    CHECK(pool_size(plan.tested()) == 4992);
    for (const PoolBand& band : plan.tested()) CHECK(band.drawn() == 0);
  }
}

TEST_CASE("zones that just miss pass within the risk, also past the budget") {
  constexpr std::uint64_t kRuns = 400;
  for (const double budget : {15.0, 40.0}) {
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
