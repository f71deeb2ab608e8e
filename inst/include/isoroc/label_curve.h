// A pool of scored cases in bands, and a rough curve of its labels against
// their rank. The curve steers the draws and the stakes of a labelling plan. It
// may be wrong: that costs labels, and never the guarantee.
#ifndef ISOROC_LABEL_CURVE_H
#define ISOROC_LABEL_CURVE_H

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <vector>

namespace isoroc {

enum class Label : int { kNegative = 0, kPositive = 1, kUnknown = 2 };

// Neighbours in the order of the scores, and the labels that they have so far.
struct PoolBand {
  double size = 0;
  double positives = 0;
  double negatives = 0;
  double unknown = 0;

  [[nodiscard]] double drawn() const { return positives + negatives + unknown; }
  [[nodiscard]] double left() const { return size - drawn(); }
  void add(Label label) {
    positives += static_cast<double>(label == Label::kPositive);
    negatives += static_cast<double>(label == Label::kNegative);
    unknown += static_cast<double>(label == Label::kUnknown);
  }
};

// From the highest scores to the lowest.
using Pool = std::vector<PoolBand>;

inline PoolBand pool_total(const Pool& pool) {
  PoolBand total;
  for (const PoolBand& band : pool) {
    total = {total.size + band.size, total.positives + band.positives,
             total.negatives + band.negatives, total.unknown + band.unknown};
  }
  return total;
}

inline double pool_size(const Pool& pool) { return pool_total(pool).size; }

// The share of the pool that lies above the middle of each band.
inline std::vector<double> band_depths(const Pool& pool) {
  const double size = pool_size(pool);
  std::vector<double> depths;
  depths.reserve(pool.size());
  double above = 0;
  for (const PoolBand& band : pool) {
    depths.push_back((above + band.size / 2) / size);
    above += band.size;
  }
  return depths;
}

inline double inverse_logit(double x) { return 1 / (1 + std::exp(-x)); }

// A Bayesian logistic regression on a line and some bumps in the logit of the
// depth, by Laplace's approximation.
class LabelCurve {
 public:
  static constexpr std::size_t kTerms = 15;
  using Terms = std::array<double, kTerms>;

  explicit LabelCurve(const Pool& pool) {
    for (const double depth : band_depths(pool)) {
      terms_.push_back(terms_at(std::log(depth / (1 - depth))));
    }
    fit(pool);
  }

  // Of a positive label. It is never 0 or 1.
  [[nodiscard]] double chance(std::size_t band) const { return chances_[band]; }

  // The same by the best fit alone. The other is drawn towards a half where the
  // fit is in doubt, which would overstate a rare class.
  [[nodiscard]] double fitted(std::size_t band) const { return fitted_[band]; }

  // How the band's log odds move with each of some independent standard errors.
  [[nodiscard]] const Terms& doubt(std::size_t band) const {
    return doubts_[band];
  }

  static double dot(const Terms& a, const Terms& b) {
    double sum = 0;
    for (std::size_t j = 0; j < kTerms; ++j) sum += a[j] * b[j];
    return sum;
  }

 private:
  using Matrix = std::array<Terms, kTerms>;

  static constexpr double kPriorSlope = -1.85;
  static constexpr double kSlopeSpread = 1.15;
  static constexpr double kLevelSpread = 6;
  static constexpr double kBumpSpread = 1.05;
  static constexpr int kMostSteps = 40;

  // Scaled so that each coefficient's prior has a variance of 1.
  static Terms terms_at(double x) {
    Terms terms{kLevelSpread, kSlopeSpread * x};
    for (std::size_t j = 2; j < kTerms; ++j) {
      const double offset = x - 1.6 * (static_cast<double>(j) - 8);
      terms[j] = kBumpSpread * std::exp(-offset * offset / 2.5);
    }
    return terms;
  }

  // Cholesky's factor, in place of the lower triangle.
  static void factorise(Matrix& m) {
    for (std::size_t i = 0; i < kTerms; ++i) {
      for (std::size_t j = 0; j <= i; ++j) {
        for (std::size_t k = 0; k < j; ++k) m[i][j] -= m[i][k] * m[j][k];
        m[i][j] = i == j ? std::sqrt(m[i][i]) : m[i][j] / m[j][j];
      }
    }
  }

  static Terms solve_lower(const Matrix& factor, Terms x) {
    for (std::size_t i = 0; i < kTerms; ++i) {
      for (std::size_t k = 0; k < i; ++k) x[i] -= factor[i][k] * x[k];
      x[i] /= factor[i][i];
    }
    return x;
  }

  static Terms solve_upper(const Matrix& factor, Terms x) {
    for (std::size_t i = kTerms; i-- > 0;) {
      for (std::size_t k = i + 1; k < kTerms; ++k) x[i] -= factor[k][i] * x[k];
      x[i] /= factor[i][i];
    }
    return x;
  }

  // Newton's step. It leaves the factor of the curvature in `factor`.
  Terms step_from(const Terms& beta, const Pool& pool, Matrix& factor) const {
    Terms slope{};
    factor = {};
    for (std::size_t j = 0; j < kTerms; ++j) {
      slope[j] = (j == 1 ? kPriorSlope / kSlopeSpread : 0) - beta[j];
      factor[j][j] = 1;
    }
    for (std::size_t b = 0; b < pool.size(); ++b) {
      const double labels = pool[b].positives + pool[b].negatives;
      if (labels == 0) continue;
      const Terms& x = terms_[b];
      const double p = inverse_logit(dot(x, beta));
      for (std::size_t i = 0; i < kTerms; ++i) {
        slope[i] += x[i] * (pool[b].positives - labels * p);
        const double curvature = x[i] * labels * p * (1 - p);
        for (std::size_t j = 0; j <= i; ++j) factor[i][j] += curvature * x[j];
      }
    }
    factorise(factor);
    return solve_upper(factor, solve_lower(factor, slope));
  }

  void fit(const Pool& pool) {
    Terms beta{};
    Matrix factor{};
    for (int i = 0; i < kMostSteps; ++i) {
      const Terms step = step_from(beta, pool, factor);
      const double length = std::sqrt(dot(step, step));
      for (std::size_t j = 0; j < kTerms; ++j) {
        beta[j] += step[j] / std::max(length, 1.0);
      }
      if (length < 0.01) break;
    }
    for (const Terms& x : terms_) {
      doubts_.push_back(solve_lower(factor, x));
      const double variance =
          std::min(dot(doubts_.back(), doubts_.back()), 1.0);
      const double odds = dot(x, beta) / std::sqrt(1 + 0.39 * variance);
      fitted_.push_back(
          std::clamp(inverse_logit(dot(x, beta)), 1e-6, 1 - 1e-6));
      chances_.push_back(std::clamp(inverse_logit(odds), 1e-6, 1 - 1e-6));
    }
  }

  std::vector<Terms> terms_;
  std::vector<Terms> doubts_;
  std::vector<double> chances_;
  std::vector<double> fitted_;
};

// Of each band: those that were seen, and those that the curve expects.
inline std::vector<double> expected_positives(const Pool& pool,
                                              const LabelCurve& curve) {
  std::vector<double> positives(pool.size());
  for (std::size_t b = 0; b < pool.size(); ++b) {
    const PoolBand& band = pool[b];
    positives[b] =
        band.positives + (band.left() + band.unknown) * curve.fitted(b);
  }
  return positives;
}

}  // namespace isoroc

#endif
