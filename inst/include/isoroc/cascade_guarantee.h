// Gates for targets on rates, from the same cases that will certify them.
//
// The binomial bound allows each class some errors, and so one more of Tukey's
// statistically equivalent blocks. An early stage takes a share of what is
// left: it cuts off that many of the class's cases that reach it, from the
// wrong end, and puts its gate just short of the last. Those cases are *spent*:
// they count as errors when the pathway is certified as one score. A gate
// depends on spent cases only. The vignette on cascades has the proof.
#ifndef ISOROC_CASCADE_GUARANTEE_H
#define ISOROC_CASCADE_GUARANTEE_H

#include <isoroc/beta.h>
#include <isoroc/exact.h>
#include <isoroc/pathway.h>
#include <isoroc/reliable.h>
#include <isoroc/risk.h>
#include <isoroc/workers.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace isoroc {

// One of each, for the negatives and then for the positives.
using ByClass = std::array<double, 2>;

// How keenly each early stage takes the blocks that are left: with 0 it takes
// none, with 1 all but one, and with 1/2 as many as each later stage may.
using SpendingPlan = std::vector<ByClass>;

struct RankedGates {
  Gates gates;
  std::vector<double> spent;  // Of each row's weight.
  double cost = kInfinity;    // Of a case, about.
  double plans = 1;           // That it was chosen from. They share the risk.
};

class BlockCutter {
 public:
  // Gives a number from its first argument to its second: a short decimal.
  using Shorten = std::function<double(double, double)>;

  // The `cases` must outlive it. Their weights are whole numbers, and `share`
  // is the part of the population that one case stands for.
  BlockCutter(const StagedCases& cases, ByClass share, double abstention_price,
              Shorten shorten)
      : cases_(cases),
        share_(share),
        abstention_price_(abstention_price),
        shorten_(std::move(shorten)) {
    for (std::size_t stage = 0; stage < cases.stages.size(); ++stage) {
      queues_.push_back({queue_of(stage, 0), queue_of(stage, 1)});
      const double* scores = cases.stages[stage].scores;
      whole_.push_back(are_whole(scores, scores + cases.size));
    }
  }

  [[nodiscard]] std::size_t early_stages() const { return queues_.size() - 1; }

  // The last stage is cut too, with all that is left, to tell the cost.
  [[nodiscard]] RankedGates cut(const SpendingPlan& plan,
                                ByClass blocks) const {
    RankedGates found{{}, std::vector<double>(cases_.size)};
    for (std::size_t stage = 0; stage <= plan.size(); ++stage) {
      const bool is_last = stage == plan.size();
      ByClass edges{};
      Spending spending;
      for (const std::size_t own : {0U, 1U}) {
        const auto takers = static_cast<double>(plan.size() + 1 - stage);
        const double count =
            is_last ? blocks[own]
                    : std::round(std::pow(plan[stage][own], std::log2(takers)) *
                                 std::max(blocks[own] - 1, 0.0));
        edges[own] = cut_off(count, own, found, spending);
        blocks[own] -= count;
      }
      const Gate gate{edges[1], 0.0 - edges[0]};
      if (gate.low >= gate.high || edges[0] == kInfinity ||
          edges[1] == kInfinity) {
        found.gates.push_back(kClosedGate);
        break;
      }
      found.gates.push_back(gate);
      if (is_last) break;
      for (const auto& [row, weight] : spending) found.spent[row] += weight;
    }
    found.cost = cost_of(found.gates);
    found.gates.resize(plan.size());
    return found;
  }

 private:
  using Spending = std::vector<std::pair<std::size_t, double>>;

  // Mirrored for the negatives, so that each class errs on low scores.
  [[nodiscard]] double score(std::size_t stage, std::size_t row) const {
    const double value = cases_.stages[stage].scores[row];
    return cases_.is_positive[row] != 0 ? value : 0.0 - value;
  }

