// A cascade as one score.
//
// Once the early stages are fixed, the cases that they call positive come
// first, those that they call negative last, and the last stage's score orders
// the rest. The two-class solver does what is left, and its two thresholds are
// then shared out among the stages.
#ifndef ISOROC_PATHWAY_H
#define ISOROC_PATHWAY_H

#include <isoroc/exact.h>
#include <isoroc/radix_sort.h>
#include <isoroc/reliable.h>
#include <isoroc/workers.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <vector>

namespace isoroc {

struct StageScores {
  const double* scores;  // Oriented.
  double price = 0;
  std::vector<double> grid{};  // As Grid takes it.
  double levels = 0;           // How many, if the score is ordinal.
};

struct StagedCases {
  std::vector<StageScores> stages;
  const std::uint8_t* is_positive;
  const double* weights;  // Null when every case counts once.
  std::size_t size;

  [[nodiscard]] double weight(std::size_t row) const {
    return weights == nullptr ? 1 : weights[row];
  }
};

inline bool are_whole(const double* first, const double* last) {
  return std::all_of(first, last, [](double x) { return x == std::floor(x); });
}

// An early stage calls the scores from `high` up positive and those from `low`
// down negative, and passes the others on. NaN stands for never.
struct Gate {
  double low = kNaN;
  double high = kNaN;

  [[nodiscard]] bool passes(double score) const {
    return !(score >= high) && !(score <= low);
  }
};
using Gates = std::vector<Gate>;

// A stage that passes nothing on. Its score orders all the cases that reach it.
inline constexpr Gate kClosedGate{kNaN, -kInfinity};

// Some rows, in falling order of their scores.
class SortedRows {
 public:
  void add(std::size_t row, double score) {
    rows_.push_back(static_cast<double>(row));
    scores_.push_back(score + 0.0);
  }
  void sort() {
    const StopFlag never{false};
    RadixSorter<true>().sort({scores_.data(), rows_.data()}, size(), never);
  }
  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  [[nodiscard]] double score(std::size_t i) const { return scores_[i]; }
  [[nodiscard]] std::size_t row(std::size_t i) const {
    return static_cast<std::size_t>(rows_[i]);
  }

