#include <isoroc/claim.h>

#include <catch2/catch.hpp>

#include "binomial.h"
#include "ledger.h"
#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

// At the sample's own prevalence, unless one is stated.
Runs certify(const Tally& tally, MetricKind kind, double value, double risk,
             std::optional<double> prevalence = {}, bool binned = false) {
  const Point total = tally.total();
  const Point each = 1 / (total.tp + total.fp) * Point{1, 1};
  const Ledger ledger = prevalence ? Stakes{*prevalence, 1, 1}.ledger(total)
                                   : Ledger{{total, each}, each};
  return certified_runs(tally, {kind, 1, value}, {ledger, !prevalence, binned},
                        risk, kSeriesBeta);
}

// The lowest bit is the label of the highest score.
ScoredCases labelled_by_bits(unsigned bits, int size) {
  ScoredCases sample;
  for (int i = 0; i < size; ++i) {
    sample.scores.push_back(-i);
    sample.is_positive.push_back((bits >> i) & 1U);
  }
  return sample;
}

// A thousand scores, at which the share of positives falls evenly from 1 to 0.
// The zone of the first share z of the cases has a precision of 1 - z / 2.
ScoredCases even_slope(double cases) {
  ScoredCases sample;
  for (int i = 0; i < 1000; ++i) {
    const double share = 1 - (i + 0.5) / 1000;
    sample.scores.insert(sample.scores.end(), 2, -i);
    sample.is_positive.insert(sample.is_positive.end(), {1, 0});
    sample.weights.push_back(cases / 1000 * share);
    sample.weights.push_back(cases / 1000 * (1 - share));
  }
  return sample;
}

}  // namespace

TEST_CASE("tails and limits are those of a binomial sum") {
  for (const double size : {1, 7, 60, 900}) {
    for (const double part : {0.01, 0.4, 0.9, 1.0}) {
      const double hits = std::ceil(part * size);
      CAPTURE(size, hits);
      for (const double chance : {0.02, 0.45, 0.93}) {
        REQUIRE(kSeriesBeta.tail(hits, size - hits, chance) ==
                Approx(binomial_cdf(size - hits, size, 1 - chance)));
      }
      const double limit = kSeriesBeta.lower_limit(hits, size - hits, 0.03);
      REQUIRE(binomial_cdf(hits - 1, size, limit) == Approx(0.97));
    }
  }
  REQUIRE(kSeriesBeta.tail(0, 5, 0.5) == 1);
  REQUIRE(kSeriesBeta.lower_limit(0, 5, 0.03) == 0);
}

TEST_CASE("the chances that a band's limits fail add up to its risk") {
  for (const int size : {1, 12, 40, 41, 150, 700}) {
    CAPTURE(size);
    const RateBand band(size, 0.1, kSeriesBeta);
    REQUIRE(band(0) == 0);
    // A limit that several counts share fails first at the least of them.
    double spent = 0;
    for (int count = 1; count <= size; ++count) {
      const double before = band(count - 1);
      const double limit = band(count);
      REQUIRE(limit >= before);
      if (limit > before) spent += 1 - binomial_cdf(count - 1, size, limit);
    }
    REQUIRE(spent <= 0.1 + 1e-8);
    REQUIRE(spent > 0.07);
  }
}

TEST_CASE("a specificity is certified where the exact binomial test passes") {
  Engine engine(1);
  int certified = 0;
  for (int trial = 0; trial < 100; ++trial) {
    ScoredCases sample =
        random_sample(engine, 2 + engine() % 150, trial % 4 == 0);
    const Tally tally = sample.tally();
    const double target = 0.6 + 0.39 * uniform(engine);
    const double risk = 0.01 + 0.3 * uniform(engine);
    const Runs runs = certify(tally, MetricKind::kSpecificity, target, risk);
    for (const Cut cut : every_cut(tally)) {
      CAPTURE(trial, cut.rank());
      const double p_value =
          binomial_cdf(tally.point(cut).fp, tally.total().fp, 1 - target);
      REQUIRE(contains(runs, cut) == (cut != Tally::top() && p_value <= risk));
    }
    certified += !runs.empty();
  }
  REQUIRE(certified > 50);
}

TEST_CASE("over all samples, a false precision is certified within the risk") {
  // The score says nothing, and the prevalence is a hair under the target.
  constexpr int kSize = 13;
  for (const auto& [target, risk] :
       {std::pair(0.3, 0.1), {0.5, 0.1}, {0.5, 0.4}, {0.7, 0.3}}) {
    CAPTURE(target, risk);
    double wrong = 0;
    for (unsigned bits = 1; bits < 1U << kSize; ++bits) {
      ScoredCases sample = labelled_by_bits(bits, kSize);
      const Tally tally = sample.tally();
      const Runs runs =
          certify(tally, MetricKind::kPrecision, target + 1e-9, risk);
      if (runs.empty()) continue;
      wrong += std::pow(target, tally.total().tp) *
               std::pow(1 - target, tally.total().fp);
    }
    REQUIRE(wrong <= risk);
    REQUIRE(wrong > risk / 3);
  }
}

