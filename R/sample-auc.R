# The AUC's interval, however the cases came about. Hulls and cases share one
# estimator, delong.h. It gives c(estimate, lower, upper), with NA for what the
# cases cannot tell.

# A hull's `tally`, and what that loses of the independent units: the rows'
# `clusters`, or else the effective `tie_sizes` of weighted rows, and their
# `weighing`.
tally_with_units <- function(all) {
  cases <- labelled_units(all)
  clustered <- !is.null(cases$extra$cluster)
  tally <- tally_cases(cases, sizes = is_weighted(cases) && !clustered)
  compact(list(
    tally = tally[names(tally)],
    clusters = if (clustered) rank_clusters(cases),
    tie_sizes = attr(tally, "tie_sizes"),
    weighing = if (is_weighted(cases)) weighing_of(all, tally)
  ))
}

# For each class, in the tally's order: the rows' clusters, numbered from 1, and
# any `weights`, of which the tally keeps only each tie's total.
rank_clusters <- function(cases) {
  about <- list(direction = cases$direction[[1]])
  cluster <- dense_ranks(cases$extra$cluster)
  keys <- list(-orient(cases$scores[[1]], about), cluster, cases$weights)
  ranked <- do.call(order, compact(keys))
  positive <- as.logical(cases$is_positive)[ranked]
  by_class <- function(x) {
    list(pos = x[ranked[positive]], neg = x[ranked[!positive]])
  }
  weights <- if (!is.null(cases$weights)) by_class(cases$weights)
  c(by_class(cluster), list(weights = weights))
}

auc_of_hull <- function(hull, level, method = "score") {
  check_auc_units(hull)
  cpp_auc_of_hull(hull, counts_cases(hull), level, method, thread_count())
}

# Of one of the cases' scores, or of two: the second's less the first's.
auc_of_cases <- function(cases, level, models = 1) {
  if (any(class_counts(cases) == 0) || isTRUE(cases$is_mixed)) {
    return(c(estimate = NA_real_, lower = NA, upper = NA))
  }
  cases <- labelled_units(cases)
  tallies <- lapply(models, function(model) tally_cases(cases, model = model))
  cases$scores <- cases$scores[models]
  cases$direction <- cases$direction[models]
  clusters <- number_clusters(cases$extra$cluster)
  counted <- counts_cases(cases)
  cpp_auc_of_cases(cases, tallies, clusters, counted, level, thread_count())
}

# The number of independent units that have a case of each class.
auc_units <- function(hull) {
  if (!is.null(hull$clusters)) {
    return(vapply(hull$clusters[c("pos", "neg")], vctrs::vec_unique_count, 0))
  }
  if (is_weighted(hull)) class_sizes(hull$tally) else total_of(hull$vertices)
}

check_auc_units <- function(hull) {
  if (is.null(hull$clusters %||% hull$tie_sizes) && !counts_cases(hull)) {
    abort_isoroc(
      "An interval for the AUC needs each case, and this hull has only totals.",
      i = "If the weights count cases, build it with `frequency = TRUE`.",
      i = "Otherwise build it from a data frame that has a row for each case."
    )
  }
  if (any(auc_units(hull) < 2)) {
    abort_degenerate(sprintf(
      "An interval for the AUC needs two %s of each class.",
      if (is.null(hull$clusters)) "cases" else "clusters with cases"
    ))
  }
}
