// From labelled cases to the sorted columns that a Tally reads.
#ifndef ISOROC_TALLY_BUILDER_H
#define ISOROC_TALLY_BUILDER_H

#include <isoroc/exact.h>
#include <isoroc/radix_sort.h>
#include <isoroc/workers.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

namespace isoroc {

// Fewer than 2^32 cases. No score is NaN, and every weight is above zero.
struct Cases {
  const double* scores;
  const std::uint8_t* is_positive;  // 0 or 1.
  const double* weights;            // Null when every case counts once.
  std::size_t size;
  bool lower_is_positive;
};

// Where one class goes. `cumulative` is written only for weighted cases.
struct ClassColumns {
  double* scores;
  double* cumulative;
  // If given, it gets the effective size of each tie of two or more weighted
  // rows: the number of equal weights that would vary as much.
  std::vector<double>* tie_sizes = nullptr;
};

// Works in two steps, so that the caller owns the memory: the constructor
// counts, and fill() writes. One pass moves each score to its class and, within
// it, to the bin of its key's leading bits; the bins are then sorted apart.
// Cases that look sorted, either way, are only split by class, unless that
// shows that they are not.
class TallyBuilder {
 public:
  TallyBuilder(const Cases& cases, const Workers& workers)
      : cases_(cases),
        workers_(workers.for_rows(cases.size)),
        order_(likely_order(cases)),
        next_(std::max(workers_.size(), cases.size / kSliceRows)) {
    count();
  }

  [[nodiscard]] std::size_t negatives() const { return end_[bins_ - 1]; }
  [[nodiscard]] std::size_t positives() const { return end_.back(); }

  // Call once. Returns whether every count is a whole number, held exactly.
  bool fill(ClassColumns pos, ClassColumns neg) {
    if (cases_.weights == nullptr) {
      sort<false>({{{neg.scores, nullptr}, {pos.scores, nullptr}}});
      return true;
    }
    sort<true>({{{neg.scores, neg.cumulative}, {pos.scores, pos.cumulative}}});
    std::array<bool, 2> whole{};
    workers_.run(2, [&](Task task) {
      whole[task.index] = task.index == 0 ? accumulate(neg, negatives())
                                          : accumulate(pos, positives());
    });
    return whole[0] && whole[1];
  }

 private:
  static constexpr std::size_t kSliceRows = std::size_t{1} << 23;
  static constexpr int kBinBits = 16;

  // Of the oriented scores.
  enum class Order { kFalling, kRising, kMixed };

  static Order likely_order(const Cases& cases) {
    constexpr std::size_t kProbes = 1024;
    const std::size_t stride = cases.size / kProbes + 1;
    bool rises = false;
    bool falls = false;
    for (std::size_t i = stride; i < cases.size; i += stride) {
      rises = rises || cases.scores[i] > cases.scores[i - stride];
      falls = falls || cases.scores[i] < cases.scores[i - stride];
      if (rises && falls) return Order::kMixed;
    }
    return rises == cases.lower_is_positive ? Order::kFalling : Order::kRising;
  }

  // Finds where each slice's share of each bin goes.
  void count() {
    const bool binned =
        order_ == Order::kMixed && cases_.size >= Workers::kManyRows;
    bins_ = binned ? std::size_t{1} << kBinBits : 1;
    workers_.run(next_.size(), [this](Task task) {
      std::vector<std::uint32_t>& counts = next_[task.index];
      counts.assign(2 * bins_, 0);
      if (bins_ == 1) {
        const auto [first, last] = slice(task.index);
        counts[1] = count_ones(cases_.is_positive + first, last - first);
        counts[0] = static_cast<std::uint32_t>(last - first) - counts[1];
        return;
      }
      for_slice(task.index, [&counts](std::size_t, double, std::size_t bin) {
        ++counts[bin];
      });
    });
    begin_.resize(2 * bins_);
    end_.resize(2 * bins_);
    std::uint32_t placed = 0;
    for (std::size_t bin = 0; bin < 2 * bins_; ++bin) {
      if (bin == bins_) placed = 0;
      begin_[bin] = placed;
      for (std::vector<std::uint32_t>& counts : next_) {
        const std::uint32_t count = counts[bin];
        counts[bin] = placed;
        placed += count;
      }
      end_[bin] = placed;
    }
  }

  // Blocks of a fixed size let the compiler add many flags at once.
  static std::uint32_t count_ones(const std::uint8_t* flags, std::size_t size) {
    constexpr std::size_t kBlock = 128;
    std::uint32_t count = 0;
    for (; size >= kBlock; size -= kBlock, flags += kBlock) {
      std::uint8_t ones = 0;
      for (std::size_t i = 0; i < kBlock; ++i) ones += flags[i];
      count += ones;
    }
    return std::accumulate(flags, flags + size, count);
  }

  // A slice's first row, and the one after its last. Rising cases are taken
  // from the end, so that they too arrive highest first.
  [[nodiscard]] std::pair<std::size_t, std::size_t> slice(
      std::size_t index) const {
    if (order_ == Order::kRising) index = next_.size() - 1 - index;
    const std::size_t rows = cases_.size / next_.size() + 1;
    return {std::min(cases_.size, index * rows),
            std::min(cases_.size, (index + 1) * rows)};
  }

  static double oriented(const Cases& cases, std::size_t row) {
    const double sign = cases.lower_is_positive ? -1 : 1;
    return sign * cases.scores[row] + 0.0;  // -0 becomes 0.
  }

