// A most-significant-digit radix sort of scores, highest first.
#ifndef ISOROC_RADIX_SORT_H
#define ISOROC_RADIX_SORT_H

#include <isoroc/memory.h>
#include <isoroc/workers.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <vector>

namespace isoroc {

// An integer that rises as the score falls. Zero must come without its sign.
inline std::uint64_t descending_key(double score) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &score, sizeof bits);
  const std::uint64_t ones_if_positive = (bits >> 63) - 1;
  return bits ^ (ones_if_positive >> 1);
}

// A column of scores and, if kWeighted, a column of weights that moves with it.
template <bool kWeighted>
struct Rows {
  struct Row {
    double score;
    double weight;
  };

  double* scores;
  double* weights;

  [[nodiscard]] Row get(std::size_t i) const {
    return {scores[i], kWeighted ? weights[i] : 1};
  }
  void set(std::size_t i, Row row) const {
    scores[i] = row.score;
    if constexpr (kWeighted) weights[i] = row.weight;
  }
  [[nodiscard]] Rows from(std::size_t i) const {
    return {scores + i, kWeighted ? weights + i : nullptr};
  }
  void assign(Rows source, std::size_t size) const {
    std::copy_n(source.scores, size, scores);
    if constexpr (kWeighted) std::copy_n(source.weights, size, weights);
  }
};

// Each pass takes its digit from the range that the keys at hand span, so bits
// that they share cost nothing, and a run of ties is seen at once. One sorter
// serves one thread and keeps its buffers between calls.
template <bool kWeighted>
class RadixSorter {
 public:
  // Sorts fewer than 2^32 rows, none NaN. Leaves them unsorted once stopped.
  void sort(Rows<kWeighted> rows, std::size_t size, const StopFlag& stop) {
    if (size > kSmall) split(rows, size, 0, stop);
    if (!stop) insertion_sort(rows, size);
  }

 private:
  static constexpr std::size_t kSmall = 24;
  // Rows that fit in the cache are split into about one bucket each; more rows
  // into as many buckets as the cache can write to at once.
  static constexpr std::size_t kCacheRows = std::size_t{1} << 17;
  static constexpr int kCacheDigitBits = 16;
  static constexpr int kMemoryDigitBits = 10;

  static int bit_width(std::uint64_t value) {
    int width = 0;
    for (int half = 32; half > 0; half /= 2) {
      if ((value >> half) != 0) {
        value >>= half;
        width += half;
      }
    }
    return width + static_cast<int>(value);
  }

  // A pass over the rows that gives up soon after `stop` is set.
  template <typename Visit>
  static void for_rows(std::size_t size, const StopFlag& stop,
                       const Visit& visit) {
    for (std::size_t first = 0; first < size && !stop; first += kCacheRows) {
      const std::size_t last = std::min(first + kCacheRows, size);
      for (std::size_t i = first; i < last; ++i) visit(i);
    }
  }

  static void insertion_sort(Rows<kWeighted> rows, std::size_t size) {
    for (std::size_t i = 1; i < size; ++i) {
      if (rows.scores[i - 1] >= rows.scores[i]) continue;
      const auto row = rows.get(i);
      std::size_t j = i;
      do {
        rows.set(j, rows.get(j - 1));
      } while (--j > 0 && rows.scores[j - 1] < row.score);
      rows.set(j, row);
    }
  }

  Rows<kWeighted> scratch(std::size_t size) {
    if (size > capacity_) {
      buffer_.reset();
      capacity_ = 0;
      buffer_.reset(new double[kWeighted ? 2 * size : size]);
      capacity_ = size;
      prefer_huge_pages(buffer_.get(),
                        (kWeighted ? 2 : 1) * size * sizeof(double));
    }
    return {buffer_.get(), buffer_.get() + size};
  }

  // Orders the rows up to groups of kSmall, for insertion_sort() to finish.
  // Its bucket ends lie in ends_ from `base`, above those of its callers.
  void split(Rows<kWeighted> rows, std::size_t size, std::size_t base,
             const StopFlag& stop) {
    std::uint64_t low = descending_key(rows.scores[0]);
    std::uint64_t high = low;
    for (std::size_t i = 1; i < size; ++i) {
      const std::uint64_t key = descending_key(rows.scores[i]);
      low = std::min(low, key);
      high = std::max(high, key);
    }
    if (low == high || stop) return;

    const int digit_bits = size > kCacheRows
                               ? kMemoryDigitBits
                               : std::min(bit_width(size) + 1, kCacheDigitBits);
    const int shift = std::max(bit_width(high - low) - digit_bits, 0);
    const auto digit = [low, shift](double score) {
      return static_cast<std::size_t>((descending_key(score) - low) >> shift);
    };
    const auto buckets = static_cast<std::size_t>((high - low) >> shift) + 1;
    if (ends_.size() < base + buckets) ends_.resize(base + buckets);
    std::uint32_t* const next = ends_.data() + base;
    std::fill_n(next, buckets, 0);
    for_rows(size, stop, [&](std::size_t i) { ++next[digit(rows.scores[i])]; });
    std::uint32_t placed = 0;
    std::uint32_t largest = 0;
    for (std::size_t b = 0; b < buckets; ++b) {
      const std::uint32_t count = next[b];
      largest = std::max(largest, count);
      next[b] = placed;
      placed += count;
    }
    if (stop) return;

    const Rows<kWeighted> spare = scratch(size);
    for_rows(size, stop, [&](std::size_t i) {
      spare.set(next[digit(rows.scores[i])]++, rows.get(i));
    });
    if (stop) return;
    rows.assign(spare, size);
    if (shift == 0 || largest <= kSmall) return;

    for (std::size_t b = 0, begin = 0; b < buckets && !stop; ++b) {
      const std::size_t end = ends_[base + b];
      if (end - begin > kSmall) {
        split(rows.from(begin), end - begin, base + buckets, stop);
      }
      begin = end;
    }
  }

  // Not a vector, which would write zeros to all of it first.
  std::unique_ptr<double[]> buffer_;  // NOLINT(modernize-avoid-c-arrays)
  std::size_t capacity_ = 0;
  std::vector<std::uint32_t> ends_;
};

}  // namespace isoroc

#endif
