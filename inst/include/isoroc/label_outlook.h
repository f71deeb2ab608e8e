// What a labelling plan has to show: its zones, its forecasts, and the least
// budget with which it could work.
#ifndef ISOROC_LABEL_OUTLOOK_H
#define ISOROC_LABEL_OUTLOOK_H

#include <isoroc/label_curve.h>
#include <isoroc/label_draws.h>
#include <isoroc/label_plan.h>
#include <isoroc/label_state.h>
#include <isoroc/label_uniform.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace isoroc {

// The cases in the first so many `bands` from one end of the pool.
inline double zone_cases(const Pool& pool, bool negative, std::size_t bands) {
  double cases = 0;
  for (std::size_t k = 0; k < bands; ++k) {
    cases += pool[negative ? pool.size() - 1 - k : k].size;
  }
  return cases;
}

// The bands of each zone that all of a side's targets certify, from none on.
inline std::vector<std::size_t> certified_options(const LabelPlan& plan,
                                                  bool negative) {
  std::vector<std::size_t> options{0};
  for (std::size_t k = 0; k < plan.pool.size() && plan.has_side(negative);
       ++k) {
    const auto allows = [&](const PlanTrack& track) {
      return track.target.negative != negative || track.certified[k] == 1;
    };
    if (std::all_of(plan.tracks.begin(), plan.tracks.end(), allows)) {
      options.push_back(k + 1);
    }
  }
  return options;
}

// The bands of the two certified zones that answer most without overlapping. A
// pair that answers both classes comes before one that does not.
inline std::array<std::size_t, 2> certified_zones(const LabelPlan& plan) {
  const std::size_t size = plan.pool.size();
  const std::array options{certified_options(plan, false),
                           certified_options(plan, true)};
  std::vector<double> above{0};
  for (const PoolBand& band : plan.pool) {
    above.push_back(above.back() + band.size);
  }
  std::array<std::size_t, 2> best{0, 0};
  std::pair<bool, double> most{false, -above.back()};
  for (const std::size_t pos : options[0]) {
    const std::size_t neg = *(
        std::upper_bound(options[1].begin(), options[1].end(), size - pos) - 1);
    const std::pair<bool, double> worth{pos > 0 && neg > 0,
                                        above[pos] - above[size - neg]};
    if (worth > most) {
      most = worth;
      best = {pos, neg};
    }
  }
  return best;
}

// Rounded down to two digits.
inline double rough_count(double cases) {
  double unit = 1;
  while (cases >= 100 * unit) unit *= 10;
  return std::floor(cases / unit) * unit;
}

// Each pair is for the positive side and the negative one, in cases of the
// pool. Forecasts are rough, and have two digits unless that is less than
// `answered`.
struct PlanOutlook {
  std::array<std::size_t, 2> bands;
  std::array<double, 2> answered;
  std::array<double, 2> likely;
  std::array<double, 2> best;
  bool is_exhausted;  // More labels will not help.
};

inline PlanOutlook plan_outlook(const LabelPlan& plan) {
  const double size = pool_size(plan.pool);
  const auto bands = certified_zones(plan);
  const std::array answered{zone_cases(plan.pool, false, bands[0]),
                            zone_cases(plan.pool, true, bands[1])};
  // The two sides' gains must fit into what neither has answered.
  const auto forecast = [&](std::size_t PlanTrack::*zone) {
    std::array<double, 2> gains{plan.has_side(false) ? size : 0,
                                plan.has_side(true) ? size : 0};
    for (const PlanTrack& track : plan.tracks) {
      const std::size_t side = track.target.negative ? 1 : 0;
      const double cases = zone_cases(plan.pool, side == 1, track.*zone);
      gains[side] = std::clamp(cases - answered[side], 0.0, gains[side]);
    }
    const double room = size - answered[0] - answered[1];
    const double fit = std::min(room / std::max(gains[0] + gains[1], 1.0), 1.0);
    return std::array{answered[0] + std::floor(fit * gains[0]),
                      answered[1] + std::floor(fit * gains[1])};
  };
  const auto possible = forecast(&PlanTrack::possible);
  const bool is_near =
      possible[0] <= 1.01 * answered[0] && possible[1] <= 1.01 * answered[1];
  if (plan.used() == size || (is_near && plan.used() >= plan.pilot())) {
    return {bands, answered, answered, answered, true};
  }
  auto likely =
      plan.used() < plan.budget ? forecast(&PlanTrack::likely) : answered;
  auto best = forecast(&PlanTrack::best);
  for (std::size_t side = 0; side < 2; ++side) {
    best[side] = std::max(rough_count(best[side]), answered[side]);
    likely[side] =
        std::clamp(rough_count(likely[side]), answered[side], best[side]);
  }
  return {bands, answered, likely, best, false};
}

