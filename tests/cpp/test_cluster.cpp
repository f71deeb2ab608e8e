#include <isoroc/claim.h>
#include <isoroc/cluster.h>

#include <catch2/catch.hpp>
#include <numeric>

#include "binomial.h"
#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

struct ClusteredSample : ScoredCases {
  std::vector<std::size_t> ids;

  void add(std::size_t id, double score, bool positive) {
    ids.push_back(id);
    scores.push_back(score);
    is_positive.push_back(positive ? 1 : 0);
  }

  ClusteredTally clustered() {
    std::vector<std::size_t> rows(ids.size());
    std::iota(rows.begin(), rows.end(), 0);
    std::stable_sort(rows.begin(), rows.end(),
                     [this](auto a, auto b) { return scores[a] > scores[b]; });
    std::array<std::vector<std::size_t>, 2> by_class;
    for (const auto row : rows) by_class[is_positive[row]].push_back(ids[row]);
    return {tally(), by_class[1], by_class[0]};
  }
};

// A row repeats its cluster's label by the chance `alike`, and its score too.
template <typename Chance>
ClusteredSample draw(Engine& engine, std::size_t clusters, std::size_t most,
                     double alike, const Chance& chance_at) {
  ClusteredSample sample;
  for (std::size_t id = 0; id < clusters; ++id) {
    const double score = uniform(engine);
    const bool positive = uniform(engine) < chance_at(score);
    for (std::size_t rows = 1 + engine() % most; rows > 0; --rows) {
      const double own = uniform(engine);
      uniform(engine) < alike
          ? sample.add(id, score, positive)
          : sample.add(id, own, uniform(engine) < chance_at(own));
    }
  }
  return sample;
}

double rising(double score) { return score; }

template <typename Check>
void for_each_claim(const Check& check) {
  check(ZoneShareClaim{0.7, 0.1, kSeriesBeta});
  check(ErrorRateClaim{0.2, 0.1, kSeriesBeta});
  check(TwoRatesClaim{{0.1, 2}, 0.1, kSeriesBeta});
}

template <typename Claim>
Runs runs_of(const ClusteredTally& clustered, const Claim& claim) {
  const Clusters clusters = clustered.clusters();
  return clustered_runs(clustered.tally(), clusters, claim,
                        claim.runs(clusters.one_row, false, Tally::top()));
}

double lowest_score(const Tally& tally, const Runs& runs) {
  return runs.empty() ? 1 : tally.score_above(runs.back().last);
}

}  // namespace

TEST_CASE("copies of a row certify what the one row does") {
  Engine engine(1);
  int certified = 0;
  for (int trial = 0; trial < 20; ++trial) {
    ClusteredSample copies = draw(engine, 200, 7, 1, rising);
    ClusteredSample single;
    for (std::size_t row = 0; row < copies.ids.size(); ++row) {
      if (row > 0 && copies.ids[row] == copies.ids[row - 1]) continue;
      single.add(copies.ids[row], copies.scores[row], copies.is_positive[row]);
    }
    const ClusteredTally clustered = copies.clustered();
    const Tally tally = clustered.tally();
    const Tally rows = single.tally();
    for_each_claim([&](const auto& claim) {
      const Runs runs = runs_of(clustered, claim);
      REQUIRE(lowest_score(tally, runs) ==
              lowest_score(rows, claim.runs(rows, false, Tally::top())));
      certified += !runs.empty();
    });
  }
  REQUIRE(certified > 40);
}

TEST_CASE("the ratio of variances is that of the clusters' own sums") {
  Engine engine(2);
  ClusteredSample sample = draw(engine, 40, 6, 0.5, rising);
  const ClusteredTally clustered = sample.clustered();
  // The negative zone, to try the mirror too.
  const Tally tally = clustered.tally().mirrored();
  const Clusters clusters = clustered.clusters().mirrored();
  const Cut cut = tally.at_least(-0.3);
  ClusterMoments moments(tally, clusters);
  for_each_row(tally, clusters.pos, clusters.neg, {Tally::top(), cut},
               [&](std::size_t id, Point row) { moments.enter(id, row); });
  const Point point = tally.point(cut);
  for_each_claim([&](const auto& claim) {
    const Influence influence = claim.influence(point, tally.total());
    std::vector<double> means(40);
    double apart = 0;
    double lowest = 0;
    for (std::size_t row = 0; row < sample.ids.size(); ++row) {
      const auto size = static_cast<double>(
          std::count(sample.ids.begin(), sample.ids.end(), sample.ids[row]));
      const Point parts =
          sample.scores[row] <= 0.3 ? influence.inside : influence.outside;
      const double part = sample.is_positive[row] != 0 ? parts.fp : parts.tp;
      means[sample.ids[row]] += part / size;
      apart += part * part / size;
      lowest = std::min(lowest, part);
    }
    REQUIRE(std::accumulate(means.begin(), means.end(), 0.0) ==
            Approx(0).margin(1e-12));
    const double together =
        std::inner_product(means.begin(), means.end(), means.begin(), 0.0);
    const double unseen = -lowest * influence.margin;
    REQUIRE(moments.variance_ratio(point, influence) ==
            Approx((together + unseen) / (apart + unseen)));
  });
}

TEST_CASE(
    "a false share is certified within the risk, however alike the rows") {
  constexpr int kTrials = 500;
  const ZoneShareClaim claim{0.8001, 0.2, kSeriesBeta};
  for (const double alike : {0.0, 0.7, 0.95}) {
    Engine engine(3);
    int wrong = 0;
    for (int trial = 0; trial < kTrials; ++trial) {
      ClusteredSample sample =
          draw(engine, 120, 9, alike, [](double) { return 0.8; });
      const ClusteredTally clustered = sample.clustered();
      wrong += !runs_of(clustered, claim).empty();
    }
    CAPTURE(alike);
    REQUIRE(wrong <= claim.risk * kTrials);
    REQUIRE(wrong > 0);
  }
}

TEST_CASE("each of a cluster's rows is the one by its share of the weight") {
  constexpr std::size_t kClusters = 4000;
  ClusteredSample sample;
  for (std::size_t id = 0; id < kClusters; ++id) {
    // The builder would give a tie's whole weight to one row.
    const double apart = static_cast<double>(id) / kClusters;
    sample.add(id, 3 + apart, true);
    sample.add(id, 2 + apart, true);
    sample.add(id, 1 + apart, false);
    sample.weights.insert(sample.weights.end(), {1, 2, 5});
  }
  const ClusteredTally clustered = sample.clustered();
  const Tally one_row = clustered.clusters().one_row;
  REQUIRE(one_row.total().tp + one_row.total().fp == kClusters);
  REQUIRE(one_row.point(one_row.at_least(3)).tp == Approx(500).margin(65));
  REQUIRE(one_row.total().fp == Approx(2500).margin(90));
  REQUIRE(clustered.tally().total().fp == Approx(2500));
}

TEST_CASE("rows that differ certify more than one of each cluster") {
  for_each_claim([](const auto& claim) {
    Engine engine(4);
    double gain = 0;
    for (int trial = 0; trial < 20; ++trial) {
      ClusteredSample sample = draw(engine, 600, 15, 0, rising);
      const ClusteredTally clustered = sample.clustered();
      const Tally one_row = clustered.clusters().one_row;
      gain += lowest_score(one_row, claim.runs(one_row, false, Tally::top())) -
              lowest_score(one_row, runs_of(clustered, claim));
    }
    REQUIRE(gain / 20 > 0.005);
  });
}
