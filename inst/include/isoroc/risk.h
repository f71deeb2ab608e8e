// How the requirements of one rule share its risk.
//
// A rate's errors are whole, so it cannot spend just any risk, and what it does
// spend is known from the numbers of cases in the two classes. Given those, the
// errors of a sensitivity and a specificity are independent. So the two rates
// pool their parts, and leave the rest to the other claims that are proved for
// given numbers of cases. All others keep an equal part.
#ifndef ISOROC_RISK_H
#define ISOROC_RISK_H

#include <isoroc/beta.h>
#include <isoroc/exact.h>
#include <isoroc/guarantee.h>
#include <isoroc/reliable.h>
#include <isoroc/requirement.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

// The most errors that a rate allows within some risk, or -1; and the risk that
// this takes.
struct Allowance {
  double errors;
  double spent;
};

// A target for the rate of a class with `size` cases.
struct RateTarget {
  double value;
  double size;
  double worth;  // The share of the population that its zone could answer.

  [[nodiscard]] Allowance within(double risk, const Beta& beta) const {
    const ErrorRateClaim claim{1 - value, risk, beta};
    const auto fails = [&](double errors) {
      return claim.p_value(errors, size) > risk;
    };
    const double mean = size * claim.rate;
    const double spread = std::sqrt(mean * value);
    const double errors =
        first_whole(0, size, fails, mean - 2 * spread, 1 + spread / 4) - 1;
    return {errors, errors < 0 ? 0 : claim.p_value(errors, size)};
  }
};

// What two rates spend, so that either errs by a chance of at most twice the
// `equal` part. A zone grows about as the logarithm of its errors, which gives
// most of the risk to a rare class. No score is looked at.
inline Pair<double> spent_by_rates(const RateTarget& pos, const RateTarget& neg,
                                   double equal, const Beta& beta) {
  if (neg.size > pos.size) {
    const auto [lower, upper] = spent_by_rates(neg, pos, equal, beta);
    return {upper, lower};
  }
  constexpr int kSplits = 16;
  const double pool = 2 * equal;
  const auto left_by = [pool](double spent) {
    return (pool - spent) / (1 - spent);
  };
  Pair<double> best{};
  double most = -kInfinity;
  for (int split = 1; split <= kSplits; ++split) {
    const Allowance rare = neg.within(pool * split / kSplits, beta);
    const Allowance common = pos.within(left_by(rare.spent), beta);
    if (rare.errors < 0 || common.errors < 0) continue;
    const double answered = neg.worth * std::log1p(rare.errors) +
                            pos.worth * std::log1p(common.errors);
    if (answered > most) {
      most = answered;
      best = {common.spent, rare.spent};
    }
  }
  if (most > -kInfinity) return best;
  // They cannot both pass. One that needs no more than its own part takes all.
  const auto alone = [&](const RateTarget& rate) {
    return rate.within(equal, beta).errors < 0 ? 0
                                               : rate.within(pool, beta).spent;
  };
  return {alone(pos), alone(neg)};
}

// Whether a requirement that is no rate is proved for given class totals.
inline bool takes_unspent(const Requirement& requirement, bool as_sampled) {
  return !requirement.is_rate() &&
         (!as_sampled || requirement.kind == MetricKind::kLikelihoodRatio);
}

// The risk of each requirement of the positive zone, and then of the negative
// one. `equal` is Bonferroni's part, and the ledger's totals count independent
// cases.
inline std::vector<double> share_risk(const Requirements& pos,
                                      const Requirements& neg,
                                      const Conditions& conditions,
                                      double equal, const Beta& beta) {
  Requirements all = pos;
  all.insert(all.end(), neg.begin(), neg.end());
  std::vector<double> risks(all.size(), equal);
  std::vector<std::size_t> rates;
  std::vector<std::size_t> takers;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (all[i].is_rate()) rates.push_back(i);
    if (takes_unspent(all[i], conditions.as_sampled)) takers.push_back(i);
  }
  const auto rate_at = [&](std::size_t i) {
    const Ledger own =
        i < pos.size() ? conditions.ledger : conditions.ledger.mirrored();
    const Point total = own.skew.total;
    return RateTarget{all[i].value, total.fp, own.share.tp * total.tp};
  };
  double unspent = 0;
  if (rates.size() == 2 && rates[0] < pos.size() && rates[1] >= pos.size()) {
    const auto [upper, lower] =
        spent_by_rates(rate_at(rates[0]), rate_at(rates[1]), equal, beta);
    risks[rates[0]] = upper;
    risks[rates[1]] = lower;
    unspent = std::max(2 * equal - upper - lower + upper * lower, 0.0);
  } else if (rates.size() == 1 && !takers.empty()) {
    risks[rates[0]] = rate_at(rates[0]).within(equal, beta).spent;
    unspent = equal - risks[rates[0]];
  }
  for (const std::size_t i : takers) {
    risks[i] += unspent / static_cast<double>(takers.size());
  }
  return risks;
}

}  // namespace isoroc

#endif
