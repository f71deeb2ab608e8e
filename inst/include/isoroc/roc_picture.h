// What a plot draws of a rule in ROC space. Every point is in rates.
#ifndef ISOROC_ROC_PICTURE_H
#define ISOROC_ROC_PICTURE_H

#include <isoroc/exact.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

// The part of a rising line between two of its points; empty if they are one.
inline std::vector<Point> line_between(const std::vector<Point>& line,
                                       Point from, Point to) {
  const Point way = to - from;
  if (std::max(std::abs(way.tp), std::abs(way.fp)) <= kTolerance) return {};
  std::vector<Point> part{from};
  for (const Point point : line) {
    const double travelled = point.tp + point.fp;
    if (from.tp + from.fp < travelled && travelled < to.tp + to.fp) {
      part.push_back(point);
    }
  }
  part.push_back(to);
  return part;
}

// The way from one point up to but without the next, in equal steps of at most
// 1 / 200 in recall: as precision against recall it is curved.
inline std::vector<Point> short_steps(Point from, Point to) {
  const double count =
      std::max(std::ceil(200 * std::abs(to.tp - from.tp)), 1.0);
  std::vector<Point> steps{from};
  for (int i = 1; i < count; ++i) {
    steps.push_back(from + (i / count) * (to - from));
  }
  return steps;
}

// In shares of a panel's width and height.
struct PanelSpot {
  double x;
  double y;
};

// Where a label touches its point, in shares of its own width and height.
struct LabelAnchor {
  double hjust;
  double vjust;
};

// For the labels of one panel. They go under the curve, where there is room,
// and to the right of the points that lie left of `turn`. Of those that are
// close, each further one moves a line on.
inline std::vector<LabelAnchor> label_anchors(
    const std::vector<PanelSpot>& spots, double turn) {
  PanelSpot low{kInfinity, kInfinity};
  PanelSpot high{-kInfinity, -kInfinity};
  for (const PanelSpot spot : spots) {
    low = {std::min(low.x, spot.x), std::min(low.y, spot.y)};
    high = {std::max(high.x, spot.x), std::max(high.y, spot.y)};
  }
  const bool close = high.y - low.y < 0.15 && high.x - low.x < 0.4;
  std::vector<LabelAnchor> anchors;
  for (std::size_t i = 0; i < spots.size(); ++i) {
    const bool below = (close ? low.y : spots[i].y) > 0.15;
    double offset = 0.2;
    for (std::size_t k = 0; close && k < spots.size(); ++k) {
      const double lead = (below ? 1 : -1) * (spots[k].y - spots[i].y);
      if (lead > 0 || (lead == 0 && k < i)) offset += 1.1;
    }
    anchors.push_back(
        {spots[i].x < turn ? -0.1 : 1.1, below ? 1 + offset : -offset});
  }
  return anchors;
}

}  // namespace isoroc

#endif
