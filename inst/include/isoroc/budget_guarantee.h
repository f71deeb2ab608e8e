// A review budget that holds in the population.
#ifndef ISOROC_BUDGET_GUARANTEE_H
#define ISOROC_BUDGET_GUARANTEE_H

#include <isoroc/beta.h>
#include <isoroc/exact.h>
#include <isoroc/requirement.h>

#include <algorithm>
#include <cmath>

namespace isoroc {

namespace detail {

// A window of that mass holds m cases or fewer at the start, or comes to as it
// slides past a case.
inline double budget_as_sampled(double budget, double size, double risk,
                                const Beta& beta) {
  const auto at_most = [&](double cases, double of) {
    return cases < 0 ? 0 : beta.tail(of - cases, cases, 1 - budget);
  };
  const auto too_many = [&](double cases) {
    const double exactly =
        at_most(cases, size - 1) - at_most(cases - 1, size - 1);
    return at_most(cases, size) + size * (1 - budget) * exactly > risk;
  };
  const double most = std::floor((size - 1) * budget);
  return (first_whole(0, most + 1, too_many, most) - 1) / size;
}

// Chernoff's bound on the weighted count, in windows a little short of the
// budget and so close together that a longer one holds one of them. `unit` is
// the largest share that one case stands for.
inline double budget_by_class(double budget, double unit, double risk) {
  const double step = std::sqrt(budget * unit) / 4;
  const double mass = budget - step;
  const auto holds = [&](double share) {
    const double exponent =
        mass - share + (share > 0 ? share * std::log(share / mass) : 0);
    return exponent / unit >= -std::log(step * risk);
  };
  if (mass <= 0 || !holds(0)) return -1;
  double low = 0;
  double high = mass;
  while (high - low > kTolerance) {
    const double middle = (low + high) / 2;
    (holds(middle) ? low : high) = middle;
  }
  return low;
}

}  // namespace detail

// The share of the sample on which any window of scores may abstain, and still
// hold at most `budget` of the population; below 0 if not even an empty one
// may. The labels choose the window, so the bound is for all windows at once.
inline double certified_budget(double budget, const Conditions& conditions,
                               double risk, const Beta& beta) {
  const Ledger& ledger = conditions.ledger;
  const Point total = ledger.skew.total;
  const bool counted = conditions.weighing.empty();
  if (counted && conditions.as_sampled) {
    return detail::budget_as_sampled(budget, total.tp + total.fp, risk, beta);
  }
  const double heaviest = counted ? 1 : heaviest_of(conditions.weighing);
  return detail::budget_by_class(
      budget, heaviest * std::max(ledger.share.tp, ledger.share.fp), risk);
}

}  // namespace isoroc

#endif
