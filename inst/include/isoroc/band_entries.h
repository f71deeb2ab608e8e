// From scores and thresholds to the classifiers that a band resamples.
#ifndef ISOROC_BAND_ENTRIES_H
#define ISOROC_BAND_ENTRIES_H

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

// The first of some falling thresholds that calls a score positive, from 1; or
// one more than their number. Any that are NaN come first, and call nothing.
inline int entry_of(double score, const std::vector<double>& thresholds) {
  const auto found =
      std::partition_point(thresholds.begin(), thresholds.end(),
                           [score](double at) { return !(score >= at); });
  return static_cast<int>(found - thresholds.begin()) + 1;
}

// Some rows, and the thresholds that the other rows chose for them.
struct HeldOutFold {
  std::vector<std::size_t> rows;
  std::vector<double> thresholds;
};

// For each repeat, the entry of each row.
using RowEntries = std::vector<std::vector<int>>;

inline RowEntries row_entries(const double* scores, std::size_t size,
                              const std::vector<double>& thresholds) {
  RowEntries entries(1, std::vector<int>(size));
  for (std::size_t row = 0; row < size; ++row) {
    entries[0][row] = entry_of(scores[row], thresholds);
  }
  return entries;
}

// The `folds` of one repeat follow those of another, and hold each row once.
inline RowEntries held_out_entries(const double* scores, std::size_t size,
                                   const std::vector<HeldOutFold>& folds) {
  RowEntries entries;
  std::size_t done = 0;
  for (const HeldOutFold& fold : folds) {
    if (done == entries.size() * size) entries.emplace_back(size);
    for (const std::size_t row : fold.rows) {
      entries.back()[row] = entry_of(scores[row], fold.thresholds);
    }
    done += fold.rows.size();
  }
  return entries;
}

// Classifier::frozen for one whose i-th threshold is that of the i-th pc,
// except where its `marks` say that it is `never` or `always` positive. A mark
// that is NaN says never.
inline std::vector<int> own_thresholds(const std::vector<double>& marks,
                                       double never, double always) {
  std::vector<int> frozen;
  for (const double mark : marks) {
    const std::size_t place = mark == always ? marks.size() : frozen.size();
    const bool is_never = mark == never || std::isnan(mark);
    frozen.push_back(is_never ? 0 : static_cast<int>(place) + 1);
  }
  return frozen;
}

}  // namespace isoroc

#endif
