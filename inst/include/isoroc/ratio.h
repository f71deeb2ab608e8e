// Ratios of sums over the cells of a table, such as one of answers by classes,
// and their differences. The time for each is linear in the cells that it
// depends on and in their units, however large the rest of the table is.
#ifndef ISOROC_RATIO_H
#define ISOROC_RATIO_H

#include <isoroc/beta.h>
#include <isoroc/interval.h>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <utility>
#include <vector>

namespace isoroc {

// The rows of a stratum are shared out among its cells as its labels are.
// Where every row has a label, each cell can be a stratum of its own.
struct Cell {
  std::size_t stratum;
  std::size_t truth;
};

// What a case of a cell adds to the numerator and to the denominator.
struct Term {
  std::size_t cell;
  double top;
  double bottom;
};

struct Ratio {
  std::vector<Term> terms;
  // Whether each cell counts as its share of its true class.
  bool within_classes = false;
};

// A ratio, or the first of two less the second: a Statistic for interval.h.
class RatioContrast {
 public:
  RatioContrast(std::vector<Cell> cells, std::vector<Ratio> ratios)
      : cells_(std::move(cells)), ratios_(std::move(ratios)) {}

  [[nodiscard]] double value(const Table& table) const {
    const std::vector<double> cases = share_out(table, strata(table));
    const auto value_of = [&](const Ratio& ratio) {
      const auto [top, bottom] = sums(ratio, cases, sizes(ratio, cases));
      return top / bottom;
    };
    const double first = value_of(ratios_.front());
    return ratios_.size() == 1 ? first : first - value_of(ratios_.back());
  }

  [[nodiscard]] Table gradient(const Table& table) const {
    const Table stratum = strata(table);
    const std::vector<double> cases = share_out(table, stratum);
    std::vector<double> slope(cells_.size(), 0);
    add_slopes(ratios_.front(), cases, 1, slope);
    if (ratios_.size() > 1) add_slopes(ratios_.back(), cases, -1, slope);

    std::vector<double> mean(cells_.size(), 0);
    for (std::size_t j = 0; j < cells_.size(); ++j) {
      mean[cells_[j].stratum] += slope[j] * table[j].labels;
    }
    Table found(cells_.size());
    for (std::size_t j = 0; j < cells_.size(); ++j) {
      const auto [rows, labels] = stratum[cells_[j].stratum];
      if (labels == 0) {
        found[j].rows = slope[j];
        continue;
      }
      const double typical = mean[cells_[j].stratum] / labels;
      found[j] = {typical, (slope[j] - typical) * rows / labels};
    }
    return found;
  }

 private:
  [[nodiscard]] Table strata(const Table& table) const {
    Table totals(cells_.size());
    for (std::size_t j = 0; j < cells_.size(); ++j) {
      totals[cells_[j].stratum].rows += table[j].rows;
      totals[cells_[j].stratum].labels += table[j].labels;
    }
    return totals;
  }

  [[nodiscard]] std::vector<double> share_out(const Table& table,
                                              const Table& stratum) const {
    std::vector<double> cases(cells_.size(), 0);
    for (std::size_t j = 0; j < cells_.size(); ++j) {
      const auto [rows, labels] = stratum[cells_[j].stratum];
      if (labels > 0) cases[j] = table[j].labels / labels * rows;
    }
    return cases;
  }

  // For each cell, the sum of `x` over its class.
  [[nodiscard]] std::vector<double> by_class(std::vector<double> x) const {
    std::vector<double> totals(cells_.size(), 0);
    for (std::size_t j = 0; j < x.size(); ++j) totals[cells_[j].truth] += x[j];
    for (std::size_t j = 0; j < x.size(); ++j) x[j] = totals[cells_[j].truth];
    return x;
  }

  // What each cell is divided by.
  [[nodiscard]] std::vector<double> sizes(
      const Ratio& ratio, const std::vector<double>& cases) const {
    return ratio.within_classes ? by_class(cases)
                                : std::vector<double>(cases.size(), 1);
  }

  static std::pair<double, double> sums(const Ratio& ratio,
                                        const std::vector<double>& cases,
                                        const std::vector<double>& size) {
    std::pair<double, double> total{0, 0};
    for (const auto& [cell, top, bottom] : ratio.terms) {
      total.first += top * (cases[cell] / size[cell]);
      total.second += bottom * (cases[cell] / size[cell]);
    }
    return total;
  }