  // A class's rows, from the wrong end. Of tied ones, those come first that
  // later stages would get wrong in any case.
  [[nodiscard]] std::vector<std::size_t> queue_of(std::size_t stage,
                                                  std::size_t own) const {
    SortedRows sorted;
    for (std::size_t row = 0; row < cases_.size; ++row) {
      if (cases_.is_positive[row] == own) sorted.add(row, -score(stage, row));
    }
    sorted.sort();
    const auto by_others = [&](std::size_t a, std::size_t b) {
      for (std::size_t i = cases_.stages.size(); i-- > 0;) {
        if (score(i, a) != score(i, b)) return score(i, a) < score(i, b);
      }
      return false;
    };
    std::vector<std::size_t> rows;
    rows.reserve(sorted.size());
    for (std::size_t i = 0, tie = 0; i < sorted.size(); ++i) {
      rows.push_back(sorted.row(i));
      if (i + 1 < sorted.size() && sorted.score(i + 1) == sorted.score(i))
        continue;
      std::sort(rows.begin() + static_cast<std::ptrdiff_t>(tie), rows.end(),
                by_others);
      tie = i + 1;
    }
    return rows;
  }

  // The first stage whose gate stops the row, or else the one after them.
  [[nodiscard]] std::size_t stage_of(std::size_t row,
                                     const Gates& gates) const {
    std::size_t stage = 0;
    while (stage < gates.size() &&
           gates[stage].passes(cases_.stages[stage].scores[row])) {
      ++stage;
    }
    return stage;
  }

  // Adds `count` cases of a class to `spending`, at the stage after those
  // `so_far`, and gives its threshold: infinite if too few reach it.
  double cut_off(double count, std::size_t own, const RankedGates& so_far,
                 Spending& spending) const {
    if (count == 0) return kNaN;
    const std::size_t stage = so_far.gates.size();
    double before = -kInfinity;
    double edge = -kInfinity;
    for (const std::size_t row : queues_[stage][own]) {
      const double weight =
          std::min(cases_.weight(row) - so_far.spent[row], count);
      if (weight == 0 || stage_of(row, so_far.gates) < stage) continue;
      if (score(stage, row) > edge)
        before = std::exchange(edge, score(stage, row));
      spending.emplace_back(row, weight);
      count -= weight;
      if (count == 0) return short_of(edge, before, stage, own);
    }
    return kInfinity;
  }

  // A threshold a little below `edge`, and not below the score `before` it.
  [[nodiscard]] double short_of(double edge, double before, std::size_t stage,
                                std::size_t own) const {
    if (std::isinf(edge)) return edge > 0 ? edge : kNaN;
    const StageScores& scale = cases_.stages[stage];
    if (!scale.grid.empty()) {
      const std::vector<double>& grid = scale.grid;
      return own == 1
                 ? *std::upper_bound(grid.begin(), grid.end(), edge,
                                     std::greater<>())
                 : 0.0 - *std::upper_bound(grid.rbegin(), grid.rend(), -edge);
    }
    const double next = std::nextafter(edge, -kInfinity);
    if (scale.levels > 0 && (edge == 1 || edge == -scale.levels)) return kNaN;
    if (whole_[stage]) return std::min(edge - 1, next);
    const double gap = std::isfinite(before) ? edge / 8 - before / 8
                       : edge == 0           ? 0.01
                                             : std::abs(edge) / 100;
    return std::min(shorten_(edge - gap, edge - gap / 8), next);
  }

  [[nodiscard]] double cost_of(const Gates& gates) const {
    std::vector<ByClass> ending(gates.size() + 1);
    for (std::size_t row = 0; row < cases_.size; ++row) {
      ending[stage_of(row, gates)][cases_.is_positive[row]] +=
          cases_.weight(row);
    }
    double cost = 0;
    double paid = 0;
    for (std::size_t stage = 0; stage < ending.size(); ++stage) {
      paid +=
          stage < gates.size() ? cases_.stages[stage].price : abstention_price_;
      cost +=
          paid * (share_[0] * ending[stage][0] + share_[1] * ending[stage][1]);
    }
    return cost;
  }

  const StagedCases& cases_;
  ByClass share_;
  double abstention_price_;
  Shorten shorten_;
  std::vector<std::array<std::vector<std::size_t>, 2>> queues_;
  std::vector<bool> whole_;
};

struct RankedRows {
  std::vector<double> ranks;
  std::vector<std::uint8_t> is_positive;
  std::vector<double> weights;
};

