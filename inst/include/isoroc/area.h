// Areas under ROC curves.
#ifndef ISOROC_AREA_H
#define ISOROC_AREA_H

#include <isoroc/exact.h>
#include <isoroc/search.h>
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

// The area under the curve between two cuts, with tp times `scale`, twice: once
// with ties counted as won and once as lost. Positives are passed a few at a
// time, by counting, since a branch on each would be a coin toss.
inline double twice_area(const Tally& tally, Cut from, Cut to, double scale) {
  constexpr std::size_t kLookAhead = 4;
  const Ranking pos = tally.pos();
  const Ranking neg = tally.neg();
  double area = 0;
  std::size_t above = from.pos;
  for (std::size_t row = from.neg; row < to.neg;) {
    const double score = neg.score(row);
    for (std::size_t step = kLookAhead; step == kLookAhead; above += step) {
      step = 0;
      for (std::size_t i = 0; i < kLookAhead; ++i) {
        step += static_cast<std::size_t>(above + i < to.pos &&
                                         pos.score(above + i) > score);
      }
    }
    const std::size_t tied = pos.rows_at_least(score, above);
    const std::size_t next = neg.rows_at_least(score, row + 1);
    area += (neg.weight_of_first(next) - neg.weight_of_first(row)) *
            ((pos.weight_of_first(above) + pos.weight_of_first(tied)) * scale);
    above = tied;
    row = next;
  }
  return area;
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
  const std::vector<Cut> edges =
      spaced_cuts(tally, {Tally::top(), tally.bottom()}, kPieceRows);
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
