# Populations whose true performance is known exactly. A case has a uniform
# place u, and is positive with a chance that is constant on each of many equal
# cells of u. Its score is u, or with ties the number of its level.

population <- function(chance, levels = NULL, cells = 12000) {
  chances <- chance((seq_len(cells) - 0.5) / cells)
  edges <- 0:cells / cells
  below <- c(0, cumsum(chances)) / cells
  prevalence <- below[[cells + 1]]
  positives_below <- stats::approxfun(edges, below)
  place <- function(score, top) {
    if (is.null(levels)) score else (score - !top) / levels
  }
  list(
    prevalence = prevalence,
    # With `balanced`, a case-control sample, by default of equal classes.
    draw = function(n, balanced = FALSE, positives = n / 2) {
      if (balanced) {
        y <- seq_len(n) <= positives
        cell <- c(
          sample.int(cells, positives, TRUE, chances),
          sample.int(cells, n - positives, TRUE, 1 - chances)
        )
      } else {
        cell <- sample.int(cells, n, TRUE)
        y <- stats::runif(n) < chances[cell]
      }
      u <- (cell - stats::runif(n)) / cells
      list(y = y, s = if (is.null(levels)) u else ceiling(u * levels))
    },
    # The share of each class with a score >= threshold, or > it if `strict`.
    rates = function(threshold, strict = FALSE) {
      u <- place(threshold, strict)
      positives <- positives_below(u)
      list(
        tpr = 1 - positives / prevalence,
        fpr = 1 - (u - positives) / (1 - prevalence)
      )
    },
    cuts = if (is.null(levels)) edges[-(cells + 1)] else seq_len(levels)
  )
}

# The same for real scores, from which samples are drawn with replacement.
empirical_population <- function(truth, score) {
  by_class <- list(tpr = sort(score[truth]), fpr = sort(score[!truth]))
  list(
    prevalence = mean(truth),
    draw = function(n, balanced = FALSE) {
      rows <- if (balanced) {
        c(sample(which(truth), n / 2, TRUE), sample(which(!truth), n / 2, TRUE))
      } else {
        sample.int(length(truth), n, TRUE)
      }
      list(y = truth[rows], s = score[rows])
    },
    rates = function(threshold, strict = FALSE) {
      lapply(by_class, function(s) {
        1 - findInterval(threshold, s, left.open = !strict) / length(s)
      })
    },
    cuts = sort(unique(score))
  )
}

logistic <- function(u, offset = 0) {
  stats::plogis(3.2 * stats::qnorm(u) + offset)
}

noisy_top <- function(u) ifelse(u > 0.98, 0.5, logistic(u))

populations <- list(
  smooth = population(logistic),
  rare_positives = population(function(u) logistic(u, -5)),
  heavy_ties = population(logistic, levels = 12),
  noisy_top = population(noisy_top),
  # The precision of either zone waves around 0.9 as the zone grows.
  wavy = population(function(u) {
    ifelse(u > 0.5, 0.9, 0.1) + 0.09 * sin(12 * pi * (1 - u))
  }),
  just_below = population(function(u) ifelse(u > 0.5, 0.895, 0.105)),
  separable = population(function(u) as.numeric(u > 0.6)),
  useless = population(function(u) rep(0.5, length(u)))
)

# Normal scores in each class. `spread` is the positives' standard deviation
# over the negatives'.
binormal <- function(auc, prevalence, spread = 1) {
  shift <- stats::qnorm(auc) * sqrt(1 + spread^2)
  score <- seq(-8, shift + 8 * spread, length.out = 20000)
  place <- prevalence *
    stats::pnorm(score, shift, spread) +
    (1 - prevalence) * stats::pnorm(score)
  population(function(u) {
    s <- stats::approx(place, score, u, ties = min)$y
    stats::plogis(
      stats::qlogis(prevalence) +
        stats::dnorm(s, shift, spread, log = TRUE) -
        stats::dnorm(s, log = TRUE)
    )
  })
}

# Equal classes, whose ROC curve is a hair under the line of `plane`: every
# threshold only just misses that target for the positive answers.
least_favourable <- function(plane) {
  intercept <- 0.999 * -plane[[1]] / plane[[2]]
  slope <- 0.999 * -plane[[3]] / plane[[2]]
  first <- floor(6000 * intercept) / 12000
  last <- (1 + (1 - intercept) / slope) / 2
  population(function(u) {
    ifelse(1 - u < first, 1, ifelse(1 - u < last, slope / (1 + slope), 0))
  })
}

# `clusters` of 1 to 9 rows. The rows share their cluster's label, and half of
# them its score too. Each row by itself is a draw from the population.
draw_clusters <- function(population, clusters) {
  heads <- population$draw(clusters)
  id <- rep(seq_len(clusters), sample.int(9, clusters, replace = TRUE))
  others <- population$draw(2 * length(id), balanced = TRUE)$s
  y <- heads$y[id]
  own <- others[seq_along(id) + length(id) * !y]
  copied <- stats::runif(length(id)) < 0.5
  list(y = y, s = ifelse(copied, heads$s[id], own), id = id)
}
