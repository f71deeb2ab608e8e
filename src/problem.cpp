#include <isoroc/limit.h>
#include <isoroc/pooled_solver.h>
#include <isoroc/reach.h>
#include <isoroc/solver.h>
#include <isoroc/study_size.h>
#include <isoroc/validation_size.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <optional>
#include <vector>

#include "convert.h"
#include "table.h"

using namespace isoroc;
using namespace isoroc::glue;
using Rcpp::Named;

namespace {

std::optional<double> as_optional(SEXP x) {
  if (Rf_isNull(x) == TRUE) return std::nullopt;
  return Rcpp::as<double>(x);
}

// From a list of list(metric, parameter, value, plain). The menu has an entry
// for each of the values, and a single value is in every entry.
std::vector<Requirements> as_menu(const Rcpp::List& targets) {
  std::size_t entries = 1;
  for (const Rcpp::List target : targets) {
    entries = std::max(entries, size_of(target["value"]));
  }
  std::vector<Requirements> menu(entries);
  for (const Rcpp::List target : targets) {
    const MetricKind kind = as_metric_kind(target["metric"]);
    const double parameter = target["parameter"];
    const bool plain = target["plain"];
    const auto values = Rcpp::as<std::vector<double>>(target["value"]);
    for (std::size_t i = 0; i < entries; ++i) {
      menu[i].push_back({kind, parameter, values[i % values.size()], plain});
    }
  }
  return menu;
}

// From codes that count from 1.
std::vector<std::size_t> as_clusters(const Rcpp::IntegerVector& codes) {
  std::vector<std::size_t> clusters(codes.begin(), codes.end());
  for (std::size_t& cluster : clusters) --cluster;
  return clusters;
}

// From a hull's `clusters`. A weighted tally gives a tie's whole weight to its
// first row, so each row's own weight comes with the codes.
ClusteredTally as_clustered(Tally rows, const Rcpp::List& clusters,
                            bool keep_weights) {
  std::vector<double> pos;
  std::vector<double> neg;
  if (clusters.containsElementNamed("weights") &&
      Rf_isNull(clusters["weights"]) == FALSE) {
    const Rcpp::List weights = clusters["weights"];
    pos = Rcpp::as<std::vector<double>>(weights["pos"]);
    neg = Rcpp::as<std::vector<double>>(weights["neg"]);
    std::partial_sum(pos.begin(), pos.end(), pos.begin());
    std::partial_sum(neg.begin(), neg.end(), neg.begin());
    rows = {rows.pos().weighted(pos.data()), rows.neg().weighted(neg.data()),
            rows.whole()};
  }
  return {rows, as_clusters(clusters["pos"]), as_clusters(clusters["neg"]),
          keep_weights};
}

// From the result of cpp_weighing(), and whether it is `complete`.
Weighing as_weighing(const Rcpp::List& table) {
  const auto field = [&table](const char* name) {
    return doubles(table[name]);
  };
  const double* low = field("low");
  const double* high = field("high");
  const double* lightest = field("lightest");
  const double* heaviest = field("heaviest");
  const std::vector<Point> typical = as_points(table);
  Weighing spans;
  for (std::size_t i = 0; i < typical.size(); ++i) {
    spans.push_back({low[i], high[i], lightest[i], heaviest[i], typical[i]});
  }
  if (!Rcpp::as<bool>(table["complete"])) spread_stray_weights(spans);
  return spans;
}

// From list(threshold, tp, fp). The curve's first point has no threshold.
EarlierCurve as_earlier_curve(const Rcpp::List& table) {
  const double* thresholds = doubles(table["threshold"]);
  const std::vector<Point> points = as_points(table);
  EarlierCurve curve;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!std::isnan(thresholds[i])) curve.push_back({thresholds[i], points[i]});
  }
  return curve;
}

