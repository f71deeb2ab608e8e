// The size of a study that validates a given rule, by exact binomial power for
// Clopper and Pearson's two-sided intervals.
#ifndef ISOROC_VALIDATION_SIZE_H
#define ISOROC_VALIDATION_SIZE_H

#include <isoroc/beta.h>
#include <isoroc/exact.h>
#include <isoroc/workers.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace isoroc {

// A proportion, and what its interval is to show.
struct Proportion {
  double expected;
  double target;  // The least lower limit, or NaN.
  double width;   // Or else the greatest width.
  double share;   // Of the study's cases, those that it is a proportion of.
  double risk;    // Of each limit.

  // The chance that so many cases fail to show it.
  [[nodiscard]] double miss(double cases, const Beta& beta) const {
    const auto at_least = [&](double hits, double chance) {
      return hits > cases ? 0 : beta.tail(hits, cases - hits, chance);
    };
    if (!std::isnan(target)) {
      const auto meets = [&](double hits) {
        return at_least(hits, target) <= risk;
      };
      const double guess =
          cases * target + 2 * std::sqrt(cases * target * (1 - target));
      return 1 - at_least(first_whole(0, cases + 1, meets, guess), expected);
    }
    // An interval widens towards a half.
    const auto is_wide = [&](double hits) {
      return 1 - beta.lower_limit(cases - hits, hits, risk) -
                 beta.lower_limit(hits, cases - hits, risk) >
             width;
    };
    const double half = std::floor(cases / 2);
    const double first = first_whole(0, half + 1, is_wide,
                                     cases * std::min(expected, 1 - expected));
    if (first > half) return 0;
    return at_least(first, expected) - at_least(cases - first + 1, expected);
  }

  // The same for a study of this size, whose number of such cases is random.
  [[nodiscard]] double mean_miss(double size, const Beta& beta) const {
    const double reach = 6 * std::sqrt(size * share * (1 - share));
    const double first = std::max(std::floor(size * share - reach - 6), 0.0);
    const double last = std::min(std::ceil(size * share + reach + 6), size);
    if (share >= 1) return miss(size, beta);
    double sum = 0;
    double left = 1;
    for (std::int64_t i = 0; i < static_cast<std::int64_t>(last - first); ++i) {
      const double cases = first + static_cast<double>(i);
      const double beyond = beta.tail(cases + 1, size - cases - 1, share);
      sum += (left - beyond) * miss(cases, beta);
      left = beyond;
    }
    return sum + left * miss(last, beta);
  }

  // Counts are whole, so power rises like a saw, with a tooth for each further
  // error that is allowed. This is the worst of the next two teeth.
  [[nodiscard]] double worst_miss(double cases, const Beta& beta) const {
    const double edge = std::isnan(target) ? expected : target;
    const double teeth = std::min(2 / std::min(edge, 1 - edge), 2 * cases);
    double worst = 0;
    for (std::int64_t i = 0; i <= static_cast<std::int64_t>(teeth); ++i) {
      worst = std::max(worst, miss(cases + static_cast<double>(i), beta));
    }
    return worst;
  }
};

struct ValidationSize {
  double n;      // Infinite if it is above kMostValidated.
  double power;  // Exact for one proportion; for several, Bonferroni's bound.
};

inline constexpr double kMostValidated = 1e7;

// The least size at which the intervals show all that is asked with this power:
// both in a cohort, and if each proportion has just its share of the cases or
// some more.
inline ValidationSize validation_size(
    const std::vector<Proportion>& proportions, double power, const Beta& beta,
    const Workers& workers) {
  const auto power_by = [&](const auto& miss) {
    workers.poll();
    double left = 1;
    for (const Proportion& one : proportions) left -= miss(one);
    return left;
  };
  const auto in_cohort = [&](double size) {
    return power_by(
        [&](const Proportion& one) { return one.mean_miss(size, beta); });
  };
  const auto at_worst = [&](double size) {
    return power_by([&](const Proportion& one) {
      return one.worst_miss(std::floor(size * one.share + 1e-9), beta);
    });
  };
  const double end = kMostValidated + 1;
  double n = first_whole(
      1, end, [&](double size) { return at_worst(size) >= power; }, 100, 100);
  n = first_whole(
      n, end, [&](double size) { return in_cohort(size) >= power; }, n);
  return n < end ? ValidationSize{n, in_cohort(n)}
                 : ValidationSize{kInfinity, kNaN};
}

}  // namespace isoroc

#endif
