// The values of one requirement that a sample certifies, beside the others.
#ifndef ISOROC_REACH_H
#define ISOROC_REACH_H

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

namespace isoroc {

// Places in a list of values.
struct Reach {
  // Where none is given, no value passes, or none above the own one that does.
  std::optional<std::size_t> best;
  bool own_passes = false;
  // Counts are whole, so passing is not quite monotone in the value: this one
  // passes although it is above the own one, which fails.
  std::optional<std::size_t> stricter;
};

// The `values` rise, in some thousands of steps. Looking on the `own` value's
// side of the outcome keeps the answer in line with the rule.
template <typename Passes>
Reach reach_of(const std::vector<double>& values, double own,
               const Passes& passes) {
  const auto easier = static_cast<std::size_t>(
      std::upper_bound(values.begin(), values.end(), own) - values.begin());
  Reach reach;
  reach.own_passes = passes(own);
  // Both count the values that pass, at least and at most.
  std::size_t low = reach.own_passes ? easier : 0;
  std::size_t high = reach.own_passes ? values.size() : easier;
  while (low < high) {
    const std::size_t middle = (low + high + 1) / 2;
    if (passes(values[middle - 1])) {
      low = middle;
      reach.best = middle - 1;
    } else {
      high = middle - 1;
    }
  }
  if (reach.own_passes || !reach.best) return reach;
  // A stricter value passes only next to the best one. Every tenth is tried.
  const std::size_t last = std::min(low + 150, values.size());
  for (std::size_t count = easier / 10 * 10 + 10;
       count <= last && !reach.stricter; count += 10) {
    if (passes(values[count - 1])) reach.stricter = count - 1;
  }
  return reach;
}

}  // namespace isoroc

#endif
