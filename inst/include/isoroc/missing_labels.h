// Labels that are missing: whether they are so by chance alone, where their
// share steps along a score, and each row's chance of one under censoring.
#ifndef ISOROC_MISSING_LABELS_H
#define ISOROC_MISSING_LABELS_H

#include <isoroc/exact.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace isoroc {

struct LabelCount {
  double rows = 0;
  double labelled = 0;
};

// Cochran and Armitage's test on the ranks of some ordered groups, where its
// normal approximation holds.
inline bool labels_have_trend(const std::vector<LabelCount>& groups,
                              LabelCount all) {
  const double share = all.labelled / all.rows;
  double before = 0;
  double score = 0;
  double variance = 0;
  for (const auto [rows, labelled] : groups) {
    const double rank = (before + rows / 2) / all.rows - 0.5;
    before += rows;
    score += labelled * rank;
    variance += share * (1 - share) * rows * rank * rank;
  }
  return variance > 2 && std::abs(score) > std::max(3.72 * std::sqrt(variance),
                                                    0.04 * variance);
}

// Whether the share of labels clearly differs between some ordered groups. Each
// group, and each run of them from the first, is set against the rest by
// Fisher's exact test, and their ranks are tested for a trend. Chance alone
// trips it about once in 2,500. `at_most(x, white, black, draws)` is the
// hypergeometric distribution function.
template <typename Hypergeometric>
bool labels_are_uneven(const std::vector<LabelCount>& groups,
                       const Hypergeometric& at_most) {
  std::vector<LabelCount> parts = groups;
  LabelCount all;
  for (const LabelCount group : groups) {
    all = {all.rows + group.rows, all.labelled + group.labelled};
    parts.push_back(all);
  }
  const double lacking = all.rows - all.labelled;
  const auto differs = [&](LabelCount part) {
    const auto [rows, labelled] = part;
    const double p =
        std::min(at_most(labelled, all.labelled, lacking, rows),
                 at_most(rows - labelled, lacking, all.labelled, rows));
    const double ratio =
        labelled / rows * (all.rows - rows) / (all.labelled - labelled);
    // In a large sample, a difference can be certain and yet too small to
    // matter.
    return p < 1e-4 / static_cast<double>(parts.size()) &&
           std::abs(std::log(ratio)) > 0.02;
  };
  return std::any_of(parts.begin(), parts.end(), differs) ||
         labels_have_trend(groups, all);
}

// The edges between bins of some scores: the tenths, and the outer hundredths
// and twentieths. A row has so many `counts`, which may be null.
inline std::vector<double> percentile_edges(std::vector<double> scores,
                                            const double* counts) {
  std::vector<double> passed;
  if (counts != nullptr) {
    std::vector<std::pair<double, double>> rows(scores.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      rows[i] = {scores[i], counts[i]};
    }
    std::sort(rows.begin(), rows.end());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      scores[i] = rows[i].first;
      passed.push_back((i > 0 ? passed.back() : 0) + rows[i].second);
    }
  }
  std::vector<double> edges;
  auto from = scores.begin();
  for (const double share :
       {.01, .05, .1, .2, .3, .4, .5, .6, .7, .8, .9, .95, .99}) {
    auto at = scores.begin();
    if (counts == nullptr) {
      const double rank = std::ceil(share * static_cast<double>(scores.size()));
      at += static_cast<std::ptrdiff_t>(rank) - 1;
      std::nth_element(from, at, scores.end());
    } else {
      at += std::lower_bound(passed.begin(), passed.end(),
                             share * passed.back()) -
            passed.begin();
    }
    if (edges.empty() || edges.back() < *at) edges.push_back(*at);
    from = at;
  }
  return edges;
}

// Some rows in the rising order of a column's `values`.
struct RisingRows {
  const double* values;
  std::vector<std::size_t> rows;

