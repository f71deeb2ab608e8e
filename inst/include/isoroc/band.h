// Bootstrap confidence bands for a cost curve, or for a family of paired
// differences between cost curves.
#ifndef ISOROC_BAND_H
#define ISOROC_BAND_H

#include <isoroc/cost_curve.h>
#include <isoroc/exact.h>
#include <isoroc/random.h>
#include <isoroc/resample.h>
#include <isoroc/workers.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

namespace isoroc {

// One classifier's cost, perhaps minus another's on the same cases.
struct Contrast {
  std::size_t added;
  std::optional<std::size_t> subtracted;
};

struct BandRequest {
  Stratum pos;
  Stratum neg;
  std::vector<Classifier> classifiers;
  std::vector<double> grid;
  double level;  // For all the contrasts together.
  std::size_t times;
  std::uint64_t seed;
  // If empty: each later classifier minus the first, or the only one's cost.
  std::vector<Contrast> contrasts = {};
};

// A value for each pc of the first contrast, then of the second, and so on.
struct Band {
  std::vector<double> estimate;
  std::vector<double> lower;
  std::vector<double> upper;
};

// What a band allows for. Net benefit at a risk threshold is a linear function
// of the cost only while the prevalence is known. In a `kCohort` it is not, and
// each replicate has its own. The limits are then those of the net benefit,
// given as the costs that would have it at the sample's prevalence.
enum class Design : std::uint8_t { kKnownPrevalence, kCohort };

// The replicates' error rates at each pc of the grid.
class Bootstrap {
 public:
  // Runs one task for each replicate. The request must outlive the object.
  Bootstrap(const BandRequest& request, const Workers& workers)
      : request_(request),
        places_(places_of(request)),
        unseen_(request.times),
        totals_(request.times),
        lines_(request.classifiers.size(),
               std::vector<Lines>(request.grid.size(), Lines(request.times))) {
    Point size{kInfinity, kInfinity};
    Replicate sample(request.pos, request.neg);
    sample.draw(nullptr);
    total_ = sample.total(nullptr);
    for (const Classifier& classifier : request.classifiers) {
      estimates_.push_back(sample.lines(classifier, request.grid));
      size = {
          std::min(size.tp, request.pos.observations(classifier.pos_entry)),
          std::min(size.fp, request.neg.observations(classifier.neg_entry))};
    }
    std::vector<Replicate> replicates(workers.size(), sample);
    workers.run(request.times, [&](Task task) {
      Random random(request.seed, task.index);
      Replicate& replicate = replicates[task.worker];
      replicate.draw(&random);
      for (std::size_t k = 0; k < lines_.size(); ++k) {
        const Lines& lines =
            replicate.lines(request.classifiers[k], request.grid);
        for (std::size_t i = 0; i < lines.size(); ++i) {
          lines_[k][i][task.index] = lines[i];
        }
      }
      // Beta(1, n): the share of one more among n exponential weights.
      const auto share = [&random](double n) {
        return -std::expm1(-random.exponential() / n);
      };
      unseen_[task.index] = {share(size.fp), share(size.tp)};
      totals_[task.index] = replicate.total(&random);
    });
  }

  // The slides' band: the replicates' quantiles at each pc, of R's type 1. The
  // contrasts share the risk equally.
  [[nodiscard]] Band pointwise(const Workers& workers = {},
                               Design design = Design::kKnownPrevalence) const {
    const std::size_t contrasts = places_.size() / request_.grid.size();
    const double tail =
        (1 - request_.level) / 2 / static_cast<double>(contrasts);
    return band_of(workers, [&](const Place& place) {
      Column costs(request_.times);
      for (std::size_t b = 0; b < costs.size(); ++b) {
        costs[b] = design == Design::kCohort
                       ? in_cohort(place, line(place, b), totals_[b])
                       : line(place, b)(place.pc);
      }
      const auto quantile = [&costs](double share) {
        const double count = share * static_cast<double>(costs.size());
        const auto rank = static_cast<std::ptrdiff_t>(std::ceil(count - 1e-7));
        const auto at = costs.begin() + std::max<std::ptrdiff_t>(rank, 1) - 1;
        std::nth_element(costs.begin(), at, costs.end());
        return *at;
      };
      return Range{quantile(tail), quantile(1 - tail)};
    });
  }

