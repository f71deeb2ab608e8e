// DeLong's variance of an AUC, or of the difference of two on the same cases.
//
// A case's placement is the share of the other class that it is rightly ranked
// against, with ties as halves. The AUC is either class's mean placement, and
// to first order its error is the sum of the two means' errors. Each
// independent unit's part of that sum is squared, as Obuchowski does for
// clusters. The variance, and so the interval's coverage, is asymptotic.
#ifndef ISOROC_DELONG_H
#define ISOROC_DELONG_H

#include <isoroc/area.h>
#include <isoroc/exact.h>
#include <isoroc/radix_sort.h>
#include <isoroc/tally.h>
#include <isoroc/tally_builder.h>
#include <isoroc/workers.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace isoroc {

struct AucEstimate {
  double value;
  // NaN if a class has fewer than two units.
  double std_error;
  // Degrees of freedom: infinite without clusters.
  double freedom;
  // Kish's effective number of units in each class.
  Point size = {kNaN, kNaN};
};

// What makes the independent units of some rows. Each pointer may be null.
struct Sampling {
  // Whether a weight is a number of cases. If not, a row is one case.
  bool counted = true;
  // For each row, a number from 0 up to about the number of rows.
  const int* clusters = nullptr;
  // These two say what a tally has lost of the rows of a class. With clusters,
  // each row's weight; without, the tie sizes of a TallyBuilder.
  const double* weights = nullptr;
  const double* tie_sizes = nullptr;
};

// Takes placements in any order, once their mean is known.
class DeLong {
 public:
  DeLong(double mean, Point total)
      : mean_(mean), scale_{1 / total.fp, 1 / total.tp} {}

  // Independent `units` with one placement and this `weight` in all, which vary
  // as much as `effective` units of equal weight would.
  void add_units(bool positive, double placement, double weight, double units,
                 double effective) {
    const double part = part_of(positive, placement, weight);
    squares_[side(positive)] += part * part / effective;
    units_[side(positive)] += units;
    const double share = share_of(positive, weight);
    shares_squared_[side(positive)] += share * share / effective;
  }

  void add_to_cluster(bool positive, double placement, double weight,
                      std::size_t cluster) {
    if (cluster >= clusters_.size()) clusters_.resize(cluster + 1);
    clusters_[cluster].parts[side(positive)] +=
        part_of(positive, placement, weight);
    clusters_[cluster].shares[side(positive)] += share_of(positive, weight);
  }

  [[nodiscard]] AucEstimate estimate() const {
    std::array<double, 2> squares = squares_;
    std::array<double, 2> units = units_;
    std::array<double, 2> shares_squared = shares_squared_;
    double products = 0;
    double clusters = 0;
    for (const auto& [parts, shares] : clusters_) {
      for (std::size_t k = 0; k < 2; ++k) {
        squares[k] += parts[k] * parts[k];
        units[k] += shares[k] > 0 ? 1 : 0;
        shares_squared[k] += shares[k] * shares[k];
      }
      products += 2 * parts[0] * parts[1];
      clusters += shares[0] + shares[1] > 0 ? 1 : 0;
    }
    const auto unbiased = [](double sum, double n) {
      return sum * n / (n - 1);
    };
    const double freedom = clusters > 0 ? clusters - 1 : kInfinity;
    if (units[0] < 2 || units[1] < 2) return {mean_, kNaN, freedom};
    const double variance = unbiased(squares[0], units[0]) +
                            unbiased(squares[1], units[1]) +
                            unbiased(products, clusters);
    return {mean_,
            std::sqrt(std::max(variance, 0.0)),
            freedom,
            {1 / shares_squared[1], 1 / shares_squared[0]}};
  }

 private:
  struct Cluster {
    std::array<double, 2> parts{};
    std::array<double, 2> shares{};
  };

  static std::size_t side(bool positive) { return positive ? 1 : 0; }

  [[nodiscard]] double share_of(bool positive, double weight) const {
    return weight * scale_[side(positive)];
  }

  [[nodiscard]] double part_of(bool positive, double placement,
                               double weight) const {
    return share_of(positive, weight) * (placement - mean_);
  }

