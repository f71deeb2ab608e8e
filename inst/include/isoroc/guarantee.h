// Cuts at which a claim holds in the population, with a stated risk of error.
//
// A certified cut is good at every threshold that splits the sample as it does,
// with or without ties. The vignette of proofs says why. Everything is
// for the positive zone; mirror the tally for the negative one.
//
// There are three kinds of claim, with the same members. runs() gives the
// certified cuts, and may leave out those up to `head`, which is the top or
// head_of() the tally. alone(total) gives the test of a zone whose threshold is
// fixed. The others describe a zone's evidence for the estimates of plan.h and
// cluster.h:
// - deviate(point, total): the standard errors by which the zone beats it.
// - news(total): how many independent chances the thresholds amount to.
// - influence(point, total): the claim's margin, made linear in the cases.
// And for the bets of weighted_guarantee.h:
// - excess(point, total): the same, but the cases' parts add up to the margin.
// - first_start(): the rows of the smallest zone that is worth a test.
#ifndef ISOROC_GUARANTEE_H
#define ISOROC_GUARANTEE_H

#include <isoroc/beta.h>
#include <isoroc/borderline.h>
#include <isoroc/exact.h>
#include <isoroc/few_levels.h>
#include <isoroc/search.h>
#include <isoroc/staircase.h>
#include <isoroc/tally.h>
#include <isoroc/walk.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

namespace isoroc {

// The zone's margin over a claim, and what one case of each class adds to it
// from inside the zone and from outside. The cases' parts add up to zero.
struct Influence {
  double margin;
  Point inside;
  Point outside;
};

// The walk earns nothing in zones of up to this share of the cases.
inline constexpr double kFirstEarning = 1.0 / 16;

// The last of the first cuts, on which the later ones do not depend: the walk
// has earned nothing by the next cut. It also leaves out most of a rare class.
inline Cut head_of(const Tally& tally) {
  const Point total = tally.total();
  const auto beyond =
      first_reaching(tally, Tally::top(), tally.bottom(), [total](Point point) {
        return point.tp + point.fp > kFirstEarning * (total.tp + total.fp) ||
               point.tp > total.tp / 8;
      });
  if (!beyond || beyond->before == Tally::top()) return Tally::top();
  return tally.at_most(tally.score_above(beyond->before));
}

// The fpr is at most `rate`.
struct ErrorRateClaim {
  double rate;
  double risk;
  Beta beta;

  [[nodiscard]] double p_value(double errors, double size) const {
    return beta.tail(size - errors, errors, 1 - rate);
  }
  [[nodiscard]] auto alone(Point total) const {
    return [*this, total](Point point) {
      return p_value(point.fp, total.fp) <= risk;
    };
  }

  // The fpr only rises along the curve, so each cut has the whole risk.
  [[nodiscard]] Runs runs(const Tally& tally, bool /*binned*/,
                          Cut /*head*/) const {
    return runs_inside(tally, alone(tally.total()));
  }

  [[nodiscard]] double deviate(Point point, Point total) const {
    return BorderlineLabels(1 - rate, total.fp, beta)
        .deviate({total.fp - point.fp, point.fp});
  }
  [[nodiscard]] static double news(Point /*total*/) { return 0; }
  [[nodiscard]] Influence influence(Point point, Point total) const {
    const double fpr = point.fp / total.fp;
    return {(rate - fpr) * total.fp, {0, fpr - 1}, {0, fpr}};
  }
  [[nodiscard]] Influence excess(Point point, Point total) const {
    return {rate * total.fp - point.fp, {0, rate - 1}, {0, rate}};
  }
  [[nodiscard]] static double first_start() { return 0; }
};

// At least `share` of the zone is positive, in the population sampled. The
// share is below 1.
struct ZoneShareClaim {
  double share;
  double risk;
  Beta beta;

  [[nodiscard]] auto alone(Point /*total*/) const {
    return [*this](Point point) {
      return beta.tail(point.tp, point.fp, share) <= risk;
    };
  }