  RisingRows(const double* column, std::vector<std::size_t> rising)
      : values(column), rows(std::move(rising)) {}
  RisingRows(const double* column, std::size_t size) : values(column) {
    std::vector<std::pair<double, std::size_t>> pairs(size);
    for (std::size_t i = 0; i < size; ++i) pairs[i] = {column[i], i};
    std::sort(pairs.begin(), pairs.end());
    rows.reserve(size);
    for (const auto& pair : pairs) rows.push_back(pair.second);
  }

  [[nodiscard]] bool ends_tie(std::size_t i) const {
    return i + 1 == rows.size() || values[rows[i]] < values[rows[i + 1]];
  }
};

// Between the rows whose `values` are at most `last`, and those above.
struct ColumnCut {
  const double* values;
  double last;

  [[nodiscard]] bool is_above(std::size_t row) const {
    return values[row] > last;
  }
};

// The clearest step in a model's residuals along one of some columns, unless
// chance could explain it. This is the score test of adding the step to the
// model. The model gives a row's `residual()`, its `variance()`, and its
// `basis()` for each of its `terms()`: orthonormal once they are divided by the
// root of that variance.
template <typename Model>
std::optional<ColumnCut> clearest_step(const std::vector<RisingRows>& columns,
                                       const Model& model) {
  // Chance alone passes this about once in 300 columns.
  double best = 16;
  std::optional<ColumnCut> step;
  for (const RisingRows& column : columns) {
    std::vector<double> explained(model.terms());
    double score = 0;
    double variance = 0;
    for (std::size_t i = 0; i < column.rows.size(); ++i) {
      const std::size_t row = column.rows[i];
      score += model.residual(row);
      variance += model.variance(row);
      double spread = variance;
      for (std::size_t term = 0; term < explained.size(); ++term) {
        explained[term] += model.basis(row, term);
        spread -= explained[term] * explained[term];
      }
      if (spread > 1 && column.ends_tie(i) && score * score / spread > best) {
        best = score * score / spread;
        step = ColumnCut{column.values, column.values[row]};
      }
    }
  }
  return step;
}

// A row's outcome was settled or `is_lost` at this `time`, which is infinite if
// it reached the horizon.
struct FollowUp {
  double time = 0;
  double weight = 0;
  bool is_lost = false;

  // At one time, events come before censoring.
  [[nodiscard]] std::pair<double, bool> turn() const { return {time, is_lost}; }
};

// A Kaplan-Meier curve of censoring in each stratum. Where one does not reach
// the horizon, its last rows are `extended`: taken to have got there.
class CensoringCurves {
 public:
  CensoringCurves(std::vector<FollowUp> rows,
                  const std::vector<std::size_t>& stratum)
      : rows_(std::move(rows)), turn_of_(rows_.size()) {
    std::vector<std::size_t> order(rows_.size());
    std::iota(order.begin(), order.end(), 0);
    const auto key = [&](std::size_t i) {
      return std::pair{stratum[i], rows_[i].turn()};
    };
    std::sort(order.begin(), order.end(),
              [&](std::size_t a, std::size_t b) { return key(a) < key(b); });
    for (std::size_t i = 0; i < order.size(); ++i) {
      const std::size_t row = order[i];
      if (i == 0 || key(order[i - 1]) < key(row)) {
        if (i > 0) turns_.back().is_last = stratum[order[i - 1]] < stratum[row];
        turns_.push_back({rows_[row].is_lost});
      }
      turn_of_[row] = turns_.size() - 1;
    }
    fit();
  }

  // A censored row might have weighed as much as one that reached the horizon.
  [[nodiscard]] double chance(std::size_t row) const {
    const Turn& turn = turns_[turn_of_[row]];
    return turn.is_lost ? turn.seen_last : turn.seen;
  }

  [[nodiscard]] bool is_extended(std::size_t row) const {
    const Turn& turn = turns_[turn_of_[row]];
    return turn.is_lost && turn.is_last;
  }

