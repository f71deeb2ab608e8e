# What a target means, and the methods that the guarantee is compared with, in
# plain R. Rates and counts are of the cases with a score >= a threshold.
`%||%` <- rlang::`%||%`

# The target holds where c(1, hit rate, error rate) of its zone, times these
# coefficients, adds up to zero or more.
plane_of <- function(target, request, prevalence) {
  skew <- (request$cost_fp %||% 1) * (1 - prevalence) / prevalence
  if (target$side == "neg") {
    skew <- 1 / skew
  }
  q <- target$value
  switch(
    target$metric,
    precision = c(0, 1 - q, -q * skew),
    f = c(-q * target$alpha^2, 1 + target$alpha^2 - q, -q * skew),
    m_estimate = c(target$m_hat * (1 - q - q * skew), 1 - q, -q * skew),
    likelihood_ratio = c(0, 1, if (target$side == "pos") -q else -1 / q),
    c(1 - q, 0, -1)
  )
}

# The hits and errors of a side's zone.
zone_of <- function(side, positives, negatives, total = c(1, 1)) {
  if (side == "pos") {
    list(hits = positives, errors = negatives, total = total)
  } else {
    list(
      hits = total[[2]] - negatives,
      errors = total[[1]] - positives,
      total = rev(total)
    )
  }
}

# Whether passes(target) for all the side's targets; NULL if it has none.
all_targets <- function(request, side, passes) {
  targets <- Filter(function(target) target$side == side, request$targets)
  Reduce(`&`, lapply(targets, passes))
}

meets <- function(request, side, rates, prevalence) {
  zone <- zone_of(side, rates$tpr, rates$fpr)
  all_targets(request, side, function(target) {
    plane <- plane_of(target, request, prevalence)
    plane[[1]] + plane[[2]] * zone$hits + plane[[3]] * zone$errors >= -1e-12
  })
}

# The allowed cuts, i <= j, with the least between them. Both ends are cuts too,
# and stand for a class that is never answered.
closest_pair <- function(above, pos, neg) {
  last <- length(above)
  pos <- replace(pos %||% logical(last), 1, FALSE)
  neg <- replace(neg %||% logical(last), last, FALSE)
  j <- which(neg)
  i <- cummax(seq_len(last) * pos)[j]
  pairs <- cbind(i, j)[i > 0, , drop = FALSE]
  if (nrow(pairs) == 0) {
    pairs <- rbind(c(max(which(pos), 1), last), c(1, min(j, last)))
  }
  pairs[which.min(above[pairs[, 2]] - above[pairs[, 1]]), ]
}

# The counts at up to `cuts` evenly spaced cuts, and at the top.
cut_grid <- function(hull, cuts) {
  scores <- sort(c(hull$tally$pos, hull$tally$neg), decreasing = TRUE)
  rows <- ceiling(seq_len(cuts) * length(scores) / cuts)
  thresholds <- c(NA, unique(scores[rows]))
  counts <- isoroc:::cpp_counts_at(hull$tally, thresholds)
  c(
    counts,
    list(thresholds = thresholds, below = scores[counts$tp + counts$fp + 1])
  )
}

# Wilson's lower limit, with a correction for continuity.
lower_limit <- function(count, size, level) {
  z <- stats::qnorm(level)
  count <- pmax(count - 0.5, 0)
  (count + z^2 / 2 + z * sqrt(count * (1 - count / size) + z^2 / 4)) /
    (size + z^2)
}

# One rate or share gets the exact binomial test. Two rates get the root of the
# sum of their squared margins, at the sample's prevalence if none is stated.
passes_alone <- function(target, grid, request, level) {
  total <- c(max(grid$tp), max(grid$fp))
  zone <- zone_of(target$side, grid$tp, grid$fp, total)
  prevalence <- request$prevalence %||% (total[[1]] / sum(total))
  plane <- plane_of(target, request, prevalence)
  if (plane[[2]] == 0) {
    return(stats::pbinom(zone$errors, zone$total[[2]], plane[[1]]) <= level)
  }
  each <- plane[2:3] / zone$total
  if (target$metric == "precision" && is.null(request$prevalence)) {
    wrong <- each[[1]] / (each[[1]] - each[[2]])
    return(stats::pbinom(zone$errors, zone$hits + zone$errors, wrong) <= level)
  }
  margin <- function(count, size) count - size * lower_limit(count, size, level)
  noise <- sqrt(
    (each[[1]] * margin(zone$hits, zone$total[[1]]))^2 +
      (each[[2]] * margin(zone$total[[2]] - zone$errors, zone$total[[2]]))^2
  )
  plane[[1]] + each[[1]] * zone$hits + each[[2]] * zone$errors >= noise
}

# Tests each cut by itself, each target with an equal part of `risk`. With the
# whole risk that is not valid, and shows about the most that a method could
# answer. With the risk over the cuts it is Learn-then-Test by Bonferroni.
cut_by_cut <- function(grid, request, risk) {
  level <- risk / length(request$targets)
  allowed <- function(side) {
    all_targets(request, side, function(target) {
      passes_alone(target, grid, request, level)
    })
  }
  pair <- closest_pair(grid$tp + grid$fp, allowed("pos"), allowed("neg"))
  pos <- grid$thresholds[[pair[[1]]]]
  neg <- grid$below[[pair[[2]]]]
  c(pos, if (pair[[1]] == pair[[2]] && !anyNA(c(pos, neg))) pos else neg)
}
