// Where the boxes and arrows of a flow diagram go: a column of steps, an
// exclusion beside the arrow between each two, and then branches side by side.
// The page runs from 0 to 1 across, and from 0 downwards in lines of text.
#ifndef ISOROC_FLOW_LAYOUT_H
#define ISOROC_FLOW_LAYOUT_H

#include <algorithm>
#include <cstddef>
#include <vector>

namespace isoroc {

struct FlowBox {
  double lines;
  double width;
  double x = 0;
  double y = 0;
  double height = 0;

  [[nodiscard]] double top() const { return y + height / 2; }
  [[nodiscard]] double bottom() const { return y - height / 2; }
};

struct FlowCorner {
  double arrow;  // The number of the box that it leads to.
  double x;
  double y;
};

// Places the boxes, which come row by row: the `trunk` of steps and exclusions
// in turn, and then one for each of the `branches` at a time.
inline void place_flow(std::vector<FlowBox>& boxes, std::size_t trunk,
                       std::size_t branches) {
  double top = 0;
  for (std::size_t first = 0; first < boxes.size();) {
    const std::size_t size = first < trunk ? 1 : branches;
    double height = 0;
    for (std::size_t i = 0; i < size; ++i) {
      height = std::max(height, boxes[first + i].lines + 0.9);
    }
    for (std::size_t i = 0; i < size; ++i) {
      FlowBox& box = boxes[first + i];
      box.x = (static_cast<double>(i) + 0.5) / static_cast<double>(size);
      if (first < trunk && first % 2 == 1) box.x = 0.785;
      box.y = top - height / 2;
      box.height = height;
    }
    first += size;
    top -= height + (first <= trunk ? 0.7 : 1.4);
    // The fork needs room for its crossbar.
    if (first == trunk) top -= 1.7;
  }
}

// The corners of the arrow to each of those boxes but the first.
inline std::vector<FlowCorner> flow_arrows(const std::vector<FlowBox>& boxes,
                                           std::size_t trunk,
                                           std::size_t branches) {
  std::vector<FlowCorner> corners;
  for (std::size_t i = 1; i < boxes.size(); ++i) {
    const FlowBox& to = boxes[i];
    const auto turn = [&corners, i](double x, double y) {
      corners.push_back({static_cast<double>(i), x, y});
    };
    if (i < trunk && i % 2 == 1) {
      turn(boxes[i - 1].x, to.y);
      turn(to.x - to.width / 2, to.y);
      continue;
    }
    const std::size_t above = i < trunk + branches ? trunk - 1 : i - branches;
    const FlowBox& from = boxes[i < trunk ? i - 2 : above];
    const double middle = (from.bottom() + to.top()) / 2;
    turn(from.x, from.bottom());
    turn(from.x, middle);
    turn(to.x, middle);
    turn(to.x, to.top());
  }
  return corners;
}

}  // namespace isoroc

#endif
