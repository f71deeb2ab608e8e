// The size of a study that certifies a rule worth having. Studies are drawn
// from an assumed population, or from one like a pilot, and the real solver
// designs each one's rule. All sizes are estimates.
#ifndef ISOROC_STUDY_SIZE_H
#define ISOROC_STUDY_SIZE_H

#include <isoroc/cluster.h>
#include <isoroc/population.h>
#include <isoroc/random.h>
#include <isoroc/rough_size.h>
#include <isoroc/solver.h>
#include <isoroc/workers.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace isoroc {

// A rule is worth having if it gives each answer that has targets, and leaves
// little of the population unanswered: at most `most`, or else so little that
// it answers `of_best` of what the population's own best rule does.
struct Worth {
  std::optional<double> most;
  double of_best;
  Point cohort;  // The share of each class in the population.

  [[nodiscard]] double cap(double best) const {
    return most.value_or(1 - of_best * (1 - best));
  }
};

struct StudySize {
  Pair<Sizes> sizes{};       // `upper` is for the positive zone's targets.
  double cohort = kNaN;      // The size, for the population's mix of classes.
  double best = kNaN;        // The abstention of the population's best rule,
  double cap = kNaN;         // the most that is planned for,
  double abstention = kNaN;  // and the median at that size.
};

// Where a pilot cannot tell, a study can look at its data at each of these
// sizes, with an equal part of the risk for each.
inline std::vector<double> planned_looks(double first) {
  std::vector<double> sizes(8);
  for (double& size : sizes)
    size = two_digits(std::exchange(first, 1.5 * first));
  return sizes;
}

// A sample of whole clusters, in which one that is drawn twice counts as two.
struct DrawnClusters {
  OwnedTally rows{{}, {}, false};
  std::vector<std::size_t> pos;
  std::vector<std::size_t> neg;
};

inline DrawnClusters draw_clusters(const Tally& tally, const Clusters& clusters,
                                   double size, Random& random) {
  // The copies of a cluster are numbered from its entry to the next one.
  std::vector<std::size_t> first(clusters.count + 1);
  const auto count = static_cast<double>(clusters.count);
  for (auto left = static_cast<std::size_t>(size); left > 0; --left) {
    ++first[1 + static_cast<std::size_t>(random.uniform() * count)];
  }
  for (std::size_t i = 1; i < first.size(); ++i) first[i] += first[i - 1];
  const auto copy = [&first](const Ranking& rows, const Membership& members,
                             OwnedRanking& into,
                             std::vector<std::size_t>& ids) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const double weight =
          rows.weight_of_first(row + 1) - rows.weight_of_first(row);
      const std::size_t end = weight > 0 ? first[members[row] + 1] : 0;
      for (std::size_t id = first[members[row]]; id < end; ++id) {
        into.add(rows.score(row), weight);
        ids.push_back(id);
      }
    }
  };
  DrawnClusters drawn;
  copy(tally.pos(), clusters.pos, drawn.rows.pos, drawn.pos);
  copy(tally.neg(), clusters.neg, drawn.rows.neg, drawn.neg);
  return drawn;
}

class StudyPlanner {
 public:
  // `rows` is the problem's tally, but with clusters that of their rows. Unless
  // it is a `pilot`, it is the population itself.
  StudyPlanner(Study study, const Tally& rows, Worth worth, bool pilot,
               const Beta& beta, const Workers& workers)
      : study_(std::move(study)),
        rows_(rows),
        worth_(worth),
        pilot_(pilot),
        beta_(beta),
        workers_(workers) {
    // The bins of an assumed curve are not those of the study.
    if (!pilot) study_.problem.conditions.binned = false;
  }

