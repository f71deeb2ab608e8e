// Short decimals. They are read by R's own parser, so that the number that is
// printed is the number that a user gets by typing it.

#include "short.h"

#include <Rcpp.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <limits>
#include <optional>
#include <vector>

namespace {

constexpr int kMostDigits = 15;
constexpr double kEndless = std::numeric_limits<double>::infinity();

// A closed range of doubles.
struct Stretch {
  double low;
  double high;
  [[nodiscard]] bool holds(double x) const { return low <= x && x <= high; }
};

double with_digits(double x, int digits) {
  std::array<char, 40> text{};
  std::snprintf(text.data(), text.size(), "%.*g", digits, x);
  return R_strtod(text.data(), nullptr);
}

// So many whole `units` of 10^-decimals.
double as_decimal(double units, int decimals) {
  std::array<char, 400> text{};
  std::snprintf(text.data(), text.size(), "%.0fe%d", units, -decimals);
  return R_strtod(text.data(), nullptr) + 0.0;
}

int decimals_for(double x, int digits) {
  return digits - 1 - static_cast<int>(std::floor(std::log10(std::abs(x))));
}

// Of the roundings of `x` to both sides, the shortest in the stretch.
std::optional<double> shortest_in(Stretch stretch, double x, int digits) {
  if (std::isfinite(x) && digits == 1 && stretch.holds(0)) {
    return 0;
  }
  for (; std::isfinite(x) && x != 0 && digits <= kMostDigits; ++digits) {
    const int decimals = decimals_for(x, digits);
    const double units = x * std::pow(10.0, decimals);
    for (const double whole :
         {std::nearbyint(units), std::floor(units), std::ceil(units)}) {
      const double found = as_decimal(whole, decimals);
      if (std::isfinite(found) && stretch.holds(found)) {
        return found;
      }
    }
  }
  return std::nullopt;
}

// What a score may pass through on its way to a rule, the roughest first.
enum class Passage : unsigned char { kSingle, kText, kExact };

// What may arrive in place of `score`. A float may be sent on as a short text.
Stretch arrivals(double score, Passage passage) {
  const double text =
      passage == Passage::kExact ? score : with_digits(score, kMostDigits);
  const bool is_single = passage == Passage::kSingle &&
                         std::abs(score) <= std::numeric_limits<float>::max();
  const auto single = static_cast<float>(is_single ? score : 0);
  const double brief = with_digits(score, std::numeric_limits<float>::digits10);
  const bool is_brief = is_single && static_cast<float>(brief) == single;
  const auto [low, high] =
      std::minmax({score, text, is_single ? static_cast<double>(single) : score,
                   is_brief ? brief : score});
  return {low, high};
}

// A threshold that keeps the scores from `at` up, between its neighbours.
struct Placed {
  double at;
  double below;
  double above;
  double drift;

  // Where it splits them as before, whatever arrives of them.
  [[nodiscard]] Stretch room(Passage passage) const {
    // With no score on one side, any number there would do, however far off.
    const double free = std::isfinite(drift) ? drift : std::abs(at) / 1000;
    const double low =
        std::isfinite(below)
            ? std::nextafter(arrivals(below, passage).high, kEndless)
            : at - free;
    const double high =
        std::isfinite(above) ? arrivals(above, passage).low : at + free;
    // A score that ties with a formula's value stays answered.
    const double most =
        std::isfinite(drift) ? at + std::abs(at) * 2e-15 : kEndless;
    return {std::max(low, at - drift), std::min(high, most)};
  }
};

// Half a unit of the last digit down, so that scores with as few digits as `at`
// keep their sides: 0.65 or 0.695 for 0.7.
std::optional<double> half_step_down(Stretch room, double at) {
  for (int digits = 1; digits <= 4; ++digits) {
    const int decimals = decimals_for(at, digits) + 1;
    const double units = std::nearbyint(at * std::pow(10.0, decimals));
    const double found = as_decimal(units - 5, decimals);
    if (with_digits(at, digits) == at && room.holds(found)) {
      return found;
    }
  }
  return std::nullopt;
}

// `digits` is 0 for as few as will do.
double shorten(const Placed& placed, int digits) {
  const double at = placed.at;
  if (!std::isfinite(at) || (at == std::floor(at) && std::abs(at) < 1e15)) {
    return at;
  }
  // One that may drift only a little stands for a formula's value.
  const bool is_free = std::isinf(placed.drift);
  const int enough = digits > 0 ? digits : (is_free ? 4 : 12);
  const int fewest = digits > 0 ? digits : (is_free ? 1 : 4);
  for (const Passage passage :
       {Passage::kSingle, Passage::kText, Passage::kExact}) {
    const Stretch room = placed.room(passage);
    // Digits that are asked for are only shown.
    if (room.low > room.high || (digits > 0 && passage != Passage::kExact)) {
      continue;
    }
    if (room.holds(at) && with_digits(at, enough) == at) {
      return at;
    }
    const bool is_last = is_free && !std::isfinite(placed.below);
    const double low = is_last ? at - std::abs(at) / 50 : room.low;
    if (const auto found = half_step_down({low, room.high}, at)) {
      return *found;
    }
    const double nearest = std::clamp(at, room.low, room.high);
    if (const auto found = shortest_in(room, nearest, fewest)) {
      return *found;
    }
  }
  return at;
}

}  // namespace

// For each `x`, the decimal of fewest digits from `low` to `high`, or else `x`.
std::vector<double> cpp_shortest_within(std::vector<double> x,
                                        const std::vector<double>& low,
                                        const std::vector<double>& high) {
  for (std::size_t i = 0; i < x.size(); ++i) {
    x[i] = shortest_in({low[i], high[i]}, x[i], 1).value_or(x[i]);
  }
  return x;
}

// See well_inside() in R.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_well_inside(std::vector<double> at,
                                    const std::vector<double>& below,
                                    const std::vector<double>& above,
                                    double leeway) {
  for (std::size_t i = 0; i < at.size(); ++i) {
    const bool has_gap = std::isfinite(below[i]) || std::isfinite(above[i]);
    if (!std::isfinite(at[i]) || !has_gap) continue;
    const double margin = at[i] == 0 ? 0.01 : std::abs(at[i]) / 100;
    const double low = std::isfinite(below[i]) ? below[i] : at[i] - margin;
    const double high = std::isfinite(above[i]) ? above[i] : at[i] + margin;
    const double middle = low / 2 + high / 2;
    const double reach = leeway * high - leeway * low;
    const double found =
        shortest_in({middle - reach, middle + reach}, middle, 1)
            .value_or(middle);
    if (low < found && found < high) at[i] = found;
  }
  return at;
}

// See shortest_split() in R. `upper` and `drift` are recycled.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_shortest_split(std::vector<double> at,
                                       const std::vector<double>& below,
                                       const std::vector<double>& above,
                                       const std::vector<bool>& upper,
                                       const std::vector<double>& drift,
                                       int digits) {
  for (std::size_t i = 0; i < at.size(); ++i) {
    if (std::isfinite(at[i])) {
      const double most = drift[i % drift.size()];
      at[i] = upper[i % upper.size()]
                  ? shorten({at[i], below[i], above[i], most}, digits)
                  : 0 - shorten({-at[i], -above[i], -below[i], most}, digits);
    }
  }
  return at;
}
