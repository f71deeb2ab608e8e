#include <isoroc/cells.h>
#include <isoroc/delong.h>
#include <isoroc/interval.h>
#include <isoroc/mean_loss.h>
#include <isoroc/paired.h>
#include <isoroc/ratio.h>
#include <isoroc/ratio_terms.h>

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "conditions.h"
#include "convert.h"
#include "table.h"

using namespace isoroc;
using namespace isoroc::glue;
using Rcpp::Named;

namespace {

// R's positions, from 0.
std::vector<std::size_t> positions(SEXP x) {
  const int* values = INTEGER_RO(x);
  std::vector<std::size_t> found(size_of(x));
  for (std::size_t i = 0; i < found.size(); ++i) {
    found[i] = static_cast<std::size_t>(values[i] - 1);
  }
  return found;
}

// From list(rows, labels).
Table as_amounts(const Rcpp::List& table) {
  const double* rows = doubles(table["rows"]);
  const double* labels = doubles(table["labels"]);
  Table amounts(size_of(table["rows"]));
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    amounts[i] = {rows[i], labels[i]};
  }
  return amounts;
}

RatioEstimator as_estimator(const Rcpp::List& units) {
  const Rcpp::List entries = units["entries"];
  const auto unit = positions(entries["unit"]);
  const auto cell = positions(entries["cell"]);
  const Table amounts = as_amounts(entries);
  Sample sample{units["copies"], {}, as_amounts(units["unseen"])};
  for (std::size_t i = 0; i < unit.size(); ++i) {
    sample.entries.push_back({unit[i], cell[i], amounts[i]});
  }
  const auto stratum = positions(units["stratum"]);
  const auto truth = positions(units["truth"]);
  std::vector<Cell> cells;
  for (std::size_t j = 0; j < stratum.size(); ++j) {
    cells.push_back({stratum[j], truth[j]});
  }
  return {std::move(sample), std::move(cells)};
}

// From the result of R's stack_ratios().
std::vector<Ratio> as_ratios(const Rcpp::List& stack) {
  const int* within = LOGICAL_RO(stack["within_classes"]);
  return each(stack["terms"], [&within](const Rcpp::List& terms) {
    Ratio ratio{{}, *within++ != 0};
    const double* top = doubles(terms["top"]);
    const double* bottom = doubles(terms["bottom"]);
    for (const std::size_t cell : positions(terms["cell"])) {
      ratio.terms.push_back({cell, *top++, *bottom++});
    }
    return ratio;
  });
}

double student(double p, double freedom) { return R::qt(p, freedom, 1, 0); }

// For each limit of a two-sided interval.
double tail_risk(double level, std::size_t clusters) {
  const double risk = (1 - level) / 2;
  return clusters > 0 ? risk_for_clusters(risk, clusters, student) : risk;
}

// Null for R's NULL.
const int* integers(SEXP x) {
  return Rf_isNull(x) == TRUE ? nullptr : INTEGER_RO(x);
}

// One of R's integers for each element.
template <typename Range, typename Get>
Rcpp::IntegerVector codes(const Range& range, const Get& get) {
  Rcpp::IntegerVector values = allocate<INTSXP>(range.size());
  int* next = values.begin();
  for (const auto& element : range) *next++ = static_cast<int>(get(element));
  return values;
}

// From list(zone, class).
std::vector<Address> as_addresses(const Rcpp::List& table) {
  const int* zone = integers(table["zone"]);
  const Rcpp::IntegerVector classes = table["class"];
  const int* truth = classes.begin();
  std::vector<Address> addresses(size_of(table["zone"]));
  for (std::size_t i = 0; i < addresses.size(); ++i) {
    addresses[i] = {
        static_cast<std::size_t>(zone[i] - 1),
        truth[i] == NA_INTEGER ? kNoLabel : static_cast<std::size_t>(truth[i])};
  }
  return addresses;
}

Rcpp::List wrap_addresses(const std::vector<Address>& addresses) {
  return Rcpp::List::create(
      Named("zone") = codes(addresses, [](Address x) { return x.zone + 1; }),
      Named("class") = codes(addresses, [](Address x) {
        return x.truth == kNoLabel ? NA_INTEGER : static_cast<int>(x.truth);
      }));
}

// Numbers values from 0 without gaps, in the order in which they are met.
struct GaplessNumbers {
  std::vector<std::size_t> values;
  std::unordered_map<std::size_t, std::size_t> places;

  std::size_t operator()(std::size_t value) {
    const auto [entry, is_new] = places.try_emplace(value, values.size());
    if (is_new) values.push_back(value);
    return entry->second;
  }
};

// From the result of R's merge_rows(), with the core's `zones` and `clusters`.
struct MergedRows {
  std::vector<Batch> batches;
  GaplessNumbers zones;
  GaplessNumbers clusters;

