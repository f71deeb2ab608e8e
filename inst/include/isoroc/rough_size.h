// Sizes by the normal approximation of plan.h, in milliseconds. They count the
// units of a problem's tally: its cases, or its clusters.
#ifndef ISOROC_ROUGH_SIZE_H
#define ISOROC_ROUGH_SIZE_H

#include <isoroc/beta.h>
#include <isoroc/exact.h>
#include <isoroc/plan.h>
#include <isoroc/population.h>
#include <isoroc/solver.h>
#include <isoroc/workers.h>

#include <algorithm>
#include <cmath>
#include <optional>

namespace isoroc {

// What is planned, beside the problem that the study will have to solve.
struct Study {
  Problem problem;
  Point mix;     // The share of each class in it.
  double power;  // The chance with which it should succeed.
  // An m-estimate's m for each zone, if it stays the same at any size; else 0.
  Point fixed_m{0, 0};

  [[nodiscard]] const Requirements& side(bool negative) const {
    return (negative ? problem.neg : problem.pos)[0];
  }

  [[nodiscard]] Problem at_size(double size) const {
    Problem sized = problem;
    const auto resize = [size](Requirements& side, double m) {
      for (Requirement& one : side) {
        if (one.kind == MetricKind::kMEstimate && m > 0)
          one.parameter = m / size;
      }
    };
    resize(sized.pos[0], fixed_m.tp);
    resize(sized.neg[0], fixed_m.fp);
    return sized;
  }

  // The problem as it is likely to turn out at that size.
  [[nodiscard]] Problem expected(double size, double spare,
                                 std::optional<double> luck) const {
    Problem sized = at_size(size);
    const Point total = problem.tally.total();
    const auto scale = [&](double share, double own) {
      return own > 0 ? size * share / own : size / (total.tp + total.fp);
    };
    sized.outlook = {
        {scale(mix.tp, total.tp), scale(mix.fp, total.fp)}, spare, luck};
    return sized;
  }
};

inline double two_digits(double size) {
  if (!std::isfinite(size) || size <= 0) return size;
  const double unit =
      std::pow(10, std::max(std::floor(std::log10(size)) - 1, 0.0));
  return std::round(size / unit) * unit;
}

// A size from 10 on that is `enough`, where one that is 2% smaller is not; or
// infinity if `most` is too few. The search starts at a `guess`.
template <typename Enough>
double least_size(const Enough& enough, double guess, double most = 1e12) {
  constexpr double kSteps = 100;  // To a tenfold size.
  const auto size_at = [](double step) {
    return two_digits(std::pow(10, step / kSteps));
  };
  const double end = std::floor(kSteps * std::log10(most)) + 1;
  const double step = first_whole(
      kSteps, end, [&](double tried) { return enough(size_at(tried)); },
      kSteps * std::log10(guess), kSteps / 6);
  return step < end ? size_at(step) : kInfinity;
}

// A size and its plausible range. `n` is NaN where a pilot cannot tell, and
// infinite where no size will do.
struct Sizes {
  double n;
  double low;
  double high;
};
inline constexpr Sizes kNoSize{kInfinity, kInfinity, kInfinity};

// Whether a side's targets are certified for some zone, by a problem that has
// an outlook. A zone that is very small says too little.
inline bool has_zone(const Problem& problem, bool negative, const Beta& beta) {
  const Requirements& side = (negative ? problem.neg : problem.pos)[0];
  const Tally view = negative ? problem.tally.mirrored() : problem.tally;
  const Outlook outlook =
      negative ? problem.outlook->mirrored() : *problem.outlook;
  const double own = view.total().tp;
  double least = outlook.luck ? std::min(own, std::clamp(own / 50, 5.0, 20.0))
                              : own / 1000;
  if (side.size() == 1 && side[0].kind == MetricKind::kSpecificity) {
    // Without ties at the top, a bound on one rate that allows an error answers
    // some case, whatever the scores are worth.
    const Cut first = view.after(Tally::top());
    const double others = std::floor(outlook.scaled(view.total()).fp);
    if (outlook.luck && first.rank() == 1 &&
        view.point(first).tp + view.point(first).fp <= 1 &&
        beta.tail(others - 1, 1, side[0].value) <= problem.risk_share()) {
      return true;
    }
    least = 0;
  }
  const Workers serial;
  const Solver solver(problem, beta, serial);
  const Runs runs = solver.on_grid(solver.allowed(side, negative), negative);
  return !runs.empty() && view.point(runs.back().last).tp >= least;
}

// The size at which a side's targets are certified for some zone. The best zone
// of a `pilot` is partly luck, so it is taken to be some standard errors worse
// or better than it looks. Those numbers are from simulation.
inline Sizes zone_sizes(const Study& study, bool negative, bool pilot,
                        const Beta& beta) {
  const double spare = normal_deviate(1 - study.power);
  const auto size_for = [&](std::optional<double> luck) {
    return least_size(
        [&](double size) {
          return has_zone(study.expected(size, spare, luck), negative, beta);
        },
        1000);
  };
  const Requirements& side = study.side(negative);
  if (std::any_of(side.begin(), side.end(), [](const Requirement& one) {
        return one.value == 1 && one.kind != MetricKind::kLikelihoodRatio;
      })) {
    return kNoSize;
  }
  if (!pilot) {
    const double n = size_for(std::nullopt);
    return {n, n, n};
  }
  const double n = size_for(1.1);
  const double low = size_for(-0.8);
  if (std::isfinite(n) && n <= 100 * low) return {n, low, size_for(1.8)};
  // A small pilot does not show the small zones, where a target may yet be met.
  const Point total = study.problem.tally.total();
  if ((negative ? total.fp : total.tp) >= 250 && std::isinf(size_for(-2.6))) {
    return kNoSize;
  }
  return {kNaN, std::isfinite(low) ? low : kNaN, kInfinity};
}

}  // namespace isoroc

#endif
