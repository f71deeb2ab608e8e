// Random numbers that are the same on every platform and for any number of
// threads, which neither the standard distributions nor R's generator give.
#ifndef ISOROC_RANDOM_H
#define ISOROC_RANDOM_H

#include <cmath>
#include <cstdint>

namespace isoroc {

// SplitMix64 (Steele, Lea and Flood). Each task takes its own stream.
class Random {
 public:
  Random(std::uint64_t seed, std::uint64_t stream)
      : state_(mix(mix(seed) + stream)) {}

  // From here on, the numbers depend on this one too.
  void stir(std::uint64_t value) { state_ = mix(state_ + value + kGolden); }

  // Never 0 or 1.
  double uniform() {
    state_ += kGolden;
    const auto bits = static_cast<std::int64_t>(mix(state_) >> 12);
    return (static_cast<double>(bits) + 0.5) * 0x1p-52;
  }

  double exponential() { return -std::log(uniform()); }

  // Marsaglia's polar method.
  double normal() {
    while (true) {
      const double x = 2 * uniform() - 1;
      const double y = 2 * uniform() - 1;
      const double radius = x * x + y * y;
      if (radius < 1) return x * std::sqrt(-2 * std::log(radius) / radius);
    }
  }

  // Marsaglia and Tsang's method, for a shape of 1 or more.
  double gamma(double shape) {
    const double d = shape - 1.0 / 3;
    while (true) {
      const double z = normal();
      const double step = z / std::sqrt(9 * d);
      if (step <= -1) continue;
      const double growth = step * (3 + step * (3 + step));
      const double bound = z * z / 2 + d * (3 * std::log1p(step) - growth);
      if (std::log(uniform()) < bound) return d * (1 + growth);
    }
  }

  // Halves the trials by drawing their median uniform, which is beta.
  double binomial(double trials, double chance) {
    double successes = 0;
    while (trials > kFewTrials) {
      const double rank = std::floor((trials + 1) / 2);
      const double below = gamma(rank);
      const double median = below / (below + gamma(trials + 1 - rank));
      if (median <= chance) {
        successes += rank;
        trials -= rank;
        chance = (chance - median) / (1 - median);
      } else {
        trials = rank - 1;
        chance /= median;
      }
    }
    for (auto i = static_cast<int>(trials); i > 0; --i) {
      successes += static_cast<double>(uniform() < chance);
    }
    return successes;
  }

 private:
  static constexpr double kFewTrials = 64;
  static constexpr std::uint64_t kGolden = 0x9e3779b97f4a7c15;

  static std::uint64_t mix(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
  }

  std::uint64_t state_;
};

}  // namespace isoroc

#endif
