// A confidence interval for a metric of two independent counts.
#ifndef ISOROC_INTERVAL_H
#define ISOROC_INTERVAL_H

#include <isoroc/exact.h>
#include <isoroc/metric.h>
#include <isoroc/tally.h>

#include <cmath>

namespace isoroc {

// The method of variance estimates recovery, in Fieller's form: the metric's
// extreme on the quarter ellipse around `estimate` that reaches `limit`, each
// count's own confidence limit. Give the limits on the side that lowers the
// metric for its lower bound, and the others for its upper bound. Approximate.
inline double recovered_bound(const Metric& metric, Point estimate, Point limit,
                              bool upper) {
  const Point reach = limit - estimate;
  const auto at = [&](double angle) {
    const double value = metric(estimate + Point{std::cos(angle) * reach.tp,
                                                 std::sin(angle) * reach.fp});
    return upper ? value : -value;
  };
  // A ratio of linear functions has one extreme on the arc.
  double from = 0;
  double to = kRightAngle;
  for (int i = 0; i < 60; ++i) {
    const double third = (to - from) / 3;
    if (at(from + third) < at(to - third)) {
      from += third;
    } else {
      to -= third;
    }
  }
  const double ends = std::fmax(at(0), at(kRightAngle));
  const double extreme = std::fmax(at((from + to) / 2), ends);
  return upper ? extreme : -extreme;
}

}  // namespace isoroc

#endif