// Whether some target has to wait for the label that spends the budget.
inline bool certifies_at_end(const LabelPlan& plan) {
  return plan.is_uniform() && plan.used() < plan.budget &&
         std::any_of(
             plan.tracks.begin(), plan.tracks.end(),
             [&](const PlanTrack& x) { return !passes_early(plan, x.target); });
}

// Whether the labels suggest that the scores run the other way: the positives
// lie deeper than the negatives, by two standard errors of their AUC. Or the
// pilot has searched one end of the pool without finding its class.
inline bool seems_reversed(const LabelPlan& plan) {
  const PoolBand seen = pool_total(plan.pool);
  const double pairs = seen.positives * seen.negatives;
  if (pairs == 0) {
    return !plan.is_uniform() && plan.used() >= plan.pilot() &&
           !plan.has_side(seen.positives == 0) && seen.unknown < seen.drawn();
  }
  double above = 0;
  double ordered = 0;
  for (const PoolBand& band : plan.pool) {
    ordered += band.negatives * (above + band.positives / 2);
    above += band.positives;
  }
  const double error =
      std::sqrt((seen.positives + seen.negatives + 1) / (12 * pairs));
  return ordered / pairs < 0.5 - 2 * error;
}

namespace labelling {

// Whether a new plan's own rounds certify each precision, if the scores split
// the classes without an error, at this `prevalence`.
inline bool serves_flawless_pool(LabelPlan plan, double prevalence) {
  const std::vector<double> depths = band_depths(plan.pool);
  prepare_batch(plan);
  while (plan.round() > 0) {
    const double size = plan.is_uniform() ? plan.horizon() : plan.round();
    std::vector<Label> labels;
    for (const std::size_t band :
         draw_bands(plan, static_cast<std::size_t>(size))) {
      labels.push_back(depths[band] < prevalence ? Label::kPositive
                                                 : Label::kNegative);
    }
    add_batch(plan, labels);
  }
  return std::all_of(
      plan.tracks.begin(), plan.tracks.end(),
      [](const PlanTrack& x) { return x.target.rate || x.reach() > 0; });
}

}  // namespace labelling

// The least budget, to within 2%, that all but surely serves a new plan if the
// scores are flawless and the classes as common as suits the targets best. It
// is found by trial. A plan with an ample budget is spared that, and gets a
// lower bound. It is infinite if the pool is too small to speak for new cases.
inline double least_budget(LabelPlan plan) {
  constexpr std::uint64_t kTrials = 60;
  const double size = pool_size(plan.pool);
  std::array<double, 2> needs{0, 0};
  for (const PlanTrack& track : plan.tracks) {
    PlanTarget target = track.target;
    target.risk *= kClosingShare;
    double& need = needs[target.counts_negatives() ? 1 : 0];
    need = std::max(need, std::ceil(target.fewest_hits()));
  }
  const double labels = needs[0] + needs[1];
  if (plan.budget >= 3 * labels) return labels;
  const auto serves = [&] {
    for (plan.seed = 0; plan.seed < kTrials; ++plan.seed) {
      if (!labelling::serves_flawless_pool(plan, needs[0] / labels)) {
        return false;
      }
    }
    return true;
  };
  const double most = std::min(3 * labels, size);
  plan.budget = std::min(labels, size);
  while (!serves()) {
    if (plan.budget == most) {
      return most < size || !plan.for_new_cases ? most : HUGE_VAL;
    }
    plan.budget = std::min(std::ceil(1.02 * plan.budget), most);
  }
  return plan.for_new_cases && labels > size ? HUGE_VAL : plan.budget;
}

}  // namespace isoroc

#endif
