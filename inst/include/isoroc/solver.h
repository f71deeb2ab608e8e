// The one solver: of the cuts that a problem allows, its objective picks a
// pair.
#ifndef ISOROC_SOLVER_H
#define ISOROC_SOLVER_H

#include <isoroc/budget.h>
#include <isoroc/budget_guarantee.h>
#include <isoroc/candidates.h>
#include <isoroc/cost_guarantee.h>
#include <isoroc/cutoff.h>
#include <isoroc/min_cost.h>
#include <isoroc/problem.h>
#include <isoroc/shortlist.h>
#include <isoroc/workers.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace isoroc {

class Solver {
 public:
  // Both must outlive the solver.
  Solver(const Problem& problem, const Beta& beta, const Workers& workers)
      : problem_(problem),
        tally_(problem.tally),
        ledger_(problem.conditions.ledger),
        grid_(problem.tally, problem.grid),
        risk_(problem.risk_share()),
        beta_(beta),
        workers_(workers) {}

  // The best rule for each choice.
  [[nodiscard]] std::vector<Rule> rules(const std::vector<Choice>& choices = {
                                            Choice{}}) const {
    if (problem_.prices) return {cheapest(*problem_.prices)};
    if (problem_.cutoff) return {cutoff()};
    if (problem_.randomize) return randomised(choices);
    if (problem_.budget) return {within_budget()};
    if (problem_.cap) return {within_cap(*problem_.cap)};
    return least_abstaining_rules(choices);
  }

  // The share of the sample that the rule may leave unanswered.
  [[nodiscard]] std::optional<double> budget_in_sample() const {
    if (!risk_ || !problem_.budget) return problem_.budget;
    return certified_budget(*problem_.budget, problem_.conditions, *risk_,
                            beta_);
  }

  [[nodiscard]] Runs allowed(const Requirements& requirements, bool negative,
                             Cut trusted = Tally::top()) const {
    return allowed_runs(problem_, requirements, negative, beta_, trusted);
  }

  // Those of them that a threshold can make.
  [[nodiscard]] Runs on_grid(const Runs& runs, bool negative) const {
    return intersection(runs,
                        negative ? unmirror(tally_.mirrored(), grid_.cuts().neg)
                                 : grid_.cuts().pos);
  }

  // The best value of a metric in a zone that meets that side's requirements,
  // or NaN.
  [[nodiscard]] double best_value(const Metric& metric, bool negative) const {
    const Tally view = negative ? tally_.mirrored() : tally_;
    const Requirements& kept = side(negative);
    const Runs own =
        on_grid(kept.empty() ? Runs{{view.after(Tally::top()), view.bottom()}}
                             : allowed(kept, negative),
                negative);
    const Runs other =
        unmirror(view, on_grid(allowed(side(!negative), !negative), !negative));
    return own.empty() ? kNaN : isoroc::best_value(view, metric, other, own);
  }

  // For a caller that chooses among them itself.
  [[nodiscard]] Candidates candidates() const {
    return grid_.candidates(allowed_or_free());
  }

  [[nodiscard]] Rule rule_between(Pair<Cut> pair) const {
    return pair.upper == pair.lower ? answering_all(pair.upper) : rule_of(pair);
  }

 private:
  [[nodiscard]] const Requirements& side(bool negative) const {
    return (negative ? problem_.neg : problem_.pos)[0];
  }

  // For the entries of a side's menu that are chosen. The caller's distribution
  // functions may not be safe on other threads.
  [[nodiscard]] std::vector<Runs> allowed_by(const std::vector<Choice>& choices,
                                             bool negative, Cut trusted) const {
    const auto& menu = negative ? problem_.neg : problem_.pos;
    std::vector<bool> chosen(menu.size());
    for (const Choice choice : choices) {
      chosen[negative ? choice.neg : choice.pos] = true;
    }
    std::vector<Runs> runs(menu.size());
    (risk_ ? Workers() : workers_for(menu.size()))
        .run(menu.size(), [&](Task task) {
          if (!chosen[task.index]) return;
          if (risk_) workers_.poll();
          const Runs own = allowed(menu[task.index], negative, trusted);
          runs[task.index] = negative ? unmirror(tally_, own) : own;
        });
    return runs;
  }

  [[nodiscard]] Workers workers_for(std::size_t tasks) const {
    return tasks > 1 ? workers_.for_rows(tally_.bottom().rank()) : Workers();
  }

  // Each head is a cut of its own zone's view.
  [[nodiscard]] std::vector<Pair<Cut>> least_abstaining_pairs(
      const std::vector<Choice>& choices, Pair<Cut> heads = {}) const {
    const std::vector<Runs> pos = allowed_by(choices, false, heads.upper);
    const std::vector<Runs> neg = allowed_by(choices, true, heads.lower);
    std::optional<Cut> cheapest;
    if (choices.size() > 1) {
      cheapest = cheapest_cut(tally_, {Tally::top(), tally_.bottom()}, ledger_);
    }
    std::vector<Pair<Cut>> found(choices.size());
    workers_for(found.size()).run(found.size(), [&](Task task) {
      const Choice choice = choices[task.index];
      found[task.index] = least_abstaining(
          tally_, grid_.narrow({pos[choice.pos], neg[choice.neg]}), ledger_,
          cheapest);
    });
    return found;
  }

