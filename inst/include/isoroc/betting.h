// Tests by betting. Every target is a half-plane: each independent unit has an
// excess, whose mean is on one side of 0 if the target holds. A gambler who
// stakes on the other side multiplies their capital by 1 + stake * excess for
// each unit. While no factor can be negative, the capital grows to 1 / risk by
// a chance of at most the risk, whenever they stop (Ville's inequality).
#ifndef ISOROC_BETTING_H
#define ISOROC_BETTING_H

#include <cmath>

namespace isoroc {

// So many independent `cases` with this excess.
struct Excess {
  double each;
  double cases;
};

// No excess can be below -loss or above gain, whatever the labels are.
struct ExcessRange {
  double loss;
  double gain;
};

// The logarithm of the capital that the best stake is sure to reach, from the
// `sum` and the sum of `squares` of excesses that are at least -1. It rests on
// log(1 + s x) >= s x + x^2 (s + log(1 - s)) (Fan, Grama and Liu, 2015), whose
// best stake s is sum / (sum + squares).
inline double best_log_capital(double sum, double squares) {
  if (!(sum > 0)) return 0;
  return squares > 0 ? sum - squares * std::log1p(sum / squares) : sum;
}

}  // namespace isoroc

#endif