  explicit MergedRows(const Rcpp::List& merged) {
    const double* rows = doubles(merged["rows"]);
    const double* weight = doubles(merged["weight"]);
    const double* typical = doubles(merged["typical"]);
    const double* chance = doubles(optional_field(merged, "chance"));
    SEXP ids = optional_field(merged, "cluster");
    const auto cluster =
        Rf_isNull(ids) == TRUE ? std::vector<std::size_t>() : as_places(ids);
    batches.reserve(size_of(merged["rows"]));
    for (const auto [zone, truth] : as_addresses(merged)) {
      const std::size_t i = batches.size();
      batches.push_back({{zones(zone), truth},
                         rows[i],
                         weight[i],
                         typical[i],
                         chance == nullptr ? 1 : chance[i],
                         cluster.empty() ? 0 : clusters(cluster[i])});
    }
  }
};

// The inverse of as_estimator().
Rcpp::List wrap_units(const Sample& sample, const std::vector<Cell>& cells) {
  const std::vector<Entry>& entries = sample.entries;
  return Rcpp::List::create(
      Named("copies") = sample.copies,
      Named("entries") = Rcpp::List::create(
          Named("unit") = codes(entries, [](Entry x) { return x.unit + 1; }),
          Named("cell") = codes(entries, [](Entry x) { return x.cell + 1; }),
          Named("rows") =
              column(entries, [](Entry x) { return x.amount.rows; }),
          Named("labels") =
              column(entries, [](Entry x) { return x.amount.labels; })),
      Named("unseen") = Rcpp::List::create(
          Named("rows") =
              column(sample.unseen, [](Amount x) { return x.rows; }),
          Named("labels") =
              column(sample.unseen, [](Amount x) { return x.labels; })),
      Named("stratum") = codes(cells, [](Cell x) { return x.stratum + 1; }),
      Named("truth") = codes(cells, [](Cell x) { return x.truth + 1; }));
}

Rcpp::NumericVector wrap_auc(const AucEstimate& estimate,
                             std::pair<double, double> limits) {
  const auto [lower, upper] = limits;
  return Rcpp::NumericVector::create(Named("estimate") = estimate.value,
                                     Named("lower") = nan_to_na(lower),
                                     Named("upper") = nan_to_na(upper));
}

}  // namespace

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_spare_cells(const Rcpp::IntegerVector& zones,
                           std::size_t classes) {
  return wrap_addresses(spare_cells(positions(zones), classes));
}

// For two rules, from the answers that each has `given`. If they are on one
// score, `placed` has R's place() of each for some scores. A `zone` stands for
// a pair of answers, and `mirrored` for the same with the rules swapped.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_spare_pairs(const Rcpp::List& given, const Rcpp::List& placed) {
  const int* gives_first = LOGICAL_RO(given[0]);
  const int* gives_second = LOGICAL_RO(given[1]);
  const std::size_t size = size_of(given[0]);
  std::vector<std::size_t> answers;
  for (std::size_t i = 0; i < size; ++i) {
    if (gives_first[i] != 0) answers.push_back(i);
  }
  std::set<std::pair<std::size_t, std::size_t>> met;
  if (placed.size() > 0) {
    const auto zones = [](const Rcpp::List& way) {
      return positions(way["zone"]);
    };
    for (const auto& first : each(placed[0], zones)) {
      for (const auto& second : each(placed[1], zones)) {
        for (std::size_t i = 0; i < first.size(); ++i) {
          met.emplace(first[i], second[i]);
        }
      }
    }
  }
  const auto pairs =
      spare_pairs(answers, size - 1, [&](auto first, auto second) {
        return met.empty() ? gives_second[second] != 0
                           : met.count({first, second}) > 0;
      });
  return as_tibble(Rcpp::List::create(
      Named("zone") =
          codes(pairs,
                [size](PairedCell x) { return x.first + size * x.second + 1; }),
      Named("mirrored") =
          codes(pairs,
                [size](PairedCell x) { return x.second + size * x.first + 1; }),
      Named("class") = codes(pairs, [](PairedCell x) { return x.truth; })));
}

// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_estimate_cells(const Rcpp::List& merged,
                              const Rcpp::List& spare) {
  MergedRows rows(merged);
  std::vector<Address> imagined = as_addresses(spare);
  for (Address& address : imagined) address.zone = rows.zones(address.zone);
  const std::size_t clusters = rows.clusters.values.size();
  CellEstimates found = estimate_cells(rows.batches, imagined,
                                       rows.zones.values.size(), clusters);
  const bool has_shifts = merged.containsElementNamed("shift_1_1");
  for (std::size_t j = 0; j < found.cases.size(); ++j) {
    auto& [zone, truth] = found.addresses[j];
    zone = rows.zones.values[zone];
    if (!has_shifts) continue;
    const std::string name =
        "shift_" + std::to_string(zone + 1) + "_" + std::to_string(truth);
    if (const double* shift = doubles(optional_field(merged, name))) {
      add_shifts(found.sample, j, shift, rows.batches.size());
    }
  }
  found.addresses.resize(found.cases.size());
  Rcpp::List cells = wrap_addresses(found.addresses);
  cells["cases"] = found.cases;
  return Rcpp::List::create(
      Named("cells") = cells,
      Named("units") = wrap_units(found.sample, found.cells),
      Named("clusters") = static_cast<int>(clusters),
      Named("is_audit") = found.is_audit);
}

