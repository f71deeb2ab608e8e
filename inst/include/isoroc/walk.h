// Fixed-sequence testing along the ROC curve, at a level that is earned.
//
// A run of certified cuts earns risk for the zone sizes that it covers, and
// tests the next cut at that level. Only the first bad threshold after a
// stretch of good ones can be the walk's first error. The stretches do not
// overlap, so the levels at those thresholds add up to what can be earned.
#ifndef ISOROC_WALK_H
#define ISOROC_WALK_H

#include <isoroc/search.h>
#include <isoroc/tally.h>

#include <algorithm>

namespace isoroc {

// Adds the `cut` that follows `before`.
inline void extend(Runs& runs, Cut before, Cut cut) {
  if (runs.empty() || runs.back().last != before) runs.push_back({cut, cut});
  runs.back().last = cut;
}

// The cuts that are in either.
inline Runs either(const Tally& tally, Runs first, const Runs& second) {
  first.insert(first.end(), second.begin(), second.end());
  std::sort(first.begin(), first.end(),
            [](const Run& a, const Run& b) { return a.first < b.first; });
  Runs joined;
  for (const Run& run : first) {
    if (joined.empty() || tally.after(joined.back().last) < run.first) {
      joined.push_back(run);
    }
    joined.back().last = std::max(joined.back().last, run.last);
  }
  return joined;
}

// A run begins in the region `opens`. It goes on while its cuts are there too,
// or have a `p_value` within the rise of `earned` since it began. P-values fall
// with tp and rise with fp, and `earned` never falls along the curve, so whole
// boxes of cuts pass at one look. The walk sets out after the cut `from`.
template <typename Opens, typename PValue, typename Earned>
Runs walk(const Tally& tally, const Opens& opens, const PValue& p_value,
          const Earned& earned, Cut from = Tally::top()) {
  const Cut bottom = tally.bottom();
  Runs runs;
  while (const auto opening = first_inside(tally, from, bottom, opens)) {
    const double before = earned(tally.point(opening->at));
    const auto may_fail = [&](Point first, Point last) {
      const Point worst{first.tp, last.fp};
      const double level = earned(first) - before;
      return !(level > 0 && p_value(worst) <= level) && !opens(worst);
    };
    const auto failure =
        find_first(tally, opening->at, bottom, may_fail,
                   [&](Point point) { return may_fail(point, point); });
    runs.push_back({opening->at, failure ? failure->before : bottom});
    from = failure ? failure->at : bottom;
  }
  return runs;
}

}  // namespace isoroc

#endif
