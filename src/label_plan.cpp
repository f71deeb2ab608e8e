#include <isoroc/label_draws.h>
#include <isoroc/label_outlook.h>
#include <isoroc/label_plan.h>
#include <isoroc/memory.h>
#include <isoroc/radix_sort.h>

#include <Rcpp/Lightest>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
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

PlanTrack as_plan_track(PlanTarget target, const Rcpp::List& state,
                        std::size_t bands) {
  PlanTrack track;
  track.target = target;
  track.certified = plan_field<std::vector<int>>(state, "certified");
  track.certified.resize(bands);
  const auto relieved = plan_field(state, "relieved");
  for (const double capital : plan_field(state, "log_capital")) {
    track.accounts.push_back(
        {Account::from_log(capital), relieved.at(track.accounts.size())});
  }
  track.runs = plan_field<int>(state, "runs");
  track.start = plan_field<std::size_t>(state, "start");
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
  const auto negative = plan_field(setup, "negative");
  const auto rate = plan_field(setup, "rate");
  const auto values = plan_field(setup, "values");
  const auto tracks = plan_field<std::vector<Rcpp::List>>(state, "tracks");
  for (std::size_t i = 0; i < values.size(); ++i) {
    plan.tracks.push_back(as_plan_track(
        {negative[i] != 0, rate[i] != 0, values[i],
         plan_field<double>(setup, "risk")},
        i < tracks.size() ? tracks[i] : Rcpp::List(), sizes.size()));
  }
  plan.budget = plan_field<double>(setup, "budget");
  plan.for_new_cases = plan_field<bool>(setup, "for_new_cases");
  plan.seed = static_cast<std::uint64_t>(plan_field<double>(setup, "seed"));
  plan.first_weights = plan_field(state, "first_draw");
  plan.weights = plan_field(state, "later_draws");
  return plan;
}

Rcpp::List plan_track_list(const PlanTrack& track) {
  using Rcpp::Named;
  const auto capital = [](const CutAccount& x) {
    return x.account.log_capital();
  };
  const auto relieved = [](const CutAccount& x) { return x.relieved; };
  return Rcpp::List::create(
      Named("certified") = track.certified,
      Named("log_capital") = glue::column(track.accounts, capital),
      Named("relieved") = glue::column(track.accounts, relieved),
      Named("runs") = track.runs, Named("start") = track.start);
}

// Each vector of cases or bands is named by the sides.
Rcpp::List plan_outlook_list(const LabelPlan& plan) {
  using Rcpp::Named;
  const auto by_side = [](const auto& pair) {
    return Rcpp::NumericVector::create(
        Named("pos") = static_cast<double>(pair[0]),
        Named("neg") = static_cast<double>(pair[1]));
  };
  const PlanOutlook outlook = plan_outlook(plan);
  const bool in_pilot = plan.used() < plan.pilot();
  const std::array<double, 2> unknown{NA_REAL, NA_REAL};
  return Rcpp::List::create(
      Named("bands") = by_side(outlook.bands),
      Named("answered") = by_side(outlook.answered),
      Named("likely") = by_side(in_pilot ? unknown : outlook.likely),
      Named("best") = by_side(in_pilot ? unknown : outlook.best),
      Named("in_pilot") = in_pilot,
      Named("certifies_at_end") = certifies_at_end(plan),
      Named("is_reversed") =
          seems_reversed(plan) && outlook.bands[0] + outlook.bands[1] == 0,
      Named("is_exhausted") = outlook.is_exhausted,
      Named("round") = outlook.is_exhausted ? 0 : plan.round(),
      Named("longest_batch") = plan.longest_batch());
}

// A number that only equal IDs share, or NaN. R keeps one copy of each text in
// an encoding, so its address serves.
double plan_id_key(SEXP text) {
  if (text == NA_STRING || text == R_BlankString ||
      Rf_getCharCE(text) != CE_NATIVE) {
    return NAN;
  }
  return static_cast<double>(std::hash<SEXP>{}(text));
}

}  // namespace

// True only if the `ids` are a plain vector of text, or of whole numbers below
// the `longest`, and none is blank or repeated. R's own checks take longer.
// [[Rcpp::export(rng = false)]]
bool cpp_are_plain_ids(SEXP ids, double longest) {
  if (Rf_isObject(ids) == TRUE || Rf_isArray(ids) == TRUE) return false;
  std::vector<double> keys;
  keys.reserve(glue::size_of(ids));
  prefer_huge_pages(keys.data(), keys.capacity() * sizeof(double));
  keys.resize(glue::size_of(ids));
  if (TYPEOF(ids) == STRSXP) {
    std::transform(STRING_PTR_RO(ids), STRING_PTR_RO(ids) + keys.size(),
                   keys.begin(), plan_id_key);
    longest = HUGE_VAL;
  } else if (TYPEOF(ids) == INTSXP) {
    std::transform(INTEGER_RO(ids), INTEGER_RO(ids) + keys.size(), keys.begin(),
                   [](int id) { return id == NA_INTEGER ? NA_REAL : id; });
  } else if (TYPEOF(ids) == REALSXP) {
    std::copy_n(glue::doubles(ids), keys.size(), keys.begin());
  } else {
    return false;
  }
  for (double& key : keys) {
    if (!(std::abs(key) < longest) || key != std::trunc(key)) return false;
    // Rising IDs are then sorted already, and no zero has a sign.
    key = 0 - key;
  }
  if (!std::is_sorted(keys.begin(), keys.end(), std::greater<>())) {
    RadixSorter<false>().sort({keys.data(), nullptr}, keys.size(),
                              StopFlag{false});
  }
  return std::adjacent_find(keys.begin(), keys.end()) == keys.end();
}

// The `size` of each band, and its `low` and `high` score once multiplied by
// the `sign`. The `rows` rank the scores, from the most positive down.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_plan_bands(SEXP scores, SEXP rows, double sign) {
  const double* values = glue::doubles(scores);
  const int* ranked = INTEGER_RO(rows);
  const auto score = [&](std::size_t rank) {
    return 0 + sign * values[ranked[rank] - 1];
  };
  std::vector<double> size;
  std::vector<double> low;
  std::vector<double> high;
  std::size_t begin = 0;
  for (const std::size_t end : band_ends(glue::size_of(rows), score)) {
    size.push_back(static_cast<double>(end - begin));
    low.push_back(score(end - 1));
    high.push_back(score(begin));
    begin = end;
  }
  using Rcpp::Named;
  return Rcpp::List::create(Named("size") = size, Named("low") = low,
                            Named("high") = high);
}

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

  Rcpp::List tracks;
  for (const PlanTrack& track : plan.tracks) {
    tracks.push_back(plan_track_list(track));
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
      Named("expected") = expected_positives(plan.pool, LabelCurve(plan.pool)),
      Named("tracks") = tracks, Named("first_draw") = plan.first_weights,
      Named("later_draws") = plan.weights,
      Named("outlook") = plan_outlook_list(plan));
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
