// What a user asks of one zone, and the conditions under which it must hold.
#ifndef ISOROC_REQUIREMENT_H
#define ISOROC_REQUIREMENT_H

#include <isoroc/membership.h>
#include <isoroc/metric.h>
#include <isoroc/reliable.h>
#include <isoroc/weighing.h>

#include <cstddef>
#include <optional>
#include <vector>

namespace isoroc {

enum class MetricKind {
  kPrecision,
  kF,
  kMEstimate,
  kSpecificity,
  kLikelihoodRatio
};

// `parameter` is the F-measure's alpha, or the m-estimate's m_hat.
inline Metric metric_of(MetricKind kind, double parameter, const Skew& skew) {
  switch (kind) {
    case MetricKind::kF:
      return f_measure(skew, parameter);
    case MetricKind::kMEstimate:
      return m_estimate(skew, parameter);
    case MetricKind::kSpecificity:
      return specificity(skew);
    case MetricKind::kLikelihoodRatio:
      return likelihood_ratio(skew);
    case MetricKind::kPrecision:
      break;
  }
  return precision(skew);
}

// A point of other data's ROC curve, for start.h: their cases from `threshold`
// up.
struct Mark {
  double threshold;
  Point point;
};

// From the highest threshold down. The last mark has all the cases.
using EarlierCurve = std::vector<Mark>;

inline EarlierCurve mirrored(const EarlierCurve& curve) {
  EarlierCurve other;
  other.reserve(curve.size());
  for (std::size_t i = curve.size(); i-- > 0;) {
    const Point above = i > 0 ? curve[i - 1].point : Point{0, 0};
    other.push_back(
        {0.0 - curve[i].threshold, mirror(above, curve.back().point)});
  }
  return other;
}

struct Conditions {
  Ledger ledger;
  // The prevalence is that of the population sampled, and not a stated one.
  bool as_sampled;
  bool binned = false;  // The tally has only some of the sample's cuts.
  std::optional<Clusters> clusters{};  // For a ClusteredTally.
  Weighing weighing{};                 // Empty if the tally counts cases.
  EarlierCurve start{};  // Of other data, for a guarantee; or empty.

  [[nodiscard]] Conditions mirrored() const {
    return {ledger.mirrored(),
            as_sampled,
            binned,
            clusters ? std::optional(clusters->mirrored()) : std::nullopt,
            isoroc::mirrored(weighing),
            isoroc::mirrored(start)};
  }

  // The same costs and stated prevalence, for a sample with other totals.
  [[nodiscard]] Conditions with_total(Point total) const {
    const Point old = ledger.skew.total;
    const double overall = (old.tp + old.fp) / (total.tp + total.fp);
    const auto rescaled = [&](Point each) {
      return as_sampled ? overall * each
                        : Point{each.tp * old.tp / total.tp,
                                each.fp * old.fp / total.fp};
    };
    Conditions other = *this;
    other.ledger = {{total, rescaled(ledger.skew.weight)},
                    rescaled(ledger.share)};
    return other;
  }
};

// A least value of a metric of the positive zone. For the negative zone, mirror
// the tally and the conditions.
struct Requirement {
  MetricKind kind;
  double parameter;
  double value;
  bool plain = false;  // Each case counts once, whatever the costs.

  [[nodiscard]] Target target(const Ledger& ledger) const {
    return {metric_of(kind, parameter,
                      (plain ? ledger.without_costs() : ledger).skew),
            value};
  }

  [[nodiscard]] bool is_rate() const {
    return kind == MetricKind::kSpecificity;
  }

  // A rate needs cases of its class.
  [[nodiscard]] bool is_defined(Point total) const {
    if (is_rate()) return total.fp > 0;
    return kind != MetricKind::kLikelihoodRatio || total.tp * total.fp > 0;
  }
};
using Requirements = std::vector<Requirement>;

}  // namespace isoroc

#endif