  // How much a unit of each row's weight moves the weighted total of the rows
  // that are `in_cell()`, by way of the chances.
  template <typename InCell>
  [[nodiscard]] std::vector<double> shift(const InCell& in_cell) const {
    std::vector<double> shifts = beyond([&](std::size_t row) {
      return in_cell(row) ? rows_[row].weight / chance(row) : 0;
    });
    double expected = 0;
    for (std::size_t k = 0; k < turns_.size(); ++k) {
      const Turn& turn = turns_[k];
      const double later = shifts[k] / turn.left;
      expected += turn.hazard * later;
      shifts[k] = (turn.is_lost ? later : 0) - expected;
      if (turn.is_last) expected = 0;
    }
    std::vector<double> by_row;
    by_row.reserve(rows_.size());
    for (const std::size_t k : turn_of_) by_row.push_back(shifts[k]);
    return by_row;
  }

 private:
  // The rows of a stratum that leave together. So much weight is `left` after
  // them, and they are `seen` with this chance.
  struct Turn {
    bool is_lost;
    bool is_last = true;
    double left = 0;
    double hazard = 0;
    double seen = 1;
    double seen_last = 1;
  };

  template <typename Value>
  [[nodiscard]] std::vector<double> totals(const Value& value) const {
    std::vector<double> sums(turns_.size());
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      sums[turn_of_[row]] += value(row);
    }
    return sums;
  }

  // For each turn, the total over the later ones of its stratum.
  template <typename Value>
  [[nodiscard]] std::vector<double> beyond(const Value& value) const {
    std::vector<double> sums = totals(value);
    double later = 0;
    for (std::size_t k = turns_.size(); k-- > 0;) {
      if (turns_[k].is_last) later = 0;
      later += std::exchange(sums[k], later);
    }
    return sums;
  }

  void fit() {
    const auto weight = [this](std::size_t row) { return rows_[row].weight; };
    const std::vector<double> own = totals(weight);
    const std::vector<double> left = beyond(weight);
    double seen = 1;
    for (std::size_t k = 0; k < turns_.size(); ++k) {
      Turn& turn = turns_[k];
      const double lost = turn.is_lost && !turn.is_last ? own[k] : 0;
      turn.left = std::max(left[k], std::numeric_limits<double>::min());
      turn.hazard = lost / (lost + turn.left);
      turn.seen = seen;
      seen = turn.is_last ? 1 : seen * (turn.left / (lost + turn.left));
    }
    for (std::size_t k = turns_.size(); k-- > 0;) {
      Turn& turn = turns_[k];
      turn.seen_last = turn.is_last ? turn.seen : turns_[k + 1].seen_last;
    }
  }

  std::vector<FollowUp> rows_;
  std::vector<std::size_t> turn_of_;
  std::vector<Turn> turns_;
};

// Bins of the scores, within which censoring may be taken to say nothing about
// the outcome. A bin is cut where its share of censored rows steps, and
// otherwise halved along each score in turn while both halves are ample.
class FollowUpBins {
 public:
  FollowUpBins(const std::vector<FollowUp>& rows,
               const std::vector<RisingRows>& scores)
      : rows_(rows), bins_(rows.size()) {
    Part all;
    for (const FollowUp& row : rows) all.add(row);
    least_ = std::pow(all.weight, 2.0 / 3) / 2;
    if (all.last.second) {
      short_rows_ = rows.size();
    } else if (!scores.empty()) {
      divide(scores, 0);
    }
  }

  [[nodiscard]] const std::vector<std::size_t>& bins() const { return bins_; }

  // The number of rows of like scores whose follow-up clearly ends before the
  // horizon. If there are any, the bins are of no use.
  [[nodiscard]] std::size_t short_rows() const { return short_rows_; }

 private:
  struct Part {
    std::size_t rows = 0;
    double weight = 0;
    double lost = 0;
    double at_horizon = 0;
    std::pair<double, bool> last{-kInfinity, false};

