// One budget of abstentions for several groups, at the least total cost.
//
// Each group picks one pair of cuts, so this is a knapsack with choices. Put a
// price on an abstention, and each group picks for itself. At the price where
// the budget is just spent, their sum is a lower bound on the cost, and a
// pick's *regret* is what it costs beyond the group's best. Any better plan has
// a small total regret, so only a few picks need to be combined exactly.
#ifndef ISOROC_POOLED_H
#define ISOROC_POOLED_H

#include <isoroc/candidates.h>
#include <isoroc/exact.h>
#include <isoroc/reliable.h>
#include <isoroc/workers.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

namespace isoroc {

// Both are in parts of all the groups' cases.
struct Spent {
  double abstention = 0;
  double cost = 0;

  [[nodiscard]] double at(double price) const {
    return cost + price * abstention;
  }
};

inline Spent operator+(Spent a, Spent b) {
  return {a.abstention + b.abstention, a.cost + b.cost};
}

// `places` are those of the group's candidates.
struct Pick {
  Spent spent;
  Pair<std::size_t> places{};
};

// Keeps what nothing else matches in both abstention and cost.
template <typename Entry>
void keep_frontier(std::vector<Entry>& entries) {
  std::stable_sort(entries.begin(), entries.end(),
                   [](const Entry& a, const Entry& b) {
                     return a.spent.abstention < b.spent.abstention;
                   });
  std::size_t kept = 0;
  for (const Entry& entry : entries) {
    if (kept > 0) {
      const Spent last = entries[kept - 1].spent;
      if (entry.spent.cost >= last.cost * (1 - kTolerance)) continue;
      if (entry.spent.abstention <= last.abstention + kTie) --kept;
    }
    entries[kept++] = entry;
  }
  entries.resize(kept);
}

// The picks of one group, which has this `weight` among them all.
class Picks {
 public:
  Picks(const Candidates& candidates, const Ledger& ledger, double weight) {
    const std::vector<Point>& curve = candidates.curve;
    const auto role = [&](std::size_t i) {
      return role_at(candidates.roles, i);
    };
    for (std::size_t i = 0; i < curve.size(); ++i) {
      const double above = weight * ledger.abstention({0, 0}, curve[i]);
      const Spent upper{-above, weight * ledger.skew.weight.fp * curve[i].fp};
      const Spent lower{above, weight * ledger.skew.weight.tp *
                                   (curve.back().tp - curve[i].tp)};
      // A zone that can grow without an error is never the best.
      const bool grows_down = i + 1 < curve.size() && role(i + 1).upper &&
                              curve[i + 1].fp == curve[i].fp;
      const bool grows_up =
          i > 0 && role(i - 1).lower && curve[i - 1].tp == curve[i].tp;
      if (role(i).upper && !grows_down) uppers_.push_back({upper, i});
      if (role(i).lower && !grows_up) lowers_.push_back({lower, i});
      const Spent both{0, upper.cost + lower.cost};
      if (role(i).single && (!single_ || both.cost < single_->spent.cost)) {
        single_ = Pick{both, {i, i}};
      }
    }
  }

  // None if no pair is allowed. With `fewest`, it abstains least.
  [[nodiscard]] std::optional<Pick> best_at(double price,
                                            bool fewest = false) const {
    const auto is_better = [=](Spent a, Spent b) {
      return fewest ? std::tie(a.abstention, a.cost) <
                          std::tie(b.abstention, b.cost)
                    : a.at(price) < b.at(price);
    };
    std::optional<Pick> best = single_;
    auto next = uppers_.begin();
    const Edge* upper = nullptr;
    for (const Edge& lower : lowers_) {
      for (; next != uppers_.end() && next->place < lower.place; ++next) {
        if (upper == nullptr || !is_better(upper->spent, next->spent)) {
          upper = &*next;
        }
      }
      if (upper == nullptr) continue;
      const Spent spent = upper->spent + lower.spent;
      if (!best || is_better(spent, best->spent)) {
        best = Pick{spent, {upper->place, lower.place}};
      }
    }
    return best;
  }

