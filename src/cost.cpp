#include <isoroc/band.h>
#include <isoroc/band_cells.h>
#include <isoroc/band_entries.h>
#include <isoroc/budget.h>
#include <isoroc/cost_curve.h>
#include <isoroc/min_cost.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "convert.h"
#include "table.h"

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

// Whether a curve of R's has the trivial classifiers at its ends.
bool has_trivial_ends(const Rcpp::List& curve) {
  return Rf_asLogical(optional_field(curve, "trivial_ends")) == TRUE;
}

// The places of one classifier, or of two whose second less the first is meant.
Contrast as_contrast(const std::vector<std::size_t>& places) {
  if (places.size() == 1) return {places[0], std::nullopt};
  return {places[1], places[0]};
}

// A classifier whose cells are not yet known.
struct RowClassifier {
  RowEntries entries;
  Classifier classifier;
};

// One for each result of R's band_model(), and then the envelope of each that
// is cross-validated.
std::vector<RowClassifier> as_row_classifiers(const Rcpp::List& models,
                                              const std::vector<double>& pc) {
  const auto as_fold = [](const Rcpp::List& fold) {
    return HeldOutFold{as_places(fold["rows"]), fold["thresholds"]};
  };
  std::vector<RowClassifier> made;
  std::vector<RowClassifier> envelopes;
  for (const Rcpp::List model : models) {
    const auto subject = Rcpp::as<std::string>(model["subject"]);
    const Rcpp::NumericVector scores = model["scores"];
    const std::vector<double> thresholds = model["thresholds"];
    RowClassifier own{row_entries(scores.begin(), size_of(scores), thresholds),
                      {{}, {}, thresholds.size(), {}}};
    if (subject == "labels") {
      own.classifier.frozen.assign(pc.size(), 1);
    } else if (subject == "frozen") {
      own.classifier.frozen = own_thresholds(thresholds, kNaN, model["lowest"]);
    } else if (subject == "calibrated") {
      own.classifier.frozen = own_thresholds(pc, 0, 1);
    } else if (subject == "cross-validated") {
      const std::size_t place = size_of(models) + envelopes.size();
      envelopes.push_back(own);
      own = {held_out_entries(scores.begin(), size_of(scores),
                              each(model["folds"], as_fold)),
             {{}, {}, pc.size(), own_thresholds(pc, 0, 1), place}};
    }
    made.push_back(std::move(own));
  }
  for (RowClassifier& envelope : envelopes) made.push_back(std::move(envelope));
  return made;
}

// `cases` is from R's band_rows().
BandRequest as_band_cases(const Rcpp::List& cases,
                          const std::vector<RowClassifier>& models) {
  const std::size_t size = size_of(cases["is_positive"]);
  SEXP clusters = cases["cluster"];
  BandRows all{{},
               doubles(cases["weights"]),
               cases["counted"],
               Rf_isNull(clusters) == TRUE ? nullptr : INTEGER_RO(clusters)};
  for (const RowClassifier& model : models) {
    for (const auto& entries : model.entries)
      all.entries.push_back(entries.data());
  }
  const auto cells_of = [&](bool positive) {
    const int* flags = LOGICAL_RO(cases["is_positive"]);
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < size; ++row) {
      if ((flags[row] != 0) == positive) rows.push_back(row);
    }
    return band_cells(all, std::move(rows));
  };
  const BandCells pos = cells_of(true);
  const BandCells neg = cells_of(false);
  std::vector<Classifier> classifiers;
  for (const RowClassifier& model : models) {
    Classifier& made = classifiers.emplace_back(model.classifier);
    for (const std::vector<int>& entries : model.entries) {
      for (const auto row : pos.examples)
        made.pos_entry.push_back(entries[row]);
      for (const auto row : neg.examples)
        made.neg_entry.push_back(entries[row]);
    }
  }
  return {pos.stratum, neg.stratum, std::move(classifiers), {}, 0, 0, 0, {}};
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

// The line of each threshold. A class that the tally lacks has no errors.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_lines_at(const Rcpp::List& tally,
                        const std::vector<double>& thresholds) {
  const Tally view = as_tally(tally);
  const Point total = view.point(view.bottom());
  std::vector<CostLine> lines;
  for (const double threshold : thresholds) {
    const CostLine line =
        CostLine::of(view.point(view.at_least(threshold)), total);
    lines.push_back({total.fp > 0 ? line.fpr : 0, total.tp > 0 ? line.fnr : 0});
  }
  return wrap_records<CostLine>(
      lines, {{"fpr", &CostLine::fpr}, {"fnr", &CostLine::fnr}});
}

