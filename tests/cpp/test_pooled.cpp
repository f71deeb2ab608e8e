#include <isoroc/pooled.h>
#include <isoroc/row_costs.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <random>
#include <vector>

using namespace isoroc;

namespace {

// A curve that takes `size` cases one by one, the positives mostly first.
Candidates random_curve(std::mt19937& engine, int size) {
  Candidates found{{}, {{0, 0}}, {}};
  std::uniform_int_distribution<int> draw(0, size + 1);
  for (int i = 0; i < size; ++i) {
    const Point step = draw(engine) > i ? Point{1, 0} : Point{0, 1};
    found.curve.push_back(found.curve.back() + step);
  }
  return found;
}

// The least cost of each number of abstentions, over all the groups so far.
std::vector<double> with_group(const std::vector<double>& least,
                               const std::vector<Point>& curve, Point cost) {
  std::vector<double> next(least.size() + curve.size() - 1, kInfinity);
  for (std::size_t i = 0; i < curve.size(); ++i) {
    for (std::size_t j = i; j < curve.size(); ++j) {
      const double own =
          cost.fp * curve[i].fp + cost.tp * (curve.back().tp - curve[j].tp);
      for (std::size_t used = 0; used < least.size(); ++used) {
        next[used + j - i] = std::min(next[used + j - i], least[used] + own);
      }
    }
  }
  return next;
}

}  // namespace

TEST_CASE("a pooled budget costs what a full dynamic program finds") {
  std::mt19937 engine(1);
  constexpr int kSize = 40;
  for (int trial = 0; trial < 60; ++trial) {
    const int count = 2 + trial % 12;
    const double all = count * kSize;
    std::vector<Picks> groups;
    std::vector<double> least{0};
    for (int g = 0; g < count; ++g) {
      const Candidates candidates = random_curve(engine, kSize);
      const Point cost{1, trial % 2 == 0 ? 1 : 0.3 + 0.37 * g};
      const Point share{1.0 / kSize, 1.0 / kSize};
      const Ledger ledger{{candidates.curve.back(), share.tp * cost}, share};
      groups.emplace_back(candidates, ledger, 1.0 / count);
      least = with_group(least, candidates.curve, cost);
    }
    const auto budget =
        static_cast<std::ptrdiff_t>(engine() % least.size() / 2);
    const auto best =
        std::min_element(least.begin(), least.begin() + budget + 1);
    for (const double effort : {3e7, -1.0}) {
      Spent spent;
      const double share = static_cast<double>(budget) / all;
      for (const Pick& pick : within_pooled_budget(groups, share, {}, effort)) {
        spent = spent + pick.spent;
      }
      CHECK(spent.abstention <= share + 1e-9);
      if (effort > 0)
        CHECK_THAT(spent.cost * all, Catch::WithinAbs(*best, 1e-8));
    }
  }
}

TEST_CASE("no choice of windows holds more than a certified pooled budget") {
  std::mt19937 engine(2);
  std::uniform_real_distribution<double> uniform;
  constexpr std::size_t kSize = 400;
  const std::vector<PooledGroup> strata(2, {0.5, 0.5 / kSize, false});
  const double allowed = certified_pooled_budget(strata, 0.25, 0.2);
  REQUIRE(allowed > 0.15);
  const auto cases = static_cast<std::size_t>(allowed * 2 * kSize);
  // For each number of cases, the widest window that holds no more.
  const auto widest = [&] {
    std::vector<double> edges{0, 1};
    while (edges.size() < kSize + 2) edges.push_back(uniform(engine));
    std::sort(edges.begin(), edges.end());
    std::vector<double> widths(cases + 1, 0);
    for (std::size_t held = 0; held <= cases; ++held) {
      for (std::size_t i = 0; i + held + 1 < edges.size(); ++i) {
        widths[held] = std::max(widths[held], edges[i + held + 1] - edges[i]);
      }
    }
    return widths;
  };
  int misses = 0;
  for (int trial = 0; trial < 100; ++trial) {
    const std::vector<double> first = widest();
    const std::vector<double> second = widest();
    double most = 0;
    for (std::size_t held = 0; held <= cases; ++held) {
      most = std::max(most, (first[held] + second[cases - held]) / 2);
    }
    misses += most > 0.25 ? 1 : 0;
  }
  CHECK(misses <= 20);
}

TEST_CASE("a score's step is found, whatever the number of steps") {
  for (std::size_t size = 1; size < 40; ++size) {
    ChanceSteps steps{std::vector<double>(size, 0.5), {}, {}};
    std::vector<double> scores;
    for (std::size_t i = 0; i < size; ++i) {
      scores.push_back(-static_cast<double>(i));
      if (i > 0) steps.from.push_back(scores[i - 1]);
    }
    std::vector<std::size_t> found(size);
    steps.locate(scores.data(), size, found.data());
    for (std::size_t i = 0; i < size; ++i) CHECK(found[i] == i);
  }
}
