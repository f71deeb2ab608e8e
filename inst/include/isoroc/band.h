// Bootstrap confidence bands for a cost curve, or a paired difference of two.
#ifndef ISOROC_BAND_H
#define ISOROC_BAND_H

#include <isoroc/random.h>
#include <isoroc/resample.h>
#include <isoroc/workers.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <numeric>
#include <vector>

namespace isoroc {

struct BandRequest {
  Stratum pos;
  Stratum neg;
  // One; or two, for the second's cost minus the first's on the same cases.
  std::vector<Classifier> classifiers;
  std::vector<double> grid;
  double level;
  std::size_t times;
  std::uint64_t seed;
};

struct Band {
  std::vector<double> estimate;
  std::vector<double> lower;
  std::vector<double> upper;
};

// The replicates' values at each pc of the grid.
class Bootstrap {
 public:
  // Runs one task for each replicate. The request must outlive the object.
  Bootstrap(const BandRequest& request, const Workers& workers)
      : request_(request),
        paired_(request.classifiers.size() == 2),
        unseen_(request.times),
        costs_(request.classifiers.size(),
               Columns(request.grid.size(), Column(request.times))) {
    const Point size{request.pos.effective_size(),
                     request.neg.effective_size()};
    std::vector<Replicate> replicates(workers.size());
    workers.run(request.times, [&](Task task) {
      Random random(request.seed, task.index);
      Replicate& replicate = replicates[task.worker];
      replicate.draw(request.pos, request.neg, &random);
      for (std::size_t k = 0; k < costs_.size(); ++k) {
        const Column& costs =
            replicate.costs(request.classifiers[k], request.grid);
        for (std::size_t i = 0; i < costs.size(); ++i) {
          costs_[k][i][task.index] = costs[i];
        }
      }
      const Point extra{random.exponential(), random.exponential()};
      unseen_[task.index] = {extra.fp / (size.fp + extra.fp),
                             extra.tp / (size.tp + extra.tp)};
    });
    replicates[0].draw(request.pos, request.neg, nullptr);
    for (const Classifier& classifier : request.classifiers) {
      estimates_.push_back(replicates[0].costs(classifier, request.grid));
    }
  }

  // The slides' band: the replicates' quantiles at each pc, of R's type 1.
  [[nodiscard]] Band pointwise() const {
    const double tail = (1 - request_.level) / 2;
    Band band;
    for (std::size_t i = 0; i < request_.grid.size(); ++i) {
      Column column = values(i);
      const auto quantile = [&column](double share) {
        const double count = share * static_cast<double>(column.size());
        const auto rank = static_cast<std::ptrdiff_t>(std::ceil(count - 1e-7));
        const auto at = column.begin() + std::max<std::ptrdiff_t>(rank, 1) - 1;
        std::nth_element(column.begin(), at, column.end());
        return *at;
      };
      band.estimate.push_back(estimate(i));
      band.lower.push_back(quantile(tail));
      band.upper.push_back(quantile(1 - tail));
    }
    return band;
  }

  // Quantiles at one depth for all pc: the greatest at which a share `level` of
  // the replicates lies inside the band in full.
  [[nodiscard]] Band simultaneous() const {
    const std::size_t size = request_.grid.size();
    const auto outside = static_cast<std::size_t>(
        (1 - request_.level) * static_cast<double>(request_.times) + 1e-7);
    // How many replicates are beyond each one, where it is most extreme.
    std::vector<std::size_t> depth(request_.times, outside);
    Columns lows;
    Columns highs;
    for (std::size_t i = 0; i < size; ++i) {
      lows.push_back(top_of(leaning(i, -1), outside, depth));
      highs.push_back(top_of(leaning(i, 1), outside, depth));
    }
    std::sort(depth.begin(), depth.end());
    // A fresh replicate passes the k-th extreme with a chance of k in `times`,
    // where only k - 1 of these do; so the band takes one step outwards.
    const std::size_t step =
        std::max<std::size_t>(depth[std::min(outside, depth.size() - 1)], 1) -
        1;

    Band band;
    for (std::size_t i = 0; i < size; ++i) {
      const double lowest = paired_ ? -limit(0, i) : 0;
      const double highest = limit(costs_.size() - 1, i);
      const double centre = estimate(i);
      band.estimate.push_back(centre);
      band.lower.push_back(std::min(std::max(-lows[i][step], lowest), centre));
      band.upper.push_back(std::max(std::min(highs[i][step], highest), centre));
    }
    return band;
  }

