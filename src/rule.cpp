#include <isoroc/abstention.h>
#include <isoroc/branches.h>
#include <isoroc/dominance.h>
#include <isoroc/hull.h>
#include <isoroc/rule.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "convert.h"
#include "table.h"

using namespace isoroc;
using namespace isoroc::glue;
using Rcpp::Named;

// The 2 x 3 table in each bin. `breaks` fall, and lie between the bins.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_outcome(const Rcpp::List& tally, const Rcpp::List& zones,
                       const std::vector<double>& breaks) {
  const Tally view = as_tally(tally);
  const Rule rule = as_rule(zones);
  std::vector<Outcome> bins;
  Cut from = Tally::top();
  for (const double edge : breaks) {
    const Cut to = view.at_least(edge, from);
    bins.push_back(outcome_of(rule, view, from, to));
    from = to;
  }
  bins.push_back(outcome_of(rule, view, from, view.bottom()));
  return wrap_outcomes(bins);
}

// For each threshold, the nearest scores on both sides of the cut that it
// makes. It keeps those `at_most` as
// high, or else at least as high.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_gaps(const Rcpp::List& tally,
                    const std::vector<double>& thresholds,
                    const std::vector<bool>& at_most) {
  const Tally view = as_tally(tally);
  std::vector<Cut> cuts(thresholds.size());
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    const double at = thresholds[i];
    cuts[i] = at_most[i] ? view.at_most(at) : view.at_least(at);
  }
  return Rcpp::List::create(
      Named("below") =
          column(cuts, [&](Cut cut) { return view.score_below(cut); }),
      Named("above") =
          column(cuts, [&](Cut cut) { return view.score_above(cut); }));
}

// Where each case ends. `branches` is from R's with_ends(), and `lots` is
// NULL for a rule without chances. With `levels` the result is a factor.
// [[Rcpp::export(rng = false)]]
Rcpp::IntegerVector cpp_walk(const Rcpp::List& branches,
                             const Rcpp::List& inputs, SEXP lots, SEXP levels) {
  const std::vector<Rcpp::NumericVector> columns(inputs.begin(), inputs.end());
  const auto integers = [&branches](const char* name) {
    return Rcpp::as<std::vector<int>>(branches[name]);
  };
  const auto numbers = [&branches](const char* name) {
    return doubles(branches[name]);
  };
  const auto position = [](int number) {
    return static_cast<std::size_t>(number - 1);
  };
  const std::vector<int> node = integers("node");
  const std::vector<int> input = integers("input");
  const std::vector<int> by_class = integers("by_class");
  const std::vector<int> next = integers("goto");
  const std::vector<int> end = integers("end");
  const std::vector<int> end_if_missing = integers("end_if_missing");
  const std::vector<int> live = integers("live");
  const std::vector<int> turned = integers("turned");
  const double* sign = numbers("sign");
  const double* threshold = numbers("threshold");
  const double* lot_from = numbers("lot_from");
  const double* lot_to = numbers("lot_to");
  std::vector<Node> nodes(
      position(*std::max_element(node.begin(), node.end())) + 1);
  for (std::size_t i = 0; i < node.size(); ++i) {
    if (live[i] == 0) continue;
    const double way = turned[i] != 0 ? -1 : 1;
    const double low = way * sign[i] > 0 ? way * threshold[i] : -kInfinity;
    const double high = way * sign[i] < 0 ? way * threshold[i] : kInfinity;
    Node& own = nodes[position(node[i])];
    own.values = doubles(columns[position(input[i])]);
    own.by_class = by_class[i] != 0;
    own.end_if_missing = end_if_missing[i];
    own.branches.push_back({low, high, lot_from[i], lot_to[i], end[i],
                            next[i] == NA_INTEGER ? 0 : position(next[i])});
  }
  const std::size_t size = size_of(columns.front());
  Rcpp::IntegerVector ends = allocate<INTSXP>(size);
  walk_branches(nodes, doubles(lots), size, ends.begin());
  if (Rf_isNull(levels) == FALSE) {
    ends.attr("levels") = levels;
    ends.attr("class") = "factor";
  }
  return ends;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_answered_hull(const Rcpp::List& tally,
                             const Rcpp::List& vertices,
                             const Rcpp::List& zones) {
  const Tally view = as_tally(tally);
  return wrap_points(
      answered_hull(view, as_cuts(view, vertices), as_rule(zones)));
}

// The `ranges` and the `theorems` for R's abstention curve, which is in rates.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_dominance(const Rcpp::List& curve) {
  const std::vector<Point> hull = as_points(curve["original"]);
  const auto stretches = compare_curves(as_points(curve["curve"]), hull);
  std::vector<std::string> relations;
  relations.reserve(stretches.size());
  for (const Stretch x : stretches) {
    relations.emplace_back(x.sign < 0   ? "below"
                           : x.sign > 0 ? "above"
                                        : "equal");
  }
  std::vector<bool> conditions;
  std::vector<bool> applies;
  for (const Theorem x : dominance_theorems(hull, as_point(curve["upper"]),
                                            as_point(curve["lower"]))) {
    conditions.push_back(x.condition);
    applies.push_back(x.applies);
  }
  return Rcpp::List::create(
      Named("ranges") = as_tibble(Rcpp::List::create(
          Named("from") = column(stretches, [](Stretch x) { return x.from; }),
          Named("to") = column(stretches, [](Stretch x) { return x.to; }),
          Named("relation") = relations)),
      Named("theorems") = Rcpp::List::create(Named("condition") = conditions,
                                             Named("applies") = applies));
}
