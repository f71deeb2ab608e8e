#include <isoroc/claim.h>
#include <isoroc/limit.h>
#include <isoroc/reach.h>
#include <isoroc/risk.h>

#include <catch2/catch.hpp>
#include <numeric>

#include "binomial.h"
#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

Conditions as_sampled(Point total) {
  const Point each = 1 / (total.tp + total.fp) * Point{1, 1};
  return {{{total, each}, each}, true};
}

double binomial_mass(double count, double size, double chance) {
  return binomial_cdf(count, size, chance) -
         binomial_cdf(count - 1, size, chance);
}

// Equally likely levels, from the top, each with its chance of a hit.
struct Levels {
  std::vector<double> chances;

  ScoredCases draw(Engine& engine, int size) const {
    ScoredCases sample;
    for (int i = 0; i < size; ++i) {
      const std::size_t level = engine() % chances.size();
      sample.scores.push_back(-static_cast<double>(level));
      sample.is_positive.push_back(uniform(engine) < chances[level] ? 1 : 0);
    }
    return sample;
  }

  // Of the zone that ends at a level's score.
  [[nodiscard]] double precision(double score) const {
    const auto last = chances.begin() + static_cast<std::ptrdiff_t>(1 - score);
    return std::accumulate(chances.begin(), last, 0.0) / (1 - score);
  }

  [[nodiscard]] bool has_bad(const Tally& tally, const Runs& runs,
                             double target) const {
    const std::vector<Cut> cuts = every_cut(tally);
    return std::any_of(cuts.begin(), cuts.end(), [&](Cut cut) {
      return contains(runs, cut) && precision(tally.score_above(cut)) < target;
    });
  }
};

}  // namespace

TEST_CASE("two rates spend no more than their risk together") {
  Engine engine(1);
  int unequal = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const Point total{std::ceil(150 * uniform(engine)),
                      std::ceil(400 * uniform(engine))};
    const Requirement pos{MetricKind::kSpecificity, 0,
                          0.7 + 0.28 * uniform(engine)};
    const Requirement neg{MetricKind::kSpecificity, 0,
                          0.7 + 0.28 * uniform(engine)};
    const auto risks =
        share_risk({pos}, {neg}, as_sampled(total), 0.025, kSeriesBeta);
    // The chance that a rate at its very target passes.
    const auto passing = [](double size, double value, double risk) {
      double errors = -1;
      while (binomial_cdf(errors + 1, size, 1 - value) <= risk * (1 + 1e-9)) {
        ++errors;
      }
      return binomial_cdf(errors, size, 1 - value);
    };
    const double upper = passing(total.fp, pos.value, risks[0]);
    const double lower = passing(total.tp, neg.value, risks[1]);
    CAPTURE(trial);
    REQUIRE(1 - (1 - upper) * (1 - lower) <= 0.05 + 1e-9);
    if (passing(total.fp, pos.value, 0.025) > 0) REQUIRE(upper > 0);
    if (passing(total.tp, neg.value, 0.025) > 0) REQUIRE(lower > 0);
    unequal += std::max(upper, lower) > 0.025;
  }
  REQUIRE(unequal > 100);
}

TEST_CASE("what a rate leaves goes to claims that hold for given totals") {
  const Requirement rate{MetricKind::kSpecificity, 0, 0.9};
  const Requirement ratio{MetricKind::kLikelihoodRatio, 0, 5};
  const Requirement share{MetricKind::kPrecision, 0, 0.9};
  const auto risks = share_risk({ratio, share}, {rate}, as_sampled({50, 450}),
                                0.02, kSeriesBeta);
  const double spent = std::pow(0.9, 50);
  REQUIRE(risks[0] == Approx(0.04 - spent));
  REQUIRE(risks[1] == 0.02);
  REQUIRE(risks[2] == Approx(spent));
}

TEST_CASE("with few levels, a bad one passes within the risk") {
  constexpr int kTrials = 1000;
  constexpr double kRisk = 0.2;
  const double q = 0.8 - 1e-9;
  // Bad throughout; good and then bad; bad, good and bad; and a rare top.
  std::vector<Levels> populations{{{q, q, q}},
                                  {{0.95, 0.9, 0.55 - 1e-8, q, q, 0}},
                                  {std::vector(20, q)},
                                  {std::vector(15, q)}};
  populations[2].chances[0] = populations[2].chances[4] = 0.6;
  populations[2].chances[1] = populations[2].chances[2] = 1;
  for (const Levels& levels : populations) {
    Engine engine(2);
    int wrong = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      ScoredCases sample = levels.draw(engine, 300);
      const Tally tally = sample.tally();
      const ZoneShareClaim claim{0.8, kRisk, kSeriesBeta};
      wrong += levels.has_bad(tally, claim.runs(tally, false, {}), 0.8);
    }
    CAPTURE(levels.chances.size(), wrong);
    REQUIRE(wrong <= kRisk * kTrials);
    REQUIRE(wrong > kRisk * kTrials / 10);
  }
}

