// A cap on the cost for each answered case that holds in the population.
//
// Two bounds share the risk, and the rule that abstains less is taken. The
// first holds each zone to the cap by itself, which is a precision target and
// is sharp in small samples. The second bounds all four rates at every cut, so
// that a cheap zone can carry a dear one, and tends to the best rule as cases
// grow.
#ifndef ISOROC_COST_GUARANTEE_H
#define ISOROC_COST_GUARANTEE_H

#include <isoroc/beta.h>
#include <isoroc/budget.h>
#include <isoroc/candidates.h>
#include <isoroc/claim.h>
#include <isoroc/reliable.h>
#include <isoroc/requirement.h>
#include <isoroc/workers.h>

#include <cstddef>
#include <optional>
#include <vector>

namespace isoroc {

struct CapClaim {
  double cap;
  double risk;
};

namespace detail {

inline constexpr double kZoneRisk = 0.4;         // For each of two zones.
inline constexpr double kRateRisk = 0.03;        // For each of four rates.
inline constexpr double kPrevalenceRisk = 0.04;  // For each of two limits.

// The limits of the rates change no faster than this, in the largest samples.
inline constexpr double kResolution = 1e-3;

// Both of these are for the positive zone, and take mirrored arguments for the
// negative one.
inline Runs zones_within_cap(const Tally& tally, Conditions conditions,
                             const CapClaim& claim, const Beta& beta) {
  const Ledger ledger = conditions.ledger;
  const double needed = 1 - claim.cap * ledger.share.fp / ledger.skew.weight.fp;
  if (needed <= 0) return {{tally.after(Tally::top()), tally.bottom()}};
  conditions.ledger = ledger.without_costs();
  return certified_runs(tally, {MetricKind::kPrecision, 0, needed}, conditions,
                        kZoneRisk * claim.risk, beta);
}

// An upper limit of a zone's excess, as a function of its point.
inline auto excess_limit(const Conditions& conditions, const CapClaim& claim,
                         const Beta& beta) {
  const Ledger& ledger = conditions.ledger;
  const Point total = ledger.skew.total;
  // The excess of a zone is worst when its own class is rarest, or if errors
  // cost less than the cap, is below zero whatever the prevalence.
  const double prevalence =
      conditions.as_sampled
          ? beta.lower_limit(total.tp, total.fp, kPrevalenceRisk * claim.risk)
          : ledger.share.tp * total.tp;
  const double cost = ledger.skew.weight.fp / ledger.share.fp;
  const double per_fpr = std::max(cost - claim.cap, 0.0) * (1 - prevalence);
  const double per_tpr = claim.cap * prevalence;
  return
      [=, hits = RateBand(total.tp, kRateRisk * claim.risk, beta),
       spared = RateBand(total.fp, kRateRisk * claim.risk, beta)](Point point) {
        if (point.tp + point.fp == 0) return 0.0;
        return per_fpr * (1 - spared(total.fp - point.fp)) -
               per_tpr * hits(point.tp);
      };
}

}  // namespace detail

inline std::optional<Pair<Cut>> certified_within_cost(
    const Tally& tally, const Conditions& conditions, const CapClaim& claim,
    const Beta& beta, const Grid& grid, const Workers& workers = {}) {
  const Ledger& ledger = conditions.ledger;
  BestPair<Cut> best(ledger);
  const auto offer = [&](Pair<Cut> pair) {
    if (pair.upper == Tally::top() && pair.lower == tally.bottom()) return;
    best.offer(pair, tally.point(pair.upper), tally.point(pair.lower));
  };
  const Runs pos = detail::zones_within_cap(tally, conditions, claim, beta);
  const Runs neg = unmirror(
      tally, detail::zones_within_cap(tally.mirrored(), conditions.mirrored(),
                                      claim, beta));
  offer(least_abstaining(tally, grid.narrow({pos, neg}), ledger));
  offer(least_abstaining(tally, grid.narrow({{}, neg}), ledger));
  offer(least_abstaining(tally, grid.narrow({pos, {}}), ledger));

  // The second bound is for counts.
  if (!conditions.weighing.empty()) return best.pair();

  workers.poll();
  const Point total = tally.total();
  const Candidates candidates = grid.thinned(detail::kResolution);
  const std::vector<Point>& curve = candidates.curve;
  const auto upper = detail::excess_limit(conditions, claim, beta);
  const auto lower = detail::excess_limit(conditions.mirrored(), claim, beta);
  const auto pair = closest_within(
      curve, ledger, [&](std::size_t i) { return upper(curve[i]); },
      [&](std::size_t j) { return lower(mirror(curve[j], total)); },
      candidates.roles);
  if (pair) offer(candidates.cuts_at(*pair));
  return best.pair();
}

}  // namespace isoroc

#endif
