# A sample's size and assumptions, in words. `x` is anything that has one.

# Such as "1,150 cases". A cluster's rows are not so many cases, or patients.
describe_size <- function(total, x) {
  rows <- sample_of(x)[["rows"]]
  # Under equal chances of a label, the totals are those of the labelled cases.
  if (identical(labelling_of(x), "known") && counts_cases(x)) {
    total <- max(rows, sum(total))
  }
  size <- if (!has_counts(x)) {
    "sample size unknown"
  } else if (sample_of(x)$sampling == "weights") {
    weight <- paste("weighted to", format_count(sum(total)))
    if (isTRUE(rows > 0)) {
      c(count_of(rows, "row"), weight)
    } else {
      paste("rows", weight)
    }
  } else if (is_clustered(x)) {
    count_of(sum(total), "row")
  } else {
    count_cases(sum(total))
  }
  if (is_clustered(x)) {
    size[[1]] <- paste(size[[1]], "in", count_of(count_clusters(x), "cluster"))
  }
  labels <- if (is_censored(x) && has_some_labels(x)) {
    paste(format_count(rows - count_labels(x)), "censored")
  } else if (has_some_labels(x)) {
    count_of(count_labels(x), "label")
  }
  toString(c(size, labels))
}

is_censored <- function(x) identical(labelling_of(x), "censored")

is_stacked <- function(x) !is.null(sample_of(x)$stacked)

# For an audit, the number of rows with a label.
count_labels <- function(x) sample_of(x)$labelled

has_some_labels <- function(x) !is.null(count_labels(x))

# Whether a table's cells are numbers of cases that were seen.
has_plain_counts <- function(x) {
  !is_weighted(x) && !sample_of(x)$expected && !has_some_labels(x)
}

# The number of rows behind a total, if it is known.
count_rows <- function(total, x) {
  is_one_each <- sample_of(x)$sampling == "cases"
  round(sample_of(x)[["rows"]] %||% if (is_one_each) sum(total) else NA)
}

# Of `n` rows, such as "12 patients".
describe_rows <- function(n, x) {
  is_one_each <- sample_of(x)$sampling %in% c("cases", "chances")
  if (is_one_each) count_cases(n) else count_of(n, "row")
}

# What a table or an axis calls the totals.
size_heading <- function(x) {
  if (sample_of(x)$sampling == "weights") {
    "Weight"
  } else if (is_clustered(x)) {
    "Rows"
  } else {
    word("Cases")
  }
}

# Both, for a set's row of a result on new cases.
size_cell <- function(x) {
  rlang::set_names(format_count(sample_of(x)$weight), size_heading(x))
}

unit_noun <- function(x) if (is_clustered(x)) "clusters" else word("cases")

# All that a result says of the sample that it was made from.
sample_sentences <- function(x, about = x[["about"]]) {
  c(
    method(describe_weights(about)),
    setting(sprintf("The clusters are by %s.", visible(about$columns$cluster))),
    stacked_caveat(about),
    describe_labelling(about),
    lacking_caveat(x),
    describe_dropped(x$n_dropped %||% 0)
  )
}

stacked_caveat <- function(x) {
  caveat("The column", sample_of(x)$stacked, "shows that rows are repeated.")
}

describe_weights <- function(about) {
  column <- visible(reader_names(about$columns$weights))
  if (sample_of(about)$sampling != "weights") {
    say("Each row stood for the number of {cases} in %s.", column)
  } else if (length(column) > 0) {
    sprintf("Rows were weighted by %s.", column)
  } else {
    say("The counts were taken as weights, not as numbers of {cases}.")
  }
}

describe_dropped <- function(n_dropped) {
  if (n_dropped > 0) {
    caveat(
      count_of(n_dropped, "row was", "rows were"),
      "dropped for a missing value."
    )
  }
}

unused_prevalence_note <- function(sample) {
  if (!is.null(sample$unused_prevalence)) {
    caveat(
      "Figures are at the data's own prevalence: the stated",
      format_prevalence(sample$unused_prevalence),
      "takes labels in every zone."
    )
  }
}

describe_labelling <- function(x) {
  sample <- sample_of(x)
  by <- visible(sample$labelled_by)
  c(
    switch(
      sample$labelling %||% "none",
      known = setting(say(
        "Each {case} had the known chance of a label in %s.",
        by
      )),
      estimated = ,
      censored = describe_fitted_chances(x),
      chance = caveat("Labels are taken to be missing by chance alone."),
      unexplained = caveat(
        "The figures are biased if the unlabelled rows differ from the rest."
      )
    ),
    if (is_planned(x)) {
      c(
        method(say(c(
          "The {cases} to label were drawn at random in rounds, and thresholds",
          "were tested by a method that allows for every interim look."
        ))),
        caveat("Counts, rates and prevalence are guesses from a fitted curve.")
      )
    } else if (sample$sampling == "chances") {
      caveat(
        "Counts are estimates: each label is weighted by 1 over its chance."
      )
    }
  )
}

describe_fitted_chances <- function(x) {
  sample <- sample_of(x)
  switch(
    sample$labelling %||% "none",
    estimated = caveat(
      "The chance of a label was estimated by logistic regression, and is",
      sprintf(
        "taken to depend only on the score and on %s.",
        visible(sample$labelled_by)
      )
    ),
    censored = caveat(
      sprintf("Outcomes are by time %s.", format(sample$horizon)),
      "Censoring is allowed for by Kaplan-Meier weights, and is taken to say",
      "nothing about the outcome among like scores."
    )
  )
}

lacking_caveat <- function(x) {
  caveat(
    format_count(sample_of(x)$lacking),
    if (is_planned(x)) {
      say("of the {cases} could not be labelled, and counted against the rule.")
    } else if (rlang::is_bare_list(x[["stages"]][[1]])) {
      # A cascade's design counts them before it has its gates.
      "of the rows lack a later score, and count as wrong if they reach it."
    } else {
      paste(
        "of the rows reached a stage and lack its score. Each counts as a",
        "wrong answer of that stage, in every figure."
      )
    }
  )
}

pool_caveat <- function(x) {
  if (is_for_pool(x)) {
    caveat(say(c(
      "The guarantee is only for the pool from which the labels were drawn.",
      "It promises nothing for new {cases}."
    )))
  }
}

# What a guarantee takes for granted about the sample, or allows for.
describe_assumptions <- function(x) {
  if (is_for_pool(x)) {
    return(pool_caveat(x))
  }
  units <- paste("independent", unit_noun(x))
  weighed <- sample_of(x)$sampling == "weights"
  sampled <- if (isTRUE(labelling_of(x) %in% labellings[c(1:3, 6)])) {
    "allows for the chances of a label, and assumes that all the rows are"
  } else if (weighed) {
    "allows for the weights, and assumes that with them the rows stand for"
  } else {
    "assumes that the labelled rows are"
  }
  c(
    caveat(
      "The guarantee",
      sampled,
      sprintf("a random sample of %s,", units),
      "with out-of-sample scores and no drift."
    ),
    if (weighed) {
      caveat(say(c(
        "No {case} may weigh more than the heaviest one that was seen: among",
        "like scores if the weights follow the score, and otherwise among all."
      )))
    }
  )
}
