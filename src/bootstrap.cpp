#include <isoroc/bootstrap.h>
#include <isoroc/threshold_limits.h>

#include <cstddef>
#include <string>
#include <vector>

#include "convert.h"
#include "table.h"

using namespace isoroc;
using namespace isoroc::glue;

namespace {

// A bootstrap's `replicates` or `gaps` of one term. Empty if it has none.
std::vector<double> resampled(const Rcpp::List& bootstrap, const char* table,
                              const std::string& term) {
  SEXP values = optional_field(bootstrap[table], term);
  if (Rf_isNull(values) == TRUE) return {};
  return Rcpp::as<std::vector<double>>(values);
}

const Headings<Bracketed> kBracketed{{"estimate", &Bracketed::estimate},
                                     {"lower", &Bracketed::lower},
                                     {"upper", &Bracketed::upper}};

const Headings<Limits> kLimits{{"lower", &Limits::low},
                               {"upper", &Limits::high}};

}  // namespace

// [[Rcpp::export(rng = false)]]
double cpp_least_step(const Rcpp::List& tally) {
  return least_step(as_tally(tally));
}

// For the thresholds c(pos, neg), which may be a `single` cut-off.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_gap_ends(const Rcpp::List& tally,
                                 const std::vector<double>& thresholds,
                                 double step, bool single) {
  const Tally view = as_tally(tally);
  const double neg =
      single ? gap_end(view, thresholds[1], step)
             : 0 - gap_end(view.mirrored(), 0 - thresholds[1], step);
  return {gap_end(view, thresholds[0], step), neg};
}

// A row for each zone's threshold, and one for the abstention. `runs` has the
// thresholds and the ends of their gaps, for the sample and then for each
// resample that has a rule. `asked` has the sides that are `targeted`, and any
// `prevalence`, `budget` and binomial `targets`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_threshold_limits(const Rcpp::List& bootstrap,
                                const Rcpp::List& tally, const Rcpp::List& runs,
                                const Rcpp::List& asked) {
  const double level = bootstrap["level"];
  const auto number = [&asked](const char* name, double otherwise) {
    SEXP value = optional_field(asked, name);
    return Rf_isNull(value) == TRUE ? otherwise : Rf_asReal(value);
  };
  const auto pos = as_records<Limits>(
      runs, {{"threshold.pos", &Limits::low}, {"gap.pos", &Limits::high}});
  const auto neg = as_records<Limits>(
      runs, {{"threshold.neg", &Limits::low}, {"gap.neg", &Limits::high}});
  const Tally view = as_tally(tally);
  const MovedAbstention abstention_at{view, pos[0].low, neg[0].low,
                                      number("prevalence", kNaN)};
  const std::vector<bool> targeted = asked["targeted"];
  RuleLimits limits = rule_limits(
      abstention_at,
      {percentile_limits({pos.begin() + 1, pos.end()}, level, kInfinity),
       percentile_limits({neg.begin() + 1, neg.end()}, level, -kInfinity),
       percentiles(resampled(bootstrap, "replicates", "abstention"), level)},
      {targeted[0], targeted[1]}, number("budget", kInfinity));
  const Rcpp::List targets = asked["targets"];
  for (const Rcpp::List target : targets) {
    const bool negative = Rcpp::as<std::string>(target["side"]) == "neg";
    limits = allow_for_waves(abstention_at, limits,
                             {negative, target["value"], target["certified"]},
                             (1 - level) / 2, kBeta);
  }
  return wrap_records({limits.pos, limits.neg, limits.abstention}, kLimits);
}

// The `rows` have each `term` on the sample, with its limits. Those that the
// bootstrap has gaps for are corrected.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_correct_terms(const Rcpp::List& bootstrap,
                             const Rcpp::List& rows) {
  const std::vector<std::string> terms = rows["term"];
  std::vector<Bracketed> figures = as_records(rows, kBracketed);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const std::vector<double> gaps = resampled(bootstrap, "gaps", terms[i]);
    if (gaps.empty()) continue;
    Bracketed& figure = figures[i];
    // Folds share their models, so their AUC varies more than a fixed score's.
    if (terms[i] == "auc") {
      figure = with_spread(figure, resampled(bootstrap, "replicates", "auc"),
                           bootstrap["level"]);
    }
    figure = without_optimism(figure, gaps);
    if (terms[i] != "cost") figure = figure.within(0, 1);
  }
  return wrap_records(figures, kBracketed);
}

// For two bootstraps with the same resamples: each term of `x`, but for the two
// thresholds in front, less that of the `reference`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_paired_terms(const Rcpp::List& x, const Rcpp::List& reference) {
  const Rcpp::List rows = x["terms"];
  const std::vector<std::string> terms = rows["term"];
  const auto own = as_records(rows, kBracketed);
  const auto other = as_records(reference["terms"], kBracketed);
  std::vector<Bracketed> differences;
  for (std::size_t i = 2; i < terms.size(); ++i) {
    const bool is_corrected = !resampled(x, "gaps", terms[i]).empty();
    const char* table = is_corrected ? "gaps" : "replicates";
    const std::vector<double> a = resampled(x, table, terms[i]);
    const std::vector<double> b = resampled(reference, table, terms[i]);
    if (terms[i] == "abstention") {
      const auto [low, high] = difference_percentiles(a, b, x["level"]);
      differences.push_back({own[i].estimate - other[i].estimate, low, high});
    } else {
      differences.push_back(
          difference_of_shares(own[i], other[i], paired_correlation(a, b)));
    }
  }
  return wrap_records(differences, kBracketed);
}
