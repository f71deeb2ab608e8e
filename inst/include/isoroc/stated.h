// From the conditions that a user states to what each case counts for.
#ifndef ISOROC_STATED_H
#define ISOROC_STATED_H

#include <isoroc/tally.h>

#include <optional>

namespace isoroc {

// Without a `prevalence` it is the sample's. A `skew` ratio leaves that as it
// is, and sets the cost of a false positive.
struct StatedConditions {
  std::optional<double> prevalence;
  double cost_fp = 1;
  double cost_fn = 1;
  std::optional<double> skew;
};

// One case of each class stands for a `share` of the population. Its `weight`
// is that times the cost of getting it wrong.
struct ResolvedConditions {
  double prevalence;
  double skew;
  Point share;
  Point weight;
};

inline ResolvedConditions resolve_conditions(const StatedConditions& stated,
                                             Point total) {
  const double size = total.tp + total.fp;
  const double prevalence = stated.prevalence.value_or(total.tp / size);
  const Point share = stated.prevalence ? Point{prevalence / total.tp,
                                                (1 - prevalence) / total.fp}
                                        : Point{1 / size, 1 / size};
  const double odds = prevalence / (1 - prevalence);
  const double cost_fp = stated.skew ? *stated.skew * odds : stated.cost_fp;
  return {prevalence,
          cost_fp / stated.cost_fn / odds,
          share,
          {share.tp * stated.cost_fn, share.fp * cost_fp}};
}

}  // namespace isoroc

#endif
