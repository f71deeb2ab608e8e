#include <isoroc/cascade.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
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

  [[nodiscard]] Cascade cascade() const {
    const auto size = static_cast<double>(last.size());
    const auto positives = static_cast<double>(
        std::count(is_positive.begin(), is_positive.end(), 1));
    const Point share{1 / size, 1 / size};
    const Ledger ledger{{{positives, size - positives}, share}, share};
    const std::vector<Target> target{{precision(ledger.skew), 0.8}};
    return {RankedCases({{{first.data(), 1}, {last.data(), 4}},
                         is_positive.data(),
                         nullptr,
                         last.size()}),
            ledger, target, target, 10};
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
    if (trial % 2 == 0) cascade.margin = {2, 4, 1};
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
  const Point none{0, 0};
  REQUIRE(Margin{}.doubted(7, {20, 3}) == 7);
  // The upper score limit of a Poisson count: (9 - 3)^2 / 9 = 2^2.
  REQUIRE(Margin{2, 1}.doubted(3, none) == Approx(9));
  REQUIRE(Margin{2, 3}.doubted(1, none) == Approx(3));
  REQUIRE(Margin{2, 1}.doubted(1, {10, 0}) == Approx(9));
}
