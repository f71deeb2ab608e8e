// Exact binomial tails and limits.
#ifndef ISOROC_BETA_H
#define ISOROC_BETA_H

#include <algorithm>

namespace isoroc {

// The beta distribution, which the caller supplies: R's, for one.
struct Beta {
  double (*cdf)(double x, double a, double b);
  double (*quantile)(double p, double a, double b);

  // P(Binomial(hits + errors, chance) >= hits).
  [[nodiscard]] double tail(double hits, double errors, double chance) const {
    if (hits <= 0 || chance >= 1) return 1;
    return chance <= 0 ? 0 : cdf(chance, hits, std::max(errors, 0.0) + 1);
  }
  // Clopper and Pearson's one-sided limit.
  [[nodiscard]] double lower_limit(double hits, double errors,
                                   double risk) const {
    return hits <= 0 ? 0 : quantile(risk, hits, std::max(errors, 0.0) + 1);
  }
};

}  // namespace isoroc

#endif
