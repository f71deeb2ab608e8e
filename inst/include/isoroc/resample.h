// The cost curve of a bootstrap replicate. Cases that no classifier tells apart
// form a cell, so a replicate is a count for each cell, and nothing is sorted.
#ifndef ISOROC_RESAMPLE_H
#define ISOROC_RESAMPLE_H

#include <isoroc/cost_curve.h>
#include <isoroc/exact.h>
#include <isoroc/hull.h>
#include <isoroc/random.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

namespace isoroc {

// The cells of one class. Independent cases are resampled within their class,
// with its size fixed. A cluster may hold both classes, so it is not drawn but
// given a random weight (Rubin's Bayesian bootstrap), which never leaves a
// class empty.
class Stratum {
 public:
  // A cell holds `sizes` cases, a whole number, each with the cell's weight.
  // If they are clustered, they are all in the cell's cluster, counted from 0.
  Stratum(std::vector<double> sizes, std::vector<double> weights,
          std::vector<std::size_t> clusters = {})
      : sizes_(std::move(sizes)),
        weights_(std::move(weights)),
        clusters_(std::move(clusters)),
        cases_(std::accumulate(sizes_.begin(), sizes_.end(), 0.0)) {
    if (!clusters_.empty()) return;
    // A binomial for a cell costs about as much as drawing this many cases.
    constexpr double kCasesPerBinomial = 100;
    if (cases_ > kCasesPerBinomial * static_cast<double>(sizes_.size())) return;
    for (std::uint32_t cell = 0; cell < sizes_.size(); ++cell) {
      cell_of_case_.insert(cell_of_case_.end(),
                           static_cast<std::size_t>(sizes_[cell]), cell);
    }
  }

  // One more than the highest cluster; 0 for independent cases.
  [[nodiscard]] std::size_t cluster_count() const {
    if (clusters_.empty()) return 0;
    return *std::max_element(clusters_.begin(), clusters_.end()) + 1;
  }

  [[nodiscard]] double cases() const { return cases_; }

  // The total weight, in cases of the weight that carries the variance. Kish's
  // size would be too large where the rare errors are the heavy cases.
  [[nodiscard]] double effective_size() const {
    const double total = total_weight();
    double squares = 0;
    double cubes = 0;
    for (std::size_t cell = 0; cell < sizes_.size(); ++cell) {
      const double share = weights_[cell] / total;
      squares += sizes_[cell] * share * share;
      cubes += sizes_[cell] * share * share * share;
    }
    return squares / cubes;
  }

  // How many observations the class counts for when a band allows for one more.
  // With clusters it is the geometric mean of their effective number and of the
  // number of independent cases that would measure the mean of `values` as
  // well. The allowance is then as many standard errors as it is for that
  // number of cases, and for clusters of copies it is one whole cluster.
  [[nodiscard]] double observations(const std::vector<int>& values) const {
    if (clusters_.empty()) return effective_size();
    std::vector<double> shares;
    fill(shares, nullptr);
    const double total = total_weight();
    for (double& share : shares) share /= total;
    const auto offset = [&](std::size_t cell) {
      return static_cast<double>(values[cell] - values.front());
    };
    double mean = 0;
    for (std::size_t cell = 0; cell < shares.size(); ++cell) {
      mean += shares[cell] * offset(cell);
    }
    double spread = 0;
    std::vector<double> cluster_shares(cluster_count());
    std::vector<double> residuals(cluster_shares.size());
    for (std::size_t cell = 0; cell < shares.size(); ++cell) {
      const double deviation = offset(cell) - mean;
      spread += shares[cell] * deviation * deviation;
      cluster_shares[clusters_[cell]] += shares[cell];
      residuals[clusters_[cell]] += shares[cell] * deviation;
    }
    const double clusters = 1 / sum_of_squares(cluster_shares);
    if (spread == 0 || clusters <= 1 + kTolerance) return clusters;
    const double variance =
        sum_of_squares(residuals) * clusters / (clusters - 1);
    const double cases = std::min(spread / variance, effective_size());
    return std::sqrt(clusters * std::max(cases, clusters));
  }

  // The weight in each cell: in the sample, or with `random`, in a replicate.
  void fill(std::vector<double>& masses, Random* random) const {
    if (random == nullptr) {
      masses = sizes_;
    } else if (cell_of_case_.empty()) {
      draw_cells(masses, *random);
    } else {
      draw_cases(masses, *random);
    }
    for (std::size_t cell = 0; cell < masses.size(); ++cell) {
      masses[cell] *= weights_[cell];
    }
  }

  // The weight in each cell, when each cluster counts `multiples` times.
  void fill_clusters(std::vector<double>& masses,
                     const std::vector<double>& multiples) const {
    masses.resize(sizes_.size());
    for (std::size_t cell = 0; cell < masses.size(); ++cell) {
      masses[cell] = sizes_[cell] * weights_[cell] * multiples[clusters_[cell]];
    }
  }

 private:
  static double sum_of_squares(const std::vector<double>& x) {
    return std::inner_product(x.begin(), x.end(), x.begin(), 0.0);
  }

  [[nodiscard]] double total_weight() const {
    return std::inner_product(sizes_.begin(), sizes_.end(), weights_.begin(),
                              0.0);
  }

