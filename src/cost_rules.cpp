#include <isoroc/budget.h>
#include <isoroc/cutoff.h>
#include <isoroc/min_cost.h>
#include <isoroc/rule.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "convert.h"

using namespace isoroc;
using namespace isoroc::glue;
using Rcpp::Named;

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_chow(const Rcpp::List& prices) {
  const Pair<Point> mixes = chow_thresholds(as_prices(prices));
  return Rcpp::List::create(
      Named("mixes") = wrap_points({mixes.upper, mixes.lower}),
      Named("pays") = abstaining_can_pay(as_prices(prices)));
}

// The cases at the innermost score of each zone, or if it is empty, at the
// score that it would take first.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_edge_ties(const Rcpp::List& tally, const Rcpp::List& zones) {
  const Tally view = as_tally(tally);
  const Rule rule = as_rule(zones);
  const Cut upper = view.at_least(rule.pos.threshold);
  const Cut lower = std::max(upper, view.at_most(rule.neg.threshold));
  const auto tie_at = [&view](double score) {
    return view.point(view.at_least(score)) - view.point(view.at_most(score));
  };
  return wrap_points(
      {tie_at(view.score_above(std::max(upper, view.after(Tally::top())))),
       tie_at(lower < view.bottom() ? view.score_below(lower)
                                    : view.score_above(lower))});
}

// The number of points that tie for the least cost, with one threshold.
// [[Rcpp::export(rng = false)]]
double cpp_count_cheapest(const Rcpp::List& fields) {
  const Tally tally = as_tally(fields["tally"]);
  const Grid grid(tally, Rcpp::as<std::vector<double>>(fields["grid"]));
  return count_cheapest(tally, grid.cuts().pos, as_ledger(fields["resolved"]));
}
