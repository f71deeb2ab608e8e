// Guarantees from clusters of dependent rows, such as a patient's scans.
//
// The population is that of a random row of a random cluster. One random row of
// each cluster makes a sample of independent cases from it, to which the proved
// bounds apply. Where the mean of all the rows is seen to vary much less than
// that sample, a normal approximation for the mean decides instead.
#ifndef ISOROC_CLUSTER_H
#define ISOROC_CLUSTER_H

#include <isoroc/exact.h>
#include <isoroc/guarantee.h>
#include <isoroc/membership.h>
#include <isoroc/random.h>
#include <isoroc/search.h>
#include <isoroc/staircase.h>
#include <isoroc/tally.h>
#include <isoroc/walk.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace isoroc {

// Calls visit(cluster, weight of each class) for the rows between two cuts.
template <typename Visit>
void for_each_row(const Tally& tally, const Membership& pos,
                  const Membership& neg, Run rows, const Visit& visit) {
  const auto weight = [](const Ranking& ranking, std::size_t row) {
    return ranking.weight_of_first(row + 1) - ranking.weight_of_first(row);
  };
  for (std::size_t row = rows.first.pos; row < rows.last.pos; ++row) {
    visit(pos[row], Point{weight(tally.pos(), row), 0});
  }
  for (std::size_t row = rows.first.neg; row < rows.last.neg; ++row) {
    visit(neg[row], Point{0, weight(tally.neg(), row)});
  }
}

// A tally's rows under two weightings in which each cluster counts once. It
// views only the scores. In `rows`, even tied rows must have their own weights.
// With `keep_weights` the first weighting is the rows' own.
class ClusteredTally {
 public:
  ClusteredTally(const Tally& rows, std::vector<std::size_t> pos,
                 std::vector<std::size_t> neg, bool keep_weights = false)
      : rows_(rows), pos_(std::move(pos)), neg_(std::move(neg)) {
    std::vector<double> sizes;
    visit_rows([&](std::size_t cluster, double weight) {
      sizes.resize(std::max(sizes.size(), cluster + 1));
      sizes[cluster] += weight;
    });
    count_ = sizes.size();
    even_ = reweighed([&](std::size_t cluster, double weight) {
      return keep_weights ? weight : weight / sizes[cluster];
    });
    // The weight that is still to be passed before each cluster's row.
    std::vector<double> ahead(count_);
    for (std::size_t cluster = 0; cluster < count_; ++cluster) {
      ahead[cluster] = sizes[cluster] * Random(kSeed, cluster).uniform();
    }
    one_row_ = reweighed([&](std::size_t cluster, double weight) {
      const double before =
          std::exchange(ahead[cluster], ahead[cluster] - weight);
      return 0 <= before && before < weight ? 1.0 : 0.0;
    });
  }

  // A cluster's rows share its weight.
  [[nodiscard]] Tally tally() const { return view(even_, false); }
  [[nodiscard]] Clusters clusters() const {
    return {Membership(pos_), Membership(neg_), count_, view(one_row_, true)};
  }

 private:
  // Of the positives, then of the negatives.
  using Cumulative = std::array<std::vector<double>, 2>;

  // Fixed, so that the same data give the same rule.
  static constexpr std::uint64_t kSeed = 1;

  template <typename Visit>
  void visit_rows(const Visit& visit) const {
    for_each_row(rows_, Membership(pos_), Membership(neg_),
                 {Tally::top(), rows_.bottom()},
                 [&](std::size_t cluster, Point row) {
                   visit(cluster, row.tp + row.fp);
                 });
  }

  template <typename Weigh>
  [[nodiscard]] Cumulative reweighed(const Weigh& weigh) const {
    Cumulative cumulative;
    std::array<CompensatedSum, 2> sums;
    visit_rows([&](std::size_t cluster, double weight) {
      const std::size_t side = cumulative[0].size() < pos_.size() ? 0 : 1;
      sums[side].add(weigh(cluster, weight));
      cumulative[side].push_back(sums[side].value());
    });
    return cumulative;
  }

  [[nodiscard]] Tally view(const Cumulative& weights, bool whole) const {
    return {rows_.pos().weighted(weights[0].data()),
            rows_.neg().weighted(weights[1].data()), whole};
  }

  Tally rows_;
  std::vector<std::size_t> pos_;
  std::vector<std::size_t> neg_;
  std::size_t count_ = 0;
  Cumulative even_;
  Cumulative one_row_;
};