// What the guarantee must know of how the cases came about.
void add_sample(Problem& problem, const Rcpp::List& fields) {
  const bool weighed = Rf_isNull(fields["weighing"]) == FALSE;
  if (weighed) problem.conditions.weighing = as_weighing(fields["weighing"]);
  if (Rf_isNull(fields["clusters"]) == FALSE) {
    problem.count_clusters(
        as_clustered(problem.tally, fields["clusters"], weighed));
  } else if (Rcpp::as<bool>(fields["equal_weights"])) {
    problem.count_rows();
  }
}

// From the result of R's core_problem().
Problem as_problem(const Rcpp::List& fields) {
  const Tally tally = as_tally(fields["tally"]);
  const Rcpp::List resolved = fields["resolved"];
  Problem problem{
      tally,
      as_cuts(tally, fields["vertices"]),
      {as_ledger(resolved), resolved["as_sampled"], fields["binned"]}};
  problem.pos = as_menu(fields["pos"]);
  problem.neg = as_menu(fields["neg"]);
  problem.budget = as_optional(fields["budget"]);
  problem.cap = as_optional(fields["cap"]);
  if (Rf_isNull(fields["prices"]) == FALSE) {
    problem.prices = as_prices(fields["prices"]);
  }
  problem.risk = as_optional(fields["risk"]);
  problem.sharers = fields["sharers"];
  problem.randomize = fields["randomize"];
  problem.grid = Rcpp::as<std::vector<double>>(fields["grid"]);
  problem.cutoff = fields["cutoff"];
  if (Rf_isNull(fields["start"]) == FALSE) {
    problem.conditions.start = as_earlier_curve(fields["start"]);
  }
  if (problem.risk) add_sample(problem, fields);
  return problem;
}

Rcpp::List wrap_zones(const std::vector<Rule>& rules, Zone Rule::*side) {
  const auto field = [&](double Zone::*part) {
    return column(rules, [=](const Rule& rule) { return rule.*side.*part; });
  };
  return Rcpp::List::create(Named("threshold") = field(&Zone::threshold),
                            Named("sure") = field(&Zone::sure),
                            Named("chance") = field(&Zone::chance));
}

// From the result of R's core_study().
Study as_study(const Rcpp::List& fields) {
  return {as_problem(fields), as_point(fields["mix"]), fields["power"],
          as_point(fields["fixed_m"])};
}

double size_of_tally(const Tally& tally) {
  return tally.total().tp + tally.total().fp;
}

// The rows of so many units of a study, which may be clusters.
double in_rows(double units, const Study& study, const Rcpp::List& fields) {
  return two_digits(units * size_of_tally(as_tally(fields["tally"])) /
                    size_of_tally(study.problem.tally));
}

// Whether a side's requirements allow any zone.
bool allows_zone(const Problem& problem, bool negative) {
  const Workers pool;
  const Solver solver(problem, kBeta, pool);
  const Runs runs =
      solver.allowed((negative ? problem.neg : problem.pos)[0], negative);
  return !solver.on_grid(runs, negative).empty();
}

// Where the sides pool their risk, each choice is a problem of its own.
std::vector<Rule> rules_one_by_one(const Problem& problem,
                                   const std::vector<Choice>& choices,
                                   const Workers& pool) {
  Problem own = problem;
  std::vector<Rule> rules;
  rules.reserve(choices.size());
  for (const Choice choice : choices) {
    own.pos = {problem.pos[choice.pos]};
    own.neg = {problem.neg[choice.neg]};
    rules.push_back(Solver(own, kBeta, pool).rules().front());
  }
  return rules;
}

}  // namespace

