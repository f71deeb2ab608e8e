// The conditions that a user stated.
#ifndef ISOROC_GLUE_CONDITIONS_H
#define ISOROC_GLUE_CONDITIONS_H

#include <isoroc/stated.h>

#include <optional>

#include "table.h"

namespace isoroc::glue {

// From the result of R's new_conditions().
inline StatedConditions as_stated(const Rcpp::List& conditions) {
  const auto given = [&conditions](const char* name) -> std::optional<double> {
    SEXP value = optional_field(conditions, name);
    if (Rf_isNull(value) == TRUE) return std::nullopt;
    return Rcpp::as<double>(value);
  };
  return {given("prevalence"), conditions["cost_fp"], conditions["cost_fn"],
          given("skew")};
}

}  // namespace isoroc::glue

#endif
