// Where a labelling plan should look next for one target, and what it can hope
// for. All of it is guesswork, on which no guarantee rests.
#ifndef ISOROC_LABEL_AIM_H
#define ISOROC_LABEL_AIM_H

#include <isoroc/label_account.h>
#include <isoroc/label_curve.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace isoroc {

// Each cut's surplus by the curve, and the variance of that guess.
struct Prospect {
  Prospect(const PoolSide& side, const LabelCurve& curve)
      : surplus(side.surpluses()), doubt(side.size()) {
    const auto spread = [&](std::size_t k) {
      const PoolSide::Band& band = side.bands[k];
      return band.left * band.guess * (1 - band.guess);
    };
    const double inner = side.inner();
    const double outer = side.outer();
    LabelCurve::Terms moves{};
    double own = 1e-9;
    const auto add = [&](std::size_t k, double effect, double square) {
      for (std::size_t j = 0; j < moves.size(); ++j) {
        moves[j] += effect * spread(k) * curve.doubt(side.place(k))[j];
      }
      own += square * spread(k);
    };
    for (std::size_t k = 0; k < side.size(); ++k) add(k, outer, outer * outer);
    for (std::size_t k = 0; k < side.size(); ++k) {
      add(k, -inner - outer, inner * inner - outer * outer);
      doubt[k] = LabelCurve::dot(moves, moves) + std::max(own, 1e-9);
    }
  }

  [[nodiscard]] double deviate(std::size_t cut) const {
    return surplus[cut] / std::sqrt(doubt[cut]);
  }

  // The bands of the largest zone that is within so many standard errors.
  [[nodiscard]] std::size_t reach(double errors) const {
    std::size_t bands = surplus.size();
    while (bands > 0 && deviate(bands - 1) + errors < 0) --bands;
    return bands;
  }

  std::vector<double> surplus;
  std::vector<double> doubt;
};

// The run may start at any cut from `first` to `last_start`. Cuts before
// `first` or from `end` on are out of the question, and an account at 1 has
// passed.
struct AimRequest {
  std::size_t first;
  std::size_t last_start;
  std::size_t end;
  std::vector<double> capital;
  double labels;
  std::vector<double> weights;  // Empty, unless they are already fixed.
};

struct PlanAim {
  double gain = -1;  // The cases that it is expected to add to the zone.
  std::size_t start = 0;
  double safety = 0;       // The chance that the start passes.
  std::size_t likely = 0;  // The bands of the zone that passes half the time.
  std::vector<double> weights;
};

// Neyman's allocation for one cut, with a floor against unforeseen errors. The
// cases that are left weigh about 1 together, and none weighs 0.
inline std::vector<double> weights_for(const PoolSide& side, std::size_t cut,
                                       double surplus) {
  constexpr double kFloor = 11;
  double left = 0;
  double errors = surplus / side.inner();
  for (std::size_t k = 0; k <= cut; ++k) {
    left += side.bands[k].left;
    errors += side.bands[k].left * side.bands[k].guess;
  }
  const double rate =
      std::max(errors / std::max(left, 1.0), 1 / side.cases[cut]);
  const double lift = kFloor * std::min(rate, 0.5);
  std::vector<double> weights(side.size());
  double mass = 1e-9;
  for (std::size_t k = 0; k < side.size(); ++k) {
    const double guess = side.bands[k].guess;
    const double fall = k <= cut ? 1 - guess : guess;
    weights[k] = (k <= cut ? side.inner() : side.outer()) *
                 std::sqrt(guess * (1 - guess) + lift * fall * fall);
    mass += side.bands[k].left * weights[k];
  }
  for (double& weight : weights) {
    weight = weight / mass + 1e-3 / side.cases.back();
  }
  return weights;
}

inline PlanAim try_weights(const PoolSide& side, const Prospect& prospect,
                           const AimRequest& request, std::size_t last,
                           std::vector<double> weights) {
  constexpr double kSlack = 0.015;
  constexpr double kSpan = 2.5;
  const std::vector<Exposure> exposed = exposures(side, weights);
  std::vector<double> chance(last + 1, 1);
  for (std::size_t k = request.first; k <= last; ++k) {
    if (request.capital[k] >= 1) continue;
    const double capital = std::max(request.capital[k] / kStakeGoal, 1e-12);
    // The normal quantile, by Tukey's lambda distribution.
    const double behind =
        4.91 * (std::pow(capital, 0.14) - std::pow(1 - capital, 0.14));
    const double noise = exposed[k].noise(prospect.surplus[k]) *
                         exposed[k].unseen_after(request.labels) /
                         request.labels;
    const double margin = prospect.surplus[k] + behind * std::sqrt(noise);
    chance[k] = inverse_logit(1.7 * margin /
                              std::sqrt(0.3 * noise + prospect.doubt[k]));
  }
  // The furthest start that is about as safe as any, and not far from the aim.
  PlanAim aim;
  aim.start = request.first;
  const std::size_t last_start = std::min(request.last_start, last);
  double safest = 0;
  for (std::size_t k = request.first; k <= last_start; ++k) {
    if (side.cases[k] * kSpan < side.cases[last_start]) continue;
    safest = std::max(safest, chance[k]);
    if (chance[k] >= safest - kSlack) aim.start = k;
  }
  aim.safety = chance[aim.start];
  aim.gain = 0;
  double reached = request.first > 0 ? side.cases[request.first - 1] : 0;
  double run = 1;
  for (std::size_t k = aim.start; k <= last; ++k) {
    run = std::min(run, chance[k]);
    aim.gain += run * (side.cases[k] - reached);
    reached = side.cases[k];
    if (run >= 0.5) aim.likely = k + 1;
  }
  aim.weights = std::move(weights);
  return aim;
}

// The best of the weights for some cuts, up to the last that may be good.
inline PlanAim best_aim(const PoolSide& side, const LabelCurve& curve,
                        const AimRequest& request) {
  constexpr int kTries = 16;
  const Prospect prospect(side, curve);
  const std::size_t last =
      std::max(std::min(prospect.reach(2.3), request.end), request.first + 1) -
      1;
  PlanAim best;
  for (int i = 0; i <= kTries; ++i) {
    const double back = std::pow(static_cast<double>(i) / kTries, 2);
    const std::size_t cut =
        last - static_cast<std::size_t>(
                   back * static_cast<double>(last - request.first));
    PlanAim aim = try_weights(
        side, prospect, request, cut,
        request.weights.empty() ? weights_for(side, cut, prospect.surplus[cut])
                                : request.weights);
    if (aim.gain > best.gain) best = std::move(aim);
  }
  return best;
}

}  // namespace isoroc

#endif
