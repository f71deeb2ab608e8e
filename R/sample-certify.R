# Whether a sample can be certified, and how.

# `total` is its weight. `planning` lets a guarantee be planned from rates.
check_certifiable <- function(x, total, planning = FALSE) {
  warn_if_stacked(x)
  if (has_frequencies(x) && sum(total) > 1e15) {
    abort_isoroc("There are more cases than the limit of 1e15.")
  }
  if (!has_counts(x) && !planning) {
    abort_isoroc(
      "A guarantee needs counts of cases, and this hull has only rates."
    )
  }
  if (is_weighted(x)) {
    abort_isoroc(
      "A guarantee needs counts of independent cases: these weights void it.",
      i = "If they count cases, give `frequency = TRUE` with them.",
      i = if (!is.null((x[["about"]] %||% x)$classes)) {
        "If they undo sampling by class, drop them and state `prevalence`."
      }
    )
  }
}

# Names of `approximations`.
approximations_of <- function(x) if (is_clustered(x)) "clustered"

# What the core needs to know of a hull's sample, beside its tally.
core_sample <- function(hull) list(clusters = hull$clusters)

# With clusters, the core counts each of them as one case.
rows_per_unit <- function(hull) {
  size <- sum(total_of(hull$vertices))
  size / (count_clusters(hull) %||% size)
}
