#include <isoroc/cascade_split.h>
#include <isoroc/smoothed_cases.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <set>
#include <vector>

using namespace isoroc;

namespace {

// Every other case is positive. Its two normal scores, which have a correlation
// of a half, are higher by 1.5 and 2.5.
struct NormalStages {
  std::vector<double> first, last, weights;
  std::vector<std::uint8_t> is_positive;

  NormalStages(std::uint64_t seed, std::size_t size) {
    Random random(seed, 0);
    for (std::size_t i = 0; i < size; ++i) {
      const double shared = random.normal();
      const double ill = i % 2 == 0 ? 1 : 0;
      is_positive.push_back(i % 2 == 0 ? 1 : 0);
      first.push_back((shared + random.normal()) / std::sqrt(2) + 1.5 * ill);
      last.push_back((shared + random.normal()) / std::sqrt(2) + 2.5 * ill);
      weights.push_back(1);
    }
  }

  [[nodiscard]] StagedCases staged() const {
    return {{{first.data(), 1}, {last.data(), 5}},
            is_positive.data(),
            weights.data(),
            first.size()};
  }

  // Two precisions of 0.9.
  [[nodiscard]] Cascade cascade() const {
    const auto size = static_cast<double>(first.size());
    const Point share{1 / size, 1 / size};
    const Ledger ledger{{{size / 2, size / 2}, share}, share};
    const std::vector<Target> target{{precision(ledger.skew), 0.9}};
    return {RankedCases(staged()), ledger, target, target, 25};
  }
};

// The weight of the cases at which counts(is positive, first score, last one).
template <typename Counts>
double weight_where(const StagedCases& cases, const Counts& counts) {
  double weight = 0;
  for (std::size_t row = 0; row < cases.size; ++row) {
    if (counts(cases.is_positive[row] != 0, cases.stages[0].scores[row],
               cases.stages[1].scores[row])) {
      weight += cases.weight(row);
    }
  }
  return weight;
}

std::vector<double> scores_of(const StagedCases& cases, std::size_t stage) {
  const double* scores = cases.stages[stage].scores;
  return {scores, scores + cases.size};
}

}  // namespace

TEST_CASE("smoothing keeps each class's weight, and invents no score") {
  for (const std::size_t size : {1U, 2U, 7U, 300U, 5000U}) {
    NormalStages cases(size, size);
    cases.first[0] = kInfinity;
    for (std::size_t i = 1; i < size; ++i) {
      cases.weights[i] = static_cast<double>(i % 3);
    }
    const SmoothedCases smoothed(cases.staged(), 1);
    for (const bool own : {false, true}) {
      const auto in_class = [own](bool ill, double, double) {
        return ill == own;
      };
      REQUIRE(weight_where(smoothed.view(), in_class) ==
              Approx(weight_where(cases.staged(), in_class)));
    }
    const std::set<double> known(cases.first.begin(), cases.first.end());
    const std::vector<double> scores = scores_of(smoothed.view(), 0);
    REQUIRE(std::all_of(scores.begin(), scores.end(),
                        [&](double x) { return known.count(x) == 1; }));
  }
}

TEST_CASE("smoothing heeds neither the rows' order nor the scores' scale") {
  const NormalStages cases(1, 200);
  NormalStages other = cases;
  std::reverse(other.first.begin(), other.first.end());
  std::reverse(other.last.begin(), other.last.end());
  std::reverse(other.is_positive.begin(), other.is_positive.end());
  for (double& score : other.first) score = std::exp(score);
  const SmoothedCases own(cases.staged(), 1);
  const SmoothedCases turned(other.staged(), 1);
  std::vector<double> expected = scores_of(own.view(), 0);
  for (double& score : expected) score = std::exp(score);
  REQUIRE(scores_of(turned.view(), 0) == expected);
  REQUIRE(scores_of(turned.view(), 1) == scores_of(own.view(), 1));
}