  // The frontier of those that cost at most `most` at this price. Each pair
  // that is looked at takes one from `effort`.
  [[nodiscard]] std::vector<Pick> within(double price, double most,
                                         double& effort) const {
    std::vector<Edge> uppers;
    double least = kInfinity;
    auto after = lowers_.rbegin();
    for (auto upper = uppers_.rbegin(); upper != uppers_.rend(); ++upper) {
      for (; after != lowers_.rend() && after->place > upper->place; ++after) {
        least = std::min(least, after->spent.at(price));
      }
      if (upper->spent.at(price) + least <= most) uppers.push_back(*upper);
    }
    std::vector<Pick> picks;
    if (single_ && single_->spent.cost <= most) picks.push_back(*single_);
    least = kInfinity;
    auto before = uppers.rbegin();
    std::size_t crowd = kCrowd;
    for (const Edge& lower : lowers_) {
      for (; before != uppers.rend() && before->place < lower.place; ++before) {
        least = std::min(least, before->spent.at(price));
      }
      if (least + lower.spent.at(price) > most) continue;
      for (auto upper = uppers.rbegin(); upper != before; ++upper) {
        const Spent spent = upper->spent + lower.spent;
        if (spent.at(price) > most) continue;
        picks.push_back({spent, {upper->place, lower.place}});
      }
      effort -= static_cast<double>(before - uppers.rbegin());
      if (effort < 0) break;
      if (picks.size() > crowd) {
        keep_frontier(picks);
        crowd = kCrowd + 2 * picks.size();
      }
    }
    keep_frontier(picks);
    return picks;
  }

 private:
  // One threshold's part of a pick.
  struct Edge {
    Spent spent;
    std::size_t place;
  };

  static constexpr std::size_t kCrowd = 1 << 14;

  std::vector<Edge> uppers_;
  std::vector<Edge> lowers_;
  std::optional<Pick> single_;
};

namespace pooled_detail {

struct Plan {
  Spent spent;
  std::vector<Pick> picks;
};

inline Plan plan_at(const std::vector<Picks>& groups, double price,
                    bool fewest = false) {
  Plan plan;
  for (const Picks& group : groups) {
    plan.picks.push_back(group.best_at(price, fewest).value_or(Pick{}));
    plan.spent = plan.spent + plan.picks.back().spent;
  }
  return plan;
}

// The cheapest plan within the budget among those whose picks have a total
// regret of at most `slack`, beside the `best` ones at this price.
inline std::optional<Plan> combine(const std::vector<Picks>& groups,
                                   const Plan& best, double price,
                                   double budget, double slack,
                                   double& effort) {
  struct Partial {
    Spent spent;
    std::size_t earlier;
    std::size_t pick;
  };
  std::vector<std::vector<Pick>> menus;
  // The least and the most abstention of the groups from each one on.
  std::vector<std::pair<double, double>> rest(groups.size() + 1);
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const double most = best.picks[g].spent.at(price) + slack;
    menus.push_back(groups[g].within(price, most, effort));
    if (menus.back().empty()) menus.back().push_back(best.picks[g]);
  }
  for (std::size_t g = groups.size(); g-- > 0;) {
    rest[g] = {rest[g + 1].first + menus[g].front().spent.abstention,
               rest[g + 1].second + menus[g].back().spent.abstention};
  }
  std::vector<std::vector<Partial>> steps{{Partial{}}};
  double most = slack;
  for (std::size_t g = 0; g < groups.size() && effort >= 0; ++g) {
    most += best.picks[g].spent.at(price);
    std::vector<Partial> next;
    std::size_t crowd = steps[g].size();
    for (std::size_t pick = 0; pick < menus[g].size() && effort >= 0; ++pick) {
      for (std::size_t i = 0; i < steps[g].size(); ++i) {
        const Spent spent = steps[g][i].spent + menus[g][pick].spent;
        const double left = budget - spent.abstention;
        const double unused = std::max(left - rest[g + 1].second, 0.0);
        if (left >= rest[g + 1].first &&
            spent.at(price) + price * unused <= most) {
          next.push_back({spent, i, pick});
        }
      }
      effort -= static_cast<double>(steps[g].size());
      if (next.size() > 8 * crowd) {
        keep_frontier(next);
        crowd = std::max(crowd, next.size());
      }
    }
    keep_frontier(next);
    next.shrink_to_fit();
    steps.push_back(std::move(next));
  }
  if (effort < 0 || steps.back().empty()) return std::nullopt;
  Plan plan{steps.back().back().spent, std::vector<Pick>(groups.size())};
  std::size_t index = steps.back().size() - 1;
  for (std::size_t g = groups.size(); g-- > 0;) {
    plan.picks[g] = menus[g][steps[g + 1][index].pick];
    index = steps[g + 1][index].earlier;
  }
  return plan;
}

}  // namespace pooled_detail

