// From rows to the cells that a band resamples. Rows that are alike share a
// cell. The cells are sorted, so that the order of the rows leaves no trace.
#ifndef ISOROC_BAND_CELLS_H
#define ISOROC_BAND_CELLS_H

#include <isoroc/resample.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

namespace isoroc {

struct BandRows {
  // For each classifier and repeat, the first threshold that calls each row
  // positive.
  std::vector<const int*> entries;
  const double* weights = nullptr;
  // Whether the weights are numbers of cases.
  bool counted = true;
  // From 1, or null.
  const int* clusters = nullptr;

  // What else sets a row apart.
  [[nodiscard]] std::pair<double, int> traits(std::size_t row) const {
    return {counted ? 1 : weights[row],
            clusters == nullptr ? 0 : clusters[row]};
  }
};

struct BandCells {
  Stratum stratum;
  // A row of each cell.
  std::vector<std::size_t> examples;
};

namespace band_cells_detail {

// Stable, for small keys of 0 or more.
inline void sort_by(const int* keys, std::vector<std::size_t>& rows) {
  const auto key = [keys](std::size_t row) {
    return static_cast<std::size_t>(keys[row]);
  };
  std::vector<std::size_t> starts(1);
  for (const std::size_t row : rows) {
    if (key(row) + 1 >= starts.size()) starts.resize(key(row) + 2);
    ++starts[key(row) + 1];
  }
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<std::size_t> sorted(rows.size());
  for (const std::size_t row : rows) sorted[starts[key(row)]++] = row;
  rows = std::move(sorted);
}

}  // namespace band_cells_detail

// The cells of one class, whose `rows` are among `all`.
inline BandCells band_cells(const BandRows& all,
                            std::vector<std::size_t> rows) {
  if (all.clusters != nullptr) band_cells_detail::sort_by(all.clusters, rows);
  if (!all.counted) {
    std::stable_sort(rows.begin(), rows.end(), [&](auto a, auto b) {
      return all.weights[a] < all.weights[b];
    });
  }
  std::for_each(all.entries.rbegin(), all.entries.rend(), [&](const int* keys) {
    band_cells_detail::sort_by(keys, rows);
  });
  const auto are_alike = [&all](std::size_t a, std::size_t b) {
    return all.traits(a) == all.traits(b) &&
           std::all_of(all.entries.begin(), all.entries.end(),
                       [=](const int* keys) { return keys[a] == keys[b]; });
  };
  std::vector<std::size_t> examples;
  std::vector<double> sizes;
  std::vector<double> weights;
  std::vector<std::size_t> clusters;
  for (const std::size_t row : rows) {
    if (examples.empty() || !are_alike(examples.back(), row)) {
      const auto [weight, cluster] = all.traits(row);
      examples.push_back(row);
      sizes.push_back(0);
      weights.push_back(weight);
      if (cluster > 0)
        clusters.push_back(static_cast<std::size_t>(cluster - 1));
    }
    sizes.back() += all.counted ? all.weights[row] : 1;
  }
  return {{std::move(sizes), std::move(weights), std::move(clusters)},
          std::move(examples)};
}

}  // namespace isoroc

#endif
