// The room that gates leave for a certificate on other cases. No proof depends
// on it, and its numbers were set by simulation.
#ifndef ISOROC_CASCADE_MARGIN_H
#define ISOROC_CASCADE_MARGIN_H

#include <isoroc/exact.h>
#include <isoroc/metric.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace isoroc {

// The certificate has `scale` times as many cases, and will ask for about
// `deviate` standard errors.
struct Margin {
  double deviate = 0;
  double scale = 1;
  // Standard errors to add to the early errors, if the certificate will be the
  // weaker for meeting those first.
  double caution = 0;
  bool started = false;  // Its tests begin where these cases look best.

  // As many errors as a zone may seem to have there. The last stage can make up
  // for the `early` ones only until they alone use up what is allowed.
  [[nodiscard]] double doubted(double errors, Point early) const {
    if (deviate == 0) return errors;
    if (early.tp + early.fp > 0) {
      const double spread = std::sqrt(early.fp + 1);
      errors = std::max(errors + caution * spread,
                        early.fp + (started ? 4 : 3) * spread);
    }
    const double root =
        deviate / 2 + std::sqrt(scale * errors + deviate * deviate / 4);
    return root * root / scale;
  }

  // Of the test at the start, if the zone has this `lead` here. As the best of
  // many zones and gates, it looks better than it is.
  [[nodiscard]] double chance_of_failing(double lead) const {
    constexpr double kFlattery = 2;
    constexpr double kNeeded = 2;
    const double spare = std::sqrt(scale) * (lead - kFlattery) - kNeeded;
    return std::erfc(spare / std::sqrt(2 * (1 + scale))) / 2;
  }
};

// The errors that a zone with these hits may have.
inline double errors_allowed(const std::vector<Target>& targets, double hits) {
  double fewest = kInfinity;
  for (const Target& target : targets) {
    const Linear excess = target.metric().excess_over(target.value());
    fewest = std::fmin(fewest, excess({hits, 0}) / -excess.per_fp);
  }
  return std::max(fewest, 0.0);
}

// The standard errors by which a zone has fewer, if errors are Poisson counts.
inline double least_lead(const std::vector<Target>& targets, Point zone) {
  const auto steadied = [](double count) {
    return 2 * std::sqrt(count + 0.375);
  };
  return steadied(errors_allowed(targets, zone.tp)) - steadied(zone.fp);
}

// What the certificate will be.
struct LaterTest {
  double deviate;  // That a single test asks for; NaN without a certificate.
  double scale;
  bool by_rates;
  bool counted;  // The totals are numbers of independent cases.
};

// One that guards many thresholds asks more than a single test. Without a start
// it leans on the zone's first cases, which are the early stages'. A start is
// only as good as its cases, which must be enough for some `errors`.
inline Margin likely_margin(const LaterTest& test, double errors) {
  constexpr double kErrorsForStart = 6.5;
  if (std::isnan(test.deviate)) return {};
  if (test.by_rates) return {test.deviate, test.scale};
  const bool started = test.counted && errors >= kErrorsForStart;
  return {test.deviate + 0.7, test.scale, started ? 0.0 : 2.0, started};
}

}  // namespace isoroc

#endif
