#' From features to a rule, in one call
#'
#' `fit_classifier()` fits a model and designs a rule on scores that are out of
#' sample. `cross_validate_classifier()` repeats all of that within each fold,
#' as [cross_validate()] does for scores.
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
#'   Or a parsnip model or a workflow: see below.
#' @param predict A function of that model and a data frame that returns scores.
#' @param folds For `fit_classifier()`, the folds that give out-of-sample
#'   scores; for `cross_validate_classifier()`, those that measure the whole. A
#'   number of stratified random folds, or a column.
#' @param inner_folds The number of folds for the out-of-sample scores.
#' @param holdout In place of those folds, the share of rows that is set aside
#'   to design the rule; with a column of `folds` or `cluster`, the share of its
#'   values.
#' @param na_rm Whether to drop rows without a label.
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
  cluster = NULL
) {
  selections <- case_columns(folds, cluster)
  spec <- case_spec(selections, positive, na_rm, direction = direction)
  job <- read_job(spec, formula, data, holdout)
  if (is_tidymodel(fit) && missing(predict)) {
    predict <- probability_of(job$cases$classes$pos[[1]])
  }
  job <- with_steps(job, procedure, bind_fit(fit, positive, ...), predict)
  if (!is.null(holdout) && !missing(folds)) {
    check_unused(list(folds = job$folds$count), "`holdout = NULL`")
  }
  classifier <- warn_once(train_classifier(job, TRUE, job$cases, job$folds))
  classifier$training <- fingerprint(job$data)
  classifier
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
  cluster = NULL
) {
  selections <- case_columns(folds, cluster)
  spec <- case_spec(selections, positive, na_rm, direction = direction)
  job <- read_job(spec, formula, data, holdout, repeats)
  if (is_tidymodel(fit) && missing(predict)) {
    predict <- probability_of(job$cases$classes$pos[[1]])
  }
  job <- with_steps(job, procedure, bind_fit(fit, positive, ...), predict)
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
  run_fold <- function(rows) {
    training <- slice_cases(job$cases, -rows)
    own <- training$extra$folds
    if (!is.null(own) && is.null(holdout)) {
      rank <- vctrs::vec_rank(own, ties = "dense")
      training$extra$folds <- rank %% inner_folds
    }
    inner <- list(count = inner_folds, repeats = 1)
    classifier <- train_classifier(job, -rows, training, inner)
    held_out <- slice_cases(job$cases, rows)
    held_out$scores <- list(
      model_scores(classifier, job$data[rows, , drop = FALSE])
    )
    list(rule = classifier$rule, tally = tally_cases(held_out))
  }
  run_splits(split_cases(job$cases, job$folds), job$cases, run_fold)
}

# The user's `fit` with its further arguments, as a function of two.
bind_fit <- function(fit, positive, ...) {
  if (is_tidymodel(fit)) {
    fit <- tidymodel_fit(fit)
  }
  if (!is.function(fit)) {
    abort_must("fit", "a function, a parsnip model or a workflow", fit)
  }
  takes <- names(formals(args(fit)))
  unknown <- setdiff(rlang::names2(substitute(list(...))[-1]), takes)
  if (length(unknown) > 0 && !"..." %in% takes) {
    abort_isoroc(sprintf(
      "`%s` is an argument of neither this function nor `fit`.",
      unknown[[1]]
    ))
  }
  if ("positive" %in% takes) {
    return(function(formula, data) fit(formula, data, positive = positive, ...))
  }
  function(formula, data) {
    tryCatch(fit(formula, data, ...), isoroc_no_positive = function(error) {
      abort_isoroc(
        "`fit` needs to know the positive class.",
        i = "Give it an argument named `positive`, and it gets the label."
      )
    })
  }
}

# What to train on: the usable `cases`, their rows of the `data`, and how to
# split them.
read_job <- function(spec, formula, data, holdout, repeats = 1) {
  check_formula(formula, sides = 2)
  data <- as_data(data)
  check_direction(spec$direction)
  if (inherits(data, "grouped_df")) {
    abort_isoroc(
      "`data` is grouped, and a classifier is for one sample: ungroup it."
    )
  }
  spec <- with_folds(spec, data, repeats)
  cases <- labelled_rows(spec, formula, data)
  check_nested(cases, spec$folds$column)
  # Folds and clusters are no features, but `. - fold` needs its column.
  kept <- !names(data) %in%
    setdiff(select_extras(spec, data), all.vars(formula))
  list(
    formula = formula,
    cases = cases,
    folds = spec$folds,
    holdout = as_prevalence(holdout, "holdout"),
    data = data[cases$scores$row, kept, drop = FALSE]
  )
}

with_steps <- function(job, procedure, fit, predict) {
  check_function(procedure, "procedure")
  force(fit)
  check_function(predict, "predict")
  job$fit <- function(data) fit(job$formula, data)
  c(job, procedure = procedure, predict = predict)
}

# `cases` are those in the rows of the job that are `kept`.
train_classifier <- function(job, kept, cases, folds) {
  data <- job$data[kept, , drop = FALSE]
  classifier <- new_result(
    "classifier",
    predict = job$predict,
    formula = lean_formula(job$formula, data),
    cross_fitted = is.null(job$holdout)
  )
  scores <- rep(NA_real_, nrow(data))
  score_rows <- function(rows) {
    classifier$model <<- job$fit(data[-rows, , drop = FALSE])
    # A rare level is often unseen in a fold, which is no fault of the data.
    scores[rows] <<- withCallingHandlers(
      model_scores(classifier, data[rows, , drop = FALSE]),
      isoroc_unseen = function(warning) invokeRestart("muffleWarning")
    )
  }
  if (classifier$cross_fitted) {
    map_splits(split_cases(cases, folds), score_rows, "Scoring out of sample")
    classifier$model <- job$fit(data)
  } else {
    units <- cases$extra$folds %||% case_units(cases)
    score_rows(random_holdout(units, job$holdout))
  }
  cases$scores <- list(scores)
  classifier$hull <- hull_of_cases(slice_cases(cases, which(!is.na(scores))))
  classifier$rule <- apply_procedure(job$procedure, classifier$hull)
  if (classifier$cross_fitted) {
    classifier$rule <- mark_approximate(classifier$rule, "cross_fitted")
  }
  classifier
}

model_scores <- function(classifier, data, complete = TRUE) {
  scores <- classifier$predict(classifier$model, data)
  scores <- read_new_score(scores, "predict()", NULL)
  if (length(scores) != nrow(data) || (complete && anyNA(scores))) {
    abort_isoroc(
      "`predict` must give a score for every row.",
      x = sprintf(
        "It gave %s for %s.",
        count_of(sum(!is.na(scores)), "score"),
        count_of(nrow(data), "row")
      )
    )
  }
  scores
}

# Enough to know the same rows again, in any order, without keeping them.
fingerprint <- function(data) {
  sums <- vapply(Filter(is.numeric, as.list(data)), FUN.VALUE = 0, function(x) {
    x <- as.double(unclass(x))
    sum(x[is.finite(x)])
  })
  list(n = nrow(data), sums = sums)
}
