#include <isoroc/solver.h>

#include <catch2/catch.hpp>
#include <functional>

#include "binomial.h"
#include "ledger.h"
#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

auto close_to(double value) { return Catch::WithinAbs(value, 1e-10); }

// Whole scores of which every third is on the grid.
struct Trial {
  explicit Trial(Engine& engine)
      : sample(random_sample(engine, 4 + engine() % 30)) {
    for (double& score : sample.scores) score = std::fmod(score, 12);
    const Tally tally = sample.tally();
    stakes = random_stakes(engine, tally.total());
    problem.emplace(Problem{tally, {}, {stakes.ledger(tally.total()), false}});
    problem->grid = {12, 9, 6, 3, 0, -3, -6, -9, -12};
  }

  [[nodiscard]] Bill bill(const Rule& rule) const {
    Point upper{0, 0};
    Point lower{0, 0};
    for (std::size_t i = 0; i < sample.scores.size(); ++i) {
      const Point one = sample.is_positive[i] == 1 ? Point{1, 0} : Point{0, 1};
      const Decision decision = rule.decide(sample.scores[i]);
      if (decision == Decision::kPositive) upper = upper + one;
      if (decision != Decision::kNegative) lower = lower + one;
    }
    return stakes.bill(upper, lower, problem->tally.total());
  }

  [[nodiscard]] Bill solved() const {
    const Workers workers;
    const Rule rule = Solver(*problem, kSeriesBeta, workers).rules()[0];
    for (const double threshold : {rule.pos.threshold, rule.neg.threshold}) {
      CHECK((std::isnan(threshold) || std::fmod(threshold, 3) == 0));
    }
    return bill(rule);
  }

  [[nodiscard]] double least(const std::function<double(Bill)>& loss) const {
    double best = kInfinity;
    for (const double pos : problem->grid) {
      for (const double neg : problem->grid) {
        if (neg > pos) continue;
        best = std::fmin(best, loss(bill({Zone::from(pos), Zone::from(neg)})));
      }
    }
    return best;
  }

  ScoredCases sample;
  Stakes stakes{};
  std::optional<Problem> problem;
};

}  // namespace

TEST_CASE("a budget on a grid has the cheapest answers") {
  Engine engine(1);
  for (int i = 0; i < 300; ++i) {
    Trial trial(engine);
    const double budget = 0.7 * uniform(engine);
    trial.problem->budget = budget;
    const Bill found = trial.solved();
    CHECK(1 - found.answered <= budget + 1e-10);
    CHECK_THAT(found.per_answer(), close_to(trial.least([budget](Bill bill) {
                 return 1 - bill.answered <= budget ? bill.per_answer()
                                                    : kInfinity;
               })));
  }
}

TEST_CASE("a cap on a grid answers most") {
  Engine engine(2);
  for (int i = 0; i < 300; ++i) {
    Trial trial(engine);
    const double cap = 0.5 * uniform(engine);
    trial.problem->cap = cap;
    CHECK_THAT(-trial.solved().answered, close_to(trial.least([cap](Bill bill) {
      return bill.cost <= cap * bill.answered ? -bill.answered : 0;
    })));
  }
}

TEST_CASE("prices on a grid give the least expected cost") {
  Engine engine(3);
  for (int i = 0; i < 300; ++i) {
    Trial trial(engine);
    const double price = 0.7 * uniform(engine);
    trial.problem->prices = {
        {0, trial.stakes.cost_fp}, {price, price}, {trial.stakes.cost_fn, 0}};
    const auto paid = [price](Bill bill) {
      return bill.cost + price * (1 - bill.answered);
    };
    CHECK_THAT(paid(trial.solved()), close_to(trial.least(paid)));
  }
}

TEST_CASE("every requirement and every sharer gets an equal part of the risk") {
  Engine engine(4);
  Trial trial(engine);
  Problem& problem = *trial.problem;
  CHECK_FALSE(problem.risk_share().has_value());
  const Requirement one{MetricKind::kSpecificity, 0, 0.9};
  problem.risk = 0.12;
  problem.pos = {{one}};
  CHECK_THAT(*problem.risk_share(), close_to(0.12));
  problem.neg = {{one, one}};
  CHECK_THAT(*problem.risk_share(), close_to(0.04));
  problem.budget = 0.1;
  CHECK_THAT(*problem.risk_share(), close_to(0.03));
  problem.sharers = 3;
  CHECK_THAT(*problem.risk_share(), close_to(0.01));
}

TEST_CASE("trusting the first cuts changes no rule") {
  Engine engine(5);
  const Workers workers;
  int in_head = 0;
  int beyond_head = 0;
  for (int trial = 0; trial < 60; ++trial) {
    ScoredCases sample = random_sample(engine, 300 + engine() % 1500);
    const Tally tally = sample.tally();
    const Point total = tally.total();
    const Point each = 1 / (total.tp + total.fp) * Point{1, 1};
    const Ledger ledger = trial % 3 == 0 ? Stakes{0.3, 1, 1}.ledger(total)
                                         : Ledger{{total, each}, each};
    Problem problem{tally, {}, {ledger, trial % 3 != 0}, {}, {}};
    problem.risk = 0.3;
    std::vector<Choice> choices;
    for (const double value : {0.4, 0.7, 0.9, 0.97}) {
      Requirements side{{MetricKind::kPrecision, 0, value}};
      if (trial % 4 == 0) side.push_back({MetricKind::kSpecificity, 0, 0.99});
      problem.pos.push_back(side);
      problem.neg.push_back(side);
    }
    for (std::size_t i = 0; i < 16; ++i) choices.push_back({i / 4, i % 4});
    const Solver solver(problem, kSeriesBeta, workers);
    const std::vector<Rule> rules = solver.rules(choices);
    for (std::size_t i = 0; i < choices.size(); ++i) {
      const Pair<Cut> pair = least_abstaining(
          tally,
          {solver.allowed(problem.pos[choices[i].pos], false),
           unmirror(tally, solver.allowed(problem.neg[choices[i].neg], true))},
          ledger);
      const Outcome expected =
          outcome_of(rule_at(tally, pair.upper, pair.lower), tally);
      const Outcome found = outcome_of(rules[i], tally);
      CAPTURE(trial, i);
      for (const auto zone : {&Outcome::called_pos, &Outcome::called_neg}) {
        REQUIRE((found.*zone).tp == (expected.*zone).tp);
        REQUIRE((found.*zone).fp == (expected.*zone).fp);
      }
      if (pair.upper != Tally::top()) {
        ++(head_of(tally) < pair.upper ? beyond_head : in_head);
      }
    }
  }
  REQUIRE(in_head > 10);
  REQUIRE(beyond_head > 100);
}

TEST_CASE("an intersection holds the cuts that are in both") {
  const auto run = [](std::size_t first, std::size_t last) {
    return Run{{first, 0}, {last, 0}};
  };
  const Runs both =
      intersection({run(0, 3), run(5, 9)}, {run(3, 6), run(8, 8), run(10, 12)});
  REQUIRE(both.size() == 3);
  const std::vector<std::size_t> ends{
      both[0].first.rank(), both[0].last.rank(),  both[1].first.rank(),
      both[1].last.rank(),  both[2].first.rank(), both[2].last.rank()};
  CHECK(ends == std::vector<std::size_t>{3, 3, 5, 6, 8, 8});
}
