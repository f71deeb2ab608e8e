// Cost curves (Drummond and Holte): normalised expected cost against the
// probability cost PC(+). A point of ROC space is a line here, and a segment of
// the hull is a corner of the lower envelope.
#ifndef ISOROC_COST_CURVE_H
#define ISOROC_COST_CURVE_H

#include <isoroc/exact.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

namespace isoroc {

struct CostLine {
  double fpr;  // The cost at pc = 0.
  double fnr;  // The cost at pc = 1.

  static CostLine of(Point point, Point total) {
    return {point.fp / total.fp, (total.tp - point.tp) / total.tp};
  }
  double operator()(double pc) const { return fnr * pc + fpr * (1 - pc); }
};

inline CostLine operator-(CostLine a, CostLine b) {
  return {a.fpr - b.fpr, a.fnr - b.fnr};
}

// A line that is in force from `from` until the next piece starts, or until 1.
// `source` says where the line came from, such as a vertex of the hull.
struct Piece {
  double from;
  CostLine line;
  std::size_t source;
};

// The first piece starts at 0. The curve may jump where pieces meet.
using CostCurve = std::vector<Piece>;

struct Range {
  double from;
  double to;
};

inline Range span_of(const CostCurve& curve, std::size_t piece) {
  return {curve[piece].from,
          piece + 1 < curve.size() ? curve[piece + 1].from : 1};
}

// Adds a piece, in place of a last one that it leaves no room.
inline void append(CostCurve& curve, Piece piece) {
  if (!curve.empty() && piece.from >= 1) return;
  if (!curve.empty() && piece.from <= curve.back().from) {
    piece.from = curve.back().from;
    curve.pop_back();
  }
  curve.push_back(piece);
}

// At a jump, the piece that starts there.
inline const Piece& piece_at(const CostCurve& curve, double pc) {
  const auto starts_after = [](double x, const Piece& piece) {
    return x < piece.from;
  };
  return *(std::upper_bound(curve.begin() + 1, curve.end(), pc, starts_after) -
           1);
}

// With `trivial_ends`, a classifier that costs nothing is used at 0 and at 1.
inline CostLine line_in_use(const CostCurve& curve, bool trivial_ends,
                            double pc) {
  if (trivial_ends && (pc == 0 || pc == 1)) return {pc, 1 - pc};
  return piece_at(curve, pc).line;
}

// A corner has no `piece` if it is a trivial classifier's.
struct CostCorner {
  double pc;
  double cost;
  std::optional<std::size_t> piece;