  void draw_cases(std::vector<double>& counts, Random& random) const {
    counts.assign(sizes_.size(), 0);
    for (std::size_t i = 0; i < cell_of_case_.size(); ++i) {
      const auto drawn = static_cast<std::ptrdiff_t>(random.uniform() * cases_);
      ++counts[*(cell_of_case_.begin() + drawn)];
    }
  }

  void draw_cells(std::vector<double>& counts, Random& random) const {
    counts.resize(sizes_.size());
    double draws = cases_;
    double remaining = cases_;
    for (std::size_t cell = 0; cell < sizes_.size(); ++cell) {
      counts[cell] = sizes_[cell] == remaining
                         ? draws
                         : random.binomial(draws, sizes_[cell] / remaining);
      draws -= counts[cell];
      remaining -= sizes_[cell];
    }
  }

  std::vector<double> sizes_;
  std::vector<double> weights_;
  std::vector<std::size_t> clusters_;
  double cases_;
  std::vector<std::uint32_t> cell_of_case_;
};

// A classifier's candidate thresholds are numbered from 1, highest first; 0
// calls nothing positive, and `thresholds` + 1 everything.
struct Classifier {
  // The first threshold that calls each cell positive. Repeats of a
  // cross-validation follow one another, and are pooled.
  std::vector<int> pos_entry;
  std::vector<int> neg_entry;
  std::size_t thresholds;
  // The threshold for each pc. If empty, the best one in the cases at hand.
  std::vector<int> frozen;
  // If other folds of these cases chose its thresholds: the classifier that is
  // the envelope of the same scores.
  std::optional<std::size_t> chosen_from = std::nullopt;

  [[nodiscard]] bool is_envelope() const { return frozen.empty(); }

  // Whether its cost at the i-th pc is known without any cases.
  [[nodiscard]] bool is_trivial_at(std::size_t i) const {
    return !is_envelope() &&
           (frozen[i] == 0 || static_cast<std::size_t>(frozen[i]) > thresholds);
  }
};

// Holds one thread's buffers.
class Replicate {
 public:
  // The strata must outlive the object.
  Replicate(const Stratum& pos, const Stratum& neg)
      : pos_cells_(&pos),
        neg_cells_(&neg),
        multiples_(std::max(pos.cluster_count(), neg.cluster_count())) {}

  // A replicate; or without `random`, the sample itself.
  void draw(Random* random) {
    if (random == nullptr || multiples_.empty()) {
      pos_cells_->fill(pos_, random);
      neg_cells_->fill(neg_, random);
      return;
    }
    for (double& multiple : multiples_) multiple = random->exponential();
    pos_cells_->fill_clusters(pos_, multiples_);
    neg_cells_->fill_clusters(neg_, multiples_);
  }

  // The weight of each class. With `random`, the classes' sizes vary too, as in
  // a cohort; those of clustered cases do so anyway.
  [[nodiscard]] Point total(Random* random) const {
    const auto of = [&](const std::vector<double>& masses, double cases) {
      const double sum = std::accumulate(masses.begin(), masses.end(), 0.0);
      const bool is_fixed = random == nullptr || !multiples_.empty();
      return is_fixed ? sum : sum * (random->gamma(cases) / cases);
    };
    return {of(pos_, pos_cells_->cases()), of(neg_, neg_cells_->cases())};
  }

  // The error rates of the threshold that the classifier uses at each pc.
  const std::vector<CostLine>& lines(const Classifier& classifier,
                                     const std::vector<double>& grid) {
    points_.assign(classifier.thresholds + 2, {0, 0});
    add(pos_, classifier.pos_entry, &Point::tp);
    add(neg_, classifier.neg_entry, &Point::fp);
    std::partial_sum(points_.begin(), points_.end(), points_.begin());

    lines_.resize(grid.size());
    if (classifier.is_envelope()) {
      const CostCurve curve = envelope();
      std::transform(grid.begin(), grid.end(), lines_.begin(),
                     [&](double pc) { return piece_at(curve, pc).line; });
    } else {
      std::transform(classifier.frozen.begin(), classifier.frozen.end(),
                     lines_.begin(), [this](int threshold) {
                       return CostLine::of(point(threshold), points_.back());
                     });
    }
    return lines_;
  }

 private:
  Point& point(int threshold) {
    return points_[static_cast<std::size_t>(threshold)];
  }

  void add(const std::vector<double>& masses, const std::vector<int>& entries,
           double Point::*count) {
    for (auto entry = entries.begin(); entry != entries.end();) {
      for (const double mass : masses) point(*entry++).*count += mass;
    }
  }

  CostCurve envelope() {
    // A collinear vertex does no harm here, so the quick comparison will do.
    const Bend bends(points_.back(), true);
    hull_.assign(1, points_.front());
    for (const Point point : points_) extend_hull(hull_, point, bends);
    return lower_envelope(hull_);
  }

  const Stratum* pos_cells_;
  const Stratum* neg_cells_;
  std::vector<double> multiples_;
  std::vector<double> pos_;
  std::vector<double> neg_;
  std::vector<Point> points_;
  std::vector<Point> hull_;
  std::vector<CostLine> lines_;
};

}  // namespace isoroc

#endif