 private:
  std::vector<double> scores_;
  std::vector<double> rows_;  // The sorter moves them as it would weights.
};

// Where cases stand in the pathway's score: by their `block`, and within that
// by the `score` of the stage that they end at. The last stage is block 0, the
// one before it has blocks 1 and -1, and so on.
struct Place {
  int block;
  double score;
};

inline bool operator<(Place a, Place b) {
  return a.block != b.block ? a.block < b.block : a.score < b.score;
}

struct Pathway {
  std::vector<Place> places;  // Those that have a case, rising.
  std::vector<double> ranks;  // Of each case's place, from 1.
  Point paid{0, 0};           // By each class, for the stages that it reaches.
};

inline Pathway pathway_of(const StagedCases& cases, const Gates& gates) {
  const std::size_t early = gates.size();
  std::vector<SortedRows> blocks(2 * early + 1);
  Pathway pathway{{}, std::vector<double>(cases.size)};
  for (std::size_t row = 0; row < cases.size; ++row) {
    std::size_t stage = 0;
    double price = cases.stages[0].price;
    while (stage < early &&
           gates[stage].passes(cases.stages[stage].scores[row])) {
      price += cases.stages[++stage].price;
    }
    (cases.is_positive[row] != 0 ? pathway.paid.tp : pathway.paid.fp) +=
        price * cases.weight(row);
    const double score = cases.stages[stage].scores[row];
    const bool high = stage < early && score >= gates[stage].high;
    blocks[high ? 2 * early - stage : stage].add(row, score);
  }
  pathway.places.reserve(cases.size);
  int block = -static_cast<int>(early);
  for (SortedRows& rows : blocks) {
    rows.sort();
    for (std::size_t i = rows.size(); i-- > 0;) {
      if (i + 1 == rows.size() || rows.score(i) != rows.score(i + 1)) {
        pathway.places.push_back({block, rows.score(i)});
      }
      pathway.ranks[rows.row(i)] = static_cast<double>(pathway.places.size());
    }
    ++block;
  }
  return pathway;
}

// The thresholds that the stages' grids allow, as a grid for the ranks of the
// places. One that lies between two places is half way between their ranks.
inline std::vector<double> pathway_grid(const std::vector<StageScores>& stages,
                                        const std::vector<Place>& places) {
  const auto is_free = [](const StageScores& x) { return x.grid.empty(); };
  if (std::all_of(stages.begin(), stages.end(), is_free)) return {};
  std::vector<double> points{0};
  const auto add = [&points](double point) {
    if (points.back() < point) points.push_back(point);
  };
  for (std::size_t first = 0, end = 0; first < places.size(); first = end) {
    const int block = places[first].block;
    while (end < places.size() && places[end].block == block) ++end;
    const std::vector<double>& grid =
        stages[stages.size() - 1 - static_cast<std::size_t>(std::abs(block))]
            .grid;
    std::size_t next = first;
    for (auto point = grid.rbegin(); point != grid.rend(); ++point) {
      while (next < end && places[next].score < *point) ++next;
      const bool on_place = next < end && places[next].score == *point;
      add(static_cast<double>(next) + (on_place ? 1 : 0.5));
    }
    while (grid.empty() && next < end) add(static_cast<double>(++next));
  }
  add(static_cast<double>(places.size() + 1));
  std::reverse(points.begin(), points.end());
  return points;
}

// Points of the pathway's ROC curve in other cases, enough to choose a start.
// Their thresholds are on the ranks of the `places`, as a grid's are. Which
// points they are depends on the `other` cases alone. Tests that began among an
// early stage's cases would have to pass the worst of those, so each side's
// early answers are one tie, at their inner edge.
struct OtherCurve {
  std::vector<double> thresholds;
  std::vector<Point> points;
};

inline OtherCurve curve_among(const std::vector<Place>& places,
                              const StagedCases& other, const Gates& gates) {
  constexpr std::size_t kMostPoints = 1000;
  const Pathway own = pathway_of(other, gates);
  std::vector<Point> weights(own.places.size(), {0, 0});
  for (std::size_t row = 0; row < other.size; ++row) {
    Point& weight = weights[static_cast<std::size_t>(own.ranks[row]) - 1];
    (other.is_positive[row] != 0 ? weight.tp : weight.fp) += other.weight(row);
  }
  const auto is_marked = [&own](std::size_t i) {
    const std::vector<Place>& all = own.places;
    if (all[i].block > 0) return i == 0 || all[i - 1].block <= 0;
    if (all[i].block < 0) return i + 1 == all.size() || all[i + 1].block >= 0;
    return i % (all.size() / kMostPoints + 1) == 0;
  };
  OtherCurve curve;
  Point above{0, 0};
  for (std::size_t i = weights.size(); i-- > 0;) {
    above = above + weights[i];
    if (!is_marked(i)) continue;
    const auto [from, to] =
        std::equal_range(places.begin(), places.end(), own.places[i]);
    curve.thresholds.push_back(static_cast<double>(from - places.begin()) +
                               (from == to ? 0.5 : 1));
    curve.points.push_back(above);
  }
  curve.points.back() = above;
  return curve;
}

// A stage's two thresholds, and whether it passes on what its gate does.
struct StageRule {
  double pos = kNaN;
  double neg = kNaN;
  bool passes = false;
};

namespace detail {

// Each stage's threshold for a zone that ends at `place`. A stage keeps its
// gate unless the cut falls among its own cases, or before them. `side` is 1
// for the positive zone and -1 for the negative one.
inline std::vector<double> side_thresholds(const std::vector<Place>& places,
                                           double rank, int side,
                                           const Gates& gates) {
  std::vector<double> thresholds(gates.size() + 1, kNaN);
  if (std::isnan(rank)) return thresholds;
  const auto index = static_cast<std::size_t>(rank) - 1;
  const Place place = places[index];
  const std::size_t stage =
      gates.size() - static_cast<std::size_t>(std::abs(place.block));
  for (std::size_t i = 0; i <= stage && i < gates.size(); ++i) {
    thresholds[i] = side > 0 ? gates[i].high : gates[i].low;
  }
  // Below the first place, the index wraps around.
  const std::size_t next = side > 0 ? index - 1 : index + 1;
  const bool is_whole =
      side * place.block > 0 && thresholds[stage] != -side * kInfinity &&
      (next >= places.size() || places[next].block != place.block);
  if (!is_whole) thresholds[stage] = place.score;
  return thresholds;
}

}  // namespace detail

// Each stage's part of a rule with these `thresholds` on the ranks, or NaN.
inline std::vector<StageRule> stages_at(const std::vector<Place>& places,
                                        Pair<double> thresholds,
                                        const Gates& gates) {
  const double upper = std::ceil(thresholds.upper);
  const double lower = thresholds.lower == thresholds.upper
                           ? upper
                           : std::floor(thresholds.lower);
  const auto pos = detail::side_thresholds(places, upper, 1, gates);
  const auto neg = detail::side_thresholds(places, lower, -1, gates);
  std::vector<StageRule> stages(pos.size());
  for (std::size_t i = 0; i < stages.size(); ++i) {
    stages[i] = {pos[i], neg[i] > pos[i] ? pos[i] : neg[i]};
    if (!std::isnan(pos[i]) || !std::isnan(neg[i])) {
      for (std::size_t before = 0; before < i; ++before) {
        stages[before].passes = true;
      }
    }
    // A threshold beyond the opposite gate leaves nothing to pass on.
    if (i < gates.size() &&
        (pos[i] <= gates[i].low || stages[i].neg >= gates[i].high)) {
      break;
    }
  }
  return stages;
}

}  // namespace isoroc

#endif
