#' @rdname bootstrap_rule
#' @param what `"terms"`, `"differences"` or `"replicates"`.
#' @export
tidy.isoroc_bootstrap <- function(x, what = "terms", ...) {
  check_no_dots(...)
  x <- upgrade(x)
  check_choice(what, "what", c("terms", "differences", "replicates"))
  switch(
    what,
    terms = x$terms,
    differences = x$differences %||%
      new_table(first = character(), second = character(), x$terms[0, 1:5]),
    replicates = {
      values <- x$replicates
      values[1:2] <- lapply(values[1:2], orient, x$rule$about)
      new_table(replicate = seq_len(nrow(values)), !!!values)
    }
  )
}

#' @rdname bootstrap_rule
#' @export
glance.isoroc_bootstrap <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  new_table(
    times = as.double(length(x$short)),
    level = x$level,
    n_empty_pos = x$terms$n_undefined[[1]],
    n_empty_neg = x$terms$n_undefined[[2]],
    n_unattainable = as.double(sum(x$short, na.rm = TRUE)),
    n_failed = as.double(sum(is.na(x$short))),
    n_dropped = x$n_dropped
  )
}

term_labels <- function(x) {
  zones <- bare_label(unname(zone_names(x$rule$about)[sides]))
  c(
    threshold_pos = if (has_one_threshold(x)) {
      "Threshold"
    } else {
      paste("Threshold:", zones[[1]])
    },
    threshold_neg = paste("Threshold:", zones[[2]]),
    abstention = word("Abstention"),
    auc = "AUC",
    ppv = "PPV",
    npv = "NPV",
    sensitivity = "Sensitivity",
    specificity = "Specificity",
    accuracy = if (is_cost_weighted("accuracy", x$rule$conditions)) {
      "Cost-weighted accuracy"
    } else {
      "Accuracy"
    }
  )
}

# Whether no resample's rule abstained, so that there is one threshold.
has_one_threshold <- function(x) {
  never_abstains(x$rule$zones) && all(x$replicates$abstention %in% c(0, NA))
}

# The `label`, `estimate`, `interval` and `apparent` value of each term as text.
term_texts <- function(x, digits = NULL) {
  terms <- x$terms
  about <- x$rule$about
  text <- function(values) {
    scores <- values[1:2]
    grades <- about$levels[replace(scores, is.infinite(scores), NA)]
    shown <- if (is.null(grades)) format_scores(scores, digits %||% 4)$text
    c(
      shown %||% bare_label(grades),
      format_percent(values[[3]]),
      format_auc(values[[4]]),
      format_percent(values[-(1:4)])
    )
  }
  lower <- text(terms$lower)
  upper <- text(terms$upper)
  interval <- ifelse(
    is.finite(terms$lower),
    paste(lower, ifelse(is.finite(terms$upper), paste("to", upper), "or more")),
    ifelse(is.finite(terms$upper), paste(upper, "or less"), "no limits")
  )
  thresholds <- describe_ranges(x$rule, digits, mark = "")$text[c(1, 3)]
  rows <- new_table(
    term = terms$term,
    label = term_labels(x),
    estimate = replace(text(terms$estimate), 1:2, thresholds),
    interval = replace(interval, is.na(terms$lower), "-"),
    apparent = replace(text(terms$apparent), 1:4, "")
  )
  if (has_one_threshold(x)) rows[-(2:3), ] else rows
}

#' @export
document.isoroc_bootstrap <- function(x, digits = NULL, ...) {
  check_no_dots(...)
  check_count(digits %||% 1, "digits", max = 22)
  about <- x$rule$about
  columns <- as.list(term_texts(x, digits)[-1])
  names(columns) <- c("", "Estimate", interval_heading(x$level), "Uncorrected")
  new_document(
    heading(sprintf(
      "Bootstrap of a rule on %s (%s, %s resamples)",
      score_name(about),
      describe_size(count_totals(x$rule$counts), about),
      format_count(length(x$short))
    )),
    table_block(
      columns,
      caption = "The rule, and its performance corrected for optimism."
    ),
    paragraph(
      describe_resamples(x),
      if (any(is.infinite(c(x$terms$lower, x$terms$upper)))) {
        say(c(
          "A threshold's interval is open on a side where these {cases} are",
          "too few to limit it."
        ))
      },
      "The last five rows are corrected for optimism.",
      bootstrap_notes(x),
      describe_clusters(about),
      describe_dropped(x$n_dropped)
    )
  )
}