// The best rule for each pair of entries of the menus, which count from 1.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_solve(const Rcpp::List& fields,
                     const std::vector<std::size_t>& pos_entry,
                     const std::vector<std::size_t>& neg_entry, int threads) {
  const Problem problem = as_problem(fields);
  std::vector<Choice> choices(pos_entry.size());
  for (std::size_t i = 0; i < choices.size(); ++i) {
    choices[i] = {pos_entry[i] - 1, neg_entry[i] - 1};
  }
  const Workers pool = workers(threads);
  const Solver solver(problem, kBeta, pool);
  const std::vector<Rule> rules = problem.pools_risk()
                                      ? rules_one_by_one(problem, choices, pool)
                                      : solver.rules(choices);
  std::vector<Outcome> outcomes;
  outcomes.reserve(rules.size());
  // The counts are of rows, also where the problem counts clusters.
  const Tally rows = as_tally(fields["tally"]);
  for (const Rule& rule : rules) {
    outcomes.push_back(outcome_of(rule, rows));
  }
  return Rcpp::List::create(
      Named("zones") =
          Rcpp::List::create(Named("pos") = wrap_zones(rules, &Rule::pos),
                             Named("neg") = wrap_zones(rules, &Rule::neg)),
      Named("counts") = wrap_outcomes(outcomes),
      Named("budget") = solver.budget_in_sample().value_or(NA_REAL));
}

// [[Rcpp::export(rng = false)]]
double cpp_risk_share(const Rcpp::List& fields) {
  return as_problem(fields).risk_share().value_or(NA_REAL);
}

// The part of a rule's risk that each target has, and then its budget; NULL if
// the parts are equal.
// [[Rcpp::export(rng = false)]]
SEXP cpp_risk_parts(const Rcpp::List& fields) {
  const Problem problem = as_problem(fields);
  if (!problem.pools_risk()) return R_NilValue;
  std::vector<double> risks = problem.risks(kBeta);
  if (problem.budget) risks.push_back(problem.risk_share().value_or(kNaN));
  const double whole = problem.risk.value_or(kNaN) / problem.sharers;
  return column(risks, [whole](double risk) { return risk / whole; });
}

// The curve of a hull or a rule. One from a file has only its zones, and a
// given one not even cases: each zone then stands for one that is right.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_start_curve(const Rcpp::List& result, double resolution) {
  if (result.containsElementNamed("tally")) {
    const Tally tally = as_tally(result["tally"]);
    return wrap_cuts(tally, thin_curve(tally, resolution));
  }
  if (result.containsElementNamed("sketch")) {
    const Rcpp::List sketch = result["sketch"];
    const Rcpp::List curve = sketch["curve"];
    if (curve.containsElementNamed("threshold")) return curve;
  }
  const Rcpp::NumericVector n = result["counts"];
  const Outcome outcome =
      std::isnan(n[0])
          ? Outcome{{1, 0}, {0, 0}, {0, 1}}
          : Outcome{{n["tp"], n["fp"]}, {n["up"], n["un"]}, {n["fn"], n["tn"]}};
  const EarlierCurve curve = curve_of_zones(as_rule(result["zones"]), outcome);
  return Rcpp::List::create(
      Named("threshold") = column(curve, [](Mark x) { return x.threshold; }),
      Named("tp") = column(curve, [](Mark x) { return x.point.tp; }),
      Named("fp") = column(curve, [](Mark x) { return x.point.fp; }));
}

// [[Rcpp::export(rng = false)]]
bool cpp_shares_cases(const Rcpp::List& tally, const Rcpp::List& curve) {
  return shares_cases(as_tally(tally), as_earlier_curve(curve), kBeta);
}

// What the `target` of R's core_target() can claim, from its `zone` of c(hits,
// errors).
// [[Rcpp::export(rng = false)]]
double cpp_claimable(const Rcpp::List& target, const Rcpp::List& resolved,
                     SEXP zone, bool negative, double risk) {
  const Conditions conditions{as_ledger(resolved), resolved["as_sampled"]};
  return claimable(as_menu(Rcpp::List::create(target))[0][0],
                   negative ? conditions.mirrored() : conditions,
                   as_point(zone), risk, kBeta);
}