// How the clusters' weight inside and outside a growing zone varies together.
class ClusterMoments {
 public:
  ClusterMoments(const Tally& tally, const Clusters& clusters)
      : cells_(clusters.count), total_(tally.total()) {
    for_each_row(tally, clusters.pos, clusters.neg,
                 {Tally::top(), tally.bottom()},
                 [this](std::size_t cluster, Point row) {
                   change(cluster, {0, 0, row.tp, row.fp});
                 });
  }

  void enter(std::size_t cluster, Point row) {
    change(cluster, {row.tp, row.fp, -row.tp, -row.fp});
  }

  // The variance of the zone's margin, over what it would be with one row of
  // each cluster. If the claim is false, the sample lacks errors that would use
  // up the margin. They are taken to come in whole clusters, so that a zone
  // with few errors gains nothing from how well those are spread.
  [[nodiscard]] double variance_ratio(Point point,
                                      const Influence& influence) const {
    const Cells part = cells_of(influence);
    const Cells weight{point.tp, point.fp, total_.tp - point.tp,
                       total_.fp - point.fp};
    const double unseen =
        -influence.margin * *std::min_element(part.begin(), part.end());
    double apart = 0;
    for (std::size_t i = 0; i < part.size(); ++i) {
      apart += weight[i] * part[i] * part[i];
    }
    return (squares(influence) + unseen) / (apart + unseen);
  }

  // The sum over the clusters of the square of their rows' parts.
  [[nodiscard]] double squares(const Influence& influence) const {
    const Cells part = cells_of(influence);
    double sum = 0;
    for (std::size_t i = 0; i < part.size(); ++i) {
      for (std::size_t j = 0; j < part.size(); ++j) {
        sum += products_[i][j] * part[i] * part[j];
      }
    }
    return std::max(sum, 0.0);
  }

 private:
  // Positives and negatives inside, then outside.
  using Cells = std::array<double, 4>;

  static Cells cells_of(const Influence& influence) {
    return {influence.inside.tp, influence.inside.fp, influence.outside.tp,
            influence.outside.fp};
  }

  void change(std::size_t cluster, const Cells& by) {
    Cells& cells = cells_[cluster];
    for (std::size_t i = 0; i < by.size(); ++i) {
      for (std::size_t j = 0; j < by.size(); ++j) {
        products_[i][j] += cells[i] * by[j] + by[i] * (cells[j] + by[j]);
      }
    }
    for (std::size_t i = 0; i < by.size(); ++i) cells[i] += by[i];
  }

  std::vector<Cells> cells_;
  std::array<Cells, 4> products_{};
  Point total_;
};

// A cluster must be worth this many cases for the approximation to decide. With
// less, it would answer no more than one row does.
inline constexpr double kLeastWorth = 2;

// `tally` is a ClusteredTally's, or its mirror, and `claim` is of guarantee.h.
// `by_one_row` are the cuts that one row of each cluster certifies. If each cut
// is tested `alone`, it allows for no other threshold.
template <typename Claim>
Runs clustered_runs(const Tally& tally, const Clusters& clusters,
                    const Claim& claim, const Runs& by_one_row,
                    bool alone = false) {
  const Point total = tally.total();
  const double news = alone ? 0 : claim.news(total);
  ClusterMoments moments(tally, clusters);
  const auto passes = [&](Point point, bool one_row_passes) {
    const Influence influence = claim.influence(point, total);
    if (!(influence.margin > 0)) return false;
    const double worth = 1 / moments.variance_ratio(point, influence);
    if (!(worth >= kLeastWorth)) return one_row_passes;
    // More cases also give the thresholds more chances, if they have several.
    return rough_crossing(claim.deviate(worth * point, worth * total),
                          news > 0 ? news + std::log(worth) : 0) <= claim.risk;
  };

  Runs runs;
  auto run = by_one_row.begin();
  for (Cut before = Tally::top(); before < tally.bottom();) {
    const Cut cut = tally.after(before);
    for_each_row(
        tally, clusters.pos, clusters.neg, {before, cut},
        [&](std::size_t cluster, Point row) { moments.enter(cluster, row); });
    if (run != by_one_row.end() && run->last < cut) ++run;
    if (passes(tally.point(cut),
               run != by_one_row.end() && !(cut < run->first))) {
      extend(runs, before, cut);
    }
    before = cut;
  }
  return runs;
}

}  // namespace isoroc

#endif
