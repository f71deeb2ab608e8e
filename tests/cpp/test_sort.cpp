#include <isoroc/radix_sort.h>
#include <isoroc/workers.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <cstring>
#include <functional>
#include <map>
#include <stdexcept>
#include <thread>

#include "sample.h"

using namespace isoroc;
using namespace isoroc::testing;

namespace {

double from_bits(std::uint64_t bits) {
  double value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return std::isnan(value) ? kInfinity : value;
}

using Pattern = std::function<double(Engine&, double)>;

// Each maps a source of chance and the row's number to a score.
const std::map<std::string, Pattern> kPatterns{
    {"any bits", [](Engine& e, double) { return from_bits(e()); }},
    {"uniform", [](Engine& e, double) { return uniform(e); }},
    {"constant", [](Engine&, double) { return 0.3; }},
    {"rising", [](Engine&, double i) { return i; }},
    {"falling", [](Engine&, double i) { return -i; }},
    {"rising ties", [](Engine&, double i) { return std::floor(i / 7); }},
    {"one swap", [](Engine&, double i) { return i == 262144 ? 0 : i; }},
    // Each half is in order, and 400,000 rows on two threads part between them.
    {"step back", [](Engine&, double i) { return i > 200000 ? i - 1.5 : i; }},
    {"step up", [](Engine&, double i) { return i > 200000 ? 1.5 - i : -i; }},
    {"sawtooth", [](Engine&, double i) { return std::fmod(i, 257) - 128; }},
    {"signed zeros", [](Engine& e, double) { return e() % 2 ? -0.0 : 0.0; }},
    {"subnormal",
     [](Engine& e, double) { return from_bits(e() % 99 | (e() << 63)); }},
    {"last bits",
     [](Engine& e, double) { return 1 + std::ldexp(e() % 4096, -52); }},
    {"saturated",
     [](Engine& e, double) {
       return 1 / (1 + std::exp(90 * uniform(e) - 45));
     }},
    {"one bit each",
     [](Engine& e, double) { return 1 + std::ldexp(1, -int(e() % 53)); }},
    {"far outliers", [](Engine& e, double) {
       return e() % 999 ? 1e9 + uniform(e) : (e() % 2 ? 1 : -1) * kInfinity;
     }}};

}  // namespace

static void check_patterns(std::size_t size, bool weighted) {
  for (const auto& [name, pattern] : kPatterns) {
    const std::string trial = name + " " + std::to_string(size);
    CAPTURE(trial);
    Engine engine(size);
    ScoredCases sample;
    std::vector<std::pair<double, double>> expected[2];
    for (std::size_t i = 0; i < size; ++i) {
      sample.scores.push_back(pattern(engine, static_cast<double>(i)));
      sample.is_positive.push_back(engine() % 3 == 0);
      const double weight = static_cast<double>(1 + engine() % 5);
      if (weighted) sample.weights.push_back(weight);
      expected[sample.is_positive[i]].emplace_back(sample.scores[i],
                                                   weighted ? weight : 1);
    }
    const Tally tally = sample.tally(Workers(1 + size % 3, nullptr));
    for (int positive = 0; positive < 2; ++positive) {
      auto& rows = expected[positive];
      std::sort(rows.begin(), rows.end(), std::greater<>());
      const Ranking& ranking = positive ? tally.pos() : tally.neg();
      REQUIRE(ranking.size() == rows.size());
      std::size_t wrong = 0;
      double total = 0;
      for (std::size_t i = 0; i < rows.size(); ++i) {
        total += rows[i].second;
        wrong += ranking.score(i) != rows[i].first;
        if (i + 1 == rows.size() || rows[i + 1].first != rows[i].first) {
          wrong += ranking.weight_of_first(i + 1) != total;
        }
      }
      REQUIRE(wrong == 0);
    }
  }
}

TEST_CASE("the tally is each class in std::sort's order") {
  for (const std::size_t size : {0, 1, 2, 25, 80, 1000, 65535, 65536, 400000}) {
    check_patterns(size, false);
    check_patterns(size, true);
  }
}

TEST_CASE("workers run each task once") {
  for (const std::size_t threads : {0, 1, 3}) {
    std::vector<int> runs(1000);
    Workers(threads, nullptr).run(runs.size(), [&](Task task) {
      ++runs[task.index];
    });
    REQUIRE(std::count(runs.begin(), runs.end(), 1) == 1000);
  }
}

TEST_CASE("a task's exception reaches the caller") {
  const auto fail = [](Task task) {
    if (task.index == 7) throw std::bad_alloc();
  };
  REQUIRE_THROWS_AS(Workers(2, nullptr).run(100, fail), std::bad_alloc);
}

TEST_CASE("an interrupt of any type stops the tasks and joins the threads") {
  struct Interrupt {};
  std::atomic<int> running{0};
  const Workers workers(2, [](std::size_t) { throw Interrupt{}; });
  const auto wait = [&](Task task) {
    ++running;
    while (!task.stop) std::this_thread::yield();
    --running;
  };
  REQUIRE_THROWS_AS(workers.run(100, wait), Interrupt);
  REQUIRE(running == 0);
}