// A hull's `clusters` and `tie_sizes` are as R's tally_with_units() gives them.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_auc_of_hull(const Rcpp::List& hull, bool counted,
                                    double level, const std::string& method,
                                    int threads) {
  SEXP clusters = optional_field(hull, "clusters");
  const auto sampling = [&](const char* side) {
    const auto of = [side](SEXP pair) { return optional_field(pair, side); };
    return Sampling{counted, integers(of(clusters)),
                    doubles(of(optional_field(clusters, "weights"))),
                    doubles(of(optional_field(hull, "tie_sizes")))};
  };
  const AucEstimate auc = estimate_auc(as_tally(hull["tally"]), sampling("pos"),
                                       sampling("neg"), workers(threads));
  return wrap_auc(auc,
                  method == "score"
                      ? score_limits(auc, level, student)
                      : auc_limits(auc, level, method == "logit", student));
}

// The `cases` have one or two scores, each with one of the `tallies`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_auc_of_cases(const Rcpp::List& cases,
                                     const Rcpp::List& tallies, SEXP clusters,
                                     bool counted, double level, int threads) {
  const Rcpp::List columns = cases["scores"];
  const std::vector<std::string> directions = cases["direction"];
  std::vector<Scored> scores;
  for (R_xlen_t i = 0; i < tallies.size(); ++i) {
    scores.push_back(
        {{doubles(columns[i]), RAW(cases["is_positive"]),
          doubles(optional_field(cases, "weights")), size_of(columns[i]),
          directions[scores.size()] == "lower"},
         as_tally(tallies[i])});
  }
  const auto estimate = [&](const std::vector<Scored>& some) {
    return estimate_auc(some, {counted, integers(clusters)}, workers(threads));
  };
  const AucEstimate auc = estimate(scores);
  return wrap_auc(auc, scores.size() == 1
                           ? score_limits(auc, level, student)
                           : difference_limits(estimate({scores.front()}),
                                               estimate({scores.back()}), auc,
                                               level, student));
}

// For each ratio of a stack_ratios(), on the result of R's estimate_cells().
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_estimates(const Rcpp::List& estimated, const Rcpp::List& stack,
                         double level) {
  const double risk = tail_risk(level, estimated["clusters"]);
  RatioEstimator estimate = as_estimator(estimated["units"]);
  const std::vector<double> cases = Rcpp::List(estimated["cells"])["cases"];
  const int* is_share = LOGICAL_RO(stack["share"]);
  std::vector<Estimate> estimates;
  std::vector<PlainShare> shares;
  std::vector<bool> simple;
  for (const Ratio& ratio : as_ratios(stack)) {
    Rcpp::checkUserInterrupt();
    estimates.push_back(estimate({ratio}, risk, kBeta));
    shares.push_back(*is_share++ != 0 ? plain_share(ratio, cases)
                                      : PlainShare{});
    simple.push_back(follows_one_share(ratio));
  }
  Rcpp::List table =
      wrap_records<Estimate>(estimates, {{"estimate", &Estimate::value},
                                         {"lower", &Estimate::lower},
                                         {"upper", &Estimate::upper},
                                         {"std_error", &Estimate::std_error}});
  table["numerator"] = column(shares, [](PlainShare x) { return x.numerator; });
  table["denominator"] =
      column(shares, [](PlainShare x) { return x.denominator; });
  table["follows_one_share"] = simple;
  return as_tibble(table);
}

// The same for the ratios of the second of two `stacks`, less the first's.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_differences(const Rcpp::List& estimated,
                           const Rcpp::List& stacks, double level) {
  const double risk = tail_risk(level, estimated["clusters"]);
  RatioEstimator estimate = as_estimator(estimated["units"]);
  const auto ratios = each(stacks, as_ratios);
  struct Row {
    double estimate, lower, upper, first, second;
  };
  std::vector<Row> rows;
  for (std::size_t i = 0; i < ratios[0].size(); ++i) {
    Rcpp::checkUserInterrupt();
    const Estimate found = estimate({ratios[1][i], ratios[0][i]}, risk, kBeta);
    rows.push_back({found.value, found.lower, found.upper,
                    estimate({ratios[0][i]}, risk, kBeta).value,
                    estimate({ratios[1][i]}, risk, kBeta).value});
  }
  return wrap_records<Row>(rows, {{"estimate", &Row::estimate},
                                  {"lower", &Row::lower},
                                  {"upper", &Row::upper},
                                  {"estimate_first", &Row::first},
                                  {"estimate_second", &Row::second}});
}

