// Labelling in rounds: where a plan's next labels go, and which cuts they
// certify.
#ifndef ISOROC_LABEL_PLAN_H
#define ISOROC_LABEL_PLAN_H

#include <isoroc/label_account.h>
#include <isoroc/label_aim.h>
#include <isoroc/label_curve.h>
#include <isoroc/label_draws.h>
#include <isoroc/label_state.h>
#include <isoroc/label_uniform.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace isoroc {

namespace labelling {

inline std::vector<double> along(const PoolSide& side, std::vector<double> x) {
  if (side.target.negative) std::reverse(x.begin(), x.end());
  return x;
}

inline void certify(const LabelPlan& plan, const LabelCurve& curve,
                    PlanTrack& track) {
  if (plan.is_uniform()) certify_uniform(plan, curve, track);
  // A cut also passes if it clears its line whatever the labels that are left.
  // For new cases that has a risk, which uniform draws have spent otherwise.
  if (!plan.for_new_cases || !plan.is_uniform()) {
    const std::vector<double> least =
        plan.side(track.target, curve).surpluses(true);
    for (std::size_t k = 0; k < least.size(); ++k) {
      if (least[k] >= -1e-9) track.certified[k] = 1;
    }
  }
  for (std::size_t k = track.start; k < track.accounts.size(); ++k) {
    if (!track.accounts[k].account.has_won() && track.certified[k] == 0) break;
    track.certified[k] = 1;
  }
  // A smaller zone's rate is never worse.
  if (track.target.rate) std::fill_n(track.certified.begin(), track.reach(), 1);
}

// Bets on draws that were made with the same weights, and adds their labels.
inline void settle(LabelPlan& plan, const LabelCurve& curve,
                   const std::vector<double>& weights,
                   const std::vector<Draw>& draws) {
  const double horizon = plan.horizon();
  for (PlanTrack& track : plan.tracks) {
    if (track.accounts.empty()) continue;
    const PoolSide side = plan.side(track.target, curve);
    const std::vector<double> own_weights = along(side, weights);
    const Prospect prospect(side, curve);
    const std::vector<Exposure> exposed = exposures(side, own_weights);
    std::vector<Draw> own_draws = draws;
    for (Draw& draw : own_draws) draw.band = side.place(draw.band);
    // The hopeless cuts keep their capital.
    const std::size_t hopeful = prospect.reach(3);
    for (std::size_t k = track.start; k < hopeful; ++k) {
      track.accounts[k] =
          settle_account(track.accounts[k], k, prospect.surplus[k], exposed[k],
                         side, own_weights, own_draws, horizon);
    }
  }
  for (const Draw draw : draws) plan.add(draw);
  for (PlanTrack& track : plan.tracks) {
    certify(plan, curve, track);
  }
}

// The pilot looks at every scale of depth, from each end that a target needs.
inline std::vector<double> pilot_weights(const LabelPlan& plan) {
  constexpr double kPower = 0.66;
  const double least = 50 / pool_size(plan.pool);
  const bool is_flat = plan.is_uniform() || plan.is_probing();
  std::vector<double> weights;
  for (const double depth : band_depths(plan.pool)) {
    double weight = 0;
    for (const bool negative : {false, true}) {
      if (!plan.has_side(negative) && plan.rates() == 0) continue;
      weight +=
          std::pow(std::max(negative ? 1 - depth : depth, least), -kPower);
    }
    weights.push_back(is_flat ? 1 : weight);
  }
  return weights;
}

// The runs of two sides must start apart, or their zones could not be used
// together.
inline std::size_t last_start(const LabelPlan& plan, const LabelCurve& curve,
                              const PlanTarget& target,
                              const PlanTrack& other) {
  const std::size_t last = plan.pool.size() - 1;
  if (last == 0) return last;
  if (!other.accounts.empty() && !other.target.rate) {
    return last - std::min(other.start + 1, last);
  }
  const Prospect own(plan.plain_side(target, curve), curve);
  const Prospect facing(plan.plain_side(other.target, curve), curve);
  const auto both = [&](std::size_t k) {
    return std::min(own.deviate(k), facing.deviate(last - 1 - k));
  };
  std::size_t best = 0;
  for (std::size_t k = 1; k < last; ++k) best = both(k) > both(best) ? k : best;
  return both(best) > 0 ? best : last - 1;
}

// The first cut of the open run that has not passed.
inline std::size_t frontier(const PlanTrack& track) {
  std::size_t cut = track.start;
  while (cut < track.certified.size() && track.certified[cut] == 1) ++cut;
  return cut;
}

// The cuts that a track's zone can share with those of the other targets.
inline AimRequest room_for(const LabelPlan& plan, const LabelCurve& curve,
                           const PlanTrack& track) {
  const bool open = !track.accounts.empty();
  const std::size_t first = open ? frontier(track) : track.reach();
  std::size_t last = open ? first : plan.pool.size() - 1;
  std::size_t end = plan.pool.size();
  for (const PlanTrack& other : plan.tracks) {
    if (&other == &track) continue;
    if (other.target.negative == track.target.negative) {
      const Prospect beside(plan.side(other.target, curve), curve);
      end = std::min(end, beside.reach(2));
      last = std::min(last, std::max<std::size_t>(beside.reach(-1), 1) - 1);
    } else if (!open) {
      last = std::min(last, last_start(plan, curve, track.target, other));
    }
  }
  return {first, std::max(first, last), end, {}, 0, {}};
}

// Each track's share of the next labels. One that needs many gets more, unless
// it has nothing left to gain, or the budget is too small for it anyway.
inline std::vector<double> label_shares(const LabelPlan& plan,
                                        const LabelCurve& curve) {
  const double size = pool_size(plan.pool);
  double positives = 0;
  for (const double count : expected_positives(plan.pool, curve))
    positives += count;
  std::vector<double> shares;
  double total = 0;
  for (const PlanTrack& track : plan.tracks) {
    const PlanTarget& target = track.target;
    const double counted = target.negative ? positives : size - positives;
    const double needed =
        target.fewest_hits() * (target.rate ? size / (counted + 1) : 1);
    const bool is_idle =
        needed * 1.5 > plan.used() + plan.horizon() ||
        track.reach() >= Prospect(plan.side(target, curve), curve).reach(2);
    shares.push_back(is_idle ? 1 : std::sqrt(needed));
    total += shares.back();
  }
  for (double& share : shares) share /= total;
  return shares;
}

// Aims one track, which has this `share` of the labels, and returns its
// weights. A run opens once its start looks safe, or at the `last_call`. It is
// given up once a new one would do better.
inline std::vector<double> steer(const LabelPlan& plan, const LabelCurve& curve,
                                 PlanTrack& track, double share, bool last_call,
                                 const std::vector<double>& fixed_weights) {
  constexpr double kSafeEnough = 0.9;
  const PoolSide side = plan.side(track.target, curve);
  if (track.reach() == side.size()) return {};
  const double opening = plan.opening(track);
  if (!track.accounts.empty() &&
      track.accounts[frontier(track)].account.capital() < opening / 2) {
    track.accounts.clear();
  }
  AimRequest request = room_for(plan, curve, track);
  for (const CutAccount& cut : track.accounts) {
    request.capital.push_back(cut.account.capital());
  }
  request.capital.resize(side.size(), opening);
  request.labels = share * plan.horizon();
  request.weights = along(side, fixed_weights);
  const PlanAim aim = best_aim(side, curve, request);
  if (track.accounts.empty() && plan.used() >= plan.pilot() &&
      (last_call || track.target.rate || aim.safety >= kSafeEnough)) {
    track.accounts.assign(side.size(), {Account(opening)});
    track.start = aim.start;
    ++track.runs;
  }
  track.likely = aim.likely;
  return along(side, aim.weights);
}

inline void forecast(const LabelPlan& plan, const LabelCurve& curve,
                     PlanTrack& track) {
  const PoolSide side = plan.side(track.target, curve);
  const Prospect plain(plan.plain_side(track.target, curve), curve);
  const std::size_t reach = track.reach();
  track.possible = std::max(
      reach, (plan.is_uniform() ? plain : Prospect(side, curve)).reach(3));
  track.best = std::clamp(plain.reach(0), reach, track.possible);
  if (plan.used() >= plan.budget) {
    track.likely = reach;
  } else if (plan.is_uniform()) {
    track.likely = likely_uniform(plan, side);
  }
  track.likely = std::clamp(track.likely, reach, track.best);
}

}  // namespace labelling

