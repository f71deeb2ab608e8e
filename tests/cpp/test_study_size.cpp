#include <isoroc/population.h>
#include <isoroc/study_size.h>
#include <isoroc/validation_size.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <cstdint>

#include "binomial.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

// Each of `size` scores has one case, which is positive by a logistic curve.
OwnedTally logistic_population(int size) {
  OwnedTally tally{{}, {}, false};
  for (int i = 0; i < size; ++i) {
    const double score = normal_deviate((i + 0.5) / size);
    const double chance = 1 / (1 + std::exp(1 - 2 * score));
    tally.pos.add(score, chance);
    tally.neg.add(score, 1 - chance);
  }
  return tally;
}

}  // namespace

TEST_CASE("levels keep every case, and smoothing keeps a logistic curve") {
  const OwnedTally population = logistic_population(5000);
  const Levels levels = levels_of(population.view());
  CHECK(levels.size() <= 1000);
  const Point total = tally_of(levels).view().total();
  CHECK(total.tp == Approx(population.view().total().tp));
  CHECK(total.fp == Approx(population.view().total().fp));
  for (const Level& level : smoothed(levels, 100)) {
    const double chance = level.weight.tp / (level.weight.tp + level.weight.fp);
    const double truth = 1 / (1 + std::exp(1 - 2 * level.place));
    if (std::abs(level.place) < 3) {
      CHECK(chance == Approx(truth).margin(0.01));
    } else {
      // Among the last few cases, the unseen half case pulls towards a half.
      CHECK(std::abs(chance - 0.5) < std::abs(truth - 0.5));
    }
  }
}

TEST_CASE("a drawn sample has its sizes, and binomial counts above a score") {
  const OwnedTally owned = logistic_population(50);
  const Tally population = owned.view();
  const double share =
      population.point(population.at_least(1)).tp / population.total().tp;
  constexpr int kDraws = 2000;
  double sum = 0;
  double squares = 0;
  for (std::uint64_t stream = 0; stream < kDraws; ++stream) {
    Random random(1, stream);
    const OwnedTally drawn = draw_cases(population, {300, 20}, random);
    const Tally sample = drawn.view();
    REQUIRE(sample.total().tp == 300);
    REQUIRE(sample.total().fp == 20);
    const double excess = sample.point(sample.at_least(1)).tp - 300 * share;
    sum += excess;
    squares += excess * excess;
  }
  CHECK(sum / kDraws == Approx(0).margin(0.7));
  CHECK(squares / kDraws == Approx(300 * share * (1 - share)).epsilon(0.12));
}

TEST_CASE("the least size has two digits, from any guess") {
  for (const double guess : {10.0, 1234.0, 1e9}) {
    CHECK(least_size([](double size) { return size >= 1234; }, guess) == 1300);
    CHECK(std::isinf(least_size([](double) { return false; }, guess)));
  }
}

TEST_CASE("a flawless rule is validated by the rule of no errors") {
  // The least n with 0.9^n <= 0.025.
  const ValidationSize found =
      validation_size({{1, 0.9, kNaN, 1, 0.025}}, 0.8, kSeriesBeta, Workers());
  CHECK(found.n == 36);
  CHECK(found.power == Approx(1));
}
