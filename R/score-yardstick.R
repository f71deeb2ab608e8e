# As yardstick::new_prob_metric(), which a suggested package cannot lend while
# this one is built.
as_prob_metric <- function(f, direction) {
  class <- c("prob_metric", "metric", "function")
  structure(f, direction = direction, class = class)
}

#' Metrics for yardstick and tune
#'
#' With these, `tune::tune_grid()` can choose the model that needs the least
#' human review, or that costs least. They follow yardstick's conventions for
#' metrics of class probabilities, and go into its `metric_set()`.
#'
#' `share_answered()` is the share of cases that a rule for the targets answers;
#' more is better. The rule is that of [rule_reliable()] for two classes, and of
#' [rule_selective()] for more. Fix the targets with
#' `yardstick::metric_tweak()`. The rule is designed on the very cases that it
#' is measured on, so the figure ranks models and is no promise. Design the
#' final rule on other cases.
#'
#' `cost_curve_area()` is the area under the [cost curve][cost_curve] of two
#' classes: the least cost, averaged over all operating conditions. It runs from
#' 0 to 0.25, and less is better.
#'
#' @param data A data frame, which may be grouped.
#' @param truth The true classes, as a factor: a column, or for the `_vec()`
#'   forms a vector.
#' @param ... For two classes, the column with the event's probability; for
#'   more, a column for each, in the order of the levels. For the `_vec()` forms
#'   it must be empty.
#' @param estimate Those probabilities, as a vector or a matrix.
#' @param pos,neg For two classes, the [targets] for the event and for the other
#'   class.
#' @param precision For more classes, the target for each, as in
#'   [rule_selective()].
#' @param accuracy In place of those, the target as [rule_reliable()] or
#'   [rule_selective()] takes it.
#' @param confidence If given, only certified thresholds count.
#' @param estimator Not used: yardstick passes it to every metric.
#' @param na_rm Whether to drop rows with a missing value; otherwise they make
#'   the result `NA`.
#' @param event_level Which level of `truth` is the event, `"first"` or
#'   `"second"`.
#' @param case_weights Case weights, or `NULL`: a column, or for the `_vec()`
#'   forms a vector.
#' @return A tibble with a row for each group, and the columns `.metric`,
#'   `.estimator` and `.estimate`; for the `_vec()` forms, a number. It is `NA`,
#'   with a warning, if one of two classes has no case.
#' @inherit cost_curve references
#' @examples
#' model <- glm(type ~ ., binomial, MASS::Pima.tr)
#' risk <- predict(model, MASS::Pima.te, type = "response")
#' truth <- relevel(MASS::Pima.te$type, "Yes")
#' share_answered_vec(truth, risk, pos = 0.8, neg = 0.9)
#' cost_curve_area_vec(truth, risk)
#'
#' if (requireNamespace("yardstick", quietly = TRUE)) {
#'   answered <- yardstick::metric_tweak("answered", share_answered, pos = 0.8)
#'   metrics <- yardstick::metric_set(answered, cost_curve_area)
#'   metrics(data.frame(truth, risk), truth, risk)
#' }
#' @usage
#' share_answered(data, truth, ..., pos = NULL, neg = NULL, precision = NULL,
#'   accuracy = NULL, confidence = NULL, estimator = NULL, na_rm = TRUE,
#'   event_level = "first", case_weights = NULL)
#' @export
share_answered <- as_prob_metric(
  direction = "maximize",
  function(
    data,
    truth,
    ...,
    pos = NULL,
    neg = NULL,
    precision = NULL,
    accuracy = NULL,
    confidence = NULL,
    estimator = NULL,
    na_rm = TRUE,
    event_level = "first",
    case_weights = NULL
  ) {
    summarise_metric(
      "share_answered",
      share_answered_vec,
      data,
      {{ truth }},
      ...,
      na_rm = na_rm,
      event_level = event_level,
      case_weights = {{ case_weights }},
      fn_options = mget(c("pos", "neg", "precision", "accuracy", "confidence"))
    )
  }
)

