// The search for a cascade's early stages: the gates behind which the best rule
// on the pathway's score is cheapest.
#ifndef ISOROC_CASCADE_H
#define ISOROC_CASCADE_H

#include <isoroc/candidates.h>
#include <isoroc/cascade_margin.h>
#include <isoroc/exact.h>
#include <isoroc/metric.h>
#include <isoroc/pathway.h>
#include <isoroc/reliable.h>
#include <isoroc/search.h>
#include <isoroc/tally.h>
#include <isoroc/workers.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <utility>
#include <vector>

namespace isoroc {

// A Gate on ranks.
struct RankGate {
  int low;
  int high;
};
using RankGates = std::vector<RankGate>;

// A stage's scores as ranks from 1. With a grid, its points have the even
// ranks, and the scores between two of them share the odd one.
struct RankedStage {
  std::vector<int> ranks;
  std::vector<double> values;  // What a threshold may be, rising.
  bool on_grid;
  double price;

  RankedStage(const StageScores& stage, const SortedRows& sorted)
      : ranks(sorted.size()),
        values(stage.grid.rbegin(), stage.grid.rend()),
        on_grid(!stage.grid.empty()),
        price(stage.price) {
    std::size_t reached = 0;  // The values that are at most the score.
    for (std::size_t i = sorted.size(); i-- > 0;) {
      const double score = sorted.score(i);
      if (!on_grid && (values.empty() || values.back() < score)) {
        values.push_back(score);
      }
      while (reached < values.size() && values[reached] <= score) ++reached;
      const bool between = reached == 0 || values[reached - 1] < score;
      ranks[sorted.row(i)] =
          rank_of(static_cast<int>(reached)) + (between ? 1 : 0);
    }
  }

  [[nodiscard]] int size() const { return static_cast<int>(values.size()); }
  // Values count from 1, and those just beyond the ends stand for never.
  [[nodiscard]] int rank_of(int value) const {
    return on_grid ? 2 * value : value;
  }
  [[nodiscard]] double score_of(int value) const {
    if (value < 1 || value > size()) return kNaN;
    return values[static_cast<std::size_t>(value - 1)];
  }
};

// Cases in falling order of the last stage's score.
struct RankedCases {
  // Cases that follow one another, and share no rank of the last stage with
  // others. It is either short, or one tie.
  struct Batch {
    std::size_t first;
    std::size_t end;
  };

  std::vector<RankedStage> stages;
  std::vector<std::uint8_t> is_positive;
  std::vector<double> weights;  // None when every case counts once.
  std::vector<Batch> batches;

  explicit RankedCases(const StagedCases& cases) {
    SortedRows sorted;
    for (const StageScores& stage : cases.stages) {
      sorted = {};
      for (std::size_t row = 0; row < cases.size; ++row) {
        sorted.add(row, stage.scores[row]);
      }
      sorted.sort();
      stages.emplace_back(stage, sorted);
    }
    const auto in_order = [&sorted](const auto* values) {
      std::vector<std::decay_t<decltype(*values)>> ordered(sorted.size());
      for (std::size_t i = 0; i < ordered.size(); ++i) {
        ordered[i] = values[sorted.row(i)];
      }
      return ordered;
    };
    for (RankedStage& stage : stages)
      stage.ranks = in_order(stage.ranks.data());
    is_positive = in_order(cases.is_positive);
    if (cases.weights != nullptr) weights = in_order(cases.weights);

    const std::vector<int>& last = stages.back().ranks;
    const auto most = static_cast<std::size_t>(std::sqrt(cases.size));
    for (std::size_t first = 0, end = 0; first < last.size(); first = end) {
      while (end < last.size() && last[end] == last[first]) ++end;
      if (batches.empty() || end - batches.back().first > most) {
        batches.push_back({first, end});
      }
      batches.back().end = end;
    }
  }

  [[nodiscard]] std::size_t size() const { return is_positive.size(); }
  [[nodiscard]] Point weight(std::size_t row) const {
    const double own = weights.empty() ? 1 : weights[row];
    const double positive = own * is_positive[row];
    return {positive, own - positive};
  }
};

struct Cascade {
  RankedCases cases;
  Ledger ledger;
  std::vector<Target> pos;
  std::vector<Target> neg;  // Of the mirrored point.
  double abstention_price;
  Margin margin{};
};

// How good the best rule behind some gates is: first by the classes that it
// answers, then by the cost of a case.
struct Merit {
  int classes = -1;
  double cost = kInfinity;

