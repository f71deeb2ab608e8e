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
#' * It is 0 if `pos` or `neg` is out of reach, or if the rule abstains on more
#'   than `max_abstention`.
#' * It is `NA`, with a warning, if giving every case the same answer meets a
#'   target. Noise would then answer as much as any model.
#' * With `max_abstention` and no target, the share answered is given, and the
#'   metric is the share of those answers that are right. The rule is that of
#'   [rule_max_abstention()], or the best point of [risk_coverage()] within the
#'   budget.
#'
#' `cost_curve_area()` is the area under the [cost curve][cost_curve] of two
#' classes: the least cost, averaged over all operating conditions. It runs from
#' 0 to 0.25, and less is better.
#'
#' @param data A data frame, which may be grouped.
#' @param truth The true classes, as a factor: a column, or for the `_vec()`
#'   forms a vector.
#' @param ... For two classes, the column with the event's probability; for
#'   more, a column for each. Columns that are named for their classes, as
#'   `.pred_` ones are, are read by name, and others in the order of the levels.
#'   For the `_vec()` forms it must be empty.
#' @param estimate Those probabilities, as a vector or a matrix.
#' @param pos,neg For two classes, the [targets] for the event and for the other
#'   class.
#' @param precision For more classes, the target for each, as in
#'   [rule_selective()].
#' @param accuracy In place of those, the target as [rule_reliable()] or
#'   [rule_selective()] takes it.
#' @param confidence If given, only certified thresholds count.
#' @param max_abstention A review budget: the greatest share of cases without an
#'   answer.
#' @param estimator Not used: the number of classes decides.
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
#' @name share_answered
#' @order 0
NULL

#' @rdname share_answered
#' @order 2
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
  estimator = NULL,
  max_abstention = NULL,
  ...
) {
  check_no_dots(...)
  cases <- metric_cases(truth, estimate, event_level, case_weights)
  asked <- mget(c("pos", "neg", "precision", "accuracy"))
  has_target <- length(compact(asked)) > 0
  if (!has_target && is.null(max_abstention)) {
    abort_isoroc(
      "Give `pos` and `neg`, `precision`, `accuracy` or `max_abstention`.",
      i = paste(
        "For a metric set: `yardstick::metric_tweak(\"answered\",",
        "share_answered, accuracy = 0.95)`."
      )
    )
  }
  if (nlevels(truth) == 2) {
    check_unused(asked["precision"], "more than two classes")
  } else {
    check_unused(asked[sides], "two classes")
  }
  budget <- as_share(max_abstention %||% 1, "max_abstention", TRUE, TRUE)
  measure_or_na(cases, na_rm, function() {
    if (!has_target) {
      return(accuracy_within(cases, budget, confidence))
    }
    rule <- metric_rule(cases, asked, confidence)
    check_needs_model(cases, asked, confidence)
    missed <- !is.null(pos %||% neg) && any(is_missed(claims_of(rule)))
    # The two classes' shares may not add up to exactly 1.
    abstention <- round(glance(rule)$abstention, 12)
    if (missed || abstention > budget) 0 else round(1 - abstention, 12)
  })
}

metric_rule <- function(cases, asked, confidence) {
  asked <- c(compact(asked), list(confidence = confidence))
  if (length(cases$scores) == 1) {
    rlang::exec(rule_reliable, metric_hull(cases), !!!asked)
  } else {
    on_cases(rule_selective, cases, asked)
  }
}

on_cases <- function(verb, cases, asked = NULL) {
  asked <- c(asked, list(weights = cases$weights_column, na_rm = TRUE))
  rlang::inject(verb(cases$data, "truth", !!cases$scores, !!!asked))
}

# The rival is a model that is always sure of the commonest class.
check_needs_model <- function(cases, asked, confidence) {
  data <- cases$data <- cases$data[stats::complete.cases(cases$data), ]
  weights <- as.double(data[["case_weights"]] %||% 1)
  sizes <- sum_by(weights, as.integer(data$truth), nlevels(data$truth))
  commonest <- as.double(seq_along(cases$scores) == which.max(sizes))
  cases$data[cases$scores] <- as.list(commonest)
  if (answers_any(metric_rule(cases, asked, confidence))) {
    abort_degenerate(paste(
      "Giving every case the same answer meets a target, so noise would do as",
      "well as any model. Ask for more than the share of that class."
    ))
  }
}

accuracy_within <- function(cases, budget, confidence) {
  if (length(cases$scores) == 1) {
    hull <- metric_hull(cases)
    rule <- rule_max_abstention(hull, budget, confidence = confidence)
    return(glance(rule)$accuracy)
  }
  check_unused(list(confidence = confidence), "a target, or two classes")
  curve <- tidy(on_cases(risk_coverage, cases))
  1 - min(curve$risk[curve$coverage >= 1 - budget - 1e-12])
}

