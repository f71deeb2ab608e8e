// How heavy a row or a cluster that a sample missed might be, for each cell of
// a table of zones by classes. These are rules of thumb: the coverage that they
// give to interval.h is simulated, not proved.
#ifndef ISOROC_UNSEEN_H
#define ISOROC_UNSEEN_H

#include <isoroc/exact.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

namespace isoroc {

inline constexpr std::size_t kNoLabel = 0;

// Where a cell is. Zones are numbered from 0, and true classes from 1.
struct Address {
  std::size_t zone;
  std::size_t truth;
};

// Rows that are alike in their cell, their chance of a label and their cluster.
struct Batch {
  Address address;
  double rows;
  double weight;
  // Their sum of squared weights over `weight`; 1 where weights count cases.
  double typical = 1;
  double chance = 1;
  std::size_t cluster = 0;
};

// The number of a batch's cell, and the weight that its labels stand for.
struct Share {
  std::size_t cell = 0;
  double labels = 0;
};

// It forms no product of a value and a weight, which could overflow.
class WeightedMean {
 public:
  void add(double value, double weight) {
    const double before = weight_;
    weight_ += weight;
    if (value == mean_ || weight_ == 0) return;
    mean_ = mean_ * (before / weight_) + value * (weight / weight_);
  }
  [[nodiscard]] double value() const { return weight_ > 0 ? mean_ : kNaN; }
  [[nodiscard]] double weight() const { return weight_; }

 private:
  double mean_ = 0;
  double weight_ = 0;
};

// The weights of some units. Without any, its sizes are NaN.
class Weights {
 public:
  void add(double count, double weight, double typical) {
    count_ += count;
    typical_.add(typical, weight);
  }
  void add(const Batch& batch) { add(batch.rows, batch.weight, batch.typical); }

  [[nodiscard]] double count() const { return count_; }
  // The typical weight over the mean one.
  [[nodiscard]] double spread() const {
    return std::max(typical_.value() / (typical_.weight() / count_), 1.0);
  }
  // The heaviest units are the likeliest to be missed, so where weights vary a
  // heavy one has up to twice the typical weight.
  [[nodiscard]] double heavy() const {
    return typical_.value() * std::min(spread() * spread(), 2.0);
  }

