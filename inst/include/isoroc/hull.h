// The ROC convex hull.
#ifndef ISOROC_HULL_H
#define ISOROC_HULL_H

#include <isoroc/exact.h>
#include <isoroc/search.h>
#include <isoroc/tally.h>
#include <isoroc/workers.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <tuple>
#include <vector>

namespace isoroc {

// Decides whether a point lies strictly above a chord. Whole counts are
// compared exactly. Other counts carry rounding error, and a point within that
// error of the chord is on it, so that rescaling weights keeps the vertices.
class Bend {
 public:
  Bend(Point total, bool whole) : total_(total), whole_(whole) {}

  bool operator()(Point from, Point via, Point to) const {
    if (whole_) {
      return product_exceeds(via.tp - from.tp, to.fp - via.fp, to.tp - via.tp,
                             via.fp - from.fp);
    }
    constexpr double kRounding = 8 * std::numeric_limits<double>::epsilon();
    const Point first = rates(via - from);
    const Point second = rates(to - via);
    const Point size = rates({std::max(via.tp, to.tp), to.fp});
    const double noise = size.tp * (first.fp + second.fp) +
                         size.fp * (std::abs(first.tp) + std::abs(second.tp));
    return first.tp * second.fp > second.tp * first.fp + kRounding * noise;
  }

 private:
  [[nodiscard]] Point rates(Point point) const {
    return {point.tp / total_.tp, point.fp / total_.fp};
  }

