// Guarantees from cases of unequal weight: those that got their labels by
// unequal chances, or that have unequal amounts at stake.
//
// Each cut is tested by a bet on the units' excess. The worst loss comes from
// what a case in the zone can weigh, and not from the errors that were seen. So
// a stratum that is seldom labelled cannot pass by showing no error.
//
// The cuts are tested in order from a few starts, each of which brings its part
// of the risk; a run that passes carries its level on. A wrong rule then needs
// the first bad cut after a start to pass. That would be a proof if the starts,
// the stakes and the worst loss were fixed. They are read from the same sample,
// so the guarantee is approximate.
#ifndef ISOROC_WEIGHTED_GUARANTEE_H
#define ISOROC_WEIGHTED_GUARANTEE_H

#include <isoroc/betting.h>
#include <isoroc/cluster.h>
#include <isoroc/guarantee.h>
#include <isoroc/search.h>
#include <isoroc/tally.h>
#include <isoroc/weighing.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

namespace isoroc {

// A zone that grows cut by cut, with the squared weights of its units.
class WeighedZone {
 public:
  // With `clusters`, those are the units. All arguments must outlive the zone.
  WeighedZone(const Tally& tally, const Weighing& spans,
              const std::optional<Clusters>& clusters)
      : tally_(tally),
        spans_(spans),
        clusters_(clusters),
        scale_(heaviest_of(spans)) {
    if (clusters) moments_.emplace(tally, *clusters);
    Cut before = Tally::top();
    for (const Span& span : spans) {
      const Cut cut = tally.at_least(span.low, before);
      all_squares_ = all_squares_ + squares_between(before, cut, span);
      before = cut;
    }
  }

  void grow_to(Cut cut) {
    while (own_ + 1 < spans_.size() &&
           tally_.score_above(cut) < spans_[own_].low) {
      ++own_;
    }
    squares_ = squares_ + squares_between(cut_, cut, spans_[own_]);
    // A threshold anywhere in the gap takes in the unlabelled cases there.
    const double below = tally_.score_below(cut);
    while (reached_ < spans_.size() && !(spans_[reached_].high <= below)) {
      heaviest_ = std::max(heaviest_, spans_[reached_++].heaviest);
    }
    if (clusters_ && moments_) {
      for_each_row(tally_, clusters_->pos, clusters_->neg, {cut_, cut},
                   [this](std::size_t cluster, Point row) {
                     moments_->enter(cluster, row);
                   });
    }
    cut_ = cut;
  }

  // An account that opens with this `capital`, after its bets on the excess
  // that a case of weight 1 has in each cell.
  [[nodiscard]] Account settle(double capital, const Influence& excess) const {
    const auto worst = [](Point cells) {
      return -std::min(cells.tp, cells.fp);
    };
    const double loss = std::max(worst(excess.inside) * heaviest_,
                                 worst(excess.outside) * scale_);
    const double unit = scale_ / loss;
    const auto squared = [unit](Point cells, Point squares) {
      return std::pow(unit * cells.tp, 2) * squares.tp +
             std::pow(unit * cells.fp, 2) * squares.fp;
    };
    const double squares =
        moments_ ? moments_->squares(excess) / loss / loss
                 : squared(excess.inside, squares_) +
                       squared(excess.outside, all_squares_ - squares_);
    const double sum = excess.margin / loss;
    Account account(capital);
    account.bet_on_sums(stake_for(sum, squares, 1), sum, squares);
    return account;
  }

 private:
  // In units of the heaviest weight's square.
  [[nodiscard]] Point squares_between(Cut from, Cut to,
                                      const Span& span) const {
    const Point rows = (1 / scale_) * (tally_.point(to) - tally_.point(from));
    return {rows.tp * (span.typical.tp / scale_),
            rows.fp * (span.typical.fp / scale_)};
  }

  const Tally& tally_;
  const Weighing& spans_;
  const std::optional<Clusters>& clusters_;
  double scale_;
  std::optional<ClusterMoments> moments_;
  Cut cut_ = Tally::top();
  Point squares_{0, 0};
  Point all_squares_{0, 0};
  std::size_t own_ = 0;
  std::size_t reached_ = 0;
  double heaviest_ = 0;
};

// Each start's zone has this many times the rows of the one before.
inline constexpr double kStartRatio = 1.6;

// As numbers of rows. A claim that only gets harder needs just the `first` of
// 0.
inline std::vector<double> starts_from(double first, double rows) {
  std::vector<double> starts{std::min(first, rows)};
  while (first > 0 && kStartRatio * starts.back() < rows) {
    starts.push_back(kStartRatio * starts.back());
  }
  return starts;
}

// `claim` is of guarantee.h.
template <typename Claim>
Runs weighted_runs(const Tally& tally, const Weighing& spans,
                   const std::optional<Clusters>& clusters,
                   const Claim& claim) {
  const std::vector<double> starts = starts_from(
      claim.first_start(), static_cast<double>(tally.bottom().rank()));
  auto start = starts.begin();
  double level = 0;
  WeighedZone zone(tally, spans, clusters);
  Runs runs;
  for (Cut before = Tally::top(); before < tally.bottom();) {
    const Cut cut = tally.after(before);
    zone.grow_to(cut);
    for (; start != starts.end() && *start <= static_cast<double>(cut.rank());
         ++start) {
      level += claim.risk / static_cast<double>(starts.size());
    }
    const auto excess = claim.excess(tally.point(cut), tally.total());
    if (level > 0 && zone.settle(level, excess).has_won()) {
      extend(runs, before, cut);
    } else if (start == starts.end()) {
      break;
    } else {
      level = 0;
    }
    before = cut;
  }
  return runs;
}

}  // namespace isoroc

#endif
