// Pietraszek's two models: the least cost for each answered case within a share
// of abstentions, and the least abstention within such a cost.
//
// With a cap f, a zone's excess is its errors' cost minus f times its share of
// the cases. A rule is within the cap when its two zones' excesses add up to at
// most zero, and each depends on one threshold only.
#ifndef ISOROC_BUDGET_H
#define ISOROC_BUDGET_H

#include <isoroc/candidates.h>
#include <isoroc/exact.h>
#include <isoroc/reliable.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <optional>
#include <vector>

namespace isoroc {

// The cost of a zone's errors, and its share of the population.
struct Load {
  double cost;
  double share;

  [[nodiscard]] double excess(double cap) const { return cost - cap * share; }
  [[nodiscard]] double rate() const { return cost / share; }
};

inline Load operator+(Load a, Load b) {
  return {a.cost + b.cost, a.share + b.share};
}

inline Load called_positive(const Ledger& ledger, Point cases) {
  return {ledger.skew.weight.fp * cases.fp, ledger.abstention({0, 0}, cases)};
}

inline Load called_negative(const Ledger& ledger, Point cases) {
  return {ledger.skew.weight.tp * cases.tp, ledger.abstention({0, 0}, cases)};
}

inline double above_any_rate(const Ledger& ledger) {
  return 2 * std::max(ledger.skew.weight.tp / ledger.share.tp,
                      ledger.skew.weight.fp / ledger.share.fp);
}

// Of the pairs i <= j of points with upper(i) + lower(j) <= 0 that answer some
// case, the one that abstains least, and then costs least. O(n log n).
template <typename Upper, typename Lower>
std::optional<Pair<std::size_t>> closest_within(const std::vector<Point>& curve,
                                                const Ledger& ledger,
                                                const Upper& upper,
                                                const Lower& lower,
                                                const Roles& roles = {}) {
  // The points that no later one matches; their excesses rise.
  struct Candidate {
    std::size_t index;
    double excess;
  };
  std::vector<Candidate> stack;
  BestPair<std::size_t> best(ledger);
  for (std::size_t j = 0; j < curve.size(); ++j) {
    const Role role = role_at(roles, j);
    const double excess = upper(j);
    if (role.upper) {
      while (!stack.empty() && stack.back().excess >= excess) stack.pop_back();
      stack.push_back({j, excess});
    }
    if (!role.lower) {
      if (role.single && excess <= -lower(j)) {
        best.offer({j, j}, curve[j], curve[j]);
      }
      continue;
    }
    const auto beyond = std::upper_bound(
        stack.begin(), stack.end(), -lower(j),
        [](double room, Candidate other) { return room < other.excess; });
    if (beyond == stack.begin()) continue;
    const std::size_t i = (beyond - 1)->index;
    if (i > 0 || j + 1 < curve.size()) best.offer({i, j}, curve[i], curve[j]);
  }
  return best.pair();
}

// `curve` is points of a ROC curve, with both its ends.
inline std::optional<Pair<std::size_t>> within_cost(
    const std::vector<Point>& curve, const Ledger& ledger, double cap,
    const Roles& roles = {}) {
  cap *= 1 + kTolerance;
  return closest_within(
      curve, ledger,
      [&](std::size_t i) {
        return called_positive(ledger, curve[i]).excess(cap);
      },
      [&](std::size_t j) {
        return called_negative(ledger, curve.back() - curve[j]).excess(cap);
      },
      roles);
}

// Dinkelbach's method: the pair of least excess over the best rate so far has a
// better rate, until none has. Each round is one sliding-window minimum. Of the
// pairs with the best rate, the result abstains least.
inline std::optional<Pair<std::size_t>> within_abstention(
    const std::vector<Point>& curve, const Ledger& ledger, double budget,
    const Roles& roles) {
  const auto upper = [&](std::size_t i) {
    return called_positive(ledger, curve[i]);
  };
  const auto lower = [&](std::size_t j) {
    return called_negative(ledger, curve.back() - curve[j]);
  };
  std::optional<Pair<std::size_t>> best;
  double rate = above_any_rate(ledger);
  while (true) {
    std::optional<Pair<std::size_t>> pair;
    double least = 0;
    const auto offer = [&](std::size_t i, std::size_t j) {
      const double excess = (upper(i) + lower(j)).excess(rate);
      if (excess < least) {
        least = excess;
        pair = {i, j};
      }
    };
    std::deque<std::size_t> window;
    for (std::size_t j = 0; j < curve.size(); ++j) {
      const Role role = role_at(roles, j);
      while (role.upper && !window.empty() &&
             upper(window.back()).excess(rate) >= upper(j).excess(rate)) {
        window.pop_back();
      }
      if (role.upper) window.push_back(j);
      while (!window.empty() &&
             ledger.abstention(curve[window.front()], curve[j]) >
                 budget + kTolerance) {
        window.pop_front();
      }
      if (role.lower && !window.empty()) offer(window.front(), j);
      if (role.single && !role.lower) offer(j, j);
    }
    if (!pair) break;
    const double improved = (upper(pair->upper) + lower(pair->lower)).rate();
    if (!(improved < rate)) break;
    best = pair;
    rate = improved;
  }
  if (!best) return std::nullopt;
  return within_cost(curve, ledger, rate, roles).value_or(*best);
}

// Where every point may be a threshold, some rule keeps any budget.
inline Pair<std::size_t> within_abstention(const std::vector<Point>& curve,
                                           const Ledger& ledger,
                                           double budget) {
  return within_abstention(curve, ledger, budget, {})
      .value_or(Pair<std::size_t>{0, 0});
}

// With lots, the hull suffices: answer its segments from the cheapest for each
// case, which works inwards from both ends. `portion(so far, segment)` says how
// much of the next to take, and anything short of all of it ends the work.
template <typename Portion>
Pair<double> answer_inwards(const std::vector<Point>& hull,
                            const Ledger& ledger, const Portion& portion) {
  std::size_t top = 0;
  std::size_t bottom = hull.size() - 1;
  Load answered{0, 0};
  while (top < bottom) {
    const Load pos = called_positive(ledger, hull[top + 1] - hull[top]);
    const Load neg = called_negative(ledger, hull[bottom] - hull[bottom - 1]);
    const bool from_top = pos.rate() < neg.rate();
    const Load next = from_top ? pos : neg;
    double part = portion(answered, next);
    if (part < 1 - kTolerance) {
      if (part < kTolerance) part = 0;
      return {static_cast<double>(top) + (from_top ? part : 0),
              static_cast<double>(bottom) - (from_top ? 0 : part)};
    }
    answered = answered + next;
    from_top ? ++top : --bottom;
  }
  return {static_cast<double>(top), static_cast<double>(top)};
}

inline Pair<double> within_cost_by_lot(const std::vector<Point>& hull,
                                       const Ledger& ledger, double cap) {
  return answer_inwards(hull, ledger, [cap](Load answered, Load next) {
    if ((answered + next).excess(cap * (1 + kTolerance)) <= 0) return 1.0;
    return -answered.excess(cap) / next.excess(cap);
  });
}

inline Pair<double> within_abstention_by_lot(const std::vector<Point>& hull,
                                             const Ledger& ledger,
                                             double budget) {
  return answer_inwards(hull, ledger, [budget](Load answered, Load next) {
    // The cheapest segments are taken whole: less of them costs the same a
    // case.
    const bool cheapest = answered.share == 0 ||
                          next.rate() <= answered.rate() * (1 + kTolerance);
    return cheapest ? 1 : (1 - budget - answered.share) / next.share;
  });
}

}  // namespace isoroc

#endif