  double mean_;
  // These are of the negatives, then of the positives.
  std::array<double, 2> scale_;
  std::array<double, 2> squares_{};
  std::array<double, 2> units_{};
  std::array<double, 2> shares_squared_{};
  std::vector<Cluster> clusters_;
};

namespace delong_detail {

// Gives the placements of one class's scores, which must not rise.
class Placer {
 public:
  Placer(const Tally& tally, bool positive)
      : other_(positive ? tally.neg() : tally.pos()), positive_(positive) {}

  double operator()(double score) {
    while (above_ < other_.size() && other_.score(above_) > score) ++above_;
    reached_ = other_.rows_at_least(score, std::max(above_, reached_));
    const double share =
        (other_.weight_of_first(above_) + other_.weight_of_first(reached_)) /
        (2 * other_.weight_of_first(other_.size()));
    return positive_ ? 1 - share : share;
  }

 private:
  Ranking other_;
  bool positive_;
  // The other class's rows above the last score, and at or above it.
  std::size_t above_ = 0;
  std::size_t reached_ = 0;
};

// In the order of the rows. To sort them is quicker than to look each one up.
inline std::vector<double> placements(const Cases& cases, const Tally& tally) {
  std::vector<double> scores(cases.size);
  std::vector<double> rows(cases.size);
  const double sign = cases.lower_is_positive ? -1 : 1;
  for (std::size_t row = 0; row < cases.size; ++row) {
    scores[row] = sign * cases.scores[row] + 0.0;  // -0 becomes 0.
    rows[row] = static_cast<double>(row);
  }
  RadixSorter<true>().sort({scores.data(), rows.data()}, cases.size,
                           StopFlag{false});
  std::array<Placer, 2> place{Placer(tally, false), Placer(tally, true)};
  std::vector<double> placed(cases.size);
  for (std::size_t i = 0; i < cases.size; ++i) {
    const auto row = static_cast<std::size_t>(rows[i]);
    placed[row] = place[cases.is_positive[row]](scores[i]);
  }
  return placed;
}

inline void add_class(const Tally& tally, bool positive,
                      const Sampling& sampling, DeLong& delong) {
  const Ranking own = positive ? tally.pos() : tally.neg();
  Placer place(tally, positive);
  const double* tie_size = sampling.tie_sizes;
  for (std::size_t row = 0; row < own.size();) {
    const double score = own.score(row);
    const double placed = place(score);
    const std::size_t end = own.rows_at_least(score, row + 1);
    if (sampling.clusters != nullptr) {
      for (; row < end; ++row) {
        delong.add_to_cluster(
            positive, placed,
            sampling.weights == nullptr ? 1 : sampling.weights[row],
            static_cast<std::size_t>(sampling.clusters[row]));
      }
      continue;
    }
    const double weight = own.weight_of_first(end) - own.weight_of_first(row);
    const auto rows = static_cast<double>(end - row);
    if (sampling.counted) {
      delong.add_units(positive, placed, weight, weight, weight);
    } else {
      delong.add_units(positive, placed, weight, rows,
                       end - row > 1 ? *tie_size++ : 1);
    }
    row = end;
  }
}

}  // namespace delong_detail

// Of a tally with both classes, in one pass over each.
inline AucEstimate estimate_auc(const Tally& tally, const Sampling& pos,
                                const Sampling& neg,
                                const Workers& workers = {}) {
  DeLong delong(area_under(tally, workers), tally.total());
  delong_detail::add_class(tally, true, pos, delong);
  delong_detail::add_class(tally, false, neg, delong);
  return delong.estimate();
}

// One score of some cases, with its tally.
struct Scored {
  Cases cases;
  Tally tally;
};

