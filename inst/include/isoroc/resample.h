// The cost curve of a bootstrap replicate. Cases that no classifier tells apart
// form a cell, so a replicate is a count for each cell, and nothing is sorted.
#ifndef ISOROC_RESAMPLE_H
#define ISOROC_RESAMPLE_H

#include <isoroc/cost_curve.h>
#include <isoroc/hull.h>
#include <isoroc/random.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace isoroc {

// The cells of one class, which is resampled apart, with its size fixed.
class Stratum {
 public:
  // A cell holds `sizes` cases, a whole number, each with the cell's weight.
  Stratum(std::vector<double> sizes, std::vector<double> weights)
      : sizes_(std::move(sizes)),
        weights_(std::move(weights)),
        cases_(std::accumulate(sizes_.begin(), sizes_.end(), 0.0)) {
    // A binomial for a cell costs about as much as drawing this many cases.
    constexpr double kCasesPerBinomial = 100;
    if (cases_ > kCasesPerBinomial * static_cast<double>(sizes_.size())) return;
    for (std::uint32_t cell = 0; cell < sizes_.size(); ++cell) {
      cell_of_case_.insert(cell_of_case_.end(),
                           static_cast<std::size_t>(sizes_[cell]), cell);
    }
  }

  // Kish's effective sample size.
  [[nodiscard]] double effective_size() const {
    const double largest = *std::max_element(weights_.begin(), weights_.end());
    double sum = 0;
    double squares = 0;
    for (std::size_t cell = 0; cell < sizes_.size(); ++cell) {
      const double weight = weights_[cell] / largest;
      sum += sizes_[cell] * weight;
      squares += sizes_[cell] * weight * weight;
    }
    return sum * sum / squares;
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

 private:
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
  double cases_;
  std::vector<std::uint32_t> cell_of_case_;
};

// A classifier's candidate thresholds are numbered from 1, highest first; 0
// calls nothing positive.
struct Classifier {
  // The first threshold that calls each cell positive; `thresholds` + 1 if
  // none.
  std::vector<int> pos_entry;
  std::vector<int> neg_entry;
  std::size_t thresholds;
  // The threshold for each pc. If empty, the best one in the cases at hand.
  std::vector<int> frozen;
};

// Holds one thread's buffers.
class Replicate {
 public:
  void draw(const Stratum& pos, const Stratum& neg, Random* random) {
    pos.fill(pos_, random);
    neg.fill(neg_, random);
  }

  // The classifier's cost at each pc.
  const std::vector<double>& costs(const Classifier& classifier,
                                   const std::vector<double>& grid) {
    points_.assign(classifier.thresholds + 2, {0, 0});
    const auto point = [this](int i) -> Point& {
      return points_[static_cast<std::size_t>(i)];
    };
    for (std::size_t i = 0; i < pos_.size(); ++i) {
      point(classifier.pos_entry[i]).tp += pos_[i];
    }
    for (std::size_t i = 0; i < neg_.size(); ++i) {
      point(classifier.neg_entry[i]).fp += neg_[i];
    }
    std::partial_sum(points_.begin(), points_.end(), points_.begin());

    costs_.resize(grid.size());
    if (classifier.frozen.empty()) {
      const CostCurve curve = envelope();
      std::transform(grid.begin(), grid.end(), costs_.begin(),
                     [&](double pc) { return piece_at(curve, pc).line(pc); });
    } else {
      for (std::size_t i = 0; i < grid.size(); ++i) {
        const Point chosen = point(classifier.frozen[i]);
        costs_[i] = CostLine::of(chosen, points_.back())(grid[i]);
      }
    }
    return costs_;
  }

 private:
  CostCurve envelope() {
    // A collinear vertex does no harm here, so the quick comparison will do.
    const Bend bends(points_.back(), true);
    hull_.assign(1, points_.front());
    for (const Point point : points_) extend_hull(hull_, point, bends);
    return lower_envelope(hull_);
  }

  std::vector<double> pos_;
  std::vector<double> neg_;
  std::vector<Point> points_;
  std::vector<Point> hull_;
  std::vector<double> costs_;
};

}  // namespace isoroc

#endif
