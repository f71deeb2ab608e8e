#' From features to a rule, in one call
#'
#' `fit_classifier()` fits a model and designs a rule on scores that are out of
#' sample. `cross_validate_classifier()` repeats all of that within each fold,
#' as [cross_validate()] does for scores. For intervals, use
#' [bootstrap_classifier()].
#'
#' By default each row is scored by a model that was fitted without its fold,
#' and the final model uses all rows. That wastes no data, but the scores are
#' not the final model's, so a guarantee from `confidence` is then approximate.
#' With `holdout`, one model scores rows that it never saw and is kept as it is,
#' and the guarantee holds as stated.
#'
#' Rows that share a `cluster`, such as one patient's, or a value in a column of
#' `folds`, stay together in every split: in the inner folds and the holdout
#' too. Neither column is a feature.
#'
#' @section Weights, and rows without a label:
#' The samples are those of [roc_hull()], and the left side of `formula` may be
#' a truth from [event_by()]. Every row gets a score, and the rule is designed
#' on those as from [roc_hull()].
#'
#' `fit` gets only the rows that have a label, and an event as `TRUE` or
#' `FALSE`. If it has an argument `weights`, as `glm()` has, it gets their
#' weights with a mean of 1. They include 1 over the chance of a label, or of
#' being followed for long enough. Give `glm()` `family = quasibinomial` then,
#' which does not warn of fractions. A row with a frequency is repeated.
#'
#' @section tidymodels:
#' A parsnip model or a workflow is fitted afresh wherever a model is needed,
#' its recipe included, and the score is its probability of the positive class.
#' A workflow that has a recipe, a formula or variables of its own chooses its
#' own features, and `formula` then only names the labels, as in `class ~ .`.
#'
#' @param formula The labels and the features, such as `class ~ .`.
#' @param data A data frame.
#' @param fit A function of a formula and a data frame that returns a model,
#'   such as [fit_knn()]. If it has an argument `positive`, it gets that too.
#'   If it has one named `data`, the data frame goes there.
#'   Or a parsnip model or a workflow: see below.
#' @param predict A function of that model and a data frame that returns scores.
#' @param folds For `fit_classifier()`, the folds that give out-of-sample
#'   scores; for `cross_validate_classifier()`, those that measure the whole. A
#'   number of stratified random folds, or a column.
#' @param inner_folds The number of folds for the out-of-sample scores.
#' @param holdout In place of those folds, the share of rows that is set aside
#'   to design the rule; with a column of `folds` or `cluster`, the share of its
#'   values.
#' @param na_rm Whether to drop rows without a label. That is refused where
#'   their share clearly differs along one of the first 20 numeric features.
#' @param ... For the two fitting functions, further arguments of `fit`. For the
#'   methods, those of the rule's method.
#' @param object,x A classifier.
#' @param new_data A data frame of features.
#' @param abstain_label The label for no answer.
#' @param type As for a rule, or `"score"` for the model's scores.
#' @inheritParams cross_validate
#' @return `fit_classifier()` gives a classifier: a list with the `model` and
#'   the `rule`. `predict()`, `augment()` (which adds `.score` too) and
#'   [assess()] take features; `tidy()`, `glance()` and `autoplot()` are the
#'   rule's, and [as_roc_hull()] gives the hull of the out-of-sample scores.
#'
#'   `cross_validate_classifier()` gives what [cross_validate()] does.
#' @inherit rule_reliable references
#' @examples
#' reliable <- function(hull) rule_reliable(hull, pos = 0.7, neg = 0.9)
#' whole <- fit_classifier(type ~ ., MASS::Pima.tr, reliable, positive = "Yes")
#' assess(whole, MASS::Pima.te)
#'
#' cross_validate_classifier(
#'   type ~ glu + bmi, MASS::Pima.tr, reliable,
#'   fit = function(formula, data) glm(formula, binomial, data),
#'   positive = "Yes", folds = 5
#' )
#' @export
fit_classifier <- function(
  formula,
  data,
  procedure,
  fit = fit_knn,
  predict = stats::predict,
  positive = NULL,
  direction = "higher",
  folds = 10,
  holdout = NULL,
  na_rm = FALSE,
  ...,
  cluster = NULL,
  weights = NULL,
  frequency = NULL,
  labelled_prob = NULL
) {
  selections <- case_columns(folds, cluster, weights, labelled_prob)
  spec <- case_spec(selections, positive, na_rm, frequency, direction)
  steps <- job_steps(procedure, fit, predict, positive, ...)
  job <- read_job(spec, formula, data, steps, holdout)
  if (!is.null(holdout) && !missing(folds)) {
    check_unused(list(folds = job$folds$count), "`holdout = NULL`")
  }
  whole_classifier(job)$classifier
}

