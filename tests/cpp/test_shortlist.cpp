#include <isoroc/cutoff.h>
#include <isoroc/shortlist.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <cstddef>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include "ledger.h"
#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

Runs random_runs(Engine& engine, const std::vector<Cut>& cuts) {
  std::set<std::size_t> ends;
  for (int i = 0; i < 4; ++i) ends.insert(engine() % cuts.size());
  Runs runs;
  for (auto end = ends.begin(); end != ends.end();) {
    const Cut first = cuts[*end++];
    runs.push_back({first, end == ends.end() ? first : cuts[*end++]});
  }
  return runs;
}

std::vector<std::size_t> ranks_of(const Candidates& candidates,
                                  std::optional<Pair<std::size_t>> pair) {
  if (!pair) return {};
  const auto [upper, lower] = candidates.cuts_at(*pair);
  return {upper.rank(), lower.rank()};
}

}  // namespace

TEST_CASE("a shortlist has the very pair that all the cuts give") {
  Engine engine(1);
  std::size_t listed = 0;
  std::size_t all = 0;
  for (int trial = 0; trial < 300; ++trial) {
    CAPTURE(trial);
    ScoredCases sample = random_sample(engine, 700 + engine() % 8000, true);
    for (double& weight : sample.weights) {
      weight = trial % 3 == 0 ? weight / 7 : 1;
    }
    const Tally tally = sample.tally();
    const Ledger ledger =
        random_stakes(engine, tally.total()).ledger(tally.total());
    const Grid grid(tally);
    Allowed allowed = grid.cuts();
    if (trial % 4 == 0) allowed.pos = random_runs(engine, every_cut(tally));
    if (trial % 5 == 0) allowed.neg = random_runs(engine, every_cut(tally));

    const double budget = static_cast<double>(engine() % 11) / 10;
    const auto for_budget = [&](const Allowed& runs) {
      const Candidates own = grid.candidates(runs);
      return ranks_of(own,
                      within_abstention(own.curve, ledger, budget, own.roles));
    };
    const Allowed few = shortlist_for_budget(tally, ledger, allowed, budget);
    REQUIRE(for_budget(few) == for_budget(allowed));
    listed += grid.candidates(few).cuts.size();
    all += grid.candidates(allowed).cuts.size();

    const double cap = static_cast<double>(engine() % 10) / 20;
    const auto for_cap = [&](const Allowed& runs) {
      const Candidates own = grid.candidates(runs);
      return ranks_of(own, within_cost(own.curve, ledger, cap, own.roles));
    };
    REQUIRE(for_cap(shortlist_for_cap(tally, ledger, cap)) ==
            for_cap(grid.cuts()));
  }
  REQUIRE(10 * listed < all);
}

TEST_CASE("single thresholds agree with a look at every cut") {
  Engine engine(2);
  int tied = 0;
  for (int trial = 0; trial < 500; ++trial) {
    CAPTURE(trial);
    ScoredCases sample = random_sample(engine, 2 + engine() % 200);
    const Tally tally = sample.tally();
    const Point total = tally.total();
    const Runs runs = random_runs(engine, every_cut(tally));
    std::vector<Cut> cuts;
    std::vector<double> errors;
    for (const Cut cut : every_cut(tally)) {
      if (!contains(runs, cut)) continue;
      cuts.push_back(cut);
      errors.push_back(tally.point(cut).fp + total.tp - tally.point(cut).tp);
    }
    for (const bool negative : {false, true}) {
      const auto merit = [&](Cut cut) {
        const Point at = tally.point(cut);
        const Point zone = negative ? mirror(at, total) : at;
        return std::pair(zone.tp, -zone.fp);
      };
      const auto worse = [&](Cut a, Cut b) { return merit(a) < merit(b); };
      REQUIRE(fullest_cut(tally, runs, negative) ==
              *std::max_element(cuts.begin(), cuts.end(), worse));
    }
    const auto ties =
        std::count(errors.begin(), errors.end(),
                   *std::min_element(errors.begin(), errors.end()));
    const Stakes even{total.tp / (total.tp + total.fp), 1, 1};
    REQUIRE(count_cheapest(tally, runs, even.ledger(total)) ==
            static_cast<double>(ties));
    tied += ties > 1;
  }
  REQUIRE(tied > 50);
}
