# Chances of a label that are estimated: from a formula, or from follow-up.
#
# A fit has each row's `chance`, and a function `shift`. That takes a matrix
# which flags the labelled rows of some cells, and gives how much a unit of each
# row's weight moves each cell's weighted total, by way of the chances.

has_fitted_chances <- function(x) {
  isTRUE(labelling_of(x) %in% c("estimated", "censored"))
}

# `zones` has each row's zone under any rules that are being measured.
fit_chances <- function(cases, zones = list()) {
  unlabelled <- unlabelled_rows(cases)
  weights <- cases$weights %||% rep(1, length(unlabelled))
  if (is_weighted(cases)) {
    # Scaled to the effective size, for the tests of a step.
    weights <- weights / max(weights)
    weights <- weights * sum(weights) / sum(weights^2)
  }
  rows <- list(unlabelled = unlabelled, weights = weights)
  scores <- complete_scores(cases)
  if (is_censored(cases)) {
    return(fit_censoring(c(rows, cases$extra["followed"]), scores, zones))
  }
  design <- cases$design[cases$extra$design_row, , drop = FALSE]
  fit <- fit_verification(rows, design, scores, zones)
  # A zone's own term must not write off a few rows that chance passed over.
  is_few <- any(fit$chance == 0) && sum(weights[fit$chance == 0]) < 10
  if (is_few) fit_verification(rows, design, scores, list()) else fit
}

unlabelled_rows <- function(cases) {
  cases$unlabelled %||% logical(length(cases$is_positive %||% cases$truth))
}

# The scores that every case has, by name.
complete_scores <- function(cases) {
  inputs <- Filter(is.data.frame, inputs_of(cases))
  firsts <- lapply(inputs, function(x) as.list(x)[["score"]] %||% x[[1]])
  is_score <- function(x) is.numeric(x) && is.null(dim(x)) && !anyNA(x)
  lapply(Filter(is_score, firsts), as.double)
}

# A logistic regression with a term for each zone: see verification.h.
fit_verification <- function(rows, design, scores, zones) {
  fit <- cpp_verification(rows, design, scores, zones)
  fit$shift <- function(cells) fit$push %*% crossprod(fit$pull, cells)
  fit
}

abort_follow_up <- function(where) {
  abort_degenerate(
    sprintf("Follow-up ends before the horizon %s.", where),
    x = "No outcome that is known can speak for the censored cases there.",
    i = "Choose an earlier `horizon` in `event_by()`."
  )
}

# Kaplan-Meier curves within the `zones`, or else within bins of the `scores`.
# Rows are `extended` where one of those does not reach the horizon.
fit_censoring <- function(rows, scores, zones) {
  strata <- if (length(zones) > 0) {
    vctrs::vec_group_id(vctrs::new_data_frame(zones))
  } else {
    follow_up_bins(rows, scores)
  }
  fit <- cpp_censoring(rows, strata, NULL)
  fit$shift <- function(cells) cpp_censoring(rows, strata, cells)$shift
  fit
}

follow_up_bins <- function(rows, scores) {
  found <- cpp_follow_up_bins(rows, scores)
  short <- found$short_rows
  if (short == length(found$bins)) {
    abort_follow_up("for all these cases")
  } else if (short > 0) {
    abort_follow_up(paste("for", count_of(short, "row"), "of like scores"))
  }
  found$bins
}
