// Passes over a column that hash nothing and copy nothing.
#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "convert.h"

using namespace isoroc;
using namespace isoroc::glue;

namespace {

// Strings are compared by address, so one text in two encodings is two values.
template <typename T>
bool same(T a, T b) {
  return a == b;
}

bool same(double a, double b) {
  return static_cast<bool>(
      static_cast<int>(a == b) |
      (static_cast<int>(std::isnan(a)) & static_cast<int>(std::isnan(b))));
}

template <typename Visit>
auto with_values(SEXP x, const Visit& visit) {
  switch (TYPEOF(x)) {
    case LGLSXP:
      return visit(LOGICAL_RO(x));
    case INTSXP:
      return visit(INTEGER_RO(x));
    case REALSXP:
      return visit(REAL_RO(x));
    default:
      return visit(STRING_PTR_RO(x));
  }
}

// Labels in random order would defeat branches. Blocks of a fixed size and one
// known value at a time let the compiler compare several rows at once.
constexpr std::size_t kBlock = 512;
using Flags = std::array<std::uint8_t, kBlock>;

// Which of up to kBlock values are among those known; any room left counts as
// so.
template <typename T>
Flags flag_block(const T* values, std::size_t size,
                 const std::vector<T>& known) {
  Flags flags{};
  for (const T other : known) {
    const auto mark = [&](std::size_t i) {
      flags[i] |= static_cast<std::uint8_t>(same(values[i], other));
    };
    if (size >= kBlock) {
      for (std::size_t i = 0; i < kBlock; ++i) mark(i);
    } else {
      for (std::size_t i = 0; i < size; ++i) mark(i);
    }
  }
  std::fill(flags.begin() + std::min(size, kBlock), flags.end(), 1);
  return flags;
}

// Adds each new value among the rows to `known` and its row, from 1, to
// `found`, until there are `limit`.
template <typename T>
void find_unknown(const T* values, Slice rows, std::size_t limit,
                  std::vector<T>& known, std::vector<int>& found) {
  for (std::size_t i = rows.first; i < rows.end && known.size() < limit;) {
    const Flags flags = flag_block(values + i, rows.end - i, known);
    const auto* unknown =
        static_cast<const std::uint8_t*>(std::memchr(flags.data(), 0, kBlock));
    if (unknown == nullptr) {
      i += kBlock;
    } else {
      i += static_cast<std::size_t>(unknown - flags.data());
      known.push_back(values[i]);
      found.push_back(static_cast<int>(++i));
    }
  }
}

}  // namespace

// Where each distinct value first occurs, from 1, for at most `limit` values.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_first_distinct(SEXP x, std::size_t limit, int threads) {
  return with_values(x, [&](const auto* values) {
    using Values = std::vector<std::decay_t<decltype(*values)>>;
    std::vector<std::vector<int>> firsts(Workers::slices(size_of(x)));
    workers(threads).run_slices(size_of(x), [&](Slice slice) {
      Values known;
      find_unknown(values, slice, limit, known, firsts[slice.index]);
    });
    Values known;
    std::vector<int> rows;
    for (const std::vector<int>& in_slice : firsts) {
      for (const std::size_t row : in_slice) {
        find_unknown(values, {0, row - 1, row}, limit, known, rows);
      }
    }
    return rows;
  });
}

// One byte a row: whether its value is that of one of `rows`.
// [[Rcpp::export(rng = false)]]
Rcpp::RawVector cpp_flag_like(SEXP x, const std::vector<int>& rows,
                              int threads) {
  return with_values(x, [&](const auto* values) {
    std::vector<std::decay_t<decltype(*values)>> known;
    known.reserve(rows.size());
    for (const int row : rows) known.push_back(values[row - 1]);
    const std::size_t size = size_of(x);
    Rcpp::RawVector flags = allocate<RAWSXP>(size);
    workers(threads).run_slices(size, [&, out = flags.begin()](Slice slice) {
      for (std::size_t i = slice.first; i < slice.end; i += kBlock) {
        std::copy_n(flag_block(values + i, slice.end - i, known).begin(),
                    std::min(slice.end - i, kBlock), out + i);
      }
    });
    return flags;
  });
}

// As anyNA() for doubles, which takes one thread.
// [[Rcpp::export(rng = false)]]
bool cpp_any_missing(SEXP x, int threads) {
  const double* values = doubles(x);
  std::atomic<bool> missing{false};
  workers(threads).run_slices(size_of(x), [&](Slice slice) {
    if (std::any_of(values + slice.first, values + slice.end,
                    [](double value) { return std::isnan(value); })) {
      missing = true;
    }
  });
  return missing;
}

// The lowest and the highest number, or Inf and -Inf if there is none.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_extremes(SEXP x, int threads) {
  const double* values = doubles(x);
  std::vector<double> lows(Workers::slices(size_of(x)) + 1, kInfinity);
  std::vector<double> highs(lows.size(), -kInfinity);
  workers(threads).run_slices(size_of(x), [&](Slice slice) {
    double low = kInfinity;
    double high = -kInfinity;
    for (std::size_t i = slice.first; i < slice.end; ++i) {
      low = std::min(low, values[i]);
      high = std::max(high, values[i]);
    }
    lows[slice.index] = low;
    highs[slice.index] = high;
  });
  return {*std::min_element(lows.begin(), lows.end()),
          *std::max_element(highs.begin(), highs.end())};
}
