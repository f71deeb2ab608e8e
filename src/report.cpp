#include <isoroc/flow_layout.h>

#include <cstddef>
#include <vector>

#include "convert.h"
#include "table.h"

using namespace isoroc;
using namespace isoroc::glue;

// The `boxes` have their number of `lines` and their `width`, in the order of
// place_flow(). The result has their places, and the `arrows`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_flow_layout(const Rcpp::List& boxes, int trunk, int branches) {
  std::vector<FlowBox> placed = as_records<FlowBox>(
      boxes, {{"lines", &FlowBox::lines}, {"width", &FlowBox::width}});
  const auto rows = static_cast<std::size_t>(trunk);
  const auto columns = static_cast<std::size_t>(branches);
  place_flow(placed, rows, columns);
  return Rcpp::List::create(
      Rcpp::Named("boxes") =
          wrap_records<FlowBox>(placed, {{"x", &FlowBox::x},
                                         {"y", &FlowBox::y},
                                         {"width", &FlowBox::width},
                                         {"height", &FlowBox::height}}),
      Rcpp::Named("arrows") = wrap_records<FlowCorner>(
          flow_arrows(placed, rows, columns), {{"arrow", &FlowCorner::arrow},
                                               {"x", &FlowCorner::x},
                                               {"y", &FlowCorner::y}}));
}
