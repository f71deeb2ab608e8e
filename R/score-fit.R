#' The paper's scorers
#'
#' Small classifiers that turn features into scores for [roc_hull()]. A higher
#' score points to the positive class.
#' * `fit_knn()`: the summed Euclidean distances to the `k` nearest negatives,
#'   over those to the `k` nearest positives (equation 16), on standardised
#'   features. It is `Inf` if only the second sum is 0, and 1 if both are.
#' * `fit_nb()`: naive Bayes, as log posterior odds (equation 17). Numbers are
#'   cut into bins of equal width, and counts get Laplace's correction.
#' * `fit_lda()`: the projection on Fisher's linear discriminant, with unit
#'   variance within the classes.
#' * `fit_standardizer()`: no scores, but the standardised features as a matrix.
#'
#' @section Awkward features:
#' Factors and text become a column for each level, and a missing one is a level
#' too. A missing number is the training mean. Naive Bayes skips missing values
#' instead. A level that training did not see counts as no evidence, with a
#' warning. Constant columns count for nothing. With collinear columns, or more
#' columns than rows, the discriminant is the shortest that fits. Text that
#' looks like numbers, or like an ID, gives a warning.
#'
#' @section Training rows:
#' In a nearest-neighbour scorer a training row is never its own neighbour:
#' `predict()` without `new_data`, or with the training data in any order,
#' leaves each row out. A mere part of the training data cannot be told from new
#' duplicates of it. With `lda = TRUE`, and for the other scorers, the training
#' rows' scores are in sample. [fit_classifier()] takes care of that.
#'
#' @param formula The labels and the features, such as `class ~ .`.
#' @param data A data frame.
#' @param k The numbers of neighbours to choose from. The choice is the smallest
#'   with the best cross-validated accuracy, at a threshold of 1. None is above
#'   the smaller class's size less 1.
#' @param folds The number of stratified random folds for that choice. By
#'   default one row is left out at a time, which needs no randomness and no
#'   extra time.
#' @param bins The number of bins for a numeric feature.
#' @param lda Whether to work on the discriminant alone, as the paper does.
#' @param na_rm Whether to drop rows without a label.
#' @param object,x A scorer.
#' @param new_data A data frame of features; by default, the training rows.
#' @inheritParams roc_hull
#' @return A scorer. `predict()` gives a score for each row. `tidy()` has the
#'   `accuracy` of each `k`; the `log_odds` of each `feature` and `level`; the
#'   discriminant's `weight` on each standardised `feature`; or each one's
#'   `centre` and `scale`. `glance()` has the `method`, `n`, `n_features`, `k`
#'   and `n_dropped`. `autoplot()` draws the training rows' scores.
#' @inherit rule_reliable references
#' @examples
#' model <- fit_knn(type ~ ., MASS::Pima.tr, positive = "Yes")
#' model
#' roc_hull_vec(MASS::Pima.te$type, predict(model, MASS::Pima.te), "Yes")
#' @export
fit_knn <- function(
  formula,
  data,
  positive = NULL,
  k = 1:10,
  folds = NULL,
  lda = FALSE,
  na_rm = FALSE,
  ...
) {
  check_no_dots(...)
  valid <- function(k) k >= 1 & k <= 1000 & k == floor(k)
  k <- as_numbers(k, "k", "whole numbers from 1 to 1,000", valid, TRUE)
  if (!is.null(folds)) {
    check_count(folds, "folds", min = 2)
  }
  training <- read_training(formula, data, positive, na_rm)
  scorer <- start_scorer("knn", training, lda)
  labels <- scorer$is_positive
  k <- sort(unique(pmin(k, max(min(sum(labels), sum(!labels)) - 1, 1))))
  tried <- one_out <- knn_scores(scorer, scorer$x, k, seq_along(labels))
  if (!is.null(folds)) {
    tried <- knn_scores(scorer, scorer$x, k, stratified_folds(labels, folds))
  }
  scorer$table <- new_table(k = k, accuracy = colMeans((tried > 1) == labels))
  best <- which.max(scorer$table$accuracy)
  scorer$k <- k[[best]]
  scorer$fitted <- one_out[, best]
  scorer
}