  // A side that has no size for any zone is left out of the plan, unless the
  // abstention has a stated limit.
  StudySize plan() {
    StudySize found;
    Sizes least{0, 0, 0};
    for (const bool negative : {false, true}) {
      if (study_.side(negative).empty()) continue;
      const Sizes zone = zone_sizes(study_, negative, pilot_, beta_);
      (negative ? found.sizes.lower : found.sizes.upper) = zone;
      if (std::isfinite(zone.n)) {
        least = {std::max(least.n, zone.n), 0, std::max(least.high, zone.high)};
      } else if (worth_.most) {
        found.sizes = {zone, zone};
        return found;
      } else {
        (negative ? study_.problem.neg : study_.problem.pos)[0].clear();
      }
    }
    if (least.n == 0) return found;
    const Sizes sizes = whole_rule(least, found);
    if (!study_.side(false).empty()) found.sizes.upper = sizes;
    if (!study_.side(true).empty()) found.sizes.lower = sizes;
    return found;
  }

 private:
  // Fixed, so that the same request gives the same size.
  static constexpr std::uint64_t kSeed = 2;
  static constexpr std::size_t kResamples = 60;
  // A study's number of positives is one of this many quantiles, so that the
  // solver can reuse its staircases.
  static constexpr std::size_t kMixes = 20;
  // Clusters are simulated row by row.
  static constexpr double kMostRows = 2e6;
  // What an abstention is where a rule lacks an answer.
  static constexpr double kLacking = 2;

  [[nodiscard]] const std::optional<Clusters>& clusters() const {
    return study_.problem.conditions.clusters;
  }
  [[nodiscard]] double rows_per_cluster() const {
    const Point clusters = study_.problem.tally.total();
    return (rows_.total().tp + rows_.total().fp) / (clusters.tp + clusters.fp);
  }

  // Where studies are drawn from, and what makes one a success.
  struct Setting {
    Tally population;
    Point mix;
    bool matched;    // A study has just the mix, and not by chance.
    bool clustered;  // It is of the pilot's clusters, which are the population.
    double best;     // The abstention of the population's best rule.
  };

  [[nodiscard]] Setting setting_for(const Tally& population) const {
    return {population, study_.mix,
            pilot_ && !study_.problem.conditions.as_sampled, false,
            best_abstention(population)};
  }

  // `least` is what some zone would take, with the pilot's luck allowed for.
  Sizes whole_rule(Sizes least, StudySize& found) const {
    const Levels levels = levels_of(study_.problem.tally);
    const OwnedTally population = population_from(levels, levels);
    const Setting smooth = setting_for(population.view());
    Setting own = smooth;
    if (clusters()) {
      own = {rows_, smooth.mix, smooth.matched, true,
             abstention_of(uncertified(study_.problem), rows_)};
    }
    found.best = own.best;
    found.cap = worth_.cap(own.best);

    // The rough sizes have the same room below the cap as the simulated one.
    Worth rough = worth_;
    if (rough.most) *rough.most += smooth.best - own.best;
    const double guess = rough_size(smooth.population, rough);
    const Sizes spread =
        pilot_ ? resampled_sizes(levels, rough) : Sizes{guess, guess, guess};
    if (!std::isfinite(spread.n)) return spread;
    const Sizes unknown = pilot_ ? Sizes{kNaN, spread.low, kInfinity} : kNoSize;
    if (std::isinf(guess)) return unknown;

    double simulated = simulated_size(own, guess);
    if (clusters() && !worth_.most) {
      // Clusters cannot be smoothed. So they give only the gain from their
      // further rows, against single cases from the same rugged curve.
      const OwnedTally rugged = tally_of(levels);
      simulated *= simulated_size(smooth, guess) /
                   simulated_size(setting_for(rugged.view()), guess);
    }
    if (!std::isfinite(simulated) || simulated == 0) return unknown;
    if (!pilot_) least = {0, 0, 0};
    const double scale = simulated / guess;
    const double n = std::max(two_digits(scale * spread.n), least.n);
    found.abstention = median_abstention(own, n);
    found.cohort = own.matched
                       ? two_digits(n / simulated * cohort_size(own, simulated))
                       : n;
    return {n, std::min(two_digits(scale * spread.low), n),
            std::max({two_digits(scale * spread.high), n, least.high})};
  }

  [[nodiscard]] OwnedTally population_from(const Levels& levels,
                                           const Levels& seen) const {
    const Point total = study_.problem.tally.total();
    const double rarer = std::min(total.tp, total.fp);
    if (!pilot_) return tally_of(levels);
    return tally_of(untied(rarer > 0 ? smoothed(levels, rarer) : levels, seen));
  }