  [[nodiscard]] bool beats(Merit other) const {
    if (classes != other.classes) return classes > other.classes;
    return cost < other.cost * (1 - kTolerance);
  }
};

// Weighs some gates of one stage, while the other stages keep theirs. One pass
// sums the cases by batch and by the bins that those gates make. A gate then
// needs single cases only from the few batches in which a target begins or
// ceases to hold.
class GateScales {
 public:
  // The `candidates` have fewer than 255 distinct ends between them.
  GateScales(const Cascade& cascade, const RankGates& gates, std::size_t stage,
             const RankGates& candidates)
      : cascade_(cascade), cases_(cascade.cases) {
    for (const RankGate gate : candidates) {
      edges_.insert(edges_.end(), {gate.low + 1, gate.high});
    }
    std::sort(edges_.begin(), edges_.end());
    edges_.erase(std::unique(edges_.begin(), edges_.end()), edges_.end());
    sort_out(gates, stage);
    const RankedStage& last = cases_.stages.back();
    for (int value = last.size(); last.on_grid && value > 0; --value) {
      last_grid_.push_back(last.rank_of(value));
    }
  }

  // Of one of the candidates.
  [[nodiscard]] Merit merit(RankGate gate) const {
    const Bins bins{edges_below(gate.low + 1), edges_below(gate.high)};
    const Point called_pos = called_pos_ +
                             sum(kReaching, {bins.to, edges_.size()}) +
                             sum(kLaterPos, bins);
    const Point called_neg =
        called_neg_ + sums_[at(kReaching, bins.from)] + sum(kLaterNeg, bins);
    const Curve curve = curve_of(bins, called_pos, called_neg);
    const Tally tally(curve.pos.ranking(), curve.neg.ranking(), false);
    const Run passed{tally.at_least(kInfinity), tally.at_most(-kInfinity)};
    const Tally other = tally.mirrored();
    const Run mirrored{tally.mirror(passed.last), tally.mirror(passed.first)};
    const Allowed cuts{allowed(tally, cascade_.pos, passed),
                       unmirror(tally, allowed(other, cascade_.neg, mirrored))};
    const Ledger& ledger = cascade_.ledger;
    const auto [upper, lower] =
        least_abstaining(tally, Grid(tally, last_grid_).narrow(cuts), ledger);
    if (upper < passed.first || passed.last < lower) return {};
    const double abstention =
        ledger.abstention(tally.point(upper), tally.point(lower)) +
        likely_loss(tally, cascade_.pos, {passed.first, upper}, ledger) +
        likely_loss(other, cascade_.neg, {mirrored.first, tally.mirror(lower)},
                    ledger.mirrored());
    const double paid =
        ledger.abstention({0, 0}, paid_ + sum(kLaterPaid, bins));
    return {(Tally::top() < upper ? 1 : 0) + (lower < tally.bottom() ? 1 : 0),
            paid + cascade_.abstention_price * abstention};
  }

 private:
  // The rows of the table of sums. Each batch then has one, for its cases that
  // would go on to the last stage.
  static constexpr std::size_t kReaching = 0;
  static constexpr std::size_t kLaterPos = 1;
  static constexpr std::size_t kLaterNeg = 2;
  static constexpr std::size_t kLaterPaid = 3;
  static constexpr std::size_t kBatches = 4;

  // A case's bin is the number of edges that its rank reaches. These are the
  // bins above `from`, up to `to`.
  struct Bins {
    std::size_t from;
    std::size_t to;
  };

  struct Column {
    std::vector<double> scores;
    std::vector<double> cumulative;

    void add(double score, double weight) {
      if (weight <= 0) return;
      cumulative.push_back(weight + (scores.empty() ? 0 : cumulative.back()));
      scores.push_back(score);
    }
    [[nodiscard]] Ranking ranking() const {
      return {scores.data(), cumulative.data(), scores.size()};
    }
  };

