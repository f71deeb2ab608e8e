#include <isoroc/cascade.h>
#include <isoroc/cascade_guarantee.h>
#include <isoroc/cascade_split.h>
#include <isoroc/pathway.h>
#include <isoroc/smoothed_cases.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "convert.h"
#include "short.h"

using namespace isoroc;
using namespace isoroc::glue;
using Rcpp::Named;

namespace {

// From a list of list(metric, value).
std::vector<Target> as_targets(const Rcpp::List& half_planes) {
  return each(half_planes, [](const Rcpp::List& plane) {
    return Target(as_metric(plane["metric"]), Rcpp::as<double>(plane["value"]));
  });
}

// From the result of R's staged_cases().
StagedCases as_staged(const Rcpp::List& staged) {
  const Rcpp::List scores = staged["scores"];
  const Rcpp::List grids = staged["grids"];
  const Rcpp::NumericVector prices = staged["prices"];
  const Rcpp::NumericVector levels = staged["levels"];
  StagedCases cases{{},
                    RAW(staged["is_positive"]),
                    doubles(staged["weights"]),
                    size_of(staged["is_positive"])};
  for (R_xlen_t i = 0; i < scores.size(); ++i) {
    cases.stages.push_back({doubles(scores[i]), prices[i],
                            Rcpp::as<std::vector<double>>(grids[i]),
                            levels[i]});
  }
  return cases;
}

double abstention_price(const Rcpp::List& staged) {
  return doubles(staged["prices"])[size_of(staged["scores"])];
}

// `staged`, with other cases.
Rcpp::List with_cases(const Rcpp::List& staged, const StagedCases& cases) {
  Rcpp::List scores;
  for (const StageScores& stage : cases.stages) {
    scores.push_back(
        Rcpp::NumericVector(stage.scores, stage.scores + cases.size));
  }
  Rcpp::List other(Rf_shallow_duplicate(staged));
  other["scores"] = scores;
  other["is_positive"] =
      Rcpp::RawVector(cases.is_positive, cases.is_positive + cases.size);
  other["weights"] =
      Rcpp::NumericVector(cases.weights, cases.weights + cases.size);
  return other;
}

Gates as_gates(const Rcpp::List& table) {
  const double* low = doubles(table["low"]);
  const double* high = doubles(table["high"]);
  Gates gates(size_of(table["low"]));
  for (std::size_t i = 0; i < gates.size(); ++i) gates[i] = {low[i], high[i]};
  return gates;
}

Rcpp::List wrap_gates(const Gates& gates) {
  return Rcpp::List::create(
      Named("low") = column(gates, [](Gate gate) { return gate.low; }),
      Named("high") = column(gates, [](Gate gate) { return gate.high; }));
}

// From c(positives, negatives).
ByClass by_class(SEXP pair) { return {doubles(pair)[1], doubles(pair)[0]}; }

// Without a target, a class is never answered, which allows no errors.
double strictest_rate(const Rcpp::List& targets) {
  const std::vector<double> rates = each(targets, [](const Rcpp::List& target) {
    return Rcpp::as<double>(target["value"]);
  });
  return rates.empty() ? 1 : *std::max_element(rates.begin(), rates.end());
}

}  // namespace

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_draw_by_lot(const std::vector<double>& sizes,
                                    double chance,
                                    const std::vector<double>& marks) {
  return draw_by_lot(sizes, chance, marks);
}

// A list of gates, each with the `low` and `high` score of each early stage.
// Without a `test` it has the best only. That describes a certificate on other
// cases: each of the gates then has one in `n_plans` of the risk, and may take
// a start from the cases that it was `chosen_on`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_find_gates(const Rcpp::List& staged, const Rcpp::List& resolved,
                          const Rcpp::List& planes, const Rcpp::List& test,
                          int threads) {
  const auto cascade_of = [&](const StagedCases& cases) {
    return Cascade{RankedCases(cases), as_ledger(resolved),
                   as_targets(planes["pos"]), as_targets(planes["neg"]),
                   abstention_price(staged)};
  };
  const Workers pool = workers(threads);
  if (test.size() == 0) {
    const Cascade cascade = cascade_of(as_staged(staged));
    return Rcpp::List::create(wrap_gates(GateSearch(cascade, pool).best()));
  }
  const LaterTest later{test["deviate"], test["times"], test["worth"]};
  const SmoothedCases smoothed(as_staged(staged), later.worth);
  const Attempts attempts =
      attempts_for(cascade_of(smoothed.view()), later, pool);
  const Rcpp::List chosen_on = with_cases(staged, smoothed.view());
  Rcpp::List found;
  for (const Attempt& attempt : attempts.all) {
    Rcpp::List gates = wrap_gates(attempt.gates);
    gates["n_plans"] = 1 / attempt.part;
    if (attempts.started) gates["chosen_on"] = chosen_on;
    found.push_back(gates);
  }
  return found;
}

