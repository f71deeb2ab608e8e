// Costs that differ by case. The hull gives each score's chance of being
// positive, and each case takes the answer of least expected cost.
#ifndef ISOROC_ROW_COSTS_H
#define ISOROC_ROW_COSTS_H

#include <isoroc/tally.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

// The chance that a case of each segment of the hull is positive. A segment of
// one class would make any amount safe, so it gets one case of the other class,
// which weighs `unit`; but the chances stay in their order. Both `share` and
// `unit` are parts of the population.
inline std::vector<double> segment_chances(const std::vector<Point>& hull,
                                           Point share, Point unit) {
  std::vector<double> chances;
  std::vector<Point> cases;
  for (std::size_t i = 1; i < hull.size(); ++i) {
    const Point step = hull[i] - hull[i - 1];
    cases.push_back({step.tp * share.tp, step.fp * share.fp});
    const Point own{step.tp > 0 ? cases.back().tp : unit.tp,
                    step.fp > 0 ? cases.back().fp : unit.fp};
    chances.push_back(own.tp / (own.tp + own.fp));
  }
  const std::size_t last = chances.size() - 1;
  if (last == 0) return chances;
  if (cases[0].fp == 0) chances[0] = std::max(chances[0], chances[1]);
  if (cases[last].tp == 0) {
    chances[last] = std::min(chances[last], chances[last - 1]);
  }
  return chances;
}

// A score's chance, in steps. Between two segments lies a gap without design
// scores, and the cuts stand in it as an ordinary rule's thresholds would.
struct ChanceSteps {
  std::vector<double> chances;  // From the highest scores down.
  std::vector<double> from;     // Where each but the last begins.
  std::vector<double> up_to;    // Where each but the first ends.

  // The step of each of a few scores. They are sought side by side, since each
  // search would wait on its own comparisons.
  void locate(const double* scores, std::size_t count,
              std::size_t* steps) const {
    std::fill_n(steps, count, 0);
    for (std::size_t size = chances.size(); size > 1; size -= size / 2) {
      const std::size_t half = size / 2;
      for (std::size_t i = 0; i < count; ++i) {
        // A product, since scores would defeat the prediction of a jump.
        const bool beyond = scores[i] < from[steps[i] + half - 1];
        steps[i] += half * static_cast<std::size_t>(beyond);
      }
    }
  }

  // For answering positive, and for answering negative.
  [[nodiscard]] std::array<double, 2> at(double score, std::size_t step) const {
    std::size_t other = step;
    if (step > 0 && score > up_to[step - 1]) --other;
    if (step < up_to.size() && score <= up_to[step]) ++other;
    return {chances[step], chances[other]};
  }
};

// Three comparisons of expected costs, each of which is linear in the chance p:
//
//   negative beats positive     if  p forms[0] <= forms[1],
//   positive beats abstaining   if  (1 - p) forms[2] <= forms[3],
//   negative beats abstaining   if  p forms[4] <= forms[5].
using CostForms = std::array<double, 6>;

// 1 for positive, 2 for negative and 3 for no answer.
inline int cheapest_answer(std::array<double, 2> chance,
                           const CostForms& forms) {
  const int positive = static_cast<int>(chance[0] * forms[0] > forms[1]) &
                       static_cast<int>((1 - chance[0]) * forms[2] <= forms[3]);
  const int negative = static_cast<int>(chance[1] * forms[4] <= forms[5]);
  return 3 - 2 * positive - (negative & ~positive);
}

// Each form is a constant, plus a slope for each column of the cases.
struct RowCosts {
  CostForms constant{};
  std::vector<CostForms> slopes;
  std::vector<const double*> columns;

  [[nodiscard]] CostForms of_row(std::size_t row) const {
    CostForms forms = constant;
    for (std::size_t j = 0; j < columns.size(); ++j) {
      for (std::size_t i = 0; i < forms.size(); ++i) {
        forms[i] += slopes[j][i] * columns[j][row];
      }
    }
    return forms;
  }
};

// The answer to each of `size` cases, or NaN for a missing score. `sign`
// orients the scores. If there are no `steps`, the scores are the chances.
inline void answer_rows(const double* scores, std::size_t size, double sign,
                        const ChanceSteps& steps, const RowCosts& costs,
                        double* answers) {
  constexpr std::size_t kBlock = 256;
  std::array<double, kBlock> own{};
  std::array<std::size_t, kBlock> places{};
  for (std::size_t start = 0; start < size; start += kBlock) {
    const std::size_t count = std::min(kBlock, size - start);
    for (std::size_t i = 0; i < count; ++i) own[i] = sign * scores[start + i];
    steps.locate(own.data(), count, places.data());
    for (std::size_t i = 0; i < count; ++i) {
      const std::array<double, 2> chance = steps.chances.empty()
                                               ? std::array{own[i], own[i]}
                                               : steps.at(own[i], places[i]);
      const int answer = cheapest_answer(chance, costs.of_row(start + i));
      answers[start + i] = std::isnan(own[i]) ? own[i] : answer;
    }
  }
}

}  // namespace isoroc

#endif
