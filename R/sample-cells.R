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

# For each class. `entries` has a matrix for each classifier, with a row for
# each case.
cells_by_class <- function(cases, entries) {
  positive <- as.logical(cases$is_positive)
  cluster <- cases$extra$cluster
  shared <- has_frequencies(cases) || anyDuplicated(cluster) > 0
  cluster <- if (!is.null(cluster) && shared) dense_ranks(cluster)
  lapply(list(pos = positive, neg = !positive), function(rows) {
    check_class_clusters(cluster[rows])
    own <- lapply(entries, function(x) x[rows, , drop = FALSE])
    cells_of(own, case_weights(cases)[rows], cluster[rows], !is_weighted(cases))
  })
}

check_class_clusters <- function(cluster) {
  if (vctrs::vec_unique_count(cluster) == 1) {
    abort_degenerate(
      "A band needs each class in two clusters or more, and one has only one.",
      i = "`cluster` names independent units, such as patients."
    )
  }
}

# Rows that are alike share a cell. The cells are sorted, so that the order of
# the rows leaves no trace. If `counted`, the weights are numbers of cases.
cells_of <- function(entries, weights, cluster, counted) {
  ones <- rep(1, length(weights))
  weight <- if (counted) ones else weights
  traits <- c(entries, compact(list(weight, cluster)))
  cell <- dense_ranks(
    vctrs::data_frame(!!!rlang::set_names(traits, seq_along(traits)))
  )
  first <- match(seq_len(max(cell)), cell)
  size <- as.vector(rowsum(if (counted) weights else ones, cell))
  if (sum(size) > 1e15) {
    abort_isoroc("A class has more cases than the limit of 1e15.")
  }
  list(
    size = size,
    weight = weight[first],
    cluster = cluster[first] - 1,
    entries = lapply(entries, function(x) c(x[first, ]))
  )
}

# Cases that know the columns of their weights and clusters.
with_sample_columns <- function(cases, spec, data) {
  cases$columns$weights <- select_optional(
    data,
    spec$columns$weights,
    "weights"
  )
  cases$columns$cluster <- attr(cases$extra, "columns")$cluster
  cases
}

# `about`, for a result that these cases measured.
measured_on <- function(about, cases) {
  about$sample <- cases$sample
  about$columns$weights <- cases$columns$weights
  about$columns$cluster <- cases$columns$cluster
  about
}