// Of one score, or of the second of two less the first. They are of the same
// cases, which have both classes.
inline AucEstimate estimate_auc(const std::vector<Scored>& scores,
                                const Sampling& sampling,
                                const Workers& workers = {}) {
  const bool is_difference = scores.size() > 1;
  const auto& [cases, tally] = scores.back();
  double mean = area_under(tally, workers);
  std::vector<double> placements = delong_detail::placements(cases, tally);
  if (is_difference) {
    const Scored& first = scores.front();
    mean -= area_under(first.tally, workers);
    const std::vector<double> less =
        delong_detail::placements(first.cases, first.tally);
    for (std::size_t row = 0; row < cases.size; ++row)
      placements[row] -= less[row];
  }
  DeLong delong(mean, tally.total());
  for (std::size_t row = 0; row < cases.size; ++row) {
    const bool positive = cases.is_positive[row] != 0;
    const double weight = cases.weights == nullptr ? 1 : cases.weights[row];
    const double placed = placements[row];
    if (sampling.clusters != nullptr) {
      delong.add_to_cluster(positive, placed, weight,
                            static_cast<std::size_t>(sampling.clusters[row]));
    } else {
      const double units = sampling.counted ? weight : 1;
      delong.add_units(positive, placed, weight, units, units);
    }
  }
  return delong.estimate();
}

// The lower and the upper limit of one AUC, at equal distances from it or from
// its `logit`. They are NaN if the cases show no variance, as
// when the classes are separated. `student(p, freedom)` is Student's quantile.
template <typename Student>
std::pair<double, double> auc_limits(const AucEstimate& estimate, double level,
                                     bool logit, const Student& student) {
  if (!(estimate.std_error > kTie)) return {kNaN, kNaN};
  const double auc = estimate.value;
  const double reach =
      student((1 + level) / 2, estimate.freedom) * estimate.std_error;
  const auto limit = [&](double step) {
    if (logit) {
      return auc / (auc + (1 - auc) * std::exp(-step / auc / (1 - auc)));
    }
    return std::clamp(auc + step, 0.0, 1.0);
  };
  return {limit(-reach), limit(reach)};
}

// Wilson's score limits for a share, of as many trials as would give the AUC
// its variance. Few misranked cases tell that number poorly, and none not at
// all, so it leans towards the number that holds for an AUC of one half, as if
// two trials had shown that. In large samples these are DeLong's limits.
template <typename Student>
std::pair<double, double> score_limits(const AucEstimate& estimate,
                                       double level, const Student& student) {
  if (std::isnan(estimate.std_error)) return {kNaN, kNaN};
  const double auc = estimate.value;
  const auto [pos, neg] = estimate.size;
  const double by_chance = 3 * pos * neg / (pos + neg + 1);
  const double trials =
      (auc * (1 - auc) + 2 / by_chance) /
      (estimate.std_error * estimate.std_error + 2 / (by_chance * by_chance));
  const double quantile =
      student((1 + level) / 2, std::max(std::min(pos, neg) - 1, 1.0));
  const double pull = quantile * quantile / trials;
  const double reach = std::sqrt(pull * (auc * (1 - auc) + pull / 4));
  return {std::clamp((auc + pull / 2 - reach) / (1 + pull), 0.0, auc),
          std::clamp((auc + pull / 2 + reach) / (1 + pull), auc, 1.0)};
}

// Of the second AUC less the first. Zou and Donner combine the two AUCs' own
// limits, here with the correlation that DeLong's three variances imply.
template <typename Student>
std::pair<double, double> difference_limits(const AucEstimate& first,
                                            const AucEstimate& second,
                                            const AucEstimate& difference,
                                            double level,
                                            const Student& student) {
  if (std::isnan(difference.std_error)) return {kNaN, kNaN};
  const double a = first.std_error;
  const double b = second.std_error;
  const double c = difference.std_error;
  const double correlation =
      std::min(a, b) > kTie ? (a * a + b * b - c * c) / (2 * a * b) : 0;
  const auto reach = [correlation](double x, double y) {
    return std::sqrt(std::max(x * x + y * y - 2 * correlation * x * y, 0.0));
  };
  const auto [low_first, high_first] = score_limits(first, level, student);
  const auto [low_second, high_second] = score_limits(second, level, student);
  const double fall =
      reach(second.value - low_second, high_first - first.value);
  const double rise =
      reach(high_second - second.value, first.value - low_first);
  return {std::max(difference.value - fall, -1.0),
          std::min(difference.value + rise, 1.0)};
}

}  // namespace isoroc

#endif
