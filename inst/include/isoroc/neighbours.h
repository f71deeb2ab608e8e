// The nearest-neighbour score (Vanderlooy et al., equation 16).
#ifndef ISOROC_NEIGHBOURS_H
#define ISOROC_NEIGHBOURS_H

#include <isoroc/exact.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

struct Neighbour {
  double distance;
  std::size_t row;
};

// The k nearest of those offered, nearest first.
class Nearest {
 public:
  explicit Nearest(std::size_t k) : k_(k) {}

  void offer(double distance, std::size_t row) {
    if (distance >= bound_) return;
    if (found_.size() == k_) found_.pop_back();
    const auto place = std::upper_bound(
        found_.begin(), found_.end(), distance,
        [](double x, Neighbour other) { return x < other.distance; });
    found_.insert(place, {distance, row});
    if (found_.size() == k_) bound_ = found_.back().distance;
  }
  [[nodiscard]] const std::vector<Neighbour>& found() const { return found_; }

 private:
  std::size_t k_;
  double bound_ = kInfinity;
  std::vector<Neighbour> found_;
};

// The distances to the k nearest `allowed` rows on a line, where each row's
// `distance` is its place, and they are sorted by it.
template <typename Allowed>
std::vector<double> nearest_on_line(const std::vector<Neighbour>& line,
                                    double place, std::size_t k,
                                    const Allowed& allowed) {
  auto right = std::lower_bound(
      line.begin(), line.end(), place,
      [](Neighbour other, double x) { return other.distance < x; });
  auto left = right;
  std::vector<double> distances;
  while (distances.size() < k &&
         (left != line.begin() || right != line.end())) {
    const bool leftwards =
        right == line.end() ||
        (left != line.begin() &&
         place - (left - 1)->distance < right->distance - place);
    const Neighbour next = leftwards ? *--left : *right++;
    if (allowed(next.row)) distances.push_back(std::abs(next.distance - place));
  }
  return distances;
}

// The score for each k up to `most`, from rising distances to each class. Both
// sums stop where the shorter list does. A case that coincides with k rows of
// each class is as near to one as to the other, so 0 / 0 is 1.
inline std::vector<double> distance_ratios(const std::vector<double>& to_pos,
                                           const std::vector<double>& to_neg,
                                           std::size_t most) {
  std::vector<double> ratios(most);
  double pos = 0;
  double neg = 0;
  for (std::size_t k = 0; k < most; ++k) {
    if (k < to_pos.size() && k < to_neg.size()) {
      pos += to_pos[k];
      neg += to_neg[k];
    }
    ratios[k] = pos == neg ? 1 : neg / pos;
  }
  return ratios;
}

}  // namespace isoroc

#endif
