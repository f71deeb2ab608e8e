// Everything that can be asked of a two-class rule, and the cuts that it
// allows.
//
// Each requirement allows some cuts, and a side's requirements intersect. With
// a risk, every requirement is certified with its part of it: see risk.h.
#ifndef ISOROC_PROBLEM_H
#define ISOROC_PROBLEM_H

#include <isoroc/beta.h>
#include <isoroc/claim.h>
#include <isoroc/cluster.h>
#include <isoroc/curve.h>
#include <isoroc/hull.h>
#include <isoroc/min_cost.h>
#include <isoroc/plan.h>
#include <isoroc/reliable.h>
#include <isoroc/reliable_hull.h>
#include <isoroc/requirement.h>
#include <isoroc/risk.h>
#include <isoroc/rule.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

namespace isoroc {

// One entry of each side's menu.
struct Choice {
  std::size_t pos = 0;
  std::size_t neg = 0;
};

// The objective is the least expected cost if there are `prices`, the least
// cost of an answer if there is a `budget`, and else the fewest abstentions. A
// class without requirements is never answered, unless there is a budget.
struct Problem {
  Tally tally;
  std::vector<Cut> hull;
  Conditions conditions;
  // Each side's menu: one entry for a rule, and many, of one length, for a
  // trade-off.
  std::vector<Requirements> pos{Requirements{}};
  std::vector<Requirements> neg{Requirements{}};
  std::optional<double> budget{};  // The greatest share of abstentions.
  std::optional<double> cap{};     // The greatest cost of an answer.
  std::optional<Prices> prices{};
  std::optional<double> risk{};
  double sharers = 1;  // The problems that keep to `risk` together.
  bool randomize = false;
  std::vector<double> grid{};  // As Grid takes it.
  // One threshold, for the largest zone that the one side's requirements allow.
  bool cutoff = false;
  // With a risk: solve for the sample that is planned, and not for this one.
  std::optional<Outlook> outlook{};
  std::shared_ptr<const ClusteredTally> clustered{};  // Owns what it views.

  // From here on each cluster counts once, whatever its rows.
  void count_clusters(ClusteredTally weighed) {
    clustered = std::make_shared<const ClusteredTally>(std::move(weighed));
    tally = clustered->tally();
    conditions = conditions.with_total(tally.total());
    conditions.clusters = clustered->clusters();
  }

  // For a tally whose rows all have one weight: they are a uniform sample.
  void count_rows() {
    tally = {tally.pos().weighted(nullptr), tally.neg().weighted(nullptr),
             true};
    conditions = conditions.with_total(tally.total());
  }

  // Bonferroni's part for one requirement. A budget and a cap have just this.
  [[nodiscard]] std::optional<double> risk_share() const {
    if (!risk) return std::nullopt;
    const std::size_t claims =
        pos[0].size() + neg[0].size() + (budget ? 1 : 0) + (cap ? 1 : 0);
    return *risk / sharers / static_cast<double>(claims);
  }

  // Whether one side's part of the risk depends on the other's requirements.
  // That takes counts of independent cases.
  [[nodiscard]] bool pools_risk() const {
    if (!risk || outlook || conditions.clusters || !conditions.weighing.empty())
      return false;
    int rates = 0;
    int takers = 0;
    for (const Requirements* side : {&pos.front(), &neg.front()}) {
      for (const Requirement& one : *side) {
        if (one.is_rate()) ++rates;
        if (takes_unspent(one, conditions.as_sampled)) ++takers;
      }
    }
    return rates > 0 && rates + takers > 1;
  }

  // The risk of each requirement of the positive zone, and then of the negative
  // one. A menu's entries serve many rules, so they keep to equal parts.
  [[nodiscard]] std::vector<double> risks(const Beta& beta) const {
    const double equal = risk_share().value_or(kNaN);
    if (pools_risk() && pos.size() == 1 && neg.size() == 1) {
      return share_risk(pos[0], neg[0], conditions, equal, beta);
    }
    std::vector<double> each(pos[0].size() + neg[0].size(), equal);
    return each;
  }

  // Each zone's first cuts, whose certificates are slow, as cuts of its view.
  [[nodiscard]] Pair<Cut> heads() const {
    if (!risk || outlook || conditions.clusters || !conditions.weighing.empty())
      return {};
    return {head_of(tally), head_of(tally.mirrored())};
  }

  [[nodiscard]] HullSolution on_hull(const std::vector<Point>& vertices,
                                     Choice choice = {}) const {
    const auto targets = [](const Requirements& side, const Ledger& ledger) {
      std::vector<Target> found;
      found.reserve(side.size());
      for (const Requirement& one : side) found.push_back(one.target(ledger));
      return found;
    };
    const Ledger& ledger = conditions.ledger;
    return solve_on_hull(vertices, targets(pos[choice.pos], ledger),
                         targets(neg[choice.neg], ledger.mirrored()), ledger);
  }
};

// The runs, and every cut after the top up to `last`.
inline Runs with_all_up_to(const Tally& tally, Cut last, const Runs& runs) {
  if (last == Tally::top()) return runs;
  Runs all{{tally.after(Tally::top()), last}};
  for (const Run& run : runs) {
    if (tally.after(last) < run.first) {
      all.push_back(run);
    } else {
      all[0].last = std::max(last, run.last);
    }
  }
  return all;
}

// The cuts that meet all the requirements of a zone, as cuts of its view: the
// tally or, for the negative zone, its mirror. Those up to `trusted` are
// allowed unseen. The requirements are an entry of that side's menu.
inline Runs allowed_runs(const Problem& problem,
                         const Requirements& requirements, bool negative,
                         const Beta& beta, Cut trusted = Tally::top()) {
  const Tally view = negative ? problem.tally.mirrored() : problem.tally;
  const Conditions conditions =
      negative ? problem.conditions.mirrored() : problem.conditions;
  const std::vector<double> risks = problem.risks(beta);
  std::size_t place = negative ? problem.pos[0].size() : 0;
  std::optional<Outlook> outlook = problem.outlook;
  if (outlook && negative) outlook = outlook->mirrored();
  std::optional<Runs> all;
  for (const Requirement& one : requirements) {
    if (!one.is_defined(view.total())) return {};
    Conditions own = conditions;
    if (one.plain) own.ledger = own.ledger.without_costs();
    const double risk = risks[place++];
    const Runs runs =
        !problem.risk ? runs_inside(view, one.target(conditions.ledger))
        : outlook     ? planned_runs(view, one, own, risk, *outlook, beta)
                      : certified_runs(view, one, own, risk, beta, trusted);
    all = all ? intersection(*all, runs) : runs;
  }
  return all ? with_all_up_to(view, trusted, *all) : Runs{};
}

}  // namespace isoroc

#endif
