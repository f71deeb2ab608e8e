// The area under a risk-coverage curve. The tally's positives are the right
// answers, and its negatives the wrong ones.
#ifndef ISOROC_COVERAGE_H
#define ISOROC_COVERAGE_H

#include <isoroc/curve.h>
#include <isoroc/exact.h>
#include <isoroc/tally.h>

#include <cmath>

namespace isoroc {

namespace coverage_detail {

// 1 / (from + 1) + ... + 1 / (from + count), in constant time.
inline double harmonic_sum(double from, double count) {
  // From here on, the series below is exact to rounding.
  constexpr double kLarge = 64;
  double sum = 0;
  while (count >= 1 && from < kLarge) {
    from += 1;
    count -= 1;
    sum += 1 / from;
  }
  if (count == 0) return sum;
  // A harmonic number less its logarithm, up to a constant.
  const auto rest = [](double n) {
    const double q = 1 / (n * n);
    return 1 / (2 * n) - q * (1.0 / 12 - q * (1.0 / 120 - q / 252));
  };
  return sum + std::log1p(count / from) + (rest(from + count) - rest(from));
}

}  // namespace coverage_detail

// If the weights are `counted` cases, the mean risk when the surest 1, 2, ...
// are answered; otherwise its integral over the coverage. Within a tie the
// errors grow at one rate, so the risk is that plus a constant over the
// answers.
inline double risk_area(const Tally& tally, bool counted) {
  CompensatedSum area;
  double answered = 0;
  double wrong = 0;
  for_each_cut(tally, [&](Cut cut) {
    const Point point = tally.point(cut);
    const double size = point.tp + point.fp - answered;
    const double errors = point.fp - wrong;
    area.add(errors);
    if (answered > 0 && size > 0) {
      area.add((wrong - errors / size * answered) *
               (counted ? coverage_detail::harmonic_sum(answered, size)
                        : std::log1p(size / answered)));
    }
    answered = point.tp + point.fp;
    wrong = point.fp;
  });
  return area.value() / answered;
}

}  // namespace isoroc

#endif