 private:
  using Column = std::vector<double>;
  using Columns = std::vector<Column>;

  [[nodiscard]] double estimate(std::size_t i) const {
    return estimates_.back()[i] - (paired_ ? estimates_.front()[i] : 0);
  }

  [[nodiscard]] Column values(std::size_t i) const {
    Column column = costs_.back()[i];
    if (paired_) {
      for (std::size_t b = 0; b < column.size(); ++b) {
        column[b] -= costs_.front()[i][b];
      }
    }
    return column;
  }

  [[nodiscard]] bool is_envelope(std::size_t k) const {
    return request_.classifiers[k].frozen.empty();
  }

  // The most that classifier k can cost: an envelope has the trivial ones.
  [[nodiscard]] double limit(std::size_t k, std::size_t i) const {
    const double pc = request_.grid[i];
    return is_envelope(k) ? std::min(pc, 1 - pc) : 1;
  }

  // How far the replicates' envelopes fall below the sample's, which estimates
  // how far the sample's falls below the truth.
  [[nodiscard]] double optimism(std::size_t k, std::size_t i) const {
    if (!is_envelope(k)) return 0;
    const Column& costs = costs_[k][i];
    const double sum = std::accumulate(costs.begin(), costs.end(), 0.0);
    return estimates_[k][i] - sum / static_cast<double>(costs.size());
  }

  // The replicates for the upper (sign 1) or the lower limit, times the sign.
  // Each class gets one more case, of exponential weight, that goes that way:
  // for one binomial this is close to Clopper and Pearson's limit, and leaves a
  // width where no error was seen. Envelopes are centred on the estimate, and
  // allow once more for their optimism, on the side where it matters.
  [[nodiscard]] Column leaning(std::size_t i, double sign) const {
    const double added = optimism(costs_.size() - 1, i);
    const double subtracted = paired_ ? optimism(0, i) : 0;
    const double shift = sign * (added - subtracted) +
                         std::max(sign > 0 ? added : subtracted, 0.0);
    const double extreme = sign > 0 || paired_ ? 1 : 0;
    Column column = values(i);
    for (std::size_t b = 0; b < column.size(); ++b) {
      const double value = sign * column[b] + shift;
      column[b] = value + unseen_[b](request_.grid[i]) * (extreme - value);
    }
    return column;
  }

  // The `count` + 1 highest values, falling. Lowers each replicate's depth to
  // the number of others that are at least as high here.
  static Column top_of(const Column& column, std::size_t count,
                       std::vector<std::size_t>& depth) {
    Column top = column;
    const auto last = top.begin() + static_cast<std::ptrdiff_t>(
                                        std::min(count, top.size() - 1));
    std::nth_element(top.begin(), last, top.end(), std::greater<>());
    std::sort(top.begin(), last, std::greater<>());
    const double floor = *last;
    for (std::size_t b = 0; b < column.size(); ++b) {
      if (column[b] <= floor) continue;
      const auto end =
          std::upper_bound(top.begin(), last, column[b], std::greater<>());
      depth[b] =
          std::min(depth[b], static_cast<std::size_t>(end - top.begin()) - 1);
    }
    return {top.begin(), last + 1};
  }

  const BandRequest& request_;
  bool paired_;
  std::vector<CostLine> unseen_;  // The extra cases' share of each class.
  std::vector<Columns> costs_;    // By classifier, pc and replicate.
  Columns estimates_;             // By classifier and pc.
};

}  // namespace isoroc

#endif