#' @rdname share_answered
#' @order 4
#' @export
cost_curve_area_vec <- function(
  truth,
  estimate,
  na_rm = TRUE,
  event_level = "first",
  case_weights = NULL,
  estimator = NULL,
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

# The form of NAME_vec() that takes a data frame, and then the same options. Its
# class is that of yardstick::new_prob_metric(), which a suggested package
# cannot lend while this one is built.
as_prob_metric <- function(name, direction) {
  options <- formals(paste0(name, "_vec"))
  options[c("truth", "estimate", "...")] <- NULL
  own <- setdiff(names(options), "case_weights")
  body <- bquote({
    columns <- rlang::enquos(truth = truth, case_weights = case_weights)
    summarise_metric(.(name), data, columns, rlang::enquos(...), mget(.(own)))
  })
  arguments <- c(formals(function(data, truth, ...) NULL), options)
  structure(
    rlang::new_function(arguments, body, topenv()),
    direction = direction,
    class = c("prob_metric", "metric", "function")
  )
}

#' @rdname share_answered
#' @order 1
#' @export
share_answered <- as_prob_metric("share_answered", "maximize")

#' @rdname share_answered
#' @order 3
#' @export
cost_curve_area <- as_prob_metric("cost_curve_area", "minimize")

# `chosen` selects the probabilities, and `options` go to NAME_vec().
summarise_metric <- function(name, data, columns, chosen, options) {
  check_installed("yardstick", sprintf("for `%s()`", name))
  data <- as_data(data)
  # yardstick drops the name of a single column.
  column <- names(tidyselect::eval_select(rlang::expr(c(!!!chosen)), data))
  measure <- function(truth, estimate, case_weights, ...) {
    if (length(column) == 1 && is.numeric(estimate)) {
      estimate <- matrix(estimate, dimnames = list(NULL, column))
    }
    cases <- list(truth, estimate, case_weights = case_weights)
    do.call(paste0(name, "_vec"), c(cases, options))
  }
  table <- rlang::inject(
    yardstick::prob_metric_summarizer(
      name,
      measure,
      data,
      !!!columns,
      !!!chosen
    )
  )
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
  # as.matrix() of a data frame without rows is logical.
  if (!is.numeric(estimate) && !is.data.frame(estimate) && NROW(estimate) > 0) {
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
  positive <- levels(truth)[[match(event_level, c("first", "second"))]]
  columns <- compact(c(
    list(truth = truth, case_weights = case_weights),
    rlang::set_names(read_by_name(estimate, levels(truth), positive), scores)
  ))
  check_lengths(columns)
  list(
    data = vctrs::new_data_frame(columns),
    scores = scores,
    weights_column = if (!is.null(case_weights)) "case_weights",
    positive = positive
  )
}

# A list of the columns in the order of the `labels`; for two, the event's.
read_by_name <- function(estimate, labels, event) {
  columns <- as.list(as.data.frame(estimate))
  if (length(labels) > 2) {
    named <- class_columns(estimate, labels)
    places <- match(named, colnames(estimate))
    return(if (is.null(named)) columns else columns[places])
  }
  other <- setdiff(labels, event)
  if (identical(colnames(estimate), paste0(".pred_", other))) {
    text <- "The event is %s, so its probability is taken to be 1 - `.pred_%s`."
    warn_of_event(sprintf(text, quoted(event), other), labels, event)
    return(list(1 - columns[[1]]))
  }
  columns
}

warn_of_event <- function(text, labels, event) {
  other <- quoted(setdiff(labels, event))
  place <- c("first", "second")[labels != event]
  hint <- "If %s is the event, set `event_level = \"%s\"`."
  warn_isoroc(text, i = sprintf(hint, other, place), class = "isoroc_reversed")
}

metric_hull <- function(cases) {
  withCallingHandlers(
    on_cases(roc_hull, cases, list(positive = cases$positive)),
    # A metric has no `direction`.
    isoroc_reversed = function(warning) {
      labels <- levels(cases$data$truth)
      warn_of_event(warning$lines[[1]], labels, cases$positive)
      invokeRestart("muffleWarning")
    }
  )
}

# One resample must not stop a search, and a poor model is no news in one.
measure_or_na <- function(cases, na_rm, measure) {
  check_flag(na_rm, "na_rm")
  if (!na_rm && anyNA(cases$data)) {
    return(NA_real_)
  }
  tryCatch(
    {
      check_some_rows(nrow(cases$data), 0)
      suppressWarnings(measure(), "isoroc_unattainable")
    },
    isoroc_degenerate = warn_of_no_metric,
    isoroc_labels_uneven = warn_of_no_metric
  )
}

warn_of_no_metric <- function(condition) {
  warn_isoroc(condition$lines[[1]], i = "The metric is NA.")
  NA_real_
}
