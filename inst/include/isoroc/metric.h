// Performance metrics and their isometrics (Vanderlooy et al., Tables 1 and 2).
//
// Each metric is a ratio of two linear functions of a zone's hits and errors,
// so each target is a half-plane. Only the positive variants are written out:
// a negative variant is the same metric of the mirrored point.
#ifndef ISOROC_METRIC_H
#define ISOROC_METRIC_H

#include <isoroc/exact.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>

namespace isoroc {

struct Linear {
  double constant;
  double per_tp;
  double per_fp;

  double operator()(Point point) const {
    return constant + per_tp * point.tp + per_fp * point.fp;
  }
};

struct Metric {
  Linear numerator;
  Linear denominator;

  double operator()(Point point) const {
    return numerator(point) / denominator(point);
  }
  // At least zero exactly where the metric is at least `value`. Unlike the
  // slope and intercept of Table 2 it is finite for a value of 1.
  [[nodiscard]] Linear excess_over(double value) const {
    return {numerator.constant - value * denominator.constant,
            numerator.per_tp - value * denominator.per_tp,
            numerator.per_fp - value * denominator.per_fp};
  }
};

// The class totals, and what one case of each class weighs once prevalence and
// costs are counted. The skew ratio is the negatives' mass over the positives'.
struct Skew {
  Point total;
  Point weight;

  [[nodiscard]] Point mass() const {
    return {total.tp * weight.tp, total.fp * weight.fp};
  }
};

inline Metric precision(const Skew& skew) {
  return {{0, skew.weight.tp, 0}, {0, skew.weight.tp, skew.weight.fp}};
}

// A larger alpha gives recall more weight.
inline Metric f_measure(const Skew& skew, double alpha) {
  const double recall = alpha * alpha;
  return {{0, (1 + recall) * skew.weight.tp, 0},
          {recall * skew.mass().tp, skew.weight.tp, skew.weight.fp}};
}

// `m_hat` is the number of imagined cases as a share of the sample.
inline Metric m_estimate(const Skew& skew, double m_hat) {
  const Point mass = skew.mass();
  return {{m_hat * mass.tp, skew.weight.tp, 0},
          {m_hat * (mass.tp + mass.fp), skew.weight.tp, skew.weight.fp}};
}

// Mirrored, it is the sensitivity.
inline Metric specificity(const Skew& skew) {
  return {{skew.total.fp, 0, -1}, {skew.total.fp, 0, 0}};
}

// Mirrored, it is one over the negative likelihood ratio.
inline Metric likelihood_ratio(const Skew& skew) {
  return {{0, 1 / skew.total.tp, 0}, {0, 0, 1 / skew.total.fp}};
}

// The points at which a metric is at least `value`.
class Target {
 public:
  Target(const Metric& metric, double value)
      : metric_(metric),
        value_(value),
        lenient_(metric.excess_over(value - std::min(slack(), value / 2))) {}

  bool operator()(Point point) const { return lenient_(point) >= 0; }

  [[nodiscard]] const Metric& metric() const { return metric_; }
  [[nodiscard]] double value() const { return value_; }

  // How far inside the point lies; zero if it is on the isometric.
  [[nodiscard]] double excess(Point point) const {
    const double exact = metric_.excess_over(value_)(point);
    return std::abs(exact) <= slack() * metric_.denominator(point) ? 0 : exact;
  }

 private:
  [[nodiscard]] double slack() const {
    return kTolerance * std::max(value_, 1.0);
  }

  Metric metric_;
  double value_;
  Linear lenient_;
};

// The ends of the isometric within ROC space, if it passes through.
inline std::optional<std::array<Point, 2>> isometric(const Target& target,
                                                     Point total) {
  const std::array<Point, 5> frame{
      {{0, 0}, {total.tp, 0}, total, {0, total.fp}, {0, 0}}};
  std::optional<std::array<Point, 2>> ends;
  const auto along = [total](Point point) {
    return point.tp / total.tp + point.fp / total.fp;
  };
  for (std::size_t i = 0; i + 1 < frame.size(); ++i) {
    const double from = target.excess(frame[i]);
    const double to = target.excess(frame[i + 1]);
    if (from != 0 && (to == 0 || (from > 0) == (to > 0))) continue;
    const double share = from == 0 ? 0 : from / (from - to);
    const Point crossing = frame[i] + share * (frame[i + 1] - frame[i]);
    if (!ends) ends = {crossing, crossing};
    if (along(crossing) < along((*ends)[0])) (*ends)[0] = crossing;
    if (along(crossing) > along((*ends)[1])) (*ends)[1] = crossing;
  }
  return ends;
}

}  // namespace isoroc

#endif
