#include <isoroc/score_bins.h>
#include <isoroc/weighing.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "convert.h"
#include "table.h"

using namespace isoroc;
using namespace isoroc::glue;
using Rcpp::Named;

namespace {

const Headings<ScoreBin> kBinHeadings{
    {"low", &ScoreBin::low}, {"high", &ScoreBin::high},
    {"n", &ScoreBin::n},     {"n_pos", &ScoreBin::n_pos},
    {"pos", &ScoreBin::pos}, {"neg", &ScoreBin::neg}};

ScoreBins as_bins(const Rcpp::List& table) {
  return as_records(table, kBinHeadings);
}

}  // namespace

// One group's `bins` in order, with the cuts of any `earlier` ones too. NULL if
// those are of other rows.
// [[Rcpp::export(rng = false)]]
SEXP cpp_join_bins(const Rcpp::List& bins, SEXP earlier) {
  std::optional<ScoreBins> joined = join_overlaps(as_bins(bins));
  if (Rf_isNull(earlier) == FALSE)
    joined = join_cuts(as_bins(earlier), *joined);
  if (!joined) return R_NilValue;
  return wrap_records(*joined, kBinHeadings);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_bins_between(const Rcpp::List& cuts) {
  return wrap_records(
      bins_between(as_records<CountedCut>(cuts, {{"s", &CountedCut::above},
                                                 {"below", &CountedCut::below},
                                                 {"tp", &CountedCut::tp},
                                                 {"fp", &CountedCut::fp}})),
      kBinHeadings);
}

// [[Rcpp::export(rng = false)]]
double cpp_error_of_bins(const Rcpp::List& bins) {
  return error_of_bins(as_bins(bins));
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_span_edges(const Rcpp::List& bins) {
  return span_edges(as_bins(bins), kMostSpans);
}

// `sizes` is from R's group_sizes().
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_plan_stretches(const Rcpp::List& sizes, double budget) {
  const StretchPlan plan = plan_stretches(
      as_records<ScoreBin>(sizes,
                           {{"rows", &ScoreBin::n}, {"pos", &ScoreBin::n_pos}}),
      budget);
  return Rcpp::List::create(Named("stretches") = plan.stretches,
                            Named("rounds") = plan.rounds);
}

// The `knots` and formulas for the next query, or NULL if none is worth making.
// `found` has each group's bins so far, or else NULL. Of the `budget` of rows,
// so many are `left`.
// [[Rcpp::export(rng = false)]]
SEXP cpp_plan_bins(const std::vector<double>& sample,
                   const std::vector<double>& range, const Rcpp::List& found,
                   double budget, double left, double log_of_ten) {
  const auto groups = static_cast<double>(found.size());
  // Each knot costs a row in each group.
  const auto most = static_cast<std::size_t>(std::min(left / 16 / groups, 64.));
  const std::optional<Knots> knots =
      Rf_isNull(found[0]) == TRUE
          ? knots_of_sample(sample, range)
          : knots_of_heavy(each(found, as_bins), groups / budget, most);
  if (!knots) return R_NilValue;
  const auto formulas = bin_formulas(*knots, 0.35 * left / groups, log_of_ten);
  Rcpp::List table =
      wrap_records<BinFormula>(formulas, {{"start", &BinFormula::start},
                                          {"from", &BinFormula::from},
                                          {"slope", &BinFormula::slope}});
  table["scale"] =
      column(formulas, [](auto x) { return static_cast<double>(x.scale) + 1; });
  table["knot"] = knots->at;
  return table;
}
