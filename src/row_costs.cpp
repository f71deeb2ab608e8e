#include <isoroc/row_costs.h>

#include <algorithm>
#include <cstddef>
#include <vector>

#include "convert.h"

using namespace isoroc;
using namespace isoroc::glue;

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_segment_chances(const Rcpp::List& vertices, SEXP share,
                                        SEXP unit) {
  return segment_chances(as_points(vertices), as_point(share), as_point(unit));
}

// `inputs` has the scores, and then the columns of the costs. `forms` has a
// column of CostForms for the constant and for each of those. Without `steps`
// the scores are the chances, and otherwise `sign` orients them.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_cheapest_answers(const Rcpp::List& inputs, SEXP forms,
                                         SEXP steps, double sign) {
  const auto forms_at = [&forms](std::size_t column) {
    CostForms own{};
    std::copy_n(doubles(forms) + column * own.size(), own.size(), own.begin());
    return own;
  };
  RowCosts costs{forms_at(0), {}, {}};
  for (R_xlen_t j = 1; j < inputs.size(); ++j) {
    costs.slopes.push_back(forms_at(static_cast<std::size_t>(j)));
    costs.columns.push_back(doubles(inputs[j]));
  }
  ChanceSteps own;
  if (Rf_isNull(steps) == FALSE) {
    const Rcpp::List fields(steps);
    own = {fields["chance"], fields["from"], fields["up_to"]};
  }
  const std::size_t size = size_of(inputs[0]);
  Rcpp::NumericVector answers = allocate<REALSXP>(size);
  answer_rows(doubles(inputs[0]), size, sign, own, costs, answers.begin());
  return answers;
}