#' @rdname fit_knn
#' @export
fit_nb <- function(
  formula,
  data,
  positive = NULL,
  bins = 10,
  lda = FALSE,
  na_rm = FALSE,
  ...
) {
  check_no_dots(...)
  check_count(bins, "bins", min = 2, max = 10000)
  check_flag(lda, "lda")
  training <- read_training(formula, data, positive, na_rm)
  scorer <- start_scorer("nb", training, lda, scaled = lda)
  features <- if (lda) list(discriminant = scorer$x[, 1]) else training$features
  labels <- training$cases$is_positive
  scorer$evidence <- lapply(features, learn_evidence, labels, bins)
  scorer$x <- NULL
  scorer$fitted <- log_odds(scorer, features)
  scorer$table <- with_key(
    new_table(feature = names(features)),
    lapply(scorer$evidence, function(x) {
      new_table(level = x$labels, log_odds = x$log_odds)
    })
  )
  scorer
}

#' @rdname fit_knn
#' @export
fit_lda <- function(formula, data, positive = NULL, na_rm = FALSE, ...) {
  check_no_dots(...)
  training <- read_training(formula, data, positive, na_rm)
  scorer <- start_scorer("lda", training, lda = TRUE)
  scorer$fitted <- scorer$x[, 1]
  scorer$x <- NULL
  features <- scaled_names(scorer$scaling)
  scorer$table <- new_table(feature = features, weight = scorer$direction)
  scorer
}

#' @rdname fit_knn
#' @export
fit_standardizer <- function(formula, data, ...) {
  check_no_dots(...)
  check_formula(formula, sides = 1)
  data <- as_data(data)
  check_some_rows(nrow(data), 0)
  terms <- predictor_terms(formula, data)
  training <- list(terms = terms, features = training_features(terms, data))
  scorer <- start_scorer("standardizer", training, lda = FALSE)
  learnt <- stack_cells(lapply(scorer$scaling, `[`, c("centre", "scale")))
  scorer$table <- new_table(feature = colnames(scorer$x), learnt)
  scorer$fitted <- scorer$x
  scorer$x <- NULL
  scorer
}

# A column of scores for each `k`. Each query is looked up in both classes.
knn_scores <- function(scorer, queries, k, folds = integer()) {
  check_limit(max(k) * as.double(nrow(queries)), 5e8, "neighbours to find")
  report <- progress_bar("Finding neighbours", 2 * nrow(queries))
  scores <- cpp_knn(
    scorer$x,
    scorer$is_positive,
    queries,
    folds,
    max(k),
    report
  )
  scores[, k, drop = FALSE]
}

# What the scorers share. If `scaled`, `x` holds the standardised features, or
# with `lda` their projection.
start_scorer <- function(method, training, lda, scaled = TRUE) {
  check_flag(lda, "lda")
  scorer <- new_result(
    "scorer",
    method = method,
    terms = training$terms,
    n_features = length(training$features),
    classes = training$cases$classes,
    is_positive = as.logical(training$cases$is_positive),
    n_dropped = training$cases$n_dropped %||% 0
  )
  if (scaled) {
    scorer$scaling <- learn_scaling(training$features)
    scorer$x <- apply_scaling(training$features, scorer$scaling)
  }
  if (lda) {
    scorer$direction <- cpp_lda(scorer$x, scorer$is_positive)
    scorer$x <- scorer$x %*% scorer$direction
  }
  scorer
}

# The `levels` of a category or the inner `breaks` of a number, with their
# `labels` and `log_odds`.
learn_evidence <- function(x, is_positive, bins) {
  seen <- x[!is.na(x)]
  if (is.character(x)) {
    levels <- sort(unique(seen), method = "radix")
    learnt <- list(levels = levels, labels = levels)
  } else {
    varies <- length(seen) > 1 && min(seen) < max(seen)
    ends <- if (varies) seq(min(seen), max(seen), length.out = bins + 1)
    breaks <- ends[2:bins]
    edges <- cpp_score_text(c(-Inf, breaks), digits = 4)
    labels <- c(sprintf("< %s", edges[-1]), paste(">=", edges[[length(edges)]]))
    learnt <- list(breaks = breaks, labels = labels)
  }
  codes <- bin_codes(x, "", learnt)
  size <- length(learnt$labels)
  c(learnt, list(log_odds = cpp_level_evidence(codes, is_positive, size)))
}

bin_codes <- function(x, name, learnt) {
  x <- conform_feature(x, name, learnt$levels)
  if (is.null(learnt$levels)) findInterval(x, learnt$breaks) + 1L else x
}

log_odds <- function(scorer, features) {
  weigh <- function(x, name, learnt) {
    evidence <- learnt$log_odds[bin_codes(x, name, learnt)]
    replace(evidence, is.na(evidence), 0)
  }
  terms <- Map(weigh, features, names(features), scorer$evidence)
  Reduce(`+`, terms, stats::qlogis(mean(scorer$is_positive)))
}
