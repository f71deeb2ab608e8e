#include <isoroc/band.h>
#include <isoroc/cost_curve.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "convert.h"

using namespace isoroc;
using namespace isoroc::glue;
using Rcpp::Named;

namespace {

// From list(from, fpr, fnr).
CostCurve as_curve(const Rcpp::List& pieces) {
  const double* from = doubles(pieces["from"]);
  const double* fpr = doubles(pieces["fpr"]);
  const double* fnr = doubles(pieces["fnr"]);
  CostCurve curve(size_of(pieces["from"]));
  for (std::size_t i = 0; i < curve.size(); ++i) {
    curve[i] = {from[i], {fpr[i], fnr[i]}, i};
  }
  return curve;
}

Rcpp::List wrap_curve(const CostCurve& curve) {
  return Rcpp::List::create(
      Named("from") = column(curve, [](Piece x) { return x.from; }),
      Named("fpr") = column(curve, [](Piece x) { return x.line.fpr; }),
      Named("fnr") = column(curve, [](Piece x) { return x.line.fnr; }),
      Named("source") = column(
          curve, [](Piece x) { return static_cast<double>(x.source + 1); }));
}

Rcpp::List wrap_ranges(const std::vector<std::optional<Range>>& ranges) {
  return Rcpp::List::create(
      Named("pc_min") =
          column(ranges, [](auto x) { return x ? x->from : kNaN; }),
      Named("pc_max") =
          column(ranges, [](auto x) { return x ? x->to : kNaN; }));
}

Stratum as_stratum(const Rcpp::List& cells) {
  return {cells["size"], cells["weight"]};
}

Classifier as_classifier(const Rcpp::List& x) {
  return {x["pos_entry"], x["neg_entry"],
          Rcpp::as<std::size_t>(x["thresholds"]), x["frozen"]};
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_envelope(const Rcpp::List& vertices) {
  return wrap_curve(lower_envelope(as_points(vertices)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_calibrated(const Rcpp::List& points,
                          const std::vector<double>& probabilities,
                          double prevalence) {
  return wrap_curve(
      calibrated_curve(as_points(points), probabilities, prevalence));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_mean_curve(const Rcpp::List& curves, const Rcpp::List& weights) {
  return wrap_curve(mean_curve(each(curves, as_curve), as_points(weights)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_lowest(const Rcpp::List& curves) {
  return wrap_curve(lowest_of(each(curves, as_curve)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_cost_at(const Rcpp::List& pieces,
                                const std::vector<double>& pc) {
  const CostCurve curve = as_curve(pieces);
  return column(pc, [&](double x) { return piece_at(curve, x).line(x); });
}

// [[Rcpp::export(rng = false)]]
double cpp_cost_area(const Rcpp::List& pieces) {
  return area_under(as_curve(pieces));
}

// [[Rcpp::export(rng = false)]]
double cpp_operating_share(const Rcpp::List& pieces) {
  return operating_share(as_curve(pieces));
}

// Of the whole curve, or of each of its lines.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_operating_range(const Rcpp::List& pieces, bool by_line) {
  const CostCurve curve = as_curve(pieces);
  if (!by_line) return wrap_ranges({operating_range(curve)});
  std::vector<std::optional<Range>> ranges;
  ranges.reserve(curve.size());
  for (const Piece& piece : curve)
    ranges.push_back(operating_range(piece.line));
  return wrap_ranges(ranges);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_band(const Rcpp::List& pos, const Rcpp::List& neg,
                    const Rcpp::List& classifiers, const Rcpp::List& options,
                    double seed, int threads, SEXP progress) {
  const BandRequest request{as_stratum(pos),
                            as_stratum(neg),
                            each(classifiers, as_classifier),
                            options["pc"],
                            options["level"],
                            Rcpp::as<std::size_t>(options["times"]),
                            static_cast<std::uint64_t>(seed)};
  const Bootstrap bootstrap(request, workers(threads, progress));
  const Band band = Rcpp::as<std::string>(options["band"]) == "pointwise"
                        ? bootstrap.pointwise()
                        : bootstrap.simultaneous();
  return Rcpp::List::create(Named("estimate") = band.estimate,
                            Named("lower") = band.lower,
                            Named("upper") = band.upper);
}