TEST_CASE("no population often shows few levels, and often many") {
  // Ten common levels, and a mean number of cases whose scores are unique.
  const double risk = 5e-5;
  const double beyond = cases_beyond_few(risk);
  for (int unique = 1; unique < 150; ++unique) {
    const double chance = unique / 500.0;
    const double few = binomial_cdf(kFewLevels - 10, 500, chance);
    const double many =
        1 - binomial_cdf(kFewLevels - 10 + beyond - 1, 500, chance);
    REQUIRE(std::min(few, many) <= risk);
  }
  ScoredCases sample;
  for (int level = 1; level <= 25; ++level) {
    sample.scores.insert(sample.scores.end(), 2, level % 2 * 30 + level);
    sample.is_positive.insert(sample.is_positive.end(), {1, 0});
    sample.weights.insert(sample.weights.end(), {1.0 * level, 1});
  }
  const Tally tally = sample.tally();
  REQUIRE(cases_in_rarer(tally, first_levels(tally, 100)) == 2 + 3 + 4 + 5);
}

TEST_CASE("a run from a start ends at the first cut that fails") {
  Engine engine(3);
  int started = 0;
  for (int trial = 0; trial < 200; ++trial) {
    ScoredCases sample = random_sample(engine, 20 + engine() % 200);
    const Tally tally = sample.tally();
    const ZoneShareClaim claim{0.6, 0.1, kSeriesBeta};
    const double start =
        sample.scores[0] + (trial % 2 == 0 ? 0 : uniform(engine));
    const Runs runs =
        run_from(tally, passing_alone(tally, claim, false), start, false);
    bool going = true;
    for (const Cut cut : every_cut(tally)) {
      const Point point = tally.point(cut);
      if (!(cut < tally.at_least(start))) {
        going =
            going && binomial_cdf(point.fp, point.tp + point.fp, 0.4) <= 0.1;
      }
      CAPTURE(trial, cut.rank());
      REQUIRE(contains(runs, cut) ==
              (going && tally.score_above(cut) <= start));
    }
    started += !runs.empty();
  }
  REQUIRE(started > 40);
}

TEST_CASE("a fixed zone on the line passes the test of two rates within risk") {
  const Point total{40, 60};
  for (const Line line : {Line{0, 4}, Line{0.3, 1}}) {
    const auto passes = TwoRatesClaim{line, 0.1, kSeriesBeta}.alone(total);
    double most = 0;
    for (const double fpr : {0.02, 0.08, 0.15, 0.22}) {
      double chance = 0;
      for (int hits = 0; hits <= total.tp; ++hits) {
        for (int errors = 0; passes({1.0 * hits, 1.0 * errors}); ++errors) {
          chance += binomial_mass(hits, total.tp, line.tpr(fpr)) *
                    binomial_mass(errors, total.fp, fpr);
        }
      }
      most = std::max(most, chance);
    }
    REQUIRE(most <= 0.1);
    REQUIRE(most > 0.01);
  }
}

TEST_CASE("a path reaches so many hits at a share by the chance of its limit") {
  // Three hits make up for an error, so the slack is a whole number.
  constexpr std::size_t kHits = 30;
  constexpr std::size_t kDeepest = 600;
  const double chance =
      isoroc::detail::least_chance(kHits, 1.0 / 3 + 1e-12, 0.01, kSeriesBeta);
  // Of ever making up each deficit, in hits.
  std::vector<double> catches(kDeepest + 4);
  catches[0] = 1;
  for (int round = 0; round < 3000; ++round) {
    for (std::size_t d = 1; d <= kDeepest; ++d) {
      catches[d] = chance * catches[d - 1] + (1 - chance) * catches[d + 3];
    }
  }
  double reached = 0;
  for (std::size_t errors = 0; errors < 200; ++errors) {
    const auto before = static_cast<double>(kHits - 1 + errors);
    reached += chance * binomial_mass(kHits - 1, before, chance) *
               catches[std::max(3 * errors, kHits) - kHits];
  }
  REQUIRE(reached <= 0.01 * (1 + 1e-6));
  REQUIRE(reached > 0.009);
}

TEST_CASE("the best value is sought on the own value's side of the outcome") {
  std::vector<double> values(1000);
  std::iota(values.begin(), values.end(), 1);
  const auto passes = [](double x) { return x <= 300 || (x > 315 && x < 335); };
  const Reach failing = reach_of(values, 310.5, passes);
  REQUIRE(failing.best == 299);
  REQUIRE(failing.stricter == 319);
  const Reach passing = reach_of(values, 334.5, passes);
  REQUIRE((passing.own_passes && !passing.best && !passing.stricter));
  REQUIRE(!reach_of(values, 5, [](double) { return false; }).best);
}
