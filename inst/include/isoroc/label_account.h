// The test of a labelling plan: the bets of betting.h, on cases that are drawn
// from a pool with unequal chances. The guarantee rests on this file and on the
// draws of label_plan.h. vignette("labelling") has the proof.
#ifndef ISOROC_LABEL_ACCOUNT_H
#define ISOROC_LABEL_ACCOUNT_H

#include <isoroc/betting.h>
#include <isoroc/label_curve.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

// A zone's errors are its cases of the other class. Its hits are its other
// cases, for a precision. For a `rate` they are the other class outside it.
struct PlanTarget {
  bool negative;
  bool rate;
  double value;
  double risk;
};

// A zone clears it if its surplus, (1 - value) hits - value errors - need, is
// at least 0.
struct PoolLine {
  double value;
  double need;

  [[nodiscard]] double surplus(double hits, double errors) const {
    return (1 - value) * hits - value * errors - need;
  }
};

// The line of a likelihood ratio against an error rate that is less by the
// share `cut`. Any bad threshold clears it by a chance of at most `risk`.
inline PoolLine stricter_line(double value, double cut, double risk) {
  const double hit = std::log1p(cut * (1 - value) / value);
  const double error = -std::log1p(-cut);
  return {error / (hit + error), -std::log(risk) / (hit + error)};
}

// The part of a target's risk that covers the step from a pool to new cases.
inline constexpr double kSourceShare = 0.15;

// The first lines serve small zones, where a line costs most.
inline std::vector<PoolLine> stricter_lines(double value, double risk) {
  return {stricter_line(value, 0.6, 0.2 * risk),
          stricter_line(value, 0.3, 0.5 * risk),
          stricter_line(value, 0.1, 0.25 * risk),
          stricter_line(value, 0.025, 0.05 * risk)};
}

struct Draw {
  std::size_t band;
  Label label;
};

// The pool as one target sees it: from its own end of the scores. Cut k has the
// bands up to k in its zone.
struct PoolSide {
  struct Band {
    double own;
    double other;
    double unknown;
    double left;
    double guess;  // The chance that a case that is left is of the other class.
  };

  PoolSide(const Pool& pool, const LabelCurve& curve, const PlanTarget& aim)
      : target(aim), bands(pool.size()), cases(pool.size()) {
    double total = 0;
    for (std::size_t k = 0; k < pool.size(); ++k) {
      const PoolBand& band = pool[place(k)];
      const double chance = curve.chance(place(k));
      bands[k] = {target.negative ? band.negatives : band.positives,
                  target.negative ? band.positives : band.negatives,
                  band.unknown, band.left(),
                  target.negative ? chance : 1 - chance};
      cases[k] = total += band.size;
    }
  }

  [[nodiscard]] std::size_t size() const { return bands.size(); }

  // Between the pool's order and this side's, either way.
  [[nodiscard]] std::size_t place(std::size_t k) const {
    return target.negative ? size() - 1 - k : k;
  }

  // What a case of the other class takes from the surplus inside the zone, and
  // what it adds outside.
  [[nodiscard]] double inner(PoolLine line) const {
    return target.rate ? line.value : 1;
  }
  [[nodiscard]] double outer(PoolLine line) const {
    return target.rate ? 1 - line.value : 0;
  }

  // Of each cut, if the cases that are left are as guessed, or at their
  // `worst`. An unknown label always counts at its worst.
  [[nodiscard]] std::vector<double> surpluses(PoolLine line,
                                              bool worst = false) const {
    const auto outside = [worst](const Band& band) {
      return band.other + (worst ? 0 : band.left * band.guess);
    };
    double others = 0;
    for (const Band& band : bands) others += outside(band);
    std::vector<double> result(size());
    double errors = 0;
    for (std::size_t k = 0; k < size(); ++k) {
      const Band& band = bands[k];
      errors +=
          band.other + band.unknown + band.left * (worst ? 1 : band.guess);
      others -= outside(band);
      result[k] =
          line.surplus(target.rate ? others : cases[k] - errors, errors);
    }
    return result;
  }

  PlanTarget target;
  std::vector<Band> bands;
  std::vector<double> cases;  // In each cut's zone.
};

// What the next draw can do to a cut's estimate, if each case that is left is
// drawn in proportion to its band's weight.
struct Exposure {
  double mass = 0;      // The weight of all those cases.
  double variance = 0;  // Per unit of mass, as is the next.
  double worst = 0;
  double zone_cases = 0;
  double zone_mass = 0;

  [[nodiscard]] ExcessRange range(double surplus) const {
    return {mass * worst - surplus, HUGE_VAL};
  }

  // Of one draw, were the cut just bad by cases of the worst kind.
  [[nodiscard]] double noise(double surplus) const {
    return mass * variance +
           std::max(surplus, 0.0) * std::max(range(surplus).loss, 0.0);
  }

