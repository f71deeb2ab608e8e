// Labelling in rounds: which cases to draw from a pool, and which cuts their
// labels certify. A plan is plain data, so that it can be stored between
// rounds.
#ifndef ISOROC_LABEL_PLAN_H
#define ISOROC_LABEL_PLAN_H

#include <isoroc/beta.h>
#include <isoroc/guarantee.h>
#include <isoroc/label_account.h>
#include <isoroc/label_aim.h>
#include <isoroc/label_curve.h>
#include <isoroc/random.h>
#include <isoroc/staircase.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <unordered_map>
#include <utility>
#include <vector>

namespace isoroc {

// A target's accounts. A run opens one for each cut from its start, and
// certifies the cuts up to the first whose account has not reached 1.
struct PlanTrack {
  PlanTarget target;
  std::vector<int> certified;   // A flag for each cut.
  std::vector<double> capital;  // Empty while no run is open.
  int runs = 0;
  std::size_t start = 0;
  std::size_t line = 0;
  // The bands of the zone that the budget is likely to certify, of the largest
  // one that seems to meet the target, and of the largest that still may pass.
  std::size_t likely = 0;
  std::size_t best = 0;
  std::size_t possible = 0;

  // The bands of the largest certified zone.
  [[nodiscard]] std::size_t reach() const {
    const auto last = std::find(certified.rbegin(), certified.rend(), 1);
    return static_cast<std::size_t>(certified.rend() - last);
  }
};

struct LabelPlan {
  Pool pool;
  Pool probed;  // The probe's cases in each band. It may start empty.
  Beta beta{};
  std::vector<PlanTrack> tracks;  // The positive side's comes first.
  double budget = 0;
  bool for_new_cases = true;
  std::uint64_t seed = 0;
  // The next draw keeps the weights of the last batch. So a case that was left
  // off the end of that batch is asked for again.
  std::vector<double> first_weights;
  std::vector<double> weights;

  [[nodiscard]] double used() const {
    double labels = 0;
    for (const PoolBand& band : pool) labels += band.drawn();
    return labels;
  }

  // The probe chooses the method, so no test may count its cases.
  [[nodiscard]] Pool tested() const {
    Pool rest = pool;
    for (std::size_t b = 0; b < probed.size(); ++b) {
      rest[b].size -= probed[b].size;
      rest[b].positives -= probed[b].positives;
      rest[b].negatives -= probed[b].negatives;
      rest[b].unknown -= probed[b].unknown;
    }
    return rest;
  }

  // The budget, in multiples of what single tests need if they find no error.
  [[nodiscard]] double plenty() const {
    double needed = 0;
    for (const PlanTrack& track : tracks) {
      needed += std::log(track.target.risk) / std::log(track.target.value);
    }
    return budget / needed;
  }

  // For new cases, uniform draws are a sample of the source itself, and need no
  // pilot. They are best for rates, whose errors can be anywhere, and for a
  // budget with which no bets could win.
  [[nodiscard]] bool must_be_uniform() const {
    constexpr double kScarce = 2.2;
    return for_new_cases &&
           (plenty() < kScarce ||
            std::all_of(tracks.begin(), tracks.end(),
                        [](const PlanTrack& x) { return x.target.rate; }));
  }

  // With a little more, it depends on how common the classes are. So many
  // uniform draws come first, to find that out.
  [[nodiscard]] double probe() const {
    const double ample = tracks.size() == 1 ? 6 : 8;
    if (!for_new_cases || must_be_uniform() || plenty() >= ample) return 0;
    return std::min(std::clamp(std::round(budget / 25), 8.0, 24.0),
                    std::floor(pilot() / 2));
  }

  // Whether the next draw is uniform. The answer is final once the probe is in.
  // It rests on the probe's labels, and not on their places in the pool.
  [[nodiscard]] bool is_uniform() const {
    if (probe() == 0) return must_be_uniform();
    if (used() < probe()) return true;
    const double common = tracks.size() == 1 ? 0.62 : 0.08;
    return std::all_of(tracks.begin(), tracks.end(), [&](const PlanTrack& x) {
      double own = 0;
      for (const PoolBand& band : probed) {
        own += x.target.negative ? band.negatives : band.positives;
      }
      return x.target.rate || own >= common * probe();
    });
  }

