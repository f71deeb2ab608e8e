#include <isoroc/measures.h>
#include <isoroc/ratio_terms.h>
#include <isoroc/stated.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

#include "conditions.h"
#include "convert.h"
#include "table.h"

using namespace isoroc;
using namespace isoroc::glue;
using Rcpp::Named;

namespace {

// As arguments of R's ratio(), with matrices of answers by classes.
Rcpp::List wrap_measure(const Measure& measure) {
  return Rcpp::List::create(
      Named("top") = Rcpp::NumericMatrix(3, 2, measure.top.begin()),
      Named("bottom") = Rcpp::NumericMatrix(3, 2, measure.bottom.begin()),
      Named("within_classes") = measure.within_classes);
}

Measure as_measure(const Rcpp::List& terms) {
  Measure measure{{}, {}, terms["within_classes"]};
  std::copy_n(doubles(terms["top"]), 6, measure.top.begin());
  std::copy_n(doubles(terms["bottom"]), 6, measure.bottom.begin());
  return measure;
}

// One field of all the `ratios`, with an element for each of their metrics.
template <int kType>
Rcpp::Vector<kType> ratio_field(const Rcpp::List& ratios, const char* name) {
  std::size_t size = 0;
  for (const Rcpp::List ratio : ratios) size += size_of(ratio["metric"]);
  Rcpp::Vector<kType> all(size);
  R_xlen_t next = 0;
  for (const Rcpp::List ratio : ratios) {
    const Rcpp::Vector<kType> own(optional_field(ratio, name));
    for (R_xlen_t i = 0; i < Rf_xlength(ratio["metric"]); ++i) {
      all[next++] = own[i % own.size()];
    }
  }
  return all;
}

struct RatioCells {
  Rcpp::IntegerVector zone;
  Rcpp::IntegerVector truth;
  Rcpp::NumericVector cases;

  // The `top` or `bottom` of R's ratio(), for each cell.
  [[nodiscard]] std::vector<double> spread(
      const Rcpp::NumericVector& values) const {
    std::vector<double> found;
    for (R_xlen_t j = 0; j < zone.size(); ++j) {
      found.push_back(Rf_isMatrix(values) == TRUE
                          ? look_up(Rcpp::NumericMatrix(values), j)
                          : values[j % values.size()]);
    }
    return found;
  }

  [[nodiscard]] double look_up(const Rcpp::NumericMatrix& values,
                               R_xlen_t j) const {
    const auto row = values.row((zone[j] - 1) % values.nrow());
    if (truth[j] != NA_INTEGER) return row[truth[j] - 1];
    for (int k = 1; k < values.ncol(); ++k) {
      if (row[k] != row[0]) return kNaN;
    }
    return row[0];
  }

  [[nodiscard]] Rcpp::List wrap(const std::vector<Term>& terms) const {
    std::vector<std::size_t> places;
    places.reserve(terms.size());
    for (const Term& term : terms) places.push_back(term.cell);
    const auto pick = [&places](const auto* values) {
      std::vector<std::decay_t<decltype(*values)>> picked;
      picked.reserve(places.size());
      for (const std::size_t place : places) picked.push_back(values[place]);
      return picked;
    };
    return as_tibble(Rcpp::List::create(
        Named("cell") = wrap_places(places), Named("zone") = pick(zone.begin()),
        Named("class") = pick(truth.begin()),
        Named("cases") = pick(cases.begin()),
        Named("top") = column(terms, [](Term x) { return x.top; }),
        Named("bottom") = column(terms, [](Term x) { return x.bottom; })));
  }
};

// For each metric of one of R's ratio()s.
std::vector<std::vector<Term>> terms_by_metric(const Rcpp::List& ratio,
                                               const RatioCells& cells) {
  std::vector<std::vector<Term>> terms(size_of(ratio["metric"]));
  const int* last = cells.truth.end();
  if (Rcpp::as<bool>(ratio["within_classes"]) &&
      std::find(cells.truth.begin(), last, NA_INTEGER) != last) {
    return terms;
  }
  const std::vector<double> top = cells.spread(ratio["top"]);
  const std::vector<double> bottom = cells.spread(ratio["bottom"]);
  SEXP of = ratio["of"];
  const auto owners = Rf_isNull(of) == TRUE
                          ? std::vector<std::size_t>(top.size())
                          : as_places(of);
  for (std::size_t j = 0; j < top.size(); ++j) {
    if (owners[j] < terms.size()) {
      terms[owners[j]].push_back({j, top[j], bottom[j]});
    }
  }
  for (std::vector<Term>& own : terms) own = counted_terms(own);
  return terms;
}

}  // namespace

