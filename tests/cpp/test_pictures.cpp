#include <isoroc/band_entries.h>
#include <isoroc/histogram.h>
#include <isoroc/roc_picture.h>
#include <isoroc/score_axis.h>
#include <isoroc/zone_picture.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <cstddef>
#include <random>
#include <vector>

using namespace isoroc;

namespace {

template <typename Shape>
ScorePanel shaped_normals(const Shape& shape) {
  std::mt19937 engine(1);
  std::normal_distribution<double> normal;
  ScorePanel panel{std::vector<double>(500), std::vector<double>(500, 1)};
  for (double& score : panel.scores) score = shape(normal(engine));
  return panel;
}

// The scores 5 to 1, each with a fifth of both classes.
std::vector<KeptScore> five_scores() {
  std::vector<KeptScore> kept;
  for (const double i : {1, 2, 3, 4, 5})
    kept.push_back({6 - i, {i / 5, i / 5}});
  return kept;
}

}  // namespace

TEST_CASE("the axis is the one on which the scores are normal") {
  const auto kind = [](const auto& shape) {
    return fullest_axis({shaped_normals(shape)}, {}, 30).kind;
  };
  CHECK(kind([](double z) { return z; }) == AxisKind::kLinear);
  CHECK(kind([](double z) { return std::exp(4 * z); }) == AxisKind::kLog);
  CHECK(kind([](double z) { return 1 / (1 + std::exp(6 * z)); }) ==
        AxisKind::kLogOdds);
  CHECK(fullest_axis({}, {0.5}, 30).kind == AxisKind::kLinear);
}

TEST_CASE("ticks keep apart, and come back from their places exactly") {
  for (const AxisKind kind : {AxisKind::kLog, AxisKind::kLogOdds}) {
    const ScoreAxis axis{kind, 1e-9, 1e-15};
    const std::vector<double> ticks = axis.ticks(0, 1, 9);
    const std::vector<double> places = axis.places_of(ticks);
    REQUIRE(ticks.size() >= 4);
    CHECK(axis.scores_at(places) == ticks);
    for (std::size_t i = 1; i < places.size(); ++i) {
      CHECK(places[i] - places[i - 1] >
            (axis.place_of(1) - axis.place_of(0)) / 9);
    }
    CHECK(axis.scores_at({axis.place_of(0.123)})[0] == Approx(0.123));
  }
}

TEST_CASE("a zone's limit lies between two values' bars") {
  const Rule rule{Zone::from(3.2), Zone::from(2)};
  const ZonePicture few(rule, five_scores(), false, 30, 0);
  CHECK(few.limits().pos.threshold == 3.5);
  CHECK(few.limits().neg.threshold == 2.5);
  const ZonePicture many(rule, five_scores(), false, 3, 0);
  CHECK(many.limits().pos.threshold == 3.2);
  const ZonePicture none({Zone::from(kInfinity), {}}, {}, true, 30, 0);
  CHECK(std::isnan(none.limits().pos.threshold));
}

TEST_CASE("each score's share is split among the answers") {
  const Rule plain{Zone::from(4), Zone::from(2)};
  const auto sure = ZonePicture(plain, five_scores(), false, 30, 0)
                        .shares({0.4, 0.4}, {0.6, 0.6});
  const std::vector<std::size_t> zones{0, 0, 1, 2, 2};
  for (std::size_t i = 0; i < zones.size(); ++i) {
    CHECK(sure[i].shares[zones[i]].tp == Approx(0.2));
  }
  const Rule random{{3, 4, 0.25}, Zone::from(2)};
  const auto drawn = ZonePicture(random, five_scores(), false, 30, 0)
                         .shares({0.45, 0.45}, {0.6, 0.6});
  CHECK(drawn[2].shares[0].fp == Approx(0.05));
  CHECK(drawn[2].shares[1].fp == Approx(0.15));
}

TEST_CASE("bars of one place are stacked away from zero") {
  const std::vector<StackedBar> bars = stacked_bars({{1, 2, kNaN, kNaN, 1, 1},
                                                     {1, 3, kNaN, kNaN, 1, 2},
                                                     {1, -4, kNaN, kNaN, 1, 1},
                                                     {1, 5, kNaN, kNaN, 1, 1},
                                                     {1, 6, kNaN, kNaN, 2, 3}},
                                                    30, 1);
  std::vector<double> ends;
  for (const StackedBar& bar : bars)
    ends.insert(ends.end(), {bar.base, bar.top});
  CHECK(ends == std::vector<double>{0, 7, 7, 10, 0, -4, 0, 6});
}

TEST_CASE("a stretch of a line has its own ends, and short steps") {
  const std::vector<Point> line{{0, 0}, {0.5, 0}, {1, 0.5}, {1, 1}};
  const std::vector<Point> part = line_between(line, {0.25, 0}, {0.75, 0.25});
  REQUIRE(part.size() == 3);
  CHECK(part[1].tp == 0.5);
  CHECK(line_between(line, line[1], line[1]).empty());
  const std::vector<Point> steps = short_steps(line[1], line[2]);
  REQUIRE(steps.size() == 100);
  CHECK(steps[50].fp == Approx(0.25));
}

TEST_CASE("the labels of close points are a line apart") {
  const auto close = label_anchors({{0.1, 0.5}, {0.2, 0.55}}, 0.7);
  CHECK(close[0].vjust - close[1].vjust > 1);
  const auto far = label_anchors({{0.01, 0.1}, {0.8, 0.9}}, 0.7);
  CHECK((far[0].vjust < 0 && far[0].hjust < 0));
  CHECK((far[1].vjust > 1 && far[1].hjust > 1));
}

TEST_CASE("a row enters at the first threshold that calls it positive") {
  const std::vector<double> scores{5, 3, 2, 0};
  CHECK(row_entries(scores.data(), 4, {kNaN, 3, 3, 1}) ==
        RowEntries{{2, 2, 4, 5}});
  const std::vector<HeldOutFold> folds{
      {{0, 3}, {6, 0}}, {{1, 2}, {3, 2}}, {{0, 1}, {4, 4}}, {{2, 3}, {2, 1}}};
  CHECK(held_out_entries(scores.data(), 4, folds) ==
        RowEntries{{2, 1, 2, 2}, {1, 3, 1, 3}});
  CHECK(own_thresholds({0, 0.5, 1}, 0, 1) == std::vector<int>{0, 2, 4});
  CHECK(own_thresholds({kNaN, 2, -kInfinity, -kInfinity}, kNaN, -kInfinity) ==
        std::vector<int>{0, 2, 5, 5});
}
