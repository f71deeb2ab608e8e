// Which bound certifies which requirement.
#ifndef ISOROC_CLAIM_H
#define ISOROC_CLAIM_H

#include <isoroc/beta.h>
#include <isoroc/cluster.h>
#include <isoroc/guarantee.h>
#include <isoroc/requirement.h>
#include <isoroc/search.h>
#include <isoroc/weighted_guarantee.h>

#include <cmath>
#include <type_traits>
#include <variant>

namespace isoroc {

// A requirement that every zone meets, or that no sample can show.
enum class Foregone { kAlways, kNever };

using Claim =
    std::variant<Foregone, ErrorRateClaim, ZoneShareClaim, TwoRatesClaim>;

// The part of the risk that goes to the prevalence, where a metric needs it.
inline constexpr double kRarityRisk = 0.25;

// `total` is the size of each class in the sample that will be tested.
inline Claim claim_for(const Requirement& requirement,
                       const Conditions& conditions, Point total, double risk,
                       const Beta& beta) {
  const MetricKind kind = requirement.kind;
  const Ledger& ledger = conditions.ledger;
  if (kind == MetricKind::kSpecificity) {
    if (requirement.value >= 1 || total.fp <= 0) return Foregone::kNever;
    return ErrorRateClaim{1 - requirement.value, risk, beta};
  }
  if (total.tp <= 0) return Foregone::kNever;
  if (conditions.as_sampled && kind == MetricKind::kPrecision) {
    const Linear plane = precision(ledger.skew).excess_over(requirement.value);
    const double share = plane.per_fp / (plane.per_fp - plane.per_tp);
    if (!(share < 1)) return Foregone::kNever;
    if (share <= 0) return Foregone::kAlways;
    return ZoneShareClaim{share, risk, beta};
  }
  Point mass = ledger.skew.mass();
  if (conditions.as_sampled && kind != MetricKind::kLikelihoodRatio) {
    // These fall as their class gets rarer, so take the rarest that is
    // plausible.
    const double rarest =
        beta.lower_limit(total.tp, total.fp, kRarityRisk * risk);
    mass = {rarest * ledger.skew.weight.tp / ledger.share.tp,
            (1 - rarest) * ledger.skew.weight.fp / ledger.share.fp};
    risk *= 1 - kRarityRisk;
  } else if (total.fp <= 0) {
    return Foregone::kNever;
  }
  // With one case in each class, counts are rates.
  const Linear plane = metric_of(kind, requirement.parameter, {{1, 1}, mass})
                           .excess_over(requirement.value);
  const Line line{-plane.constant / plane.per_tp, -plane.per_fp / plane.per_tp};
  if (!(plane.per_tp > 0 && line.intercept < 1 && std::isfinite(line.slope))) {
    return Foregone::kNever;
  }
  if (line.tpr(1) <= 0) return Foregone::kAlways;
  return TwoRatesClaim{line, risk, beta};
}

// The result of runs_of(claim), unless it is foregone.
template <typename RunsOf>
Runs runs_for(const Tally& tally, const Claim& claim, const RunsOf& runs_of) {
  return std::visit(
      [&](const auto& one) -> Runs {
        if constexpr (std::is_same_v<decltype(one), const Foregone&>) {
          return runs_inside(tally,
                             [one](Point) { return one == Foregone::kAlways; });
        } else {
          return runs_of(one);
        }
      },
      claim);
}

// The cuts above which the requirement holds in the population, wherever in a
// cut's gap the threshold is put. The chance that any of them is wrong is at
// most `risk`. Without clusters, `head` may be head_of() the tally, to leave
// out the cuts up to there.
inline Runs certified_runs(const Tally& tally, const Requirement& requirement,
                           const Conditions& conditions, double risk,
                           const Beta& beta, Cut head = Tally::top()) {
  if (!conditions.weighing.empty()) {
    // No fewer cases than if all were the heaviest.
    const Point cases = (1 / heaviest_of(conditions.weighing)) * tally.total();
    return runs_for(tally,
                    claim_for(requirement, conditions, cases, risk, beta),
                    [&](const auto& claim) {
                      return weighted_runs(tally, conditions.weighing,
                                           conditions.clusters, claim);
                    });
  }
  const auto certify = [&](const Tally& sample, const auto& runs_of) {
    return runs_for(
        sample, claim_for(requirement, conditions, sample.total(), risk, beta),
        runs_of);
  };
  const Tally& cases =
      conditions.clusters ? conditions.clusters->one_row : tally;
  Runs proved = certify(cases, [&](const auto& claim) {
    return claim.runs(cases, conditions.binned, head);
  });
  if (!conditions.clusters) return proved;
  return certify(tally, [&](const auto& claim) {
    return clustered_runs(tally, *conditions.clusters, claim, proved);
  });
}

}  // namespace isoroc

#endif
