// Gates that some cases choose, for other cases to certify.
//
// Gates that are a little too wide can leave no zone that passes, and a few
// cases cannot tell where that begins. So narrower ones are certified too, each
// with a small part of the risk, and the caller keeps the cheapest result. The
// proof needs only that the parts add up to 1; simulation set the numbers.
#ifndef ISOROC_CASCADE_SPLIT_H
#define ISOROC_CASCADE_SPLIT_H

#include <isoroc/cascade.h>
#include <isoroc/cascade_margin.h>
#include <isoroc/pathway.h>
#include <isoroc/random.h>
#include <isoroc/workers.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

namespace isoroc {

// How many cases of each unit are drawn, each by this `chance`. The seed is a
// hash of the sample's whole-number `marks`. So one sample has one split, which
// nobody can try again; and unlike a fixed seed, it favours no place in all.
inline std::vector<double> draw_by_lot(std::vector<double> sizes, double chance,
                                       const std::vector<double>& marks) {
  Random random(0, 0);
  for (const double mark : marks) {
    random.stir(static_cast<std::uint64_t>(static_cast<std::int64_t>(mark)));
  }
  for (double& size : sizes) size = random.binomial(size, chance);
  return sizes;
}

struct Attempt {
  Gates gates;
  double part;  // Of the risk.
};

struct Attempts {
  std::vector<Attempt> all;  // From the widest.
  bool started;              // Their tests begin where these cases look best.
};

// What the certificate will be.
struct LaterTest {
  double deviate;  // That a single test asks for.
  double times;    // Its cases, as a multiple of these.
  double worth;    // The independent cases that a weight of 1 stands for.
};

inline bool are_same(const Gates& first, const Gates& second) {
  const auto same_end = [](double a, double b) {
    return a == b || (std::isnan(a) && std::isnan(b));
  };
  return std::equal(first.begin(), first.end(), second.begin(), second.end(),
                    [&](Gate a, Gate b) {
                      return same_end(a.low, b.low) && same_end(a.high, b.high);
                    });
}

inline Attempts attempts_for(Cascade cascade, const LaterTest& test,
                             const Workers& workers) {
  // Of the errors that a zone may have here. With fewer, a start is too poor to
  // be worth its risk; with more, the gates need no reserve.
  constexpr double kErrorsForStart = 4;
  constexpr double kErrorsToBeSure = 300;
  struct Reserve {
    double width;
    double part;
  };
  constexpr std::array<Reserve, 2> kReserves{{{0.6, 0.13}, {0, 0.02}}};

  const Point total = cascade.ledger.skew.total;
  const double errors =
      test.worth * std::min(errors_allowed(cascade.pos, total.tp),
                            errors_allowed(cascade.neg, total.fp));
  const bool started = errors >= kErrorsForStart;
  // A test that guards all thresholds asks about one standard error more.
  cascade.margin = {test.deviate + (started ? 0 : 1), test.times * test.worth};
  GateSearch search(cascade, workers);
  std::vector<Attempt> all{{search.best(), 1}};
  if (errors >= kErrorsToBeSure) return {all, started};
  for (const auto& [width, part] : kReserves) {
    const Gates gates = search.narrowed(width);
    if (!are_same(gates, all.back().gates)) all.push_back({gates, 0});
    all.front().part -= part;
    all.back().part += part;
  }
  return {all, started};
}

}  // namespace isoroc

#endif
