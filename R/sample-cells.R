# A sample as the cells that the core resamples for a band.

# The labelled rows as if there had been no others, so that only their weights
# are left of the labelling.
as_complete_sample <- function(cases) {
  cases <- labelled_units(cases)
  cases$extra <- cases$extra[intersect(names(cases$extra), "cluster")]
  cases["chances"] <- list(NULL)
  sampling <- if (is_weighted(cases)) "weights" else cases$sample$sampling
  cases$sample <- new_sample(sampling, count_clusters(cases))
  cases
}

# As band_cells.h takes them.
band_rows <- function(cases) {
  cluster <- cases$extra$cluster
  shared <- has_frequencies(cases) || anyDuplicated(cluster) > 0
  rows <- list(
    is_positive = as.logical(cases$is_positive),
    weights = case_weights(cases),
    counted = !is_weighted(cases),
    cluster = if (!is.null(cluster) && shared) dense_ranks(cluster)
  )
  for (own in list(rows$is_positive, !rows$is_positive)) {
    if (vctrs::vec_unique_count(rows$cluster[own]) == 1) {
      abort_degenerate(
        "A band needs each class in two clusters or more; one has only one.",
        i = "`cluster` names independent units, such as patients."
      )
    }
    check_limit(rows$counted * sum(rows$weights[own]), 1e15, "cases in a class")
  }
  rows
}

# `about`, for a result that these cases measured.
measured_on <- function(about, cases) {
  about$sample <- cases$sample
  about$columns$weights <- cases$columns$weights
  about$columns$cluster <- cases$columns$cluster
  about
}
