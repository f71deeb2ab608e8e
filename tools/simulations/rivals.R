# The methods that the guarantee is compared with, in plain R.
`%||%` <- rlang::`%||%`

# Whether the side's target holds at these rates of "score >= threshold".
meets <- function(request, side, tpr, fpr, prevalence) {
  target <- request$targets[[side]]
  if (is.null(target)) {
    return(rep(FALSE, length(tpr)))
  }
  skew <- request$conditions$cost_fp * (1 - prevalence) / prevalence
  y <- if (side == "pos") tpr else 1 - fpr
  x <- pmax(if (side == "pos") fpr else 1 - tpr, 0)
  c <- if (side == "pos") skew else 1 / skew
  value <- switch(
    target$metric,
    precision = y / (y + c * x),
    f = (1 + target$alpha^2) * y / (target$alpha^2 + y + c * x),
    m_estimate = (y + target$m_hat) / (y + c * x + target$m_hat * (1 + c)),
    likelihood_ratio = y / x,
    1 - x
  )
  least <- if (target$metric == "likelihood_ratio") {
    max(target$value, 1 / target$value)
  } else {
    target$value
  }
  (value >= least - 1e-12) %in% TRUE
}

# The allowed cuts, i <= j, with the least between them. Both ends are cuts too,
# and stand for a class that is never answered.
closest_pair <- function(above, pos, neg) {
  last <- length(above)
  pos[[1]] <- neg[[last]] <- FALSE
  j <- which(neg)
  i <- cummax(seq_len(last) * pos)[j]
  pairs <- cbind(i, j)[i > 0, , drop = FALSE]
  if (nrow(pairs) == 0) {
    pairs <- rbind(c(max(which(pos), 1), last), c(1, min(j, last)))
  }
  pairs[which.min(above[pairs[, 2]] - above[pairs[, 1]]), ]
}

# Counts at 100 cuts, and limits of their rates that hold for all of them.
bonferroni_grid <- function(hull, confidence) {
  scores <- sort(c(hull$tally$pos, hull$tally$neg), decreasing = TRUE)
  thresholds <- c(NA, unique(scores[ceiling(1:100 * length(scores) / 100)]))
  counts <- isoroc:::cpp_counts_at(hull$tally, thresholds)
  total <- isoroc:::total_of(counts)
  lower <- function(k, n, risk) stats::qbeta(risk, k, n - k + 1)
  # For each side: a tenth for the prevalence, the rest for the two rates.
  risk <- (1 - confidence) / 2
  c(
    counts,
    list(
      thresholds = thresholds,
      total = total,
      below = scores[counts$tp + counts$fp + 1],
      tpr = lower(counts$tp, total[[1]], 0.45 * risk / 100),
      fpr = 1 - lower(total[[2]] - counts$fp, total[[2]], 0.45 * risk / 100),
      rarest = c(
        pos = lower(total[[1]], sum(total), risk / 10),
        neg = 1 - lower(total[[2]], sum(total), risk / 10)
      )
    )
  )
}

# Learn-then-Test with a Bonferroni correction over the grid.
bonferroni_rule <- function(grid, request, confidence) {
  level <- (1 - confidence) / sum(lengths(request$targets) > 0) / 100
  allowed <- lapply(c(pos = "pos", neg = "neg"), function(side) {
    target <- request$targets[[side]]
    hits <- if (side == "pos") grid$tp else grid$total[[2]] - grid$fp
    errors <- if (side == "pos") grid$fp else grid$total[[1]] - grid$tp
    prevalence <- request$conditions$prevalence
    if (identical(target$metric, "precision") && is.null(prevalence)) {
      odds <- target$value /
        (1 - target$value) *
        request$conditions$cost_fp^if (side == "pos") 1 else -1
      stats::pbinom(errors, hits + errors, 1 / (1 + odds)) <= level
    } else if (isTRUE(target$metric %in% c("specificity", "sensitivity"))) {
      stats::pbinom(errors, max(errors), 1 - target$value) <= level
    } else {
      meets(
        request,
        side,
        grid$tpr,
        grid$fpr,
        prevalence %||% grid$rarest[[side]]
      )
    }
  })
  pair <- closest_pair(grid$tp + grid$fp, allowed$pos, allowed$neg)
  pos <- grid$thresholds[[pair[[1]]]]
  neg <- grid$below[[pair[[2]]]]
  c(pos, if (pair[[1]] == pair[[2]] && !anyNA(c(pos, neg))) pos else neg)
}

# For one side's precision: the walk with plain doubling starts from
# log(risk / 4) / log(target), each with an equal share.
doubling_rule <- function(hull, request, confidence) {
  value <- request$targets$pos$value
  risk <- 1 - confidence
  curve <- lapply(isoroc:::cpp_curve(hull$tally, 0), `[`, -1)
  cases <- curve$tp + curve$fp
  marks <- ceiling(log(risk / 4) / log(value)) * 2^(0:30)
  starts <- findInterval(marks[marks <= max(cases)] - 1, cases) + 1
  ends <- c(starts[-1] - 1, length(cases))
  level <- 0
  last <- NA_integer_
  for (i in seq_along(starts)) {
    level <- level + risk / length(starts)
    cuts <- seq(starts[[i]], length.out = ends[[i]] - starts[[i]] + 1)
    passed <- leading_passes(curve$fp[cuts], cases[cuts], value, level)
    if (passed > 0) {
      last <- cuts[[passed]]
    }
    if (passed < length(cuts)) level <- 0
  }
  c(curve$threshold[last], NA)
}

# How many cuts pass before the first that fails.
leading_passes <- function(errors, cases, value, level) {
  passes <- stats::pbinom(errors, cases, 1 - value) <= level
  match(FALSE, passes, nomatch = length(passes) + 1) - 1
}
