// Confidence limits for a rule's thresholds and abstention, from those of its
// resamples.
#ifndef ISOROC_THRESHOLD_LIMITS_H
#define ISOROC_THRESHOLD_LIMITS_H

#include <isoroc/beta.h>
#include <isoroc/bootstrap.h>
#include <isoroc/exact.h>
#include <isoroc/reliable.h>
#include <isoroc/rule.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

// Within a step as small as the smallest, the scale may have no other score.
inline double least_step(const Tally& tally) {
  double least = kInfinity;
  for (Cut cut = tally.after(Tally::top()); cut < tally.bottom();
       cut = tally.after(cut)) {
    least = std::fmin(least, tally.score_above(cut) - tally.score_below(cut));
  }
  return least;
}

// A positive zone's threshold is a score, and any cut short of the next one
// down would give the same answers. This is the far end of that gap.
inline double gap_end(const Tally& tally, double threshold, double step) {
  const double below = tally.score_below(tally.at_least(threshold));
  return std::isfinite(below) && threshold - below > 1.5 * step ? below
                                                                : threshold;
}

// The end of the gap after the last cut whose share of positives a binomial
// test, at this `risk`, does not refute.
inline double last_unrefuted(const Tally& tally, double share, double risk,
                             const Beta& beta) {
  Cut last = tally.after(Tally::top());
  for (Cut cut = last; cut < tally.bottom();) {
    cut = tally.after(cut);
    const Point zone = tally.point(cut);
    if (beta.tail(zone.fp, zone.tp, 1 - share) > risk) last = cut;
  }
  return gap_end(tally, tally.score_above(last), least_step(tally));
}

// Each resample counts with its whole gap. One whose zone is empty has NaN,
// which counts as `empty`; the limits are NaN if all are so.
inline Limits percentile_limits(const std::vector<Limits>& gaps, double level,
                                double empty) {
  std::vector<double> lows;
  std::vector<double> highs;
  bool any_zone = false;
  for (const Limits gap : gaps) {
    const bool is_empty = std::isnan(gap.low);
    any_zone = any_zone || !is_empty;
    lows.push_back(is_empty ? empty : std::min(gap.low, gap.high));
    highs.push_back(is_empty ? empty : std::max(gap.low, gap.high));
  }
  if (!any_zone) return {kNaN, kNaN};
  return {percentiles(lows, level).low, percentiles(highs, level).high};
}

// A zone ends where it would have too many errors, and no resample has an error
// beyond the sample's. So the positive zone's upper limit moves out to the next
// error, or past every score if there is none. For a rate this gives about the
// exact limits of a quantile.
inline double next_error(const Tally& tally, double limit) {
  const std::size_t errors = tally.at_least(limit).neg;
  return errors > 0 ? tally.neg().score(errors - 1) : kInfinity;
}

// One cut-off trades the classes off. If no positive lies below its lower
// limit, one that the sample missed would be worth a like share of the
// negatives, so the limit moves past them.
inline double past_unseen_error(const Tally& tally, double limit) {
  const Cut above = tally.at_least(limit);
  const Cut all = tally.bottom();
  const std::size_t worth = std::min(all.neg / all.pos, all.neg - above.neg);
  return above.pos < all.pos || worth == 0
             ? limit
             : tally.neg().score(above.neg + worth - 1);
}

// From the percentile `limits` of the positive zone's threshold (`upper`) and
// the negative one's. `held` says whether errors limit each. Unless the rule
// `abstains`, the two are one cut-off.
inline Pair<Limits> allow_for_unseen_errors(const Tally& tally,
                                            Pair<Limits> limits,
                                            Pair<bool> held, bool abstains) {
  const Tally mirrored = tally.mirrored();
  auto& [pos, neg] = limits;
  const bool moves_neg = held.lower && neg.low < neg.high;
  if (held.upper && pos.low < pos.high) {
    pos.high = next_error(tally, pos.high);
    if (!abstains) neg.high = pos.high;
  }
  if (moves_neg) {
    // A case at a single cut-off is called positive.
    const double limit =
        abstains ? neg.low : std::nextafter(neg.low, -kInfinity);
    neg.low = 0 - next_error(mirrored, 0 - limit);
    if (!abstains) pos.low = neg.low;
  }
  if (!abstains && pos.low < pos.high) {
    neg = pos = {past_unseen_error(tally, pos.low),
                 0 - past_unseen_error(mirrored, 0 - pos.high)};
  }
  return limits;
}

// The abstention of a rule that had another threshold on one side.
struct MovedAbstention {
  const Tally& tally;
  double pos;
  double neg;
  double prevalence;  // NaN for the sample's own.

  [[nodiscard]] double operator()(bool negative, double threshold) const {
    const Rule moved{Zone::from(negative ? pos : threshold),
                     Zone::from(negative ? threshold : neg)};
    const Point left = outcome_of(moved, tally).abstained;
    const Point all = tally.point(tally.bottom());
    if (std::isnan(prevalence)) return (left.tp + left.fp) / (all.tp + all.fp);
    return prevalence * left.tp / all.tp + (1 - prevalence) * left.fp / all.fp;
  }
};

struct RuleLimits {
  Limits pos;
  Limits neg;
  Limits abstention;
};

// From percentiles, which would have no width where a zone has no error. The
// abstention's limit takes in what the thresholds' outer ones would cost, up to
// a `budget`. Without an abstention, errors hold a threshold only on a side
// that is `targeted`.
inline RuleLimits rule_limits(const MovedAbstention& abstention_at,
                              RuleLimits plain, Pair<bool> targeted,
                              double budget) {
  const bool abstains = plain.abstention.high > 0;
  const auto [pos, neg] = allow_for_unseen_errors(
      abstention_at.tally, {plain.pos, plain.neg},
      {abstains || targeted.upper, abstains || targeted.lower}, abstains);
  Limits abstention = plain.abstention;
  for (const bool negative : {false, true}) {
    const Limits own = negative ? neg : pos;
    if (abstains && own.low < own.high) {
      const double share =
          abstention_at(negative, negative ? own.low : own.high);
      abstention.high = std::max(abstention.high, std::min(share, budget));
    }
  }
  return {pos, neg, abstention};
}

// A target for the plain `share` of right answers in a zone, and the threshold
// that is `certified` for it; NaN if none is.
struct ZoneShare {
  bool negative;
  double share;
  double certified;
};

// A precision may fall and rise again, and resamples seldom leave the sample's
// own crossing. So the limits take in every cut from the certified one to the
// last that no exact test rules out. Each is wrong by a chance of `risk`.
inline RuleLimits allow_for_waves(const MovedAbstention& abstention_at,
                                  RuleLimits limits, ZoneShare target,
                                  double risk, const Beta& beta) {
  const Tally& tally = abstention_at.tally;
  const double nowhere = target.negative ? -kInfinity : kInfinity;
  const double first =
      std::isnan(target.certified) ? nowhere : target.certified;
  const double last =
      target.negative
          ? 0 - last_unrefuted(tally.mirrored(), target.share, risk, beta)
          : last_unrefuted(tally, target.share, risk, beta);
  for (const double cut : {first, last}) {
    (target.negative ? limits.neg : limits.pos).take_in(cut);
    limits.abstention.take_in(abstention_at(target.negative, cut));
  }
  return limits;
}

}  // namespace isoroc

#endif