TEST_CASE("a certified zone passes the exact test of its precision") {
  Engine engine(2);
  int certified = 0;
  for (int trial = 0; trial < 300; ++trial) {
    ScoredCases sample =
        random_sample(engine, 2 + engine() % 200, trial % 4 == 0);
    const Tally tally = sample.tally();
    const double target = 0.4 + 0.55 * uniform(engine);
    const double risk = 0.01 + 0.3 * uniform(engine);
    const Runs runs = certify(tally, MetricKind::kPrecision, target, risk);
    for (const Cut cut : every_cut(tally)) {
      if (!contains(runs, cut)) continue;
      CAPTURE(trial, cut.rank());
      const auto [hits, errors] = tally.point(cut);
      REQUIRE(binomial_cdf(errors, hits + errors, 1 - target) <= risk);
    }
    certified += !runs.empty();
    REQUIRE(certify(tally, MetricKind::kPrecision, 1, risk).empty());
  }
  REQUIRE(certified > 100);
}

TEST_CASE("no threshold in a certified gap is bad, with or without ties") {
  // The population's precision swings from the target upwards and back, so the
  // walk earns its level and meets a bad threshold again and again.
  constexpr int kTrials = 1500;
  constexpr int kCells = 12;
  constexpr double kRisk = 0.3;
  const std::array<double, kCells> chances{0.9, 0.8,  0.1,  0.19, 0.95, 0.9,
                                           0.1, 0.05, 0.95, 0.95, 0.1,  0};
  const auto is_bad = [&](double place) {
    double hits = 0;
    for (std::size_t i = 0; i < kCells; ++i) {
      hits += chances[i] * std::clamp(place - static_cast<double>(i), 0.0, 1.0);
    }
    return hits < place / 2;
  };
  for (const bool tied : {false, true}) {
    Engine engine(5);
    int wrong = 0;
    int beyond_staircase = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      ScoredCases sample;
      for (int i = 0; i < 600; ++i) {
        const double place = kCells * uniform(engine);
        const double chance = chances[static_cast<std::size_t>(place)];
        sample.scores.push_back(tied ? -std::floor(place + 1) : -place);
        sample.is_positive.push_back(uniform(engine) < chance ? 1 : 0);
      }
      const Tally tally = sample.tally();
      const Runs runs = certify(tally, MetricKind::kPrecision, 0.5, kRisk);
      // The bad places are at and around the ends of every fourth cell.
      wrong += std::any_of(runs.begin(), runs.end(), [&](Run run) {
        const double from = -tally.score_above(run.first);
        const double to = tied ? -tally.score_above(run.last)
                               : std::fmin(-tally.score_below(run.last), 12);
        return is_bad(from) || is_bad(to) ||
               std::floor(from / 4) < std::floor(to / 4);
      });
      const Runs alone =
          certify(tally, MetricKind::kPrecision, 0.5, kRisk, {}, true);
      beyond_staircase += std::any_of(runs.begin(), runs.end(), [&](Run run) {
        return !contains(alone, run.last);
      });
    }
    CAPTURE(tied, wrong, beyond_staircase);
    REQUIRE(wrong <= kRisk * kTrials);
    REQUIRE(wrong > kRisk * kTrials / 20);
    REQUIRE(beyond_staircase > 0);
  }
}

TEST_CASE("the walk earns what the staircase leaves it") {
  // One tied score holds 250 hits, and a second takes the zone to 1,000 cases.
  const auto second_passes = [](double errors, bool binned) {
    ScoredCases sample;
    sample.scores = {3, 2, 2, 1};
    sample.is_positive = {1, 1, 0, 0};
    sample.weights = {250, 750 - errors, errors, 3000};
    const Tally tally = sample.tally();
    const ZoneShareClaim claim{0.7, 0.05, kSeriesBeta};
    return contains(claim.climb(tally, binned, Tally::top()),
                    tally.at_least(2));
  };
  const double level = 0.99 * 0.05 * 0.4 * std::log(4.0) / std::log(16.0 / 3);
  double errors = 0;
  while (binomial_cdf(errors + 1, 1000, 0.3) <= level) ++errors;
  REQUIRE(second_passes(errors, false));
  REQUIRE_FALSE(second_passes(errors + 1, false));
  REQUIRE_FALSE(second_passes(errors, true));
}

