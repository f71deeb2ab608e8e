// The problems of several groups, whose budgets are one.
#ifndef ISOROC_POOLED_SOLVER_H
#define ISOROC_POOLED_SOLVER_H

#include <isoroc/pooled.h>
#include <isoroc/solver.h>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace isoroc {

// `weights` are the groups' parts of all the cases.
inline double pooled_budget_in_sample(const std::vector<Problem>& problems,
                                      const std::vector<double>& weights) {
  const double budget = problems.front().budget.value_or(0);
  if (!problems.front().risk) return budget;
  std::vector<PooledGroup> strata;
  double risk = 1;
  for (std::size_t g = 0; g < problems.size(); ++g) {
    const Conditions& own = problems[g].conditions;
    const Point share = own.ledger.share;
    const double heaviest =
        own.weighing.empty() ? 1 : heaviest_of(own.weighing);
    strata.push_back({weights[g],
                      weights[g] * heaviest * std::max(share.tp, share.fp),
                      !own.as_sampled});
    risk = std::min(risk, problems[g].risk_share().value_or(1));
  }
  return certified_pooled_budget(strata, budget, risk);
}

// A rule for each group, which abstain on at most `budget` of the sample.
inline std::vector<Rule> pooled_rules(const std::vector<Problem>& problems,
                                      const std::vector<double>& weights,
                                      double budget, const Beta& beta,
                                      const Workers& workers) {
  std::vector<Rule> rules(problems.size());
  std::vector<std::size_t> open;
  std::vector<std::vector<Cut>> cuts;
  std::vector<Picks> groups;
  for (std::size_t g = 0; g < problems.size(); ++g) {
    workers.poll();
    const Solver solver(problems[g], beta, workers);
    const Ledger& ledger = problems[g].conditions.ledger;
    Candidates candidates = solver.candidates();
    Picks picks(candidates, ledger, weights[g]);
    if (picks.best_at(0)) {
      open.push_back(g);
      cuts.push_back(std::move(candidates.cuts));
      groups.push_back(std::move(picks));
      continue;
    }
    // Its targets leave each other no room, so it answers one class.
    rules[g] = solver.rules().front();
    const Point silent = outcome_of(rules[g], problems[g].tally).abstained;
    budget -= weights[g] * ledger.abstention({0, 0}, silent);
  }
  const std::vector<Pick> picks =
      within_pooled_budget(groups, std::max(budget, 0.0), workers);
  for (std::size_t i = 0; i < open.size(); ++i) {
    const auto [upper, lower] = picks[i].places;
    const Solver solver(problems[open[i]], beta, workers);
    rules[open[i]] = solver.rule_between({cuts[i][upper], cuts[i][lower]});
  }
  return rules;
}

}  // namespace isoroc

#endif
