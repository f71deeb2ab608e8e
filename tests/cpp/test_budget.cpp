#include <isoroc/budget.h>
#include <isoroc/hull.h>

#include <catch2/catch.hpp>

#include "ledger.h"
#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

constexpr double kSlack = 1e-10;

auto close_to(double value) { return Catch::WithinAbs(value, kSlack); }

struct Trial {
  std::vector<Point> curve;
  std::vector<Point> hull;
  Stakes stakes;

  [[nodiscard]] Ledger ledger() const { return stakes.ledger(curve.back()); }
  [[nodiscard]] Bill bill(Pair<std::size_t> pair) const {
    REQUIRE(pair.upper <= pair.lower);
    return stakes.bill(curve.at(pair.upper), curve.at(pair.lower),
                       curve.back());
  }
  [[nodiscard]] Bill bill(Pair<double> pair) const {
    REQUIRE(pair.upper <= pair.lower);
    return stakes.bill(along_hull(pair.upper), along_hull(pair.lower),
                       curve.back());
  }
  [[nodiscard]] Point along_hull(double place) const {
    const Point from = hull.at(static_cast<std::size_t>(std::floor(place)));
    const Point to = hull.at(static_cast<std::size_t>(std::ceil(place)));
    return from + (place - std::floor(place)) * (to - from);
  }
  [[nodiscard]] std::vector<Bill> every_bill() const {
    std::vector<Bill> bills;
    for (std::size_t i = 0; i < curve.size(); ++i) {
      for (std::size_t j = i; j < curve.size(); ++j) {
        bills.push_back(stakes.bill(curve[i], curve[j], curve.back()));
      }
    }
    return bills;
  }
};

Trial random_trial(Engine& engine, std::size_t most_cases) {
  const std::size_t size = 2 + engine() % (most_cases - 1);
  ScoredCases sample = random_sample(engine, size, engine() % 2 == 0);
  const Tally tally = sample.tally();
  return {points_of(tally, every_cut(tally)), points_of(tally, hull_of(tally)),
          random_stakes(engine, tally.total())};
}

// The bills with `excess` of at most zero, and the mixtures of two bills where
// it is zero: all the corners of the linear program over rules drawn by lot.
template <typename Excess>
std::vector<Bill> corners(const std::vector<Bill>& bills,
                          const Excess& excess) {
  std::vector<Bill> found;
  for (const Bill inside : bills) {
    if (excess(inside) > 0) continue;
    found.push_back(inside);
    for (const Bill outside : bills) {
      if (excess(outside) <= 0) continue;
      const double part = excess(inside) / (excess(inside) - excess(outside));
      found.push_back({(1 - part) * inside.answered + part * outside.answered,
                       (1 - part) * inside.cost + part * outside.cost});
    }
  }
  return found;
}

// Of the bills within a cap, the one that answers most, and then costs least.
Bill fullest_within(const std::vector<Bill>& bills, double cap) {
  Bill best{0, 0};
  for (const Bill bill : bills) {
    if (bill.cost > (cap + kSlack) * bill.answered) continue;
    const bool tied = std::abs(bill.answered - best.answered) < kSlack;
    if (tied ? bill.cost < best.cost : bill.answered > best.answered) {
      best = bill;
    }
  }
  return best;
}

// Of the bills within a budget, the cheapest an answer, and then the fullest.
Bill cheapest_within(const std::vector<Bill>& bills, double budget) {
  double least = kInfinity;
  for (const Bill bill : bills) {
    if (bill.answered >= 1 - budget - kSlack) {
      least = std::min(least, bill.per_answer());
    }
  }
  return fullest_within(bills, least);
}

void require_same(Bill found, Bill best) {
  REQUIRE_THAT(found.answered, close_to(best.answered));
  REQUIRE_THAT(found.cost, close_to(best.cost));
}

}  // namespace

TEST_CASE("within a cap, the pair abstains least of all pairs") {
  Engine engine(1);
  int abstaining = 0;
  int impossible = 0;
  for (int i = 0; i < 600; ++i) {
    CAPTURE(i);
    const Trial trial = random_trial(engine, 60);
    // Round caps are often met exactly.
    const double cap = static_cast<double>(engine() % 8) / 20;
    const Bill best = fullest_within(trial.every_bill(), cap);
    const auto pair = within_cost(trial.curve, trial.ledger(), cap);
    REQUIRE(pair.has_value() == (best.answered > 0));
    if (pair) require_same(trial.bill(*pair), best);
    abstaining += pair && pair->upper < pair->lower;
    impossible += !pair;
  }
  REQUIRE(abstaining > 100);
  REQUIRE(impossible > 0);
}

TEST_CASE("within a budget, the pair costs least of all pairs") {
  Engine engine(2);
  int abstaining = 0;
  for (int i = 0; i < 600; ++i) {
    CAPTURE(i);
    const Trial trial = random_trial(engine, 60);
    const double budget = static_cast<double>(engine() % 10) / 10;
    const auto pair = within_abstention(trial.curve, trial.ledger(), budget);
    require_same(trial.bill(pair), cheapest_within(trial.every_bill(), budget));
    abstaining += pair.upper < pair.lower;
  }
  REQUIRE(abstaining > 100);
}

TEST_CASE("within a cap by lot, no mixture of pairs abstains less") {
  Engine engine(3);
  int by_lot = 0;
  for (int i = 0; i < 300; ++i) {
    CAPTURE(i);
    const Trial trial = random_trial(engine, 16);
    const double cap = 0.3 * uniform(engine);
    const auto mixtures = corners(trial.every_bill(), [cap](Bill bill) {
      return bill.cost - cap * bill.answered;
    });
    const auto pair = within_cost_by_lot(trial.hull, trial.ledger(), cap);
    require_same(trial.bill(pair), fullest_within(mixtures, cap));
    by_lot += std::fmod(pair.upper + pair.lower, 1) > 0;
  }
  REQUIRE(by_lot > 50);
}

TEST_CASE("within a budget by lot, no mixture of pairs costs less") {
  Engine engine(4);
  int by_lot = 0;
  for (int i = 0; i < 300; ++i) {
    CAPTURE(i);
    const Trial trial = random_trial(engine, 16);
    const double budget = 0.9 * uniform(engine);
    const auto mixtures = corners(trial.every_bill(), [budget](Bill bill) {
      return 1 - budget - bill.answered;
    });
    const auto pair =
        within_abstention_by_lot(trial.hull, trial.ledger(), budget);
    require_same(trial.bill(pair), cheapest_within(mixtures, budget));
    by_lot += std::fmod(pair.upper + pair.lower, 1) > 0;
  }
  REQUIRE(by_lot > 50);
}
