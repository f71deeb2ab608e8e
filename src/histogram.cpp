#include <isoroc/histogram.h>

#include <cstddef>
#include <optional>
#include <vector>

#include "convert.h"

using namespace isoroc;
using namespace isoroc::glue;
using Rcpp::Named;

// Their `span` without outliers, and the `step` of their grid or NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_spread_of(const std::vector<double>& scores) {
  const DistinctValues values(scores);
  const auto [low, high] = values.span();
  const std::optional<double> step = values.grid_step();
  const Rcpp::RObject found = step ? Rcpp::wrap(*step) : R_NilValue;
  return Rcpp::List::create(Named("span") = std::vector<double>{low, high},
                            Named("step") = found);
}

// The two edges of the bar of each score, whose zone runs `from` one cut `to`
// another. `width` may be NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_bars_of(const std::vector<double>& scores,
                       const std::vector<double>& from,
                       const std::vector<double>& to, double bars, SEXP width) {
  std::vector<double> cuts = from;
  cuts.insert(cuts.end(), to.begin(), to.end());
  std::optional<double> given;
  if (Rf_isNull(width) == FALSE) given = Rcpp::as<double>(width);
  const Histogram histogram(DistinctValues{scores}, DistinctValues{cuts}, bars,
                            given);
  std::vector<double> left;
  std::vector<double> right;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const std::size_t bar = histogram.bar_of(scores[i], from[i], to[i]);
    left.push_back(histogram.edges().at(bar));
    right.push_back(histogram.edges().at(bar + 1));
  }
  return Rcpp::List::create(left, right);
}

// [[Rcpp::export(rng = false)]]
double cpp_bars_filled(const std::vector<double>& scores,
                       const std::vector<double>& weights, double bars) {
  return bars_filled(scores, weights, bars);
}
