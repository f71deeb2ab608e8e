// Evidence against a requirement, gathered period by period, that can be read
// at any time.
//
// Each case has an excess x, whose mean is at most 0 while the requirement
// holds. For a stake s that keeps every 1 + s x positive, the product of these
// factors over a period then has a mean of at most 1. One unit of capital is
// shared among a few stakes and among all periods in which to start, and each
// part is multiplied by its factors from then on. The total is a nonnegative
// supermartingale, so by Ville's inequality the chance that it ever reaches
// 1 / risk is at most the risk. For a share of errors, a stake's product is the
// likelihood ratio of a higher share.
#ifndef ISOROC_MONITOR_H
#define ISOROC_MONITOR_H

#include <isoroc/betting.h>
#include <isoroc/exact.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

namespace monitor_detail {

// Each stake is the best one if the odds of an error are this many times what
// the requirement allows.
inline constexpr std::array<double, 9> kOddsRatios{1.02, 1.06, 1.15, 1.3, 1.6,
                                                   2,    3,    5,    12};

// Half of the capital starts within this many periods.
inline constexpr double kPatience = 10;

inline double share_to_start_after(double periods) {
  return kPatience / (kPatience + periods);
}

inline double log_share_starting_after(double periods) {
  return std::log(kPatience / (kPatience + periods) /
                  (kPatience + periods + 1) / kOddsRatios.size());
}

inline double log_factor(double odds_ratio, ExcessRange range, double excess) {
  const double stake =
      (odds_ratio - 1) / (range.gain + odds_ratio * range.loss);
  return std::log1p(stake * excess);
}

inline double log_sum(double a, double b) {
  const double high = std::max(a, b);
  if (std::isinf(high)) return high;
  return high + std::log1p(std::exp(std::min(a, b) - high));
}

}  // namespace monitor_detail

class Watch {
 public:
  Watch() { capital_.fill(-kInfinity); }

  // The logarithm of the evidence after one more period.
  double add(const std::vector<Excess>& period, ExcessRange range) {
    using namespace monitor_detail;
    double total = std::log(share_to_start_after(periods_ + 1));
    for (std::size_t i = 0; i < capital_.size(); ++i) {
      capital_[i] = log_sum(capital_[i], log_share_starting_after(periods_));
      for (const auto& [each, cases] : period) {
        if (range.gain <= 0 || cases == 0) continue;
        // Where nothing can make up for an error, one disproves the
        // requirement.
        if (range.loss <= 0 && each > 0) {
          capital_[i] = kInfinity;
        } else {
          capital_[i] += cases * log_factor(kOddsRatios[i], range, each);
        }
      }
      total = log_sum(total, capital_[i]);
    }
    ++periods_;
    return total;
  }

 private:
  std::array<double, monitor_detail::kOddsRatios.size()> capital_{};
  double periods_ = 0;
};

// About how many cases in these proportions, from after `periods` periods on,
// take the evidence to 1 / risk with the chance whose normal quantile is
// `power`. It counts the best stake alone, and so errs on the high side.
inline double cases_to_detect(const std::vector<Excess>& mix, ExcessRange range,
                              double periods, double risk, double power) {
  using namespace monitor_detail;
  const double goal = -std::log(risk) - log_share_starting_after(periods);
  double fewest = kInfinity;
  for (const double odds_ratio : kOddsRatios) {
    double cases = 0;
    double sum = 0;
    double squares = 0;
    for (const Excess& excess : mix) {
      const double gain = log_factor(odds_ratio, range, excess.each);
      cases += excess.cases;
      sum += excess.cases * gain;
      squares += excess.cases * gain * gain;
    }
    const double mean = sum / cases;
    if (!(mean > 0)) continue;
    const double margin =
        power * std::sqrt(std::max(squares / cases - mean * mean, 0.0));
    const double root =
        (margin + std::sqrt(margin * margin + 4 * mean * goal)) / (2 * mean);
    fewest = std::min(fewest, root * root);
  }
  return fewest;
}

}  // namespace isoroc

#endif
