// Fixed-sequence testing along the ROC curve, from several starts.
#ifndef ISOROC_WALK_H
#define ISOROC_WALK_H

#include <isoroc/search.h>
#include <isoroc/tally.h>

#include <cstddef>
#include <vector>

namespace isoroc {

// A place where the walk may begin, and its share of the risk.
struct Start {
  Cut cut;
  double share;
};

// Walks down the cuts. Each start adds its share to the level; a cut passes if
// `p_value` is at most the level; the first that fails loses the level, and the
// walk goes on from the next start, if that passes `opening_p_value`. P-values
// fall with tp and rise with fp, so whole boxes of cuts pass at one look.
template <typename PValue, typename OpeningPValue>
Runs walk(const Tally& tally, const std::vector<Start>& starts,
          const PValue& p_value, const OpeningPValue& opening_p_value) {
  Runs runs;
  double level = 0;
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const bool carried = level > 0;
    const Cut cut = starts[i].cut;
    level += starts[i].share;
    while (i + 1 < starts.size() && starts[i + 1].cut == cut) {
      level += starts[++i].share;
    }
    const Point point = tally.point(cut);
    if (!((carried ? p_value(point) : opening_p_value(point)) <= level)) {
      level = 0;
      continue;
    }
    if (!carried) runs.push_back({cut, cut});
    const bool last = i + 1 == starts.size();
    const Cut end = last ? tally.bottom() : starts[i + 1].cut;
    const auto failure = first_outside(
        tally, cut, end, [&](Point next) { return p_value(next) <= level; },
        end.rank() - cut.rank());
    runs.back().last = failure ? failure->before : end;
    // The next start's own cut gets another chance, at the higher level.
    if (failure && failure->at != end) level = 0;
  }
  return runs;
}

}  // namespace isoroc

#endif
