#include <isoroc/guarantee.h>
#include <isoroc/reliable.h>
#include <isoroc/reliable_hull.h>
#include <isoroc/rule.h>

#include <cstddef>
#include <optional>
#include <vector>

#include "convert.h"

using namespace isoroc;
using namespace isoroc::glue;
using Rcpp::Named;

namespace {

// One side's targets, from list(metric, value) with several values; for NULL,
// one absent target.
std::vector<std::optional<Target>> as_targets(SEXP planes) {
  if (Rf_isNull(planes) == TRUE) return {std::nullopt};
  const Rcpp::List fields(planes);
  std::vector<std::optional<Target>> targets;
  for (const double value : Rcpp::NumericVector(fields["value"])) {
    targets.emplace_back(Target(as_metric(fields["metric"]), value));
  }
  return targets;
}

// The cuts allowed by each target, in the side's own orientation. They are
// certified if the side is a claim.
std::vector<Runs> runs_for(const Tally& tally, SEXP side, int threads) {
  const std::vector<std::optional<Target>> targets = as_targets(side);
  std::vector<Runs> runs(targets.size());
  if (!targets[0]) return runs;
  if (Rcpp::List(side).containsElementNamed("bound")) {
    // R's distribution functions may warn, so they stay on R's thread.
    for (std::size_t i = 0; i < runs.size(); ++i) {
      Rcpp::checkUserInterrupt();
      runs[i] = Certifier(tally, as_claim(side, *targets[i]), kBeta).runs();
    }
  } else {
    workers(threads)
        .for_rows(tally.bottom().rank())
        .run(runs.size(), [&](Task task) {
          runs[task.index] = runs_inside(tally, *targets[task.index]);
        });
  }
  return runs;
}

Rcpp::List wrap_zones(const std::vector<Rule>& rules, Zone Rule::*side) {
  const auto field = [&](double Zone::*end) {
    return column(rules, [=](const Rule& rule) { return rule.*side.*end; });
  };
  return Rcpp::List::create(Named("threshold") = field(&Zone::threshold),
                            Named("sure") = field(&Zone::sure));
}

}  // namespace

// The reliable rule for each pair of a positive and a negative target, which
// `pos_index` and `neg_index` pick, from 0.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_tradeoff(const Rcpp::List& tally, const Rcpp::List& vertices,
                        SEXP pos, SEXP neg,
                        const std::vector<std::size_t>& pos_index,
                        const std::vector<std::size_t>& neg_index,
                        const Rcpp::List& conditions, bool randomize,
                        int threads) {
  const Tally view = as_tally(tally);
  const Ledger ledger = as_ledger(conditions);
  std::vector<Rule> rules(pos_index.size());
  if (randomize) {
    const auto pos_targets = as_targets(pos);
    const auto neg_targets = as_targets(neg);
    const std::vector<Cut> cuts = as_cuts(view, vertices);
    const std::vector<Point> hull = as_points(vertices);
    for (std::size_t i = 0; i < rules.size(); ++i) {
      const Targets targets{pos_targets[pos_index[i]],
                            neg_targets[neg_index[i]]};
      const auto [upper, lower] = solve_on_hull(hull, targets, ledger).places;
      rules[i] = rule_at(view, cuts, upper, lower);
    }
  } else {
    const std::vector<Runs> pos_runs = runs_for(view, pos, threads);
    const std::vector<Runs> neg_runs = runs_for(view.mirrored(), neg, threads);
    const Cut cheapest =
        cheapest_cut(view, {Tally::top(), view.bottom()}, ledger);
    workers(threads)
        .for_rows(view.bottom().rank())
        .run(rules.size(), [&](Task task) {
          const Allowed allowed{
              pos_runs[pos_index[task.index]],
              unmirror(view, neg_runs[neg_index[task.index]])};
          const Pair<Cut> pair =
              least_abstaining(view, allowed, ledger, cheapest);
          rules[task.index] = rule_at(view, pair.upper, pair.lower);
        });
  }
  std::vector<Outcome> outcomes;
  outcomes.reserve(rules.size());
  for (const Rule& rule : rules) outcomes.push_back(outcome_of(rule, view));
  return Rcpp::List::create(Named("zones") = Rcpp::List::create(
                                Named("pos") = wrap_zones(rules, &Rule::pos),
                                Named("neg") = wrap_zones(rules, &Rule::neg)),
                            Named("counts") = wrap_outcomes(outcomes));
}