// Sets the weights of the next batch, and the forecasts.
inline void prepare_batch(LabelPlan& plan) {
  constexpr double kLongestWait = 0.25;
  const LabelCurve curve(plan.pool);
  const double used = plan.used();
  const bool steered = !plan.is_uniform() && used >= plan.survey() &&
                       used < pool_size(plan.pool);
  const bool last_call = used + plan.round() > kLongestWait * plan.budget;
  const std::vector<double> shares = labelling::label_shares(plan, curve);
  std::vector<double> weights(plan.pool.size());
  for (std::size_t i = 0; i < plan.tracks.size(); ++i) {
    PlanTrack& track = plan.tracks[i];
    if (steered) {
      const auto own =
          labelling::steer(plan, curve, track, shares[i], last_call, {});
      for (std::size_t b = 0; b < own.size(); ++b)
        weights[b] += shares[i] * own[b];
    }
    labelling::forecast(plan, curve, track);
  }
  if (weights.front() == 0) weights = labelling::pilot_weights(plan);
  plan.first_weights = plan.weights.empty() ? weights : plan.weights;
  plan.weights = std::move(weights);
}

// Takes the labels of the next draws, in their order. The curve is fitted anew
// as they come in, and a run may open within a long batch.
inline void add_batch(LabelPlan& plan, const std::vector<Label>& labels) {
  const std::vector<std::size_t> bands = draw_bands(plan, labels.size());
  for (std::size_t done = 0; done < bands.size();) {
    const LabelCurve curve(plan.pool);
    const double used = plan.used();
    const auto rest = static_cast<double>(bands.size() - done);
    const bool cannot_wait = done > 0 && !plan.is_uniform() &&
                             used >= plan.pilot() && 2 * rest > plan.horizon();
    for (PlanTrack& track : plan.tracks) {
      if (cannot_wait && track.runs == 0) {
        labelling::steer(plan, curve, track, 1, 3 * used > plan.budget,
                         plan.weights);
      }
    }
    // Uniform draws have no bets, and so no use for a fresh curve.
    const double fresh =
        plan.is_uniform() ? rest : std::max(std::floor(used / 6), 8.0);
    const double stretch = std::min({fresh, rest, plan.horizon()});
    const std::size_t end =
        done + (done == 0 ? 1 : static_cast<std::size_t>(stretch));
    const auto& weights = done == 0 ? plan.first_weights : plan.weights;
    std::vector<Draw> draws;
    for (; done < end; ++done) draws.push_back({bands[done], labels[done]});
    labelling::settle(plan, curve, weights, draws);
  }
  prepare_batch(plan);
}

}  // namespace isoroc

#endif
