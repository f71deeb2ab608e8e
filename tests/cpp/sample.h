// Labelled cases that own their tally.
#ifndef ISOROC_TESTS_SAMPLE_H
#define ISOROC_TESTS_SAMPLE_H

#include <isoroc/curve.h>
#include <isoroc/tally.h>
#include <isoroc/tally_builder.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

namespace isoroc::testing {

using Engine = std::mt19937_64;

// The standard distributions differ between platforms; this does not.
inline double uniform(Engine& engine) {
  return std::ldexp(static_cast<double>(engine() >> 11), -53);
}

struct ScoredCases {
  std::vector<double> scores;
  std::vector<std::uint8_t> is_positive;
  std::vector<double> weights;
  std::vector<double> pos, neg, pos_cumulative, neg_cumulative;

  Tally tally(const Workers& workers = {}) {
    const bool weighted = !weights.empty();
    TallyBuilder builder(
        {scores.data(), is_positive.data(), weighted ? weights.data() : nullptr,
         scores.size(), false},
        workers);
    pos.resize(builder.positives());
    neg.resize(builder.negatives());
    pos_cumulative.resize(pos.size());
    neg_cumulative.resize(neg.size());
    const bool whole = builder.fill({pos.data(), pos_cumulative.data()},
                                    {neg.data(), neg_cumulative.data()});
    return {
        {pos.data(), weighted ? pos_cumulative.data() : nullptr, pos.size()},
        {neg.data(), weighted ? neg_cumulative.data() : nullptr, neg.size()},
        whole};
  }
};

// Both classes, with a random separation, prevalence and number of ties.
inline ScoredCases random_sample(Engine& engine, std::size_t size,
                                 bool weighted = false) {
  const double levels = std::pow(10, 0.5 + 4 * uniform(engine));
  const double shift = uniform(engine);
  const double prevalence = 0.05 + 0.9 * uniform(engine);
  ScoredCases sample;
  for (std::size_t i = 0; i < size; ++i) {
    const bool positive = i < 2 ? i == 0 : uniform(engine) < prevalence;
    const double noise = uniform(engine) - uniform(engine);
    sample.is_positive.push_back(positive ? 1 : 0);
    sample.scores.push_back(
        std::round(levels * (noise + (positive ? shift : 0))));
    if (weighted) sample.weights.push_back(std::floor(1 + 9 * uniform(engine)));
  }
  return sample;
}

inline bool contains(const Runs& runs, Cut cut) {
  return std::any_of(runs.begin(), runs.end(), [cut](Run run) {
    return !(cut < run.first) && !(run.last < cut);
  });
}

}  // namespace isoroc::testing

#endif
