// A rule of any kind as a graph of nodes. A case starts at the first node, and
// takes the first branch that it passes, until a branch ends its walk.
#ifndef ISOROC_BRANCHES_H
#define ISOROC_BRANCHES_H

#include <isoroc/exact.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

struct Branch {
  // It takes the values from `low` to `high`, if the case's lot is at least
  // `lot_from` and below `lot_to`.
  double low = -kInfinity;
  double high = kInfinity;
  double lot_from = 0;
  double lot_to = 1;
  int end = 0;
  // No branch leads back to the first node, so 0 means that the walk ends.
  std::size_t next = 0;

  // 1 or 0. Scores would defeat the prediction of a jump.
  [[nodiscard]] std::size_t passes(double value) const {
    return static_cast<std::size_t>(low <= value) &
           static_cast<std::size_t>(value <= high);
  }
};

struct Node {
  const double* values = nullptr;  // One for each case.
  // The last one takes whatever the others leave.
  std::vector<Branch> branches;
  // The values number the branches, from 1, and are not compared.
  bool by_class = false;
  int end_if_missing = 0;

  template <bool kByLot>
  [[nodiscard]] const Branch& branch_for(double value, double lot) const {
    std::size_t taken = branches.size() - 1;
    if (by_class) {
      return branches[std::min(static_cast<std::size_t>(value) - 1, taken)];
    }
    for (std::size_t i = taken; i-- > 0;) {
      const Branch& branch = branches[i];
      std::size_t passes = branch.passes(value);
      if constexpr (kByLot) {
        passes &= static_cast<std::size_t>(branch.lot_from <= lot) &
                  static_cast<std::size_t>(lot < branch.lot_to);
      }
      taken -= passes * (taken - i);
    }
    return branches[taken];
  }
};

template <bool kByLot>
int end_of_walk(const std::vector<Node>& nodes, std::size_t row, double lot) {
  const Node* node = nodes.data();
  while (true) {
    const double value = node->values[row];
    if (std::isnan(value)) return node->end_if_missing;
    const Branch& branch = node->branch_for<kByLot>(value, lot);
    if (branch.next == 0) return branch.end;
    node = &nodes[branch.next];
  }
}

// The commonest rule by far is one node of at most two tests, and deserves a
// loop that looks nothing else up.
inline void walk_lone_node(const Node& node, std::size_t size, int* ends) {
  const Branch rest = node.branches.back();
  const Branch first = node.branches.front();
  const Branch second = node.branches.size() > 2 ? node.branches[1] : rest;
  // By the tests that a value passes, and whether it is there.
  const std::array<int, 8> end{
      node.end_if_missing, 0, 0, 0, rest.end, first.end, second.end, first.end};
  const double* values = node.values;
  for (std::size_t row = 0; row < size; ++row) {
    const double value = values[row];
    ends[row] = end[first.passes(value) + 2 * second.passes(value) +
                    4 * static_cast<std::size_t>(!std::isnan(value))];
  }
}

// Fills in where each of `size` cases ends. `lots` is null, or has one uniform
// number for each case. One serves all its branches: where two share scores,
// two numbers would answer some cases twice and abstain on too many.
inline void walk_branches(const std::vector<Node>& nodes, const double* lots,
                          std::size_t size, int* ends) {
  const Node& root = nodes.front();
  if (nodes.size() == 1 && !root.by_class && root.branches.size() <= 3 &&
      lots == nullptr) {
    walk_lone_node(root, size, ends);
    return;
  }
  for (std::size_t row = 0; row < size; ++row) {
    ends[row] = lots == nullptr ? end_of_walk<false>(nodes, row, 0)
                                : end_of_walk<true>(nodes, row, lots[row]);
  }
}

}  // namespace isoroc

#endif