  // About the share of the zone that so many more draws leave unlabelled.
  [[nodiscard]] double unseen_after(double draws) const {
    const double seen = draws * zone_mass / (std::max(zone_cases, 1.0) * mass);
    return std::max(1 - seen, 0.05);
  }
};

// `weights` are in the side's order, and all positive.
inline std::vector<Exposure> exposures(const PoolSide& side, PoolLine line,
                                       const std::vector<double>& weights) {
  const auto add = [&](Exposure& sum, std::size_t k, bool inside) {
    const PoolSide::Band& band = side.bands[k];
    if (band.left == 0) return;
    const double effect = inside ? side.inner(line) : side.outer(line);
    const double fall = effect * (inside ? 1 - band.guess : band.guess);
    sum.mass += band.left * weights[k];
    sum.variance += band.left * fall * (effect - fall) / weights[k];
    sum.worst = std::max(sum.worst, fall / weights[k]);
    sum.zone_cases += band.left;
  };
  std::vector<Exposure> result(side.size());
  Exposure outside;
  for (std::size_t k = side.size(); k-- > 0;) {
    result[k] = outside;
    add(outside, k, false);
  }
  Exposure zone;
  for (std::size_t k = 0; k < side.size(); ++k) {
    add(zone, k, true);
    result[k] = {outside.mass, result[k].variance + zone.variance,
                 std::max(result[k].worst, zone.worst), zone.zone_cases,
                 zone.mass};
  }
  return result;
}

// The share of the capital to stake so that it just reaches 1 in the end, if a
// bad cut would bring `events` more of the worst draws on average. It follows
// the most powerful test of that Poisson count.
inline double closing_stake(double capital, double events) {
  if (events > 30) {
    // A normal density at this quantile, by Tukey's lambda distribution.
    const double slope =
        std::pow(capital, -0.86) + std::pow(1 - capital, -0.86);
    return 1 / (0.687 * slope * capital * std::sqrt(events));
  }
  double before = 0;
  double term = std::exp(-events);
  double rest = capital;
  for (int count = 1; rest > term && count < 100; ++count) {
    rest -= term;
    before = term;
    term *= events / count;
  }
  return (before + rest * (1 - before / term)) / capital;
}

// Any stake from 0 to below 1 is valid. This one aims at the last of `horizon`
// draws, but is bolder for a cut that looks safe, which then passes early.
inline double plan_stake(double capital, const Exposure& exposure,
                         double surplus, double horizon) {
  constexpr double kGoal = 1.25;
  constexpr double kHaste = 0.97;
  constexpr double kBoldness = 0.4;
  const double loss = exposure.range(surplus).loss;
  const double noise = exposure.noise(surplus);
  // A cut that seems worse than just bad has more noise than one that is.
  const double spare = std::min(surplus, 0.0) * loss;
  const double events = std::max(noise + spare, 0.0) * horizon /
                        (exposure.unseen_after(horizon - 1) * loss * loss);
  const double closing = closing_stake(capital / kGoal, events);
  const double growing = surplus > 0 ? surplus * loss / noise : 0;
  return kHaste * std::clamp(std::max(closing, kBoldness * growing), 0.0, 1.0);
}

// A cut's capital after some draws, in their order. It stays at 1 once there.
// The draws' bands and the weights are in the side's order.
inline double settle_account(double capital, std::size_t cut, double surplus,
                             Exposure exposure, const PoolSide& side,
                             PoolLine line, const std::vector<double>& weights,
                             const std::vector<Draw>& draws, double horizon) {
  const Label own = side.target.negative ? Label::kNegative : Label::kPositive;
  for (const Draw draw : draws) {
    const double loss = exposure.range(surplus).loss;
    if (capital >= 1 || capital < 1e-9 || loss < 1e-9) break;
    const bool inside = draw.band <= cut;
    const bool other =
        draw.label != own && (inside || draw.label != Label::kUnknown);
    const double weight = weights[draw.band];
    const double guess = side.bands[draw.band].guess;
    const double effect = inside ? -side.inner(line) : side.outer(line);
    const double surprise = effect * (static_cast<double>(other) - guess);
    // Given the past, its mean is the cut's true surplus.
    const double excess = surplus + surprise * exposure.mass / weight;
    const double stake = plan_stake(capital, exposure, surplus, horizon);
    capital *= 1 + stake * excess / loss;

    surplus += surprise;
    horizon = std::max(horizon - 1, 1.0);
    exposure.mass -= weight;
    exposure.variance = std::max(
        exposure.variance - effect * effect * guess * (1 - guess) / weight,
        0.0);
    exposure.zone_cases -= inside ? 1 : 0;
    exposure.zone_mass -= inside ? weight : 0;
  }
  return capital;
}

}  // namespace isoroc

#endif
