// Which bound certifies which requirement.
#ifndef ISOROC_CLAIM_H
#define ISOROC_CLAIM_H

#include <isoroc/beta.h>
#include <isoroc/cluster.h>
#include <isoroc/curve.h>
#include <isoroc/guarantee.h>
#include <isoroc/requirement.h>
#include <isoroc/search.h>
#include <isoroc/start.h>
#include <isoroc/walk.h>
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

// The cuts at which passes(cut before, cut), which sees them in order.
template <typename Passes>
Runs cuts_passing(const Tally& tally, const Passes& passes) {
  Runs runs;
  Cut before = Tally::top();
  for_each_cut(tally, [&](Cut cut) {
    if (cut != before && passes(before, cut)) extend(runs, before, cut);
    before = cut;
  });
  return runs;
}

// The cuts of a tally of cases that pass a claim's test for a fixed threshold.
// A bin hides its thresholds, so its worst corner stands for them.
template <typename OneClaim>
Runs passing_alone(const Tally& tally, const OneClaim& claim, bool binned) {
  const auto passes = claim.alone(tally.total());
  if (!binned) return runs_inside(tally, passes);
  return cuts_passing(tally, [&](Cut before, Cut cut) {
    return passes(Point{tally.point(before).tp, tally.point(cut).fp});
  });
}

// The same for unequal weights.
template <typename OneClaim>
Runs betting_alone(const Tally& tally, const Conditions& conditions,
                   const OneClaim& claim) {
  WeighedZone zone(tally, conditions.weighing, conditions.clusters);
  return cuts_passing(tally, [&](Cut /*before*/, Cut cut) {
    zone.grow_to(cut);
    const auto excess = claim.excess(tally.point(cut), tally.total());
    return zone.settle(claim.risk, excess).has_won();
  });
}

// The cuts that pass by a search of the whole curve, or else `from_start`.
inline Runs tested_runs(const Tally& tally, const Requirement& requirement,
                        const Conditions& conditions, double risk,
                        const Beta& beta, Cut head, bool from_start) {
  const auto test = [&](Point cases, const auto& runs_of) {
    return runs_for(
        tally, claim_for(requirement, conditions, cases, risk, beta),
        [&](const auto& claim) -> Runs {
          if (!from_start) return runs_of(claim);
          const double start =
              best_start(conditions.start, claim, cases.tp + cases.fp);
          return run_from(tally, runs_of(claim), start, conditions.binned);
        });
  };
  if (!conditions.weighing.empty()) {
    // No fewer cases than if all were the heaviest.
    const Point cases = (1 / heaviest_of(conditions.weighing)) * tally.total();
    return test(cases, [&](const auto& claim) {
      return from_start ? betting_alone(tally, conditions, claim)
                        : weighted_runs(tally, conditions.weighing,
                                        conditions.clusters, claim);
    });
  }
  const Tally& cases =
      conditions.clusters ? conditions.clusters->one_row : tally;
  const auto proved = [&](const auto& claim) {
    return from_start ? passing_alone(cases, claim, conditions.binned)
                      : claim.runs(cases, conditions.binned, head);
  };
  if (!conditions.clusters) return test(tally.total(), proved);
  const Runs by_one_row = runs_for(
      cases, claim_for(requirement, conditions, cases.total(), risk, beta),
      proved);
  return test(tally.total(), [&](const auto& claim) {
    return clustered_runs(tally, *conditions.clusters, claim, by_one_row,
                          from_start);
  });
}

// The part of the risk that a start takes. With the rest, a poor start still
// leaves a rule.
inline constexpr double kStartRisk = 0.95;

// The cuts above which the requirement holds in the population, wherever in a
// cut's gap the threshold is put. The chance that any of them is wrong is at
// most `risk`. Without clusters, `head` may be head_of() the tally, to leave
// out the cuts up to there. A rate has no use for a start.
inline Runs certified_runs(const Tally& tally, const Requirement& requirement,
                           const Conditions& conditions, double risk,
                           const Beta& beta, Cut head = Tally::top()) {
  const auto runs_at = [&](double part, bool from_start) {
    return tested_runs(tally, requirement, conditions, part * risk, beta, head,
                       from_start);
  };
  if (conditions.start.empty() || requirement.is_rate()) {
    return runs_at(1, false);
  }
  return either(tally, runs_at(kStartRisk, true),
                runs_at(1 - kStartRisk, false));
}

}  // namespace isoroc

#endif
