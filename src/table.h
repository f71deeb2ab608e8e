// Between R's tables and the core's vectors of records.
#ifndef ISOROC_TABLE_H
#define ISOROC_TABLE_H

#include <cstddef>
#include <initializer_list>
#include <string_view>
#include <vector>

#include "convert.h"

namespace isoroc::glue {

// A list of equally long columns, as a tibble.
inline Rcpp::List as_tibble(Rcpp::List columns) {
  const auto rows = static_cast<int>(size_of(columns[0]));
  columns.attr("row.names") = Rcpp::IntegerVector{NA_INTEGER, -rows};
  columns.attr("class") = Rcpp::CharacterVector{"tbl_df", "tbl", "data.frame"};
  return columns;
}

// R's NULL if the list lacks it, or is NULL itself.
inline SEXP optional_field(SEXP list, std::string_view name) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names); ++i) {
    if (CHAR(STRING_ELT(names, i)) == name) return VECTOR_ELT(list, i);
  }
  return R_NilValue;
}

// The column that holds one member of some records.
template <typename Record>
struct Heading {
  const char* name;
  double Record::*member;
};

template <typename Record>
using Headings = std::initializer_list<Heading<Record>>;

template <typename Record>
std::vector<Record> as_records(const Rcpp::List& table,
                               Headings<Record> headings) {
  std::vector<Record> records;
  for (const auto& [name, member] : headings) {
    const Rcpp::NumericVector values = table[name];
    records.resize(size_of(values));
    const double* next = values.begin();
    for (Record& record : records) record.*member = *next++;
  }
  return records;
}

template <typename Record>
Rcpp::List wrap_records(const std::vector<Record>& records,
                        Headings<Record> headings) {
  Rcpp::List columns;
  for (const Heading<Record>& heading : headings) {
    columns[heading.name] =
        column(records, [&](const Record& x) { return x.*heading.member; });
  }
  return as_tibble(columns);
}

// R's positions, from 0.
inline std::vector<std::size_t> as_places(const Rcpp::IntegerVector& numbers) {
  std::vector<std::size_t> places;
  places.reserve(size_of(numbers));
  for (const int x : numbers) places.push_back(static_cast<std::size_t>(x - 1));
  return places;
}

inline Rcpp::IntegerVector wrap_places(const std::vector<std::size_t>& places) {
  Rcpp::IntegerVector numbers = allocate<INTSXP>(places.size());
  int* next = numbers.begin();
  for (const std::size_t place : places) *next++ = static_cast<int>(place + 1);
  return numbers;
}

}  // namespace isoroc::glue

#endif
