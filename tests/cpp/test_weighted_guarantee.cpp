#include <isoroc/betting.h>
#include <isoroc/weighing.h>
#include <isoroc/weighted_guarantee.h>

#include <catch2/catch.hpp>

#include "binomial.h"
#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

Weighing spans_of(ScoredCases& sample, const Tally& tally) {
  return weigh_spans(tally, sample.scores.size(), [&](std::size_t row) {
    const double weight = sample.weights[row];
    return WeighedCase{sample.scores[row], weight, weight, weight,
                       sample.is_positive[row] != 0};
  });
}

// By a search over the stakes, for excesses that are at least -1.
double searched_log_capital(const std::vector<double>& excesses) {
  double best = 0;
  for (double stake = 0.0005; stake < 1; stake += 0.001) {
    double capital = 0;
    for (const double x : excesses) capital += std::log1p(stake * x);
    best = std::max(best, capital);
  }
  return best;
}

// The bound of Account::bet_on_sums() at its best stake, in closed form.
double best_log_capital(double sum, double squares) {
  return sum > 0 ? sum - squares * std::log1p(sum / squares) : 0;
}

}  // namespace

TEST_CASE("some stake reaches the capital that is promised") {
  Engine engine(1);
  for (int trial = 0; trial < 50; ++trial) {
    const double errors = 0.2 * uniform(engine);
    std::vector<double> excesses;
    double sum = 0;
    double squares = 0;
    for (int unit = 0; unit < 100; ++unit) {
      const double x = uniform(engine) * (uniform(engine) < errors ? -1 : 0.2);
      excesses.push_back(x);
      sum += x;
      squares += x * x;
    }
    const double searched = searched_log_capital(excesses);
    Account account;
    account.bet_on_sums(stake_for(sum, squares, 1), sum, squares);
    CHECK(account.log_capital() == Approx(best_log_capital(sum, squares)));
    CHECK(account.log_capital() <= searched + 1e-3);
    CHECK(account.log_capital() >= 0.6 * searched - 1e-3);
  }
}

TEST_CASE("a zone's capital comes from its rows, and its heaviest one") {
  Engine engine(2);
  for (int trial = 0; trial < 30; ++trial) {
    ScoredCases sample = random_sample(engine, 120, true);
    const Tally tally = sample.tally();
    const Weighing spans = spans_of(sample, tally);
    const std::optional<Clusters> none;
    WeighedZone zone(tally, spans, none);
    const ZoneShareClaim claim{0.4, 0.05, kSeriesBeta};
    for (Cut cut = Tally::top(); cut < tally.bottom();) {
      cut = tally.after(cut);
      zone.grow_to(cut);
      double heaviest = 0;
      double sum = 0;
      double squares = 0;
      for (std::size_t row = 0; row < sample.scores.size(); ++row) {
        if (sample.scores[row] < tally.score_above(cut)) continue;
        const double x = sample.weights[row] * (sample.is_positive[row] - 0.4);
        heaviest = std::max(heaviest, sample.weights[row]);
        sum += x;
        squares += x * x;
      }
      const double loss = 0.4 * heaviest;
      CHECK(zone.settle(1, claim.excess(tally.point(cut), tally.total()))
                .log_capital() ==
            Approx(best_log_capital(sum / loss, squares / loss / loss))
                .margin(1e-9));
    }
  }
}

TEST_CASE("a weight that the scores do not explain may turn up anywhere") {
  const auto spread = [](const std::vector<double>& weights) {
    Weighing spans;
    for (const double weight : weights) spans.push_back({0, 0, weight, weight});
    spread_stray_weights(spans);
    return spans.front().heaviest;
  };
  CHECK(spread({1, 1, 5, 5, 20, 20}) == 1);
  CHECK(spread({1, 1, 5, 1, 20, 20}) == 20);
}
