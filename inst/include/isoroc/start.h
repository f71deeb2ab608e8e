// A start from other data: a threshold that is fixed before these cases are
// seen. Cuts are tested one by one from there, until the first failure. Only
// the first bad threshold after the start can be the first error, so no test
// pays for another.
#ifndef ISOROC_START_H
#define ISOROC_START_H

#include <isoroc/beta.h>
#include <isoroc/exact.h>
#include <isoroc/requirement.h>
#include <isoroc/rule.h>
#include <isoroc/search.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

// For a rule that has no curve: its thresholds, with the `outcome` of its
// design cases.
inline EarlierCurve curve_of_zones(const Rule& rule, const Outcome& outcome) {
  const double high = std::fmin(rule.pos.threshold, kInfinity);
  const double low = std::min(std::fmax(rule.neg.threshold, -kInfinity),
                              std::nextafter(high, -kInfinity));
  const Point not_negative = outcome.called_pos + outcome.abstained;
  return {{high, outcome.called_pos},
          {std::nextafter(low, kInfinity), not_negative},
          {low, not_negative + outcome.called_neg}};
}

// A threshold whose zone beats a claim of guarantee.h by about the most
// standard errors, had there been `size` cases. The very best owes most to
// luck, so it is the mean place of those that come near. The curve has some
// cases.
template <typename Claim>
double best_start(const EarlierCurve& curve, const Claim& claim, double size) {
  constexpr double kSharpness = 3;  // For each standard error.
  const Point total = curve.back().point;
  const double scale = size / (total.tp + total.fp);
  std::vector<double> merits;
  double above = 0;
  for (const Mark& mark : curve) {
    const double cases = mark.point.tp + mark.point.fp;
    merits.push_back(
        cases > above
            ? kSharpness * claim.deviate(scale * mark.point, scale * total) +
                  std::log(cases - above)
            : -kInfinity);
    above = cases;
  }
  const double best = *std::max_element(merits.begin(), merits.end());
  double weights = 0;
  double places = 0;
  for (std::size_t i = 0; i < merits.size(); ++i) {
    const double weight = merits[i] < best ? std::exp(merits[i] - best) : 1;
    weights += weight;
    places += weight * static_cast<double>(i);
  }
  return curve[static_cast<std::size_t>(std::round(places / weights))]
      .threshold;
}

// Of the cuts that are `passing` a test by themselves, the run from `start` on.
// The start's own cut is left out if it has thresholds above the start.
inline Runs run_from(const Tally& tally, const Runs& passing, double start,
                     bool binned) {
  const Cut cut = tally.at_least(start);
  for (const Run& run : passing) {
    if (cut < run.first || run.last < cut) continue;
    if (!binned && tally.score_above(cut) == start) return {{cut, run.last}};
    if (cut < run.last) return {{tally.after(cut), run.last}};
  }
  return {};
}

// Whether the curve has the tally's totals, and keeps to its steps in more
// places than two samples would. So it does if either has the other's scores,
// rounded or in bins.
inline bool retraces(const Tally& tally, const EarlierCurve& curve) {
  constexpr int kTellingSteps = 30;
  const Point total = tally.total();
  const double hair = 1e-9 * (total.tp + total.fp);
  const auto within = [hair](Point low, Point high) {
    return low.tp <= high.tp + hair && low.fp <= high.fp + hair;
  };
  if (!within(total, curve.back().point)) return false;
  int telling = 0;
  Cut last = Tally::top();
  for (const Mark& mark : curve) {
    const Point at = mark.point;
    if (at.tp + at.fp <= hair) continue;
    const auto step =
        first_reaching(tally, Tally::top(), tally.bottom(), [&](Point point) {
          return point.tp + point.fp >= at.tp + at.fp - hair;
        });
    if (!step || !within(tally.point(step->before), at) ||
        !within(at, tally.point(step->at))) {
      return false;
    }
    // Along the edges, any two good classifiers agree.
    const Point below = total - at;
    const bool is_inner = std::min({at.tp, at.fp, below.tp, below.fp}) > hair;
    if (is_inner && last < step->at) ++telling;
    last = step->at;
  }
  return telling >= kTellingSteps;
}

// Whether the curve seems to have been made from the tally's cases, or from
// many of them.
inline bool shares_cases(const Tally& tally, const EarlierCurve& curve,
                         const Beta& beta) {
  const auto is_one_case = [&tally](Cut before, Cut cut) {
    const Point weight = tally.point(cut) - tally.point(before);
    return cut.rank() - before.rank() == 1 &&
           (!tally.whole() || weight.tp + weight.fp == 1);
  };
  bool same_counts = true;
  // Scores that both have, although they are long and only one case here has
  // them. By chance, there are at most twice as many as the `ties` next to the
  // marks.
  double shared = 0;
  double ties = 0;
  for (const Mark& mark : curve) {
    const Cut cut = tally.at_least(mark.threshold);
    const Point apart =
        (&mark == &curve.back() ? tally.total() : tally.point(cut)) -
        mark.point;
    same_counts = same_counts && std::abs(apart.tp) + std::abs(apart.fp) <=
                                     1e-9 * (mark.point.tp + mark.point.fp);
    const bool is_long =
        std::abs(std::remainder(1e4 * mark.threshold, 1)) > 1e-3;
    if (is_long && is_one_case(tally.at_most(mark.threshold), cut)) ++shared;
    if (cut < tally.bottom() && !is_one_case(cut, tally.after(cut))) ++ties;
  }
  return same_counts || retraces(tally, curve) ||
         beta.tail(shared, ties, 2.0 / 3) < 1e-6;
}

}  // namespace isoroc

#endif