  void add(Draw draw) {
    if (used() < probe()) {
      probed.resize(pool.size());
      ++probed[draw.band].size;
      probed[draw.band].add(draw.label);
    }
    pool[draw.band].add(draw.label);
  }

  [[nodiscard]] double pilot() const {
    const auto sides = static_cast<double>(tracks.size());
    return std::min(std::round(2.5 * std::sqrt(budget * sides)), budget);
  }

  // The pilot's first part looks everywhere. The rest is steered by it.
  [[nodiscard]] double survey() const {
    constexpr double kSurveyShare = 0.5;
    return probe() + std::ceil(kSurveyShare * (pilot() - probe()));
  }

  // The size of the plan's own next round.
  [[nodiscard]] double round() const {
    if (used() < probe()) return probe() - used();
    if (used() < survey()) return survey() - used();
    if (used() < pilot()) return pilot() - used();
    return std::clamp(budget - used(), 0.0, std::ceil((budget - pilot()) / 4));
  }

  static double next_end(double end) { return std::ceil(1.5 * end); }

  // The labels over which to spread the stakes. Past the budget, the end moves
  // on by a half each time.
  [[nodiscard]] double horizon() const {
    double end = budget;
    while (end <= used()) end = next_end(end);
    return end - used();
  }

  [[nodiscard]] std::vector<PoolLine> lines(const PlanTarget& target) const {
    if (!for_new_cases) return {{target.value, 0}};
    return stricter_lines(target.value, kSourceShare * target.risk);
  }

