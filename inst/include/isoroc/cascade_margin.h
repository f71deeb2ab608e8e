// The room that gates leave for a certificate on other cases. No proof depends
// on it, and its numbers were set by simulation.
#ifndef ISOROC_CASCADE_MARGIN_H
#define ISOROC_CASCADE_MARGIN_H

#include <isoroc/borderline.h>
#include <isoroc/exact.h>
#include <isoroc/metric.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace isoroc {

// The errors that a zone with these hits may have.
inline double errors_allowed(const std::vector<Target>& targets, double hits) {
  double fewest = kInfinity;
  for (const Target& target : targets) {
    const Linear excess = target.metric().excess_over(target.value());
    fewest = std::fmin(fewest, excess({hits, 0}) / -excess.per_fp);
  }
  return std::max(fewest, 0.0);
}

// The certificate has `scale` independent cases for each unit of weight here,
// and asks for about `deviate` standard errors: 0 if there is none. Errors are
// taken as Poisson counts.
struct Margin {
  double deviate = 0;
  double scale = 1;

  // As many errors as a zone may seem to have there. One more standard error
  // allows for the luck of the cases here.
  [[nodiscard]] double doubted(double errors) const {
    if (deviate == 0) return errors;
    const double half = (deviate + 1) / 2;
    const double root = half + std::sqrt(scale * errors + half * half);
    return root * root / scale;
  }

  // The standard errors by which a zone has fewer than it may, there.
  [[nodiscard]] double lead(const std::vector<Target>& targets,
                            Point zone) const {
    const auto steadied = [this](double count) {
      return 2 * std::sqrt(scale * count + 0.375);
    };
    return steadied(errors_allowed(targets, zone.tp)) - steadied(zone.fp);
  }

  // That no zone passes, if the best has this lead. As the best of many zones
  // and gates, it looks better than it is.
  [[nodiscard]] double chance_of_failing(double best_lead) const {
    constexpr double kFlattery = 1.5;
    constexpr double kSpread = 1.8;
    return normal_tail((best_lead - kFlattery - deviate) / kSpread);
  }
};

}  // namespace isoroc

#endif
