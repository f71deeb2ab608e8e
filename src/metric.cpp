#include <isoroc/metric.h>
#include <isoroc/stated.h>

#include <utility>
#include <vector>

#include "conditions.h"
#include "convert.h"
#include "table.h"

using namespace isoroc;
using namespace isoroc::glue;

// From the result of R's new_conditions(), for a sample with these class
// totals.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_resolve_conditions(const Rcpp::List& conditions,
                                  const std::vector<double>& total) {
  const StatedConditions stated = as_stated(conditions);
  const auto [prevalence, skew, share, weight] =
      resolve_conditions(stated, {total[0], total[1]});
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("prevalence") = nan_to_na(prevalence),
      Named("skew") = nan_to_na(skew),
      Named("cost_fp") = stated.skew ? weight.fp / share.fp : stated.cost_fp,
      Named("total") = total,
      Named("share") = std::vector<double>{share.tp, share.fp},
      Named("weight") = std::vector<double>{weight.tp, weight.fp});
}

// As as_target() takes it. `core` is from R's core_target().
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_half_plane(const Rcpp::List& core, bool negative,
                          const Rcpp::List& resolved) {
  const auto own_first = [&](const char* name) {
    Point pair = as_point(resolved[name]);
    if (negative) std::swap(pair.tp, pair.fp);
    return pair;
  };
  const bool plain = core["plain"];
  const auto [top, bottom] =
      metric_of(as_metric_kind(core["metric"]), core["parameter"],
                {own_first("total"), own_first(plain ? "share" : "weight")});
  const std::vector<double> metric{top.constant,  top.per_tp,
                                   top.per_fp,    bottom.constant,
                                   bottom.per_tp, bottom.per_fp};
  return Rcpp::List::create(Rcpp::Named("metric") = metric,
                            Rcpp::Named("value") = core["value"]);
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
