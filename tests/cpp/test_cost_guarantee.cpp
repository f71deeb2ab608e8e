#include <isoroc/cost_guarantee.h>

#include <catch2/catch.hpp>

#include "binomial.h"
#include "ledger.h"
#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

// One tied score for each of `groups`, the highest first.
ScoredCases tied_groups(const std::vector<Point>& groups) {
  ScoredCases sample;
  double score = 0;
  for (const Point group : groups) {
    --score;
    for (const bool positive : {true, false}) {
      const double count = positive ? group.tp : group.fp;
      if (count == 0) continue;
      sample.scores.push_back(score);
      sample.is_positive.push_back(positive ? 1 : 0);
      sample.weights.push_back(count);
    }
  }
  return sample;
}

// The bill, on the sample itself, of the rule that is certified.
Bill certified_bill(const Tally& tally, const Stakes& stakes,
                    const CapClaim& claim, bool as_sampled) {
  const Point total = tally.total();
  const auto pair =
      certified_within_cost(tally, {stakes.ledger(total), as_sampled}, claim,
                            kSeriesBeta, Grid(tally));
  if (!pair) return {0, 0};
  REQUIRE_FALSE(pair->lower < pair->upper);
  const Bill bill =
      stakes.bill(tally.point(pair->upper), tally.point(pair->lower), total);
  REQUIRE(bill.answered > 0);
  return bill;
}

}  // namespace

TEST_CASE("the parts of a cap's risk make up the whole") {
  REQUIRE(2 * detail::kZoneRisk + 4 * detail::kRateRisk +
              2 * detail::kPrevalenceRisk ==
          Approx(1));
}

TEST_CASE("a zone's excess is bounded at the limits of its rates") {
  // Up to 40 cases, a band is Bonferroni over every count.
  const Point total{30, 40};
  const Stakes stakes{3.0 / 7, 5, 2};
  const double risk = 0.2;
  const double cap = 0.3;
  const double tpr = beta_quantile(detail::kRateRisk * risk / 30, 20, 11);
  const double fpr = beta_quantile(1 - detail::kRateRisk * risk / 40, 4, 37);
  const double rarest = beta_quantile(detail::kPrevalenceRisk * risk, 30, 41);
  for (const bool as_sampled : {false, true}) {
    const auto limit = detail::excess_limit({stakes.ledger(total), as_sampled},
                                            {cap, risk}, kSeriesBeta);
    const Stakes worst{as_sampled ? rarest : stakes.prevalence, 5, 2};
    const Bill bill = worst.bill({tpr, fpr}, {1, 1}, {1, 1});
    REQUIRE(limit({20, 3}) == Approx(bill.cost - cap * bill.answered));
    REQUIRE(limit({0, 0}) == 0);
  }
}

TEST_CASE("a zone is held to the precision that its own cost asks for") {
  // Under a cap of 0.2, a cost of 1 asks for 80% and a cost of 4 for 95%. Forty
  // right answers refute the first, at 0.8^39, and not the second, at 0.95^39.
  ScoredCases sample = tied_groups({{40, 0}, {60, 60}, {0, 40}});
  const Tally tally = sample.tally();
  const auto zones = [&](double cost_fn, double cost_fp) {
    const Ledger ledger = Stakes{0.5, cost_fn, cost_fp}.ledger(tally.total());
    const auto pair = certified_within_cost(tally, {ledger, true}, {0.2, 0.1},
                                            kSeriesBeta, Grid(tally));
    if (!pair) return std::vector<double>{};
    return std::vector{tally.point(pair->upper).tp,
                       100 - tally.point(pair->lower).fp};
  };
  REQUIRE(zones(1, 1) == std::vector<double>{40, 40});
  REQUIRE(zones(4, 1) == std::vector<double>{40, 0});
  REQUIRE(zones(1, 4) == std::vector<double>{0, 40});
  REQUIRE(zones(4, 4).empty());
}

