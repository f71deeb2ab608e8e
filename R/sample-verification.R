# Which cases had their truth verified, and how the others were allowed for, in
# words. `x` is an assessment, unless it says otherwise.

# Of any result: whether its counts by class are estimated numbers of cases.
has_estimated_counts <- function(x) {
  has_some_labels(x) && sample_of(x)$sampling != "weights"
}

format_cells_of <- function(counts, x, unknown = "-") {
  if (has_estimated_counts(x)) {
    counts <- round(counts)
  }
  replace(format_count(counts), is.na(counts), unknown)
}

# zone_verification(), without the reason that does not apply.
verified_counts <- function(x) {
  counts <- zone_verification(x)
  counts[, c(TRUE, !is_censored(x), is_censored(x)), drop = FALSE]
}

describe_verification <- function(x) {
  counts <- verified_counts(x)
  if (is.null(counts) || sum(counts[, 1]) == 0) {
    return(NULL)
  }
  zones <- which(rowSums(counts) > 0)
  parts <- sprintf(
    "%s had %s verified and %s %s",
    zone_titles(x$rule, zones),
    format_count(round(counts[zones, 1])),
    format_count(round(counts[zones, 2])),
    colnames(counts)[[2]]
  )
  if (length(parts) > 10) {
    parts <- c(parts[1:9], paste(length(parts) - 9, "more zones had the rest"))
  }
  sprintf("Of the zones, %s.", paste(parts, collapse = "; "))
}

# Whether rows without a label were dropped.
drops_unverified <- function(x) {
  !has_some_labels(x) && !is.null(zone_verification(x))
}

labelling_methods <- function(x) {
  if (!isTRUE(count_labels(x) > 0)) {
    return(NULL)
  }
  sample <- sample_of(x)
  by <- visible(sample$labelled_by)
  method(c(
    say(c(
      "Each verified {case} was weighted by the inverse of its chance of being",
      "verified, and the weights were scaled to each zone's total."
    )),
    switch(
      sample$labelling %||% "known",
      known = sprintf("That chance was known, and given by %s.", by),
      estimated = c(
        method(
          sprintf("That chance came from a logistic regression on %s", by),
          "and the zone, which extends Begg and Greenes's correction.",
          cite = "Begg and Greenes, 1983"
        ),
        paste(
          "The model gained up to 8 steps in the score or a numeric term, each",
          "where a score test's chi-squared was greatest and above 16."
        )
      ),
      censored = method(
        sprintf("The outcome was an event by time %s,", format(sample$horizon)),
        "and that chance came from a Kaplan-Meier curve of censoring in each",
        "zone. So a zone's risk equals the Kaplan-Meier estimate, or with",
        "competing causes the Aalen-Johansen one.",
        cite = "Kaplan and Meier, 1958"
      )
    )
  ))
}

# Of some cases whose ROC curve is drawn.
curve_labelling_method <- function(x) {
  if (has_some_labels(x)) {
    method(
      say("The AUC and the figures weighted verified {cases} too, by chances"),
      switch(
        labelling_of(x),
        estimated = "from that regression without the zone, taken as known.",
        censored = "from such curves in bins of the score, taken as known.",
        "that were not scaled by zone."
      )
    )
  }
}