// For the target at this `place` of its side: the best value that is certified,
// and a stricter one that passes although its own fails. They count from 1 in
// the `values`, whose first is its own.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_certified_values(const Rcpp::List& fields,
                                         bool negative, std::size_t place,
                                         const std::vector<double>& values) {
  Problem problem = as_problem(fields);
  const Reach reach = reach_of(
      {values.begin() + 1, values.end()}, values[0], [&](double value) {
        Rcpp::checkUserInterrupt();
        (negative ? problem.neg : problem.pos)[0][place - 1].value = value;
        return allows_zone(problem, negative);
      });
  const auto counted = [](std::optional<std::size_t> at, double otherwise) {
    return at ? static_cast<double>(*at) + 2 : otherwise;
  };
  return {counted(reach.best, reach.own_passes ? 1 : NA_REAL),
          counted(reach.stricter, NA_REAL)};
}

// The best value of a metric of one zone, beside the requirements.
// [[Rcpp::export(rng = false)]]
double cpp_best_value(const Rcpp::List& fields, SEXP metric, bool negative) {
  const Problem problem = as_problem(fields);
  const Workers pool;
  return nan_to_na(
      Solver(problem, kBeta, pool).best_value(as_metric(metric), negative));
}

// The `zones` of each problem, the `budget` that they worked to, and what the
// `pool` of them all spends. `weights` add up to 1.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_solve_pooled(const Rcpp::List& cores,
                            const std::vector<double>& weights, int threads) {
  const std::vector<Problem> problems = each(cores, as_problem);
  const double budget = pooled_budget_in_sample(problems, weights);
  const std::vector<Rule> rules =
      pooled_rules(problems, weights, budget, kBeta, workers(threads));
  const auto wrap = [](Zone zone) {
    return Rcpp::NumericVector::create(
        Named("threshold") = nan_to_na(zone.threshold),
        Named("sure") = nan_to_na(zone.sure), Named("chance") = zone.chance);
  };
  Rcpp::List zones(cores.size());
  Spent pool;
  for (std::size_t g = 0; g < rules.size(); ++g) {
    zones[static_cast<R_xlen_t>(g)] = Rcpp::List::create(
        Named("pos") = wrap(rules[g].pos), Named("neg") = wrap(rules[g].neg));
    // Of rows, also where the problem counts clusters.
    const Rcpp::List fields = cores[static_cast<R_xlen_t>(g)];
    const Ledger ledger = as_ledger(fields["resolved"]);
    const Outcome rows = outcome_of(rules[g], as_tally(fields["tally"]));
    pool.abstention += weights[g] * ledger.abstention({0, 0}, rows.abstained);
    pool.cost += weights[g] * (called_positive(ledger, rows.called_pos).cost +
                               called_negative(ledger, rows.called_neg).cost);
  }
  return Rcpp::List::create(
      Named("zones") = zones, Named("budget") = budget,
      Named("pool") = Rcpp::NumericVector::create(
          Named("abstention") = pool.abstention, Named("cost") = pool.cost));
}

// Which of the paper's three cases the hull and the targets make, or 0.
// [[Rcpp::export(rng = false)]]
int cpp_hull_case(const Rcpp::List& fields) {
  const Problem problem = as_problem(fields);
  return static_cast<int>(
      problem.on_hull(points_of(problem.tally, problem.hull)).which);
}

// The spans of weighing.h, for `cases` with one score. The last two arguments
// are each row's `each` and `unit`, as a WeighedCase names them.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_weighing(const Rcpp::List& tally, const Rcpp::List& cases,
                        SEXP parts, SEXP units) {
  const double* scores = doubles(Rcpp::List(cases["scores"])[0]);
  const double* unit = doubles(units);
  const double* weights = doubles(cases["weights"]);
  const double* each_case = doubles(parts);
  const Rbyte* positive = RAW_RO(cases["is_positive"]);
  const std::vector<std::string> directions = cases["direction"];
  const double sign = directions.front() == "lower" ? -1 : 1;
  const Weighing spans =
      weigh_spans(as_tally(tally), size_of(parts), [&](std::size_t i) {
        return WeighedCase{sign * scores[i], unit[i], weights[i], each_case[i],
                           positive[i] != 0};
      });
  const auto field = [&spans](double Span::*member) {
    return column(spans, [member](const Span& x) { return x.*member; });
  };
  return Rcpp::List::create(
      Named("low") = field(&Span::low), Named("high") = field(&Span::high),
      Named("lightest") = field(&Span::lightest),
      Named("heaviest") = field(&Span::heaviest),
      Named("tp") = column(spans, [](const Span& x) { return x.typical.tp; }),
      Named("fp") = column(spans, [](const Span& x) { return x.typical.fp; }));
}

