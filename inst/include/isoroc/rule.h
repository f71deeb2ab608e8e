// A two-threshold rule (Vanderlooy et al., Algorithm 1), and what it decides.
#ifndef ISOROC_RULE_H
#define ISOROC_RULE_H

#include <isoroc/exact.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

// The scores for which one class is answered: always from `sure` outwards, and
// with probability `chance` from `threshold` to there. NaN stands for nowhere.
struct Zone {
  double threshold = kNaN;
  double sure = kNaN;
  double chance = 1;

  static Zone from(double threshold) { return {threshold, threshold, 1}; }
  [[nodiscard]] Zone negated() const {
    return {0.0 - threshold, 0.0 - sure, chance};
  }
  // For a zone of high scores.
  [[nodiscard]] double chance_at(double score) const {
    if (score >= sure) return 1;
    return score >= threshold ? chance : 0;
  }
};

// The weight of each class in each zone; tp holds positives and fp negatives.
struct Outcome {
  Point called_pos{0, 0};
  Point abstained{0, 0};
  Point called_neg{0, 0};
};

enum class Decision : int { kPositive = 1, kNegative = 2, kAbstain = 3 };

struct Rule {
  Zone pos;
  Zone neg;

  // Answers negative wherever it does not answer positive, also for new scores
  // that fall between the observed ones.
  static Rule never_abstaining(Zone pos) {
    if (pos.chance == 1) return {pos, pos};
    const double ceiling = std::fmin(pos.sure, kInfinity);
    return {pos, {ceiling, pos.threshold, 1 - pos.chance}};
  }

  // For a rule without chances. Free of branches, which scores would defeat.
  [[nodiscard]] Decision decide(double score) const {
    const int positive = static_cast<int>(score >= pos.threshold);
    const int negative = static_cast<int>(score <= neg.threshold);
    return static_cast<Decision>(3 - 2 * positive - (negative & ~positive));
  }

  // One uniform draw serves both zones. Where they share scores, two draws
  // would call some cases both and abstain on too many.
  [[nodiscard]] Decision decide(double score, double uniform) const {
    if (uniform < pos.chance_at(score)) return Decision::kPositive;
    const bool negative = uniform >= 1 - neg.negated().chance_at(-score);
    return negative ? Decision::kNegative : Decision::kAbstain;
  }

  // Adds the expected decisions for `weight` cases that share a score.
  void count(double score, Point weight, Outcome& outcome) const {
    const double positive = pos.chance_at(score);
    const double rest = 1 - positive;
    const double negative = std::min(rest, neg.negated().chance_at(-score));
    outcome.called_pos = outcome.called_pos + positive * weight;
    outcome.called_neg = outcome.called_neg + negative * weight;
    outcome.abstained = outcome.abstained + (rest - negative) * weight;
  }
};

// The (expected) decisions on the cases between two cuts.
inline Outcome outcome_of(const Rule& rule, const Tally& tally, Cut from,
                          Cut to) {
  std::array<Cut, 6> edges{from,
                           tally.at_least(rule.pos.sure),
                           tally.at_least(rule.pos.threshold),
                           tally.at_most(rule.neg.threshold),
                           tally.at_most(rule.neg.sure),
                           to};
  for (Cut& edge : edges) edge = std::clamp(edge, from, to);
  std::sort(edges.begin(), edges.end());
  Outcome outcome;
  for (std::size_t i = 1; i < edges.size(); ++i) {
    if (edges[i] == edges[i - 1]) continue;
    rule.count(tally.score_above(edges[i]),
               tally.point(edges[i]) - tally.point(edges[i - 1]), outcome);
  }
  return outcome;
}

inline Outcome outcome_of(const Rule& rule, const Tally& tally) {
  return outcome_of(rule, tally, Tally::top(), tally.bottom());
}

// Positive above `upper` and negative below `lower`, which is no higher.
inline Rule rule_at(const Tally& tally, Cut upper, Cut lower) {
  const Zone pos = Zone::from(tally.score_above(upper));
  const Zone neg = Zone::from(tally.score_below(lower));
  const bool two_sided = Tally::top() < upper && lower < tally.bottom();
  if (two_sided && upper == lower) return Rule::never_abstaining(pos);
  return {pos, neg};
}

// A place on a hull is a vertex's index plus a share of the next segment.
inline Point point_at(const std::vector<Point>& hull, double place) {
  const auto vertex = static_cast<std::size_t>(place);
  const double share = place - static_cast<double>(vertex);
  if (share == 0) return hull[vertex];
  return hull[vertex] + share * (hull[vertex + 1] - hull[vertex]);
}

// The same for two places on the hull (Theorem 1). A place inside a segment
// takes that share of all the segment's cases, by lot.
inline Rule rule_at(const Tally& tally, const std::vector<Cut>& hull,
                    double upper, double lower) {
  const auto below = [&hull](double place) {
    return hull[static_cast<std::size_t>(std::ceil(place))];
  };
  const auto above = [&hull](double place) {
    return hull[static_cast<std::size_t>(place)];
  };
  const double pos_share = upper - std::floor(upper);
  const Zone pos{tally.score_above(below(upper)),
                 tally.score_above(above(upper)),
                 pos_share == 0 ? 1 : pos_share};
  const Zone neg{tally.score_below(above(lower)),
                 tally.score_below(below(lower)),
                 1 - (lower - std::floor(lower))};
  const bool two_sided = upper > 0 && above(lower) < tally.bottom();
  if (two_sided && upper == lower) return Rule::never_abstaining(pos);
  return {pos, neg};
}

}  // namespace isoroc

#endif
