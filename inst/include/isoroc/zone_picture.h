// How a rule's three zones lie on the scores that it keeps, for a histogram.
#ifndef ISOROC_ZONE_PICTURE_H
#define ISOROC_ZONE_PICTURE_H

#include <isoroc/histogram.h>
#include <isoroc/rule.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace isoroc {

// A score, with the share of each class that is at least as high.
struct KeptScore {
  double score;
  Point reached;
};

// A score, with the share of each class that has it and gets each answer:
// positive, none and negative.
struct ZonedScore {
  double score;
  std::array<Point, 3> shares;
};

class ZonePicture {
 public:
  // The scores of a thinned `curve` fall, and may be none. If at most so many
  // `bars` hold their grid, each value gets one. A piece of the curve that is
  // shorter than its `resolution` stands for the scores up to the next.
  ZonePicture(const Rule& rule, std::vector<KeptScore> curve, bool ordinal,
              double bars, double resolution)
      : rule_(rule), kept_(std::move(curve)) {
    std::vector<double> scores;
    scores.reserve(kept_.size());
    for (const KeptScore& kept : kept_) scores.push_back(kept.score);
    const DistinctValues finite(scores);
    const double low = finite.rising().empty() ? -1 : finite.rising().front();
    const double high = finite.rising().empty() ? 1 : finite.rising().back();
    for (std::size_t i = 0; i < kept_.size(); ++i) {
      kept_[i].score = scores[i] = drawable(std::clamp(scores[i], low, high));
    }
    const std::optional<double> step =
        ordinal ? 1.0 : DistinctValues(scores).grid_step();
    if (!step) {
      spread(resolution);
    } else if (ordinal || (high - low) / *step <= bars) {
      step_ = *step;
    }
  }

  [[nodiscard]] bool has_bar_for_each_value() const { return step_ > 0; }

  // The rule with the thresholds that are drawn: NaN if out of sight, and
  // between two bars where each value has one.
  [[nodiscard]] Rule limits() const {
    const auto drawn = [this](Zone zone, double towards) {
      return Zone{limit(zone.threshold, towards), limit(zone.sure, towards),
                  zone.chance};
    };
    const Zone pos = drawn(rule_.pos, 1);
    const bool single = !is_random() && rule_.neg.sure >= rule_.pos.threshold;
    return {pos, single ? pos : drawn(rule_.neg, -1)};
  }

  // The rule abstains from `upper` to `lower`, in rates. Those ends are exact
  // where the kept scores are not.
  [[nodiscard]] std::vector<ZonedScore> shares(Point upper, Point lower) const {
    std::vector<ZonedScore> zoned;
    Point before{0, 0};
    for (const KeptScore& kept : kept_) {
      const auto within = [&](Point from, Point to) {
        return clamped(kept.reached, from, to) - clamped(before, from, to);
      };
      if (is_random()) {
        const Point all = kept.reached - before;
        const double pos = rule_.pos.chance_at(kept.score);
        const double neg =
            std::min(1 - pos, rule_.neg.negated().chance_at(-kept.score));
        zoned.push_back(
            {kept.score, {pos * all, (1 - pos - neg) * all, neg * all}});
      } else {
        zoned.push_back({kept.score,
                         {within({0, 0}, upper), within(upper, lower),
                          within(lower, {1, 1})}});
      }
      before = kept.reached;
    }
    return zoned;
  }

 private:
  // So that the difference of two is finite.
  static double drawable(double x) { return std::clamp(x, -1e300, 1e300); }

  static Point clamped(Point x, Point from, Point to) {
    return {std::min(std::max(x.tp, from.tp), to.tp),
            std::min(std::max(x.fp, from.fp), to.fp)};
  }

  [[nodiscard]] bool is_random() const {
    return rule_.pos.chance < 1 || rule_.neg.chance < 1;
  }

  void spread(double resolution) {
    if (kept_.empty()) return;
    std::vector<KeptScore> finer;
    KeptScore before{kept_.front().score, {0, 0}};
    for (const KeptScore& kept : kept_) {
      const Point piece = kept.reached - before.reached;
      if (piece.tp + piece.fp < resolution) {
        for (const double part : {0.25, 0.5, 0.75}) {
          finer.push_back({before.score + part * (kept.score - before.score),
                           before.reached + part * piece});
        }
      }
      finer.push_back(kept);
      before = kept;
    }
    kept_ = std::move(finer);
  }

  // Where a zone that runs `towards` 1 or -1 from a threshold begins.
  [[nodiscard]] double limit(double threshold, double towards) const {
    if (!std::isfinite(threshold)) return kNaN;
    if (!has_bar_for_each_value()) return drawable(threshold);
    const double origin = kept_.empty() ? 0 : kept_.front().score;
    const auto bar_of = [&](double x) {
      return std::nearbyint((x - origin) / step_);
    };
    const double bar = bar_of(threshold);
    // A value as it was observed, since the grid's may be a hair off.
    const auto seen = std::find_if(
        kept_.begin(), kept_.end(),
        [&](const KeptScore& kept) { return bar_of(kept.score) == bar; });
    const double value =
        seen == kept_.end() ? origin + bar * step_ : seen->score;
    const double half = towards * (value - threshold) >= 0 ? -0.5 : 0.5;
    const double edge = origin + (bar + towards * half) * step_;
    return std::isfinite(edge) ? drawable(edge) : kNaN;
  }

  Rule rule_;
  std::vector<KeptScore> kept_;
  double step_ = 0;
};

}  // namespace isoroc

#endif
