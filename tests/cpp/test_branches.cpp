#include <isoroc/branches.h>

#include <catch2/catch.hpp>
#include <limits>

#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

constexpr double kMissing = std::numeric_limits<double>::quiet_NaN();

int first_passed(const Node& node, double value, double lot) {
  if (std::isnan(value)) return node.end_if_missing;
  for (const Branch& branch : node.branches) {
    if (branch.low <= value && value <= branch.high && branch.lot_from <= lot &&
        lot < branch.lot_to) {
      return branch.end;
    }
  }
  return node.branches.back().end;
}

}  // namespace

TEST_CASE("a case takes the first branch that it passes") {
  Engine engine(1);
  const auto level = [&] { return std::floor(6 * uniform(engine)); };
  for (int trial = 0; trial < 200; ++trial) {
    const bool by_lot = trial % 3 == 0;
    std::vector<double> values{0, 1, 2, 3, 4, 5, kInfinity, kMissing};
    std::vector<double> lots(values.size());
    for (double& lot : lots) lot = uniform(engine);
    Node node{values.data(), {}, false, -1};
    for (int end = 1; end <= trial % 5; ++end) {
      const double lot_to = by_lot ? uniform(engine) : 1;
      node.branches.push_back({level(), level(), 0, lot_to, end});
    }
    node.branches.emplace_back();
    std::vector<int> ends(values.size());
    walk_branches({node}, by_lot ? lots.data() : nullptr, ends.size(),
                  ends.data());
    for (std::size_t row = 0; row < ends.size(); ++row) {
      CHECK(ends[row] == first_passed(node, values[row], lots[row]));
    }
  }
}

TEST_CASE("only a node that a case reaches needs its value") {
  const std::vector<double> first{2, 0, 0, 0};
  const std::vector<double> second{kMissing, kMissing, 2, 0};
  const Branch onward{-kInfinity, kInfinity, 0, 1, 0, 1};
  const std::vector<Node> nodes{
      {first.data(), {{1, kInfinity, 0, 1, 1}, onward}, false, -1},
      {second.data(), {{1, kInfinity, 0, 1, 2}, {}}, false, -2}};
  std::vector<int> ends(first.size());
  walk_branches(nodes, nullptr, ends.size(), ends.data());
  CHECK(ends == std::vector<int>{1, -2, 2, 0});
}
