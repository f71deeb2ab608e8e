# Whether a sample can be certified, and how.

# `total` is its weight. `planning` lets a guarantee be planned from rates.
check_certifiable <- function(x, total, planning = FALSE) {
  check_not_stacked(x)
  check_limit(has_frequencies(x) * sum(total), 1e15, "cases")
  if (!has_counts(x) && !planning) {
    abort_isoroc(
      "A guarantee needs counts of cases, and this hull has only rates."
    )
  }
  if (identical(labelling_of(x), "unexplained") && !planning) {
    abort_isoroc(
      "A guarantee needs to know why some labels are missing.",
      x = "`na_rm = TRUE` dropped those rows, which may differ from the rest.",
      labelling_choices,
      class = "isoroc_labels_unexplained"
    )
  }
}

# Whether the counts are those of a simple random sample, as far as is known.
is_random_sample <- function(x) {
  doubts <- c(sample_of(x)$stacked, intersect(labelling_of(x), "unexplained"))
  is_plain_sample(x) && length(c(doubts, sample_of(x)$picked)) == 0
}

# For a rule without a certificate, which would allow for the pick itself.
mark_picked <- function(rule) {
  rule$about$sample$picked <- TRUE
  rule
}

# A hull with weights must know what its rows weigh one by one.
check_weighing <- function(hull, planning) {
  if (is_weighted(hull) && (planning || is.null(hull$weighing))) {
    abort_isoroc(
      if (planning) {
        "A plan needs a uniform sample as its pilot, with every label known."
      } else {
        "A guarantee needs each row's weight, and this hull has only totals."
      },
      i = if (is.null(labelling_of(hull))) {
        "If the weights count cases, give `frequency = TRUE` with them."
      },
      i = if (!planning) "Otherwise build it again, with `roc_hull()`."
    )
  }
}

# The spans of weighing.h for these cases, whose labelled ones are in the tally.
# It is `complete` if the cases without a label were seen too.
weighing_of <- function(cases, tally) {
  chances <- cases$chances
  own <- if (is.null(chances)) cases$weights else cases$own_weights
  is_counts <- identical(cases$own_sampling, "frequency")
  # A row that counts cases stands for each of them alike.
  each <- if (is_counts && !is.null(chances)) 1 else own %||% 1
  each <- each / (chances %||% 1)
  unit <- each
  cluster <- cases$extra$cluster
  if (!is.null(cluster)) {
    # In any zone, a cluster weighs at most as if all its rows were this one.
    counts <- if (is_counts) own else rep(1, length(each))
    unit <- each * sum_by(counts, cluster, max(cluster))[cluster]
  }
  spans <- cpp_weighing(tally, cases, each, unit)
  # Sums in another order of the rows differ in their last digits.
  spans[c("tp", "fp")] <- lapply(spans[c("tp", "fp")], signif, 8)
  equal <- diff(cpp_extremes(each, thread_count())) == 0 && !is_counts
  c(spans, complete = !is.null(chances), equal = equal)
}

# Names of `approximations`, for a hull.
approximations_of <- function(hull) {
  unequal <- !is.null(core_sample(hull)$weighing)
  labelling <- labelling_of(hull)
  c(
    if (unequal) {
      "weighted"
    } else if (is_clustered(hull)) {
      "clustered"
    },
    if (isTRUE(labelling %in% c("estimated", "censored"))) labelling
  )
}

# What the core needs to know of a hull's sample, beside its tally.
core_sample <- function(hull) {
  equal <- isTRUE(hull$weighing$equal)
  list(
    clusters = hull$clusters,
    weighing = if (!equal) hull$weighing,
    equal_weights = equal
  )
}

# The number of labelled cases among each of some sets of `rows`.
count_labelled <- function(cases, rows) {
  counts <- if (is_weighted(cases)) cases$weights > 0 else case_weights(cases)
  vapply(rows, function(own) sum(counts[own]), 0)
}