#' @rdname share_answered
#' @export
share_answered_vec <- function(
  truth,
  estimate,
  pos = NULL,
  neg = NULL,
  precision = NULL,
  accuracy = NULL,
  confidence = NULL,
  na_rm = TRUE,
  event_level = "first",
  case_weights = NULL,
  ...
) {
  check_no_dots(...)
  cases <- metric_cases(truth, estimate, event_level, case_weights)
  if (is.null(pos %||% neg %||% precision %||% accuracy)) {
    abort_isoroc(
      "Give a target: `pos` and `neg`, `precision` or `accuracy`.",
      i = paste(
        "For a metric set: `yardstick::metric_tweak(\"answered\",",
        "share_answered, accuracy = 0.95)`."
      )
    )
  }
  measure_or_na(cases, na_rm, function() {
    rule <- if (nlevels(truth) == 2) {
      check_unused(list(precision = precision), "more than two classes")
      hull <- metric_hull(cases)
      rule_reliable(
        hull,
        pos,
        neg,
        accuracy = accuracy,
        confidence = confidence
      )
    } else {
      check_unused(list(pos = pos, neg = neg), "two classes")
      rule_selective(
        cases$data,
        "truth",
        !!cases$scores,
        precision,
        accuracy,
        confidence,
        weights = !!cases$weights_column,
        na_rm = TRUE
      )
    }
    # The two classes' shares may not add up to exactly 1.
    round(1 - glance(rule)$abstention, 12)
  })
}

#' @rdname share_answered
#' @usage
#' cost_curve_area(data, truth, ..., estimator = NULL, na_rm = TRUE,
#'   event_level = "first", case_weights = NULL)
#' @export
cost_curve_area <- as_prob_metric(
  direction = "minimize",
  function(
    data,
    truth,
    ...,
    estimator = NULL,
    na_rm = TRUE,
    event_level = "first",
    case_weights = NULL
  ) {
    summarise_metric(
      "cost_curve_area",
      cost_curve_area_vec,
      data,
      {{ truth }},
      ...,
      na_rm = na_rm,
      event_level = event_level,
      case_weights = {{ case_weights }}
    )
  }
)

#' @rdname share_answered
#' @export
cost_curve_area_vec <- function(
  truth,
  estimate,
  na_rm = TRUE,
  event_level = "first",
  case_weights = NULL,
  ...
) {
  check_no_dots(...)
  cases <- metric_cases(truth, estimate, event_level, case_weights)
  if (nlevels(truth) > 2) {
    abort_isoroc(
      sprintf("`truth` must have two levels, not %d.", nlevels(truth)),
      i = "A cost curve is for two classes."
    )
  }
  measure_or_na(cases, na_rm, function() {
    glance(cost_curve(metric_hull(cases)))$area
  })
}

summarise_metric <- function(name, measure, data, ...) {
  check_installed("yardstick", sprintf("for `%s()`", name))
  data <- as_data(data)
  table <- yardstick::prob_metric_summarizer(name, measure, data, ...)
  table$.estimator[table$.estimator != "binary"] <- "multiclass"
  table
}

# The vectors as `data`, with the names of its `scores` and `weights_column`,
# and the `positive` label.
metric_cases <- function(truth, estimate, event_level, case_weights) {
  check_given(truth)
  check_given(estimate)
  check_choice(event_level, "event_level", c("first", "second"))
  if (!is.factor(truth) || nlevels(truth) < 2) {
    abort_must("truth", "a factor with two or more levels", truth)
  }
  scores <- if (nlevels(truth) == 2) {
    "estimate"
  } else {
    paste0(".pred_", levels(truth))
  }
  if (!is.numeric(estimate) && !is.data.frame(estimate)) {
    abort_must("estimate", "a vector or matrix of probabilities", estimate)
  }
  if (NCOL(estimate) != length(scores)) {
    abort_isoroc(sprintf(
      "For %d classes there must be %s of probabilities, not %d.",
      nlevels(truth),
      count_of(length(scores), "column"),
      NCOL(estimate)
    ))
  }
  columns <- compact(c(
    list(truth = truth, case_weights = case_weights),
    rlang::set_names(as.list(as.data.frame(estimate)), scores)
  ))
  check_lengths(columns)
  list(
    data = vctrs::new_data_frame(columns),
    scores = scores,
    weights_column = if (!is.null(case_weights)) "case_weights",
    positive = levels(truth)[[match(event_level, c("first", "second"))]]
  )
}

metric_hull <- function(cases) {
  roc_hull(
    cases$data,
    "truth",
    "estimate",
    cases$positive,
    weights = !!cases$weights_column,
    na_rm = TRUE
  )
}

# One resample must not stop a search, and a poor model is no news in one.
measure_or_na <- function(cases, na_rm, measure) {
  check_flag(na_rm, "na_rm")
  if (!na_rm && anyNA(cases$data)) {
    return(NA_real_)
  }
  tryCatch(
    suppressWarnings(measure(), "isoroc_unattainable"),
    isoroc_degenerate = function(condition) {
      warn_isoroc(condition$lines[[1]], i = "The metric is NA.")
      NA_real_
    }
  )
}
