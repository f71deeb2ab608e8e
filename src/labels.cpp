// Passes over a column of labels that hash nothing and copy nothing.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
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

// Without branches, which labels in random order would defeat.
template <typename T>
bool is_among(T value, const std::vector<T>& known) {
  int found = 0;
  for (const T other : known) found |= static_cast<int>(same(value, other));
  return found != 0;
}

}  // namespace

// Where each distinct value first occurs, for at most `limit` values.
// [[Rcpp::export(rng = false)]]
std::vector<int> cpp_first_distinct(SEXP x, int limit) {
  return with_values(x, [&](const auto* values) {
    std::vector<std::decay_t<decltype(*values)>> known;
    std::vector<int> rows;
    const std::size_t size = size_of(x);
    for (std::size_t i = 0; i < size; ++i) {
      if (is_among(values[i], known)) continue;
      known.push_back(values[i]);
      rows.push_back(static_cast<int>(i + 1));
      if (static_cast<int>(rows.size()) == limit) break;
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
    Rcpp::RawVector flags = allocate<RAWSXP>(size_of(x));
    std::transform(values, values + size_of(x), flags.begin(), [&](auto value) {
      return static_cast<std::uint8_t>(is_among(value, known));
    });
    return flags;
  });
}
