#include <isoroc/metric.h>

#include <vector>

#include "convert.h"

using namespace isoroc;
using namespace isoroc::glue;

// `total` and `weight` give the zone's own class first.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_metric(SEXP name, double parameter, SEXP total,
                               SEXP weight) {
  const auto [top, bottom] = metric_of(as_metric_kind(name), parameter,
                                       {as_point(total), as_point(weight)});
  return {top.constant,    top.per_tp,    top.per_fp,
          bottom.constant, bottom.per_tp, bottom.per_fp};
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_isometric(SEXP half_plane, SEXP total) {
  const auto ends = isometric(as_target(half_plane).value(), as_point(total));
  if (!ends) return wrap_points({});
  return wrap_points({ends->begin(), ends->end()});
}
