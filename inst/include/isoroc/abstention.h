// The abstention curve: the hull of the cases that a rule answers (Theorem 2).
#ifndef ISOROC_ABSTENTION_H
#define ISOROC_ABSTENTION_H

#include <isoroc/hull.h>
#include <isoroc/rule.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace isoroc {

// The hull of the curve from the top to `end`. It is the whole hull as far as
// the last vertex before `end`, so only the rest is searched.
inline std::vector<Point> hull_until(const Tally& tally,
                                     const std::vector<Cut>& hull, Cut end) {
  const auto last_vertex = std::upper_bound(hull.begin(), hull.end(), end) - 1;
  std::vector<Cut> cuts(hull.begin(), last_vertex);
  for (const Cut cut : hull_of(tally, {*last_vertex, end})) cuts.push_back(cut);
  return points_of(tally, cuts);
}

// In counts; divided by its last point it is the curve of Theorem 2. Empty if
// the rule answers no case of some class, where that curve is undefined.
inline std::vector<Point> answered_hull(const Tally& tally,
                                        const std::vector<Cut>& hull,
                                        const Rule& rule) {
  const Outcome outcome = outcome_of(rule, tally);
  const Point total = outcome.called_pos + outcome.called_neg;
  if (total.tp <= 0 || total.fp <= 0) return {};
  if (outcome.abstained.tp + outcome.abstained.fp == 0) {
    return points_of(tally, hull);
  }

  const Cut upper = tally.at_least(rule.pos.sure);
  const Cut lower = std::max(upper, tally.at_most(rule.neg.sure));
  std::vector<Point> points = hull_until(tally, hull, upper);
  points.push_back(outcome.called_pos);
  const std::vector<Point> from_below =
      hull_until(tally.mirrored(), mirror(tally, hull), tally.mirror(lower));
  for (auto point = from_below.rbegin(); point != from_below.rend(); ++point) {
    const Point shifted{total.tp - point->fp, total.fp - point->tp};
    // Rounding must not put the second part before the end of the first.
    points.push_back({std::max(shifted.tp, outcome.called_pos.tp),
                      std::max(shifted.fp, outcome.called_pos.fp)});
  }

  const bool whole =
      tally.whole() && rule.pos.chance == 1 && rule.neg.chance == 1;
  const Bend bends(total, whole);
  std::vector<Point> result;
  for (const Point point : points) extend_hull(result, point, bends);
  return result;
}

}  // namespace isoroc

#endif
