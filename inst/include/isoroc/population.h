// A population from which studies can be drawn: the weight of each class at
// each of some thousand scores.
#ifndef ISOROC_POPULATION_H
#define ISOROC_POPULATION_H

#include <isoroc/borderline.h>
#include <isoroc/exact.h>
#include <isoroc/random.h>
#include <isoroc/search.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

namespace isoroc {

// One class's rows, which a Ranking can view. Add them from the highest down.
class OwnedRanking {
 public:
  void add(double score, double weight) {
    if (weight <= 0) return;
    scores_.push_back(score);
    cumulative_.push_back(total() + weight);
  }
  [[nodiscard]] double total() const {
    return cumulative_.empty() ? 0 : cumulative_.back();
  }
  [[nodiscard]] Ranking view() const {
    return {scores_.data(), cumulative_.data(), scores_.size()};
  }

 private:
  std::vector<double> scores_;
  std::vector<double> cumulative_;
};

struct OwnedTally {
  OwnedRanking pos;
  OwnedRanking neg;
  bool whole;

  [[nodiscard]] Tally view() const { return {pos.view(), neg.view(), whole}; }
};

// The deviate that a standard normal exceeds by this chance.
inline double normal_deviate(double tail) {
  double deviate = 0;
  for (int halvings = 0; halvings < 40; ++halvings) {
    const double step = std::ldexp(4.0, -halvings);
    deviate += normal_tail(deviate) > tail ? step : -step;
  }
  return deviate;
}

// Adds to `drawn` that many random cases of the rows from `first` to `end`.
inline void draw_rows(const Ranking& rows, std::size_t first, std::size_t end,
                      double cases, Random& random, OwnedRanking& drawn) {
  if (cases <= 0) return;
  if (end - first == 1) return drawn.add(rows.score(first), cases);
  const std::size_t middle = first + (end - first) / 2;
  const double above = rows.weight_of_first(first);
  const double upper =
      random.binomial(cases, (rows.weight_of_first(middle) - above) /
                                 (rows.weight_of_first(end) - above));
  draw_rows(rows, first, middle, upper, random, drawn);
  draw_rows(rows, middle, end, cases - upper, random, drawn);
}

// A sample with so many cases of each class.
inline OwnedTally draw_cases(const Tally& population, Point cases,
                             Random& random) {
  OwnedTally drawn{{}, {}, true};
  const Ranking& pos = population.pos();
  const Ranking& neg = population.neg();
  draw_rows(pos, 0, pos.size(), cases.tp, random, drawn.pos);
  draw_rows(neg, 0, neg.size(), cases.fp, random, drawn.neg);
  return drawn;
}

struct Level {
  double score;  // The lowest of those that it holds.
  double place;  // The normal deviate of its middle rank.
  Point weight;
};
using Levels = std::vector<Level>;
inline constexpr std::size_t kLevels = 1000;

// They are finest at the ends, where zones can be small. No level holds more
// than 0.16% of the cases, unless one score does.
inline Levels levels_of(const Tally& tally) {
  const auto size_of = [](Point point) { return point.tp + point.fp; };
  const double size = size_of(tally.total());
  Levels levels;
  Cut last = Tally::top();
  for (std::size_t level = 1; level <= kLevels && last < tally.bottom();
       ++level) {
    const double sine =
        std::sin(kRightAngle * static_cast<double>(level) / kLevels);
    const double wanted = sine * sine * size;
    const Point above = tally.point(last);
    if (size_of(above) >= wanted && level < kLevels) continue;
    const auto found =
        first_reaching(tally, last, tally.bottom(),
                       [&](Point point) { return size_of(point) >= wanted; });
    last = found && level < kLevels ? found->at : tally.bottom();
    const Point below = tally.point(last);
    levels.push_back({tally.score_above(last),
                      normal_deviate(size_of(above + below) / (2 * size)),
                      below - above});
  }
  return levels;
}

inline OwnedTally tally_of(const Levels& levels) {
  OwnedTally tally{{}, {}, false};
  for (const Level& level : levels) {
    tally.pos.add(level.score, level.weight.tp);
    tally.neg.add(level.score, level.weight.fp);
  }
  return tally;
}

// The log odds of a positive at one place, by a logistic regression on the
// levels near it, with a normal kernel of this `width`.
inline double local_log_odds(const Levels& levels, double place, double width) {
  // Half a case that is of either class stands for the errors that the pilot
  // missed. The ridge keeps the slope finite where the classes separate.
  constexpr double kUnseen = 0.25;
  constexpr double kRidge = 0.02;
  std::vector<std::pair<double, Point>> near{{0, {kUnseen, kUnseen}}};
  for (const Level& level : levels) {
    const double x = (level.place - place) / width;
    if (std::abs(x) < 4)
      near.emplace_back(x, std::exp(-x * x / 2) * level.weight);
  }
  double height = 0;
  double slope = 0;
  for (int step = 0; step < 100; ++step) {
    double pull = 0;
    double tilt = -kRidge * slope;
    double flat = 0;
    double cross = 0;
    double steep = kRidge;
    for (const auto& [x, weight] : near) {
      const double chance = 1 / (1 + std::exp(-height - slope * x));
      const double size = weight.tp + weight.fp;
      const double spread = size * chance * (1 - chance);
      pull += weight.tp - size * chance;
      tilt += (weight.tp - size * chance) * x;
      flat += spread;
      cross += spread * x;
      steep += spread * x * x;
    }
    const double scale = flat * steep - cross * cross;
    const double rise = (steep * pull - cross * tilt) / scale;
    const double turn = (flat * tilt - cross * pull) / scale;
    const double length = std::hypot(rise, turn);
    if (!(length > 1e-4)) break;
    height += rise / std::max(length, 1.0);
    slope += turn / std::max(length, 1.0);
  }
  return height;
}

// A pilot's curve has corners that are luck, and a rule would seek them out. So
// each level keeps its cases, but has them of each class by a smooth curve. The
// kernel narrows as the `units` of the rarer class grow, and scores with many
// ties stay much as they are.
inline Levels smoothed(const Levels& levels, double units) {
  const double width = 1.6 * std::pow(units, -0.2);
  Levels smooth = levels;
  std::size_t from = 0;
  double before = 0;
  for (std::size_t knot = 0; knot < levels.size(); ++knot) {
    const double span = levels[from].place - levels[knot].place;
    if (knot > 0 && knot + 1 < levels.size() &&
        levels[from].place - levels[knot + 1].place < width / 2) {
      continue;
    }
    const double own = local_log_odds(levels, levels[knot].place, width);
    for (std::size_t i = from; i <= knot; ++i) {
      const double back =
          span > 0 ? (levels[i].place - levels[knot].place) / span : 0;
      const double chance = 1 / (1 + std::exp((own - before) * back - own));
      const Point weight = levels[i].weight;
      smooth[i].weight = (weight.tp + weight.fp) * Point{chance, 1 - chance};
    }
    from = knot;
    before = own;
  }
  return smooth;
}

// A score that only one case of the `pilot` has is no tie in the population. So
// that one of its `levels` is spread over the gap above it.
inline Levels untied(const Levels& levels, const Levels& pilot) {
  const std::size_t parts = (kLevels + levels.size() - 1) / levels.size();
  Levels fine;
  double above = kInfinity;
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const Level& level = levels[i];
    const double gap = std::exchange(above, level.score) - level.score;
    const bool is_tie = pilot[i].weight.tp + pilot[i].weight.fp > 1.5;
    const std::size_t count = is_tie || !std::isfinite(gap) ? 1 : parts;
    const double share = 1 / static_cast<double>(count);
    for (std::size_t part = count - 1; part > 0; --part) {
      const double score =
          level.score + gap * share * static_cast<double>(part);
      fine.push_back({score, level.place, share * level.weight});
    }
    fine.push_back({level.score, level.place, share * level.weight});
  }
  return fine;
}

// The same levels, with the weights of another sample of the same scores.
inline Levels refilled(Levels levels, const Tally& tally) {
  Cut last = Tally::top();
  for (Level& level : levels) {
    const Cut next = tally.at_least(level.score, last);
    level.weight = tally.point(next) - tally.point(last);
    last = next;
  }
  return levels;
}

}  // namespace isoroc

#endif