// A pick for each group, all of which must have one. Of equally cheap plans it
// is one that abstains least. If none keeps the budget, each group abstains as
// little as it can. The search is exact, unless it runs out of `effort`; then
// the last part of the budget goes to the groups one by one.
inline std::vector<Pick> within_pooled_budget(const std::vector<Picks>& groups,
                                              double budget,
                                              const Workers& workers = {},
                                              double effort = 3e7) {
  using pooled_detail::Plan;
  using pooled_detail::plan_at;
  budget += kTolerance;
  Plan within = plan_at(groups, 0, true);
  if (within.spent.abstention > budget) return within.picks;

  // Where two plans' lines cross, a third is below them, or that is the price.
  double price = 0;
  Plan over = plan_at(groups, price);
  double hair = kTolerance * within.spent.cost;
  if (over.spent.abstention <= budget) within = over;
  while (over.spent.abstention > budget) {
    workers.poll();
    price = std::max(within.spent.cost - over.spent.cost, 0.0) /
            (over.spent.abstention - within.spent.abstention);
    hair = kTolerance * (within.spent.cost + price);
    Plan plan = plan_at(groups, price);
    if (plan.spent.at(price) >= within.spent.at(price) - hair) break;
    (plan.spent.abstention > budget ? over : within) = std::move(plan);
  }

  // No plan is worse than `within` is already known to be.
  const double known = price * (budget - within.spent.abstention) + 2 * hair;
  for (double slack = std::max(known / 1024, 2 * hair); effort >= 0;
       slack *= 2) {
    workers.poll();
    const auto plan =
        pooled_detail::combine(groups, within, price, budget, slack, effort);
    if (plan) return plan->picks;
    if (slack >= known) break;
  }
  for (std::size_t g = 0; g < groups.size(); ++g) {
    const double others =
        within.spent.abstention - within.picks[g].spent.abstention;
    if (over.picks[g].spent.abstention + others <= budget &&
        over.picks[g].spent.cost < within.picks[g].spent.cost) {
      within.picks[g] = over.picks[g];
      within.spent.abstention = others + over.picks[g].spent.abstention;
    }
  }
  return within.picks;
}

// What the guarantee must know of a group. Both are parts of all the groups.
struct PooledGroup {
  double weight;
  double heaviest;  // The most that one of its cases stands for.
  bool by_class;    // Whether its classes were sampled apart.
};

// The share of the sample on which the groups may abstain, each on any window
// of its scores, and still hold at most `budget` of the population; below 0 if
// not even empty windows may.
//
// In units of the heaviest case, let Z be the most by which a window's mass
// exceeds r times its cases, where exp(-t r) = 1 - t. For Poisson cases,
// exp(t W) - t W grows by at most t (r - 1) a unit, where W is that excess for
// the best window that ends here. So Z reaches z with a chance of at most
// C exp(-t z), and the groups' t Z - log C add up to less than a gamma
// variable. A fixed number of cases at most doubles C, for each sample.
inline double certified_pooled_budget(const std::vector<PooledGroup>& strata,
                                      double budget, double risk) {
  double unit = 0;
  for (const PooledGroup& one : strata) unit = std::max(unit, one.heaviest);
  const auto size = static_cast<double>(strata.size());
  const double surprise = -std::log(risk);
  const double gamma = size + std::sqrt(2 * size * surprise) + surprise;
  double best = -1;
  for (int step = 1; step < 400; ++step) {
    const double t = 1 / (1 + std::exp(0.04 * step - 4));
    const double r = -std::log1p(-t) / t;
    double excess = gamma;
    for (const PooledGroup& one : strata) {
      excess += std::log((one.by_class ? 4 : 2) / (1 - std::exp(-1.0)) *
                         (1 + t * (r - 1) * one.weight / unit));
    }
    best = std::max(best, (budget - unit * excess / t) / r);
  }
  return best;
}

}  // namespace isoroc

#endif