  // Its line of equal cost in ROC space, which at pc = 0 is upright.
  [[nodiscard]] double slope() const { return (1 - pc) / pc; }
  [[nodiscard]] double intercept() const {
    return pc > 0 ? 1 - cost / pc : kNaN;
  }
};

// A jump has two, as has the drop to a trivial classifier at either end.
inline std::vector<CostCorner> cost_corners(const CostCurve& curve,
                                            bool trivial_ends) {
  std::vector<CostCorner> corners;
  if (trivial_ends && curve.front().line(0) > 0) corners.push_back({0, 0, {}});
  for (std::size_t i = 0; i < curve.size(); ++i) {
    const auto [from, to] = span_of(curve, i);
    const CostLine line = curve[i].line;
    corners.push_back({from, line(from), i});
    if (i + 1 == curve.size() ||
        std::abs(line(to) - curve[i + 1].line(to)) > kTolerance) {
      corners.push_back({to, line(to), i});
    }
  }
  if (trivial_ends && corners.back().cost > 0) corners.push_back({1, 0, {}});
  return corners;
}

inline CostCurve lower_envelope(const std::vector<Point>& hull) {
  const Point total = hull.back();
  CostCurve curve{{0, CostLine::of(hull.front(), total), 0}};
  for (std::size_t i = 1; i < hull.size(); ++i) {
    const double rise = (hull[i].tp - hull[i - 1].tp) / total.tp;
    const double run = (hull[i].fp - hull[i - 1].fp) / total.fp;
    append(curve, {run / (run + rise), CostLine::of(hull[i], total), i});
  }
  return curve;
}

// The curve of taking scores at their word, as probabilities that are
// calibrated at `prevalence`. `points` is a ROC curve, and `probabilities` has
// the lowest one that each point after the first calls positive.
inline CostCurve calibrated_curve(const std::vector<Point>& points,
                                  const std::vector<double>& probabilities,
                                  double prevalence) {
  CostCurve curve{{0, CostLine::of(points.front(), points.back()), 0}};
  for (std::size_t i = 1; i < points.size(); ++i) {
    const double against = (1 - probabilities[i]) * prevalence;
    const double in_favour = probabilities[i] * (1 - prevalence);
    // A hair early, so that a probability which just breaks even is called
    // positive however the caller's pc was rounded.
    const double from = against / (against + in_favour);
    append(curve, {from < 1 ? from * (1 - kTie) : 1,
                   CostLine::of(points[i], points.back()), i});
  }
  return curve;
}

inline double area_under(const CostCurve& curve) {
  CompensatedSum area;
  for (std::size_t i = 0; i < curve.size(); ++i) {
    const Range span = span_of(curve, i);
    area.add((span.to - span.from) * curve[i].line((span.from + span.to) / 2));
  }
  return area.value();
}

// Where the line is below both trivial classifiers.
inline std::optional<Range> operating_range(CostLine line) {
  const double tpr = 1 - line.fnr;
  const double tnr = 1 - line.fpr;
  if (tpr <= line.fpr + kTie) return std::nullopt;
  return Range{line.fpr / (line.fpr + tpr), tnr / (tnr + line.fnr)};
}

// For each piece that has one, the stretch on which it is below both.
inline std::vector<Range> operating_stretches(const CostCurve& curve) {
  std::vector<Range> stretches;
  for (std::size_t i = 0; i < curve.size(); ++i) {
    const std::optional<Range> own = operating_range(curve[i].line);
    if (!own) continue;
    const double from = std::max(own->from, curve[i].from);
    const double to = std::min(own->to, span_of(curve, i).to);
    if (from < to) stretches.push_back({from, to});
  }
  return stretches;
}

// From the first to the last place where the curve is below both.
inline std::optional<Range> operating_range(const CostCurve& curve) {
  const std::vector<Range> stretches = operating_stretches(curve);
  if (stretches.empty()) return std::nullopt;
  return Range{stretches.front().from, stretches.back().to};
}

// How much of the axis the curve spends below both.
inline double operating_share(const CostCurve& curve) {
  CompensatedSum share;
  for (const Range stretch : operating_stretches(curve)) {
    share.add(stretch.to - stretch.from);
  }
  return share.value();
}

// Calls visit(range, lines) for each range in which no curve has a corner.
template <typename Visit>
void for_each_straight(const std::vector<CostCurve>& curves,
                       const Visit& visit) {
  std::vector<double> knots{1};
  for (const CostCurve& curve : curves) {
    for (const Piece& piece : curve) knots.push_back(piece.from);
  }
  merge_knots(knots);
  std::vector<CostLine> lines(curves.size());
  for (std::size_t i = 1; i < knots.size(); ++i) {
    for (std::size_t k = 0; k < curves.size(); ++k) {
      lines[k] = piece_at(curves[k], (knots[i - 1] + knots[i]) / 2).line;
    }
    visit(Range{knots[i - 1], knots[i]}, lines);
  }
}

// The weighted mean of the curves at each pc. Each class has its own weights,
// so that folds with different shares of it can be pooled.
inline CostCurve mean_curve(const std::vector<CostCurve>& curves,
                            const std::vector<Point>& weights) {
  Point total{0, 0};
  for (const Point weight : weights) total = total + weight;
  CostCurve mean;
  for_each_straight(curves, [&](Range range, const auto& lines) {
    CostLine sum{0, 0};
    for (std::size_t k = 0; k < lines.size(); ++k) {
      sum.fpr += weights[k].fp * lines[k].fpr;
      sum.fnr += weights[k].tp * lines[k].fnr;
    }
    append(mean, {range.from, {sum.fpr / total.fp, sum.fnr / total.tp}, 0});
  });
  return mean;
}

// Which curve is lowest where: a piece for each change of `source`, which is a
// curve's index, or their number where the lowest are tied.
inline CostCurve lowest_of(const std::vector<CostCurve>& curves) {
  CostCurve lowest;
  for_each_straight(curves, [&](Range range, const auto& lines) {
    std::vector<double> knots{range.from, range.to};
    for (const CostLine a : lines) {
      for (const CostLine b : lines) {
        const double left = a(range.from) - b(range.from);
        const double right = a(range.to) - b(range.to);
        if (left < -kTie && right > kTie) {
          knots.push_back(range.from +
                          (range.to - range.from) * left / (left - right));
        }
      }
    }
    merge_knots(knots);
    for (std::size_t i = 1; i < knots.size(); ++i) {
      const double pc = (knots[i - 1] + knots[i]) / 2;
      const auto best = std::min_element(
          lines.begin(), lines.end(),
          [pc](CostLine a, CostLine b) { return a(pc) < b(pc); });
      const auto ties = std::count_if(
          lines.begin(), lines.end(),
          [&](CostLine line) { return line(pc) <= (*best)(pc) + kTie; });
      const auto source = static_cast<std::size_t>(
          (ties > 1 ? lines.end() : best) - lines.begin());
      if (lowest.empty() || lowest.back().source != source) {
        lowest.push_back({knots[i - 1], *best, source});
      }
    }
  });
  return lowest;
}

}  // namespace isoroc

#endif
