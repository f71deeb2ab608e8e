// What the cases cost on average, where that differs by row.
//
// Rows of a zone and class whose losses are within a few percent share a cell,
// so that the mean is a ratio like any other. Each zone and class also has a
// cell for a heavy loss that the sample missed, and one for a heavy gain.
#ifndef ISOROC_MEAN_LOSS_H
#define ISOROC_MEAN_LOSS_H

#include <isoroc/cells.h>
#include <isoroc/measures.h>
#include <isoroc/ratio.h>

#include <cmath>
#include <cstddef>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

namespace isoroc {

namespace mean_loss_detail {

// These stand in for the true classes, and like them are numbered from 1.
struct LossKind {
  std::size_t truth = kNoLabel;
  WeightedMean loss;
};

inline double of_class(Point pair, std::size_t truth) {
  return truth == 1 ? pair.tp : pair.fp;
}

// The batches with their kinds as classes, merged again.
inline std::vector<Batch> merge_by_loss(const std::vector<Batch>& batches,
                                        const std::vector<Point>& losses,
                                        std::vector<LossKind>& kinds) {
  std::map<std::tuple<std::size_t, std::size_t, bool, double>, std::size_t>
      kind_of;
  std::map<std::tuple<std::size_t, std::size_t, double, std::size_t>,
           std::size_t>
      place_of;
  std::vector<Batch> merged;
  for (std::size_t i = 0; i < batches.size(); ++i) {
    Batch batch = batches[i];
    const auto [zone, truth] = batch.address;
    const double loss = truth == kNoLabel ? kNaN : of_class(losses[i], truth);
    std::size_t kind = kNoLabel;
    if (!std::isnan(loss)) {
      const double size = std::nearbyint(8 * std::log2(std::abs(loss)));
      kind = kind_of.try_emplace({zone, truth, loss < 0, size}, kinds.size())
                 .first->second;
      if (kind == kinds.size()) kinds.push_back({truth, {}});
      kinds[kind].loss.add(loss, batch.weight / batch.chance);
    }
    batch.address.truth = kind;
    const auto [place, is_new] = place_of.try_emplace(
        {zone, kind, batch.chance, batch.cluster}, merged.size());
    if (is_new) {
      merged.push_back(batch);
      continue;
    }
    Batch& known = merged[place->second];
    known.rows += batch.rows;
    known.weight += batch.weight;
    known.typical +=
        (batch.typical - known.typical) * (batch.weight / known.weight);
  }
  return merged;
}

// A heavy loss is the mean of a zone's losses, each weighted by itself.
inline std::vector<Address> heavy_losses(const std::vector<Batch>& batches,
                                         const std::vector<Point>& losses,
                                         std::size_t zones,
                                         std::vector<LossKind>& kinds) {
  std::vector<Address> cells;
  for (const double sign : {1.0, -1.0}) {
    for (std::size_t truth = 1; truth <= 2; ++truth) {
      std::vector<WeightedMean> heavy(zones);
      for (std::size_t i = 0; i < batches.size(); ++i) {
        const double loss = of_class(losses[i], truth);
        if (sign * loss > 0) {
          heavy[batches[i].address.zone].add(loss,
                                             sign * loss * batches[i].weight);
        }
      }
      for (std::size_t zone = 0; zone < zones; ++zone) {
        if (heavy[zone].weight() == 0) continue;
        cells.push_back({zone, kinds.size()});
        kinds.push_back({truth, heavy[zone]});
      }
    }
  }
  return cells;
}

}  // namespace mean_loss_detail

// `losses` has what a row of each batch costs if it is positive, and if it is
// negative. `zones` and `clusters` are as for estimate_cells().
inline Estimate mean_loss(const std::vector<Batch>& batches,
                          const std::vector<Point>& losses, std::size_t zones,
                          std::size_t clusters, const ClassWeights& mix,
                          double risk, const Beta& beta) {
  using namespace mean_loss_detail;
  std::vector<LossKind> kinds(1);
  const std::vector<Batch> merged = merge_by_loss(batches, losses, kinds);
  CellEstimates found = estimate_cells(
      merged, heavy_losses(batches, losses, zones, kinds), zones, clusters);
  Ratio cost{{}, mix.within_classes};
  for (std::size_t j = 0; j < found.cells.size(); ++j) {
    const auto& [truth, loss] = kinds[found.cells[j].truth];
    found.cells[j].truth = truth;
    if (j >= found.cases.size()) continue;
    if (truth == kNoLabel) return {};
    const double each = of_class(mix.each, truth);
    cost.terms.push_back({j, loss.value() * each, each});
  }
  RatioEstimator estimate(std::move(found.sample), std::move(found.cells));
  return estimate({cost}, risk, beta);
}

}  // namespace isoroc

#endif
