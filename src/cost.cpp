#include <isoroc/band.h>
#include <isoroc/budget.h>
#include <isoroc/cost_curve.h>
#include <isoroc/min_cost.h>

#include <cstddef>
#include <cstdint>
#include <optional>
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
  return {cells["size"], cells["weight"], cells["cluster"]};
}

// From an R position, or NULL.
std::optional<std::size_t> as_index(SEXP position) {
  if (Rf_isNull(position) == TRUE) return std::nullopt;
  return Rcpp::as<std::size_t>(position) - 1;
}

Contrast as_contrast(const Rcpp::List& x) {
  return {Rcpp::as<std::size_t>(x["added"]) - 1, as_index(x["subtracted"])};
}

Classifier as_classifier(const Rcpp::List& x) {
  return {x["pos_entry"], x["neg_entry"],
          Rcpp::as<std::size_t>(x["thresholds"]), x["frozen"],
          as_index(x["chosen_from"])};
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
                    const Rcpp::List& classifiers, const Rcpp::List& contrasts,
                    const Rcpp::List& options, double seed, int threads,
                    SEXP progress) {
  const BandRequest request{as_stratum(pos),
                            as_stratum(neg),
                            each(classifiers, as_classifier),
                            options["pc"],
                            options["level"],
                            Rcpp::as<std::size_t>(options["times"]),
                            static_cast<std::uint64_t>(seed),
                            each(contrasts, as_contrast)};
  const Bootstrap bootstrap(request, workers(threads, progress));
  const auto limits = [&](Design design) {
    const Band band = Rcpp::as<std::string>(options["band"]) == "pointwise"
                          ? bootstrap.pointwise(workers(threads), design)
                          : bootstrap.simultaneous(workers(threads), design);
    return Rcpp::List::create(Named("estimate") = band.estimate,
                              Named("lower") = band.lower,
                              Named("upper") = band.upper);
  };
  Rcpp::List tables =
      Rcpp::List::create(Named("table") = limits(Design::kKnownPrevalence));
  if (Rf_isNull(options["stated_prevalence"]) == TRUE) {
    tables["cohort"] = limits(Design::kCohort);
  }
  return tables;
}

// A false negative costs 1.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_cost_surface(const Rcpp::List& vertices, SEXP share,
                            const std::vector<double>& cost_fp,
                            const std::vector<double>& cost_abstain,
                            int threads, SEXP progress) {
  const std::vector<Point> hull = as_points(vertices);
  const Point part = as_point(share);
  std::vector<double> costs(cost_fp.size());
  std::vector<double> abstentions(cost_fp.size());
  workers(threads, progress).run(costs.size(), [&](Task task) {
    const std::size_t i = task.index;
    const Prices prices{
        {0, cost_fp[i]}, {cost_abstain[i], cost_abstain[i]}, {1, 0}};
    const auto [upper, lower] = cheapest_vertices(hull, part, prices);
    const Ledger ledger{{hull.back(), {part.tp, cost_fp[i] * part.fp}}, part};
    abstentions[i] = ledger.abstention(hull[upper], hull[lower]);
    costs[i] = called_positive(ledger, hull[upper]).cost +
               called_negative(ledger, hull.back() - hull[lower]).cost +
               cost_abstain[i] * abstentions[i];
  });
  return Rcpp::List::create(Named("cost") = costs,
                            Named("abstention") = abstentions,
                            Named("volume") = volume_under_costs(hull, part));
}