  // Calls visit(row, oriented score, bin) for one slice of the cases.
  template <typename Visit>
  void for_slice(std::size_t index, const Visit& visit) const {
    const Cases cases = cases_;
    const std::size_t bins = bins_;
    const auto take = [&](std::size_t i) {
      const double score = oriented(cases, i);
      const auto leading =
          static_cast<std::size_t>(descending_key(score) >> (64 - kBinBits));
      visit(i, score, cases.is_positive[i] * bins + (leading & (bins - 1)));
    };
    const auto [first, last] = slice(index);
    if (order_ == Order::kRising) {
      for (std::size_t i = last; i > first; --i) take(i - 1);
    } else {
      for (std::size_t i = first; i < last; ++i) take(i);
    }
  }

  // Copies a slice's rows to their classes as they come. Returns whether that
  // was in order, from the row before the slice on.
  template <bool kWeighted>
  [[nodiscard]] bool split(
      std::size_t index, const std::array<Rows<kWeighted>, 2>& classes) const {
    const auto [first, last] = slice(index);
    const std::size_t before = order_ == Order::kRising ? last : first - 1;
    double previous =
        before < cases_.size ? oriented(cases_, before) : kInfinity;
    bool rose = false;
    std::size_t neg = next_[index][0];
    std::size_t pos = next_[index][1];
    for_slice(index, [&, classes, cases = cases_](std::size_t i, double score,
                                                  std::size_t) {
      const std::size_t positive = cases.is_positive[i];
      classes[positive].set(neg + positive * (pos - neg),
                            {score, kWeighted ? cases.weights[i] : 1});
      pos += positive;
      neg += 1 - positive;
      rose |= score > previous;
      previous = score;
    });
    return !rose;
  }

  template <bool kWeighted>
  void scatter(std::size_t index,
               const std::array<Rows<kWeighted>, 2>& classes) const {
    // A copy that no other thread's counts share a cache line with.
    std::vector<std::uint32_t> own = next_[index];
    for_slice(index, [next = own.data(), classes, cases = cases_](
                         std::size_t i, double score, std::size_t bin) {
      classes[cases.is_positive[i]].set(
          next[bin]++, {score, kWeighted ? cases.weights[i] : 1});
    });
  }

  template <bool kWeighted>
  void sort(const std::array<Rows<kWeighted>, 2>& classes) {
    if (order_ != Order::kMixed) {
      std::atomic<bool> sorted{true};
      workers_.run(next_.size(), [&](Task task) {
        if (sorted && !split(task.index, classes)) sorted = false;
      });
      if (sorted) return;
      order_ = Order::kMixed;
      count();
    }
    workers_.run(next_.size(),
                 [&](Task task) { scatter(task.index, classes); });

    // Largest first: the threads end together and each allocates once.
    const auto size = [this](std::size_t bin) {
      return end_[bin] - begin_[bin];
    };
    std::vector<std::size_t> unsorted;
    for (std::size_t bin = 0; bin < 2 * bins_; ++bin) {
      if (size(bin) > 1) unsorted.push_back(bin);
    }
    std::sort(unsorted.begin(), unsorted.end(),
              [&](std::size_t a, std::size_t b) { return size(a) > size(b); });
    std::vector<RadixSorter<kWeighted>> sorters(workers_.size());
    workers_.run(unsorted.size(), [&](Task task) {
      const std::size_t bin = unsorted[task.index];
      sorters[task.worker].sort(classes[bin / bins_].from(begin_[bin]),
                                size(bin), task.stop);
    });
  }

  // (sum w)^2 / sum w^2. Scaling by a power of two keeps the squares in range.
  static double effective_size(const double* weights, std::size_t size) {
    const double largest = *std::max_element(weights, weights + size);
    const double scale = std::ldexp(1, -std::max(std::ilogb(largest), -1000));
    CompensatedSum sum;
    CompensatedSum squares;
    for (std::size_t i = 0; i < size; ++i) {
      const double weight = weights[i] * scale;
      sum.add(weight);
      squares.add(weight * weight);
    }
    return sum.value() * sum.value() / squares.value();
  }

  // Replaces weights by their running total. Tied rows all get the total at
  // the end of their tie, so that the order of the rows leaves no trace.
  static bool accumulate(ClassColumns column, std::size_t size) {
    constexpr double kExactLimit = 9007199254740992.0;  // 2^53
    CompensatedSum total;
    bool whole = true;
    for (std::size_t i = 0, tie = 0; i < size; ++i) {
      const double weight = column.cumulative[i];
      whole = whole && weight == std::floor(weight);
      total.add(weight);
      if (i + 1 == size || column.scores[i + 1] != column.scores[i]) {
        if (column.tie_sizes != nullptr && tie < i) {
          column.tie_sizes->push_back(
              effective_size(column.cumulative + tie, i + 1 - tie));
        }
        for (; tie <= i; ++tie) column.cumulative[tie] = total.value();
      }
    }
    return whole && total.value() < kExactLimit;
  }

  Cases cases_;
  Workers workers_;
  Order order_;
  // For each class: the negatives' bins, then the others.
  std::size_t bins_ = 1;
  std::vector<std::vector<std::uint32_t>> next_;  // By slice, then by bin.
  std::vector<std::uint32_t> begin_;
  std::vector<std::uint32_t> end_;
};

}  // namespace isoroc

#endif
