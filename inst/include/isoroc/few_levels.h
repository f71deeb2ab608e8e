// A zone's share, for scores with few levels.
//
// The staircase pays for every zone size, and such scores offer only a few. So
// most of the risk goes to a few *entries* instead: fixed zone sizes at which a
// run can begin, and from which it carries their risk on, level by level. The
// vignette of proofs has the argument.
#ifndef ISOROC_FEW_LEVELS_H
#define ISOROC_FEW_LEVELS_H

#include <isoroc/beta.h>
#include <isoroc/exact.h>
#include <isoroc/search.h>
#include <isoroc/tally.h>
#include <isoroc/walk.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

namespace isoroc {

// Scores have few levels if a sample shows at most so many, as a scale from 0
// to 20 does.
inline constexpr std::size_t kFewLevels = 21;

// They have many if this number of cases lie outside the commonest of them. No
// population gives each kind of sample by more than a chance of `risk`.
inline double cases_beyond_few(double risk) {
  constexpr auto kFew = static_cast<double>(kFewLevels);
  const auto enough = [risk](double cases) {
    const double half = (kFew + cases) / 2;
    return cases * std::log(cases / half) + kFew * std::log(kFew / half) >=
           -2 * std::log(risk);
  };
  return first_whole(kFew, 1e4, enough, 4 * kFew);
}

// For each of the first `most` scores that some case has, the cuts from there
// to the next such score. Rows without weight make them several.
inline Runs first_levels(const Tally& tally, double most) {
  Runs levels;
  double cases = 0;
  for (Cut cut = Tally::top(); cut < tally.bottom();) {
    cut = tally.after(cut);
    const Point point = tally.point(cut);
    if (point.tp + point.fp > cases) {
      if (static_cast<double>(levels.size()) >= most) break;
      levels.push_back({cut, cut});
      cases = point.tp + point.fp;
    }
    if (!levels.empty()) levels.back().last = cut;
  }
  return levels;
}

// The cases of the `levels` that are not among the commonest few.
inline double cases_in_rarer(const Tally& tally, const Runs& levels) {
  std::vector<double> sizes;
  double above = 0;
  for (const Run& level : levels) {
    const Point point = tally.point(level.first);
    sizes.push_back(point.tp + point.fp - above);
    above = point.tp + point.fp;
  }
  std::sort(sizes.begin(), sizes.end());
  sizes.resize(sizes.size() - std::min(sizes.size(), kFewLevels));
  return std::accumulate(sizes.begin(), sizes.end(), 0.0);
}

class Entries {
 public:
  // For a zone's `share`, in a sample of `size`.
  Entries(double share, double size, double risk, const Beta& beta)
      : share_(share), size_(size), beta_(beta) {
    const double flawless = std::log(risk / 3) / std::log(share);
    const double count =
        std::clamp(std::floor(size / 3.5 / std::max(flawless, kApart)), 1., 3.);
    level_ = risk / count / (1 + 2 * kStrayRisk);
    while (static_cast<double>(sizes_.size()) < count) {
      const auto errors = static_cast<double>(sizes_.size());
      const auto passes = [&](double cases) { return opens(cases, errors); };
      const double least = kApart * (errors + 1);
      sizes_.push_back(first_whole(least, std::max(least, size), passes, 0));
    }
  }

  // `levels` are all those of the tally.
  [[nodiscard]] Runs runs(const Tally& tally, const Runs& levels) const {
    Runs runs;
    auto entry = sizes_.begin();
    double level = 0;
    double above = 0;
    Cut before = Tally::top();
    for (const Run& cuts : levels) {
      const Point point = tally.point(cuts.first);
      for (; entry != sizes_.end() && *entry < point.tp + point.fp; ++entry) {
        if (level > 0 || opens(*entry, point.fp) || is_fixed(*entry, above)) {
          level += level_;
        }
      }
      if (level > 0 && beta_.tail(point.tp, point.fp, share_) <= level) {
        extend(runs, before, cuts.first);
        runs.back().last = cuts.last;
      } else {
        level = 0;
      }
      above = point.tp + point.fp;
      before = cuts.last;
    }
    return runs;
  }

 private:
  // In cases. Nearer to the top, is_fixed() would never hold.
  static constexpr double kApart = 24;
  // For each of is_fixed()'s two limits, as a part of an entry's level.
  static constexpr double kStrayRisk = 0.01;

  // Whether the first `cases` pass, even if all the `errors` are among them.
  [[nodiscard]] bool opens(double cases, double errors) const {
    return beta_.tail(cases - errors, errors, share_) <= level_;
  }

  // Whether a level with only `above` cases above it, which reaches beyond the
  // `entry`, must hold a place that the population fixes.
  [[nodiscard]] bool is_fixed(double entry, double above) const {
    const double risk = kStrayRisk * level_;
    const double place = beta_.lower_limit(entry + 1, size_ - entry - 1, risk);
    return beta_.tail(size_ - above, above, 1 - place) <= risk;
  }

  double share_;
  double size_;
  Beta beta_;
  double level_ = 0;  // What each entry brings.
  std::vector<double> sizes_;
};

}  // namespace isoroc

#endif
