#include <isoroc/label_plan.h>

#include <Rcpp/Lightest>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "convert.h"

using namespace isoroc;

// In R a plan's `state` is a list. Its `setup` never changes, and the rest is
// absent until cpp_plan_advance() has written it.
namespace {

template <typename Value = std::vector<double>>
Value plan_field(const Rcpp::List& list, const char* name) {
  return list.containsElementNamed(name) ? Rcpp::as<Value>(list[name])
                                         : Value{};
}

PlanTrack as_plan_track(const Rcpp::List& target, const Rcpp::List& state,
                        std::size_t bands) {
  PlanTrack track;
  track.target = {
      plan_field<bool>(target, "negative"), plan_field<bool>(target, "rate"),
      plan_field<double>(target, "value"), plan_field<double>(target, "risk")};
  track.certified = plan_field<std::vector<int>>(state, "certified");
  track.certified.resize(bands);
  track.capital = plan_field(state, "capital");
  track.runs = plan_field<int>(state, "runs");
  track.start = plan_field<std::size_t>(state, "start");
  track.line = plan_field<std::size_t>(state, "line");
  return track;
}

// The bands of these `sizes`, with the labels that `list` counts in them.
Pool as_plan_pool(const std::vector<double>& sizes, const Rcpp::List& list) {
  const auto counts = [&](const char* name) {
    auto values = plan_field(list, name);
    values.resize(sizes.size());
    return values;
  };
  const auto positives = counts("positives");
  const auto negatives = counts("negatives");
  const auto unknown = counts("unknown");
  Pool pool(sizes.size());
  for (std::size_t b = 0; b < sizes.size(); ++b) {
    pool[b] = {sizes[b], positives[b], negatives[b], unknown[b]};
  }
  return pool;
}

std::vector<double> plan_counts(const Pool& pool, double PoolBand::*count) {
  std::vector<double> values;
  values.reserve(pool.size());
  for (const PoolBand& band : pool) values.push_back(band.*count);
  return values;
}

LabelPlan as_label_plan(const Rcpp::List& state) {
  const auto setup = plan_field<Rcpp::List>(state, "setup");
  const auto sizes = plan_field(setup, "sizes");
  const auto probed = plan_field<Rcpp::List>(state, "probed");
  LabelPlan plan;
  plan.pool = as_plan_pool(sizes, state);
  plan.probed = as_plan_pool(plan_field(probed, "sizes"), probed);
  plan.beta = glue::kBeta;
  const auto targets = plan_field<Rcpp::List>(setup, "targets");
  const auto tracks = plan_field<Rcpp::List>(state, "tracks");
  for (R_xlen_t i = 0; i < targets.size(); ++i) {
    const auto own =
        i < tracks.size() ? Rcpp::as<Rcpp::List>(tracks[i]) : Rcpp::List();
    plan.tracks.push_back(
        as_plan_track(Rcpp::as<Rcpp::List>(targets[i]), own, sizes.size()));
  }
  plan.budget = plan_field<double>(setup, "budget");
  plan.for_new_cases = plan_field<bool>(setup, "for_new_cases");
  plan.seed = static_cast<std::uint64_t>(plan_field<double>(setup, "seed"));
  plan.first_weights = plan_field(state, "first_draw");
  plan.weights = plan_field(state, "later_draws");
  return plan;
}

Rcpp::List plan_track_list(const PlanTrack& track, std::size_t answered) {
  using Rcpp::Named;
  return Rcpp::List::create(
      Named("certified") = track.certified, Named("capital") = track.capital,
      Named("runs") = track.runs, Named("start") = track.start,
      Named("line") = track.line, Named("answered") = answered,
      Named("likely") = track.likely, Named("best") = track.best,
      Named("possible") = track.possible);
}

}  // namespace

// The state after the `labels` of the next draws, as numbers of `Label`. A new
// plan takes none.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_plan_advance(const Rcpp::List& state,
                            const std::vector<int>& labels) {
  LabelPlan plan = as_label_plan(state);
  std::vector<Label> batch;
  batch.reserve(labels.size());
  for (const int label : labels) batch.push_back(static_cast<Label>(label));
  add_batch(plan, batch);

  const auto zones = certified_zones(plan);
  Rcpp::List tracks;
  for (const PlanTrack& track : plan.tracks) {
    tracks.push_back(
        plan_track_list(track, zones[track.target.negative ? 1 : 0]));
  }
  using Rcpp::Named;
  const auto probed = Rcpp::List::create(
      Named("sizes") = plan_counts(plan.probed, &PoolBand::size),
      Named("positives") = plan_counts(plan.probed, &PoolBand::positives),
      Named("negatives") = plan_counts(plan.probed, &PoolBand::negatives),
      Named("unknown") = plan_counts(plan.probed, &PoolBand::unknown));
  return Rcpp::List::create(
      Named("setup") = plan_field<Rcpp::List>(state, "setup"),
      Named("positives") = plan_counts(plan.pool, &PoolBand::positives),
      Named("negatives") = plan_counts(plan.pool, &PoolBand::negatives),
      Named("unknown") = plan_counts(plan.pool, &PoolBand::unknown),
      Named("probed") = probed,
      Named("expected") = expected_positives(plan.pool),
      Named("tracks") = tracks, Named("first_draw") = plan.first_weights,
      Named("later_draws") = plan.weights, Named("pilot") = plan.pilot(),
      Named("round") = plan.round());
}

// The ranks of the next cases, from 0.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_plan_draws(const Rcpp::List& state, double count) {
  const LabelPlan plan = as_label_plan(state);
  return draw_ranks(plan, draw_bands(plan, static_cast<std::size_t>(count)));
}

// [[Rcpp::export(rng = false)]]
double cpp_plan_least_budget(const Rcpp::List& state) {
  return least_budget(as_label_plan(state));
}
