// The few cuts of a large tally that can be in the best pair of budget.h.
//
// The best pair among evenly spaced cuts bounds both the abstention and the
// cost of the best of all. A stretch between two of those cuts is dropped if it
// cannot keep within the bounds even at the best corner of its box, with any
// stretch of the other zone. What is left is spaced more closely, and so on.
#ifndef ISOROC_SHORTLIST_H
#define ISOROC_SHORTLIST_H

#include <isoroc/budget.h>
#include <isoroc/candidates.h>
#include <isoroc/exact.h>
#include <isoroc/reliable.h>
#include <isoroc/search.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <cstddef>
#include <deque>
#include <vector>

namespace isoroc {

namespace detail {

// Bounds are this much wider than they need be, which is far beyond rounding
// and the tolerances of budget.h.
inline constexpr double kLeeway = 1e-9;

// What a rule leaves unanswered, and what an answer of it costs.
struct Bounds {
  double abstention;
  double rate;
};

inline Bounds bounds_of(const Candidates& candidates, Pair<std::size_t> pair,
                        const Ledger& ledger) {
  const Point upper = candidates.curve[pair.upper];
  const Point lower = candidates.curve[pair.lower];
  const Load load = called_positive(ledger, upper) +
                    called_negative(ledger, candidates.curve.back() - lower);
  return {ledger.abstention(upper, lower), load.rate()};
}

// Some cuts, the shares of the cases above the first and the last of them, and
// the least excess that a zone can have at any.
struct Stretch {
  Run run;
  double from;
  double to;
  double excess = 0;
};
using Stretches = std::vector<Stretch>;

inline Stretches stretches_of(const Tally& tally, const Ledger& ledger,
                              const Runs& runs, std::size_t rows) {
  const auto share = [&](Cut cut) {
    return ledger.abstention({0, 0}, tally.point(cut));
  };
  Stretches found;
  for (const Run& run : runs) {
    Cut first = run.first;
    do {
      const Cut last = std::min(tally.after(first, rows), run.last);
      found.push_back({{first, last}, share(first), share(last)});
      first = last;
    } while (first < run.last);
  }
  return found;
}

inline Runs ends_of(const Stretches& stretches) {
  Runs ends;
  for (const Stretch& stretch : stretches) {
    for (const Cut cut : {stretch.run.first, stretch.run.last}) {
      if (ends.empty() || ends.back().last < cut) ends.push_back({cut, cut});
    }
  }
  return ends;
}

// The cuts of the `own` stretches whose excess one of the `others` can make up
// for, from at most `before` above them to `after` below.
inline Runs with_partner(const Stretches& own, const Stretches& others,
                         double before, double after) {
  Runs kept;
  std::deque<const Stretch*> window;  // Its excesses rise.
  auto next = others.begin();
  for (const Stretch& stretch : own) {
    for (; next != others.end() && next->from <= stretch.to + after + kLeeway;
         ++next) {
      while (!window.empty() && window.back()->excess >= next->excess) {
        window.pop_back();
      }
      window.push_back(&*next);
    }
    while (!window.empty() &&
           window.front()->to < stretch.from - before - kLeeway) {
      window.pop_front();
    }
    if (window.empty() || stretch.excess > -window.front()->excess) continue;
    if (!kept.empty() && kept.back().last == stretch.run.first) {
      kept.back().last = stretch.run.last;
    } else {
      kept.push_back(stretch.run);
    }
  }
  return kept;
}

// `tighten(candidates, bounds)` lowers the bounds to those of their best pair.
template <typename Tighten>
Allowed shortlist(const Tally& tally, const Ledger& ledger, Allowed allowed,
                  Bounds bounds, const Tighten& tighten) {
  constexpr std::size_t kFirstStretches = 128;
  constexpr std::size_t kZoom = 4;
  const Point total = tally.total();
  for (std::size_t rows = tally.bottom().rank() / kFirstStretches; rows > kZoom;
       rows /= kZoom) {
    Stretches pos = stretches_of(tally, ledger, allowed.pos, rows);
    Stretches neg = stretches_of(tally, ledger, allowed.neg, rows);
    tighten(Grid(tally).candidates({ends_of(pos), ends_of(neg)}), bounds);
    // A hit always lowers the excess, and so does an error below the cap.
    const double cap = bounds.rate * (1 + kLeeway);
    for (Stretch& stretch : pos) {
      const Point few = tally.point(stretch.run.first);
      const Point all = tally.point(stretch.run.last);
      stretch.excess =
          std::min(called_positive(ledger, {all.tp, few.fp}).excess(cap),
                   called_positive(ledger, all).excess(cap));
    }
    for (Stretch& stretch : neg) {
      const Point few = total - tally.point(stretch.run.last);
      const Point all = total - tally.point(stretch.run.first);
      stretch.excess =
          std::min(called_negative(ledger, {few.tp, all.fp}).excess(cap),
                   called_negative(ledger, all).excess(cap));
    }
    allowed = {with_partner(pos, neg, 0, bounds.abstention),
               with_partner(neg, pos, bounds.abstention, 0)};
  }
  return allowed;
}

}  // namespace detail

// Of the cuts that are `allowed`, enough for within_abstention() to find the
// pair that it would among all.
inline Allowed shortlist_for_budget(const Tally& tally, const Ledger& ledger,
                                    const Allowed& allowed, double budget) {
  const auto tighten = [&](const Candidates& some, detail::Bounds& bounds) {
    const auto pair = within_abstention(some.curve, ledger, budget, some.roles);
    if (!pair) return;
    const detail::Bounds found = detail::bounds_of(some, *pair, ledger);
    bounds.rate = std::min(bounds.rate, found.rate);
    // Nothing costs less, so only answering more can be better.
    if (found.rate == 0) {
      bounds.abstention = std::min(bounds.abstention, found.abstention);
    }
  };
  return detail::shortlist(tally, ledger, allowed,
                           {budget, above_any_rate(ledger)}, tighten);
}

// The same for within_cost().
inline Allowed shortlist_for_cap(const Tally& tally, const Ledger& ledger,
                                 double cap) {
  const Point mass = ledger.skew.mass();
  const auto tighten = [&](const Candidates& some, detail::Bounds& bounds) {
    const auto pair = within_cost(some.curve, ledger, cap, some.roles);
    if (!pair) return;
    const detail::Bounds found = detail::bounds_of(some, *pair, ledger);
    bounds.abstention = std::min(bounds.abstention, found.abstention);
    // Nothing abstains less, so only costing less can be better, or tie.
    if (found.abstention == 0) {
      const double tie = kTolerance * (mass.tp + mass.fp);
      bounds.rate = std::min(bounds.rate, found.rate + tie);
    }
  };
  return detail::shortlist(tally, ledger,
                           {whole_curve(tally), whole_curve(tally)},
                           {1, std::min(cap, above_any_rate(ledger))}, tighten);
}

}  // namespace isoroc

#endif