// The gates for a problem whose rates are to be certified, with each row's
// `spent` weight and the `n_plans` that share the risk.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_ranked_gates(const Rcpp::List& staged, const Rcpp::List& fields,
                            double risk) {
  const Rcpp::List resolved = fields["resolved"];
  const ByClass rates{strictest_rate(fields["pos"]),
                      strictest_rate(fields["neg"])};
  const StagedCases cases = as_staged(staged);
  const BlockCutter cutter(
      cases, by_class(resolved["share"]), abstention_price(staged),
      [](double low, double high) {
        return cpp_shortest_within({low / 2 + high / 2}, {low}, {high})[0];
      });
  const RankedGates found = ranked_gates(
      cutter, {as_ledger(resolved), rates, risk}, kBeta, workers(1));
  Rcpp::List gates = wrap_gates(found.gates);
  gates["spent"] = found.spent;
  gates["n_plans"] = found.plans;
  return gates;
}

// The `cases` with the pathway's score, its `grid`, any `start`, what each
// class has `paid`, and the `block` and `score` of each place.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_pathway(const Rcpp::List& staged, const Rcpp::List& gates) {
  const StagedCases cases = as_staged(staged);
  const Pathway pathway = pathway_of(cases, as_gates(gates));
  Rcpp::List merged =
      Rcpp::List::create(Named("scores") = Rcpp::List::create(pathway.ranks));
  if (gates.containsElementNamed("spent")) {
    const RankedRows rows =
        with_spent_at_ends(cases, pathway, doubles(gates["spent"]));
    merged = Rcpp::List::create(
        Named("scores") = Rcpp::List::create(rows.ranks),
        Named("is_positive") =
            Rcpp::RawVector(rows.is_positive.begin(), rows.is_positive.end()),
        Named("weights") = rows.weights);
  }
  const std::vector<Place>& places = pathway.places;
  Rcpp::RObject start;
  if (gates.containsElementNamed("chosen_on")) {
    const OtherCurve curve =
        curve_among(places, as_staged(gates["chosen_on"]), as_gates(gates));
    Rcpp::List table = wrap_points(curve.points);
    table["threshold"] = curve.thresholds;
    start = table;
  }
  return Rcpp::List::create(
      Named("cases") = merged, Named("start") = start,
      Named("paid") =
          Rcpp::NumericVector::create(pathway.paid.tp, pathway.paid.fp),
      Named("grid") = pathway_grid(cases.stages, places),
      Named("block") = column(places, [](Place x) { return x.block; }),
      Named("score") = column(places, [](Place x) { return x.score; }));
}

// Each stage's two `thresholds`, its `gate` and whether it `passes` cases on,
// for a rule with these two thresholds on the result of cpp_pathway().
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_stages_at(const Rcpp::List& pathway, const Rcpp::List& gates,
                         SEXP thresholds) {
  const double* block = doubles(pathway["block"]);
  const double* score = doubles(pathway["score"]);
  std::vector<Place> places(size_of(pathway["block"]));
  for (std::size_t i = 0; i < places.size(); ++i) {
    places[i] = {static_cast<int>(block[i]), score[i]};
  }
  const double* at = doubles(thresholds);
  Gates own = as_gates(gates);
  const auto stages = stages_at(places, {at[0], at[1]}, own);
  own.resize(stages.size());
  Rcpp::List found;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    found.push_back(Rcpp::List::create(
        Named("thresholds") = Rcpp::NumericVector::create(
            nan_to_na(stages[i].pos), nan_to_na(stages[i].neg)),
        Named("gate") =
            Rcpp::NumericVector::create(Named("low") = nan_to_na(own[i].low),
                                        Named("high") = nan_to_na(own[i].high)),
        Named("passes") = stages[i].passes));
  }
  return found;
}

// The scores on the two sides of a threshold, which goes with the higher ones
// if `upper`. There are none if all scores are whole numbers.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_gap_at(SEXP scores, double at, bool upper) {
  const double* first = doubles(scores);
  const double* last = first + size_of(scores);
  if (are_whole(first, last)) return {};
  double below = -kInfinity;
  double above = kInfinity;
  for (const double* score = first; score != last; ++score) {
    if (upper ? *score >= at : *score > at) {
      above = std::min(above, *score);
    } else {
      below = std::max(below, *score);
    }
  }
  return {below, above};
}