TEST_CASE("smoothed cases tell a tail better, and many stay as they are") {
  const double truth = normal_tail(1.8);
  const auto error_in = [truth](const StagedCases& cases, double size) {
    const auto missed = [](bool ill, double first, double) {
      return ill && first < 1.5 - 1.8;
    };
    return weight_where(cases, missed) / (size / 2) - truth;
  };
  double raw = 0;
  double smooth = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    const NormalStages cases(seed, 200);
    raw += std::pow(error_in(cases.staged(), 200), 2);
    smooth +=
        std::pow(error_in(SmoothedCases(cases.staged(), 1).view(), 200), 2);
  }
  REQUIRE(smooth < 0.8 * raw);

  const NormalStages many(1, 40000);
  REQUIRE(error_in(SmoothedCases(many.staged(), 1).view(), 40000) ==
          Approx(error_in(many.staged(), 40000)).margin(truth / 30));
}

TEST_CASE("smoothing leaves a score with two levels much as it is") {
  NormalStages cases(2, 300);
  for (double& score : cases.first) score = score > 2 ? 1 : 0;
  const auto is_hit = [](bool ill, double first, double) {
    return ill && first == 1;
  };
  REQUIRE(weight_where(SmoothedCases(cases.staged(), 1).view(), is_hit) ==
          Approx(weight_where(cases.staged(), is_hit)).epsilon(0.15));
}

TEST_CASE("narrowed gates are the widest that stop their share of the cases") {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const NormalStages cases(seed, 200);
    const Cascade cascade = cases.cascade();
    const Workers workers;
    GateSearch search(cascade, workers);
    const Gate best = search.best()[0];
    const auto stopped = [&](Gate gate) {
      return weight_where(cases.staged(), [gate](bool, double first, double) {
        return !gate.passes(first);
      });
    };
    for (const double share : {0.0, 0.3, 0.6, 1.0}) {
      const Gate gate = search.narrowed(share)[0];
      REQUIRE(stopped({gate.low, kNaN}) ==
              std::floor(share * stopped({best.low, kNaN})));
      REQUIRE(stopped({kNaN, gate.high}) ==
              std::floor(share * stopped({kNaN, best.high})));
    }
    REQUIRE(are_same(search.narrowed(0), {Gate{}}));
  }
}

TEST_CASE("the attempts differ, and share exactly the whole risk") {
  std::set<std::size_t> counts;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    const std::size_t size = seed == 0 ? 6000 : 10 * seed;
    const Attempts attempts =
        attempts_for(NormalStages(seed, size).cascade(), {2, 7, 1}, Workers());
    double risk = 0;
    for (std::size_t i = 0; i < attempts.all.size(); ++i) {
      REQUIRE(attempts.all[i].part > 0);
      risk += attempts.all[i].part;
      if (i == 0) continue;
      REQUIRE_FALSE(are_same(attempts.all[i].gates, attempts.all[i - 1].gates));
    }
    REQUIRE(risk == Approx(1).epsilon(1e-12));
    // A zone may have one error for nine hits.
    REQUIRE(attempts.started == (size / 2 >= 4 * 9));
    if (seed == 0) {
      REQUIRE(attempts.all.size() == 1);
    } else {
      REQUIRE(are_same(attempts.all.back().gates, {Gate{}}));
    }
    counts.insert(attempts.all.size());
  }
  REQUIRE(counts.count(3) == 1);
}

TEST_CASE("lots are binomial, and any change of a mark draws new ones") {
  const std::vector<double> sizes(4000, 1);
  std::vector<double> marks(50, 1);
  const std::vector<double> drawn = draw_by_lot(sizes, 0.5, marks);
  REQUIRE(draw_by_lot(sizes, 0.5, marks) == drawn);
  for (double& mark : marks) {
    mark = -1;
    const std::vector<double> other = draw_by_lot(sizes, 0.5, marks);
    mark = 1;
    double both = 0;
    for (std::size_t i = 0; i < other.size(); ++i) both += other[i] * drawn[i];
    REQUIRE(both == Approx(1000).margin(4 * std::sqrt(750)));
  }
  REQUIRE(draw_by_lot({8e9}, 0.125, marks)[0] == Approx(1e9).epsilon(2e-4));
}