  struct Curve {
    Column pos;
    Column neg;

    void add(double score, Point weight) {
      pos.add(score, weight.tp);
      neg.add(score, weight.fp);
    }
  };

  [[nodiscard]] std::size_t edges_below(int rank) const {
    return static_cast<std::size_t>(
        std::lower_bound(edges_.begin(), edges_.end(), rank) - edges_.begin());
  }
  [[nodiscard]] std::size_t at(std::size_t row, std::size_t bin) const {
    return row * (edges_.size() + 1) + bin;
  }
  [[nodiscard]] Point sum(std::size_t row, Bins bins) const {
    return sums_[at(row, bins.to)] - sums_[at(row, bins.from)];
  }

  void sort_out(const RankGates& gates, std::size_t stage) {
    const std::vector<RankedStage>& stages = cases_.stages;
    const RankedStage& own = stages[stage];
    std::vector<std::uint8_t> bin_of(
        static_cast<std::size_t>(own.rank_of(own.size() + 1)) + 1);
    auto first = bin_of.begin();
    for (std::size_t bin = 0; bin <= edges_.size(); ++bin) {
      const auto end =
          bin < edges_.size() ? bin_of.begin() + edges_[bin] : bin_of.end();
      std::fill(std::exchange(first, end), end, static_cast<std::uint8_t>(bin));
    }
    sums_.assign(at(kBatches + cases_.batches.size(), 0), {0, 0});
    bins_.assign(cases_.size(), 0);
    const auto add = [](Point& total, Point more) { total = total + more; };
    for (std::size_t batch = 0; batch < cases_.batches.size(); ++batch) {
      for (std::size_t i = cases_.batches[batch].first;
           i < cases_.batches[batch].end; ++i) {
        const Point weight = cases_.weight(i);
        const Fate early = follow(i, gates, 0, stage);
        add(paid_, early.price * weight);
        if (early.side != 0) {
          add(early.side > 0 ? called_pos_ : called_neg_, weight);
          continue;
        }
        const std::uint8_t bin = bin_of[static_cast<std::size_t>(own.ranks[i])];
        const Fate later = follow(i, gates, stage + 1, gates.size());
        const std::size_t row = later.side == 0  ? kBatches + batch
                                : later.side > 0 ? kLaterPos
                                                 : kLaterNeg;
        add(sums_[at(kReaching, bin)], weight);
        add(sums_[at(kLaterPaid, bin)], later.price * weight);
        add(sums_[at(row, bin)], weight);
        if (later.side == 0) bins_[i] = bin;
      }
    }
    for (std::size_t row = 0; at(row, 0) < sums_.size(); ++row) {
      for (std::size_t bin = 0; bin < edges_.size(); ++bin) {
        add(sums_[at(row, bin + 1)], sums_[at(row, bin)]);
      }
    }
  }

  // The answer that a case gets, as 1 or -1 or else 0, and what it pays, from
  // one stage until it reaches another.
  struct Fate {
    int side;
    double price;
  };
  [[nodiscard]] Fate follow(std::size_t row, const RankGates& gates,
                            std::size_t from, std::size_t to) const {
    double price = cases_.stages[from].price;
    for (std::size_t stage = from; stage < to; ++stage) {
      const int rank = cases_.stages[stage].ranks[row];
      if (rank >= gates[stage].high) return {1, price};
      if (rank <= gates[stage].low) return {-1, price};
      price += cases_.stages[stage + 1].price;
    }
    return {0, price};
  }