  [[nodiscard]] static Problem on_cases(Problem problem, const Tally& tally) {
    problem.tally = tally;
    problem.hull = hull_of(tally);
    problem.conditions = problem.conditions.with_total(tally.total());
    problem.conditions.clusters.reset();
    problem.clustered.reset();
    return problem;
  }

  [[nodiscard]] static Problem uncertified(Problem problem) {
    problem.risk.reset();
    return problem;
  }

  [[nodiscard]] double best_abstention(const Tally& population) const {
    const Problem problem = on_cases(study_.at_size(kInfinity), population);
    return abstention_of(uncertified(problem), population);
  }

  // Of the problem's rule, in the population.
  [[nodiscard]] double abstention_of(const Problem& problem,
                                     const Tally& population) const {
    const Workers serial;
    const Outcome outcome =
        outcome_of(Solver(problem, beta_, serial).rules()[0], population);
    const Point total = population.total();
    const auto share = [&](Point zone) {
      const auto part = [](double some, double all) {
        return all > 0 ? some / all : 0;
      };
      return worth_.cohort.tp * part(zone.tp, total.tp) +
             worth_.cohort.fp * part(zone.fp, total.fp);
    };
    const bool lacks =
        (!study_.side(false).empty() && share(outcome.called_pos) <= 0) ||
        (!study_.side(true).empty() && share(outcome.called_neg) <= 0);
    return lacks ? kLacking : share(outcome.abstained);
  }

  [[nodiscard]] double rough_size(const Tally& population,
                                  const Worth& worth) const {
    const double best = best_abstention(population);
    const double cap = worth.cap(best);
    if (best > std::min(cap, 1.0)) return kInfinity;
    Study study = study_;
    study.problem = on_cases(study.problem, population);
    return least_size(
        [&](double size) {
          return abstention_of(study.expected(size, 0.5, std::nullopt),
                               population) <= cap;
        },
        1000);
  }

  // From the rough sizes for the populations that the pilot leaves open.
  [[nodiscard]] Sizes resampled_sizes(const Levels& levels,
                                      const Worth& worth) const {
    const Tally& pilot = study_.problem.tally;
    const OwnedTally pooled = tally_of(levels);
    std::vector<double> sizes;
    for (std::size_t i = 0; i < kResamples; ++i) {
      workers_.poll();
      Random random(kSeed + 1, i);
      const OwnedTally drawn =
          clusters()
              ? draw_clusters(pilot, *clusters(),
                              static_cast<double>(clusters()->count), random)
                    .rows
              : draw_cases(pooled.view(), resampled_total(random), random);
      const OwnedTally other =
          population_from(refilled(levels, drawn.view()), levels);
      sizes.push_back(rough_size(other.view(), worth));
    }
    std::sort(sizes.begin(), sizes.end());
    const Point total = pilot.total();
    if (std::isinf(sizes[0]) && std::min(total.tp, total.fp) >= 20)
      return kNoSize;
    const double low = sizes[kResamples / 10];
    const double n = assured_size(sizes);
    if (std::isinf(n) || n > 4 * sizes[kResamples / 2]) {
      return {kNaN, std::isinf(low) ? kNaN : low, kInfinity};
    }
    return {n, low, sizes[kResamples - 1 - kResamples / 10]};
  }

  [[nodiscard]] Point resampled_total(Random& random) const {
    const Point total = study_.problem.tally.total();
    const double size = total.tp + total.fp;
    if (!study_.problem.conditions.as_sampled) return total;
    const double positives = random.binomial(size, total.tp / size);
    return {positives, size - positives};
  }

  // The size whose power, averaged over populations that need these `sizes`, is
  // the study's. A margin grows as the root of the size, and a certificate
  // takes about this many standard errors of it.
  [[nodiscard]] double assured_size(const std::vector<double>& sizes) const {
    constexpr double kNeeded = 2.5;
    const double margin = kNeeded + normal_deviate(1 - study_.power);
    return least_size(
        [&](double size) {
          double sum = 0;
          for (const double own : sizes) {
            sum += normal_tail(kNeeded - margin * std::sqrt(size / own));
          }
          return sum >= study_.power * static_cast<double>(sizes.size());
        },
        1000);
  }

