#include <isoroc/area.h>
#include <isoroc/coverage.h>
#include <isoroc/curve.h>
#include <isoroc/hull.h>
#include <isoroc/tally_builder.h>

#include <cmath>
#include <cstddef>
#include <vector>

#include "convert.h"

using namespace isoroc;
using namespace isoroc::glue;
using Rcpp::Named;

// With `sizes`, it has the attribute "tie_sizes": see ClassColumns.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_tally(SEXP scores, SEXP is_positive, SEXP weights,
                     bool lower_is_positive, int threads, bool sizes = false) {
  const Cases cases{doubles(scores), RAW(is_positive), doubles(weights),
                    size_of(scores), lower_is_positive};
  TallyBuilder builder(cases, workers(threads));
  const auto space = [](bool wanted, std::size_t size) -> Rcpp::RObject {
    return wanted ? Rcpp::RObject(allocate<REALSXP>(size)) : Rcpp::RObject();
  };
  const bool weighted = cases.weights != nullptr;
  const Rcpp::RObject pos = space(true, builder.positives());
  const Rcpp::RObject neg = space(true, builder.negatives());
  const Rcpp::RObject pos_cumulative = space(weighted, builder.positives());
  const Rcpp::RObject neg_cumulative = space(weighted, builder.negatives());
  std::vector<double> pos_sizes;
  std::vector<double> neg_sizes;
  const bool whole =
      builder.fill({REAL(pos), weighted ? REAL(pos_cumulative) : nullptr,
                    sizes ? &pos_sizes : nullptr},
                   {REAL(neg), weighted ? REAL(neg_cumulative) : nullptr,
                    sizes ? &neg_sizes : nullptr});
  Rcpp::List tally = Rcpp::List::create(
      Named("pos") = pos, Named("neg") = neg,
      Named("pos_cumulative") = pos_cumulative,
      Named("neg_cumulative") = neg_cumulative, Named("whole") = whole);
  if (sizes) {
    tally.attr("tie_sizes") =
        Rcpp::List::create(Named("pos") = pos_sizes, Named("neg") = neg_sizes);
  }
  return tally;
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_hull(const Rcpp::List& tally, int threads) {
  const Tally view = as_tally(tally);
  return wrap_cuts(view, hull_of(view, workers(threads)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_hull_rows(const Rcpp::List& points, SEXP total,
                                  bool whole) {
  return column(hull_of(as_points(points), as_point(total), whole),
                [](std::size_t row) { return static_cast<double>(row + 1); });
}

// Every point of the curve, or with a resolution, enough of them to draw it.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_curve(const Rcpp::List& tally, double resolution) {
  const Tally view = as_tally(tally);
  return wrap_cuts(
      view, resolution > 0 ? thin_curve(view, resolution) : every_cut(view));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_corners(const Rcpp::List& tally) {
  const Tally view = as_tally(tally);
  return wrap_cuts(view, corners_of(view));
}

// The weight of each class at or above each threshold; none for NA.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_counts_at(const Rcpp::List& tally,
                         const std::vector<double>& thresholds) {
  const Tally view = as_tally(tally);
  std::vector<Point> points;
  points.reserve(thresholds.size());
  for (const double threshold : thresholds) {
    points.push_back(view.point(view.at_least(threshold)));
  }
  return wrap_points(points);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_vertical_mean(const Rcpp::List& hulls) {
  return wrap_points(vertical_mean(each(hulls, as_points)));
}

// [[Rcpp::export(rng = false)]]
double cpp_auc(const Rcpp::List& tally, int threads) {
  return area_under(as_tally(tally), workers(threads));
}

// [[Rcpp::export(rng = false)]]
double cpp_area(const Rcpp::List& line) { return area_under(as_points(line)); }

// [[Rcpp::export(rng = false)]]
double cpp_risk_area(const Rcpp::List& tally, bool counted) {
  return risk_area(as_tally(tally), counted);
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_next_below(const std::vector<double>& values) {
  return column(values, [](double x) { return std::nextafter(x, -kInfinity); });
}
