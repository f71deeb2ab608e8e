// Histograms of scores, whose bars end at a rule's thresholds.
#ifndef ISOROC_HISTOGRAM_H
#define ISOROC_HISTOGRAM_H

#include <isoroc/exact.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

namespace isoroc {

// Of some rising values, interpolated between two.
inline double quantile_of(const std::vector<double>& rising, double share) {
  const double place = share * static_cast<double>(rising.size() - 1);
  const double part = place - std::floor(place);
  const auto i = static_cast<std::size_t>(place);
  if (part == 0) return rising[i];
  return std::clamp((1 - part) * rising[i] + part * rising[i + 1], rising[i],
                    rising[i + 1]);
}

// The distinct finite values, rising. Equal ones count once, so that a heap of
// zeros does not hide the rest.
class DistinctValues {
 public:
  explicit DistinctValues(std::vector<double> values)
      : values_(std::move(values)) {
    const auto is_endless = [](double x) { return !std::isfinite(x); };
    values_.erase(std::remove_if(values_.begin(), values_.end(), is_endless),
                  values_.end());
    std::sort(values_.begin(), values_.end());
    values_.erase(std::unique(values_.begin(), values_.end()), values_.end());
  }

  [[nodiscard]] const std::vector<double>& rising() const { return values_; }

  // Their range without the far outliers, by Tukey's fences.
  [[nodiscard]] std::pair<double, double> span() const {
    if (values_.empty()) return {0, 0};
    const double low = quantile_of(values_, 0.25);
    const double high = quantile_of(values_, 0.75);
    const double reach = 3 * (high - low);
    return {*std::lower_bound(values_.begin(), values_.end(), low - reach),
            *--std::upper_bound(values_.begin(), values_.end(), high + reach)};
  }

  // From 0 to 1, across a panel that holds their span and `x`.
  [[nodiscard]] double place_across(double x) const {
    const auto [low, high] = span();
    if (low == high && x == low) return 0.5;
    return (x - std::min(low, x)) / (std::max(high, x) - std::min(low, x));
  }

  // The step of the coarse grid, such as whole numbers, on which they lie.
  [[nodiscard]] std::optional<double> grid_step() const {
    if (values_.size() < 2) return std::nullopt;
    double step = kInfinity;
    for (std::size_t i = 1; i < values_.size(); ++i) {
      step = std::min(step, values_[i] - values_[i - 1]);
    }
    for (std::size_t i = 1; i < values_.size(); ++i) {
      const double steps = (values_[i] - values_[i - 1]) / step;
      if (!(std::abs(steps - std::round(steps)) < 1e-6)) return std::nullopt;
    }
    const auto [low, high] = span();
    if ((high - low) / step > 1000) return std::nullopt;
    return step;
  }

 private:
  std::vector<double> values_;
};

// About so many even `bars`, or those of a given `width`, whose edges include
// the `cuts`. A bar between two cuts may be narrower.
class Histogram {
 public:
  Histogram(const DistinctValues& values, const DistinctValues& cuts,
            double bars, std::optional<double> width = std::nullopt) {
    std::vector<double> edges = cuts.rising();
    auto [low, high] = values.span();
    const std::optional<double> step = width ? width : values.grid_step();
    if (edges.empty()) {
      edges.push_back(low - step.value_or(0) / 2);
    } else {
      low = std::min(low, edges.front());
      high = std::max(high, edges.back());
    }
    const double first = edges.front();
    const double last = edges.back();
    const double size =
        width ? *width : bar_width(low, high, last - first, step, bars);
    const auto steps = [size](double distance) {
      return static_cast<int>(std::max(distance / size, 0.0)) + 1;
    };
    for (int i = 1; i <= steps(first - low); ++i) {
      edges.push_back(first - i * size);
    }
    for (int i = 1; i <= steps(last - first); ++i) {
      const double edge = first + i * size;
      if (edge < last - size / 1e6) edges.push_back(edge);
    }
    for (int i = 1; i <= steps(high - last); ++i) {
      edges.push_back(last + i * size);
    }
    edges_ = DistinctValues(edges).rising();
    for (std::size_t i = 1; i < edges_.size(); ++i) {
      slack_ = std::min(slack_, 1e-6 * (edges_[i] - edges_[i - 1]));
    }
  }

  // Bar i runs from edge i to the next.
  [[nodiscard]] const std::vector<double>& edges() const { return edges_; }

