// The step from a pool to new cases. A zone can meet a target in the pool by
// luck, so it is held to a stricter line. vignette("labelling") has the proof.
#ifndef ISOROC_LABEL_SOURCE_H
#define ISOROC_LABEL_SOURCE_H

#include <algorithm>
#include <cmath>
#include <vector>

namespace isoroc {

// A zone clears it if its surplus, (1 - value) hits - value errors - need, is
// at least 0. A bet may take up to `relief` off the need.
struct PoolLine {
  double value;
  double need = 0;
  double relief = 0;

  [[nodiscard]] double surplus(double hits, double errors) const {
    return (1 - value) * hits - value * errors - need;
  }
};

// Likelihood ratios against some lower error rates. Any bad threshold clears
// one by a chance of at most `risk`. The steepest serve the smallest zones.
// `relief` is in units of the ratios' logarithm.
inline std::vector<PoolLine> stricter_lines(double value, double risk,
                                            double relief = 0) {
  const auto line = [&](double fewer_errors, double share) {
    const double hit = std::log1p(fewer_errors * (1 - value) / value);
    const double error = -std::log1p(-fewer_errors);
    const double unit = hit + error;
    return PoolLine{error / unit, -std::log(share * risk) / unit,
                    relief / unit};
  };
  return {line(0.6, 0.17), line(0.34, 0.48), line(0.13, 0.17), line(0.05, 0.14),
          line(0.015, 0.04)};
}

// What a target's bets must show, and the risk that they have for it.
struct PoolTerms {
  std::vector<PoolLine> lines;
  double risk;
  // The most that an account's stakes times their reliefs may add up to.
  double allowance = 0;
};

inline PoolTerms terms_for_pool(double value, double risk) {
  return {{{value}}, risk};
}

// A pool that is a little lucky makes a wrong pass only a little likelier. So
// the lines are eased until a bad threshold clears one by the chance kLucky,
// and the allowance keeps the risk that this adds within that share.
inline PoolTerms terms_for_new_cases(double value, double risk) {
  constexpr double kStrictShare = 0.05;
  constexpr double kLucky = 0.18;
  const double strict = kStrictShare * risk;
  const double relief = std::log(kLucky / strict);
  return {stricter_lines(value, strict, relief), (risk - strict) / (1 + kLucky),
          relief / 2};
}

// The line that a zone with so many hits and errors, `counted` together, clears
// most easily. Its relief is spread over the `stakes` that are expected.
inline PoolLine easiest_line(const PoolTerms& terms, double counted,
                             double stakes) {
  PoolLine easiest{1, HUGE_VAL};
  for (PoolLine line : terms.lines) {
    line.relief = std::min(line.relief, terms.allowance / stakes);
    if (line.surplus(counted, 0) + line.relief >
        easiest.surplus(counted, 0) + easiest.relief) {
      easiest = line;
    }
  }
  return easiest;
}

}  // namespace isoroc

#endif