    void add(const FollowUp& row) {
      ++rows;
      weight += row.weight;
      if (row.is_lost) lost += row.weight;
      if (row.time == kInfinity) at_horizon += row.weight;
      last = std::max(last, row.turn());
    }
  };

  // One `share` of the whole `weight` is lost, whatever the scores.
  struct EvenLoss {
    const std::vector<FollowUp>& rows;
    double share;
    double weight;

    [[nodiscard]] static std::size_t terms() { return 1; }
    [[nodiscard]] double residual(std::size_t i) const {
      return rows[i].weight * ((rows[i].is_lost ? 1 : 0) - share);
    }
    [[nodiscard]] double variance(std::size_t i) const {
      return rows[i].weight * share * (1 - share);
    }
    [[nodiscard]] double basis(std::size_t i, std::size_t /*term*/) const {
      return variance(i) / std::sqrt(weight * share * (1 - share));
    }
  };

  [[nodiscard]] std::vector<Part> sides(const RisingRows& own,
                                        ColumnCut cut) const {
    std::vector<Part> parts(2);
    for (const std::size_t row : own.rows) {
      parts[cut.is_above(row) ? 1 : 0].add(rows_[row]);
    }
    return parts;
  }

  // Where nearly all cases have the event early, the few others may all be
  // censored, as may a short run by chance. Then we neither refuse nor cut.
  std::optional<ColumnCut> step_in(const std::vector<RisingRows>& scores,
                                   const Part& whole) {
    const std::optional<ColumnCut> step = clearest_step(
        scores, EvenLoss{rows_, whole.lost / whole.weight, whole.weight});
    if (!step) return std::nullopt;
    bool is_short = false;
    for (const Part& part : sides(scores.front(), *step)) {
      if (!part.last.second) continue;
      is_short = true;
      if (short_rows_ == 0 && part.lost > std::max(20.0, part.weight / 4)) {
        short_rows_ = part.rows;
      }
    }
    return is_short ? std::nullopt : step;
  }

  // As near to a half as ties allow.
  [[nodiscard]] std::optional<ColumnCut> halve(const RisingRows& score,
                                               double weight) const {
    ColumnCut cut{score.values, kInfinity};
    double below = 0;
    double nearest = kInfinity;
    for (std::size_t i = 0; i < score.rows.size(); ++i) {
      below += rows_[score.rows[i]].weight;
      if (score.ends_tie(i) && std::abs(below - weight / 2) < nearest) {
        nearest = std::abs(below - weight / 2);
        cut.last = score.values[score.rows[i]];
      }
    }
    for (const Part& part : sides(score, cut)) {
      if (part.weight < least_ || part.at_horizon < 10) return std::nullopt;
    }
    return cut;
  }

  void divide(const std::vector<RisingRows>& scores, std::size_t depth) {
    Part whole;
    for (const std::size_t row : scores.front().rows) whole.add(rows_[row]);
    std::optional<ColumnCut> cut = step_in(scores, whole);
    if (short_rows_ > 0) return;
    if (!cut) cut = halve(scores[depth % scores.size()], whole.weight);
    if (!cut) {
      for (const std::size_t row : scores.front().rows) bins_[row] = count_;
      ++count_;
      return;
    }
    for (const bool above : {false, true}) {
      std::vector<RisingRows> side;
      for (const RisingRows& score : scores) {
        side.emplace_back(score.values, std::vector<std::size_t>());
        for (const std::size_t row : score.rows) {
          if (cut->is_above(row) == above) side.back().rows.push_back(row);
        }
      }
      divide(side, depth + 1);
    }
  }

  const std::vector<FollowUp>& rows_;
  std::vector<std::size_t> bins_;
  double least_ = 0;
  std::size_t count_ = 0;
  std::size_t short_rows_ = 0;
};

}  // namespace isoroc

#endif
