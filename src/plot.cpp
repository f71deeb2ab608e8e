#include <isoroc/histogram.h>
#include <isoroc/roc_picture.h>
#include <isoroc/score_axis.h>
#include <isoroc/zone_picture.h>

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "convert.h"
#include "table.h"

using namespace isoroc;
using namespace isoroc::glue;
using Rcpp::Named;

namespace {

// From the result of cpp_score_axis().
ScoreAxis as_score_axis(const Rcpp::List& axis) {
  return {static_cast<AxisKind>(Rcpp::as<int>(axis["kind"])), axis["zero"],
          axis["one"]};
}

// A line of counts, or R's NULL, as shares of its last point.
std::vector<Point> as_line_of_rates(SEXP line) {
  if (Rf_isNull(line) == TRUE) return {};
  std::vector<Point> points = as_points(line);
  const Point total = points.back();
  for (Point& point : points) {
    point = {total.tp > 0 ? point.tp / total.tp : 0,
             total.fp > 0 ? point.fp / total.fp : 0};
  }
  return points;
}

// A point of a drawn line, and the number of what it belongs to.
struct DrawnPoint {
  double source;
  double fpr;
  double tpr;
};

Rcpp::List wrap_drawn(const std::vector<DrawnPoint>& points, const char* name) {
  return wrap_records<DrawnPoint>(points, {{name, &DrawnPoint::source},
                                           {"fpr", &DrawnPoint::fpr},
                                           {"tpr", &DrawnPoint::tpr}});
}

// A row for each class, zone and score that has cases. The scores are turned
// by `sign` into the user's.
Rcpp::List wrap_zoned(const std::vector<ZonedScore>& scores, double sign) {
  struct Cell {
    double truth;
    double zone;
    double score;
    double share;
  };
  std::vector<Cell> cells;
  for (const double truth : {1.0, 2.0}) {
    for (std::size_t zone = 0; zone < 3; ++zone) {
      for (const auto& [score, shares] : scores) {
        const double share = truth == 1 ? shares[zone].tp : shares[zone].fp;
        if (share <= kTie) continue;
        cells.push_back(
            {truth, static_cast<double>(zone + 1), 0 + sign * score, share});
      }
    }
  }
  return wrap_records<Cell>(cells, {{".class", &Cell::truth},
                                    {".zone", &Cell::zone},
                                    {".x", &Cell::score},
                                    {".weight", &Cell::share}});
}

}  // namespace

// On the user's scale: the four `limits` of the zones, the `bounds` of each,
// NA for no end, and the `shares` of any `curve`. `ends` is from zone_ends().
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_zone_picture(const Rcpp::List& rule, SEXP curve,
                            const Rcpp::List& ends, double bars,
                            double resolution) {
  const Rcpp::List about = rule["about"];
  const std::vector<Point> rates = as_line_of_rates(curve);
  const double* scores = doubles(optional_field(curve, "threshold"));
  std::vector<KeptScore> kept;
  for (std::size_t i = 1; i < rates.size(); ++i) {
    kept.push_back({scores[i], rates[i]});
  }
  const bool ordinal = Rf_isNull(optional_field(about, "levels")) == FALSE;
  const ZonePicture picture(as_rule(rule["zones"]), kept, ordinal, bars,
                            resolution);
  const bool lower = Rcpp::as<std::string>(about["direction"]) == "lower";
  const double sign = lower ? -1 : 1;
  const auto turned = [sign](const std::vector<double>& values) {
    return column(values, [sign](double x) { return 0 + sign * x; });
  };
  const auto [pos, neg] = picture.limits();
  const auto low = turned({pos.threshold, neg.sure, kNaN});
  const auto high = turned({kNaN, pos.sure, neg.threshold});
  const std::vector<ZonedScore> zoned =
      kept.empty()
          ? std::vector<ZonedScore>{}
          : picture.shares(as_point(ends["upper"]), as_point(ends["lower"]));
  return Rcpp::List::create(
      Named("limits") =
          turned({pos.threshold, pos.sure, neg.threshold, neg.sure}),
      Named("bounds") =
          as_tibble(Rcpp::List::create(Named(".xmin") = lower ? high : low,
                                       Named(".xmax") = lower ? low : high)),
      Named("shares") = wrap_zoned(zoned, sign),
      Named("by_value") = picture.has_bar_for_each_value());
}