  Point total_;
  bool whole_;
};

// Andrew's monotone chain: adds a vertex that comes after those in `hull`.
template <typename Vertex, typename PointOf>
void extend_hull(std::vector<Vertex>& hull, Vertex next,
                 const PointOf& point_of, const Bend& bends) {
  while (hull.size() > 1 && !bends(point_of(hull[hull.size() - 2]),
                                   point_of(hull.back()), point_of(next))) {
    hull.pop_back();
  }
  hull.push_back(next);
}

inline void extend_hull(std::vector<Point>& hull, Point next,
                        const Bend& bends) {
  extend_hull(
      hull, next, [](Point same) { return same; }, bends);
}

// The hull of the cuts of a run, if it is known that no other vertex lies on or
// below the chord of its ends. It climbs a staircase: up to the chord, which no
// cut before can pass, and then across to the curve.
inline std::vector<Cut> hull_above_chord(const Tally& tally, Run run,
                                         const Bend& bends) {
  const auto point_of = [&tally](Cut cut) { return tally.point(cut); };
  const Point from = point_of(run.first);
  const Point to = point_of(run.last);
  std::vector<Cut> hull{run.first};
  for (Cut cut = run.first; to.fp > from.fp;) {
    const double along = (point_of(cut).fp - from.fp) / (to.fp - from.fp);
    const double chord = (from.tp + along * (to.tp - from.tp)) * (1 - kTie);
    cut.pos = tally.pos().rows_within(chord, cut.pos);
    if (cut.pos >= run.last.pos) break;
    cut = tally.at_least(tally.pos().score(cut.pos), cut);
    if (bends(from, point_of(cut), to)) extend_hull(hull, cut, point_of, bends);
  }
  extend_hull(hull, run.last, point_of, bends);
  return hull;
}

// Adds cuts that come after those in `hull`, or at its last.
inline void extend_hull(std::vector<Cut>& hull, const std::vector<Cut>& cuts,
                        const Tally& tally, const Bend& bends) {
  const auto point_of = [&tally](Cut cut) { return tally.point(cut); };
  for (const Cut cut : cuts) {
    if (hull.empty() || hull.back() != cut) {
      extend_hull(hull, cut, point_of, bends);
    }
  }
}

// The hull of a sample of cuts, `stride` rows apart, comes first; only cuts
// above it can be further vertices, and few others are looked at.
inline std::vector<Cut> hull_from_sample(const Tally& tally, Run run,
                                         std::size_t stride,
                                         const Bend& bends) {
  std::vector<Cut> rough;
  extend_hull(rough, spaced_cuts(tally, run, stride), tally, bends);
  std::vector<Cut> hull{run.first};
  for (std::size_t i = 1; i < rough.size(); ++i) {
    extend_hull(hull, hull_above_chord(tally, {rough[i - 1], rough[i]}, bends),
                tally, bends);
  }
  return hull;
}

// The vertices of the hull of a run of cuts, with its ends and none collinear.
// The pieces that it is joined from do not depend on the number of threads.
inline std::vector<Cut> hull_of(const Tally& tally, Run run,
                                const Workers& workers = {}) {
  const Bend bends(tally.total(), tally.whole());
  const std::size_t rows = run.last.rank() - run.first.rank();
  const auto stride =
      static_cast<std::size_t>(4 * std::cbrt(static_cast<double>(rows)) + 1);
  const std::vector<Cut> edges = spaced_cuts(tally, run, 128 * stride);
  std::vector<std::vector<Cut>> pieces(edges.size() - 1);
  workers.for_rows(rows).run(pieces.size(), [&](Task task) {
    pieces[task.index] = hull_from_sample(
        tally, {edges[task.index], edges[task.index + 1]}, stride, bends);
  });
  std::vector<Cut> hull{run.first};
  for (const std::vector<Cut>& piece : pieces) {
    extend_hull(hull, piece, tally, bends);
  }
  return hull;
}

inline std::vector<Cut> hull_of(const Tally& tally,
                                const Workers& workers = {}) {
  return hull_of(tally, {Tally::top(), tally.bottom()}, workers);
}

// Which of the points, in any order, are the hull's vertices. They must include
// the origin and `total`. Of equal points the first is kept.
inline std::vector<std::size_t> hull_of(const std::vector<Point>& points,
                                        Point total, bool whole) {
  const auto point_of = [&points](std::size_t i) { return points[i]; };
  const auto place = [&points](std::size_t i) {
    return std::tie(points[i].fp, points[i].tp);
  };
  std::vector<std::size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(
      order.begin(), order.end(),
      [&](std::size_t a, std::size_t b) { return place(a) < place(b); });
  const Bend bends(total, whole);
  std::vector<std::size_t> hull;
  for (const std::size_t i : order) {
    if (hull.empty() || place(i) != place(hull.back())) {
      extend_hull(hull, i, point_of, bends);
    }
  }
  return hull;
}

inline std::vector<Point> points_of(const Tally& tally,
                                    const std::vector<Cut>& cuts) {
  std::vector<Point> points;
  points.reserve(cuts.size());
  for (const Cut cut : cuts) points.push_back(tally.point(cut));
  return points;
}

// The vertices of a hull of `tally`, as those of tally.mirrored().
inline std::vector<Cut> mirror(const Tally& tally,
                               const std::vector<Cut>& hull) {
  std::vector<Cut> mirrored(hull.rbegin(), hull.rend());
  for (Cut& cut : mirrored) cut = tally.mirror(cut);
  return mirrored;
}

// The highest tpr of the curve at this fpr.
inline double height_at(const std::vector<Point>& curve, double fpr) {
  const auto right =
      std::upper_bound(curve.begin(), curve.end(), fpr,
                       [](double x, Point point) { return x < point.fp; });
  if (right == curve.end()) return curve.back().tp;
  const Point left = *(right - 1);
  return left.tp +
         (right->tp - left.tp) * ((fpr - left.fp) / (right->fp - left.fp));
}

// The mean tpr of hulls, given in rates, at each fpr where one has a vertex.
inline std::vector<Point> vertical_mean(
    const std::vector<std::vector<Point>>& hulls) {
  std::vector<double> knots;
  for (const std::vector<Point>& hull : hulls) {
    for (const Point vertex : hull) knots.push_back(vertex.fp);
  }
  merge_knots(knots);
  std::vector<Point> mean{{0, 0}};
  for (const double fpr : knots) {
    double sum = 0;
    for (const std::vector<Point>& hull : hulls) sum += height_at(hull, fpr);
    const double tpr = sum / static_cast<double>(hulls.size());
    mean.push_back({std::clamp(tpr, mean.back().tp, 1.0), fpr});
  }
  return mean;
}

}  // namespace isoroc

#endif
