// Two rules on the same cases. Their table has a zone for each pair of answers.
#ifndef ISOROC_PAIRED_H
#define ISOROC_PAIRED_H

#include <isoroc/cells.h>

#include <array>
#include <cstddef>
#include <vector>

namespace isoroc {

// Answers are numbered from 0, and none is the last. Classes are from 1.
struct PairedCell {
  std::size_t first;
  std::size_t second;
  std::size_t truth;
};

// The spare_cells() of that table. Wherever the first rule, which gives these
// `answers`, is imagined to have a case, the second may be right, be wrong,
// agree or abstain, as far as `can_meet(first, second)` allows.
template <typename CanMeet>
std::vector<PairedCell> spare_pairs(const std::vector<std::size_t>& answers,
                                    std::size_t classes,
                                    const CanMeet& can_meet) {
  const std::vector<Address> cells = spare_cells(answers, classes);
  std::vector<PairedCell> pairs;
  for (std::size_t way = 0; way < 4; ++way) {
    for (const auto [first, truth] : cells) {
      const std::array<std::size_t, 4> seconds{truth - 1, truth % classes,
                                               first, classes};
      if (can_meet(first, seconds[way])) {
        pairs.push_back({first, seconds[way], truth});
      }
    }
  }
  return pairs;
}

}  // namespace isoroc

#endif