  // The abstention of one study's rule.
  [[nodiscard]] double simulate(const Setting& setting, double size,
                                std::size_t index) const {
    workers_.poll();
    Random random(kSeed, index);
    const Problem sized = study_.at_size(size);
    const Point mix = setting.mix;
    const auto lacks_class = [mix](Point total) {
      return total.tp * total.fp <= 0 && mix.tp * mix.fp > 0;
    };
    if (setting.clustered) {
      DrawnClusters drawn =
          draw_clusters(sized.tally, *sized.conditions.clusters, size, random);
      const Tally tally = drawn.rows.view();
      if (lacks_class(tally.total())) return kLacking;
      Problem problem = on_cases(sized, tally);
      problem.count_clusters(
          {tally, std::move(drawn.pos), std::move(drawn.neg)});
      return abstention_of(problem, setting.population);
    }
    // Stepping by 7 spreads the first few studies over all the quantiles.
    const double rank =
        (static_cast<double>(7 * index % kMixes) + 0.5) / kMixes;
    const auto is_enough = [&](double count) {
      return beta_.tail(count + 1, size - count - 1, mix.tp) <= rank;
    };
    const double positives =
        setting.matched ? std::round(size * mix.tp)
                        : first_whole(0, size, is_enough, size * mix.tp);
    const Point cases{positives, size - positives};
    if (lacks_class(cases)) return kLacking;
    const OwnedTally drawn = draw_cases(setting.population, cases, random);
    return abstention_of(on_cases(sized, drawn.view()), setting.population);
  }

  // A pilot's own error is far larger than that of fewer studies.
  [[nodiscard]] std::size_t studies(const Setting& setting, double size) const {
    if (!setting.clustered) return pilot_ ? 300 : 1000;
    return static_cast<std::size_t>(
        std::clamp(3e6 / (size * rows_per_cluster()), 40.0, 300.0));
  }

  [[nodiscard]] double largest(const Setting& setting) const {
    return setting.clustered ? std::floor(kMostRows / rows_per_cluster())
                             : 1e12;
  }

  // It stops early once the studies are three standard errors off.
  [[nodiscard]] bool has_power(const Setting& setting, double size) const {
    const double cap = worth_.cap(setting.best) + kTolerance;
    const double power = study_.power;
    double excess = 0;
    for (std::size_t done = 1; done <= studies(setting, size); ++done) {
      excess += (simulate(setting, size, done - 1) <= cap ? 1 : 0) - power;
      const double variance = static_cast<double>(done) * power * (1 - power);
      if (done % kMixes == 0 && excess * excess > 9 * variance) break;
    }
    return excess >= -kTolerance;
  }

  [[nodiscard]] double simulated_size(const Setting& setting,
                                      double guess) const {
    if (setting.best >= kLacking) return kInfinity;
    // Several steps of the search can round to one size.
    std::map<double, bool> known;
    const auto is_enough = [&](double size) {
      if (known.count(size) == 0) known[size] = has_power(setting, size);
      return known[size];
    };
    return least_size(is_enough, guess, largest(setting));
  }

  // Clusters cannot be drawn by class, so theirs has enough of both.
  [[nodiscard]] double cohort_size(Setting setting, double matched) const {
    const double enough = matched * std::max(setting.mix.tp / worth_.cohort.tp,
                                             setting.mix.fp / worth_.cohort.fp);
    setting.mix = worth_.cohort;
    setting.matched = false;
    return setting.clustered ? enough : simulated_size(setting, enough);
  }

  [[nodiscard]] double median_abstention(const Setting& setting,
                                         double size) const {
    size = std::min(size, largest(setting));
    std::vector<double> found(studies(setting, size) / 2);
    for (std::size_t i = 0; i < found.size(); ++i) {
      found[i] = std::min(simulate(setting, size, i), 1.0);
    }
    std::sort(found.begin(), found.end());
    return found[found.size() / 2];
  }

  Study study_;
  Tally rows_;
  Worth worth_;
  bool pilot_;
  Beta beta_;
  const Workers& workers_;
};

}  // namespace isoroc

#endif
