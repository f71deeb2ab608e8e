// What a zone that was chosen without a guarantee can claim for new cases.
//
// Clopper and Pearson's limit fails at a threshold that the same cases chose.
// These limits hold for all thresholds at once. They are sharpest for a zone
// that only just meets a target, which must have been fixed beforehand.
#ifndef ISOROC_LIMIT_H
#define ISOROC_LIMIT_H

#include <isoroc/beta.h>
#include <isoroc/exact.h>
#include <isoroc/metric.h>
#include <isoroc/requirement.h>

#include <algorithm>
#include <cmath>

namespace isoroc {

namespace detail {

// The best limit_at(share of errors, risk) of those that a zone with the share
// `seen` is within. The `allowed` share has most of the risk, and each of some
// halvings of it has a little.
template <typename LimitAt>
double best_rung(double allowed, double seen, double risk,
                 const LimitAt& limit_at) {
  constexpr int kHalvings = 5;
  constexpr double kOwnPart = 0.9;
  double best = 0;
  for (int rung = 0; rung <= kHalvings; ++rung) {
    const double share = std::ldexp(allowed, -rung) + 2 * kTolerance;
    const double part = rung == 0 ? kOwnPart : (1 - kOwnPart) / kHalvings;
    if (seen <= share) best = std::max(best, limit_at(share, part * risk));
  }
  return best;
}

// The chance of a hit at which a path ever has `hits` or more, with at most
// `odds` errors for each, by a chance within `risk`. Either it has so few
// errors at that hit, or it catches up later, for which there is Lundberg's
// bound. That is the other tail of a path whose chance of a hit is tilted by
// exp(`tilt`).
inline double least_chance(double hits, double odds, double risk,
                           const Beta& beta) {
  const double errors = std::floor(hits * odds);
  const auto chance_at = [odds](double tilt) {
    return std::exp(-tilt) * std::expm1(-tilt / odds) /
           std::expm1(-tilt - tilt / odds);
  };
  constexpr double kUnit = 0x1p-40;
  const auto is_rare = [&](double units) {
    const double chance = chance_at(units * kUnit);
    const double tilted = chance * std::exp(units * kUnit);
    return beta.tail(hits, errors, chance) + 1 -
               beta.tail(hits, errors, tilted) <=
           risk;
  };
  return chance_at(kUnit * first_whole(1, 512 / kUnit, is_rare, 1, 1 / kUnit));
}

// Of a zone's share of hits, in a sample of `size`. Bonferroni's bound is over
// numbers of hits from the size down, whose falling weights add up to 1.
inline double share_limit(double target, Point zone, double size, double risk,
                          const Beta& beta) {
  constexpr double kRatio = 1.25;
  constexpr double kFirstPlace = 6;
  if (zone.tp < 1) return 0;
  double hits = size;
  double place = kFirstPlace;
  while (std::floor(hits) > zone.tp) {
    hits /= kRatio;
    ++place;
  }
  const double weight = kFirstPlace / (place * (place + 1));
  return best_rung(1 - target, zone.fp / (zone.tp + zone.fp), risk,
                   [&](double share, double part) {
                     if (share >= 1) return 0.0;
                     return least_chance(std::floor(hits), share / (1 - share),
                                         part * weight, beta);
                   });
}

// Of the rate of a class of `size`, of which the zone has some `errors`.
inline double rate_limit(double target, double errors, double size, double risk,
                         const Beta& beta) {
  return best_rung(1 - target, errors / size, risk,
                   [&](double share, double part) {
                     const double most = std::floor(share * size);
                     return beta.lower_limit(size - most, most, part);
                   });
}

}  // namespace detail

// A lower limit of the requirement's metric in the population, for a positive
// zone with the hits and errors of `zone`. It is too high by a chance of at
// most `risk`. The ledger's totals count independent cases.
inline double claimable(const Requirement& requirement,
                        const Conditions& conditions, Point zone, double risk,
                        const Beta& beta) {
  const Ledger ledger =
      requirement.plain ? conditions.ledger.without_costs() : conditions.ledger;
  const Point total = ledger.skew.total;
  if (requirement.is_rate()) {
    return detail::rate_limit(requirement.value, zone.fp, total.fp, risk, beta);
  }
  if (conditions.as_sampled && requirement.kind == MetricKind::kPrecision) {
    const Metric metric = precision(ledger.skew);
    const Linear plane = metric.excess_over(requirement.value);
    const double share =
        detail::share_limit(plane.per_fp / (plane.per_fp - plane.per_tp), zone,
                            total.tp + total.fp, risk, beta);
    return metric({share, 1 - share});
  }
  // The others take a band for each rate, and the rarest plausible class.
  Point mass = ledger.skew.mass();
  if (conditions.as_sampled &&
      requirement.kind != MetricKind::kLikelihoodRatio) {
    risk /= 2;
    const double rarest = beta.lower_limit(total.tp, total.fp, risk);
    mass = {rarest * ledger.skew.weight.tp / ledger.share.tp,
            (1 - rarest) * ledger.skew.weight.fp / ledger.share.fp};
  }
  const auto least = [&](double count, double size) {
    return count > 0 ? RateBand(size, risk / 2, beta)(count) : 0;
  };
  const Point rates{least(zone.tp, total.tp),
                    1 - least(total.fp - zone.fp, total.fp)};
  return metric_of(requirement.kind, requirement.parameter,
                   {{1, 1}, mass})(rates);
}

}  // namespace isoroc

#endif
