# The 2 x 3 table in bins of the score, between falling oriented `edges`. The
# end bins take in the outliers, if `clipped`.
score_histogram <- function(hull, curve, zones, bins = 40) {
  about <- hull$about
  scores <- curve$threshold[-1]
  log <- is.null(about$levels) && is_long_tailed(orient(scores, about))
  if (is.null(about$levels)) {
    scale <- function(x) if (log) log(pmax(orient(x, about), 0)) else x
    curve$threshold <- scale(curve$threshold)
    span <- score_span(curve, scale(thresholds_of(zones)))
    edges <- even_edges(
      span,
      bins,
      whole = !log && all(scores == floor(scores))
    )
    if (log) edges <- orient(exp(edges), about)
  } else {
    edges <- orient(0:length(about$levels) + 0.5, about)
  }
  edges <- sort(edges, decreasing = TRUE)
  margin <- abs(edges[[1]] - edges[[2]]) / 1000
  list(
    edges = edges,
    log = log,
    clipped = any(scores > max(edges) + margin | scores < min(edges) - margin),
    counts = cpp_outcome(hull$tally, zones, edges[-c(1, length(edges))])
  )
}

# Each bin holds equally many whole numbers, or the bars would look like a comb.
even_edges <- function(span, bins, whole) {
  if (!whole || max(abs(span)) > 1e9) {
    return(span[[1]] * (0:bins / bins) + span[[2]] * (bins:0 / bins))
  }
  values <- ceiling(span[[2]]) - floor(span[[1]]) + 1
  width <- ceiling(values / bins)
  floor(span[[1]]) - 0.5 + width * 0:ceiling(values / width)
}

# Such as likelihood ratios, which a linear axis would put into one bar.
is_long_tailed <- function(scores) {
  quantiles <- stats::quantile(scores, c(0.5, 0.95), names = FALSE, type = 1)
  all(scores > 0) && quantiles[[2]] > max(1, 30 * quantiles[[1]])
}

# The range of the finite scores, without far outliers, and never one point.
score_span <- function(curve, thresholds) {
  finite <- function(x) x[is.finite(x)]
  rates <- rates_of(curve)
  central <- abs(rates$tp + rates$fp - 1) < 0.98
  all <- finite(c(curve$threshold, thresholds))
  core <- finite(c(curve$threshold[central], thresholds))
  span <- if (length(all) > 0) range(all) else c(0, 0)
  if (length(unique(core)) > 1 && diff(span) > 3 * diff(range(core))) {
    span <- range(core)
  }
  if (span[[1]] == span[[2]]) {
    span + c(-1, 1) * max(abs(span) / 2, 0.5)
  } else {
    span
  }
}