  // What the early stages answer is a tie at each end. So is any batch within
  // which no zone can come to end.
  [[nodiscard]] Curve curve_of(Bins bins, Point called_pos,
                               Point called_neg) const {
    const RankedStage& last = cases_.stages.back();
    const Point total = cascade_.ledger.skew.total;
    const auto is_settled = [&](const std::vector<Target>& targets, Point from,
                                Point to) {
      if (targets.empty()) return true;
      // A zone is not allowed while it is empty.
      if (from.tp + from.fp <= kTolerance * (total.tp + total.fp)) return false;
      return holds(targets, {from.tp, to.fp}) ||
             !holds(targets, {to.tp, from.fp});
    };
    Curve curve;
    curve.add(kInfinity, called_pos);
    Point to = called_pos;
    for (std::size_t batch = 0; batch < cases_.batches.size(); ++batch) {
      const auto [first, end] = cases_.batches[batch];
      const Point weight = sum(kBatches + batch, bins);
      if (weight.tp + weight.fp == 0) continue;
      const Point from = std::exchange(to, to + weight);
      if (last.ranks[first] == last.ranks[end - 1] ||
          (!last.on_grid && is_settled(cascade_.pos, from, to) &&
           is_settled(cascade_.neg, mirror(to, total), mirror(from, total)))) {
        curve.add(last.ranks[first], weight);
        continue;
      }
      for (std::size_t i = first; i < end; ++i) {
        if (bins.from < bins_[i] && bins_[i] <= bins.to) {
          curve.add(last.ranks[i], cases_.weight(i));
        }
      }
    }
    curve.add(-kInfinity, called_neg);
    return curve;
  }

  [[nodiscard]] bool holds(const std::vector<Target>& targets,
                           Point point) const {
    point.fp = cascade_.margin.doubted(point.fp);
    return std::all_of(targets.begin(), targets.end(),
                       [point](const Target& meets) { return meets(point); });
  }

  // The cuts among the cases `passed` on at which all the targets hold.
  [[nodiscard]] Runs allowed(const Tally& tally,
                             const std::vector<Target>& targets,
                             Run passed) const {
    if (targets.empty()) return {};
    const auto inside = [&](Point at) { return holds(targets, at); };
    return intersection(runs_inside(tally, inside), {passed});
  }

  // The share of the cases that a zone can expect to lose, as no cut among the
  // last stage's may pass. Those are the `cuts`, and it ends at the last.
  [[nodiscard]] double likely_loss(const Tally& tally,
                                   const std::vector<Target>& targets, Run cuts,
                                   const Ledger& ledger) const {
    const Margin& margin = cascade_.margin;
    if (margin.deviate == 0 || cuts.last == Tally::top()) return 0;
    const auto lead = [&](Point zone) { return margin.lead(targets, zone); };
    const double best = lead(tally.point(best_cut(tally, cuts, lead, 0)));
    return margin.chance_of_failing(best) *
           ledger.abstention(tally.point(cuts.first), tally.point(cuts.last));
  }

  const Cascade& cascade_;
  const RankedCases& cases_;
  std::vector<int> edges_;
  std::vector<double> last_grid_;
  std::vector<Point> sums_;         // Each up to its bin.
  std::vector<std::uint8_t> bins_;  // 0 for a case that another gate stops.
  Point called_pos_{0, 0};          // These three are before the stage.
  Point called_neg_{0, 0};
  Point paid_{0, 0};
};

// Starts from the last stage alone, and improves one gate at a time until none
// can be. A gate is sought among evenly spaced ranks, and then among closer
// ones around the best. With two stages and few enough ranks, that is every
// pair.
class GateSearch {
 public:
  static constexpr int kFinestGrid = 64;

  // Both must outlive the search.
  GateSearch(const Cascade& cascade, const Workers& workers)
      : cascade_(cascade),
        stages_(cascade.cases.stages),
        workers_(workers.for_rows(cascade.cases.size())),
        caller_(workers) {
    for (std::size_t stage = 0; stage + 1 < stages_.size(); ++stage) {
      open_.push_back({0, stages_[stage].size() + 1});
    }
  }

  Gates best() {
    gates_ = open_;
    try_around(0, open_[0], 1, 0);
    std::size_t settled = 0;
    for (std::size_t turn = 0; settled < gates_.size(); ++turn) {
      settled = improve(turn % gates_.size()) ? 1 : settled + 1;
    }
    return as_scores(gates_);
  }

  // After best(): those gates, with each end moved out until it stops at most
  // this `share` of the weight that it did.
  [[nodiscard]] Gates narrowed(double share) const {
    RankGates gates;
    for (std::size_t stage = 0; stage < gates_.size(); ++stage) {
      gates.push_back(moved_out(stage, share));
    }
    return as_scores(gates);
  }

  // Of the best gates.
  [[nodiscard]] Merit merit() const { return merit_; }

