// Scores that a database counts in bins: where to cut them, and how to put its
// answers together.
#ifndef ISOROC_SCORE_BINS_H
#define ISOROC_SCORE_BINS_H

#include <isoroc/exact.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <optional>
#include <vector>

namespace isoroc {

// The cases from its lowest score to its highest: `n` rows of which `n_pos` are
// positive, and the weight of each class.
struct ScoreBin {
  double low = 0;
  double high = 0;
  double n = 0;
  double n_pos = 0;
  double pos = 0;
  double neg = 0;

  void add(const ScoreBin& other) {
    n += other.n;
    n_pos += other.n_pos;
    pos += other.pos;
    neg += other.neg;
  }
};

// Highest first, and none overlaps another.
using ScoreBins = std::vector<ScoreBin>;

// Should an engine's logarithm not quite rise, or tell -0 from 0, bins would
// overlap; joined, they are exact again.
inline ScoreBins join_overlaps(std::vector<ScoreBin> bins) {
  std::sort(bins.begin(), bins.end(),
            [](const ScoreBin& a, const ScoreBin& b) { return a.low < b.low; });
  ScoreBins joined;
  for (const ScoreBin& bin : bins) {
    if (joined.empty() || bin.low > joined.back().high) {
      joined.push_back(bin);
    } else {
      joined.back().add(bin);
      joined.back().high = std::max(joined.back().high, bin.high);
    }
  }
  std::reverse(joined.begin(), joined.end());
  return joined;
}

// Turns running sums into each bin's own. An engine may add in any order, so
// sums that should be equal can differ in their last digits, unless they are of
// whole numbers.
inline void undo_running_sums(ScoreBins& bins) {
  for (double ScoreBin::*field :
       {&ScoreBin::n, &ScoreBin::n_pos, &ScoreBin::pos, &ScoreBin::neg}) {
    const bool whole = std::all_of(bins.begin(), bins.end(), [=](auto bin) {
      return bin.*field == std::floor(bin.*field) && bin.*field < 0x1p53;
    });
    for (std::size_t i = bins.size(); i-- > 0;) {
      const double sum = bins[i].*field;
      const double own = sum - (i > 0 ? bins[i - 1].*field : 0);
      bins[i].*field = whole || own > 0x1p-49 * sum ? own : 0;
    }
  }
}

// The same cases with the cuts of both. There is no result if they cannot be
// the same cases.
inline std::optional<ScoreBins> join_cuts(const ScoreBins& a,
                                          const ScoreBins& b) {
  ScoreBins joined;
  std::vector<double> highs;
  std::vector<double> rows;
  for (const ScoreBins* bins : {&a, &b}) {
    ScoreBin sum;
    for (const ScoreBin& bin : *bins) {
      sum.add(bin);
      sum.low = bin.low;
      joined.push_back(sum);
      highs.push_back(bin.high);
    }
    rows.push_back(sum.n);
  }
  std::stable_sort(joined.begin(), joined.end(),
                   [](auto x, auto y) { return x.low > y.low; });
  const auto same_cut = [](auto x, auto y) { return x.low == y.low; };
  joined.erase(std::unique(joined.begin(), joined.end(), same_cut),
               joined.end());
  std::sort(highs.begin(), highs.end(), std::greater<>());
  highs.erase(std::unique(highs.begin(), highs.end()), highs.end());
  if (highs.size() != joined.size() || rows[0] != rows[1]) return std::nullopt;
  for (std::size_t i = 0; i < highs.size(); ++i) joined[i].high = highs[i];
  undo_running_sums(joined);
  return joined;
}

// The lowest score `above` a cut, the highest `below` it, and the weight of
// each class above it.
struct CountedCut {
  double above;
  double below;
  double tp;
  double fp;
};

// The cuts fall, and the first has one score above it. Their rows are not
// known, so a bin has one for each class that is in it.
inline ScoreBins bins_between(const std::vector<CountedCut>& cuts) {
  ScoreBins bins;
  for (std::size_t i = 0; i < cuts.size(); ++i) {
    const CountedCut& cut = cuts[i];
    bins.push_back({cut.above, i > 0 ? cuts[i - 1].below : cut.above, 0, 0,
                    cut.tp, cut.fp});
  }
  undo_running_sums(bins);
  for (ScoreBin& bin : bins) {
    bin.n_pos = bin.pos > 0 ? 1 : 0;
    bin.n = bin.n_pos + (bin.neg > 0 ? 1 : 0);
  }
  return bins;
}

// How far the exact hull can lie beyond that of the bins. The curve stays in
// each bin's box, whose corner is this far out.
inline double error_of_bins(const ScoreBins& bins) {
  ScoreBin total;
  for (const ScoreBin& bin : bins) total.add(bin);
  double error = 0;
  for (const ScoreBin& bin : bins) {
    if (bin.low == bin.high || bin.pos == 0 || bin.neg == 0) continue;
    const double rise = bin.pos / total.pos;
    const double run = bin.neg / total.neg;
    error = std::max(error, rise * run / (rise + run));
  }
  return error;
}

// Where weigh_spans() would start about so many `spans` among these rows.
inline std::vector<double> span_edges(const ScoreBins& bins, double spans) {
  ScoreBin left;
  for (const ScoreBin& bin : bins) left.add(bin);
  const double stride = std::floor(left.n / spans) + 1;
  const auto is_full = [stride](double rows, double of) {
    return of > 0 && rows >= std::min(stride, of);
  };
  std::vector<double> edges;
  ScoreBin span;
  for (const ScoreBin& bin : bins) {
    span.add(bin);
    if (is_full(span.n_pos, left.n_pos) ||
        is_full(span.n - span.n_pos, left.n - left.n_pos)) {
      edges.push_back(bin.low);
      left.n -= span.n;
      left.n_pos -= span.n_pos;
      span = {};
    }
  }
  return edges;
}

// For a table that is sorted: as many `stretches` in each group as leave room
// for their vertices, and the `rounds` in which to drop the other cuts.
struct StretchPlan {
  double stretches;
  double rounds;
};

// Each of the `groups` is one bin, and so many rows may be sent (`budget`).
inline StretchPlan plan_stretches(const std::vector<ScoreBin>& groups,
                                  double budget) {
  const auto rarer = [](ScoreBin x) {
    return std::min(x.n_pos, x.n - x.n_pos);
  };
  // How often a negative follows a positive, if the scores tell nothing.
  const auto corners = [&](ScoreBin x) {
    return rarer(x) * (1 - rarer(x) / std::max(x.n, 1.0));
  };
  const auto fits = [&](const auto& rows_of) {
    double rows = 0;
    for (const ScoreBin& x : groups) rows += std::min(x.n, rows_of(x));
    return rows < budget;
  };
  // A stretch has at most two edges. The vertices of a random path grow as a
  // logarithm; the constant is measured, with some to spare.
  const auto is_too_many = [&](double count) {
    return !fits([&](ScoreBin x) {
      const double vertices = count * (1.2 + std::log1p(corners(x) / count));
      return count + std::max(std::min(corners(x), vertices), count);
    });
  };
  double most_rows = 1;
  double most_corners = 0;
  for (const ScoreBin& group : groups) {
    most_rows = std::max(most_rows, group.n);
    most_corners = std::max(most_corners, corners(group));
  }
  // Not whole, so that rounding does not decide where equal weights are cut.
  const double stretches =
      first_whole(2, most_rows + 1, is_too_many, 2) - 1 - 0.5 / kRightAngle;
  // A rare class keeps all its corners, in case rules make more of it.
  if (fits([&](ScoreBin x) { return 1.1 * stretches + rarer(x); })) {
    return {stretches, 0};
  }
  return {stretches, 1 + std::ceil(std::log2(1 + most_corners / stretches))};
}

// For a table that is too large to sort: rising `knots`, and between each two a
// `share` of the bins, in any unit.
struct Knots {
  std::vector<double> at;
  std::vector<double> share;
};

namespace score_bins_detail {

// Finite, with room to subtract them.
inline double within_range(double x) { return std::clamp(x, -1e300, 1e300); }

inline void sort_distinct(std::vector<double>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

template <typename Share>
Knots knots_at(std::vector<double> places, const Share& share_between) {
  for (double& place : places) place = within_range(place);
  sort_distinct(places);
  Knots knots{places, {}};
  for (std::size_t i = 1; i < places.size(); ++i) {
    knots.share.push_back(share_between(places[i - 1], places[i]));
  }
  return knots;
}

}  // namespace score_bins_detail

// The first knots are the `ends` of all scores, and quantiles of a `sample`.
// The tails get more than their due, since they are the least evenly spread.
inline Knots knots_of_sample(const std::vector<double>& sample,
                             std::vector<double> ends) {
  std::vector<double> distinct = sample;
  score_bins_detail::sort_distinct(distinct);
  for (const double mark : {0.007, 0.1, 0.5, 0.9, 0.993}) {
    const double rank = std::ceil(mark * static_cast<double>(distinct.size()));
    ends.push_back(distinct[static_cast<std::size_t>(rank) - 1]);
  }
  return score_bins_detail::knots_at(ends, [&](double from, double to) {
    const auto inside = [=](double x) { return from < x && x <= to; };
    const auto count = std::count_if(sample.begin(), sample.end(), inside);
    return static_cast<double>(count) / static_cast<double>(sample.size()) +
           0.05;
  });
}

// Further knots, if some bins of several scores hold over ten times a `fair`
// share of their group: the ends of `count` of them, at equal steps of their
// weight. Scores pile up near 0 and, if they are probabilities, near 1.
inline std::optional<Knots> knots_of_heavy(const std::vector<ScoreBins>& groups,
                                           double fair, std::size_t count) {
  struct Heavy {
    double low;
    double high;
    double share;
  };
  std::vector<Heavy> heavy;
  double total = 0;
  double highest = -kInfinity;
  for (const ScoreBins& bins : groups) {
    ScoreBin all;
    for (const ScoreBin& bin : bins) all.add(bin);
    for (const ScoreBin& bin : bins) {
      const double share = (bin.pos + bin.neg) / (all.pos + all.neg);
      if (bin.low == bin.high || !(share > 10 * (fair + 1 / all.n))) continue;
      heavy.push_back({bin.low, bin.high, share});
      total += share;
      highest = std::max(highest, bin.high);
    }
  }
  if (heavy.empty() || count == 0) return std::nullopt;
  std::stable_sort(heavy.begin(), heavy.end(),
                   [](Heavy a, Heavy b) { return a.low < b.low; });
  std::vector<double> places{0, 1, heavy.front().low, highest};
  const auto marks_below = [&](double passed) {
    return std::ceil(passed / total * static_cast<double>(count) - 0.5);
  };
  double passed = 0;
  for (const Heavy& bin : heavy) {
    if (marks_below(passed) < marks_below(passed + bin.share)) {
      places.insert(places.end(), {bin.low, bin.high});
    }
    passed += bin.share;
  }
  return score_bins_detail::knots_at(places, [&](double from, double to) {
    double share = 1e-12;
    for (const Heavy& bin : heavy) {
      if (bin.low < to && bin.high > from) share += bin.share;
    }
    return share;
  });
}

// Where scores span orders of magnitude, the bins are equal in the logarithm of
// their odds or of their size.
enum class BinScale : unsigned char { kScore, kLogOdds, kLogSize };

// Between two knots, a score's bin is start + (scaled score - from) * slope.
struct BinFormula {
  BinScale scale = BinScale::kScore;
  double start = 0;
  double from = 0;
  double slope = 0;
};

// About `bins` in all, after one for the scores below the knots. The last
// formula is for those beyond them. The engine's logarithm of 10 is
// `log_of_ten`, and R/db-bins.R writes the scales as they are here.
inline std::vector<BinFormula> bin_formulas(const Knots& knots, double bins,
                                            double log_of_ten) {
  double total = 0;
  for (const double share : knots.share) total += share;
  std::vector<BinFormula> formulas;
  double start = 1;
  for (std::size_t i = 0; i < knots.share.size(); ++i) {
    double from = knots.at[i];
    double to = knots.at[i + 1];
    const bool are_odds = from >= 0 && to <= 1;
    const auto size = [are_odds](double x) {
      return are_odds ? (x + 1e-300) / (1 - x + 1e-18) : std::abs(x) + 1e-300;
    };
    const double ratio = size(to) / size(from);
    BinScale scale = BinScale::kScore;
    if ((from >= 0 || to <= 0) && (ratio >= 8 || ratio <= 0.125)) {
      scale = are_odds ? BinScale::kLogOdds : BinScale::kLogSize;
      from = std::log10(size(from)) * log_of_ten;
      to = std::log10(size(to)) * log_of_ten;
    }
    const double count = std::floor(bins * (knots.share[i] / total));
    formulas.push_back({scale, start, from,
                        score_bins_detail::within_range(count / (to - from))});
    start += count + 1;
  }
  formulas.push_back({BinScale::kScore, start});
  return formulas;
}

}  // namespace isoroc

#endif
