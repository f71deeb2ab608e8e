#include <isoroc/metric.h>
#include <isoroc/stated.h>

#include <optional>
#include <vector>

#include "convert.h"
#include "table.h"

using namespace isoroc;
using namespace isoroc::glue;

// From the result of R's new_conditions(), for a sample with these class
// totals.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_resolve_conditions(const Rcpp::List& conditions,
                                  const std::vector<double>& total) {
  const auto given = [&conditions](const char* name) -> std::optional<double> {
    SEXP value = optional_field(conditions, name);
    if (Rf_isNull(value) == TRUE) return std::nullopt;
    return Rcpp::as<double>(value);
  };
  const StatedConditions stated{given("prevalence"), conditions["cost_fp"],
                                conditions["cost_fn"], given("skew")};
  const auto [prevalence, skew, share, weight] =
      resolve_conditions(stated, {total[0], total[1]});
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("prevalence") = prevalence, Named("skew") = skew,
      Named("total") = total,
      Named("share") = std::vector<double>{share.tp, share.fp},
      Named("weight") = std::vector<double>{weight.tp, weight.fp});
}

// `total` and `weight` give the zone's own class first.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_metric(SEXP name, double parameter, SEXP total,
                               SEXP weight) {
  const auto [top, bottom] = metric_of(as_metric_kind(name), parameter,
                                       {as_point(total), as_point(weight)});
  return {top.constant,    top.per_tp,    top.per_fp,
          bottom.constant, bottom.per_tp, bottom.per_fp};
}

// The segment in ROC space, if it passes through: a row of `x`, `y`, `xend` and
// `yend`. `total` gives the positives first.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_isometric(SEXP half_plane, SEXP total, bool is_positive) {
  struct Segment {
    double x, y, xend, yend;
  };
  Point size = as_point(total);
  if (!is_positive) size = {size.fp, size.tp};
  std::vector<Segment> segments;
  if (const auto ends = isometric(as_target(half_plane).value(), size)) {
    const Point a{ends->front().tp / size.tp, ends->front().fp / size.fp};
    const Point b{ends->back().tp / size.tp, ends->back().fp / size.fp};
    segments.push_back(is_positive
                           ? Segment{a.fp, a.tp, b.fp, b.tp}
                           : Segment{1 - b.tp, 1 - b.fp, 1 - a.tp, 1 - a.fp});
  }
  return wrap_records<Segment>(segments, {{"x", &Segment::x},
                                          {"y", &Segment::y},
                                          {"xend", &Segment::xend},
                                          {"yend", &Segment::yend}});
}
