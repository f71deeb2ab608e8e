#include <isoroc/delong.h>

#include <algorithm>
#include <array>
#include <catch2/catch.hpp>
#include <cmath>
#include <map>
#include <numeric>
#include <set>
#include <vector>

#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

Scored scored(ScoredCases& sample) {
  return {{sample.scores.data(), sample.is_positive.data(),
           sample.weights.data(), sample.scores.size(), false},
          sample.tally()};
}

// Weighted, with at least two rows of each class.
ScoredCases draw(Engine& engine) {
  ScoredCases sample = random_sample(engine, 40, true);
  sample.is_positive[2] = 1;
  sample.is_positive[3] = 0;
  return sample;
}

// Each row's part of the AUC's error, from all pairs.
std::vector<double> parts_of(const ScoredCases& sample) {
  const std::size_t size = sample.scores.size();
  std::array<double, 2> total{};
  for (std::size_t i = 0; i < size; ++i) {
    total[sample.is_positive[i]] += sample.weights[i];
  }
  std::vector<double> parts(size, 0);
  double auc = 0;
  for (std::size_t p = 0; p < size; ++p) {
    for (std::size_t n = 0; n < size; ++n) {
      if (!sample.is_positive[p] || sample.is_positive[n]) continue;
      const double lead = sample.scores[p] - sample.scores[n];
      const double won = sample.weights[p] / total[1] * sample.weights[n] /
                         total[0] * ((lead > 0) + (lead >= 0)) / 2;
      parts[p] += won;
      parts[n] += won;
      auc += won;
    }
  }
  for (std::size_t i = 0; i < size; ++i) {
    parts[i] -= auc * sample.weights[i] / total[sample.is_positive[i]];
  }
  return parts;
}

double error_of(const ScoredCases& sample, const std::vector<double>& parts,
                const std::vector<int>& units) {
  std::map<int, std::array<double, 2>> sums;
  std::array<std::set<int>, 2> met;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    sums[units[i]][sample.is_positive[i]] += parts[i];
    met[sample.is_positive[i]].insert(units[i]);
  }
  const auto factor = [](const auto& set) {
    return static_cast<double>(set.size()) /
           static_cast<double>(set.size() - 1);
  };
  double variance = 0;
  for (const auto& [unit, sum] : sums) {
    variance += sum[0] * sum[0] * factor(met[0]) +
                sum[1] * sum[1] * factor(met[1]) +
                2 * sum[0] * sum[1] * factor(sums);
  }
  return std::sqrt(variance);
}

// The rows in `count` clusters, in turn.
std::vector<int> deal(const ScoredCases& sample, int count) {
  std::vector<int> units(sample.scores.size());
  int row = 0;
  for (int& unit : units) unit = row++ % count + 1;
  return units;
}

Approx close_to(double x) { return Approx(x).epsilon(1e-10).margin(1e-14); }

}  // namespace

TEST_CASE("weighted rows have the error of all pairs, as a tally too") {
  Engine engine(1);
  const double scale = GENERATE(1e-250, 0.3, 1e250);
  for (int round = 0; round < 50; ++round) {
    ScoredCases sample = draw(engine);
    const double right = error_of(sample, parts_of(sample), deal(sample, 40));
    for (double& weight : sample.weights) weight *= scale;
    const Scored rows = scored(sample);
    REQUIRE(estimate_auc({rows}, {false}).std_error == close_to(right));

    std::vector<double> pos;
    std::vector<double> neg;
    TallyBuilder(rows.cases, {})
        .fill({sample.pos.data(), sample.pos_cumulative.data(), &pos},
              {sample.neg.data(), sample.neg_cumulative.data(), &neg});
    const AucEstimate found =
        estimate_auc(rows.tally, {false, nullptr, nullptr, pos.data()},
                     {false, nullptr, nullptr, neg.data()});
    REQUIRE(found.std_error == close_to(right));
    REQUIRE(found.freedom == kInfinity);
  }
}

