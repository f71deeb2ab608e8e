// A labelling plan between its rounds, and the method that it follows. It is
// plain data, so that it can be stored.
#ifndef ISOROC_LABEL_STATE_H
#define ISOROC_LABEL_STATE_H

#include <isoroc/beta.h>
#include <isoroc/label_account.h>
#include <isoroc/label_curve.h>
#include <isoroc/label_source.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace isoroc {

// A target's accounts. A run opens one for each cut from its start, and
// certifies the cuts up to the first whose account has not won.
struct PlanTrack {
  PlanTarget target;
  std::vector<int> certified;        // A flag for each cut.
  std::vector<CutAccount> accounts;  // Empty while no run is open.
  int runs = 0;
  std::size_t start = 0;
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

// Where steering begins to beat uniform draws, by simulation. The first two are
// multiples of the fewest labels; the last is a probe's labels for each case
// that it looks for.
struct SteeringLimits {
  double scarce;
  double ample;
  double patience;
};

struct LabelPlan {
  Pool pool;
  Pool probed;  // The probe's cases in each band. It may start empty.
  Beta beta{};
  std::vector<PlanTrack> tracks;
  double budget = 0;
  bool for_new_cases = true;
  std::uint64_t seed = 0;
  // The next draw keeps the weights of the last batch. So a case that a smaller
  // batch just left out is asked for again.
  std::vector<double> first_weights;
  std::vector<double> weights;

  [[nodiscard]] double used() const { return pool_total(pool).drawn(); }

  [[nodiscard]] bool has_side(bool negative) const {
    return std::any_of(tracks.begin(), tracks.end(), [&](const PlanTrack& x) {
      return x.target.negative == negative;
    });
  }
  [[nodiscard]] bool is_two_sided() const {
    return has_side(false) && has_side(true);
  }

  [[nodiscard]] std::size_t rates() const {
    return static_cast<std::size_t>(
        std::count_if(tracks.begin(), tracks.end(),
                      [](const PlanTrack& x) { return x.target.rate; }));
  }

  // The probe chooses the method, so no test may take it for a random sample.
  [[nodiscard]] Pool without_probe() const {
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
    for (const PlanTrack& track : tracks) needed += track.target.fewest_hits();
    return budget / needed;
  }

  // Bets on a pool gain from every label that they no longer have to guess.
  [[nodiscard]] bool may_be_uniform() const {
    const double parts = rates() == tracks.size() ? 4 : 3;
    return for_new_cases || parts * budget < pool_size(pool);
  }

  [[nodiscard]] SteeringLimits limits() const {
    if (for_new_cases) {
      return is_two_sided() ? SteeringLimits{4, 10.5, 12}
                            : SteeringLimits{2.2, 9, 3};
    }
    return is_two_sided() ? SteeringLimits{3.3, 6.3, 12}
                          : SteeringLimits{2.2, 4.5, 1.5};
  }

  // Uniform draws need no pilot. They are best for rates, whose errors can be
  // anywhere, for a budget with which no bets could win, and for a pool that is
  // too small to choose from. Steering for one side's precision would starve a
  // rate on the other, whose zone may hold nearly all the cases.
  [[nodiscard]] bool must_be_uniform() const {
    const bool for_rates =
        rates() == tracks.size() || (rates() > 0 && is_two_sided());
    return may_be_uniform() && (plenty() < limits().scarce || for_rates ||
                                3 * budget >= pool_size(pool));
  }

  // With a little more, they are best if each class with a precision target is
  // common. A probe of uniform draws looks for so many cases of each.
  [[nodiscard]] double probe_goal() const {
    return is_two_sided() ? 2 : std::clamp(std::round(budget / 60), 2.0, 4.0);
  }

  // It gives up after so many labels.
  [[nodiscard]] double longest_probe() const {
    const bool is_ample = rates() == 0 && plenty() >= limits().ample;
    if (!may_be_uniform() || must_be_uniform() || is_ample) return 0;
    return std::min(std::ceil(limits().patience * probe_goal()), pilot());
  }