 private:
  double count_ = 0;
  WeightedMean typical_;
};

// A size that was `seen` in few units is likely to be too small, so it leans
// towards that of a `wider` group, as if three more units had shown that.
inline double lean_towards(double seen, double wider, double units) {
  if (units == 0) return wider;
  return seen * std::pow(std::max(wider / seen, 1.0), 3 / (3 + units));
}

namespace unseen_detail {

// One more than the greatest zone, or class.
inline std::size_t extent(const std::vector<Address>& cells,
                          std::size_t Address::*side) {
  std::size_t size = 0;
  for (const Address& cell : cells) size = std::max(size, cell.*side + 1);
  return size;
}

// Each class's weight, and the greatest for kNoLabel. It is empty unless every
// class was seen, and all its rows weigh the same.
inline std::vector<double> class_weights(const std::vector<Batch>& batches,
                                         std::size_t size) {
  constexpr double kAlike = 1e-9;
  std::vector<Weights> classes(size);
  for (const Batch& batch : batches) classes[batch.address.truth].add(batch);
  std::vector<double> weights(size, 0);
  for (std::size_t truth = 1; truth < size; ++truth) {
    if (classes[truth].count() == 0) return {};
    weights[truth] = classes[truth].heavy();
    weights[kNoLabel] = std::max(weights[kNoLabel], weights[truth]);
  }
  const auto is_alike = [&weights](const Batch& batch) {
    const std::size_t truth = batch.address.truth;
    return truth == kNoLabel ||
           std::abs(batch.weight / batch.rows / weights[truth] - 1) < kAlike;
  };
  if (!std::all_of(batches.begin(), batches.end(), is_alike)) return {};
  return weights;
}

// For each of `size` groups, what the clusters that reach it add to it. `order`
// lists the batches cluster by cluster, and `group_of` takes a cell's number.
template <typename GroupOf>
std::vector<Weights> cluster_weights(const std::vector<Batch>& batches,
                                     const std::vector<Share>& shares,
                                     const std::vector<std::size_t>& order,
                                     std::size_t size,
                                     const GroupOf& group_of) {
  std::vector<Weights> groups(size);
  std::vector<double> open(size, 0);
  std::vector<std::size_t> owner(size, 0);
  const auto close = [&](std::size_t group) {
    const double sum = std::exchange(open[group], 0);
    if (sum > 0) groups[group].add(1, sum, sum);
  };
  for (const std::size_t i : order) {
    const std::size_t group = group_of(shares[i].cell);
    if (owner[group] != batches[i].cluster) close(group);
    owner[group] = batches[i].cluster;
    open[group] += shares[i].labels;
  }
  for (std::size_t group = 0; group < size; ++group) close(group);
  return groups;
}

}  // namespace unseen_detail

// Under sampling by score an error that was missed weighs as much as its zone's
// other cases do, whatever the errors that were seen weigh. Only weights that
// plainly go by class are taken by class.
inline std::vector<double> unseen_rows(const std::vector<Batch>& batches,
                                       const std::vector<Share>& shares,
                                       const std::vector<Address>& cells) {
  using unseen_detail::extent;
  constexpr double kMostSpread = 10;
  std::vector<double> unseen(cells.size(), 1);
  const auto is_counted = [](const Batch& batch) { return batch.typical == 1; };
  if (std::all_of(batches.begin(), batches.end(), is_counted)) return unseen;

  Weights all;
  std::vector<Weights> by_cell(cells.size());
  for (std::size_t i = 0; i < batches.size(); ++i) {
    all.add(batches[i]);
    by_cell[shares[i].cell].add(batches[i]);
  }
  std::vector<double> heaviest(extent(cells, &Address::zone), 0);
  std::vector<double> rows(heaviest.size(), 0);
  bool shares_a_zone = false;
  for (std::size_t j = 0; j < cells.size(); ++j) {
    if (by_cell[j].count() == 0) continue;
    const std::size_t zone = cells[j].zone;
    shares_a_zone = shares_a_zone || rows[zone] > 0;
    heaviest[zone] = std::max(heaviest[zone], by_cell[j].heavy());
    rows[zone] += by_cell[j].count();
  }
  const std::vector<double> by_class =
      unseen_detail::class_weights(batches, extent(cells, &Address::truth));
  // A zone with few rows may be one that was sampled thinly.
  const double overall = *std::max_element(heaviest.begin(), heaviest.end()) *
                         std::min(all.spread(), kMostSpread);
  for (std::size_t j = 0; j < cells.size(); ++j) {
    const auto [zone, truth] = cells[j];
    unseen[j] = shares_a_zone && !by_class.empty()
                    ? by_class[truth]
                    : lean_towards(heaviest[zone], overall, rows[zone]);
  }
  return unseen;
}

// A missed case brings as many companions as its cell's cases did, leaning
// towards all of a cluster's cases of that class, and those towards all of it.
inline std::vector<double> unseen_clusters(const std::vector<Batch>& batches,
                                           const std::vector<Share>& shares,
                                           const std::vector<Address>& cells) {
  std::vector<std::size_t> order(batches.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::stable_sort(order.begin(), order.end(),
                   [&batches](std::size_t a, std::size_t b) {
                     return batches[a].cluster < batches[b].cluster;
                   });
  const auto weigh = [&](std::size_t size, const auto& group_of) {
    return unseen_detail::cluster_weights(batches, shares, order, size,
                                          group_of);
  };
  const auto lean = [](const Weights& seen, double wider) {
    return lean_towards(seen.heavy(), wider, seen.count());
  };
  const double whole =
      lean(weigh(1, [](std::size_t) { return std::size_t{0}; }).front(), 0);
  const std::vector<Weights> by_class =
      weigh(unseen_detail::extent(cells, &Address::truth),
            [&cells](std::size_t cell) { return cells[cell].truth; });
  const std::vector<Weights> by_cell =
      weigh(cells.size(), [](std::size_t cell) { return cell; });
  std::vector<double> unseen(cells.size());
  for (std::size_t j = 0; j < cells.size(); ++j) {
    unseen[j] = lean(by_cell[j], lean(by_class[cells[j].truth], whole));
  }
  return unseen;
}

}  // namespace isoroc

#endif
