// Cuts at which a target holds in the population, with a stated risk of error.
//
// This is fixed-sequence testing from several starts, in the family of
// Learn-then-Test (Angelopoulos et al.). The guarantee vignette has the proofs.
// Everything is for the positive zone; mirror the tally for the negative one.
#ifndef ISOROC_GUARANTEE_H
#define ISOROC_GUARANTEE_H

#include <isoroc/beta.h>
#include <isoroc/metric.h>
#include <isoroc/search.h>
#include <isoroc/tally.h>
#include <isoroc/walk.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace isoroc {

// How the cases were drawn, and so which bound a target takes.
enum class Bound {
  kZoneShare,  // Precision at the population's prevalence: one binomial.
  kErrorRate,  // Specificity: one binomial in the other class.
  kTwoRates    // Any half-plane, from the two classes as separate samples.
};

struct Claim {
  Target target;
  Bound bound;
  double risk;
  // For planning: the cases that each case of a class stands for.
  Point scale{1, 1};
};

class Certifier {
 public:
  Certifier(const Tally& tally, const Claim& claim, const Beta& beta)
      : tally_(tally),
        claim_(claim),
        beta_(beta),
        plane_(claim.target.metric().excess_over(claim.target.value())),
        total_(scaled(tally.total())) {}

  [[nodiscard]] Runs runs() const {
    if (claim_.bound == Bound::kZoneShare) return zone_share_runs();
    if (claim_.bound == Bound::kTwoRates) return two_rate_runs();
    // The error rate only rises along the curve, so one start has it all.
    const auto p_value = [this](Point point) {
      return error_p_value(scaled(point), allowed_error_rate(0));
    };
    return walk(tally_, {{tally_.after(Tally::top()), claim_.risk}}, p_value,
                p_value);
  }

 private:
  // Parts of the risk that go to side conditions.
  static constexpr double kPruningRisk = 0.005;
  static constexpr double kBandRisk = 0.15;

  [[nodiscard]] Point scaled(Point point) const {
    return {point.tp * claim_.scale.tp, point.fp * claim_.scale.fp};
  }

  // Starts with equal shares, at the first cuts whose `progress` reaches
  // `marks`.
  template <typename Progress>
  [[nodiscard]] std::vector<Start> starts_at(const std::vector<double>& marks,
                                             const Progress& progress,
                                             double risk) const {
    std::vector<Start> starts;
    Cut from = Tally::top();
    for (const double mark : marks) {
      const auto step = first_reaching(
          tally_, from, tally_.bottom(),
          [&](Point point) { return progress(scaled(point)) >= mark; });
      if (!step) break;
      starts.push_back({step->at, risk / static_cast<double>(marks.size())});
      from = step->before;
    }
    return starts;
  }

  // The share of each start, if they double from `first` to `last`.
  static double doubling_share(double first, double last, double risk) {
    return risk / (1 + std::floor(std::log2(std::max(last / first, 1.0))));
  }

  [[nodiscard]] Runs zone_share_runs() const {
    const double needed = plane_.per_fp / (plane_.per_fp - plane_.per_tp);
    if (!(needed < 1)) return {};
    const double pruning = kPruningRisk * claim_.risk;
    const double risk = claim_.risk - 2 * pruning;
    const auto p_value = [&](Point point) {
      return beta_.tail(scaled(point).tp, scaled(point).fp, needed);
    };
    // The case at a start's own threshold is not a draw from above it.
    const auto opening = [&](Point point) {
      return beta_.tail(scaled(point).tp - 1, scaled(point).fp, needed);
    };
    const auto cases = [](Point point) { return point.tp + point.fp; };
    return walk(tally_,
                starts_at(zone_sizes(needed, risk, pruning), cases, risk),
                p_value, opening);
  }

  // The zone sizes at which to start. They roughly double, and each is the
  // smallest that passes with its number of errors, so that none wastes level
  // on the steps of the binomial. They depend on the labels only in where they
  // end.
  [[nodiscard]] std::vector<double> zone_sizes(double needed, double risk,
                                               double pruning) const {
    const double size = total_.tp + total_.fp;
    const double share =
        doubling_share(1 + std::log(risk) / std::log(needed), size, risk);
    const auto opens = [&](double cases, double errors) {
      return beta_.tail(cases - 1 - errors, errors, needed) <= share;
    };
    const double cases_per_error = 1 / (1 - needed);
    const auto smallest = [&](double errors, double guess) {
      return first_whole(
          errors + 1, size + 1,
          [&](double cases) { return opens(cases, errors); }, guess,
          cases_per_error / 2);
    };
    // A zone passes only with more hits than `needed` of its size. One that no
    // plausible prevalence could fill gets no share.
    const double prevalence =
        1 - beta_.lower_limit(total_.fp, total_.tp, pruning);
    const auto fillable = [&](double cases) {
      const double hits = needed * cases;
      return cases <= size &&
             beta_.tail(hits, size - hits, prevalence) > pruning;
    };
    std::vector<double> sizes;
    double errors = 0;
    double cases = smallest(errors, std::log(share) / std::log(needed));
    while (fillable(cases)) {
      sizes.push_back(cases);
      const double twice = 2 * cases;
      // The errors allowed fall short of those expected by a margin that grows
      // as the root of the size, which makes for a close guess.
      const double expected = cases / cases_per_error;
      const double too_many = first_whole(
          0, twice, [&](double more) { return !opens(twice, more); },
          2 * expected - std::sqrt(2.0) * (expected - errors) + 1);
      errors = std::max(too_many - 1, 0.0);
      const double next = smallest(errors, twice - cases_per_error / 2);
      cases = next > cases ? next : std::max(smallest(too_many, twice), twice);
    }
    return sizes;
  }

  // The positives give a lower limit of the tpr for all cuts at once, and so
  // the fpr that each cut can afford. Given them, the starts and the hypotheses
  // are fixed, and the negatives are tested.
  [[nodiscard]] Runs two_rate_runs() const {
    const double risk = (1 - kBandRisk) * claim_.risk;
    const RateBand hit_rate(total_.tp, kBandRisk * claim_.risk, beta_);
    const auto affordable = [&](Point point) {
      return point.tp > 0 ? allowed_error_rate(hit_rate(point.tp)) : 0;
    };
    // The least fpr that a zone without errors passes for.
    const auto least = [this](double level) {
      return -std::expm1(std::log(level) / total_.fp) * (1 + kTolerance);
    };
    const double most = std::min(affordable(total_), 1.0);
    std::vector<double> rates;
    double rate = least(doubling_share(least(risk), most, risk));
    while (rate <= most) {
      rates.push_back(rate);
      rate *= 2;
    }
    const auto p_value = [&](Point point) {
      return error_p_value(scaled(point), affordable(scaled(point)));
    };
    return walk(tally_, starts_at(rates, affordable, risk), p_value, p_value);
  }

  [[nodiscard]] double allowed_error_rate(double hit_rate) const {
    const Point total = tally_.total();
    return (plane_.constant + plane_.per_tp * hit_rate * total.tp) /
           (-plane_.per_fp * total.fp);
  }

  [[nodiscard]] double error_p_value(Point point, double allowed) const {
    if (allowed >= 1) return 0;
    return beta_.tail(total_.fp - point.fp, point.fp, 1 - allowed);
  }

  Tally tally_;
  Claim claim_;
  Beta beta_;
  Linear plane_;
  Point total_;
};

}  // namespace isoroc

#endif