#' @rdname fit_classifier
#' @export
cross_validate_classifier <- function(
  formula,
  data,
  procedure,
  fit = fit_knn,
  predict = stats::predict,
  positive = NULL,
  direction = "higher",
  folds = 10,
  repeats = 1,
  inner_folds = 5,
  holdout = NULL,
  na_rm = FALSE,
  ...,
  cluster = NULL,
  weights = NULL,
  frequency = NULL,
  labelled_prob = NULL
) {
  selections <- case_columns(folds, cluster, weights, labelled_prob)
  spec <- case_spec(selections, positive, na_rm, frequency, direction)
  steps <- job_steps(procedure, fit, predict, positive, ...)
  job <- read_job(spec, formula, data, steps, holdout, repeats)
  check_count(inner_folds, "inner_folds", min = 2)
  if (!is.null(holdout) && !missing(inner_folds)) {
    check_unused(list(inner_folds = inner_folds), "`holdout = NULL`")
  }
  if (length(unique(job$cases$extra$folds)) %in% 1:2) {
    abort_isoroc(sprintf(
      "`%s` must have three folds or more: to fit, to design and to measure.",
      job$folds$column
    ))
  }
  # The chance of a label may depend on the score, so each row first needs one.
  whole <- if (any(job$cases$unlabelled)) {
    whole_classifier(job[names(job) != "holdout"])
  }
  cases <- whole$cases %||% job$cases
  splits <- split_cases(cases, job$folds)
  job$folds[c("count", "repeats")] <- list(inner_folds, 1)
  fitting <- NULL
  validation <- run_splits(splits, cases, function(rows) {
    training <- slice_cases(cases, -rows)
    own <- training$extra$folds
    if (!is.null(own) && is.null(holdout)) {
      training$extra$folds <- dense_ranks(own) %% inner_folds
    }
    run <- train_classifier(job, training)
    fitting <<- fitting %||% fitting_of(job, run)
    held_out <- score_cases(job, run$model, slice_cases(cases, rows))
    list(rule = run$rule, tally = tally_cases(held_out))
  })
  # Its number of rows is one fold's.
  validation$fitting <- fitting[names(fitting) != "n_used"]
  validation$assessed <- whole$classifier$assessed
  validation
}

# The `classifier` of all a job's cases, beside what train_classifier() gives.
whole_classifier <- function(job) {
  run <- warn_once(train_classifier(job, job$cases))
  run$classifier <- new_result(
    "classifier",
    predict = job$predict,
    formula = lean_formula(job$formula, job$data),
    cross_fitted = is.null(job$holdout),
    model = run$model,
    hull = run$hull,
    rule = run$rule,
    training = fingerprint(job$data),
    fitting = fitting_of(job, run),
    assessed = assess_design(run$rule, run$cases)
  )
  run
}

# The final `model`, the `cases` that have a score from out of sample, their
# `hull` and its `rule`. Rows with the same one of the `units` share a fold.
train_classifier <- function(job, cases, units = NULL) {
  scores <- rep(NA_real_, length(cases$extra$row))
  score_rows <- function(rows) {
    model <- fit_model(job, slice_cases(cases, -rows))
    scored <- score_cases(job, model, slice_cases(cases, rows))
    scores[rows] <<- scored$scores[[1]]
    model
  }
  if (is.null(job$holdout)) {
    splits <- split_cases(cases, job$folds, units)
    map_splits(splits, name = "Scoring out of sample", function(rows) {
      is.null(score_rows(rows))
    })
    model <- fit_model(job, cases)
  } else {
    units <- cases$extra$folds %||% case_units(cases)
    model <- score_rows(random_holdout(units, job$holdout))
  }
  cases$scores <- list(.score = scores)
  cases <- slice_cases(cases, which(!is.na(scores)))
  if (any(cases$unlabelled)) {
    cases <- weigh_labels(cases)
  }
  hull <- hull_of_cases(cases)
  rule <- apply_procedure(job$procedure, hull)
  if (is.null(job$holdout)) {
    rule <- mark_approximate(rule, "cross_fitted")
  }
  list(model = model, cases = cases, hull = hull, rule = rule)
}

fit_model <- function(job, cases) {
  cases <- labelled_only(cases)
  data <- job$data[cases$extra$row, , drop = FALSE]
  formula <- job$formula
  if (is_censored(cases)) {
    data <- with_labels(formula, data, as.logical(cases$is_positive))
    formula[[2]] <- as.name(all.vars(formula)[[1]])
  }
  weights <- if (is_weighted(cases)) {
    prop.table(case_weights(cases)) * nrow(data)
  }
  job$fit(formula, data, weights)
}

score_cases <- function(job, model, cases) {
  data <- job$data[cases$extra$row, , drop = FALSE]
  # A rare level is often unseen in a fold, which is no fault of the data.
  classifier <- list(model = model, predict = job$predict, gaps = job$gaps)
  scores <- suppressWarnings(model_scores(classifier, data), "isoroc_unseen")
  cases$scores <- list(.score = scores)
  cases
}
