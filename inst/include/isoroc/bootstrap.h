// Estimates and limits from the figures of bootstrap resamples. A figure that
// is undefined, as the share of an empty zone is, is NaN.
#ifndef ISOROC_BOOTSTRAP_H
#define ISOROC_BOOTSTRAP_H

#include <isoroc/exact.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

struct Limits {
  double low;
  double high;

  // What is undefined stays so.
  void take_in(double value) {
    low = std::isnan(value) ? value : std::min(low, value);
    high = std::isnan(value) ? value : std::max(high, value);
  }
};

struct Bracketed {
  double estimate;
  double lower;
  double upper;

  [[nodiscard]] Bracketed within(double least, double most) const {
    return {std::clamp(estimate, least, most), std::clamp(lower, least, most),
            std::clamp(upper, least, most)};
  }
};

inline std::vector<double> defined_values(std::vector<double> values) {
  const auto is_undefined = [](double x) { return std::isnan(x); };
  values.erase(std::remove_if(values.begin(), values.end(), is_undefined),
               values.end());
  return values;
}

inline double defined_mean(const std::vector<double>& values) {
  const std::vector<double> defined = defined_values(values);
  if (defined.empty()) return kNaN;
  long double sum = 0;
  for (const double value : defined) sum += value;
  return static_cast<double>(sum / static_cast<long double>(defined.size()));
}

// Values that occurred, so that a threshold is a score.
inline Limits percentiles(const std::vector<double>& values, double level) {
  std::vector<double> sorted = defined_values(values);
  if (sorted.empty()) return {kNaN, kNaN};
  std::sort(sorted.begin(), sorted.end());
  const auto count = static_cast<double>(sorted.size());
  const auto outer = static_cast<std::size_t>(
      std::max((count + 1) * (1 - level) / 2 + 1e-9, 1.0));
  return {sorted[outer - 1], sorted[sorted.size() - outer]};
}

// Limits that also hold the spread of the `replicates`, laid around the
// estimate.
inline Bracketed with_spread(Bracketed figure,
                             const std::vector<double>& replicates,
                             double level) {
  const double centre = defined_mean(replicates);
  const Limits spread = percentiles(replicates, level);
  Limits limits{figure.lower, figure.upper};
  limits.take_in(figure.estimate + (spread.low - centre));
  limits.take_in(figure.estimate + (spread.high - centre));
  return {figure.estimate, limits.low, limits.high};
}

// A figure of the design data, less the mean of the `gaps` between each
// resample's own and that on its test cases. The interval is stretched, not
// moved, since a rule that looks perfect may be so.
inline Bracketed without_optimism(Bracketed apparent,
                                  const std::vector<double>& gaps) {
  // A rule that never gives an answer makes no such error on new cases either.
  if (apparent.lower == apparent.upper) return apparent;
  const double optimism = defined_mean(gaps);
  return {apparent.estimate - optimism,
          apparent.lower - std::max(optimism, 0.0),
          apparent.upper - std::min(optimism, 0.0)};
}

// Over the resamples in which both are defined; 0 if either is constant.
inline double paired_correlation(std::vector<double> x, std::vector<double> y) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (std::isnan(x[i]) || std::isnan(y[i])) x[i] = y[i] = kNaN;
  }
  const double mean_x = defined_mean(x);
  const double mean_y = defined_mean(y);
  double xx = 0;
  double xy = 0;
  double yy = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    if (std::isnan(x[i])) continue;
    xx += (x[i] - mean_x) * (x[i] - mean_x);
    xy += (x[i] - mean_x) * (y[i] - mean_y);
    yy += (y[i] - mean_y) * (y[i] - mean_y);
  }
  return xx > 0 && yy > 0 ? xy / std::sqrt(xx * yy) : 0;
}

// The share `x` less the share `y`, from each one's own limits (Zou and Donner,
// 2008).
inline Bracketed difference_of_shares(Bracketed x, Bracketed y,
                                      double correlation) {
  const auto reach = [correlation](double a, double b) {
    return std::sqrt(std::max(a * a + b * b - 2 * correlation * a * b, 0.0));
  };
  const double estimate = x.estimate - y.estimate;
  const Bracketed difference{
      estimate, estimate - reach(x.estimate - x.lower, y.upper - y.estimate),
      estimate + reach(x.upper - x.estimate, y.estimate - y.lower)};
  return difference.within(-1, 1);
}

// Of `x` less `y`, resample by resample.
inline Limits difference_percentiles(std::vector<double> x,
                                     const std::vector<double>& y,
                                     double level) {
  for (std::size_t i = 0; i < x.size(); ++i) x[i] -= y[i];
  return percentiles(x, level);
}

}  // namespace isoroc

#endif