  // The sample itself says whether the scores have few levels. Where that is in
  // doubt, a cut must pass in both ways.
  [[nodiscard]] Runs runs(const Tally& tally, bool binned, Cut head) const {
    const double size = tally.total().tp + tally.total().fp;
    const double beyond = cases_beyond_few(kLevelsRisk * risk);
    const double distinct = static_cast<double>(kFewLevels) + beyond;
    // A smaller sample would leave even untied scores in doubt, or nearly so. A
    // low share gains nothing until it has room for all the entries.
    const double least = std::max(1.5 * distinct, is_low() ? 250.0 : 0.0);
    if (binned || size < least) return climb(tally, binned, head);
    const double rest = (1 - kLevelsRisk) * risk;
    const auto climb_at = [&](double own) {
      return ZoneShareClaim{share, own, beta}.climb(tally, false, head);
    };
    const Runs levels = first_levels(tally, distinct);
    if (cases_in_rarer(tally, levels) >= beyond) return climb_at(rest);
    const double entering = entries_part(size) * rest;
    const Runs few =
        either(tally, Entries(share, size, entering, beta).runs(tally, levels),
               climb_at(rest - entering));
    return levels.size() <= kFewLevels ? few
                                       : intersection(few, climb_at(rest));
  }

  // The staircase and the walk. The walk has to see every cut, so with bins the
  // staircase has all the risk.
  [[nodiscard]] Runs climb(const Tally& tally, bool binned, Cut head) const {
    const double size = tally.total().tp + tally.total().fp;
    const double most = most_hits(tally.total());
    const double rest = (1 - 2 * kLimitRisk) * risk;
    const auto earned = [&](double cases) {
      return binned ? 0 : rest * walk_part(cases, size);
    };
    const Staircase staircase(BorderlineLabels(share, most, beta),
                              rest - earned(most / share));
    return walk(
        tally, staircase,
        [&](Point point) { return beta.tail(point.tp, point.fp, share); },
        [&](Point point) { return earned(point.tp + point.fp); }, head);
  }

  [[nodiscard]] double deviate(Point point, Point total) const {
    return BorderlineLabels(share, total.tp, beta).deviate(point);
  }
  [[nodiscard]] double news(Point total) const {
    return total_news(wide_steps(BorderlineLabels(share, total.tp, beta), 0));
  }
  [[nodiscard]] Influence influence(Point point, Point /*total*/) const {
    const double cases = point.tp + point.fp;
    return {point.tp - share * cases,
            {point.fp / cases, -point.tp / cases},
            {0, 0}};
  }
  [[nodiscard]] Influence excess(Point point, Point /*total*/) const {
    return {
        (1 - share) * point.tp - share * point.fp, {1 - share, -share}, {0, 0}};
  }
  // Twice what a single test needs if it finds no error.
  [[nodiscard]] double first_start() const {
    return 2 * std::log(risk) / std::log(share);
  }

  // For each of two limits.
  static constexpr double kLimitRisk = 0.005;
  // For telling few levels from many.
  static constexpr double kLevelsRisk = 0.001;

  static double ramp(double x, double from, double to) {
    return std::log(std::clamp(x, from, to) / from) / std::log(to / from);
  }
  // From 0 to 1, by the errors that a zone of the whole sample could afford.
  [[nodiscard]] double largeness(double size) const {
    return ramp(size * (1 - share), 50, 200);
  }

  [[nodiscard]] bool is_low() const { return share < 0.83; }

  // A large sample keeps more for zones that lie beyond a poor top level. So
  // does a low share, which a zone often shows best beyond the entries.
  [[nodiscard]] double entries_part(double size) const {
    return std::min(0.85 - 0.35 * largeness(size), is_low() ? 0.6 : 1);
  }