// The mean `loss`, which has a column for each class, with its limits.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_mean_loss(const Rcpp::List& merged,
                         const Rcpp::NumericMatrix& loss,
                         const Rcpp::List& conditions, double level) {
  const MergedRows rows(merged);
  std::vector<Point> losses;
  for (std::size_t i = 0; i < rows.batches.size(); ++i) {
    losses.push_back({loss(i, 0), loss(i, 1)});
  }
  const std::size_t clusters = rows.clusters.values.size();
  const Estimate found =
      mean_loss(rows.batches, losses, rows.zones.values.size(), clusters,
                mix_classes(Mix::kPrevalence, as_stated(conditions)),
                tail_risk(level, clusters), kBeta);
  return wrap_records<Estimate>({found}, {{"estimate", &Estimate::value},
                                          {"lower", &Estimate::lower},
                                          {"upper", &Estimate::upper}});
}

// The sum of `x` for each of the groups 1 to `size`. One number stands for as
// many as there are rows, and a row whose group is NA is skipped.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_sum_by(SEXP x, SEXP group, int size) {
  Rcpp::NumericVector sums(size);
  const double* values = doubles(x);
  const int* groups = INTEGER_RO(group);
  const std::size_t stride = size_of(x) == 1 ? 0 : 1;
  for (std::size_t i = 0, rows = size_of(group); i < rows; ++i) {
    if (groups[i] != NA_INTEGER) sums[groups[i] - 1] += values[i * stride];
  }
  return sums;
}

// As vctrs::vec_group_id(), without hashing, for columns of small positive
// integers and NA. For any others it gives NULL.
// [[Rcpp::export(rng = false)]]
SEXP cpp_group_codes(const Rcpp::List& keys, std::size_t rows) {
  constexpr int kBits = 5;
  if (keys.size() > 3) return R_NilValue;
  std::vector<const int*> columns;
  for (SEXP key : keys) {
    if (TYPEOF(key) != INTSXP) return R_NilValue;
    columns.push_back(INTEGER_RO(key));
  }
  std::vector<int> group_of(std::size_t{1} << (kBits * columns.size()));
  Rcpp::IntegerVector groups = allocate<INTSXP>(rows);
  int* out = groups.begin();
  int count = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    std::size_t code = 0;
    for (const int* column : columns) {
      const bool known = column[i] != NA_INTEGER;
      if (known && (column[i] < 1 || column[i] >> kBits > 0)) return R_NilValue;
      code = (code << kBits) + static_cast<std::size_t>(known ? column[i] : 0);
    }
    if (group_of[code] == 0) group_of[code] = ++count;
    out[i] = group_of[code];
  }
  return groups;
}

// For each `group`, of those numbered as they occur: its `first` row, and its
// figures as R's merge_rows() describes them. Any of those may be NULL.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_merge_rows(SEXP group, SEXP rows, SEXP weight, SEXP typical) {
  const int* groups = INTEGER_RO(group);
  const std::size_t size = size_of(group);
  std::vector<int> first;
  for (std::size_t i = 0; i < size; ++i) {
    if (static_cast<std::size_t>(groups[i]) > first.size()) {
      first.push_back(static_cast<int>(i + 1));
    }
  }
  const auto total = [&](const auto& value) {
    std::vector<double> sums(first.size());
    for (std::size_t i = 0; i < size; ++i) {
      sums[static_cast<std::size_t>(groups[i] - 1)] += value(i);
    }
    return sums;
  };
  const Rcpp::NumericVector counts = Rf_isNull(rows) == TRUE
                                         ? Rcpp::NumericVector()
                                         : Rcpp::NumericVector(rows);
  const double* n = counts.size() > 0 ? counts.begin() : nullptr;
  const double* w = doubles(weight);
  const auto all = total([n](auto i) { return n == nullptr ? 1 : n[i]; });
  const auto weights = w == nullptr ? all : total([w](auto i) { return w[i]; });
  std::vector<double> means(first.size(), 1);
  if (const double* x = doubles(typical); x != nullptr && size > 0) {
    // No product of two weights is formed, since it could overflow.
    const double scale = *std::max_element(x, x + size);
    means = total([=](auto i) { return x[i] / scale * w[i]; });
    for (std::size_t j = 0; j < means.size(); ++j) {
      means[j] = means[j] / weights[j] * scale;
    }
  }
  return as_tibble(
      Rcpp::List::create(Named("first") = first, Named("rows") = all,
                         Named("weight") = weights, Named("typical") = means));
}
