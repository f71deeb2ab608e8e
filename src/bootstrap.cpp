#include <isoroc/threshold_limits.h>

#include <vector>

#include "convert.h"
#include "table.h"

using namespace isoroc;
using namespace isoroc::glue;

// [[Rcpp::export(rng = false)]]
double cpp_least_step(const Rcpp::List& tally) {
  return least_step(as_tally(tally));
}

// For the thresholds c(pos, neg), which may be a `single` cut-off.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_gap_ends(const Rcpp::List& tally,
                                 const std::vector<double>& thresholds,
                                 double step, bool single) {
  const Tally view = as_tally(tally);
  const double neg =
      single ? gap_end(view, thresholds[1], step)
             : 0 - gap_end(view.mirrored(), 0 - thresholds[1], step);
  return {gap_end(view, thresholds[0], step), neg};
}

// [[Rcpp::export(rng = false)]]
double cpp_last_unrefuted(const Rcpp::List& tally, bool negative, double share,
                          double risk) {
  const Tally view = as_tally(tally);
  return negative ? 0 - last_unrefuted(view.mirrored(), share, risk, kBeta)
                  : last_unrefuted(view, share, risk, kBeta);
}

// `runs` has each resample's thresholds and the ends of their gaps. The result
// has a row for each zone.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_threshold_limits(const Rcpp::List& tally, const Rcpp::List& runs,
                                double level, const std::vector<bool>& held,
                                bool abstains) {
  const auto limits_of = [&](const char* threshold, const char* gap,
                             double empty) {
    return percentile_limits(
        as_records<ScoreRange>(
            runs, {{threshold, &ScoreRange::low}, {gap, &ScoreRange::high}}),
        level, empty);
  };
  const auto [pos, neg] = allow_for_unseen_errors(
      as_tally(tally),
      {limits_of("threshold.pos", "gap.pos", kInfinity),
       limits_of("threshold.neg", "gap.neg", -kInfinity)},
      {held[0], held[1]}, abstains);
  return wrap_records<ScoreRange>(
      {pos, neg}, {{"lower", &ScoreRange::low}, {"upper", &ScoreRange::high}});
}