TEST_CASE("frequencies have the error of as many rows") {
  Engine engine(2);
  for (int round = 0; round < 20; ++round) {
    ScoredCases sample = draw(engine);
    ScoredCases copies;
    for (std::size_t i = 0; i < sample.scores.size(); ++i) {
      for (int copy = 0; copy < sample.weights[i]; ++copy) {
        copies.scores.push_back(sample.scores[i]);
        copies.is_positive.push_back(sample.is_positive[i]);
        copies.weights.push_back(1);
      }
    }
    const double right = error_of(copies, parts_of(copies), deal(copies, 999));
    const Scored rows = scored(sample);
    REQUIRE(estimate_auc({rows}, {}).std_error == close_to(right));
    REQUIRE(estimate_auc(rows.tally, {}, {}).std_error == close_to(right));
    copies.weights.clear();
    REQUIRE(estimate_auc(copies.tally(), {}, {}).std_error == close_to(right));
  }
}

TEST_CASE("a cluster's parts are added up before they are squared") {
  Engine engine(3);
  for (int round = 0; round < 50; ++round) {
    ScoredCases sample = draw(engine);
    const std::vector<int> units = deal(sample, 9);
    const double right = error_of(sample, parts_of(sample), units);
    const Scored rows = scored(sample);
    const AucEstimate found = estimate_auc({rows}, {false, units.data()});
    REQUIRE(found.std_error == close_to(right));
    REQUIRE(found.freedom == 8);

    std::vector<std::size_t> order(units.size());
    std::iota(order.begin(), order.end(), std::size_t{0});
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
      return sample.scores[a] > sample.scores[b];
    });
    std::array<std::vector<int>, 2> clusters;
    std::array<std::vector<double>, 2> weights;
    for (const std::size_t i : order) {
      clusters[sample.is_positive[i]].push_back(units[i]);
      weights[sample.is_positive[i]].push_back(sample.weights[i]);
    }
    REQUIRE(estimate_auc(rows.tally,
                         {false, clusters[1].data(), weights[1].data()},
                         {false, clusters[0].data(), weights[0].data()})
                .std_error == close_to(right));
  }
}

TEST_CASE("a paired difference has the error of the parts' differences") {
  Engine engine(4);
  for (int round = 0; round < 50; ++round) {
    ScoredCases first = draw(engine);
    ScoredCases second = first;
    for (double& score : second.scores)
      score += std::round(9 * uniform(engine));
    second.scores[5] = kInfinity;
    std::vector<double> parts = parts_of(second);
    const std::vector<double> less = parts_of(first);
    for (std::size_t i = 0; i < parts.size(); ++i) parts[i] -= less[i];
    const std::vector<Scored> both{scored(first), scored(second)};
    const std::vector<int> units = deal(first, 9);
    const AucEstimate found = estimate_auc(both, {false, units.data()});
    REQUIRE(found.value ==
            close_to(area_under(both[1].tally) - area_under(both[0].tally)));
    REQUIRE(found.std_error == close_to(error_of(first, parts, units)));
    REQUIRE(estimate_auc(both, {false}).std_error ==
            close_to(error_of(first, parts, deal(first, 40))));
  }
}

TEST_CASE("limits stay in range, and need some variance") {
  const auto two = [](double, double) { return 2.0; };
  const auto limits = [&two](AucEstimate estimate, bool logit) {
    return auc_limits(estimate, 0.95, logit, two);
  };
  REQUIRE(limits({0.125, 0.5, 9}, false) == std::pair(0.0, 1.0));
  // The log odds are 0, with a standard error of 0.4.
  REQUIRE(limits({0.5, 0.1, 9}, true).second ==
          Approx(1 / (1 + std::exp(-0.8))));

  ScoredCases separated;
  separated.scores = {1, 2, 3, 4};
  separated.is_positive = {0, 0, 1, 1};
  const AucEstimate perfect = estimate_auc(separated.tally(), {}, {});
  REQUIRE(perfect.value == 1);
  REQUIRE(std::isnan(limits(perfect, false).first));
  // Wilson's limit for 12 / 5 trials without a failure.
  REQUIRE(score_limits(perfect, 0.95, two).first == Approx(2.4 / (2.4 + 4)));
  REQUIRE(score_limits(perfect, 0.95, two).second == Approx(1));
  separated.is_positive = {0, 1, 0, 0};
  REQUIRE(std::isnan(estimate_auc(separated.tally(), {}, {}).std_error));
}
