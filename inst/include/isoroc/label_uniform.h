// The tests of a labelling plan whose draws are uniform: those of guarantee.h,
// at sample sizes that the budget fixes.
#ifndef ISOROC_LABEL_UNIFORM_H
#define ISOROC_LABEL_UNIFORM_H

#include <isoroc/guarantee.h>
#include <isoroc/label_account.h>
#include <isoroc/label_curve.h>
#include <isoroc/label_source.h>
#include <isoroc/label_state.h>
#include <isoroc/random.h>
#include <isoroc/staircase.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace isoroc {

// This part of a target's risk goes to one test, when the budget is just spent.
inline constexpr double kClosingShare = 0.96;

// As many draws with replacement from the whole pool as there are labels after
// the probe. They are a random sample of the pool, as its cases are of their
// source. A draw that repeats no labelled case takes one of those labels.
inline Pool redrawn_sample(const LabelPlan& plan) {
  const auto listed = [](const Pool& pool) {
    std::vector<Draw> draws;
    for (std::size_t b = 0; b < pool.size(); ++b) {
      const auto add = [&](double count, Label label) {
        draws.insert(draws.end(), static_cast<std::size_t>(count), {b, label});
      };
      add(pool[b].positives, Label::kPositive);
      add(pool[b].negatives, Label::kNegative);
      add(pool[b].unknown, Label::kUnknown);
    }
    return draws;
  };
  std::vector<Draw> known = listed(plan.probed);
  std::vector<Draw> fresh = listed(plan.without_probe());
  // No stream of label_draws.h has so high a number.
  Random random(plan.seed, ~static_cast<std::uint64_t>(fresh.size()));
  const auto below = [&random](double size) {
    return static_cast<std::size_t>(random.uniform() * size);
  };
  const double size = pool_size(plan.pool);
  Pool sample(plan.pool.size());
  for (std::size_t left = fresh.size(); left > 0; --left) {
    std::size_t drawn = below(size);
    if (drawn >= known.size()) {
      drawn = known.size();
      std::swap(fresh[below(static_cast<double>(fresh.size()))], fresh.back());
      known.push_back(fresh.back());
      fresh.pop_back();
    }
    ++sample[known[drawn].band].size;
    sample[known[drawn].band].add(known[drawn].label);
  }
  return sample;
}

// The hits and errors of each cut's zone among the labelled cases, and a
// `share` of the others as they are guessed.
inline std::vector<Point> zone_counts(const PoolSide& side, double share) {
  const auto others = [share](const PoolSide::Band& band) {
    return band.other + share * band.left * band.guess;
  };
  Point point{0, 0};
  if (side.target.rate) {
    for (const PoolSide::Band& band : side.bands) point.tp += others(band);
  }
  std::vector<Point> points;
  points.reserve(side.size());
  for (const PoolSide::Band& band : side.bands) {
    point.tp += side.target.rate
                    ? -others(band)
                    : band.own + share * band.left * (1 - band.guess);
    point.fp += others(band) + band.unknown;
    points.push_back({std::round(point.tp), std::round(point.fp)});
  }
  return points;
}

// The test for a sample of fixed size, whose last zone has the `total` counts.
inline std::function<bool(Point)> closing_test(const LabelPlan& plan,
                                               const PoolSide& side,
                                               Point total, double share) {
  const double value = side.target.value;
  const double risk = share * side.target.risk;
  if (side.target.rate) {
    return [beta = plan.beta, value, risk](Point point) {
      return beta.tail(point.tp, point.fp, value) <= risk;
    };
  }
  // An unknown label may be a hit, and more hits make the staircase stricter.
  double unknown = 0;
  for (const PoolSide::Band& band : side.bands) unknown += band.unknown;
  const double most = ZoneShareClaim{value, risk, plan.beta}.most_hits(
      {total.tp + unknown, total.fp - unknown});
  return Staircase(BorderlineLabels(value, most, plan.beta),
                   (1 - 2 * ZoneShareClaim::kLimitRisk) * risk);
}

// Whether a target can pass with any number of labels.
inline bool passes_early(const LabelPlan& plan, const PlanTarget& target) {
  return target.rate && plan.for_new_cases;
}

// With the rest of the risk, a rate for new cases may clear a line at any time.
// Other targets are tested again wherever the horizon moves on.
inline void certify_uniform(const LabelPlan& plan, const LabelCurve& curve,
                            PlanTrack& track) {
  const PlanTarget& target = track.target;
  const bool early = passes_early(plan, target);
  double end = plan.budget;
  double share = kClosingShare;
  for (int test = 1; !early && end < plan.used(); ++test) {
    end = LabelPlan::next_end(end);
    share = std::ldexp(1 - kClosingShare, -test);
  }
  if (!early && plan.used() != end) return;
  const PoolSide side(
      plan.for_new_cases ? plan.without_probe() : redrawn_sample(plan), curve,
      target, terms_for_pool(target.value, target.risk), end);
  const std::vector<Point> points = zone_counts(side, 0);
  const auto certify_by = [&](const auto& passes) {
    for (std::size_t k = 0; k < points.size(); ++k) {
      if (passes(points[k])) track.certified[k] = 1;
    }
  };
  if (plan.used() == end) {
    certify_by(closing_test(plan, side, points.back(), share));
  }
  if (!early) return;
  for (const PoolLine line :
       stricter_lines(target.value, (1 - kClosingShare) * target.risk)) {
    certify_by([line](Point x) { return line.surplus(x.tp, x.fp) >= 0; });
  }
}

// What the closing test would certify, were the labels as the curve has them.
inline std::size_t likely_uniform(const LabelPlan& plan, const PoolSide& side) {
  const double left = pool_size(plan.pool) - plan.used();
  const std::vector<Point> points =
      zone_counts(side, (plan.budget - plan.used()) / (left + 1e-9));
  const auto last =
      std::find_if(points.rbegin(), points.rend(),
                   closing_test(plan, side, points.back(), kClosingShare));
  return static_cast<std::size_t>(points.rend() - last);
}

}  // namespace isoroc

#endif
