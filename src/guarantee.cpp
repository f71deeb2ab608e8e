#include <isoroc/guarantee.h>
#include <isoroc/reliable.h>
#include <isoroc/rule.h>

#include "convert.h"

using namespace isoroc;
using namespace isoroc::glue;

namespace {

// From the result of R's pose_claim(), or NULL. In the side's own orientation.
Runs certified_runs(const Tally& tally, SEXP posed) {
  if (Rf_isNull(posed) == TRUE) return {};
  return Certifier(tally, as_claim(posed, as_target(posed).value()), kBeta)
      .runs();
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_certified(const Rcpp::List& tally, SEXP pos, SEXP neg,
                         const Rcpp::List& conditions) {
  const Tally view = as_tally(tally);
  const Allowed allowed{certified_runs(view, pos),
                        unmirror(view, certified_runs(view.mirrored(), neg))};
  const Pair<Cut> cuts = least_abstaining(view, allowed, as_ledger(conditions));
  return wrap_rule(rule_at(view, cuts.upper, cuts.lower));
}

// The hits in the largest certified zone of one side, or -1 if there is none.
// [[Rcpp::export(rng = false)]]
double cpp_certified_hits(const Rcpp::List& tally, SEXP claim, bool negative) {
  const Tally view = negative ? as_tally(tally).mirrored() : as_tally(tally);
  const Runs runs = certified_runs(view, claim);
  return runs.empty() ? -1 : view.point(runs.back().last).tp;
}