TEST_CASE("a zone has its part of the risk, and the bound for its sampling") {
  Engine engine(3);
  int certified = 0;
  for (int trial = 0; trial < 100; ++trial) {
    CAPTURE(trial);
    ScoredCases sample = random_sample(engine, 50 + engine() % 200);
    const Tally tally = sample.tally();
    const Point total = tally.total();
    const bool as_sampled = trial % 2 == 0;
    const double prevalence =
        as_sampled ? total.tp / (total.tp + total.fp) : 0.6;
    const Ledger ledger = Stakes{prevalence, 3, 2}.ledger(total);
    const double risk = detail::kZoneRisk * 0.2;
    const Runs expected = as_sampled
                              ? ZoneShareClaim{0.75, risk, kSeriesBeta}.runs(
                                    tally, false, Tally::top())
                              : TwoRatesClaim{{0, 2}, risk, kSeriesBeta}.runs(
                                    tally, false, Tally::top());
    const Runs runs = detail::zones_within_cap(tally, {ledger, as_sampled},
                                               {0.5, 0.2}, kSeriesBeta);
    REQUIRE(runs.size() == expected.size());
    if (runs.empty()) continue;
    REQUIRE(runs.back().last == expected.back().last);
    ++certified;
  }
  REQUIRE(certified > 20);
}

TEST_CASE("a cap above both costs leaves nothing to abstain on") {
  ScoredCases sample = tied_groups({{1, 2}, {2, 1}});
  for (const bool as_sampled : {false, true}) {
    const Bill bill =
        certified_bill(sample.tally(), {0.5, 1, 2}, {2, 0.01}, as_sampled);
    REQUIRE(bill.answered == Approx(1));
  }
}

TEST_CASE("with enough cases, a cheap zone carries a dear one") {
  // The zones err on 1% and 15%, and together on 8%.
  for (const bool as_sampled : {false, true}) {
    const auto answered = [as_sampled](double times, double cap) {
      ScoredCases sample = tied_groups(
          {times * Point{99, 1}, times * Point{36, 64}, times * Point{15, 85}});
      return certified_bill(sample.tally(), {0.5, 1, 1}, {cap, 0.1}, as_sampled)
          .answered;
    };
    REQUIRE(answered(5, 0.09) == Approx(1.0 / 3));
    REQUIRE(answered(2000, 0.09) == Approx(2.0 / 3));
    REQUIRE(answered(2000, 0.08) == Approx(1.0 / 3));
  }
}

TEST_CASE("a certified rule is within the cap on its own sample") {
  Engine engine(1);
  int certified = 0;
  for (int trial = 0; trial < 100; ++trial) {
    CAPTURE(trial);
    ScoredCases sample = random_sample(engine, 2 + engine() % 200);
    const Tally tally = sample.tally();
    const Point total = tally.total();
    Stakes stakes = random_stakes(engine, total);
    const CapClaim claim{0.1 + 0.4 * uniform(engine), 0.2};
    const bool as_sampled = trial % 2 == 0;
    if (as_sampled) stakes.prevalence = total.tp / (total.tp + total.fp);
    const Bill bill = certified_bill(tally, stakes, claim, as_sampled);
    REQUIRE(bill.cost <= claim.cap * bill.answered);
    certified += bill.answered > 0;
  }
  REQUIRE(certified > 40);
}

TEST_CASE("a cap that no rule meets is certified within the risk") {
  // Scores above a half are 70% positive, and the rest 70% negative, so every
  // zone errs on at least 30%.
  Engine engine(2);
  constexpr int kTrials = 1000;
  constexpr double kRisk = 0.4;
  int wrong = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    ScoredCases sample;
    for (int i = 0; i < 100; ++i) {
      sample.scores.push_back(uniform(engine));
      const double chance = sample.scores.back() > 0.5 ? 0.7 : 0.3;
      sample.is_positive.push_back(uniform(engine) < chance ? 1 : 0);
    }
    const Tally tally = sample.tally();
    const Stakes stakes{tally.total().tp / 100, 1, 1};
    wrong += certified_bill(tally, stakes, {0.2999, kRisk}, true).answered > 0;
  }
  REQUIRE(wrong <= kRisk * kTrials);
  REQUIRE(wrong > kRisk * kTrials / 10);
}

TEST_CASE("the search for a rule within a cap can be interrupted") {
  struct Interrupt {};
  ScoredCases sample = tied_groups({{40, 0}, {60, 60}, {0, 40}});
  const Tally tally = sample.tally();
  const Ledger ledger = Stakes{0.5, 1, 1}.ledger(tally.total());
  const Workers workers(1, [](std::size_t) { throw Interrupt{}; });
  REQUIRE_THROWS_AS(certified_within_cost(tally, {ledger, true}, {0.2, 0.1},
                                          kSeriesBeta, Grid(tally), workers),
                    Interrupt);
}
