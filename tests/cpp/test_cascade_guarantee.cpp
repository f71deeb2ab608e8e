#include <isoroc/cascade_guarantee.h>

#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "binomial.h"
#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

constexpr double kShift = 0.3;

// Three independent scores: uniform from 0 to 1, plus kShift for a positive.
// With `levels`, they are rounded down to that many a unit.
struct ThreeStages {
  std::array<std::vector<double>, 3> scores;
  std::vector<std::uint8_t> is_positive;

  ThreeStages(Engine& engine, std::size_t each, double levels) {
    for (std::size_t i = 0; i < 2 * each; ++i) {
      is_positive.push_back(i < each ? 1 : 0);
      for (std::vector<double>& stage : scores) {
        const double score = uniform(engine) + (i < each ? kShift : 0);
        stage.push_back(levels > 0 ? std::floor(score * levels) : score);
      }
    }
  }

  [[nodiscard]] StagedCases cases() const {
    return {
        {{scores[0].data(), 1}, {scores[1].data(), 2}, {scores[2].data(), 4}},
        is_positive.data(),
        nullptr,
        is_positive.size()};
  }
};

double middle(double low, double high) { return (low + high) / 2; }

// The share of the positives that are called negative, if the negative zone is
// as wide as `blocks` allow.
double true_miss_rate(const StagedCases& cases, const RankedGates& found,
                      double blocks, double levels) {
  const Pathway pathway = pathway_of(cases, found.gates);
  const RankedRows rows =
      with_spent_at_ends(cases, pathway, found.spent.data());
  std::vector<double> ranks;
  for (std::size_t i = 0; i < rows.ranks.size(); ++i) {
    if (rows.is_positive[i] == 0) continue;
    ranks.insert(ranks.end(), static_cast<std::size_t>(rows.weights[i]),
                 rows.ranks[i]);
  }
  std::sort(ranks.begin(), ranks.end());
  const double last = ranks[static_cast<std::size_t>(blocks) - 1] - 1;
  const auto stages = stages_at(pathway.places, {kNaN, last}, found.gates);
  const auto below = [&](double score, double tie, double never) {
    if (std::isnan(score)) return never;
    return std::clamp((levels > 0 ? (score + tie) / levels : score) - kShift,
                      0.0, 1.0);
  };
  double reaching = 1;
  double missed = 0;
  for (std::size_t i = 0; i < stages.size(); ++i) {
    missed += reaching * below(stages[i].neg, 1, 0);
    if (!stages[i].passes) break;
    reaching *=
        below(found.gates[i].high, 0, 1) - below(found.gates[i].low, 1, 0);
  }
  return missed;
}

}  // namespace

TEST_CASE("the blocks allowed are those of the binomial bound") {
  for (const double size : {10, 29, 36, 200, 1000}) {
    const Ledger ledger{{{size, 500}, {1, 1}}, {1, 1}};
    const auto [none, blocks] =
        RateClaims{ledger, {1, 0.9}, 0.05}.blocks(2, kSeriesBeta);
    REQUIRE(none == 0);
    REQUIRE(binomial_cdf(blocks - 1, size, 0.1) <= 0.025);
    REQUIRE(binomial_cdf(blocks, size, 0.1) > 0.025);
  }
}

TEST_CASE("the errors of gates by rank are those of Tukey's blocks") {
  constexpr int kSamples = 3000;
  constexpr double kEach = 60;
  constexpr double kBlocks = 9;
  Engine engine(1);
  for (const double levels : {0, 20}) {
    double mean = 0;
    double beyond = 0;
    for (int i = 0; i < kSamples; ++i) {
      const ThreeStages sample(engine, static_cast<std::size_t>(kEach), levels);
      const StagedCases cases = sample.cases();
      const BlockCutter cutter(cases, {1, 1}, 10, middle);
      const RankedGates found =
          cutter.cut({{0.5, 0.5}, {0.5, 0.5}}, {kBlocks, kBlocks});
      const double missed = true_miss_rate(cases, found, kBlocks, levels);
      mean += missed / kSamples;
      beyond += missed > 0.2 ? 1.0 / kSamples : 0;
    }
    // The zone lies within the blocks, and without ties it nearly fills them.
    REQUIRE(mean < kBlocks / (kEach + 1));
    REQUIRE(mean > (kBlocks - (levels > 0 ? 3.5 : 1)) / (kEach + 1));
    REQUIRE(beyond < binomial_cdf(kBlocks - 1, kEach, 0.2));
  }
}

TEST_CASE("a gate by rank depends on the spent cases only") {
  Engine engine(2);
  for (int trial = 0; trial < 200; ++trial) {
    ThreeStages sample(engine, 80, 0);
    const auto cut = [&sample] {
      const StagedCases cases = sample.cases();
      return BlockCutter(cases, {1, 1}, 10, middle)
          .cut({{0.5, 0.5}, {0.5, 0.5}}, {10, 10});
    };
    const RankedGates before = cut();
    for (std::size_t row = 0; row < before.spent.size(); ++row) {
      if (before.spent[row] > 0) continue;
      for (std::vector<double>& stage : sample.scores) {
        stage[row] +=
            (sample.is_positive[row] == 1 ? 1 : -1) * uniform(engine) / 1e7;
      }
    }
    const RankedGates after = cut();
    for (std::size_t stage = 0; stage < 2; ++stage) {
      REQUIRE(after.gates[stage].low == before.gates[stage].low);
      REQUIRE(after.gates[stage].high == before.gates[stage].high);
    }
  }
}

TEST_CASE("with many cases, a useless stage gets no blocks") {
  Engine engine(3);
  ThreeStages sample(engine, 20000, 0);
  for (double& score : sample.scores[0]) score = uniform(engine);
  const StagedCases cases = sample.cases();
  const RankedGates found = ranked_gates(
      BlockCutter(cases, {1, 1}, 100, middle),
      {{{{20000, 20000}, {1, 1}}, {1, 1}}, {0.9, 0.9}, 0.025}, kSeriesBeta);
  REQUIRE(found.plans == 625);
  REQUIRE(std::isnan(found.gates[0].low));
  REQUIRE(std::isnan(found.gates[0].high));
  REQUIRE(found.gates[1].low < found.gates[1].high);
}
