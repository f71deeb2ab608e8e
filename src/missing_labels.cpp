#include <isoroc/missing_labels.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include "convert.h"
#include "table.h"

using namespace isoroc;
using namespace isoroc::glue;
using Rcpp::Named;

namespace {

// From a table of `followed`, `weights` and `unlabelled`.
std::vector<FollowUp> as_follow_up(const Rcpp::List& table) {
  std::vector<FollowUp> rows = as_records<FollowUp>(
      table, {{"followed", &FollowUp::time}, {"weights", &FollowUp::weight}});
  const int* lost = LOGICAL_RO(table["unlabelled"]);
  for (FollowUp& row : rows) row.is_lost = *lost++ != 0;
  return rows;
}

// The views last as long as the list of doubles does.
std::vector<RisingRows> as_rising(const Rcpp::List& columns) {
  std::vector<RisingRows> rising;
  for (SEXP x : columns) rising.emplace_back(doubles(x), size_of(x));
  return rising;
}

struct FittedModel {
  const double* residuals;
  const double* variances;
  const Rcpp::NumericMatrix& bases;

  [[nodiscard]] std::size_t terms() const {
    return static_cast<std::size_t>(bases.ncol());
  }
  [[nodiscard]] double residual(std::size_t i) const { return residuals[i]; }
  [[nodiscard]] double variance(std::size_t i) const { return variances[i]; }
  [[nodiscard]] double basis(std::size_t i, std::size_t term) const {
    return std::sqrt(variances[i]) * bases(i, term);
  }
};

}  // namespace

// A cluster may lose its labels together, so a row counts for less if there are
// `clusters`, which are given by their sizes.
// [[Rcpp::export(rng = false)]]
bool cpp_labels_are_uneven(const std::vector<double>& rows,
                           const std::vector<double>& labelled,
                           const std::vector<double>& clusters) {
  double sum = 0;
  double squares = 0;
  for (const double size : clusters) {
    sum += size;
    squares += size * size;
  }
  std::vector<LabelCount> groups;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    groups.push_back({std::nearbyint(rows[i] * sum / squares),
                      std::nearbyint(labelled[i] * sum / squares)});
  }
  return labels_are_uneven(
      groups, [](double x, double white, double black, double draws) {
        return R::phyper(x, white, black, draws, 1, 0);
      });
}

// The `rows` and those `labelled` in bins of the scores, which run `from` one
// percentile `to` another. `counts` may be NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_labels_by_score(const std::vector<double>& scores,
                               SEXP unlabelled, SEXP counts) {
  const double* sizes = doubles(counts);
  const int* lacks = LOGICAL_RO(unlabelled);
  const std::vector<double> edges = percentile_edges(scores, sizes);
  std::vector<LabelCount> bins(edges.size() + 1);
  double total = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const auto edge = std::lower_bound(edges.begin(), edges.end(), scores[i]);
    LabelCount& bin = bins[static_cast<std::size_t>(edge - edges.begin())];
    const double size = sizes == nullptr ? 1 : sizes[i];
    bin.rows += size;
    if (lacks[i] == 0) bin.labelled += size;
    total += size;
  }
  std::vector<double> ends{0};
  double passed = 0;
  for (const LabelCount& bin : bins) {
    passed += bin.rows;
    ends.push_back(std::nearbyint(100 * passed / total));
  }
  Rcpp::List table = wrap_records<LabelCount>(
      bins, {{"rows", &LabelCount::rows}, {"labelled", &LabelCount::labelled}});
  table["from"] = std::vector<double>(ends.begin(), ends.end() - 1);
  table["to"] = std::vector<double>(ends.begin() + 1, ends.end());
  return table;
}

// Flags for the rows above the step, or NULL. `basis` is an orthonormal one of
// the model's terms, each times the root of the `variance`.
// [[Rcpp::export(rng = false)]]
SEXP cpp_clearest_step(const Rcpp::List& columns, SEXP residual, SEXP variance,
                       const Rcpp::NumericMatrix& basis) {
  const auto step =
      clearest_step(as_rising(columns),
                    FittedModel{doubles(residual), doubles(variance), basis});
  if (!step) return R_NilValue;
  std::vector<bool> above(size_of(residual));
  for (std::size_t i = 0; i < above.size(); ++i) above[i] = step->is_above(i);
  return Rcpp::wrap(above);
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_follow_up_bins(const Rcpp::List& rows,
                              const Rcpp::List& scores) {
  const std::vector<FollowUp> followed = as_follow_up(rows);
  const FollowUpBins found(followed, as_rising(scores));
  return Rcpp::List::create(Named("bins") = wrap_places(found.bins()),
                            Named("short_rows") = found.short_rows());
}

// Each row's `chance`, whether it is `extended`, and its `shift` of each column
// of `cells`: NULL, or a matrix of flags.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_censoring(const Rcpp::List& rows,
                         const Rcpp::IntegerVector& strata, SEXP cells) {
  const CensoringCurves curves(as_follow_up(rows), as_places(strata));
  const std::size_t size = size_of(strata);
  std::vector<double> chance(size);
  std::vector<bool> extended(size);
  for (std::size_t i = 0; i < size; ++i) {
    chance[i] = curves.chance(i);
    extended[i] = curves.is_extended(i);
  }
  const int count = Rf_isNull(cells) == TRUE ? 0 : Rf_ncols(cells);
  Rcpp::NumericMatrix shift(static_cast<int>(size), count);
  for (int j = 0; j < count; ++j) {
    const int* flags = LOGICAL_RO(cells) + static_cast<std::size_t>(j) * size;
    const std::vector<double> own =
        curves.shift([flags](std::size_t i) { return flags[i] != 0; });
    std::copy(own.begin(), own.end(), shift.column(j).begin());
  }
  return Rcpp::List::create(Named("chance") = chance,
                            Named("extended") = extended,
                            Named("shift") = shift);
}