  void add_slopes(const Ratio& ratio, const std::vector<double>& cases,
                  double sign, std::vector<double>& slope) const {
    const std::vector<double> size = sizes(ratio, cases);
    const auto [over, under] = sums(ratio, cases, size);
    std::vector<double> pulled(cases.size(), 0);
    for (const auto& [cell, top, bottom] : ratio.terms) {
      const double pull =
          under > 0 ? (top - over / under * bottom) / under : -bottom;
      slope[cell] += sign * pull / size[cell];
      pulled[cell] += sign * pull / size[cell] * cases[cell];
    }
    if (!ratio.within_classes) return;
    // One more case of a class makes each of its others count for less.
    pulled = by_class(pulled);
    for (std::size_t j = 0; j < slope.size(); ++j) {
      if (size[j] > 0) slope[j] -= pulled[j] / size[j];
    }
  }

  // Strata and classes are numbered below the number of cells.
  std::vector<Cell> cells_;
  std::vector<Ratio> ratios_;
};

namespace ratio_detail {

// Numbers a few of many things from 0, in the order in which they are met.
class Renumbering {
 public:
  std::size_t operator()(std::size_t old) {
    if (old >= numbers_.size()) numbers_.resize(old + 1, kUnmet);
    if (numbers_[old] == kUnmet) {
      numbers_[old] = met_.size();
      met_.push_back(old);
    }
    return numbers_[old];
  }

  [[nodiscard]] const std::vector<std::size_t>& met() const { return met_; }

  void forget() {
    for (const std::size_t old : met_) numbers_[old] = kUnmet;
    met_.clear();
  }

 private:
  static constexpr std::size_t kUnmet = std::numeric_limits<std::size_t>::max();

  std::vector<std::size_t> numbers_;
  std::vector<std::size_t> met_;
};

}  // namespace ratio_detail

// Estimates many contrasts of one sample. One object serves one thread.
class RatioEstimator {
 public:
  // Strata are numbered below the number of cells.
  RatioEstimator(Sample sample, std::vector<Cell> cells)
      : sample_(std::move(sample)),
        cells_(std::move(cells)),
        entries_of_(cells_.size()),
        cells_of_(cells_.size()) {
    for (const Entry& entry : sample_.entries) {
      entries_of_[entry.cell].push_back(entry);
    }
    sample_.entries = {};
    for (std::size_t j = 0; j < cells_.size(); ++j) {
      cells_of_[cells_[j].stratum].push_back(j);
    }
  }

  // Of one ratio, or of the first of two less the second.
  Estimate operator()(std::vector<Ratio> ratios, double risk,
                      const Beta& beta) {
    for (auto* numbers : {&cell_, &unit_, &stratum_, &truth_})
      numbers->forget();
    for (const Ratio& ratio : ratios) {
      if (ratio.terms.empty()) return {};
      for (const Term& term : ratio.terms) stratum_(cells_[term.cell].stratum);
      if (!ratio.within_classes) continue;
      for (const Cell& cell : cells_) stratum_(cell.stratum);
    }
    Sample part;
    std::vector<Cell> cells;
    for (std::size_t s = 0; s < stratum_.met().size(); ++s) {
      for (const std::size_t j : cells_of_[stratum_.met()[s]]) {
        const std::size_t cell = cell_(j);
        cells.push_back({s, truth_(cells_[j].truth)});
        part.unseen.push_back(sample_.unseen[j]);
        for (const Entry& entry : entries_of_[j]) {
          part.entries.push_back({unit_(entry.unit), cell, entry.amount});
        }
      }
    }
    for (const std::size_t unit : unit_.met()) {
      part.copies.push_back(sample_.copies[unit]);
    }
    for (Ratio& ratio : ratios) {
      for (Term& term : ratio.terms) term.cell = cell_(term.cell);
    }
    return estimate_with_limits(
        part, RatioContrast(std::move(cells), std::move(ratios)), risk, beta);
  }

 private:
  Sample sample_;
  std::vector<Cell> cells_;
  std::vector<std::vector<Entry>> entries_of_;
  std::vector<std::vector<std::size_t>> cells_of_;
  ratio_detail::Renumbering cell_;
  ratio_detail::Renumbering unit_;
  ratio_detail::Renumbering stratum_;
  ratio_detail::Renumbering truth_;
};

}  // namespace isoroc

#endif
