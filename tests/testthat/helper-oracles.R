# Slow and plain versions of the algorithms, which share no code with them.

# Every cut from "none positive" to "all positive".
all_cuts <- function(data) {
  w <- data[["w"]] %||% rep(1, nrow(data))
  scores <- sort(unique(data$s), decreasing = TRUE)
  above <- function(class) {
    c(0, vapply(scores, function(t) sum(w[data$y == class & data$s >= t]), 0))
  }
  data.frame(threshold = c(NA, scores), tp = above(TRUE), fp = above(FALSE))
}

# Table 1 of the paper, at the point (x, y) and the skew ratio c.
table_metric <- function(target, side, x, y, c) {
  a2 <- target$alpha^2
  m <- target$m_hat
  tnr <- 1 - x
  fnr <- 1 - y
  switch(
    paste(target$metric, side),
    "precision pos" = y / (y + c * x),
    "precision neg" = tnr / (tnr + fnr / c),
    "f pos" = (1 + a2) * y / (a2 + y + c * x),
    "f neg" = (1 + a2) * tnr / (a2 + tnr + fnr / c),
    "m_estimate pos" = (y + m) / (y + c * x + m * (1 + c)),
    "m_estimate neg" = (tnr + m) / (tnr + fnr / c + m * (1 + c) / c),
    "specificity pos" = tnr,
    "sensitivity neg" = y,
    "likelihood_ratio pos" = y / x,
    "likelihood_ratio neg" = fnr / tnr
  )
}

table_meets <- function(target, side, x, y, c, slack = 1e-12) {
  if (is.null(target)) {
    return(rep(FALSE, length(x)))
  }
  value <- table_metric(target, side, x, y, c)
  at_most <- target$metric == "likelihood_ratio" && side == "neg"
  (if (at_most) target$value - value else value - target$value) >= -slack
}

random_target <- function(side) {
  q <- sample(c(0.5, 0.6, 2 / 3, 0.75, 0.8, 0.9, 1, runif(3, 0.4, 1)), 1)
  ratio <- sample(c(1, 2, 3, 5), 1)
  switch(
    sample(6, 1),
    iso_precision(q),
    iso_precision(q),
    iso_f(q * 0.9, alpha = sample(c(0.25, 0.5, 1, 2), 1)),
    iso_m_estimate(q * 0.95, m_hat = sample(c(0.02, 0.1), 1)),
    if (side == "pos") iso_specificity(q) else iso_sensitivity(q),
    iso_likelihood_ratio(if (side == "pos") ratio else 1 / ratio)
  )
}

random_conditions <- function() {
  list(
    prevalence = if (runif(1) < 0.4) runif(1, 0.1, 0.9),
    cost_fp = sample(c(1, 1, 2, 0.5), 1),
    cost_fn = sample(c(1, 1, 3), 1)
  )
}

# Every pair of cuts i <= j, with its points, abstention and cost.
all_pairs <- function(data, prevalence = NULL, cost_fp = 1, cost_fn = 1) {
  cuts <- all_cuts(data)
  y <- cuts$tp / max(cuts$tp)
  x <- cuts$fp / max(cuts$fp)
  p <- prevalence %||% (max(cuts$tp) / (max(cuts$tp) + max(cuts$fp)))
  pairs <- expand.grid(i = seq_along(x), j = seq_along(x))
  i <- pairs$i[pairs$i <= pairs$j]
  j <- pairs$j[pairs$i <= pairs$j]
  data.frame(
    xa = x[i],
    ya = y[i],
    xb = x[j],
    yb = y[j],
    p,
    c = cost_fp / cost_fn * (1 - p) / p,
    answers_pos = i > 1,
    answers_neg = j < length(x),
    abstention = p * (y[j] - y[i]) + (1 - p) * (x[j] - x[i]),
    cost = cost_fp * (1 - p) * x[i] + cost_fn * p * (1 - y[j])
  )
}

brute_reliable <- function(data, pos, neg, ...) {
  pairs <- all_pairs(data, ...)
  ok_pos <- pairs$answers_pos &
    table_meets(pos, "pos", pairs$xa, pairs$ya, pairs$c)
  ok_neg <- pairs$answers_neg &
    table_meets(neg, "neg", pairs$xb, pairs$yb, pairs$c)
  valid <- (ok_pos | !pairs$answers_pos) & (ok_neg | !pairs$answers_neg)
  pairs$sides <- ok_pos + ok_neg
  pairs <- pairs[valid, ]
  pairs <- pairs[pairs$sides == max(pairs$sides), ]
  pairs <- pairs[pairs$abstention <= min(pairs$abstention) + 1e-13, ]
  pairs[which.min(pairs$cost), ]
}

# Solves a linear program over all mixtures of two-threshold rules. Such a rule
# calls a share a of each tie positive and a share b negative, with a falling, b
# rising and a + b <= 1. `pose(dy, dx)` gets the ties' shares of each class, and
# gives what to `maximise` and the further constraints `rows %*% c(a, b) >=
# at_least`.
lp_over_rules <- function(data, pose) {
  cuts <- all_cuts(data)
  k <- nrow(cuts) - 1
  problem <- pose(diff(cuts$tp) / max(cuts$tp), diff(cuts$fp) / max(cuts$fp))
  step <- matrix(diff(diag(k)), ncol = k)
  shape <- rbind(
    cbind(-diag(k), -diag(k)),
    cbind(-step, 0 * step),
    cbind(0 * step, step)
  )
  solved <- lpSolve::lp(
    "max",
    problem$maximise,
    rbind(shape, problem$rows),
    ">=",
    c(rep(-1, k), rep(0, 2 * k - 2), problem$at_least)
  )
  if (solved$status == 0) solved$objval else NA
}

# The highest tpr of a tidy curve at each fpr.
height <- function(curve, fpr) {
  stats::approx(curve$fpr, curve$tpr, fpr, ties = max, rule = 2)$y
}