  // The risk of the next run. Those of all runs add up to the target's, less
  // that of its lines.
  [[nodiscard]] double opening(const PlanTrack& track) const {
    constexpr double kFirstRun = 0.92;
    const double share =
        track.runs == 0 ? kFirstRun : std::ldexp(1 - kFirstRun, -track.runs);
    return share * track.target.risk * (for_new_cases ? 1 - kSourceShare : 1);
  }
};

// The bands of the next `count` draws, which are the first of any longer batch.
inline std::vector<std::size_t> draw_bands(const LabelPlan& plan,
                                           std::size_t count) {
  std::vector<double> left;
  left.reserve(plan.pool.size());
  for (const PoolBand& band : plan.pool) left.push_back(band.left());
  const auto used = static_cast<std::uint64_t>(plan.used());
  std::vector<std::size_t> bands;
  std::vector<double> reached(left.size());
  while (bands.size() < count) {
    const auto& weights = bands.empty() ? plan.first_weights : plan.weights;
    double mass = 0;
    for (std::size_t b = 0; b < left.size(); ++b) {
      reached[b] = mass += left[b] * weights[b];
    }
    if (mass == 0) break;
    Random random(plan.seed, 2 * (used + bands.size()));
    const auto band = std::lower_bound(reached.begin(), reached.end(),
                                       random.uniform() * mass);
    bands.push_back(static_cast<std::size_t>(band - reached.begin()));
    --left[bands.back()];
  }
  return bands;
}

// The ranks in the pool, from 0, of the cases that those draws take. Each band
// has one random order, of which only the part in use is worked out.
inline std::vector<double> draw_ranks(const LabelPlan& plan,
                                      const std::vector<std::size_t>& bands) {
  std::vector<std::vector<std::size_t>> turns(plan.pool.size());
  for (std::size_t i = 0; i < bands.size(); ++i) turns[bands[i]].push_back(i);
  std::vector<double> ranks(bands.size());
  double above = 0;
  for (std::size_t b = 0; b < plan.pool.size(); ++b) {
    const auto size = static_cast<std::size_t>(plan.pool[b].size);
    const auto drawn = static_cast<std::size_t>(plan.pool[b].drawn());
    Random random(plan.seed, 2 * b + 1);
    std::unordered_map<std::size_t, std::size_t> moved;
    const auto at = [&moved](std::size_t place) -> std::size_t& {
      return moved.try_emplace(place, place).first->second;
    };
    for (std::size_t i = 0; i < drawn + turns[b].size(); ++i) {
      const double ahead = random.uniform() * static_cast<double>(size - i);
      std::swap(at(i), at(i + static_cast<std::size_t>(ahead)));
      if (i < drawn) continue;
      ranks[turns[b][i - drawn]] = above + static_cast<double>(at(i));
    }
    above += plan.pool[b].size;
  }
  return ranks;
}

// The bands of the two certified zones that answer most without overlapping. A
// pair that answers both classes comes before one that does not.
inline std::array<std::size_t, 2> certified_zones(const LabelPlan& plan) {
  const std::size_t size = plan.pool.size();
  std::array<std::vector<std::size_t>, 2> options{{{0}, {0}}};
  for (const PlanTrack& track : plan.tracks) {
    for (std::size_t k = 0; k < size; ++k) {
      if (track.certified[k] == 0) continue;
      options[track.target.negative ? 1 : 0].push_back(k + 1);
    }
  }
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

namespace labelling {

inline std::vector<double> along(const PoolSide& side, std::vector<double> x) {
  if (side.target.negative) std::reverse(x.begin(), x.end());
  return x;
}

// With uniform draws, this part of a target's risk goes to one test, when the
// budget is just spent.
inline constexpr double kClosingShare = 0.92;

// The hits and errors of each cut's zone among the labelled cases, and a
// `share` of the others as they are guessed.
inline std::vector<Point> zone_counts(const PoolSide& side, double share) {
  const auto others = [share](const PoolSide::Band& band) {
    return band.other + share * band.left * band.guess;
  };
  Point point{0, 0};
  if (side.target.rate) {
    for (const PoolSide::Band& band : side.bands) point.tp += others(band);
  }
  std::vector<Point> points;
  points.reserve(side.size());
  for (const PoolSide::Band& band : side.bands) {
    point.tp += side.target.rate
                    ? -others(band)
                    : band.own + share * band.left * (1 - band.guess);
    point.fp += others(band) + band.unknown;
    points.push_back({std::round(point.tp), std::round(point.fp)});
  }
  return points;
}

// The test for a sample of fixed size, whose last zone has the `total` counts.
inline std::function<bool(Point)> closing_test(const LabelPlan& plan,
                                               const PoolSide& side,
                                               Point total, double share) {
  const double value = side.target.value;
  const double risk = share * side.target.risk;
  if (side.target.rate) {
    return [beta = plan.beta, value, risk](Point point) {
      return beta.tail(point.tp, point.fp, value) <= risk;
    };
  }
  // An unknown label may be a hit, and more hits make the staircase stricter.
  double unknown = 0;
  for (const PoolSide::Band& band : side.bands) unknown += band.unknown;
  const double most = ZoneShareClaim{value, risk, plan.beta}.most_hits(
      {total.tp + unknown, total.fp - unknown});
  return Staircase(BorderlineLabels(value, most, plan.beta),
                   (1 - 2 * ZoneShareClaim::kLimitRisk) * risk);
}

// With the rest of the risk, a rate may clear a line at any time. For a
// precision the lines hold at one sample size only, so it is tested again
// wherever the horizon moves on.
inline void certify_uniform(const LabelPlan& plan, const PoolSide& side,
                            PlanTrack& track) {
  const PlanTarget& target = track.target;
  const std::vector<Point> points = zone_counts(side, 0);
  const auto certify_by = [&](const auto& passes) {
    for (std::size_t k = 0; k < points.size(); ++k) {
      if (passes(points[k])) track.certified[k] = 1;
    }
  };
  double end = plan.budget;
  double rest = 1 - kClosingShare;
  if (plan.used() == end) {
    certify_by(closing_test(plan, side, points.back(), kClosingShare));
  }
  if (target.rate) {
    for (const PoolLine line :
         stricter_lines(target.value, rest * target.risk)) {
      certify_by([line](Point x) { return line.surplus(x.tp, x.fp) >= 0; });
    }
    return;
  }
  while (end < plan.used()) {
    end = LabelPlan::next_end(end);
    rest /= 2;
    if (plan.used() == end) {
      certify_by(closing_test(plan, side, points.back(), rest));
    }
  }
}

// A cut also passes if it clears a line whatever the labels that are left.
inline void certify(const LabelPlan& plan, const PoolSide& side,
                    PlanTrack& track) {
  if (plan.is_uniform()) {
    certify_uniform(plan, side, track);
    return;
  }
  for (const PoolLine line : plan.lines(track.target)) {
    const std::vector<double> least = side.surpluses(line, true);
    for (std::size_t k = 0; k < side.size(); ++k) {
      if (least[k] >= -1e-9) track.certified[k] = 1;
    }
  }
  for (std::size_t k = track.start; k < track.capital.size(); ++k) {
    if (track.capital[k] < 1 && track.certified[k] == 0) break;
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
    if (track.capital.empty()) continue;
    const PoolSide side(plan.tested(), curve, track.target);
    const PoolLine line = plan.lines(track.target)[track.line];
    const std::vector<double> own_weights = along(side, weights);
    const Prospect prospect(side, curve, line);
    const std::vector<Exposure> exposed = exposures(side, line, own_weights);
    std::vector<Draw> own_draws = draws;
    for (Draw& draw : own_draws) draw.band = side.place(draw.band);
    // The hopeless cuts keep their capital.
    const std::size_t hopeful = prospect.reach(3);
    for (std::size_t k = track.start; k < hopeful; ++k) {
      track.capital[k] =
          settle_account(track.capital[k], k, prospect.surplus[k], exposed[k],
                         side, line, own_weights, own_draws, horizon);
    }
  }
  for (const Draw draw : draws) plan.add(draw);
  for (PlanTrack& track : plan.tracks) {
    certify(plan, PoolSide(plan.tested(), curve, track.target), track);
  }
}

// The pilot looks at every scale of depth, from each end that has a target.
inline std::vector<double> pilot_weights(const LabelPlan& plan) {
  constexpr double kPower = 0.6;
  const double least = 50 / pool_size(plan.pool);
  std::vector<double> weights;
  for (const double depth : band_depths(plan.pool)) {
    double weight = 0;
    for (const PlanTrack& track : plan.tracks) {
      const double own = track.target.negative ? 1 - depth : depth;
      weight += std::pow(std::max(own, least), -kPower);
    }
    weights.push_back(plan.is_uniform() ? 1 : weight);
  }
  return weights;
}

// Two runs must start apart, or their zones could not be used together.
inline std::size_t last_start(const LabelPlan& plan, const LabelCurve& curve,
                              const PoolSide& side) {
  const std::size_t last = side.size() - 1;
  if (plan.tracks.size() == 1 || last == 0) return last;
  const PlanTrack& other = plan.tracks[side.target.negative ? 0 : 1];
  if (!other.capital.empty() && !other.target.rate) {
    return last - std::min(other.start + 1, last);
  }
  const Prospect own(side, curve, {side.target.value, 0});
  const Prospect facing(PoolSide(plan.tested(), curve, other.target), curve,
                        {other.target.value, 0});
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

// Aims one track, and returns its weights. A run opens once its start looks
// safe, or at the `last_call`. It is given up once a new one would do better.
inline std::vector<double> steer(const LabelPlan& plan, const LabelCurve& curve,
                                 PlanTrack& track, bool last_call,
                                 const std::vector<double>& fixed_weights) {
  constexpr double kSafeEnough = 0.9;
  const PoolSide side(plan.tested(), curve, track.target);
  const std::vector<PoolLine> lines = plan.lines(track.target);
  if (track.reach() == side.size()) return {};
  if (!track.capital.empty() &&
      track.capital[frontier(track)] < plan.opening(track) / 2) {
    track.capital.clear();
  }
  const bool open = !track.capital.empty();
  const std::size_t first = open ? frontier(track) : track.reach();
  const double sharers =
      fixed_weights.empty() ? static_cast<double>(plan.tracks.size()) : 1;
  AimRequest request{
      first, open ? first : std::max(first, last_start(plan, curve, side)),
      track.capital, plan.horizon() / sharers, along(side, fixed_weights)};
  request.capital.resize(side.size(), plan.opening(track));
  PlanAim aim;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (open && i != track.line) continue;
    PlanAim option = best_aim(side, curve, lines[i], request);
    if (option.gain <= aim.gain) continue;
    aim = std::move(option);
    track.line = i;
  }
  if (!open && plan.used() >= plan.pilot() &&
      (last_call || track.target.rate || aim.safety >= kSafeEnough)) {
    track.capital = request.capital;
    track.start = aim.start;
    ++track.runs;
  }
  track.likely = aim.likely;
  return along(side, aim.weights);
}

// What the closing test would certify, were the labels as the curve has them.
inline std::size_t likely_uniform(const LabelPlan& plan, const PoolSide& side) {
  const double left = pool_size(plan.pool) - plan.used();
  const std::vector<Point> points =
      zone_counts(side, (plan.budget - plan.used()) / (left + 1e-9));
  const auto last =
      std::find_if(points.rbegin(), points.rend(),
                   closing_test(plan, side, points.back(), kClosingShare));
  return static_cast<std::size_t>(points.rend() - last);
}

inline void forecast(const LabelPlan& plan, const LabelCurve& curve,
                     PlanTrack& track) {
  const PoolSide side(plan.tested(), curve, track.target);
  const Prospect prospect(side, curve, {track.target.value, 0});
  const std::size_t reach = track.reach();
  track.best = std::max(prospect.reach(0), reach);
  track.possible = reach;
  for (const PoolLine line : plan.lines(track.target)) {
    track.possible =
        std::max(track.possible, Prospect(side, curve, line).reach(3));
  }
  if (plan.is_uniform()) {
    track.possible = std::max(track.possible, prospect.reach(3));
  }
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
  constexpr double kLongestWait = 0.35;
  const LabelCurve curve(plan.pool);
  const double used = plan.used();
  const bool steered = !plan.is_uniform() && used >= plan.survey() &&
                       used < pool_size(plan.pool);
  const bool last_call = used + plan.round() > kLongestWait * plan.budget;
  std::vector<double> weights(plan.pool.size());
  for (PlanTrack& track : plan.tracks) {
    if (steered) {
      const auto own = labelling::steer(plan, curve, track, last_call, {});
      for (std::size_t b = 0; b < own.size(); ++b) weights[b] += own[b];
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
        labelling::steer(plan, curve, track, 3 * used > plan.budget,
                         plan.weights);
      }
    }
    const double stretch =
        std::min({std::max(std::floor(used / 6), 8.0), rest, plan.horizon()});
    const std::size_t end =
        done + (done == 0 ? 1 : static_cast<std::size_t>(stretch));
    const auto& weights = done == 0 ? plan.first_weights : plan.weights;
    std::vector<Draw> draws;
    for (; done < end; ++done) draws.push_back({bands[done], labels[done]});
    labelling::settle(plan, curve, weights, draws);
  }
  prepare_batch(plan);
}

namespace labelling {

// Whether a new plan's own rounds certify each precision, if the scores split
// the classes without an error, and where it suits the targets best.
inline bool serves_flawless_pool(LabelPlan plan) {
  std::array<double, 2> needs{0, 0};
  for (const PlanTrack& track : plan.tracks) {
    if (track.target.rate) continue;
    needs[track.target.negative ? 1 : 0] = -1 / std::log(track.target.value);
  }
  if (needs[0] + needs[1] == 0) return true;
  const double prevalence = needs[0] / (needs[0] + needs[1]);
  const std::vector<double> depths = band_depths(plan.pool);
  prepare_batch(plan);
  while (plan.round() > 0) {
    std::vector<Label> labels;
    for (const std::size_t band :
         draw_bands(plan, static_cast<std::size_t>(plan.round()))) {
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

// The least budget, to within 2%, that serves a new plan if no label is an
// error. It is found by trial. A plan whose own budget serves is spared that,
// and gets a lower bound. It is infinite if the pool is too small to speak for
// new cases.
inline double least_budget(LabelPlan plan) {
  const double size = pool_size(plan.pool);
  double labels = 0;
  for (const PlanTrack& track : plan.tracks) {
    const PlanTarget& target = track.target;
    double easiest = 1;
    for (const PoolLine line : plan.lines(target)) {
      easiest = std::min(easiest, line.value + line.need / size);
    }
    if (easiest >= 1) return HUGE_VAL;
    labels += std::ceil(std::log(labelling::kClosingShare * target.risk) /
                        std::log(target.value));
  }
  const double ample = std::min(4 * labels, size);
  const auto serves = [&plan] {
    constexpr std::uint64_t kTrials = 8;
    for (plan.seed = 0; plan.seed < kTrials; ++plan.seed) {
      if (!labelling::serves_flawless_pool(plan)) return false;
    }
    return true;
  };
  if (plan.budget >= ample || serves()) return std::min(labels, size);
  plan.budget = labels;
  while (plan.budget < ample && !serves()) {
    plan.budget = std::ceil(1.02 * plan.budget);
  }
  return std::min(plan.budget, ample);
}

}  // namespace isoroc

#endif
