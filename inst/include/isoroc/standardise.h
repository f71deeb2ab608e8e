// Features on a common scale. A number is one column. A category has codes from
// 1, and is a column of 0 and 1 for each level. NaN is a missing value.
#ifndef ISOROC_STANDARDISE_H
#define ISOROC_STANDARDISE_H

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

// A column's mean and standard deviation.
struct Scaling {
  double centre;
  double scale;

  // A constant column becomes 0, and so does what is missing: the mean.
  [[nodiscard]] double operator()(double value) const {
    return scale > 0 && !std::isnan(value) ? (value - centre) * (1 / scale) : 0;
  }
};

inline Scaling number_scaling(std::vector<double> values) {
  const auto is_missing = [](double x) { return std::isnan(x); };
  values.erase(std::remove_if(values.begin(), values.end(), is_missing),
               values.end());
  if (values.empty()) return {0, 0};
  // Rounding must not give a constant column a spread.
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  if (*least == *most) return {*least, 0};
  const auto count = static_cast<long double>(values.size());
  long double sum = 0;
  for (const double value : values) sum += value;
  const auto centre = static_cast<double>(sum / count);
  long double squares = 0;
  for (const long double value : values) {
    squares += (value - centre) * (value - centre);
  }
  return {centre, std::sqrt(static_cast<double>(squares / (count - 1)))};
}

// Here no code is missing.
inline std::vector<Scaling> level_scalings(const std::vector<double>& codes,
                                           std::size_t levels) {
  std::vector<double> counts(levels);
  for (const double code : codes) ++counts[static_cast<std::size_t>(code) - 1];
  const auto rows = static_cast<double>(codes.size());
  std::vector<Scaling> scalings;
  scalings.reserve(levels);
  for (const double count : counts) {
    const double share = count / rows;
    const double squares = share * (1 - share) * rows;
    scalings.push_back({share, std::sqrt(squares / std::max(rows - 1, 1.0))});
  }
  return scalings;
}

// Writes a feature's columns one after the other, and returns their end.
inline double* standardise(const std::vector<double>& values,
                           const std::vector<Scaling>& columns,
                           bool is_category, double* out) {
  double level = 0;
  for (const Scaling scaling : columns) {
    ++level;
    for (const double value : values) {
      const bool is_code = is_category && !std::isnan(value);
      *out++ = scaling(is_code ? static_cast<double>(value == level) : value);
    }
  }
  return out;
}

}  // namespace isoroc

#endif
