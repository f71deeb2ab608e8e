// The terms of a ratio over cells whose class may be unknown, and what they say
// about the kind of figure that it is.
#ifndef ISOROC_RATIO_TERMS_H
#define ISOROC_RATIO_TERMS_H

#include <isoroc/exact.h>
#include <isoroc/ratio.h>

#include <cmath>
#include <cstddef>
#include <set>
#include <utility>
#include <vector>

namespace isoroc {

// Of some terms, those that add anything. NaN is what depends on an unknown
// class: a ratio that needs such a number has no terms, and so no estimate.
inline std::vector<Term> counted_terms(const std::vector<Term>& terms) {
  std::vector<Term> counted;
  for (const Term& term : terms) {
    if (term.bottom == 0 && (term.top == 0 || std::isnan(term.top))) continue;
    if (std::isnan(term.top + term.bottom)) return {};
    counted.push_back(term);
  }
  return counted;
}

// With two kinds of cell a ratio rises or falls with one binomial share.
inline bool follows_one_share(const Ratio& ratio) {
  std::set<std::pair<double, double>> kinds;
  for (const Term& term : ratio.terms) kinds.emplace(term.top, term.bottom);
  return kinds.size() <= 2 && !ratio.within_classes;
}

struct PlainShare {
  double numerator = kNaN;
  double denominator = kNaN;
};

// If a ratio is so many cases out of so many, those two numbers.
inline PlainShare plain_share(const Ratio& ratio,
                              const std::vector<double>& cases) {
  if (ratio.within_classes || ratio.terms.empty()) return {};
  const double unit = ratio.terms.front().bottom;
  PlainShare share{0, 0};
  for (const auto& [cell, top, bottom] : ratio.terms) {
    if (bottom != unit || (top != 0 && top != unit)) return {};
    if (top != 0) share.numerator += cases[cell];
    share.denominator += cases[cell];
  }
  return share;
}

}  // namespace isoroc

#endif