describe_resamples <- function(x) {
  summary <- glance(x)
  in_some <- function(n, what) {
    sprintf("In %s %s.", vapply(n, count_of, "", "resample"), what)[n > 0]
  }
  empty <- c(summary$n_empty_pos, summary$n_empty_neg)
  # A side that the procedure never uses is no news.
  empty[empty + summary$n_failed == summary$times] <- 0
  zones <- quoted(zone_names(x$rule$about)[sides])
  c(
    in_some(empty, sprintf("the zone %s was empty", zones)),
    in_some(summary$n_unattainable, "a target was out of reach"),
    in_some(summary$n_failed, "there was no rule")
  )
}

bootstrap_notes <- function(x) {
  conditions <- x$rule$conditions
  c(
    describe_conditions(conditions, x$rule$about),
    if (x$stratified && is.null(conditions$prevalence)) {
      c(
        say("The resamples keep the mix of classes that these {cases} have."),
        advice("To allow for chance in that mix, set `stratified = FALSE`.")
      )
    },
    if (min(x$class_sizes) < 30) {
      sprintf(
        paste(
          "With fewer than 30 %s in a class, the intervals of the AUC and of",
          "differences may be too narrow."
        ),
        if (!is_clustered(x$rule)) word("cases") else "clusters"
      )
    }
  )
}

# What a set's printout compares.
leading_terms <- function(x) {
  if (has_one_threshold(x)) {
    c("sensitivity", "specificity", "auc")
  } else {
    c("abstention", "auc")
  }
}

#' @export
synopsis.isoroc_bootstrap <- function(x, digits = NULL, ...) {
  rows <- term_texts(x, digits)
  rows <- rows[match(leading_terms(x), rows$term), ]
  list(
    title = sprintf("bootstraps, with %ss", interval_heading(x$level)),
    row = rlang::set_names(
      sprintf("%s (%s)", rows$estimate, rows$interval),
      rows$label
    ),
    compare = describe_differences,
    notes = c(
      if (has_one_threshold(x)) {
        "Sensitivity and specificity are corrected for optimism."
      },
      bootstrap_notes(x),
      if (length(describe_resamples(x)) > 0) {
        "Some resamples had an empty zone, or fell short of a target."
      },
      dropped_note(x$n_dropped),
      advice("Print a member for its thresholds and performance.")
    )
  )
}

describe_differences <- function(x, ...) {
  members <- members_of(x)
  rows <- with_key(
    key_of(x)[groups_of(x)],
    lapply(members, tidy, "differences")
  )
  rows <- rows[rows$second %in% key_of(x)[["model"]], ]
  if (nrow(rows) == 0) {
    return(NULL)
  }
  rows <- rows[rows$term %in% unlist(lapply(members, leading_terms)), ]
  labels <- term_labels(members[[1]])
  rows$metric <- rows$term
  pairs <- paste(
    bare_label(reader_names(rows$second)),
    "minus",
    bare_label(reader_names(rows$first))
  )
  groups <- reader_key(rows[seq_along(groups_of(x))])
  table_block(
    rlang::list2(
      Pair = pairs,
      !!!groups,
      Measure = unname(labels[rows$term]),
      !!!difference_cells(rows, members[[1]]$level)
    ),
    left = 2 + length(groups),
    footnote = sprintf("Differences are %s.", difference_unit(rows)),
    caption = "Paired differences between the scores."
  )
}

#' @export
method_sentences.isoroc_bootstrap <- function(x, ...) {
  paired <- any(vapply(members_of(x), function(x) !is.null(x$differences), NA))
  x <- first_member(x)
  clustered <- is_clustered(x$rule)
  c(
    sprintf(
      "The rule was designed anew on %s bootstrap resamples of the %s%s.",
      format_count(length(x$short)),
      if (clustered) "clusters" else word("cases"),
      if (x$stratified) ", stratified by class" else ""
    ),
    sprintf(
      "Percentiles gave the %ss of the %s and AUC.",
      interval_heading(x$level),
      if (has_one_threshold(x)) "threshold" else say("thresholds, {abstention}")
    ),
    paste(
      "Where errors limit a zone, its threshold's outer limit was moved to the",
      "score of the next error."
    ),
    paste(
      "Performance was corrected for optimism, the mean excess of a resample's",
      "rule on that resample over the same rule on the sample. Its intervals",
      "were the sample's (Clopper and Pearson, 1934; Korn and Graubard, 1998),",
      "stretched by that amount."
    ),
    if (paired) {
      paste(
        "All scores shared the resamples, so their differences were paired.",
        "Those in performance had limits that combine each score's own (Zou",
        "and Donner, 2008)."
      )
    }
  )
}
