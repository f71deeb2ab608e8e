#include <isoroc/coverage.h>

#include <catch2/catch.hpp>
#include <cmath>
#include <vector>

#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

TEST_CASE("the area is the mean risk when 1, 2, ... cases are answered") {
  Engine engine(1);
  for (int round = 0; round < 50; ++round) {
    ScoredCases sample = random_sample(engine, 300, round % 2 == 0);
    const Tally tally = sample.tally();
    double sum = 0;
    double answered = 0;
    Point before{0, 0};
    for (const Cut cut : every_cut(tally)) {
      const Point tie = tally.point(cut) - before;
      const double size = tie.tp + tie.fp;
      for (int taken = 1; taken <= size; ++taken) {
        sum += (before.fp + tie.fp * taken / size) / (answered + taken);
      }
      answered += size;
      before = tally.point(cut);
    }
    REQUIRE(risk_area(tally, true) == Approx(sum / answered).epsilon(1e-12));
  }
}

TEST_CASE("with other weights, the area is the integral of the risk") {
  // Right up to a coverage of 1/4, so the risk at c is then 1 - 1 / (4 c).
  ScoredCases sample;
  sample.scores = {2, 1};
  sample.is_positive = {1, 0};
  sample.weights = {0.1, 0.3};
  REQUIRE(risk_area(sample.tally(), false) == Approx(0.75 - std::log(4.0) / 4));
}
