// New cases that come in periods: their independent units, the evidence that
// those give (see monitor.h), and the estimate of a ratio from their labels.
#ifndef ISOROC_PERIODS_H
#define ISOROC_PERIODS_H

#include <isoroc/betting.h>
#include <isoroc/monitor.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <utility>
#include <vector>

namespace isoroc {

// Cases of this total `weight`, shared equally among some `copies` of a `unit`.
// A unit lies in one period, and may have several rows, as a cluster does. It
// `is_case` if the sample's units are all known to have a size of 1.
struct PeriodRow {
  std::size_t period;
  std::size_t unit;
  double weight;
  double copies;
  bool is_case;
};

struct PeriodUnit {
  std::size_t period = 0;
  double copies = 0;
  double size = 0;
  double total = 0;
  bool is_case = true;
};

// Each unit's total of value(i), which is for one case of row i.
template <typename Value>
std::vector<PeriodUnit> period_units(const std::vector<PeriodRow>& rows,
                                     Value value) {
  std::vector<PeriodUnit> units;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const PeriodRow& row = rows[i];
    if (!(row.copies > 0)) continue;
    if (row.unit >= units.size()) units.resize(row.unit + 1);
    PeriodUnit& unit = units[row.unit];
    const double size = row.weight / row.copies;
    unit = {row.period, row.copies, unit.size + size,
            unit.total + size * value(i), row.is_case};
  }
  return units;
}

// After so many units, one of twice the largest size is still allowed for.
inline constexpr double kUnitsToKnowSizes = 100;

// The logarithm of the evidence after each period, from one bet on each unit's
// total excess. The `ranges` are for one case, and are widened for the largest
// unit so far, and by more while few have been seen. A unit's mean excess would
// need no such bound, but would test another target wherever large units fare
// better than small ones. `first_audit` numbers that period from 1, or is 0.
inline std::vector<double> period_evidence(
    const std::vector<PeriodUnit>& units,
    const std::vector<ExcessRange>& ranges, std::size_t first_audit = 0) {
  std::vector<std::vector<Excess>> periods(ranges.size());
  std::vector<double> sizes(ranges.size());
  std::vector<double> counts(ranges.size());
  for (const PeriodUnit& unit : units) {
    if (unit.copies == 0) continue;
    std::vector<Excess>& period = periods[unit.period];
    if (period.empty() || period.back().each != unit.total) {
      period.push_back({unit.total, 0});
    }
    period.back().cases += unit.copies;
    sizes[unit.period] = std::max(sizes[unit.period], unit.size);
    if (!unit.is_case) counts[unit.period] += unit.copies;
  }
  Watch watch;
  double largest = 0;
  double seen = 0;
  std::vector<double> evidence(ranges.size());
  for (std::size_t j = 0; j < ranges.size(); ++j) {
    largest = std::max(largest, sizes[j]);
    seen += counts[j];
    const double size = largest * (seen > 0 ? 1 + kUnitsToKnowSizes / seen : 1);
    evidence[j] =
        watch.add(periods[j], {size * ranges[j].loss, size * ranges[j].gain},
                  j + 1 == first_audit);
  }
  return evidence;
}

// The greater of the evidence that a share is below `lower`, and that it is
// above `upper`. A unit's total is its cases in that share.
inline std::vector<double> share_evidence(const std::vector<PeriodUnit>& units,
                                          std::size_t periods, double lower,
                                          double upper) {
  const auto beyond = [&](double limit, double sign, ExcessRange range) {
    std::vector<PeriodUnit> bets = units;
    for (PeriodUnit& bet : bets) {
      bet.total = sign * (bet.total - limit * bet.size);
    }
    return period_evidence(bets, std::vector<ExcessRange>(periods, range));
  };
  std::vector<double> evidence = beyond(upper, 1, {upper, 1 - upper});
  const std::vector<double> below = beyond(lower, -1, {1 - lower, lower});
  for (std::size_t j = 0; j < periods; ++j) {
    evidence[j] = std::max(evidence[j], below[j]);
  }
  return evidence;
}

// Kish's number of cases for each period, as if a unit's were all alike. A
// unit's total is what it adds to a denominator.
inline std::vector<double> effective_cases(const std::vector<PeriodUnit>& units,
                                           std::size_t periods) {
  double scale = 0;
  for (const PeriodUnit& unit : units) scale = std::max(scale, unit.total);
  std::vector<double> sums(periods);
  std::vector<double> squares(periods);
  for (const PeriodUnit& unit : units) {
    const double total = unit.total / scale;
    sums[unit.period] += unit.copies * total;
    squares[unit.period] += unit.copies * total * total;
  }
  for (std::size_t j = 0; j < periods; ++j) sums[j] *= sums[j] / squares[j];
  return sums;
}

// A row of this `weight`, whose labels stand for `cases`, each of which adds
// `top` and `bottom` to a ratio.
struct RatioRow {
  int zone;
  int truth;
  double weight;
  double cases;
  double top;
  double bottom;
};

// A zone's labels stand for all of its cases, so there is no ratio (NaN) if it
// has none. With `classes` above 0, a case counts as its share of its class,
// and there must be that many.
inline double pooled_ratio(std::vector<RatioRow> rows, std::size_t classes) {
  std::map<int, std::pair<double, double>> zones;
  for (const RatioRow& row : rows) {
    zones[row.zone].first += row.weight;
    zones[row.zone].second += row.cases;
  }
  std::map<int, double> totals;
  for (RatioRow& row : rows) {
    const auto [weight, cases] = zones[row.zone];
    row.cases = row.cases / cases * weight;
    if (row.cases > 0) totals[row.truth] += row.cases;
  }
  if (totals.size() < classes) return std::nan("");
  double top = 0;
  double bottom = 0;
  for (const RatioRow& row : rows) {
    const bool is_share = classes > 0 && row.cases > 0;
    const double cases = is_share ? row.cases / totals[row.truth] : row.cases;
    top += cases * row.top;
    bottom += cases * row.bottom;
  }
  return top / bottom;
}

}  // namespace isoroc

#endif
