// The scorers' matrix work. Armadillo must come before the rest of Rcpp.
#include <RcppArmadillo.h>
#include <isoroc/naive_bayes.h>
#include <isoroc/neighbours.h>
#include <isoroc/standardise.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <vector>

#include "convert.h"
#include "table.h"

using namespace isoroc;
using namespace isoroc::glue;

namespace {

// A query and a training row with the same fold are not neighbours. Without
// folds, all are.
struct Search {
  const arma::mat& train;
  const arma::mat& queries;
  const std::vector<int>& folds;
  std::size_t k;
  // Gets the number of further queries that are done, and may throw.
  std::function<void(std::size_t)> advance;

  [[nodiscard]] bool allows(std::size_t query, std::size_t row) const {
    return folds.empty() || folds[query] != folds[row];
  }
};

using Distances = std::vector<std::vector<double>>;

Distances search_line(const Search& search, const arma::uvec& rows) {
  std::vector<Neighbour> line;
  for (const arma::uword row : rows)
    line.push_back({search.train(row, 0), row});
  std::sort(line.begin(), line.end(),
            [](Neighbour a, Neighbour b) { return a.distance < b.distance; });
  Distances distances(search.queries.n_rows);
  constexpr arma::uword kBlock = 4096;
  for (arma::uword i = 0; i < search.queries.n_rows; ++i) {
    if (i % kBlock == kBlock - 1) search.advance(kBlock);
    distances[i] =
        nearest_on_line(line, search.queries(i, 0), search.k,
                        [&](std::size_t row) { return search.allows(i, row); });
  }
  return distances;
}

// A matrix product ranks the rows, a block of queries at a time. It cannot tell
// a duplicate from a very near row, so the chosen ones are measured again.
Distances search_blocks(const Search& search, const arma::uvec& rows) {
  constexpr arma::uword kBlockCells = 1 << 20;
  const arma::mat train = search.train.rows(rows);
  const arma::mat by_case = train.t();
  const arma::vec half_norms = arma::sum(arma::square(train), 1) / 2;
  const arma::uword block =
      std::max<arma::uword>(kBlockCells / train.n_rows, 1);
  Distances distances(search.queries.n_rows);
  for (arma::uword first = 0; first < search.queries.n_rows; first += block) {
    const arma::uword last = std::min(first + block, search.queries.n_rows) - 1;
    const arma::mat queries = search.queries.rows(first, last).t();
    const arma::mat products = train * queries;
    for (arma::uword j = 0; j < queries.n_cols; ++j) {
      Nearest nearest(search.k);
      for (arma::uword i = 0; i < train.n_rows; ++i) {
        if (search.allows(first + j, rows[i])) {
          nearest.offer(half_norms[i] - products.at(i, j), i);
        }
      }
      std::vector<double>& exact = distances[first + j];
      for (const Neighbour found : nearest.found()) {
        exact.push_back(arma::norm(by_case.col(found.row) - queries.col(j)));
      }
      std::sort(exact.begin(), exact.end());
    }
    search.advance(queries.n_cols);
  }
  return distances;
}

// The pseudo-inverse of a Gram matrix, times a vector.
arma::vec solve_gram(const arma::mat& gram, const arma::vec& right) {
  arma::vec values;
  arma::mat vectors;
  if (!arma::eig_sym(values, vectors, gram)) {
    Rcpp::stop("The features' covariance could not be decomposed.");
  }
  const arma::uvec kept = arma::find(values > 1e-10 * values.max());
  const arma::mat basis = vectors.cols(kept);
  return basis * ((basis.t() * right) / values(kept));
}

const Headings<Scaling> kScaling{{"centre", &Scaling::centre},
                                 {"scale", &Scaling::scale}};

}  // namespace

// A row for each column of a feature. A number has no `levels`.
// [[Rcpp::export(rng = false)]]
Rcpp::List cpp_scaling(const std::vector<double>& values, int levels) {
  if (levels == 0) return wrap_records({number_scaling(values)}, kScaling);
  const auto columns = static_cast<std::size_t>(levels);
  return wrap_records(level_scalings(values, columns), kScaling);
}

// The `features`, as a matrix of so many `columns`.
// [[Rcpp::export(rng = false)]]
Rcpp::NumericVector cpp_standardise(const Rcpp::List& features,
                                    const Rcpp::List& scalings, int columns) {
  const std::size_t rows = size_of(features[0]);
  Rcpp::NumericVector matrix =
      allocate<REALSXP>(rows * static_cast<std::size_t>(columns));
  matrix.attr("dim") = Rcpp::IntegerVector{static_cast<int>(rows), columns};
  double* next = matrix.begin();
  for (R_xlen_t i = 0; i < features.size(); ++i) {
    const Rcpp::List learnt = scalings[i];
    const bool is_category = size_of(optional_field(learnt, "levels")) > 0;
    next = standardise(Rcpp::as<std::vector<double>>(features[i]),
                       as_records(learnt, kScaling), is_category, next);
  }
  return matrix;
}

// A column of scores for each k from 1. With `folds`, the queries are the
// training rows. `report` gets the number of searches done, of two a query.
// [[Rcpp::export(rng = false)]]
arma::mat cpp_knn(const arma::mat& train, const arma::uvec& is_positive,
                  const arma::mat& queries, const std::vector<int>& folds,
                  int k, const Rcpp::Function& report) {
  std::size_t done = 0;
  const Search search{train, queries, folds, static_cast<std::size_t>(k),
                      [&](std::size_t count) {
                        Rcpp::checkUserInterrupt();
                        done += count;
                        report(static_cast<double>(done));
                      }};
  const auto find = train.n_cols == 1 ? search_line : search_blocks;
  const Distances to_pos = find(search, arma::find(is_positive));
  const Distances to_neg = find(search, arma::find(is_positive == 0));
  arma::mat scores(queries.n_rows, search.k);
  for (arma::uword i = 0; i < queries.n_rows; ++i) {
    scores.row(i) =
        arma::rowvec(distance_ratios(to_pos[i], to_neg[i], search.k));
  }
  return scores;
}

// Fisher's direction for centred columns, as the least-squares fit of the
// labels. Unlike the inverse of the within-class covariance, that keeps a
// column which separates the classes, and it is defined for any number of
// columns. The projection has unit variance within the classes.
// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_lda(const arma::mat& x, const arma::vec& is_positive) {
  const arma::vec labels = is_positive - arma::mean(is_positive);
  arma::vec direction = x.n_cols <= x.n_rows
                            ? solve_gram(x.t() * x, x.t() * labels)
                            : arma::vec(x.t() * solve_gram(x * x.t(), labels));
  const arma::vec projected = x * direction;
  double squares = 0;
  for (const double label : {0.0, 1.0}) {
    const arma::vec own = projected(arma::find(is_positive == label));
    squares += arma::accu(arma::square(own - arma::mean(own)));
  }
  const double within =
      std::sqrt(squares / std::max(static_cast<double>(x.n_rows) - 2, 1.0));
  // The fit of 0/1 labels is on a scale of 1, so this tells a perfect one.
  if (within > 1e-8) direction /= within;
  return {direction.begin(), direction.end()};
}

// [[Rcpp::export(rng = false)]]
std::vector<double> cpp_level_evidence(SEXP codes, SEXP is_positive,
                                       int levels) {
  return level_evidence(INTEGER_RO(codes), RAW(is_positive), size_of(codes),
                        static_cast<std::size_t>(levels));
}
