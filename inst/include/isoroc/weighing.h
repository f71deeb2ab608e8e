// What a guarantee needs to know of unequal weights, along the scores: how much
// a case can weigh there, and how much the labelled ones do.
#ifndef ISOROC_WEIGHING_H
#define ISOROC_WEIGHING_H

#include <isoroc/exact.h>
#include <isoroc/tally.h>

#include <algorithm>
#include <cstddef>
#include <vector>

namespace isoroc {

// The cases whose oriented scores run from `low` to `high`, labelled or not.
struct Span {
  double low = kInfinity;
  double high = -kInfinity;
  // Of one independent unit, had it been labelled.
  double lightest = kInfinity;
  double heaviest = 0;
  // For each class, the labelled cases' squared weights over their weights.
  Point typical{0, 0};
};

// Highest scores first, and none empty.
using Weighing = std::vector<Span>;

inline Weighing mirrored(const Weighing& spans) {
  Weighing other;
  other.reserve(spans.size());
  for (auto span = spans.rbegin(); span != spans.rend(); ++span) {
    other.push_back({0.0 - span->high,
                     0.0 - span->low,
                     span->lightest,
                     span->heaviest,
                     {span->typical.fp, span->typical.tp}});
  }
  return other;
}

inline double heaviest_of(const Weighing& spans) {
  double heaviest = 0;
  for (const Span& span : spans) heaviest = std::max(heaviest, span.heaviest);
  return heaviest;
}

// For a sample that shows only its labelled cases. A weight belongs to its
// scores if a neighbouring span has nothing lighter. Any other, as an amount of
// money or a clinic's sampling weight is, might turn up at every score.
inline void spread_stray_weights(Weighing& spans) {
  double stray = 0;
  for (std::size_t i = 1; i + 1 < spans.size(); ++i) {
    const double beside =
        std::max(spans[i - 1].lightest, spans[i + 1].lightest);
    if (spans[i].heaviest > beside) stray = std::max(stray, spans[i].heaviest);
  }
  // Once one is astray, the scores explain none.
  if (stray > 0) stray = heaviest_of(spans);
  for (Span& span : spans) span.heaviest = std::max(span.heaviest, stray);
}

struct WeighedCase {
  double score;   // Oriented.
  double unit;    // What it can weigh: see Span.
  double weight;  // 0 without a label.
  double each;    // The part of that which one independent case has.
  bool positive;
};

// Up to about this many spans, which start at the tally's scores.
inline constexpr std::size_t kMostSpans = 256;

// `case_at(row)` gives a WeighedCase. The tally holds the labelled ones.
template <typename CaseAt>
Weighing weigh_spans(const Tally& tally, std::size_t rows,
                     const CaseAt& case_at) {
  std::vector<double> edges;
  const std::size_t stride = tally.bottom().rank() / kMostSpans + 1;
  for (Cut cut = Tally::top(); cut < tally.bottom();) {
    cut = tally.after(cut, stride);
    edges.push_back(tally.score_above(cut));
  }
  std::size_t size = 1;
  while (size <= edges.size()) size *= 2;
  edges.resize(size, -kInfinity);

  Weighing spans(size);
  std::vector<Point> totals(size, {0, 0});
  for (std::size_t row = 0; row < rows; ++row) {
    const WeighedCase one = case_at(row);
    std::size_t at = 0;
    for (std::size_t step = size / 2; step > 0; step /= 2) {
      at += step * static_cast<std::size_t>(one.score < edges[at + step - 1]);
    }
    Span& span = spans[at];
    span.low = std::min(span.low, one.score);
    span.high = std::max(span.high, one.score);
    span.lightest = std::min(span.lightest, one.unit);
    span.heaviest = std::max(span.heaviest, one.unit);
    if (one.weight == 0) continue;
    // A running mean, since a product of two weights could overflow.
    double Point::*const side = one.positive ? &Point::tp : &Point::fp;
    totals[at].*side += one.weight;
    span.typical.*side +=
        (one.each - span.typical.*side) * (one.weight / totals[at].*side);
  }
  const auto is_empty = [](const Span& span) { return span.heaviest == 0; };
  spans.erase(std::remove_if(spans.begin(), spans.end(), is_empty),
              spans.end());
  return spans;
}

}  // namespace isoroc

#endif
