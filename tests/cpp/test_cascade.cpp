#include <isoroc/cascade.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <vector>

#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

constexpr int kRanks = 6;

// A stage costs 1 and then 4, an abstention 10, and each answer must be right
// 80% of the time.
struct TwoStages {
  std::vector<double> first, last;
  std::vector<std::uint8_t> is_positive;

  TwoStages(Engine& engine, std::size_t size, bool tied = true) {
    for (std::size_t i = 0; i < size; ++i) {
      last.push_back(kRanks - static_cast<int>(i * kRanks / size));
      first.push_back(i == 0 ? kRanks
                             : 1 + static_cast<int>(engine() % kRanks));
      const double chance = (first.back() + last.back() - 2) / 10.0;
      is_positive.push_back(uniform(engine) < chance ? 1 : 0);
      if (!tied) last.back() += uniform(engine) - 0.5;
    }
    is_positive.back() = 0;
  }

  [[nodiscard]] StagedCases staged() const {
    return {{{first.data(), 1}, {last.data(), 4}},
            is_positive.data(),
            nullptr,
            last.size()};
  }

  [[nodiscard]] Cascade cascade() const {
    const auto size = static_cast<double>(last.size());
    const auto positives = static_cast<double>(
        std::count(is_positive.begin(), is_positive.end(), 1));
    const Point share{1 / size, 1 / size};
    const Ledger ledger{{{positives, size - positives}, share}, share};
    const std::vector<Target> target{{precision(ledger.skew), 0.8}};
    return {RankedCases(staged()), ledger, target, target, 10};
  }

  // By following every case through both stages.
  [[nodiscard]] Merit merit(Gate early, Gate late) const {
    Point pos{0, 0};
    Point neg{0, 0};
    double cost = 0;
    for (std::size_t i = 0; i < last.size(); ++i) {
      const bool passed = early.low < first[i] && first[i] < early.high;
      const Gate gate = passed ? late : early;
      const double rank = passed ? last[i] : first[i];
      cost += passed ? 5 : 1;
      if (rank >= gate.high) {
        ++(is_positive[i] == 1 ? pos.tp : pos.fp);
      } else if (rank <= gate.low) {
        ++(is_positive[i] == 0 ? neg.tp : neg.fp);
      } else {
        cost += 10;
      }
    }
    if (pos.tp < 4 * pos.fp || neg.tp < 4 * neg.fp) return {};
    return {(pos.tp > 0 ? 1 : 0) + (neg.tp > 0 ? 1 : 0),
            cost / static_cast<double>(last.size())};
  }
};

Gates every_gate(std::vector<double> scores) {
  scores.insert(scores.end(), {-kInfinity, kInfinity});
  std::sort(scores.begin(), scores.end());
  scores.erase(std::unique(scores.begin(), scores.end()), scores.end());
  Gates gates;
  for (const double low : scores) {
    for (const double high : scores) {
      if (low < high) gates.push_back({low, high});
    }
  }
  return gates;
}

}  // namespace

TEST_CASE("the gate of two stages is the best of all") {
  Engine engine(1);
  for (int trial = 0; trial < 300; ++trial) {
    const TwoStages cases(engine, 6 + engine() % 60, trial % 3 != 0);
    const Cascade cascade = cases.cascade();
    const Workers workers;
    GateSearch search(cascade, workers);
    Gate chosen = search.best()[0];
    chosen = {std::fmax(chosen.low, -kInfinity),
              std::fmin(chosen.high, kInfinity)};
    Merit best;
    Merit behind_chosen;
    for (const Gate late : every_gate(cases.last)) {
      for (const Gate early : every_gate(cases.first)) {
        const Merit merit = cases.merit(early, late);
        if (merit.beats(best)) best = merit;
      }
      const Merit merit = cases.merit(chosen, late);
      if (merit.beats(behind_chosen)) behind_chosen = merit;
    }
    for (const Merit found : {search.merit(), behind_chosen}) {
      REQUIRE(found.classes == best.classes);
      REQUIRE(found.cost == Approx(best.cost));
    }
  }
}

