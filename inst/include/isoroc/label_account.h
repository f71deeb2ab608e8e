// The test of a labelling plan: the bets of betting.h, on cases that are drawn
// from a pool with unequal chances. The guarantee rests on this file and on the
// draws of label_draws.h. vignette("labelling") has the proof.
#ifndef ISOROC_LABEL_ACCOUNT_H
#define ISOROC_LABEL_ACCOUNT_H

#include <isoroc/betting.h>
#include <isoroc/label_curve.h>
#include <isoroc/label_source.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace isoroc {

// A zone's errors are its cases of the other class. Its hits are its other
// cases, for a precision. For a `rate` they are the other class outside it.
struct PlanTarget {
  bool negative;
  bool rate;
  double value;
  double risk;

  // Whether its hits are negative cases.
  [[nodiscard]] bool counts_negatives() const { return negative != rate; }

  // The hits that a single test needs if it finds no error.
  [[nodiscard]] double fewest_hits() const {
    return std::log(risk) / std::log(value);
  }
};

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

  // Each cut gets the line that suits bets on so many `labels`.
  PoolSide(const Pool& pool, const LabelCurve& curve, const PlanTarget& aim,
           const PoolTerms& terms, double labels)
      : target(aim),
        bands(pool.size()),
        cases(pool.size()),
        allowance(terms.allowance) {
    double total = 0;
    double others = 1;
    for (std::size_t k = 0; k < pool.size(); ++k) {
      const PoolBand& band = pool[place(k)];
      const double chance = curve.chance(place(k));
      bands[k] = {target.negative ? band.negatives : band.positives,
                  target.negative ? band.positives : band.negatives,
                  band.unknown, band.left(),
                  target.negative ? chance : 1 - chance};
      cases[k] = total += band.size;
      others += bands[k].other + bands[k].left * bands[k].guess;
    }
    // About what an account stakes in all, times its zone's cases.
    const double stakes =
        1.7 * std::sqrt(labels / (aim.value * (1 - aim.value)));
    lines.reserve(size());
    for (const double zone : cases) {
      lines.push_back(
          aim.rate
              ? easiest_line(terms, others, stakes / std::sqrt(others * total))
              : easiest_line(terms, zone, stakes / std::max(zone, 1.0)));
    }
  }

  [[nodiscard]] std::size_t size() const { return bands.size(); }

  // Between the pool's order and this side's, either way.
  [[nodiscard]] std::size_t place(std::size_t k) const {
    return target.negative ? size() - 1 - k : k;
  }

  // What a case of the other class takes from the surplus inside the zone, and
  // what it adds outside. All cuts of a rate have the same line.
  [[nodiscard]] double inner() const {
    return target.rate ? lines[0].value : 1;
  }
  [[nodiscard]] double outer() const {
    return target.rate ? 1 - lines[0].value : 0;
  }

  // Of each cut, with its relief and the cases that are left as guessed, or at
  // the `worst`: without either. An unknown label always counts at its worst.
  [[nodiscard]] std::vector<double> surpluses(bool worst = false) const {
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
          lines[k].surplus(target.rate ? others : cases[k] - errors, errors) +
          (worst ? 0 : lines[k].relief);
    }
    return result;
  }

  PlanTarget target;
  std::vector<Band> bands;
  std::vector<double> cases;  // In each cut's zone.
  std::vector<PoolLine> lines;
  double allowance;
};

// What the next draw can do to a cut's estimate, if each case that is left is
// drawn in proportion to its band's weight.
struct Exposure {
  double mass = 0;      // The weight of all those cases.
  double variance = 0;  // Per unit of mass, as is the next.
  double worst = 0;
  double zone_cases = 0;
  double zone_mass = 0;

  // The most that one draw's estimate can be below 0.
  [[nodiscard]] double loss(double surplus) const {
    return mass * worst - surplus;
  }

