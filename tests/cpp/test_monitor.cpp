#include <isoroc/monitor.h>

#include <algorithm>
#include <catch2/catch.hpp>

using namespace isoroc;

namespace {

// The mean evidence after `periods` of two cases each, over every outcome.
double mean_evidence(const Watch& watch, int periods, double allowed,
                     double share) {
  double mean = 0;
  for (const double errors : {0.0, 1.0, 2.0}) {
    Watch next = watch;
    const double now = next.add({{1 - allowed, errors}, {-allowed, 2 - errors}},
                                {allowed, 1 - allowed});
    const double chance = (errors == 1 ? 2 : 1) * std::pow(share, errors) *
                          std::pow(1 - share, 2 - errors);
    mean += chance * (periods == 1
                          ? std::exp(now)
                          : mean_evidence(next, periods - 1, allowed, share));
  }
  return mean;
}

}  // namespace

TEST_CASE("the mean evidence stays at 1 on the target, and not off it") {
  const double allowed = GENERATE(0.02, 0.3, 0.9);
  const int periods = GENERATE(1, 2, 6);
  REQUIRE(mean_evidence({}, periods, allowed, allowed) == Approx(1));
  REQUIRE(mean_evidence({}, periods, allowed, allowed - 0.02) < 1);
  REQUIRE(mean_evidence({}, periods, allowed, allowed + 0.05) > 1);
}

TEST_CASE("empty periods, and a target that cannot fail, give no evidence") {
  Watch watch;
  REQUIRE(watch.add({}, {0.1, 0.9}) == Approx(0).margin(1e-12));
  REQUIRE(watch.add({{-1, 50}}, {1, 0}) == Approx(0).margin(1e-12));
}

TEST_CASE("an audited excess keeps its mean, and stays within the plan") {
  for (const double stands_for : {1.0, 4.0, 50.0}) {
    for (const double excess : {-0.1, 0.9}) {
      const double with = audited_excess(excess, true, stands_for, 4, -0.1);
      const double without = audited_excess(0, false, stands_for, 4, -0.1);
      REQUIRE(without + (with - without) / stands_for == Approx(excess));
      REQUIRE(std::min(with, without) >= -0.4 - 1e-12);
    }
  }
}

TEST_CASE("many good periods do not hide a bad one") {
  Watch watch;
  for (int period = 0; period < 1000; ++period) {
    REQUIRE(watch.add({{-0.05, 1e9}}, {0.05, 0.95}) < 0);
  }
  REQUIRE(watch.add({{0.95, 80}, {-0.05, 320}}, {0.05, 0.95}) > std::log(1e6));
}

TEST_CASE("at even odds, the planned cases just reach the alarm") {
  const ExcessRange range{0.05, 0.95};
  const auto cases = [](double n) {
    return std::vector<Excess>{{0.95, 0.1 * n}, {-0.05, 0.9 * n}};
  };
  const double needed = cases_to_detect(cases(1), range, 0, 0.05, 0);
  REQUIRE(Watch().add(cases(needed), range) >= std::log(20));
  REQUIRE(Watch().add(cases(0.7 * needed), range) < std::log(20));
  REQUIRE(cases_to_detect(cases(1), range, 0, 0.05, 1) > needed);
  REQUIRE(cases_to_detect({{-0.05, 1}}, range, 0, 0.05, 0) == kInfinity);
}