TEST_CASE("batches of cases change no gate's merit") {
  Engine engine(2);
  RankGates gates;
  for (int low = 0; low <= kRanks; ++low) {
    for (int high = low + 1; high <= kRanks + 1; ++high) {
      gates.push_back({low, high});
    }
  }
  for (int trial = 0; trial < 40; ++trial) {
    Cascade cascade = TwoStages(engine, 2000, false).cascade();
    if (trial % 2 == 0) cascade.margin = {2, 4};
    Cascade singly = cascade;
    singly.cases.batches.clear();
    for (std::size_t i = 0; i < singly.cases.size(); ++i) {
      singly.cases.batches.push_back({i, i + 1});
    }
    const GateScales quick(cascade, {gates[0]}, 0, gates);
    const GateScales slow(singly, {gates[0]}, 0, gates);
    for (const RankGate gate : gates) {
      REQUIRE(quick.merit(gate).classes == slow.merit(gate).classes);
      REQUIRE(quick.merit(gate).cost == slow.merit(gate).cost);
    }
  }
}

TEST_CASE("a margin doubts more errors than were seen, and fewer with data") {
  REQUIRE(Margin{}.doubted(7) == 7);
  // The upper score limit of a Poisson count: (9 - 3)^2 / 9 = (1 + 1)^2.
  REQUIRE(Margin{1, 1}.doubted(3) == Approx(9));
  REQUIRE(Margin{1, 3}.doubted(1) == Approx(3));
}

TEST_CASE("a zone's lead is over the strictest target, and grows with data") {
  const Skew skew{{100, 400}, {1, 1}};
  const std::vector<Target> both{{precision(skew), 0.9},
                                 {specificity(skew), 0.98}};
  REQUIRE(errors_allowed(both, 45) == Approx(5));
  REQUIRE(errors_allowed(both, 90) == Approx(8));
  REQUIRE(Margin{2, 7}.lead(both, {45, 5}) == Approx(0).margin(1e-9));
  // 500 errors may be, and 400 are.
  REQUIRE(Margin{2, 100}.lead(both, {45, 4}) ==
          Approx(100 / std::sqrt(450)).epsilon(0.01));
}

TEST_CASE("each class pays for the stages that it reaches") {
  Engine engine(4);
  const TwoStages cases(engine, 60);
  Point paid{0, 0};
  for (std::size_t i = 0; i < 60; ++i) {
    (cases.is_positive[i] == 1 ? paid.tp : paid.fp) +=
        2 < cases.first[i] && cases.first[i] < 6 ? 5 : 1;
  }
  const Pathway pathway = pathway_of(cases.staged(), {{2, 6}});
  REQUIRE(pathway.paid.tp == paid.tp);
  REQUIRE(pathway.paid.fp == paid.fp);
}

TEST_CASE("other cases' thresholds split the ranks as they do the pathway") {
  Engine engine(3);
  const Gates gates{{2, 6}};
  for (int trial = 0; trial < 50; ++trial) {
    const TwoStages own(engine, 30, trial % 2 == 0);
    const TwoStages other(engine, 10, trial % 2 == 0);
    const auto place = [](const TwoStages& cases, std::size_t i) {
      const double first = cases.first[i];
      return first >= 6   ? 100 + first
             : first <= 2 ? first - 100
                          : cases.last[i];
    };
    std::set<double, std::greater<>> marks;
    for (std::size_t i = 0; i < 10; ++i) marks.insert(place(other, i));
    // Of the early answers, which are 106, -98 or -99, the innermost stays.
    if (marks.count(-98) == 1) marks.erase(-99);
    const Pathway pathway = pathway_of(own.staged(), gates);
    const OtherCurve curve = curve_among(pathway.places, other.staged(), gates);
    REQUIRE(curve.thresholds.size() == marks.size());
    REQUIRE(curve.points.back().tp + curve.points.back().fp == 10);
    auto threshold = curve.thresholds.begin();
    for (const double mark : marks) {
      for (std::size_t i = 0; i < 30; ++i) {
        REQUIRE((pathway.ranks[i] >= *threshold) == (place(own, i) >= mark));
        REQUIRE((pathway.ranks[i] <= *threshold) == (place(own, i) <= mark));
      }
      ++threshold;
    }
  }
}
