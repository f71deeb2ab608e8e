#include <isoroc/monitor.h>
#include <isoroc/periods.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "convert.h"

using namespace isoroc;
using namespace isoroc::glue;

// All `rows` are from period_rows(), and perhaps with_terms().
namespace {

std::size_t from_one(int number) {
  return static_cast<std::size_t>(number - 1);
}

// Only the rows that are `kept` have copies.
std::vector<PeriodRow> as_period_rows(const Rcpp::List& rows, SEXP kept) {
  const Rcpp::IntegerVector period = rows["period"];
  const Rcpp::IntegerVector unit = rows["unit"];
  const Rcpp::NumericVector weight = rows["weight"];
  const Rcpp::NumericVector copies = rows["copies"];
  const Rcpp::LogicalVector is_case = rows["is_case"];
  std::vector<PeriodRow> converted;
  for (R_xlen_t i = 0; i < period.size(); ++i) {
    const bool is_kept = Rf_isNull(kept) == TRUE || LOGICAL_RO(kept)[i] != 0;
    converted.push_back({from_one(period[i]), from_one(unit[i]), weight[i],
                         is_kept ? copies[i] : 0, is_case[i] != 0});
  }
  return converted;
}

}  // namespace

// The logarithm of the evidence after each period, from the `excess` of the
// rows on which bets are `placed`. `bounds` has a column for each period, of
// all the excesses that its stakes allow for.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_evidence(const Rcpp::List& rows, SEXP placed,
                                 SEXP excess, const Rcpp::NumericMatrix& bounds,
                                 std::size_t first_audit) {
  std::vector<ExcessRange> ranges(static_cast<std::size_t>(bounds.ncol()));
  for (std::size_t j = 0; j < ranges.size(); ++j) {
    for (const double bound : bounds.column(static_cast<int>(j))) {
      ranges[j] = {std::max(ranges[j].loss, -bound),
                   std::max(ranges[j].gain, bound)};
    }
  }
  const double* values = doubles(excess);
  const auto value = [values](std::size_t i) { return values[i]; };
  return period_evidence(period_units(as_period_rows(rows, placed), value),
                         ranges, first_audit);
}

// The same for the share of a `zone`, whose `counts` are the reference cases in
// it and outside it. Each of its two limits may be wrong by a chance of `risk`.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_share_evidence(const Rcpp::List& rows, SEXP placed,
                                       int zone, SEXP counts, double risk,
                                       std::size_t periods) {
  const double seen = doubles(counts)[0];
  const double others = doubles(counts)[1];
  const int* zones = INTEGER_RO(rows["zone"]);
  const auto inside = [&](std::size_t i) { return zones[i] == zone ? 1. : 0.; };
  return share_evidence(period_units(as_period_rows(rows, placed), inside),
                        periods, R::qbeta(risk, seen, others + 1, 1, 0),
                        R::qbeta(risk, seen + 1, others, 0, 0));
}

// How many independent cases each period is worth, to a ratio to whose
// denominator each case of a row adds `bottom`.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_effective_cases(const Rcpp::List& rows, SEXP bottom,
                                        std::size_t periods) {
  const double* values = doubles(bottom);
  const auto value = [values](std::size_t i) { return values[i]; };
  return effective_cases(period_units(as_period_rows(rows, R_NilValue), value),
                         periods);
}

// The ratio in each of `size` groups of rows. A `group` of 0 is none.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_pooled_ratios(const Rcpp::List& rows,
                                      const Rcpp::IntegerVector& group,
                                      std::size_t size, std::size_t classes) {
  const Rcpp::IntegerVector zone = rows["zone"];
  const Rcpp::IntegerVector truth = rows["class"];
  const Rcpp::LogicalVector is_known = rows["is_known"];
  const Rcpp::NumericVector weight = rows["weight"];
  const Rcpp::NumericVector inflated = rows["inflated"];
  const Rcpp::NumericVector top = rows["top"];
  const Rcpp::NumericVector bottom = rows["bottom"];
  std::vector<std::vector<RatioRow>> groups(size);
  for (R_xlen_t i = 0; i < group.size(); ++i) {
    if (group[i] == 0) continue;
    const double cases = is_known[i] != 0 ? weight[i] * inflated[i] : 0;
    groups[from_one(group[i])].push_back(
        {zone[i], truth[i], weight[i], cases, top[i], bottom[i]});
  }
  std::vector<double> ratios(size);
  for (std::size_t j = 0; j < size; ++j) {
    ratios[j] = nan_to_na(pooled_ratio(groups[j], classes));
  }
  return ratios;
}

// `least` has an element for each zone.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_audited_excess(const Rcpp::List& rows,
                                       const Rcpp::NumericVector& least) {
  const Rcpp::IntegerVector zone = rows["zone"];
  const Rcpp::LogicalVector is_known = rows["is_known"];
  const Rcpp::NumericVector excess = rows["excess"];
  const Rcpp::NumericVector stands_for = rows["stands_for"];
  const Rcpp::NumericVector planned = rows["planned"];
  std::vector<double> audited;
  for (R_xlen_t i = 0; i < zone.size(); ++i) {
    audited.push_back(audited_excess(excess[i], is_known[i] != 0, stands_for[i],
                                     planned[i], least[zone[i] - 1]));
  }
  return audited;
}

// A row for each column of `cases`: the likeliest prevalence, and the PPV and
// NPV that follow. The rows of `cases` and `shares` are the positive answer,
// the negative one and none, and `shares` has a column for each class.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_implied_mix(const Rcpp::NumericMatrix& shares,
                                    const Rcpp::NumericMatrix& cases) {
  Rcpp::NumericMatrix implied(cases.ncol(), 3);
  std::vector<ZoneMix> zones(3);
  for (std::size_t j = 0; j < static_cast<std::size_t>(cases.ncol()); ++j) {
    for (std::size_t i = 0; i < zones.size(); ++i) {
      zones[i] = {shares(i, 0), shares(i, 1), cases(i, j)};
    }
    const double prevalence = likeliest_prevalence(zones);
    implied(j, 0) = nan_to_na(prevalence);
    implied(j, 1) = nan_to_na(zones[0].positives_at(prevalence));
    implied(j, 2) = nan_to_na(1 - zones[1].positives_at(prevalence));
  }
  return implied;
}

// Each row's running maximum, which starts `afresh` where a period has enough
// cases to speak for itself.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericMatrix cpp_remember(const Rcpp::NumericMatrix& x,
                                 const Rcpp::LogicalVector& afresh) {
  Rcpp::NumericMatrix recent = Rcpp::clone(x);
  for (R_xlen_t i = x.nrow(); i < x.size(); ++i) {
    if (afresh[i] == 0) recent[i] = std::max(recent[i], recent[i - x.nrow()]);
  }
  return recent;
}

// [[Rcpp::export(rng = false)]]
double cpp_cases_to_detect(SEXP excess, SEXP cases, double loss, double gain,
                           double periods, double risk, double power) {
  std::vector<Excess> mix(size_of(excess));
  for (std::size_t i = 0; i < mix.size(); ++i) {
    mix[i] = {doubles(excess)[i], doubles(cases)[i]};
  }
  return cases_to_detect(mix, {loss, gain}, periods, risk, power);
}