 private:
  static constexpr int kCoarsestGrid = 16;
  static constexpr int kZoom = 3;
  static constexpr double kRowsAGrid = 2e7;

  // The search counts each stage's values.
  [[nodiscard]] RankGate as_ranks(RankGate gate, std::size_t stage) const {
    return {stages_[stage].rank_of(gate.low),
            stages_[stage].rank_of(gate.high)};
  }

  [[nodiscard]] Gates as_scores(const RankGates& gates) const {
    Gates found;
    for (std::size_t i = 0; i < gates.size(); ++i) {
      found.push_back({stages_[i].score_of(gates[i].low),
                       stages_[i].score_of(gates[i].high)});
    }
    return found;
  }

  [[nodiscard]] RankGate moved_out(std::size_t stage, double share) const {
    const RankedStage& own = stages_[stage];
    const RankGate open = open_[stage];
    std::vector<double> below(static_cast<std::size_t>(own.rank_of(open.high)) +
                              2);
    for (std::size_t row = 0; row < own.ranks.size(); ++row) {
      const Point weight = cascade_.cases.weight(row);
      below[static_cast<std::size_t>(own.ranks[row]) + 1] +=
          weight.tp + weight.fp;
    }
    std::partial_sum(below.begin(), below.end(), below.begin());
    const auto up_to = [&](int value) {
      return below[static_cast<std::size_t>(own.rank_of(value)) + 1];
    };
    const auto from = [&](int value) {
      return below.back() - below[static_cast<std::size_t>(own.rank_of(value))];
    };
    RankGate gate = gates_[stage];
    const double low = share * up_to(gate.low);
    const double high = share * from(gate.high);
    while (up_to(gate.low) > low) --gate.low;
    while (from(gate.high) > high) ++gate.high;
    return {up_to(gate.low) > 0 ? gate.low : open.low,
            from(gate.high) > 0 ? gate.high : open.high};
  }

  bool improve(std::size_t stage) {
    const Merit before = merit_;
    const int ranks = open_[stage].high - 1;
    const double affordable =
        std::sqrt(kRowsAGrid / static_cast<double>(cascade_.cases.size()));
    const int grid =
        std::clamp(static_cast<int>(affordable), kCoarsestGrid, kFinestGrid);
    int step = (ranks - 1) / grid + 1;
    try_around(stage, open_[stage], step, grid);
    while (step > 1) {
      step = (step - 1) / kZoom + 1;
      try_around(stage, gates_[stage], step, kZoom);
    }
    return merit_.beats(before);
  }

  // Of equally good gates it keeps the first, which passes the most on.
  void try_around(std::size_t stage, RankGate centre, int step, int reach) {
    const std::int64_t end = open_[stage].high;
    const int lows = cascade_.neg.empty() ? 0 : reach;
    const int highs = cascade_.pos.empty() ? 0 : reach;
    RankGates candidates;
    for (std::int64_t i = -lows; i <= lows; ++i) {
      for (std::int64_t j = -highs; j <= highs; ++j) {
        const std::int64_t low = centre.low + i * step;
        const std::int64_t high = centre.high - j * step;
        if (0 <= low && low < high && high <= end) {
          candidates.push_back({static_cast<int>(low), static_cast<int>(high)});
        }
      }
    }
    RankGates fixed = gates_;
    for (std::size_t i = 0; i < fixed.size(); ++i)
      fixed[i] = as_ranks(fixed[i], i);
    RankGates tried = candidates;
    for (RankGate& gate : tried) gate = as_ranks(gate, stage);
    caller_.poll();
    const GateScales scales(cascade_, fixed, stage, tried);
    std::vector<Merit> merits(tried.size());
    workers_.run(tried.size(), [&](Task task) {
      merits[task.index] = scales.merit(tried[task.index]);
    });
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      if (merits[i].beats(merit_)) {
        merit_ = merits[i];
        gates_[stage] = candidates[i];
      }
    }
  }

  const Cascade& cascade_;
  const std::vector<RankedStage>& stages_;
  Workers workers_;
  const Workers& caller_;
  RankGates open_;
  RankGates gates_;
  Merit merit_;
};

}  // namespace isoroc

#endif