// The cases that certify the pathway: what is `spent` of each row has moved to
// the place that is worst for its class, so that it is an error of any zone.
inline RankedRows with_spent_at_ends(const StagedCases& cases,
                                     const Pathway& pathway,
                                     const double* spent) {
  RankedRows rows;
  const auto add = [&rows](double rank, std::uint8_t own, double weight) {
    if (weight == 0) return;
    rows.ranks.push_back(rank);
    rows.is_positive.push_back(own);
    rows.weights.push_back(weight);
  };
  ByClass moved{};
  for (std::size_t row = 0; row < cases.size; ++row) {
    add(pathway.ranks[row], cases.is_positive[row],
        cases.weight(row) - spent[row]);
    moved[cases.is_positive[row]] += spent[row];
  }
  add(static_cast<double>(pathway.places.size()), 0, moved[0]);
  add(1, 1, moved[1]);
  return rows;
}

// `rate` is the least share of each class that must not be answered wrongly, or
// 1 without a target. `risk` is Bonferroni's part for one target.
struct RateClaims {
  Ledger ledger;
  ByClass rate;
  double risk;

  // One more than the errors that the solver will allow.
  [[nodiscard]] ByClass blocks(double plans, const Beta& beta) const {
    const Point total = ledger.skew.total;
    const RateTarget pos{rate[0], total.fp, ledger.share.tp * total.tp};
    const RateTarget neg{rate[1], total.tp, ledger.share.fp * total.fp};
    const double equal = risk / plans;
    const Pair<double> spent = rate[0] < 1 && rate[1] < 1
                                   ? spent_by_rates(pos, neg, equal, beta)
                                   : Pair<double>{equal, equal};
    return {pos.within(spent.upper, beta).errors + 1,
            neg.within(spent.lower, beta).errors + 1};
  }
};

// Choosing among plans costs a part of the risk, which few blocks cannot spare.
// So with few there is one plan; with more, the keenness is chosen, alike for
// all; and with many, for each stage and class. Only the classes' sizes decide
// that. The limits were set by simulation.
inline RankedGates ranked_gates(const BlockCutter& cutter,
                                const RateClaims& claims, const Beta& beta,
                                const Workers& workers = {}) {
  constexpr std::array<double, 5> kKeenness{0.5, 0.25, 0.75, 0, 1};
  constexpr double kBlocksToChoose = 20;
  constexpr double kBlocksToChooseEach = 300;
  const std::size_t early = cutter.early_stages();
  const auto stages = static_cast<double>(early);
  const ByClass most = claims.blocks(1, beta);
  const bool both = most[0] > 0 && most[1] > 0;
  const double fewest = both ? std::min(most[0], most[1]) : most[0] + most[1];
  const bool by_each = fewest >= kBlocksToChooseEach * stages * stages;
  const double choices = by_each                     ? (both ? 2 : 1) * stages
                         : fewest >= kBlocksToChoose ? 1
                                                     : 0;
  const double plans = std::pow(kKeenness.size(), choices);
  const ByClass blocks = claims.blocks(plans, beta);

  SpendingPlan chosen(early, {kKeenness[0], kKeenness[0]});
  RankedGates best = cutter.cut(chosen, blocks);
  const auto offer = [&](const SpendingPlan& plan) {
    if (plan == chosen) return;
    workers.poll();
    RankedGates found = cutter.cut(plan, blocks);
    if (found.cost < best.cost * (1 - kTolerance)) {
      best = std::move(found);
      chosen = plan;
    }
  };
  for (std::size_t i = 1; choices > 0 && i < kKeenness.size(); ++i) {
    offer(SpendingPlan(early, {kKeenness[i], kKeenness[i]}));
  }
  for (SpendingPlan before; by_each && before != chosen;) {
    before = chosen;
    for (std::size_t choice = 0; choice < 2 * early; ++choice) {
      for (const double keenness : kKeenness) {
        SpendingPlan plan = chosen;
        plan[choice / 2][choice % 2] = keenness;
        offer(plan);
      }
    }
  }
  best.plans = plans;
  return best;
}

}  // namespace isoroc

#endif