// Every one of kMeasures, by name. `extra_costs` are those of cells other than
// the errors, by name, or NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_measure_terms(const Rcpp::List& conditions,
                             const Rcpp::List& extra_costs) {
  const StatedConditions stated = as_stated(conditions);
  AnswerTable prices{0, stated.cost_fn, 0, stated.cost_fp, 0, 0};
  for (std::size_t j = 0; j < prices.size(); ++j) {
    SEXP price = optional_field(extra_costs, kAnswerCells[j]);
    if (Rf_isNull(price) == FALSE) prices[j] = Rcpp::as<double>(price);
  }
  Rcpp::List terms(kMeasures.size());
  std::vector<std::string> names;
  for (const MeasureDefinition& definition : kMeasures) {
    terms[static_cast<R_xlen_t>(names.size())] =
        wrap_measure(measure_of(definition, stated, prices));
    names.emplace_back(definition.name);
  }
  terms.names() = names;
  return terms;
}

// `core` is from R's core_target().
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_target_terms(const Rcpp::List& core, bool negative,
                            const Rcpp::List& conditions) {
  return wrap_measure(measure_of(as_metric_kind(core["metric"]),
                                 core["parameter"], core["plain"], negative,
                                 as_stated(conditions)));
}

// For each of some measures' `terms`, its value on each table of `counts`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_values_on(const Rcpp::List& terms, const Rcpp::List& counts) {
  if (terms.size() == 0) return terms;
  std::vector<AnswerTable> tables;
  for (std::size_t j = 0; j < kAnswerCells.size(); ++j) {
    const Rcpp::NumericVector cell = counts[std::string(kAnswerCells[j])];
    tables.resize(size_of(cell));
    const double* next = cell.begin();
    for (AnswerTable& table : tables) table[j] = *next++;
  }
  Rcpp::List values = Rcpp::wrap(each(terms, [&tables](const Rcpp::List& own) {
    return column(tables, as_measure(own));
  }));
  values.attr("names") = terms.attr("names");
  return values;
}

// A table of some of R's ratio()s. With `cells`, each has a table of `terms`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_stack_ratios(const Rcpp::List& ratios, SEXP cells) {
  Rcpp::List stack;
  for (const char* name : {"metric", "label"}) {
    stack[name] = ratio_field<STRSXP>(ratios, name);
  }
  for (const char* name : {"target", "rank"}) {
    stack[name] = ratio_field<REALSXP>(ratios, name);
  }
  for (const char* name :
       {"at_most", "within_classes", "share", "of_class", "judged"}) {
    stack[name] = ratio_field<LGLSXP>(ratios, name);
  }
  if (Rf_isNull(cells) == TRUE) return as_tibble(stack);
  const RatioCells known{optional_field(cells, "zone"),
                         optional_field(cells, "class"),
                         optional_field(cells, "cases")};
  Rcpp::List terms(size_of(stack["metric"]));
  R_xlen_t next = 0;
  for (const Rcpp::List ratio : ratios) {
    for (const auto& own : terms_by_metric(ratio, known)) {
      terms[next++] = known.wrap(own);
    }
  }
  stack["terms"] = terms;
  return as_tibble(stack);
}