  // Quantiles at one depth for all pc and contrasts: the greatest at which a
  // share `level` of the replicates lies inside every band in full.
  [[nodiscard]] Band simultaneous(
      const Workers& workers = {},
      Design design = Design::kKnownPrevalence) const {
    // A fresh replicate passes the k-th extreme with a chance of k in `times`,
    // where only k - 1 of these do; so the band takes one step outwards.
    const std::size_t step =
        std::max<std::size_t>(common_depth(workers, design), 1) - 1;
    return band_of(workers, [&](const Place& place) {
      const Range possible = possible_at(place, design);
      const double lower = -highest(leaning(place, -1, design), step).back();
      const double upper = highest(leaning(place, 1, design), step).back();
      const double centre = estimate(place);
      return Range{std::min(std::max(lower, possible.from), centre),
                   std::max(std::min(upper, possible.to), centre)};
    });
  }

 private:
  using Column = std::vector<double>;
  using Lines = std::vector<CostLine>;
  using Depths = std::vector<std::size_t>;

  // A contrast at one pc, which is at `index` in the grid.
  struct Place : Contrast {
    std::size_t index;
    double pc;
  };

  static std::vector<Place> places_of(const BandRequest& request) {
    std::vector<Contrast> contrasts = request.contrasts;
    if (contrasts.empty()) {
      for (std::size_t k = 1; k < request.classifiers.size(); ++k) {
        contrasts.push_back({k, 0});
      }
    }
    if (contrasts.empty()) contrasts.push_back({0, std::nullopt});
    std::vector<Place> places;
    for (const Contrast& contrast : contrasts) {
      for (std::size_t i = 0; i < request.grid.size(); ++i) {
        places.push_back({contrast, i, request.grid[i]});
      }
    }
    return places;
  }

  template <typename Limits>
  [[nodiscard]] Band band_of(const Workers& workers,
                             const Limits& limits_at) const {
    const Column blank(places_.size());
    Band band{blank, blank, blank};
    workers.run(places_.size(), [&](Task task) {
      const Range limits = limits_at(places_[task.index]);
      band.estimate[task.index] = estimate(places_[task.index]);
      band.lower[task.index] = limits.from;
      band.upper[task.index] = limits.to;
    });
    return band;
  }

  [[nodiscard]] double estimate(const Place& place) const {
    CostLine line = estimates_[place.added][place.index];
    if (place.subtracted) {
      line = line - estimates_[*place.subtracted][place.index];
    }
    return line(place.pc);
  }

  // The contrast's error rates in replicate b.
  [[nodiscard]] CostLine line(const Place& place, std::size_t b) const {
    const CostLine added = lines_[place.added][place.index][b];
    if (!place.subtracted) return added;
    return added - lines_[*place.subtracted][place.index][b];
  }

  // The most that classifier k can cost: an envelope has the trivial ones.
  [[nodiscard]] double most(std::size_t k, double pc) const {
    return request_.classifiers[k].is_envelope() ? std::min(pc, 1 - pc) : 1;
  }

  // In a cohort, only an envelope has a bound: it beats treating none.
  [[nodiscard]] Range possible_at(const Place& place, Design design) const {
    if (design == Design::kCohort) {
      const bool is_bound =
          !place.subtracted && request_.classifiers[place.added].is_envelope();
      if (is_bound) return {-kInfinity, place.pc};
      return {-kInfinity, kInfinity};
    }
    return {place.subtracted ? -most(*place.subtracted, place.pc) : 0,
            most(place.added, place.pc)};
  }

  // The cost, at the sample's prevalence, that has the net benefit which these
  // `rates` have in a cohort with this `total`.
  [[nodiscard]] double in_cohort(const Place& place, CostLine rates,
                                 Point total) const {
    const double scale = (total_.tp + total_.fp) / (total.tp + total.fp);
    const double none = place.subtracted ? 0 : 1;
    return CostLine{
        rates.fpr * scale * (total.fp / total_.fp),
        none - (none - rates.fnr) * scale * (total.tp / total_.tp)}(place.pc);
  }

  // How far the replicates' envelopes fall below the sample's, which estimates
  // how far the sample's falls below the truth.
  [[nodiscard]] double optimism(std::size_t k, const Place& place) const {
    if (!request_.classifiers[k].is_envelope()) return 0;
    double sum = 0;
    for (const CostLine line : lines_[k][place.index]) sum += line(place.pc);
    return estimates_[k][place.index](place.pc) -
           sum / static_cast<double>(request_.times);
  }

  // Replicates keep the folds' thresholds, and so miss the error that comes of
  // choosing them. That error is of the size of the envelope's optimism.
  [[nodiscard]] double choice_error(const Place& place) const {
    const auto of = [&](std::size_t k) {
      const auto envelope = request_.classifiers[k].chosen_from;
      return envelope ? optimism(*envelope, place) : 0;
    };
    return std::hypot(of(place.added),
                      place.subtracted ? of(*place.subtracted) : 0);
  }