  // The part of the risk that the walk has earned by a zone of `cases`, in a
  // sample of `size`. A small sample leaves it all to the staircase, which is
  // the better at finding a first zone. Neither ramp looks at a label.
  [[nodiscard]] double walk_part(double cases, double size) const {
    return 0.4 * largeness(size) * ramp(cases / size, kFirstEarning, 1.0 / 3);
  }

  // As many positives as a sample of this size holds at any plausible
  // prevalence. Rounding it up lets like samples share a staircase.
  [[nodiscard]] double most_hits(Point total) const {
    const double size = total.tp + total.fp;
    const double prevalence =
        1 - beta.lower_limit(total.fp, total.tp, kLimitRisk * risk);
    const auto hits_at = [size](double quarters) {
      return std::ceil(std::min(std::exp2(quarters / 4), size));
    };
    const auto enough = [&](double quarters) {
      const double more = hits_at(quarters) + 1;
      return more > size ||
             beta.tail(more, size - more, prevalence) <= kLimitRisk * risk;
    };
    return hits_at(
        first_whole(0, 256, enough, 4 * std::log2(size * prevalence) + 1));
  }
};

// The zone's two rates are on or above `line`, which starts below 1 and ends
// above 0.
struct TwoRatesClaim {
  Line line;
  double risk;
  Beta beta;

  // The line must pass below each corner of a confidence region for the two
  // rates. The corners lie on a quarter circle of standard errors, as small as
  // keeps to the risk.
  [[nodiscard]] auto alone(Point total) const {
    std::array<Point, 6> risks{};
    const auto keeps = [&](double hundredths) {
      double covered = 0;
      for (std::size_t i = 0; i < risks.size(); ++i) {
        const double angle = (static_cast<double>(i) + 0.5) * kRightAngle /
                             static_cast<double>(risks.size());
        risks[i] = {normal_tail(hundredths / 100 * std::cos(angle)),
                    normal_tail(hundredths / 100 * std::sin(angle))};
        covered +=
            (1 - risks[i].tp) * ((i > 0 ? risks[i - 1].fp : 1) - risks[i].fp);
      }
      return 1 - covered <= risk;
    };
    const bool found = keeps(first_whole(0, 1000, keeps, 200));
    return [*this, total, risks, found](Point point) {
      const auto clears = [&](Point corner) {
        return beta.lower_limit(point.tp, total.tp - point.tp, corner.tp) >=
               line.tpr(1 - beta.lower_limit(total.fp - point.fp, point.fp,
                                             corner.fp));
      };
      return found && std::all_of(risks.begin(), risks.end(), clears);
    };
  }

  // A walk that earns nothing keeps to the staircase.
  [[nodiscard]] Runs runs(const Tally& tally, bool /*binned*/, Cut head) const {
    const Staircase staircase(BorderlineCurve(line, tally.total(), beta), risk);
    const auto nothing = [](Point) { return 0.0; };
    return walk(tally, staircase, nothing, nothing, head);
  }

  [[nodiscard]] double deviate(Point point, Point total) const {
    return BorderlineCurve(line, total, beta).deviate(point);
  }
  [[nodiscard]] double news(Point total) const {
    return total_news(wide_steps(BorderlineCurve(line, total, beta), 0));
  }
  [[nodiscard]] Influence influence(Point point, Point total) const {
    const Point rate{point.tp / total.tp, point.fp / total.fp};
    const Point unit{1 / total.tp, -line.slope / total.fp};
    return {rate.tp - line.tpr(rate.fp),
            {(1 - rate.tp) * unit.tp, (1 - rate.fp) * unit.fp},
            {-rate.tp * unit.tp, -rate.fp * unit.fp}};
  }
  // Centred on the line, which leaves the negatives' parts no mean.
  [[nodiscard]] Influence excess(Point point, Point total) const {
    Influence parts = influence(point, total);
    parts.inside.tp += parts.margin / total.tp;
    parts.outside.tp += parts.margin / total.tp;
    return parts;
  }
  [[nodiscard]] double first_start() const { return -8 * std::log(risk); }
};

}  // namespace isoroc

#endif
