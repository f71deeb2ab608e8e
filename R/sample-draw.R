# Resamples and random parts of a sample.

# A function that draws a resample of the cases, with or without labels. Each
# has chances of its own to estimate.
resampler <- function(cases, stratified) {
  if (is.null(cases$chances)) {
    return(row_resampler(cases, stratified))
  }
  cases$extra$sample_chance <- cases$chances
  draw <- row_resampler(unweigh_labels(cases), stratified)
  function() {
    drawn <- draw()
    # One that lacks the labels to estimate them by takes the sample's.
    tryCatch(weigh_labels(drawn), isoroc_degenerate = function(error) {
      drawn$extra$labelled_prob <- drawn$extra$sample_chance
      weigh_labels(drawn)
    })
  }
}

row_resampler <- function(cases, stratified) {
  positive <- as.logical(cases$is_positive)
  strata <- function(kind) split(seq_along(kind), kind * stratified)
  pick <- function(strata) {
    drawn <- lapply(strata, function(x) {
      x[sample.int(length(x), replace = TRUE)]
    })
    unlist(drawn, use.names = FALSE)
  }
  cases$n_dropped <- 0
  if (!is.null(cases$extra$cluster)) {
    rows <- split(seq_along(positive), cases$extra$cluster)
    kinds <- strata(vapply(
      rows,
      function(i) any(positive[i]) + all(positive[i]),
      0
    ))
    return(function() {
      drawn <- rows[pick(kinds)]
      resample <- slice_cases(cases, unlist(drawn, use.names = FALSE))
      # A cluster that is drawn twice counts as two.
      resample$extra$cluster <- rep(seq_along(drawn), lengths(drawn))
      resample
    })
  }
  check_weights_declared(cases)
  classes <- strata(positive - (cases$unlabelled %||% 0))
  if (!has_frequencies(cases) || is.null(cases$weights)) {
    return(function() slice_cases(cases, pick(classes)))
  }
  check_limit(sum(cases$weights), .Machine$integer.max, "cases to resample")
  function() {
    for (rows in classes) {
      counts <- cases$weights[rows]
      cases$weights[rows] <- stats::rmultinom(1, sum(counts), counts)
    }
    slice_cases(cases, which(cases$weights > 0))
  }
}

# A random `share` of the cases, as `drawn`, and the `rest`. Each case or
# cluster is drawn by itself. The lots depend on the labels in the order of the
# scores, and not on that of the rows or on `set.seed()`.
split_sample <- function(cases, share) {
  weights <- case_weights(cases)
  cluster <- cases$extra$cluster
  is_counted <- has_frequencies(cases) && is.null(cluster)
  counts <- if (is_counted) weights else rep(1, length(weights))
  signs <- 2 * as.integer(cases$is_positive) - 1
  ranked <- do.call(order, unname(c(cases$scores, list(signs, weights))))
  unit <- if (is.null(cluster)) order(ranked) else dense_ranks(cluster)
  sizes <- replace(double(max(unit)), unit, counts)
  drawn <- cpp_draw_by_lot(sizes, share, (signs * counts)[ranked])[unit]
  lapply(list(drawn = drawn, rest = counts - drawn), function(own) {
    if (is_counted) {
      cases$weights <- own
    }
    slice_cases(cases, which(own > 0))
  })
}

# For each row of `data` the number of a part, drawn in proportion to `sizes`.
# `columns` may select the clusters, which stay whole.
random_parts <- function(columns, data, sizes) {
  cluster <- read_extras(case_spec(columns["cluster"]), data)$cluster
  unit <- cluster %||% seq_len(nrow(data))
  sample.int(length(sizes), max(unit, 0, na.rm = TRUE), TRUE, sizes)[unit]
}

# Those parts are independent for the sample of `about` only if they split no
# cluster, and if no row holds many cases.
check_split_whole <- function(about, columns) {
  if (is_clustered(about) && is_unset(columns$cluster)) {
    abort_isoroc("A stage has clusters, so give `chain_rules()` its `cluster`.")
  }
  if (isTRUE(has_frequencies(about))) {
    abort_isoroc(
      "Cases that share a row cannot be split between the stages.",
      i = "Repeat each row as often as its weight says."
    )
  }
}

# A function that draws a resample of `data`. The `cases` know their rows in it.
data_resampler <- function(cases, data, stratified) {
  cases$is_positive <- cases$is_positive %||% raw(length(cases$truth))
  draw <- row_resampler(cases, stratified)
  function() {
    drawn <- draw()
    rows <- vctrs::vec_slice(data, drawn$extra$row)
    rows[cases$columns$cluster] <- list(drawn$extra$cluster)
    rows[cases$columns$weights] <- list(drawn$weights)
    rows
  }
}