  // The answer rests on the probe's labels, and not on their places in the
  // pool.
  [[nodiscard]] bool finds_common_classes() const {
    const PoolBand seen = pool_total(probed);
    if (seen.size == 0) return false;
    return std::all_of(tracks.begin(), tracks.end(), [&](const PlanTrack& x) {
      const double own = x.target.negative ? seen.negatives : seen.positives;
      return x.target.rate || own >= probe_goal();
    });
  }

  [[nodiscard]] bool is_probing() const {
    return used() < longest_probe() && !finds_common_classes();
  }

  // Whether all of the plan's draws are uniform. False while that is open.
  [[nodiscard]] bool is_uniform() const {
    return must_be_uniform() || finds_common_classes();
  }

  void add(Draw draw) {
    if (is_probing()) {
      probed.resize(pool.size());
      ++probed[draw.band].size;
      probed[draw.band].add(draw.label);
    }
    pool[draw.band].add(draw.label);
  }

  [[nodiscard]] double pilot() const {
    const double sides = is_two_sided() ? 2 : 1;
    return std::min(std::round(2.1 * std::sqrt(budget * sides)), budget);
  }

  // The pilot's first part looks everywhere. The rest is steered by it.
  [[nodiscard]] double survey() const {
    constexpr double kSurveyShare = 0.4;
    const double probe = longest_probe();
    return probe + std::ceil(kSurveyShare * (pilot() - probe));
  }

  // The size of the plan's own next round.
  [[nodiscard]] double round() const {
    if (is_probing()) return longest_probe() - used();
    if (used() < survey() && !is_uniform()) return survey() - used();
    if (used() < pilot()) return pilot() - used();
    // Labels earn nothing until a run opens, so then they only double.
    const bool waits =
        !is_uniform() &&
        std::any_of(tracks.begin(), tracks.end(),
                    [](const PlanTrack& x) { return x.runs == 0; });
    const double quarter = std::ceil((budget - pilot()) / 4);
    return std::clamp(budget - used(), 0.0,
                      waits ? std::min(used(), quarter) : quarter);
  }

  // Labels that are drawn before the pilot is in go largely to waste, so they
  // may take only a fifth of the budget.
  [[nodiscard]] double longest_batch() const {
    const double size = pool_size(pool);
    if (used() >= pilot() || is_uniform() || budget >= size) {
      return size - used();
    }
    return std::max(pilot(), std::ceil(budget / 5)) - used();
  }

  static double next_end(double end) { return std::ceil(1.5 * end); }

  // The labels over which to spread the stakes. Past the budget, the end moves
  // on by a half each time.
  [[nodiscard]] double horizon() const {
    double end = budget;
    while (end <= used()) end = next_end(end);
    return end - used();
  }

  [[nodiscard]] PoolTerms terms(const PlanTarget& target) const {
    return for_new_cases ? terms_for_new_cases(target.value, target.risk)
                         : terms_for_pool(target.value, target.risk);
  }

  // The pool as the target's bets see it.
  [[nodiscard]] PoolSide side(const PlanTarget& target,
                              const LabelCurve& curve) const {
    return {for_new_cases ? without_probe() : pool, curve, target,
            terms(target), budget / static_cast<double>(tracks.size())};
  }

  // The same for guesses at where the target itself is met.
  [[nodiscard]] PoolSide plain_side(const PlanTarget& target,
                                    const LabelCurve& curve) const {
    return {pool, curve, target, terms_for_pool(target.value, target.risk),
            budget};
  }

  // The risk of the next run. Those of all runs add up to the bets' risk.
  [[nodiscard]] double opening(const PlanTrack& track) const {
    constexpr double kLaterRuns = 0.04;
    const double share =
        track.runs == 0 ? 1 - kLaterRuns : std::ldexp(kLaterRuns, -track.runs);
    return share * terms(track.target).risk;
  }
};

}  // namespace isoroc

#endif