  // The replicates for the upper (sign 1) or the lower limit, times the sign.
  // Each class gets one more case, which moves its own error rate that way: for
  // one binomial this is close to Clopper and Pearson's limit, and leaves a
  // width where no error was seen. Envelopes are centred on the estimate, and
  // allow once more for their optimism, on the side where it matters.
  [[nodiscard]] Column leaning(const Place& place, double sign,
                               Design design) const {
    const auto is_known = [&](std::size_t k) {
      return request_.classifiers[k].is_trivial_at(place.index);
    };
    // To treat all has a known cost, but its net benefit needs the prevalence.
    const bool treats_all = line(place, 0).fpr != 0;
    if (is_known(place.added) &&
        is_known(place.subtracted.value_or(place.added)) &&
        !(design == Design::kCohort && treats_all)) {
      Column known(request_.times, sign * estimate(place));
      return known;
    }
    const double added = optimism(place.added, place);
    const double subtracted =
        place.subtracted ? optimism(*place.subtracted, place) : 0;
    const double shift = sign * (added - subtracted) +
                         std::max(sign > 0 ? added : subtracted, 0.0) +
                         choice_error(place);
    const double extreme = sign > 0 || place.subtracted ? 1 : 0;
    const auto lean = [=](double rate, double share) {
      return rate + share * (sign * extreme - rate);
    };
    Column column(request_.times);
    for (std::size_t b = 0; b < column.size(); ++b) {
      const CostLine rates = line(place, b);
      const CostLine unseen = unseen_[b];
      const CostLine leant{lean(rates.fpr, unseen.fpr),
                           lean(rates.fnr, unseen.fnr)};
      // The classes grow by their extra cases. Only the ratio matters.
      const Point total{totals_[b].tp * (1 - unseen.fpr),
                        totals_[b].fp * (1 - unseen.fnr)};
      column[b] = shift + sign * (design == Design::kCohort
                                      ? in_cohort(place, leant, total)
                                      : leant(place.pc));
    }
    return column;
  }

  // A replicate's depth is the number of others that are at least as far out,
  // where it is most extreme. Gives the depths' quantile at 1 - `level`.
  [[nodiscard]] std::size_t common_depth(const Workers& workers,
                                         Design design) const {
    const auto outside = std::min(
        static_cast<std::size_t>(
            (1 - request_.level) * static_cast<double>(request_.times) + 1e-7),
        request_.times - 1);
    // Where one limit cannot fail, the other does not get its share.
    const std::size_t deepest = (outside + 1) / 2;
    std::vector<Depths> found(workers.size(), Depths(request_.times, deepest));
    workers.run(places_.size(), [&](Task task) {
      for (const double sign : {-1.0, 1.0}) {
        lower_depths(leaning(places_[task.index], sign, design), deepest,
                     found[task.worker]);
      }
    });
    Depths depths = found.front();
    for (const Depths& other : found) {
      std::transform(
          depths.begin(), depths.end(), other.begin(), depths.begin(),
          [](std::size_t a, std::size_t b) { return std::min(a, b); });
    }
    std::sort(depths.begin(), depths.end());
    return depths[outside];
  }

  // The `count` + 1 highest values, falling.
  static Column highest(const Column& column, std::size_t count) {
    Column top(std::min(count + 1, column.size()));
    std::partial_sort_copy(column.begin(), column.end(), top.begin(), top.end(),
                           std::greater<>());
    return top;
  }

  // Lowers each replicate's depth to the number of others that are at least as
  // high here, if that is below `count`.
  static void lower_depths(const Column& column, std::size_t count,
                           Depths& depths) {
    const Column top = highest(column, count);
    for (std::size_t b = 0; b < column.size(); ++b) {
      if (column[b] <= top.back()) continue;
      const auto end =
          std::upper_bound(top.begin(), top.end(), column[b], std::greater<>());
      depths[b] =
          std::min(depths[b], static_cast<std::size_t>(end - top.begin()) - 1);
    }
  }

  const BandRequest& request_;
  std::vector<Place> places_;
  Lines unseen_;  // The extra cases' share of each class.
  Point total_{};
  std::vector<Point> totals_;              // By replicate, in a cohort.
  std::vector<std::vector<Lines>> lines_;  // By classifier, pc and replicate.
  std::vector<Lines> estimates_;           // By classifier and pc.
};

}  // namespace isoroc

#endif
