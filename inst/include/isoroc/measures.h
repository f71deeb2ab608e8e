// What is reported of a two-class rule. Each figure is a ratio of two weighted
// sums over its table of answers by classes.
#ifndef ISOROC_MEASURES_H
#define ISOROC_MEASURES_H

#include <isoroc/metric.h>
#include <isoroc/requirement.h>
#include <isoroc/stated.h>

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

namespace isoroc {

// The positives that are called positive, called negative and given no answer;
// then the negatives likewise.
using AnswerTable = std::array<double, 6>;

inline constexpr std::array<std::string_view, 6> kAnswerCells{"tp", "fn", "up",
                                                              "fp", "tn", "un"};

// How a figure mixes the classes: as they were counted, at the prevalence, by
// the cost of getting a case wrong, or not at all.
enum class Mix { kCounted, kPrevalence, kCost, kRates };

// What a case of each class stands for. With `within_classes`, a cell first
// becomes its share of its class.
struct ClassWeights {
  Point each{1, 1};
  bool within_classes = false;
};

inline ClassWeights mix_classes(Mix mix, const StatedConditions& stated) {
  if (mix == Mix::kCounted || mix == Mix::kRates) {
    return {{1, 1}, mix == Mix::kRates};
  }
  if (mix == Mix::kCost && stated.skew) return {{1, *stated.skew}, true};
  Point each{1, 1};
  if (stated.prevalence) each = {*stated.prevalence, 1 - *stated.prevalence};
  if (mix == Mix::kCost) {
    each = {each.tp * stated.cost_fn, each.fp * stated.cost_fp};
  }
  return {each, stated.prevalence.has_value()};
}

struct Measure {
  AnswerTable top{};
  AnswerTable bottom{};
  bool within_classes = false;

  // NaN if it is undefined, or if any count is.
  double operator()(const AnswerTable& counts) const {
    const double positives = counts[0] + counts[1] + counts[2];
    const double negatives = counts[3] + counts[4] + counts[5];
    double over = 0;
    double under = 0;
    for (std::size_t j = 0; j < counts.size(); ++j) {
      const double size = j < 3 ? positives : negatives;
      const double cases = within_classes ? counts[j] / size : counts[j];
      over += cases * top[j];
      under += cases * bottom[j];
    }
    return over / under;
  }
};

// `top` and `bottom` name its cells. If it is `priced`, those on top count by
// what they cost.
struct MeasureDefinition {
  std::string_view name;
  std::string_view top;
  std::string_view bottom;
  Mix mix;
  bool priced = false;
};

inline constexpr std::string_view kAllCells = "tp fn up fp tn un";

// In the order in which they are reported.
inline constexpr std::array<MeasureDefinition, 25> kMeasures{{
    {"precision_pos", "tp", "tp fp", Mix::kCost},
    {"precision_neg", "tn", "tn fn", Mix::kCost},
    {"sensitivity", "tp up", "tp up fn", Mix::kCounted},
    {"specificity", "tn un", "tn un fp", Mix::kCounted},
    {"accuracy", "tp tn", "tp tn fp fn", Mix::kCost},
    {"abstention", "up un", kAllCells, Mix::kPrevalence},
    {"cost_classified", "fp fn", "tp tn fp fn", Mix::kPrevalence, true},
    {"cost", kAllCells, kAllCells, Mix::kPrevalence, true},
    {"ppv", "tp", "tp fp", Mix::kPrevalence},
    {"npv", "tn", "tn fn", Mix::kPrevalence},
    {"upr", "up", "tp up fn", Mix::kCounted},
    {"unr", "un", "tn un fp", Mix::kCounted},
    {"likelihood_ratio_pos", "tp", "fp", Mix::kRates},
    {"likelihood_ratio_neg", "fn", "tn", Mix::kRates},
    {"likelihood_ratio_abstain", "up", "un", Mix::kRates},
    {"share_pos", "tp fp", kAllCells, Mix::kPrevalence},
    {"share_neg", "fn tn", kAllCells, Mix::kPrevalence},
    {"risk_pos", "tp", "tp fp", Mix::kPrevalence},
    {"risk_neg", "fn", "fn tn", Mix::kPrevalence},
    {"risk_abstain", "up", "up un", Mix::kPrevalence},
    {"observed_prevalence", "tp up fn", kAllCells, Mix::kCounted},
    {"sensitivity_classified", "tp", "tp fn", Mix::kCounted},
    {"sensitivity_worst_case", "tp", "tp up fn", Mix::kCounted},
    {"specificity_classified", "tn", "tn fp", Mix::kCounted},
    {"specificity_worst_case", "tn", "tn un fp", Mix::kCounted},
}};

// `prices` has what a case of each cell costs.
inline Measure measure_of(const MeasureDefinition& definition,
                          const StatedConditions& stated,
                          const AnswerTable& prices) {
  const auto [each, within_classes] = mix_classes(definition.mix, stated);
  Measure measure{{}, {}, within_classes};
  for (std::size_t j = 0; j < kAnswerCells.size(); ++j) {
    const auto weight_in = [j, weight = j < 3 ? each.tp : each.fp](
                               std::string_view cells) {
      return cells.find(kAnswerCells[j]) == std::string_view::npos ? 0 : weight;
    };
    measure.top[j] =
        weight_in(definition.top) * (definition.priced ? prices[j] : 1);
    measure.bottom[j] = weight_in(definition.bottom);
  }
  return measure;
}

// The metric of a target for one side. It is `plain` if it ignores the costs.
// Its constants are linear in the class totals, so each case adds its part.
inline Measure measure_of(MetricKind kind, double parameter, bool plain,
                          bool negative, const StatedConditions& stated) {
  Mix mix = plain ? Mix::kPrevalence : Mix::kCost;
  if (kind == MetricKind::kSpecificity) mix = Mix::kCounted;
  if (kind == MetricKind::kLikelihoodRatio) mix = Mix::kRates;
  const ClassWeights weights = mix_classes(mix, stated);
  const auto with_totals = [&](Point total) {
    const auto own_first = [negative](Point x) {
      return negative ? Point{x.fp, x.tp} : x;
    };
    return metric_of(kind, parameter,
                     {own_first(total), own_first(weights.each)});
  };
  const auto cells_of = [&](Linear Metric::*part) {
    const double positive = (with_totals({1, 0}).*part).constant;
    const double other = (with_totals({0, 1}).*part).constant;
    const Linear slopes = with_totals({1, 1}).*part;
    AnswerTable cells{positive, positive, positive, other, other, other};
    cells[negative ? 4 : 0] += slopes.per_tp;
    cells[negative ? 1 : 3] += slopes.per_fp;
    return cells;
  };
  Measure measure{cells_of(&Metric::numerator), cells_of(&Metric::denominator),
                  weights.within_classes};
  // metric.h has the negative likelihood ratio upside down.
  if (negative && mix == Mix::kRates) std::swap(measure.top, measure.bottom);
  return measure;
}

}  // namespace isoroc

#endif
