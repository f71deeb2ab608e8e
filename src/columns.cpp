// Passes over a column that hash nothing and copy nothing.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "convert.h"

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

}  // namespace

// Where each distinct value first occurs, for at most `limit` values.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_first_distinct(SEXP x, int limit) {
  return with_values(x, [&](const auto* values) {
    std::vector<std::decay_t<decltype(*values)>> known;
    std::vector<int> rows;
    const std::size_t size = size_of(x);
    for (std::size_t i = 0;
         i < size && static_cast<int>(rows.size()) < limit;) {
      const Flags flags = flag_block(values + i, size - i, known);
      const auto* unknown = static_cast<const std::uint8_t*>(
          std::memchr(flags.data(), 0, kBlock));
      if (unknown == nullptr) {
        i += kBlock;
      } else {
        i += static_cast<std::size_t>(unknown - flags.data());
        known.push_back(values[i]);
        rows.push_back(static_cast<int>(++i));
      }
    }
    return rows;
  });
}

// One byte a row: whether its value is that of one of `rows`.
// [[Rcpp::export(rng = false)]]
Rcpp::RawVector cpp_flag_like(SEXP x, const std::vector<int>& rows) {
  return with_values(x, [&](const auto* values) {
    std::vector<std::decay_t<decltype(*values)>> known;
    known.reserve(rows.size());
    for (const int row : rows) known.push_back(values[row - 1]);
    const std::size_t size = size_of(x);
    Rcpp::RawVector flags = allocate<RAWSXP>(size);
    for (std::size_t i = 0; i < size; i += kBlock) {
      std::copy_n(flag_block(values + i, size - i, known).begin(),
                  std::min(size - i, kBlock), flags.begin() + i);
    }
    return flags;
  });
}

// The lowest and the highest number, and 1 if any is missing: one pass, where R
// would take three slower ones.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_extremes(SEXP x) {
  const double* values = doubles(x);
  const std::size_t size = size_of(x);
  double low = isoroc::kInfinity;
  double high = -isoroc::kInfinity;
  bool missing = false;
  for (std::size_t i = 0; i < size; ++i) {
    low = std::min(low, values[i]);
    high = std::max(high, values[i]);
    missing |= std::isnan(values[i]);
  }
  return {low, high, missing ? 1.0 : 0.0};
}
