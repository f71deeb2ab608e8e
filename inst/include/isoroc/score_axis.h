// The axis on which a score's histogram can be read: linear, logarithmic or in
// log odds. The last two turn linear near 0 and 1, and so can show those too.
#ifndef ISOROC_SCORE_AXIS_H
#define ISOROC_SCORE_AXIS_H

#include <isoroc/histogram.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

enum class AxisKind : unsigned char { kLinear, kLog, kLogOdds };

struct ScoreAxis {
  AxisKind kind = AxisKind::kLinear;
  // The distances from 0 and from 1 within which it is linear.
  double zero = 0;
  double one = 0;

  [[nodiscard]] double place_of(double x) const {
    if (kind == AxisKind::kLinear) return x;
    if (kind == AxisKind::kLog) return std::asinh(x / zero);
    return std::log(x + zero) - std::log(1 - x + one);
  }

  [[nodiscard]] std::vector<double> places_of(std::vector<double> x) const {
    for (double& each : x) each = place_of(each);
    return x;
  }

  // The way back, on which a round score arrives exactly.
  [[nodiscard]] std::vector<double> scores_at(std::vector<double> y) const {
    const std::vector<double> round = round_scores();
    const std::vector<double> places = places_of(round);
    for (double& each : y) {
      const auto found = std::find_if(
          places.begin(), places.end(),
          [each](double place) { return std::abs(place - each) < 1e-9; });
      each = found == places.end()
                 ? score_at(each)
                 : round[static_cast<std::size_t>(found - places.begin())];
    }
    return y;
  }

  // Round scores between two others, rising, and further apart than that
  // stretch over `most`. A linear axis has none.
  [[nodiscard]] std::vector<double> ticks(double from, double to,
                                          double most) const {
    const double low = place_of(std::min(from, to));
    const double high = place_of(std::max(from, to));
    std::vector<double> taken;
    for (const double score : round_scores()) {
      const double place = place_of(score);
      const auto is_clear = [&](double other) {
        return std::abs(place - place_of(other)) > (high - low) / most;
      };
      if (low <= place && place <= high &&
          std::all_of(taken.begin(), taken.end(), is_clear)) {
        taken.push_back(score);
      }
    }
    std::sort(taken.begin(), taken.end());
    return taken;
  }

 private:
  [[nodiscard]] double score_at(double y) const {
    if (kind == AxisKind::kLinear) return y;
    if (kind == AxisKind::kLog) return zero * std::sinh(y);
    return (1 + one) / (1 + std::exp(-y)) - zero / (1 + std::exp(y));
  }

  // The roundest first.
  [[nodiscard]] std::vector<double> round_scores() const {
    if (kind == AxisKind::kLinear) return {};
    return kind == AxisKind::kLog ? round_numbers() : round_chances();
  }

  [[nodiscard]] std::vector<double> round_numbers() const {
    std::vector<int> powers;
    for (int k = static_cast<int>(std::ceil(std::log10(zero))); k <= 300; ++k) {
      powers.push_back(k);
    }
    std::stable_sort(powers.begin(), powers.end(),
                     [](int a, int b) { return std::abs(a) < std::abs(b); });
    std::vector<double> round{0};
    for (const double factor : {1.0, -1.0, 3.0, -3.0}) {
      for (const int k : powers) round.push_back(factor * std::pow(10.0, k));
    }
    return round;
  }

  [[nodiscard]] std::vector<double> round_chances() const {
    std::vector<double> round{0.5, 0, 1};
    for (int k = 1; k <= -std::log10(zero); ++k) {
      round.push_back(std::pow(10.0, -k));
    }
    for (int k = 1; k <= -std::log10(one); ++k) {
      round.push_back(1 - std::pow(10.0, -k));
    }
    return round;
  }
};

// What one histogram shows.
struct ScorePanel {
  std::vector<double> scores;
  std::vector<double> weights;
};

namespace score_axis_detail {

// The `distance` from an end within which an axis is linear: it holds few of
// the scores, and no threshold.
template <typename Distance>
double margin(const std::vector<double>& scores,
              const std::vector<double>& thresholds, const Distance& distance,
              double usual, double least) {
  std::vector<double> away;
  for (const double score : scores) {
    if (distance(score) > 0) away.push_back(distance(score));
  }
  std::sort(away.begin(), away.end());
  double few = away.empty() ? usual : std::max(quantile_of(away, 0.03), usual);
  for (const double threshold : thresholds) {
    if (distance(threshold) > 0) few = std::min(few, distance(threshold) / 3);
  }
  return std::max(few, least);
}

}  // namespace score_axis_detail

// The axis whose `bars` the finite scores fill best; without panels, linear.
inline ScoreAxis fullest_axis(const std::vector<ScorePanel>& panels,
                              const std::vector<double>& thresholds,
                              double bars) {
  std::vector<double> scores;
  for (const ScorePanel& panel : panels) {
    scores.insert(scores.end(), panel.scores.begin(), panel.scores.end());
  }
  double low = 0;
  double high = 1;
  for (const std::vector<double>& values : {scores, thresholds}) {
    for (const double x : values) {
      low = std::min(low, x);
      high = std::max(high, x);
    }
  }
  const auto margin = [&](const auto& distance, double usual, double least) {
    return score_axis_detail::margin(scores, thresholds, distance, usual,
                                     least);
  };
  const auto from_zero = [](double x) { return std::abs(x); };
  const auto from_one = [](double x) { return 1 - x; };
  std::vector<ScoreAxis> others{
      {AxisKind::kLog, margin(from_zero, 0, 1e-300 * std::max(-low, high))}};
  if (low == 0 && high == 1) {
    others.push_back({AxisKind::kLogOdds, margin(from_zero, 1e-6, 1e-300),
                      margin(from_one, 1e-6, 1e-15)});
  }
  const auto filled = [&](const ScoreAxis& axis) {
    double sum = 0;
    for (const ScorePanel& panel : panels) {
      sum += bars_filled(axis.places_of(panel.scores), panel.weights, bars);
    }
    return sum;
  };
  ScoreAxis best;
  // A linear axis is easier to read, so another must be clearly fuller.
  double most = 1.3 * filled(best);
  for (const ScoreAxis& axis : others) {
    const double own = filled(axis);
    if (own > most) {
      best = axis;
      most = own;
    }
  }
  return best;
}

}  // namespace isoroc

#endif
