# How many of a property's `n` random trials to run: a quarter, or the multiple
# in ISOROC_TRIALS. CI runs them all. Not for simulations that estimate a rate.
trials <- function(n) {
  ceiling(n * as.double(Sys.getenv("ISOROC_TRIALS", "0.25")))
}

# A small sample with ties, both classes and, on request, weights.
random_sample <- function(n = sample(2:30, 1), weighted = FALSE) {
  y <- c(TRUE, FALSE, runif(n - 2) < runif(1, 0.2, 0.8))
  s <- round(rnorm(n) + runif(1, 0, 2.5) * y, sample(c(0, 1, 5), 1))
  data.frame(y, s, w = if (weighted) sample(1:5, n, replace = TRUE) else 1)
}

normal_sample <- function(n, shift = 2, prevalence = 0.4) {
  y <- runif(n) < prevalence
  data.frame(y, s = rnorm(n) + shift * y)
}

quietly <- function(code) {
  withCallingHandlers(code, isoroc_warning = function(warning) {
    invokeRestart("muffleWarning")
  })
}

hull_of <- function(data, ...) {
  weights <- if (any(data[["w"]] != 1)) "w"
  quietly(roc_hull(data, "y", "s", weights = !!weights, ...))
}

# Cases whose scores are the ranks of these segments, the first the highest.
segment_sample <- function(negatives, positives) {
  rank <- rev(seq_along(negatives))
  data.frame(
    y = rep(c(TRUE, FALSE), c(sum(positives), sum(negatives))),
    s = c(rep(rank, positives), rep(rank, negatives))
  )
}

h1 <- function() hull_of(segment_sample(c(0, 5, 5), c(5, 5, 0)))

h2 <- function() hull_of(segment_sample(c(0, 2, 8), c(4, 6, 0)))

# From labels in order of falling score, such as "++-+".
ranked_sample <- function(signs) {
  y <- strsplit(signs, "")[[1]] == "+"
  data.frame(y, s = rev(seq_along(y)))
}

pima_hull <- function(...) {
  roc_hull(MASS::Pima.te, "type", "glu", positive = "Yes", ...)
}

cells <- c("tp", "fp", "tn", "fn", "up", "un")

counts_of <- function(x) unlist(glance(x)[cells])

printed <- function(x, ...) paste(format(x, ...), collapse = " ")

expect_refusal <- function(code, pattern) {
  testthat::expect_error(code, pattern, class = "isoroc_error")
}

expect_draws <- function(plot) {
  testthat::expect_s3_class(plot, "ggplot")
  withr::local_pdf(NULL)
  testthat::expect_silent(print(plot))
}

# For a plot whose like is drawn elsewhere: building takes a third of the time.
expect_builds <- function(plot) {
  testthat::expect_s3_class(plot, "ggplot")
  testthat::expect_silent(ggplot2::ggplot_build(plot))
}

# NULL if the code runs, or stops with the package's own error; else the message
# of the raw error or warning.
fault_in <- function(code) {
  tryCatch(
    {
      suppressMessages(quietly(code))
      NULL
    },
    isoroc_error = function(error) NULL,
    error = conditionMessage,
    warning = conditionMessage
  )
}
