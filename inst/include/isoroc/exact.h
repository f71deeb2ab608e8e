// Floating-point steps whose result must not depend on rounding luck.
#ifndef ISOROC_EXACT_H
#define ISOROC_EXACT_H

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace isoroc {

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

inline constexpr double kRightAngle = 1.5707963267948966;

// A metric this close to its target meets it.
inline constexpr double kTolerance = 1e-12;

// Shares and costs on a scale of 0 to 1 that are this close are tied.
inline constexpr double kTie = 1e-14;

// Whether a * b > c * d, exactly. Nothing is subtracted before the products
// are compared, so a compiler that fuses multiply and add changes nothing.
inline bool product_exceeds(double a, double b, double c, double d) {
  const double left = a * b;
  const double right = c * d;
  if (left != right) return left > right;
  return std::fma(a, b, -left) > std::fma(c, d, -right);
}

// Sorts the ends of ranges and merges those that are tied. The outer two stay.
inline void merge_knots(std::vector<double>& knots) {
  std::sort(knots.begin(), knots.end());
  const double last = knots.back();
  const auto tied = [](double a, double b) { return b - a <= kTie; };
  knots.erase(std::unique(knots.begin(), knots.end(), tied), knots.end());
  knots.back() = last;
}

// The first whole number from `low` on for which `holds` does, or else `high`.
// Once true, it must stay true. The search gallops away from `guess`, `reach`
// at first; those two change only the time that it takes.
template <typename Holds>
double first_whole(double low, double high, const Holds& holds, double guess,
                   double reach = 1) {
  for (double next = std::floor(std::max(std::min(guess, high - 1), low));
       low <= next && next < high; reach *= 2) {
    if (holds(next)) {
      high = next;
      next -= std::ceil(reach);
    } else {
      low = next + 1;
      next += std::ceil(reach);
    }
  }
  while (low < high) {
    const double middle = low + std::floor((high - low) / 2);
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return high;
}

// A sum that carries its rounding error along (Knuth's two-sum).
class CompensatedSum {
 public:
  void add(double term) {
    const double sum = sum_ + term;
    const double absorbed = sum - sum_;
    error_ += (sum_ - (sum - absorbed)) + (term - absorbed);
    sum_ = sum;
  }
  [[nodiscard]] double value() const { return sum_ + error_; }

 private:
  double sum_ = 0;
  double error_ = 0;
};

}  // namespace isoroc

#endif
