// The cuts among which a search over pairs of thresholds may choose.
#ifndef ISOROC_CANDIDATES_H
#define ISOROC_CANDIDATES_H

#include <isoroc/curve.h>
#include <isoroc/hull.h>
#include <isoroc/reliable.h>
#include <isoroc/rule.h>
#include <isoroc/search.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <iterator>
#include <utility>
#include <vector>

namespace isoroc {

// What a cut may be.
struct Role {
  bool upper = true;   // The end of the positive zone.
  bool lower = true;   // The start of the negative zone.
  bool single = true;  // Both at once.
};

// One for each point of a curve. With none, every point may be anything.
using Roles = std::vector<Role>;

inline Role role_at(const Roles& roles, std::size_t index) {
  return roles.empty() ? Role{} : roles[index];
}

struct Candidates {
  std::vector<Cut> cuts;
  std::vector<Point> curve;
  Roles roles;

  [[nodiscard]] Pair<Cut> cuts_at(Pair<std::size_t> pair) const {
    return {cuts[pair.upper], cuts[pair.lower]};
  }
};

inline Runs whole_curve(const Tally& tally) {
  return {{Tally::top(), tally.bottom()}};
}

// The values that a threshold may take: any score, or the points of a grid. A
// zone includes its threshold, so where a score equals a point, the point makes
// one cut for the positive zone and another for the negative one.
class Grid {
 public:
  // `points` fall, and reach past the scores at both ends.
  explicit Grid(const Tally& tally, std::vector<double> points = {})
      : tally_(tally), points_(std::move(points)) {
    if (points_.empty()) {
      cuts_ = {whole_curve(tally), whole_curve(tally)};
      return;
    }
    const auto add = [](Runs& runs, Cut cut) {
      if (runs.empty() || runs.back().last < cut) runs.push_back({cut, cut});
    };
    add(cuts_.pos, Tally::top());
    for (const double point : points_) {
      add(cuts_.pos, tally.at_least(point, cuts_.pos.back().last));
      add(cuts_.neg, tally.at_most(point));
    }
    add(cuts_.neg, tally.bottom());
  }

  // The cuts that each zone can have.
  [[nodiscard]] const Allowed& cuts() const { return cuts_; }

  // What least_abstaining() may choose from. One threshold is best, if any is
  // allowed, and it needs to suit the positive zone only.
  [[nodiscard]] Allowed narrow(const Allowed& allowed) const {
    if (points_.empty()) return allowed;
    const Runs pos = intersection(allowed.pos, cuts_.pos);
    const Runs singles = intersection(pos, allowed.neg);
    if (!singles.empty()) return {singles, singles};
    return {pos, intersection(allowed.neg, cuts_.neg)};
  }

  // Here `allowed` holds the cut of an empty zone, if the zone may be empty.
  [[nodiscard]] Candidates candidates(const Allowed& allowed) const {
    Candidates found{cuts_in(points_.empty() ? allowed : cuts_), {}, {}};
    Reader pos(allowed.pos);
    Reader neg(allowed.neg);
    Reader upper(cuts_.pos);
    Reader lower(cuts_.neg);
    found.curve.reserve(found.cuts.size());
    found.roles.reserve(found.cuts.size());
    for (const Cut cut : found.cuts) {
      const bool ends_pos = pos.holds(cut) && upper.holds(cut);
      found.curve.push_back(tally_.point(cut));
      found.roles.push_back({ends_pos, neg.holds(cut) && lower.holds(cut),
                             ends_pos && neg.holds(cut)});
    }
    return found;
  }

  [[nodiscard]] Candidates candidates() const {
    return candidates({whole_curve(tally_), whole_curve(tally_)});
  }

  // Without a grid, only as many as thin_curve() keeps.
  [[nodiscard]] Candidates thinned(double resolution) const {
    if (!points_.empty()) return candidates();
    const std::vector<Cut> cuts = thin_curve(tally_, resolution);
    return {cuts, points_of(tally_, cuts), {}};
  }

  // Each threshold is the value nearest to its zone's cases.
  [[nodiscard]] Rule rule_at(Pair<Cut> pair) const {
    const Rule rule = isoroc::rule_at(tally_, pair.upper, pair.lower);
    if (points_.empty()) return rule;
    const double high = rule.pos.threshold;
    const double low = rule.neg.threshold;
    const Zone pos =
        std::isnan(high)
            ? Zone{}
            : Zone::from(*std::lower_bound(points_.begin(), points_.end(), high,
                                           std::greater<>()));
    if (low == high) return Rule::never_abstaining(pos);
    if (std::isnan(low)) return {pos, Zone{}};
    return {pos, Zone::from(
                     *std::lower_bound(points_.rbegin(), points_.rend(), low))};
  }

 private:
  // Says of cuts, which must come in order, whether they are in the runs.
  class Reader {
   public:
    explicit Reader(const Runs& runs) : next_(runs.begin()), end_(runs.end()) {}
    bool holds(Cut cut) {
      while (next_ != end_ && next_->last < cut) ++next_;
      return next_ != end_ && !(cut < next_->first);
    }

   private:
    Runs::const_iterator next_;
    Runs::const_iterator end_;
  };

  // Those of either zone, and the curve's ends.
  [[nodiscard]] std::vector<Cut> cuts_in(const Allowed& allowed) const {
    Runs runs;
    std::merge(allowed.pos.begin(), allowed.pos.end(), allowed.neg.begin(),
               allowed.neg.end(), std::back_inserter(runs),
               [](const Run& a, const Run& b) { return a.first < b.first; });
    runs.push_back({tally_.bottom(), tally_.bottom()});
    std::vector<Cut> cuts{Tally::top()};
    for (const Run& run : runs) {
      if (cuts.back() < run.first) cuts.push_back(run.first);
      while (cuts.back() < run.last) cuts.push_back(tally_.after(cuts.back()));
    }
    return cuts;
  }

  Tally tally_;
  std::vector<double> points_;
  Allowed cuts_;
};

}  // namespace isoroc

#endif
