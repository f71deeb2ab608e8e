#include <isoroc/missing_labels.h>
#include <isoroc/verification.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <utility>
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

// An intercept, and a term for each zone of each of some rules.
std::vector<ModelTerm> zone_terms(const Rcpp::List& zones, std::size_t rows) {
  std::vector<ModelTerm> terms{ModelTerm(rows, 1)};
  for (const Rcpp::IntegerVector zone : zones) {
    std::map<int, std::size_t> places;
    std::size_t row = 0;
    for (const int own : zone) {
      const auto [place, is_new] = places.try_emplace(own, terms.size());
      if (is_new) terms.emplace_back(rows, 0);
      terms[place->second][row++] = 1;
    }
  }
  return terms;
}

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

// Each row's `chance`, and matrices of its `push` and `pull`. The model has the
// columns of `design` and the `zones`. It may step along the `scores`, and
// along any of those columns that is no flag.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_verification(const Rcpp::List& rows,
                            const Rcpp::NumericMatrix& design,
                            const Rcpp::List& scores, const Rcpp::List& zones) {
  std::vector<double> labelled = rows["unlabelled"];
  for (double& x : labelled) x = 1 - x;
  const std::size_t size = labelled.size();
  std::vector<ModelTerm> terms = zone_terms(zones, size);
  std::vector<RisingRows> along = as_rising(scores);
  for (const double* x = design.begin(); x != design.end(); x += size) {
    terms.emplace_back(x, x + size);
    if (std::any_of(x, x + size, [](double v) { return v != 0 && v != 1; })) {
      along.emplace_back(x, size);
    }
  }
  const VerificationModel model(std::move(labelled), rows["weights"],
                                std::move(terms), along,
                                Rcpp::checkUserInterrupt);
  std::vector<double> chance(size);
  Rcpp::NumericMatrix push(design.nrow(), static_cast<int>(model.terms()));
  Rcpp::NumericMatrix pull(push.nrow(), push.ncol());
  for (std::size_t i = 0; i < size; ++i) {
    chance[i] = model.chance(i);
    for (std::size_t term = 0; term < model.terms(); ++term) {
      push(i, term) = model.push(i, term);
      pull(i, term) = model.pull(i, term);
    }
  }
  return Rcpp::List::create(Named("chance") = chance, Named("push") = push,
                            Named("pull") = pull);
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
