// A smoother copy of a few cases, on which to choose a cascade's gates.
//
// A gate turns on the handful of cases that two stages disagree about. So each
// case becomes many: it is drawn towards its class's mean, and takes a little
// of some other cases of that class. That keeps the class's spread and the
// stages' correlations, and fills in the tails. It is done on ranks, and every
// new score is one of the old ones. No proof depends on it.
#ifndef ISOROC_SMOOTHED_CASES_H
#define ISOROC_SMOOTHED_CASES_H

#include <isoroc/pathway.h>
#include <isoroc/random.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace isoroc {

// A stage's scores, each placed at the quantile of its rank in Tukey's lambda
// distribution: nearly the normal one, with shorter tails. A tie has one place,
// which few cases leave, so a coarse score stays much as it is.
class RankScale {
 public:
  RankScale(const StagedCases& cases, std::size_t stage) : of_row_(cases.size) {
    SortedRows sorted;
    double total = 0;
    for (std::size_t row = 0; row < cases.size; ++row) {
      sorted.add(row, cases.stages[stage].scores[row]);
      total += cases.weight(row);
    }
    sorted.sort();
    double above = 0;
    for (std::size_t first = 0, end = 0; first < sorted.size(); first = end) {
      double tied = 0;
      for (; end < sorted.size() && sorted.score(end) == sorted.score(first);
           ++end) {
        tied += cases.weight(sorted.row(end));
      }
      const double tail = std::min((above + tied / 2) / total, 1.0);
      above += tied;
      scores_.push_back(sorted.score(first));
      places_.push_back(std::pow(1 - tail, kLambda) - std::pow(tail, kLambda));
      for (std::size_t i = first; i < end; ++i) {
        of_row_[sorted.row(i)] = places_.back();
      }
    }
  }

  [[nodiscard]] double place(std::size_t row) const { return of_row_[row]; }

  [[nodiscard]] double score_nearest(double place) const {
    auto below = std::lower_bound(places_.begin(), places_.end() - 1, place,
                                  std::greater<>());
    if (below != places_.begin() && *(below - 1) - place < place - *below) {
      --below;
    }
    return scores_[static_cast<std::size_t>(below - places_.begin())];
  }

 private:
  static constexpr double kLambda = 0.25;

  std::vector<double> scores_;  // The distinct ones, falling.
  std::vector<double> places_;
  std::vector<double> of_row_;
};

// Each class keeps its total weight. The order of the rows does not matter.
class SmoothedCases {
 public:
  // A weight of 1 is `worth` that many independent cases.
  SmoothedCases(const StagedCases& cases, double worth)
      : stages_(cases.stages), scores_(stages_.size()) {
    std::vector<RankScale> scales;
    scales.reserve(stages_.size());
    for (std::size_t i = 0; i < stages_.size(); ++i) {
      scales.emplace_back(cases, i);
    }
    add_class(cases, scales, 0, worth);
    add_class(cases, scales, 1, worth);
  }

  [[nodiscard]] StagedCases view() const {
    StagedCases cases{stages_, is_positive_.data(), weights_.data(),
                      weights_.size()};
    for (std::size_t i = 0; i < stages_.size(); ++i) {
      cases.stages[i].scores = scores_[i].data();
    }
    return cases;
  }

 private:
  static constexpr double kLeastRows = 2000;  // Of a class, afterwards.
  static constexpr double kCasesAtHalf = 40;

  static std::vector<std::size_t> rows_of(const StagedCases& cases,
                                          std::uint8_t own) {
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < cases.size; ++row) {
      if (cases.is_positive[row] == own && cases.weight(row) > 0) {
        rows.push_back(row);
      }
    }
    std::sort(rows.begin(), rows.end(), [&](std::size_t a, std::size_t b) {
      for (const StageScores& stage : cases.stages) {
        if (stage.scores[a] != stage.scores[b]) {
          return stage.scores[a] < stage.scores[b];
        }
      }
      return cases.weight(a) < cases.weight(b);
    });
    return rows;
  }

  void add_class(const StagedCases& cases, const std::vector<RankScale>& scales,
                 std::uint8_t own, double worth) {
    const std::vector<std::size_t> rows = rows_of(cases, own);
    if (rows.empty()) return;
    std::vector<double> running;
    std::vector<double> means(scales.size());
    double total = 0;
    for (const std::size_t row : rows) {
      running.push_back(total += cases.weight(row));
      for (std::size_t i = 0; i < scales.size(); ++i) {
        means[i] += cases.weight(row) * scales[i].place(row);
      }
    }
    for (double& mean : means) mean /= total;

    // The share of the variance that comes from other cases. It vanishes as the
    // class grows, and with it the bias.
    const double borrowed = kCasesAtHalf / (kCasesAtHalf + worth * total);
    const double kept = std::sqrt(1 - borrowed);
    const double taken = std::sqrt(borrowed / 4);
    Random random(0, own);
    const auto any_row = [&] {
      const auto at = std::lower_bound(running.begin(), running.end() - 1,
                                       random.uniform() * total);
      return rows[static_cast<std::size_t>(at - running.begin())];
    };
    const auto copies = static_cast<int>(
        std::ceil(kLeastRows / static_cast<double>(rows.size())));
    for (const std::size_t row : rows) {
      for (int copy = 0; copy < copies; ++copy) {
        const std::array others{any_row(), any_row(), any_row(), any_row()};
        for (std::size_t i = 0; i < scales.size(); ++i) {
          const RankScale& scale = scales[i];
          const double noise = scale.place(others[0]) - scale.place(others[1]) +
                               scale.place(others[2]) - scale.place(others[3]);
          scores_[i].push_back(scale.score_nearest(
              means[i] + kept * (scale.place(row) - means[i]) + taken * noise));
        }
        is_positive_.push_back(own);
        weights_.push_back(cases.weight(row) / copies);
      }
    }
  }

  std::vector<StageScores> stages_;
  std::vector<std::vector<double>> scores_;
  std::vector<std::uint8_t> is_positive_;
  std::vector<double> weights_;
};

}  // namespace isoroc

#endif
