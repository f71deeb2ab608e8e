// Areas under ROC curves.
#ifndef ISOROC_AREA_H
#define ISOROC_AREA_H

#include <isoroc/exact.h>
#include <isoroc/tally.h>
#include <isoroc/workers.h>

#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

namespace detail {

// Scaling by a power of two loses nothing, and keeps products in range.
inline Point exact_scale(Point total) {
  return {std::ldexp(1, -std::ilogb(total.tp)),
          std::ldexp(1, -std::ilogb(total.fp))};
}

// Twice the area under the curve between two cuts, with tp times `scale`. It is
// the sum of two staircases, which put ties first in either class. Their merges
// have no branch on the scores, and run side by side to hide each other's
// loads.
inline double twice_area(const Tally& tally, Cut from, Cut to, double scale) {
  const Ranking pos = tally.pos();
  const Ranking neg = tally.neg();
  const auto step = [&](Cut& cut, double& area, bool ties_to_pos) {
    const double lead = pos.score(cut.pos);
    const double rival = neg.score(cut.neg);
    const auto up =
        static_cast<std::size_t>(ties_to_pos ? lead >= rival : lead > rival);
    const double left = neg.weight_of_first(cut.neg);
    cut.pos += up;
    cut.neg += 1 - up;
    area += (neg.weight_of_first(cut.neg) - left) *
            (pos.weight_of_first(cut.pos) * scale);
  };
  const auto open = [to](Cut cut) {
    return cut.pos < to.pos && cut.neg < to.neg;
  };
  const auto rest = [&](Cut cut) {
    return (neg.weight_of_first(to.neg) - neg.weight_of_first(cut.neg)) *
           (pos.weight_of_first(to.pos) * scale);
  };
  Cut high = from;
  Cut low = from;
  double high_area = 0;
  double low_area = 0;
  while (open(high) && open(low)) {
    step(high, high_area, true);
    step(low, low_area, false);
  }
  while (open(high)) step(high, high_area, true);
  while (open(low)) step(low, low_area, false);
  return (high_area + rest(high)) + (low_area + rest(low));
}

}  // namespace detail

// The share of ROC space under a line that ends at the class totals.
inline double area_under(const std::vector<Point>& line) {
  const Point total = line.back();
  const Point scale = detail::exact_scale(total);
  CompensatedSum twice;
  for (std::size_t i = 1; i < line.size(); ++i) {
    twice.add((line[i].fp - line[i - 1].fp) * scale.fp *
              ((line[i].tp + line[i - 1].tp) * scale.tp));
  }
  return twice.value() / (2 * (total.tp * scale.tp) * (total.fp * scale.fp));
}

// The chance that a positive outscores a negative, with ties as halves. The
// pieces and the order of their sum do not depend on the number of threads.
inline double area_under(const Tally& tally, const Workers& workers = {}) {
  constexpr std::size_t kPieceRows = std::size_t{1} << 14;
  std::vector<Cut> edges{Tally::top()};
  while (edges.back() < tally.bottom()) {
    edges.push_back(tally.after(edges.back(), kPieceRows));
  }
  const Point total = tally.total();
  const double scale = detail::exact_scale(total).tp;
  std::vector<double> pieces(edges.size() - 1);
  workers.for_rows(tally.bottom().rank()).run(pieces.size(), [&](Task task) {
    pieces[task.index] = detail::twice_area(tally, edges[task.index],
                                            edges[task.index + 1], scale);
  });
  CompensatedSum twice;
  for (const double piece : pieces) twice.add(piece);
  return std::fmin(twice.value() / (2 * (total.tp * scale) * total.fp), 1);
}

}  // namespace isoroc

#endif
