// Where the abstention curve lies above the original hull (section 3.2).
//
// Every point here is in rates, and every curve a hull from (0, 0) to (1, 1).
#ifndef ISOROC_DOMINANCE_H
#define ISOROC_DOMINANCE_H

#include <isoroc/exact.h>
#include <isoroc/hull.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

// A range of fpr on which one curve is above (1), on (0) or below (-1) another.
struct Stretch {
  double from;
  double to;
  int sign;
};

// Both curves are straight between the union of their vertices, so the
// comparison there, and at each change of sign, is complete.
inline std::vector<Stretch> compare_curves(const std::vector<Point>& curve,
                                           const std::vector<Point>& other) {
  std::vector<double> knots;
  knots.reserve(curve.size() + other.size());
  for (const Point point : curve) knots.push_back(point.fp);
  for (const Point point : other) knots.push_back(point.fp);
  merge_knots(knots);

  const auto lead = [&](double fpr) {
    const double gap = height_at(curve, fpr) - height_at(other, fpr);
    return std::abs(gap) <= kTolerance ? 0 : gap;
  };
  std::vector<Stretch> stretches;
  const auto add = [&](double from, double to, double gap) {
    const int sign = static_cast<int>(gap > 0) - static_cast<int>(gap < 0);
    if (!stretches.empty() && stretches.back().sign == sign) {
      stretches.back().to = to;
    } else {
      stretches.push_back({from, to, sign});
    }
  };
  for (std::size_t i = 1; i < knots.size(); ++i) {
    const double from = knots[i - 1];
    const double to = knots[i];
    const double left = lead(from);
    const double right = lead(to);
    if (left * right < 0) {
      const double crossing = from + (to - from) * left / (left - right);
      add(from, crossing, left);
      add(crossing, to, right);
    } else {
      add(from, to, left + right);
    }
  }
  return stretches;
}

struct Theorem {
  bool condition;  // Its inequalities in upr and unr hold.
  bool applies;    // So do its premises about the hull; the conclusion follows.
};

// Theorems 4, 5, 6 and 7 and Corollaries 1 and 2, for a rule that abstains
// between `upper` and `lower`. The bounds of Theorems 6 and 7 are multiplied
// out, since the paper's quotients can be undefined or change sign.
inline std::array<Theorem, 6> dominance_theorems(const std::vector<Point>& hull,
                                                 Point upper, Point lower) {
  const auto at_most = [](double a, double b) { return a <= b + kTolerance; };
  const double upr = lower.tp - upper.tp;
  const double unr = lower.fp - upper.fp;
  const double top_of_wall = height_at(hull, 0);
  const Point before_end = hull[hull.size() - 2];
  const double roof = at_most(1, before_end.tp) ? 1 - before_end.fp : 0;

  // A point below the top of a vertical first segment is not the highest at its
  // fpr: the rule gives up true positives that cost nothing.
  const auto on_hull = [&](Point point) {
    return at_most(height_at(hull, point.fp), point.tp);
  };
  const bool upper_on = on_hull(upper) || upr + unr == 0;
  const bool lower_on = on_hull(lower) || upr + unr == 0;
  const bool both_on = upper_on && lower_on;

  const bool fourth = at_most(unr, upr);
  const bool fifth = at_most(upr, unr);
  const bool wall_suffices =
      top_of_wall > 0 && at_most(upper.tp * (unr - upr), top_of_wall * unr);
  const bool roof_suffices =
      roof > 0 && at_most((1 - lower.fp) * (upr - unr), roof * upr);
  const auto given = [](bool condition, bool premise) {
    return Theorem{condition, condition && premise};
  };
  return {given(fourth, upper_on),
          given(fifth, lower_on),
          given(!fourth && wall_suffices, both_on),
          given(!fifth && roof_suffices, both_on),
          given(fourth && fifth, both_on),
          given(wall_suffices && roof_suffices, both_on)};
}

}  // namespace isoroc

#endif
