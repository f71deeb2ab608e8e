// Single thresholds, found without a look at every cut.
#ifndef ISOROC_CUTOFF_H
#define ISOROC_CUTOFF_H

#include <isoroc/exact.h>
#include <isoroc/reliable.h>
#include <isoroc/search.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <optional>

namespace isoroc {

// Of some cuts, the first whose positive zone, or else negative one, has the
// most hits and then the fewest errors.
inline Cut fullest_cut(const Tally& tally, Runs runs, bool negative) {
  const Cut first = runs.front().first;
  if (negative) {
    const double fewest = tally.point(first).fp;
    const auto more = first_reaching(tally, first, tally.bottom(),
                                     [=](Point at) { return at.fp > fewest; });
    if (more) runs = intersection(runs, {{first, more->before}});
  }
  const Cut last = runs.back().last;
  const auto full = [most = tally.point(last).tp](Point at) {
    return at.tp >= most;
  };
  if (full(tally.point(first))) return first;
  const auto step = first_reaching(tally, first, last, full);
  return intersection(runs, {{step ? step->at : last, last}}).front().first;
}

// The number of distinct points among some cuts that tie for the least cost.
inline double count_cheapest(const Tally& tally, const Runs& runs,
                             const Ledger& ledger) {
  const auto cost = [&](Point point) { return ledger.cost(point, point); };
  double least = kInfinity;
  for (const Run& run : runs) {
    least =
        std::min(least, cost(tally.point(cheapest_cut(tally, run, ledger))));
  }
  const auto ties = [&](Point at) { return cost(at) <= least + 10 * kTie; };
  double count = 0;
  Point counted{-1, -1};
  const auto add = [&](Point point) {
    if (point.tp != counted.tp || point.fp != counted.fp) ++count;
    counted = point;
  };
  for (const Run& run : runs) {
    if (ties(tally.point(run.first))) add(tally.point(run.first));
    Cut from = run.first;
    while (const auto step = first_inside(tally, from, run.last, ties)) {
      from = step->at;
      add(tally.point(from));
    }
  }
  return count;
}

}  // namespace isoroc

#endif
