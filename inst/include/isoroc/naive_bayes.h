// The naive Bayes score (Vanderlooy et al., equation 17), as log odds, which
// neither overflow nor tie at 0 and 1 when there are many features.
#ifndef ISOROC_NAIVE_BAYES_H
#define ISOROC_NAIVE_BAYES_H

#include <isoroc/tally.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace isoroc {

// What each level of one feature adds to the log odds, with Laplace's
// correction. Codes run from 1; any other is a missing value, and is skipped.
inline std::vector<double> level_evidence(const int* codes,
                                          const std::uint8_t* is_positive,
                                          std::size_t rows,
                                          std::size_t levels) {
  std::vector<Point> counts(levels, {1, 1});
  Point total{static_cast<double>(levels), static_cast<double>(levels)};
  for (std::size_t i = 0; i < rows; ++i) {
    if (codes[i] < 1) continue;
    const Point one = is_positive[i] != 0 ? Point{1, 0} : Point{0, 1};
    Point& count = counts[static_cast<std::size_t>(codes[i] - 1)];
    count = count + one;
    total = total + one;
  }
  std::vector<double> evidence;
  evidence.reserve(levels);
  for (const Point count : counts) {
    evidence.push_back(std::log((count.tp * total.fp) / (count.fp * total.tp)));
  }
  return evidence;
}

}  // namespace isoroc

#endif
