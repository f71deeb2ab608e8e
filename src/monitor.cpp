#include <isoroc/audit.h>
#include <isoroc/monitor.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include "convert.h"
#include "table.h"

using namespace isoroc;
using namespace isoroc::glue;
using Rcpp::Named;

namespace {

std::size_t as_truth(int number) {
  return number == NA_INTEGER ? kUnlabelled : static_cast<std::size_t>(number);
}

// From the result of R's period_rows().
std::vector<AuditRow> as_audit_rows(const Rcpp::List& table) {
  std::vector<AuditRow> rows =
      as_records<AuditRow>(table, {{"weight", &AuditRow::weight},
                                   {"copies", &AuditRow::copies},
                                   {"n", &AuditRow::n},
                                   {"stands_for", &AuditRow::stands_for},
                                   {"inflated", &AuditRow::inflated}});
  const auto period = as_places(table["period"]);
  const auto unit = as_places(table["unit"]);
  const auto zone = as_places(table["zone"]);
  const std::vector<int> truth = table["class"];
  const std::vector<bool> is_case = table["is_case"];
  const std::vector<bool> is_fresh = table["is_fresh"];
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i].period = period[i];
    rows[i].unit = unit[i];
    rows[i].zone = zone[i];
    rows[i].truth = as_truth(truth[i]);
    rows[i].is_case = is_case[i];
    rows[i].is_fresh = is_fresh[i];
  }
  return rows;
}

// From the result of R's read_periods().
Audit as_audit(const Rcpp::List& periods, bool with_labels) {
  const auto zones = static_cast<std::size_t>(Rf_nrows(periods["overdue"]));
  if (with_labels) {
    return audit_of(as_audit_rows(periods["rows"]), zones, periods["overdue"],
                    periods["has_chances"]);
  }
  return audit_without_labels(as_audit_rows(periods["rows"]), zones,
                              size_of(periods["overdue"]) / zones);
}

// From a row of R's ratio_terms(), and its `terms`.
WatchedRatio as_watched(const Rcpp::List& ratio, const Rcpp::List& terms) {
  WatchedRatio watched{
      as_records<WatchedTerm>(terms, {{"top", &WatchedTerm::top},
                                      {"bottom", &WatchedTerm::bottom},
                                      {"cases", &WatchedTerm::cases}}),
      ratio["target"], ratio["at_most"], ratio["within_classes"]};
  const auto zone = as_places(terms["zone"]);
  const std::vector<int> truth = terms["class"];
  for (std::size_t i = 0; i < zone.size(); ++i) {
    watched.terms[i].zone = zone[i];
    watched.terms[i].truth = as_truth(truth[i]);
  }
  return watched;
}

// Rows of a monitor's history. Only a share has 95% limits. The evidence is
// scaled so that 1 is an alarm.
Rcpp::List wrap_history(const std::vector<PeriodFigure>& figures, bool is_share,
                        double target, double reference, double risk) {
  const auto limit = [&](bool upper) {
    return column(figures, [=](const PeriodFigure& x) {
      if (!is_share) return kNaN;
      const double hits = std::min(x.estimate, 1.0) * x.effective;
      const double errors = x.effective - hits;
      return upper ? kBeta.quantile(0.975, hits + 1, errors)
                   : kBeta.quantile(0.025, hits, errors + 1);
    });
  };
  std::vector<int> time;
  std::vector<double> evidence;
  std::vector<bool> alarm;
  for (const PeriodFigure& x : figures) {
    time.push_back(static_cast<int>(time.size() + 1));
    evidence.push_back(std::exp(x.evidence + std::log(risk)));
    alarm.push_back(evidence.back() >= 1 || (!alarm.empty() && alarm.back()));
  }
  return as_tibble(Rcpp::List::create(
      Named("time") = time,
      Named("n") = column(figures, [](auto x) { return x.n; }),
      Named("estimate") = column(figures, [](auto x) { return x.estimate; }),
      Named("lower") = limit(false), Named("upper") = limit(true),
      Named("target") = column(figures, [=](auto) { return target; }),
      Named("reference") = column(figures, [=](auto) { return reference; }),
      Named("evidence") = evidence, Named("alarm") = alarm));
}

}  // namespace

// Each of the `ratios` is a row of R's ratio_terms() that says whether it
// `needs_labels`, and may raise a false alarm by a chance of `risk`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_watch_targets(const Rcpp::List& periods,
                             const Rcpp::List& ratios, double risk) {
  const Audit by_label = as_audit(periods, true);
  const Audit by_zone = as_audit(periods, false);
  return Rcpp::wrap(each(ratios, [&](const Rcpp::List& row) {
    Rcpp::checkUserInterrupt();
    const bool needs_labels = row["needs_labels"];
    const Audit& audit = needs_labels ? by_label : by_zone;
    const Rcpp::List terms = Rcpp::List(row["terms"])[0];
    const WatchedRatio ratio = as_watched(row, terms);
    const TargetWatch watch = watch_target(audit, ratio);
    const LastAudit last = last_audit(audit, ratio);
    const bool is_share = Rcpp::as<bool>(row["share"]) && !ratio.within_classes;
    return Rcpp::List::create(
        Named("history") =
            wrap_history(watch.figures, is_share, ratio.target, kNaN, risk),
        Named("metric") = row["metric"],
        Named("overall") = nan_to_na(watch.overall),
        Named("skipped") = watch.skipped, Named("checked") = watch.checked,
        Named("terms") = terms, Named("risk") = risk,
        Named("last") = Rcpp::List::create(
            Named("zones") = wrap_places(last.zones), Named("size") = last.size,
            Named("cases") = nan_to_na(last.cases),
            Named("chance") = last.chance),
        Named("needs_labels") = needs_labels);
  }));
}

// The history of each of the `zones`. `design` may be NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_watch_shares(const Rcpp::List& periods,
                            const Rcpp::IntegerVector& zones, SEXP design,
                            double risk) {
  const Audit audit = as_audit(periods, false);
  std::optional<std::vector<double>> reference;
  if (Rf_isNull(design) == FALSE) {
    reference = Rcpp::as<std::vector<double>>(design);
  }
  const ShareWatcher watcher(audit, reference);
  std::vector<Rcpp::List> histories;
  for (const std::size_t zone : as_places(zones)) {
    Rcpp::checkUserInterrupt();
    const ShareWatch watch = watcher(zone, risk, kBeta);
    histories.push_back(
        wrap_history(watch.figures, true, kNaN, watch.reference, risk));
  }
  return Rcpp::wrap(histories);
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

// `target` is from cpp_watch_targets(), and `power` is a chance.
// [[Rcpp::export(rng = false)]]
double cpp_labels_to_detect(const Rcpp::List& target, const Rcpp::List& ratio,
                            double value, double periods, double power) {
  return labels_to_detect(as_watched(ratio, target["terms"]), value, periods,
                          target["risk"], R::qnorm(power, 0, 1, 1, 0));
}