  // Of one draw, were the cut just bad by cases of the worst kind.
  [[nodiscard]] double noise(double surplus) const {
    return mass * variance +
           std::max(surplus, 0.0) * std::max(loss(surplus), 0.0);
  }

  // About the share of the zone that so many more draws leave unlabelled.
  [[nodiscard]] double unseen_after(double draws) const {
    const double seen = draws * zone_mass / (std::max(zone_cases, 1.0) * mass);
    return std::max(1 - seen, 0.05);
  }
};

// `weights` are in the side's order, and all positive.
inline std::vector<Exposure> exposures(const PoolSide& side,
                                       const std::vector<double>& weights) {
  const auto add = [&](Exposure& sum, std::size_t k, bool inside) {
    const PoolSide::Band& band = side.bands[k];
    if (band.left == 0) return;
    const double effect = inside ? side.inner() : side.outer();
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

// Stakes aim a little higher than the capital that wins.
inline constexpr double kStakeGoal = 1.45;

// Any stake that leaves some capital after the worst loss is valid. This one
// aims at the last of `horizon` draws, but is bolder for a cut that looks safe,
// which then passes early.
inline double plan_stake(double capital, const Exposure& exposure,
                         double surplus, double horizon) {
  constexpr double kMostLost = 0.99;
  constexpr double kHaste = 1.1;
  constexpr double kBoldness = 0.33;
  const double loss = exposure.loss(surplus);
  const double noise = exposure.noise(surplus);
  // A cut that seems worse than just bad has more noise than one that is.
  const double spare = std::min(surplus, 0.0) * loss;
  const double events = std::max(noise + spare, 0.0) * horizon /
                        (exposure.unseen_after(horizon - 1) * loss * loss);
  const double closing = closing_stake(capital / kStakeGoal, events) / loss;
  const double growing =
      stake_for(surplus, exposure.mass * exposure.variance, loss);
  return std::clamp(kHaste * std::max(closing, kBoldness * growing), 0.0,
                    kMostLost / loss);
}

// A cut's account in a run.
struct CutAccount {
  Account account;
  double relieved = 0;  // The part of the allowance that is used.
};

// The same after some draws, in their order. It bets no more once it has won.
// The draws' bands and the weights are in the side's order.
inline CutAccount settle_account(CutAccount state, std::size_t cut,
                                 double surplus, Exposure exposure,
                                 const PoolSide& side,
                                 const std::vector<double>& weights,
                                 const std::vector<Draw>& draws,
                                 double horizon) {
  const Label own = side.target.negative ? Label::kNegative : Label::kPositive;
  auto& [account, relieved] = state;
  double relief = side.lines[cut].relief;
  for (const Draw draw : draws) {
    const double capital = account.capital();
    if (account.has_won() || capital < 1e-9 || exposure.loss(surplus) < 1e-9)
      break;
    double stake = plan_stake(capital, exposure, surplus, horizon);
    if (relieved + stake * relief > side.allowance) {
      surplus -= std::exchange(relief, 0);
      stake = plan_stake(capital, exposure, surplus, horizon);
    }
    relieved += stake * relief;

    const bool inside = draw.band <= cut;
    const bool other =
        draw.label != own && (inside || draw.label != Label::kUnknown);
    const double weight = weights[draw.band];
    const double guess = side.bands[draw.band].guess;
    const double effect = inside ? -side.inner() : side.outer();
    const double surprise = effect * (static_cast<double>(other) - guess);
    // Given the past, its mean is the cut's true surplus, with the relief.
    account.bet(stake, {surplus + surprise * exposure.mass / weight, 1});

    surplus += surprise;
    horizon = std::max(horizon - 1, 1.0);
    exposure.mass -= weight;
    exposure.variance = std::max(
        exposure.variance - effect * effect * guess * (1 - guess) / weight,
        0.0);
    exposure.zone_cases -= inside ? 1 : 0;
    exposure.zone_mass -= inside ? weight : 0;
  }
  return state;
}

}  // namespace isoroc

#endif
