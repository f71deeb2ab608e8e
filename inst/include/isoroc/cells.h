// What some rows say about a table of zones by classes: the cases of each cell,
// the independent units, and how much a unit that the sample missed might add
// to each cell. ratio.h estimates from these.
#ifndef ISOROC_CELLS_H
#define ISOROC_CELLS_H

#include <isoroc/interval.h>
#include <isoroc/ratio.h>
#include <isoroc/unseen.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <unordered_map>
#include <vector>

namespace isoroc {

// The cells that a sample is judged on although it has no case in them: each
// zone's own class and the next 19, and every class in the last zone. Their
// number is linear in the table's side, and up to 20 classes they are all.
inline std::vector<Address> spare_cells(const std::vector<std::size_t>& zones,
                                        std::size_t classes) {
  constexpr std::size_t kWidth = 20;
  std::vector<Address> cells;
  if (zones.empty()) return cells;
  for (const std::size_t zone : zones) {
    for (std::size_t step = 0; step < std::min(classes, kWidth); ++step) {
      cells.push_back({zone, (zone + step) % classes + 1});
    }
  }
  for (std::size_t truth = 1; truth <= classes; ++truth) {
    cells.push_back({zones.back(), truth});
  }
  return cells;
}

struct CellEstimates {
  std::vector<Address> addresses;
  // Of the leading cells. The others hold the rows that await a label in a zone
  // that has some, and no ratio counts them.
  std::vector<double> cases;
  // For a RatioEstimator.
  Sample sample;
  std::vector<Cell> cells;
  // Whether the labelled rows stand for others.
  bool is_audit = false;
};

namespace cells_detail {

struct ZoneTotals {
  bool has_labels = false;
  double labels = 0;
  // The rows that a label stands for, on average.
  WeightedMean boost;
};

// Numbers cells in the order in which they are met.
class Directory {
 public:
  explicit Directory(std::size_t zones) : zones_(zones) {}

  std::size_t operator()(Address address) {
    const auto [entry, is_new] = numbers_.try_emplace(
        address.zone + zones_ * address.truth, addresses_.size());
    if (is_new) addresses_.push_back(address);
    return entry->second;
  }

  [[nodiscard]] const std::vector<Address>& addresses() const {
    return addresses_;
  }

 private:
  std::size_t zones_;
  std::unordered_map<std::size_t, std::size_t> numbers_;
  std::vector<Address> addresses_;
};

// A zone without rows is taken to be labelled as seldom as any other.
inline std::vector<double> boosts(const std::vector<ZoneTotals>& zones) {
  double most = 1;
  for (const ZoneTotals& zone : zones) {
    most = std::fmax(most, zone.boost.value());
  }
  std::vector<double> found;
  found.reserve(zones.size());
  for (const ZoneTotals& zone : zones) {
    found.push_back(zone.boost.weight() > 0 ? zone.boost.value() : most);
  }
  return found;
}

// Each cluster is a unit. Without clusters, a batch is as many equal units as
// would vary as much.
inline void add_units(const std::vector<Batch>& batches,
                      const std::vector<Share>& shares, std::size_t clusters,
                      Sample& sample) {
  sample.copies.assign(clusters, 1);
  sample.entries.reserve(batches.size());
  for (std::size_t i = 0; i < batches.size(); ++i) {
    const Batch& batch = batches[i];
    if (clusters == 0) sample.copies.push_back(batch.weight / batch.typical);
    const std::size_t unit = clusters == 0 ? i : batch.cluster;
    const double copies = sample.copies[unit];
    sample.entries.push_back(
        {unit,
         shares[i].cell,
         {batch.weight / copies, shares[i].labels / copies}});
  }
}

}  // namespace cells_detail

// Each of the `zones` has a batch or a `spare` cell. With no `clusters`, the
// rows are independent.
inline CellEstimates estimate_cells(const std::vector<Batch>& batches,
                                    const std::vector<Address>& spare,
                                    std::size_t zones, std::size_t clusters) {
  std::vector<cells_detail::ZoneTotals> totals(zones);
  for (const Batch& batch : batches) {
    if (batch.address.truth != kNoLabel) {
      totals[batch.address.zone].has_labels = true;
    }
  }
  const auto awaits_label = [&totals](Address address) {
    return address.truth == kNoLabel && totals[address.zone].has_labels;
  };

  CellEstimates found;
  cells_detail::Directory directory(zones);
  std::vector<Share> shares(batches.size());
  for (const Address address : spare) directory(address);
  for (std::size_t i = 0; i < batches.size(); ++i) {
    const Batch& batch = batches[i];
    cells_detail::ZoneTotals& zone = totals[batch.address.zone];
    const double boost = zone.has_labels ? 1 / batch.chance : 1;
    zone.boost.add(boost, batch.weight);
    const bool awaits = awaits_label(batch.address);
    found.is_audit = found.is_audit || awaits || boost != 1;
    if (awaits) continue;
    shares[i] = {directory(batch.address), batch.weight * boost};
    zone.labels += shares[i].labels;
  }
  found.cases.resize(directory.addresses().size());
  for (std::size_t i = 0; i < batches.size(); ++i) {
    const Address address = batches[i].address;
    if (awaits_label(address)) {
      shares[i].cell = directory(address);
    } else {
      const cells_detail::ZoneTotals& zone = totals[address.zone];
      found.cases[shares[i].cell] +=
          shares[i].labels * (zone.boost.weight() / zone.labels);
    }
  }
  found.addresses = directory.addresses();
  cells_detail::add_units(batches, shares, clusters, found.sample);

  const std::vector<double> boost = cells_detail::boosts(totals);
  const std::vector<double> row = unseen_rows(batches, shares, found.addresses);
  const std::vector<double> cluster =
      clusters > 0 ? unseen_clusters(batches, shares, found.addresses)
                   : std::vector<double>(row.size(), 0);
  for (std::size_t j = 0; j < found.addresses.size(); ++j) {
    const auto [zone, truth] = found.addresses[j];
    const double labels =
        j < found.cases.size() ? std::max(row[j] * boost[zone], cluster[j]) : 0;
    found.sample.unseen.push_back({labels / boost[zone], labels});
    found.cells.push_back({found.is_audit ? zone : j, truth});
  }
  return found;
}

// Where the chances of a label are estimated, units also move a `cell` by way
// of them. `shift` has how much, for a unit of weight of each of the `batches`,
// or NaN for nothing.
inline void add_shifts(Sample& sample, std::size_t cell, const double* shift,
                       std::size_t batches) {
  for (std::size_t i = 0; i < batches; ++i) {
    const Entry own = sample.entries[i];
    const double labels = own.amount.rows * shift[i];
    if (std::abs(labels) > 0) {
      sample.entries.push_back({own.unit, cell, {0, labels}});
    }
  }
}

// The risk at which to take a limit, since the variance of few clusters is
// itself uncertain. `student(p, freedom)` is the quantile of Student's t.
template <typename Student>
double risk_for_clusters(double risk, std::size_t clusters,
                         const Student& student) {
  constexpr double kLeastRisk = 1e-12;
  const double freedom = std::max(static_cast<double>(clusters) - 1, 1.0);
  const double deviate = student(risk, freedom) * std::sqrt(1 + 1 / freedom);
  return std::max(std::erfc(-deviate / std::sqrt(2.0)) / 2, kLeastRisk);
}

}  // namespace isoroc

#endif