// Each part has `pieces`, and the `total` of each class as its weights. A mean
// has no single threshold.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_mean_curve(const Rcpp::List& parts) {
  const auto curve = [](const Rcpp::List& x) { return as_curve(x["pieces"]); };
  const auto total = [](const Rcpp::List& x) { return as_point(x["total"]); };
  const CostCurve mean = mean_curve(each(parts, curve), each(parts, total));
  Rcpp::List pieces = wrap_curve(mean);
  pieces.erase(pieces.findName("source"));
  pieces["threshold"] = column(mean, [](Piece /*piece*/) { return kNaN; });
  return as_tibble(pieces);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_lowest(const Rcpp::List& curves) {
  return wrap_curve(lowest_of(each(curves, as_curve)));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_cost_summary(const Rcpp::List& pieces) {
  const CostCurve curve = as_curve(pieces);
  Rcpp::List summary = wrap_ranges({operating_range(curve)});
  summary.push_front(area_under(curve), "area");
  summary.push_back(operating_share(curve), "pc_share");
  return summary;
}

// The operating range of each line.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_line_ranges(const std::vector<double>& fpr,
                           const std::vector<double>& fnr) {
  std::vector<std::optional<Range>> ranges(fpr.size());
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    ranges[i] = operating_range(CostLine{fpr[i], fnr[i]});
  }
  return wrap_ranges(ranges);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_cost_corners(const Rcpp::List& curve) {
  const auto corners =
      cost_corners(as_curve(curve["pieces"]), has_trivial_ends(curve));
  return as_tibble(Rcpp::List::create(
      Named("pc") = column(corners, [](auto x) { return x.pc; }),
      Named("cost") = column(corners, [](auto x) { return x.cost; }),
      Named("slope") = column(corners, [](auto x) { return x.slope(); }),
      Named("intercept") =
          column(corners, [](auto x) { return x.intercept(); }),
      Named("piece") = column(corners, [](auto x) {
        return x.piece ? static_cast<double>(*x.piece + 1) : kNaN;
      })));
}

// The `fpr`, `fnr` and `cost` of the line that is used at each `pc`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_curve_at(const Rcpp::List& curve,
                        const std::vector<double>& pc) {
  const CostCurve pieces = as_curve(curve["pieces"]);
  const bool trivial = has_trivial_ends(curve);
  const auto line = [&](double x) { return line_in_use(pieces, trivial, x); };
  return Rcpp::List::create(
      Named("fpr") = column(pc, [&](double x) { return line(x).fpr; }),
      Named("fnr") = column(pc, [&](double x) { return line(x).fnr; }),
      Named("cost") = column(pc, [&](double x) { return line(x)(x); }));
}

// For each of the `contrasts`, its `table` and any `cohort` limits.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_bands(const Rcpp::List& cases, const Rcpp::List& models,
                     const Rcpp::List& contrasts, const Rcpp::List& options,
                     double seed, int threads, SEXP progress) {
  const std::vector<double> pc = options["pc"];
  BandRequest request = as_band_cases(cases, as_row_classifiers(models, pc));
  request.grid = pc;
  request.level = options["level"];
  request.times = Rcpp::as<std::size_t>(options["times"]);
  request.seed = static_cast<std::uint64_t>(seed);
  for (SEXP places : contrasts) {
    request.contrasts.push_back(as_contrast(as_places(places)));
  }
  const Bootstrap bootstrap(request, workers(threads, progress));
  std::vector<Rcpp::List> bands(request.contrasts.size());
  const auto add = [&](const char* name, Design design) {
    const Band band = Rcpp::as<std::string>(options["band"]) == "pointwise"
                          ? bootstrap.pointwise(workers(threads), design)
                          : bootstrap.simultaneous(workers(threads), design);
    const std::size_t size = request.grid.size();
    for (std::size_t i = 0; i < bands.size(); ++i) {
      const auto own = [=](const std::vector<double>& all) {
        return std::vector<double>(&all[i * size], &all[i * size] + size);
      };
      bands[i][name] = as_tibble(Rcpp::List::create(
          Named("pc") = request.grid, Named("estimate") = own(band.estimate),
          Named("lower") = own(band.lower), Named("upper") = own(band.upper)));
    }
  };
  add("table", Design::kKnownPrevalence);
  if (Rf_isNull(options["stated_prevalence"]) == TRUE) {
    add("cohort", Design::kCohort);
  }
  return Rcpp::wrap(bands);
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