// The rows that would certify some zone of one side, judged from a pilot.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_zone_sizes(const Rcpp::List& fields, bool negative) {
  const Study study = as_study(fields);
  const Sizes sizes = zone_sizes(study, negative, true, kBeta);
  const auto rows = [&](double n) {
    return nan_to_na(in_rows(n, study, fields));
  };
  return Rcpp::List::create(Named("n") = rows(sizes.n),
                            Named("n_low") = rows(sizes.low),
                            Named("n_high") = rows(sizes.high));
}

// The columns of cases_needed(), with a row for each side. `worth` has the
// fields of a Worth.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_study_size(const Rcpp::List& fields, const Rcpp::List& worth,
                          bool pilot) {
  const Study study = as_study(fields);
  const double prevalence = Rcpp::List(fields["resolved"])["prevalence"];
  const Worth wanted{as_optional(worth["most"]),
                     worth["of_best"],
                     {prevalence, 1 - prevalence}};
  const Workers pool = workers(1);
  const StudySize found =
      StudyPlanner(study, as_tally(fields["tally"]), wanted, pilot, kBeta, pool)
          .plan();
  const std::vector<Sizes> sides{found.sizes.upper, found.sizes.lower};
  const auto rows = [&](double Sizes::*part, double share = 1) {
    return column(sides, [&](const Sizes& side) {
      return std::round(share * in_rows(side.*part, study, fields));
    });
  };
  const auto if_planned = [&sides](double value, bool is_size = false) {
    return column(sides, [=](const Sizes& side) {
      if (std::isfinite(side.n)) return value;
      return is_size ? side.n : kNaN;
    });
  };
  Rcpp::List table = Rcpp::List::create(
      Named("n") = rows(&Sizes::n),
      Named("n_pos") = rows(&Sizes::n, study.mix.tp),
      Named("n_neg") = rows(&Sizes::n, study.mix.fp),
      Named("n_low") = rows(&Sizes::low), Named("n_high") = rows(&Sizes::high),
      Named("n_cohort") =
          if_planned(in_rows(found.cohort, study, fields), true));
  if (study.problem.conditions.clusters) {
    table["n_clusters"] =
        column(sides, [](const Sizes& side) { return side.n; });
  }
  table["abstention"] = if_planned(found.abstention);
  table["max_abstention"] = if_planned(found.cap);
  table["best_abstention"] = if_planned(found.best);
  Rcpp::List looks(2);
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (!std::isnan(sides[i].n)) continue;
    looks[static_cast<R_xlen_t>(i)] = planned_looks(
        std::fmax(sides[i].low, size_of_tally(study.problem.tally)));
  }
  table["looks"] = looks;
  return as_tibble(table);
}

// `rows` has a column for each field of a Proportion.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_validation_size(const Rcpp::List& rows, double power) {
  const auto proportions =
      as_records<Proportion>(rows, {{"expected", &Proportion::expected},
                                    {"target", &Proportion::target},
                                    {"width", &Proportion::width},
                                    {"share", &Proportion::share},
                                    {"risk", &Proportion::risk}});
  const ValidationSize found =
      validation_size(proportions, power, kBeta, workers(1));
  return Rcpp::List::create(Named("n") = found.n,
                            Named("power") = nan_to_na(found.power));
}
