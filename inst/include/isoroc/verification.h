// Each row's chance of a label, by logistic regression. Cases are often
// verified from some cut-off on, which no slope fits: so the model gains any
// step that is clear.
#ifndef ISOROC_VERIFICATION_H
#define ISOROC_VERIFICATION_H

#include <isoroc/missing_labels.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

namespace isoroc {

using ModelTerm = std::vector<double>;

// Columns that are orthonormal under some weights of the rows.
class WeightedBasis {
 public:
  explicit WeightedBasis(std::vector<double> weights)
      : weights_(std::move(weights)) {}

  // Whether more than a `tolerance` of the column's length is new.
  bool add(ModelTerm column, double tolerance) {
    const double whole = length(column);
    remove_span(column);
    // After much has cancelled, the rest is not quite orthogonal.
    if (length(column) < whole / 100) remove_span(column);
    const double rest = length(column);
    if (!(rest > tolerance * whole)) return false;
    for (double& x : column) x /= rest;
    columns_.push_back(std::move(column));
    return true;
  }

  // Leaves the residuals of weighted least squares.
  void remove_span(ModelTerm& column) const {
    for (const ModelTerm& known : columns_) {
      const double along = inner(known, column);
      for (std::size_t i = 0; i < column.size(); ++i) {
        column[i] -= along * known[i];
      }
    }
  }

  [[nodiscard]] const std::vector<ModelTerm>& columns() const {
    return columns_;
  }

 private:
  [[nodiscard]] double inner(const ModelTerm& a, const ModelTerm& b) const {
    double sum = 0;
    for (std::size_t i = 0; i < a.size(); ++i) sum += weights_[i] * a[i] * b[i];
    return sum;
  }
  [[nodiscard]] double length(const ModelTerm& a) const {
    return std::sqrt(inner(a, a));
  }

  std::vector<double> weights_;
  std::vector<ModelTerm> columns_;
};

class VerificationModel {
 public:
  // `labelled` is 1 or 0 for each of one or more rows. The terms may be
  // redundant. Steps are looked for `along` some columns, and `poll()` may
  // interrupt the work.
  template <typename Poll>
  VerificationModel(std::vector<double> labelled, std::vector<double> weights,
                    std::vector<ModelTerm> terms,
                    const std::vector<RisingRows>& along, const Poll& poll)
      : labelled_(std::move(labelled)), weights_(std::move(weights)) {
    keep_independent(std::move(terms));
    for (int steps = 0;; ++steps) {
      fit(poll);
      basis_ = weighted_basis(kRedundant);
      if (steps == kMostSteps) break;
      const std::optional<ColumnCut> step = clearest_step(along, *this);
      if (!step) break;
      ModelTerm& above = terms_.emplace_back(rows());
      for (std::size_t i = 0; i < rows(); ++i) {
        above[i] = step->is_above(i) ? 1 : 0;
      }
    }
  }

  [[nodiscard]] std::size_t rows() const { return labelled_.size(); }

  // 0 where no row like this one has a label.
  [[nodiscard]] double chance(std::size_t i) const {
    return fitted_[i] < 1e-7 && labelled_[i] == 0 ? 0 : fitted_[i];
  }

  // A unit of row i's weight moves the inversely weighted total of some
  // labelled rows j by the sum over terms of push(i) times their pull(j).
  [[nodiscard]] double push(std::size_t i, std::size_t term) const {
    return (fitted_[i] - labelled_[i]) * basis_.columns()[term][i];
  }
  [[nodiscard]] double pull(std::size_t j, std::size_t term) const {
    return basis(j, term) / (fitted_[j] * fitted_[j]);
  }

  // For clearest_step().
  [[nodiscard]] std::size_t terms() const { return basis_.columns().size(); }
  [[nodiscard]] double residual(std::size_t i) const {
    return weights_[i] * (labelled_[i] - fitted_[i]);
  }
  [[nodiscard]] double variance(std::size_t i) const {
    return weights_[i] * fitted_[i] * (1 - fitted_[i]);
  }
  [[nodiscard]] double basis(std::size_t i, std::size_t term) const {
    return variance(i) * basis_.columns()[term][i];
  }

 private:
  static constexpr int kMostSteps = 8;
  static constexpr double kRedundant = 1e-7;

  void keep_independent(std::vector<ModelTerm> terms) {
    WeightedBasis span(std::vector<double>(rows(), 1));
    for (ModelTerm& term : terms) {
      if (span.add(term, kRedundant)) terms_.push_back(std::move(term));
    }
  }

  [[nodiscard]] WeightedBasis weighted_basis(double tolerance) const {
    std::vector<double> variances(rows());
    for (std::size_t i = 0; i < rows(); ++i) variances[i] = variance(i);
    WeightedBasis span(std::move(variances));
    for (const ModelTerm& term : terms_) span.add(term, tolerance);
    return span;
  }

  // Sets the chances from their log odds, and returns the deviance.
  double predict(const ModelTerm& log_odds) {
    double deviance = 0;
    for (std::size_t i = 0; i < rows(); ++i) {
      const double odds = std::exp(std::clamp(log_odds[i], -36.0, 36.0));
      fitted_[i] = odds / (1 + odds);
      deviance +=
          2 * weights_[i] * std::log1p(labelled_[i] > 0 ? 1 / odds : odds);
    }
    return deviance;
  }

  // Reweighted least squares. Where a term separates the rows, as when a whole
  // zone is verified, their chances end very near 0 or 1.
  template <typename Poll>
  void fit(const Poll& poll) {
    fitted_.assign(rows(), std::clamp(labelled_.front(), 1e-13, 1 - 1e-13));
    if (std::equal(labelled_.begin() + 1, labelled_.end(), labelled_.begin())) {
      return;
    }
    ModelTerm log_odds(rows());
    for (std::size_t i = 0; i < rows(); ++i) {
      log_odds[i] = (2 * labelled_[i] - 1) * std::log(3.0);
    }
    double deviance = predict(log_odds);
    for (int round = 0; round < 50; ++round) {
      poll();
      for (std::size_t i = 0; i < rows(); ++i) {
        log_odds[i] +=
            labelled_[i] > 0 ? 1 / fitted_[i] : -1 / (1 - fitted_[i]);
      }
      ModelTerm unexplained = log_odds;
      weighted_basis(1e-13).remove_span(unexplained);
      for (std::size_t i = 0; i < rows(); ++i) log_odds[i] -= unexplained[i];
      const double before = std::exchange(deviance, predict(log_odds));
      if (std::abs(deviance - before) < 1e-12 * (deviance + 0.1)) break;
    }
  }

  std::vector<double> labelled_;
  std::vector<double> weights_;
  std::vector<ModelTerm> terms_;
  std::vector<double> fitted_;
  WeightedBasis basis_{std::vector<double>()};
};

}  // namespace isoroc

#endif