TEST_CASE("a zone has no more hits than the staircase is long") {
  const ZoneShareClaim claim{0.9, 0.05, kSeriesBeta};
  const double rare = ZoneShareClaim::kLimitRisk * claim.risk;
  for (const double size : {30, 400}) {
    for (const double prevalence : {0.02, 0.3, 0.9}) {
      // The count that the true prevalence seldom exceeds.
      double needed = 0;
      while (1 - binomial_cdf(needed, size, prevalence) > rare) ++needed;
      double hits = 0;
      while (claim.most_hits({hits, size - hits}) < needed) ++hits;
      CAPTURE(size, prevalence);
      REQUIRE(binomial_cdf(hits - 1, size, prevalence) <= rare);
    }
  }
  REQUIRE(claim.most_hits({50, 9950}) < 150);
}

TEST_CASE("a ratio of two rates is certified where its staircase passes") {
  Engine engine(3);
  int certified = 0;
  for (int trial = 0; trial < 100; ++trial) {
    ScoredCases sample = random_sample(engine, 20 + engine() % 300);
    const Tally tally = sample.tally();
    const double ratio = 1 + 2 * uniform(engine);
    const Steps steps =
        Staircase(BorderlineCurve({0, ratio}, tally.total(), kSeriesBeta), 0.2)
            .narrow_steps();
    const Runs runs = certify(tally, MetricKind::kLikelihoodRatio, ratio, 0.2);
    for (const Cut cut : every_cut(tally)) {
      CAPTURE(trial, cut.rank());
      REQUIRE(contains(runs, cut) == (cut.neg < steps.size() &&
                                      tally.point(cut).tp >= steps[cut.neg]));
    }
    certified += !runs.empty();
  }
  REQUIRE(certified > 30);
}

TEST_CASE("each requirement has its own isometric for a line") {
  const Point total{40, 60};
  const Conditions stated{Stakes{0.2, 1, 2}.ledger(total), false};
  const auto line_of = [&](MetricKind kind, double parameter, double value) {
    return std::get<TwoRatesClaim>(claim_for({kind, parameter, value}, stated,
                                             total, 0.05, kSeriesBeta))
        .line;
  };
  // The negatives weigh 8 times as much as the positives.
  REQUIRE(line_of(MetricKind::kPrecision, 0, 0.75).slope == Approx(24));
  REQUIRE(line_of(MetricKind::kLikelihoodRatio, 0, 7).slope == Approx(7));
  const Line f = line_of(MetricKind::kF, 1, 0.8);
  REQUIRE(f.intercept == Approx(0.8 / 1.2));
  REQUIRE(f.slope == Approx(8 * 0.8 / 1.2));
  const Line m = line_of(MetricKind::kMEstimate, 0.01, 0.5);
  REQUIRE(m.intercept == Approx(0.01 * (0.5 * 9 - 1) / 0.5));
  REQUIRE(m.slope == Approx(8));
}

TEST_CASE("a sample of one class certifies what does not need the other") {
  ScoredCases sample = even_slope(1000);
  std::fill(sample.is_positive.begin(), sample.is_positive.end(), 1);
  const Tally tally = sample.tally();
  for (const MetricKind kind : {MetricKind::kPrecision, MetricKind::kF}) {
    REQUIRE(contains(certify(tally, kind, 0.99, 0.05), tally.bottom()));
    REQUIRE(certify(tally, kind, 0.9999, 0.05).empty());
    REQUIRE(certify(tally.mirrored(), kind, 0.1, 0.05).empty());
  }
  REQUIRE(certify(tally, MetricKind::kSpecificity, 0.1, 0.05).empty());
  REQUIRE(certify(tally, MetricKind::kLikelihoodRatio, 0.1, 0.05).empty());
}

TEST_CASE("with more cases, the certified zone grows to the true one") {
  // A precision of 0.8 holds for the first 40% of the cases.
  for (const auto prevalence : {std::optional<double>(), std::optional(0.5)}) {
    double reached = 0;
    for (const double cases : {4e3, 4e4, 4e5, 4e6}) {
      CAPTURE(prevalence.has_value(), cases);
      ScoredCases sample = even_slope(cases);
      const Tally tally = sample.tally();
      const Runs runs =
          certify(tally, MetricKind::kPrecision, 0.8, 0.05, prevalence);
      REQUIRE_FALSE(runs.empty());
      const Point zone = tally.point(runs.back().last);
      const double share = (zone.tp + zone.fp) / cases;
      REQUIRE(share > reached);
      REQUIRE(share < 0.4);
      reached = share;
    }
    REQUIRE(reached > 0.395);
  }
}
