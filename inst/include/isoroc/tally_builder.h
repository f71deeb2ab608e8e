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
#include <functional>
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
};

// Works in two steps, so that the caller owns the memory: the constructor
// counts, and fill() writes. One pass moves each score to its class and, within
// it, to the bin of its key's leading bits; the bins are then sorted apart.
// Cases that come sorted, either way, are only split by class.
class TallyBuilder {
 public:
  TallyBuilder(const Cases& cases, const Workers& workers)
      : cases_(cases),
        workers_(workers.for_rows(cases.size)),
        order_(order_of(cases, workers_)),
        bins_(cases.size < Workers::kManyRows || order_ != Order::kMixed
                  ? 1
                  : std::size_t{1} << kBinBits),
        next_(std::max(workers_.size(), cases.size / kSliceRows)),
        begin_(2 * bins_),
        end_(2 * bins_) {
    workers_.run(next_.size(), [this](Task task) {
      std::vector<std::uint32_t>& counts = next_[task.index];
      counts.assign(2 * bins_, 0);
      if (bins_ == 1) {
        const auto [first, last] = slice(task.index);
        counts[1] =
            std::accumulate(cases_.is_positive + first,
                            cases_.is_positive + last, std::uint32_t{0});
        counts[0] = static_cast<std::uint32_t>(last - first) - counts[1];
        return;
      }
      for_slice(task.index, [&counts](std::size_t, double, std::size_t bin) {
        ++counts[bin];
      });
    });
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
  static constexpr std::size_t kProbeRows = std::size_t{1} << 18;
  static constexpr int kBinBits = 16;

  // Of the oriented scores.
  enum class Order { kFalling, kRising, kMixed };

  static Order order_of(const Cases& cases, const Workers& workers) {
    if (cases.size < 2) return Order::kMixed;
    const double* const scores = cases.scores;
    const bool rising = scores[0] < scores[cases.size - 1];
    std::atomic<bool> sorted{true};
    workers.run(cases.size / kProbeRows + 1, [&](Task task) {
      const double* const first = scores + task.index * kProbeRows;
      const double* const last =
          scores + std::min(cases.size, (task.index + 1) * kProbeRows + 1);
      if (!sorted) return;
      if (!(rising ? std::is_sorted(first, last)
                   : std::is_sorted(first, last, std::greater<>()))) {
        sorted = false;
      }
    });
    if (!sorted) return Order::kMixed;
    return rising == cases.lower_is_positive ? Order::kFalling : Order::kRising;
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

  // Calls visit(row, oriented score, bin) for one slice of the cases.
  template <typename Visit>
  void for_slice(std::size_t index, const Visit& visit) const {
    const Cases cases = cases_;
    const std::size_t bins = bins_;
    const double sign = cases.lower_is_positive ? -1 : 1;
    const auto take = [&](std::size_t i) {
      const double score = sign * cases.scores[i] + 0.0;  // -0 becomes 0.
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

  template <bool kWeighted>
  void sort(const std::array<Rows<kWeighted>, 2>& classes) {
    workers_.run(next_.size(), [&](Task task) {
      // A copy that no other thread's counts share a cache line with.
      std::vector<std::uint32_t> own = next_[task.index];
      std::uint32_t* const next = own.data();
      for_slice(task.index, [next, classes, cases = cases_](
                                std::size_t i, double score, std::size_t bin) {
        classes[cases.is_positive[i]].set(
            next[bin]++, {score, kWeighted ? cases.weights[i] : 1});
      });
    });
    if (order_ != Order::kMixed) return;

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
        for (; tie <= i; ++tie) column.cumulative[tie] = total.value();
      }
    }
    return whole && total.value() < kExactLimit;
  }

  Cases cases_;
  Workers workers_;
  Order order_;
  std::size_t bins_;  // For each class: the negatives' bins, then the others.
  std::vector<std::vector<std::uint32_t>> next_;  // By slice, then by bin.
  std::vector<std::uint32_t> begin_;
  std::vector<std::uint32_t> end_;
};

}  // namespace isoroc

#endif