  // In a large sample, a zone's first cuts take by far the longest to certify,
  // and are seldom chosen. So they are trusted at first. A pair that is the
  // best all the same and uses none of them is the best certified one, and the
  // other choices are solved again.
  [[nodiscard]] std::vector<Rule> least_abstaining_rules(
      const std::vector<Choice>& choices) const {
    const Pair<Cut> heads = problem_.heads();
    const auto is_unproved = [&](Pair<Cut> pair) {
      const auto within = [](Cut cut, Cut head) {
        return cut != Tally::top() && !(head < cut);
      };
      return within(pair.upper, heads.upper) ||
             within(tally_.mirror(pair.lower), heads.lower);
    };
    const auto pairs = least_abstaining_pairs(choices, heads);
    std::vector<Choice> again;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      if (is_unproved(pairs[i])) again.push_back(choices[i]);
    }
    const auto proved = least_abstaining_pairs(again);
    auto next = proved.begin();
    std::vector<Rule> found;
    found.reserve(pairs.size());
    for (const Pair<Cut> pair : pairs) {
      found.push_back(rule_of(is_unproved(pair) ? *next++ : pair));
    }
    return found;
  }

  [[nodiscard]] std::vector<Rule> randomised(
      const std::vector<Choice>& choices) const {
    const std::vector<Point> hull = points_of(tally_, problem_.hull);
    std::vector<Rule> found;
    found.reserve(choices.size());
    for (const Choice choice : choices) {
      const auto [upper, lower] =
          problem_.budget
              ? within_abstention_by_lot(hull, ledger_, *problem_.budget)
          : problem_.cap ? within_cost_by_lot(hull, ledger_, *problem_.cap)
                         : problem_.on_hull(hull, choice).places;
      found.push_back(rule_at(tally_, problem_.hull, upper, lower));
    }
    return found;
  }

  [[nodiscard]] Rule cheapest(const Prices& prices) const {
    if (!problem_.grid.empty()) {
      const Candidates candidates = grid_.candidates();
      return rule_of(
          candidates.cuts_at(cheapest_pair(candidates, ledger_, prices)));
    }
    const std::vector<Cut>& hull = problem_.hull;
    const auto [upper, lower] =
        cheapest_vertices(points_of(tally_, hull), ledger_.share, prices);
    return rule_at(tally_, hull[upper], hull[lower]);
  }

  // A zone without requirements may be anything. One whose requirements no cut
  // meets must be empty.
  [[nodiscard]] Allowed allowed_or_free() const {
    const auto runs_of = [this](bool negative, Cut empty) {
      if (side(negative).empty()) return whole_curve(tally_);
      const Runs runs = allowed(side(negative), negative);
      Runs cuts = negative ? unmirror(tally_, runs) : runs;
      const bool none = on_grid(runs, negative).empty() &&
                        intersection(cuts, grid_.cuts().pos).empty();
      return none ? Runs{{empty, empty}} : cuts;
    };
    return {runs_of(false, Tally::top()), runs_of(true, tally_.bottom())};
  }

  // If the requirements leave no rule within the budget, they come first.
  [[nodiscard]] Rule within_budget() const {
    const double budget = budget_in_sample().value_or(0);
    const Allowed runs = allowed_or_free();
    const double most = std::max(budget, 0.0);
    const Candidates candidates =
        grid_.candidates(problem_.grid.empty()
                             ? shortlist_for_budget(tally_, ledger_, runs, most)
                             : runs);
    const auto pair =
        within_abstention(candidates.curve, ledger_, most, candidates.roles);
    if (!pair)
      return rule_of(least_abstaining(tally_, grid_.narrow(runs), ledger_));
    const Pair<Cut> cuts = candidates.cuts_at(*pair);
    // Below zero, not even a window without cases is certified.
    return budget < 0 ? answering_all(cuts.upper) : rule_of(cuts);
  }

  [[nodiscard]] Rule cutoff() const {
    const bool negative = side(false).empty();
    const Allowed runs = allowed_or_free();
    const Runs singles = intersection(on_grid(runs.pos, false), runs.neg);
    if (singles.empty()) {
      return answering_all(negative ? tally_.bottom() : Tally::top());
    }
    return answering_all(fullest_cut(tally_, singles, negative));
  }

  // Also for scores beyond those of the tally.
  [[nodiscard]] Rule answering_all(Cut cut) const {
    if (cut == tally_.bottom()) return {Zone::from(-kInfinity), Zone{}};
    if (cut == Tally::top()) return {Zone{}, Zone::from(kInfinity)};
    return rule_of(Pair<Cut>{cut, cut});
  }

  [[nodiscard]] Rule within_cap(double cap) const {
    if (risk_) {
      return rule_of(certified_within_cost(
          tally_, problem_.conditions, {cap, *risk_}, beta_, grid_, workers_));
    }
    const Candidates candidates =
        problem_.grid.empty()
            ? grid_.candidates(shortlist_for_cap(tally_, ledger_, cap))
            : grid_.candidates();
    const auto pair =
        within_cost(candidates.curve, ledger_, cap, candidates.roles);
    return pair ? rule_of(candidates.cuts_at(*pair)) : Rule{};
  }

  [[nodiscard]] Rule rule_of(const std::optional<Pair<Cut>>& pair) const {
    return pair ? grid_.rule_at(*pair) : Rule{};
  }

  const Problem& problem_;
  Tally tally_;
  Ledger ledger_;
  Grid grid_;
  std::optional<double> risk_;
  Beta beta_;
  const Workers& workers_;
};

}  // namespace isoroc

#endif