// The stacked bars of a layer's `data`, each with a `row` of its own. Rows of
// one number in `looks` are drawn alike. `width` may be NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_zone_bars(const Rcpp::List& data, const std::vector<int>& looks,
                         double bars, SEXP width) {
  auto scores = as_records<BarredScore>(data, {{"x", &BarredScore::score},
                                               {"weight", &BarredScore::weight},
                                               {"xmin", &BarredScore::from},
                                               {"xmax", &BarredScore::to}});
  const std::vector<int> panels = data["PANEL"];
  for (std::size_t i = 0; i < scores.size(); ++i) {
    scores[i].panel = panels[i];
    scores[i].look = looks[i];
  }
  std::optional<double> given;
  if (Rf_isNull(width) == FALSE) given = Rcpp::as<double>(width);
  using Bar = StackedBar;
  const std::vector<Bar> stacked = stacked_bars(scores, bars, given);
  return Rcpp::List::create(
      Named("row") = column(
          stacked, [](Bar x) { return static_cast<double>(x.example + 1); }),
      Named("edges") = wrap_records<Bar>(stacked, {{"xmin", &Bar::left},
                                                   {"xmax", &Bar::right},
                                                   {"ymin", &Bar::base},
                                                   {"ymax", &Bar::top}}));
}

// How far across its panel each line `at` lies. The panel holds that line, and
// the bulk of those `scores` that have the line's `member`.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_places_across(std::vector<double> at,
                                      const std::vector<int>& member,
                                      const Rcpp::List& scores) {
  for (std::size_t i = 0; i < at.size(); ++i) {
    const std::vector<double> own = scores[member[i] - 1];
    at[i] = DistinctValues(own).place_across(at[i]);
  }
  return at;
}

// Each of the `panels` has scores `.x` and their `.weight`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_score_axis(const Rcpp::List& panels,
                          const std::vector<double>& thresholds, double bars) {
  const auto as_panel = [](const Rcpp::List& panel) {
    return ScorePanel{panel[".x"], panel[".weight"]};
  };
  const ScoreAxis axis = fullest_axis(each(panels, as_panel), thresholds, bars);
  const std::array<const char*, 3> names{"identity", "log", "log odds"};
  return Rcpp::List::create(
      Named("name") = names.at(static_cast<std::size_t>(axis.kind)),
      Named("kind") = static_cast<int>(axis.kind), Named("zero") = axis.zero,
      Named("one") = axis.one);
}

// From scores to their places on an axis, or `back`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_along_axis(const Rcpp::List& axis,
                                   const std::vector<double>& x, bool back) {
  const ScoreAxis own = as_score_axis(axis);
  return column(back ? own.scores_at(x) : own.places_of(x),
                [](double y) { return y; });
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_axis_ticks(const Rcpp::List& axis,
                                   const std::vector<double>& limits,
                                   double most) {
  return as_score_axis(axis).ticks(limits.at(0), limits.at(1), most);
}

// The stretch of a `line`, which may be NULL, that lies in each `zone`. `ends`
// has the points `upper` and `lower`, between which a rule abstains.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_zone_lines(SEXP line, const Rcpp::List& ends) {
  const std::vector<Point> rates = as_line_of_rates(line);
  const std::array<Point, 4> knots{
      {{0, 0}, as_point(ends["upper"]), as_point(ends["lower"]), {1, 1}}};
  std::vector<DrawnPoint> points;
  for (std::size_t zone = 1; zone < knots.size(); ++zone) {
    for (const Point x : line_between(rates, knots[zone - 1], knots[zone])) {
      points.push_back({static_cast<double>(zone), x.fp, x.tp});
    }
  }
  return wrap_drawn(points, "zone");
}

// A table of `fpr`, `tpr` and `.line` in short steps, each after its `row`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_short_steps(const Rcpp::List& lines) {
  const auto rows =
      as_records<Point>(lines, {{"tpr", &Point::tp}, {"fpr", &Point::fp}});
  const std::vector<int> line = lines[".line"];
  std::vector<DrawnPoint> points;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const bool goes_on = i + 1 < rows.size() && line[i + 1] == line[i];
    for (const Point x : short_steps(rows[i], rows[goes_on ? i + 1 : i])) {
      points.push_back({static_cast<double>(i + 1), x.fp, x.tp});
    }
  }
  return wrap_drawn(points, "row");
}

// The points of one `panel` follow one another.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_label_anchors(const std::vector<double>& x,
                             const std::vector<double>& y,
                             const std::vector<int>& panel, double turn) {
  std::vector<LabelAnchor> anchors;
  std::vector<PanelSpot> spots;
  for (std::size_t i = 0; i < x.size(); ++i) {
    spots.push_back({x[i], y[i]});
    if (i + 1 < x.size() && panel[i + 1] == panel[i]) continue;
    for (const LabelAnchor anchor : label_anchors(spots, turn)) {
      anchors.push_back(anchor);
    }
    spots.clear();
  }
  return wrap_records<LabelAnchor>(anchors, {{".hjust", &LabelAnchor::hjust},
                                             {".vjust", &LabelAnchor::vjust}});
}