  // The end bars take whatever lies beyond them.
  [[nodiscard]] std::size_t bar_of(double x) const {
    const auto inner = edges_.begin() + 1;
    return static_cast<std::size_t>(
        std::upper_bound(inner, edges_.end() - 1, x) - inner);
  }

  // For a score of the zone between two cuts, each NaN where it has no end. A
  // threshold belongs to the zone beyond it, so the lowest zone's bars are
  // closed on the right.
  [[nodiscard]] std::size_t bar_of(double x, double from, double to) const {
    const bool is_lowest = std::isnan(from) && !std::isnan(to);
    std::size_t bar = bar_of(is_lowest ? x - slack_ : x + slack_);
    if (std::isfinite(from)) bar = std::max(bar, bar_of(from));
    if (std::isfinite(to)) {
      bar = std::min(bar, bar_of(std::nextafter(to, -kInfinity)));
    }
    return bar;
  }

 private:
  // `gap` is between the outer cuts.
  static double bar_width(double low, double high, double gap,
                          std::optional<double> step, double bars) {
    const double reach = std::max(std::abs(low), std::abs(high));
    const double width = std::max((high - low) / bars, 1e-9 * reach);
    // Each bar holds equally many values, or the bars would look like a comb.
    if (step) return *step * std::max(std::ceil(width / *step - 1e-6), 1.0);
    if (low == high || width == 0) return std::max(reach / 2, 0.5);
    return gap > width / 2 ? gap / std::nearbyint(gap / width) : width;
  }

  std::vector<double> edges_;
  double slack_ = kInfinity;
};

// A score in the zone `from` one cut `to` another. Scores of one `look` are
// drawn alike, and so share a panel.
struct BarredScore {
  double score = 0;
  double weight = 0;
  double from = kNaN;
  double to = kNaN;
  int panel = 0;
  int look = 0;
};

// `example` is the place of one of its scores.
struct StackedBar {
  std::size_t example;
  double left;
  double right;
  double base;
  double top;
};

// All panels share their edges. Negative weights are stacked downwards.
inline std::vector<StackedBar> stacked_bars(
    const std::vector<BarredScore>& scores, double bars,
    std::optional<double> width) {
  std::vector<double> values;
  std::vector<double> cuts;
  for (const BarredScore& x : scores) {
    values.push_back(x.score);
    cuts.insert(cuts.end(), {x.from, x.to});
  }
  const Histogram histogram(DistinctValues{values}, DistinctValues{cuts}, bars,
                            width);
  std::vector<StackedBar> stacked;
  std::map<std::tuple<int, std::size_t, bool>, std::size_t> places;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    const BarredScore& x = scores[i];
    const std::size_t bar = histogram.bar_of(x.score, x.from, x.to);
    const auto [place, is_new] =
        places.try_emplace({x.look, bar, x.weight > 0}, stacked.size());
    if (is_new) {
      const std::vector<double>& edges = histogram.edges();
      stacked.push_back({i, edges.at(bar), edges.at(bar + 1), 0, 0});
    }
    stacked[place->second].top += x.weight;
  }
  std::map<std::tuple<int, double, bool>, double> heights;
  for (StackedBar& bar : stacked) {
    double& height =
        heights[{scores[bar.example].panel, bar.left, bar.top > 0}];
    bar.base = height;
    bar.top = height += bar.top;
  }
  return stacked;
}

// How well an axis spreads some scores: the number of equally full bars that
// would have the same entropy. No axis can spread out a tie, so none counts for
// more than a bar.
inline double bars_filled(const std::vector<double>& scores,
                          const std::vector<double>& weights, double bars) {
  std::map<double, double> ties;
  double total = 0;
  for (std::size_t i = 0; i < scores.size(); ++i) {
    ties[scores[i]] += weights[i];
    total += weights[i];
  }
  const Histogram histogram(DistinctValues(scores), DistinctValues({}), bars);
  std::map<std::size_t, double> heights;
  double counted = 0;
  for (const auto [score, weight] : ties) {
    const double share = std::min(weight / total, 1 / bars);
    heights[histogram.bar_of(score)] += share;
    counted += share;
  }
  double entropy = 0;
  for (const auto [bar, height] : heights) {
    entropy -= height / counted * std::log(height / counted);
  }
  return std::exp(entropy);
}

}  // namespace isoroc

#endif
