// The bands of a labelling plan's pool, and the cases that it draws from them.
#ifndef ISOROC_LABEL_DRAWS_H
#define ISOROC_LABEL_DRAWS_H

#include <isoroc/label_curve.h>
#include <isoroc/label_state.h>
#include <isoroc/random.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

namespace isoroc {

// The ranks at which some 400 bands end, of which none splits a tie. `score`
// takes a rank from 0. In the logit of the rank, they are finest in the middle.
template <typename Score>
std::vector<std::size_t> band_ends(std::size_t size, const Score& score) {
  const auto cases = static_cast<double>(size);
  const double outer = std::min(10 / cases, 0.01);
  const double reach = std::asinh(std::log((1 - outer) / outer) / 2.5);
  // Between a rank in a tie and one outside it: the first in the later part.
  const auto edge = [&](std::size_t low, std::size_t high, double tied) {
    const bool starts_tied = score(low) == tied;
    while (high - low > 1) {
      const std::size_t middle = low + (high - low) / 2;
      ((score(middle) == tied) == starts_tied ? low : high) = middle;
    }
    return high;
  };
  std::vector<std::size_t> ends{size};
  for (int step = 0; step <= 200 * reach; ++step) {
    const double share = inverse_logit(2.5 * std::sinh(step / 100.0 - reach));
    const auto rank = static_cast<std::size_t>(std::ceil(share * cases)) - 1;
    const double tied = score(rank);
    const std::size_t begin = score(0) == tied ? 0 : edge(0, rank, tied);
    const std::size_t end = edge(rank, size, tied);
    ends.push_back(end);
    if (begin > 0 && end - begin > 1) ends.push_back(begin);
  }
  std::sort(ends.begin(), ends.end());
  ends.erase(std::unique(ends.begin(), ends.end()), ends.end());
  return ends;
}

// The bands of the next `count` draws, which are the first of any longer batch.
inline std::vector<std::size_t> draw_bands(const LabelPlan& plan,
                                           std::size_t count) {
  std::vector<double> left;
  left.reserve(plan.pool.size());
  for (const PoolBand& band : plan.pool) left.push_back(band.left());
  const auto used = static_cast<std::uint64_t>(plan.used());
  std::vector<std::size_t> bands;
  std::vector<double> reached(left.size());
  while (bands.size() < count) {
    const auto& weights = bands.empty() ? plan.first_weights : plan.weights;
    double mass = 0;
    for (std::size_t b = 0; b < left.size(); ++b) {
      reached[b] = mass += left[b] * weights[b];
    }
    if (mass == 0) break;
    Random random(plan.seed, 2 * (used + bands.size()));
    const auto band = std::lower_bound(reached.begin(), reached.end(),
                                       random.uniform() * mass);
    bands.push_back(static_cast<std::size_t>(band - reached.begin()));
    --left[bands.back()];
  }
  return bands;
}

// The ranks in the pool, from 0, of the cases that those draws take. Each band
// has one random order, of which only the part in use is worked out.
inline std::vector<double> draw_ranks(const LabelPlan& plan,
                                      const std::vector<std::size_t>& bands) {
  std::vector<std::vector<std::size_t>> turns(plan.pool.size());
  for (std::size_t i = 0; i < bands.size(); ++i) turns[bands[i]].push_back(i);
  std::vector<double> ranks(bands.size());
  double above = 0;
  for (std::size_t b = 0; b < plan.pool.size(); ++b) {
    const auto size = static_cast<std::size_t>(plan.pool[b].size);
    const auto drawn = static_cast<std::size_t>(plan.pool[b].drawn());
    Random random(plan.seed, 2 * b + 1);
    std::unordered_map<std::size_t, std::size_t> moved;
    const auto at = [&moved](std::size_t place) -> std::size_t& {
      return moved.try_emplace(place, place).first->second;
    };
    for (std::size_t i = 0; i < drawn + turns[b].size(); ++i) {
      const double ahead = random.uniform() * static_cast<double>(size - i);
      std::swap(at(i), at(i + static_cast<std::size_t>(ahead)));
      if (i < drawn) continue;
      ranks[turns[b][i - drawn]] = above + static_cast<double>(at(i));
    }
    above += plan.pool[b].size;
  }
  return ranks;
}

}  // namespace isoroc

#endif
