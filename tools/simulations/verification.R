# Coverage of the 95% intervals of assess(), and the misses of certificates,
# where labels have known chances, estimated chances, or are censored.
#
#   Rscript tools/simulations/verification.R [samples] [rows]
#
# Fails if an interval covers in clearly less than 93% of the samples.
library(isoroc)

given <- as.integer(commandArgs(TRUE))
samples <- c(given, 300)[[1]]
rows <- c(given[-1], 1000)[[1]]
set.seed(1)

# The chance of an event by time 5.
risk_at <- function(score) 1 - exp(-0.4 * exp(score))
rule <- rule_manual(threshold_pos = 1, threshold_neg = -0.5, score = "score")
metrics <- c("sensitivity", "specificity", "ppv", "npv", "risk_abstain")

population <- stats::qnorm(stats::ppoints(1e5))
risk <- risk_at(population)
truth <- c(
  stats::weighted.mean(population > -0.5, risk),
  stats::weighted.mean(population < 1, 1 - risk),
  mean(risk[population >= 1]),
  mean(1 - risk[population <= -0.5]),
  mean(risk[population > -0.5 & population < 1])
)

verified <- function(chance_at) {
  function(score) {
    chance <- chance_at(score)
    y <- stats::runif(rows) < risk_at(score)
    data.frame(score, chance, y = replace(y, stats::runif(rows) > chance, NA))
  }
}

censored <- function(rate_at) {
  function(score) {
    event <- stats::rexp(rows, 0.08 * exp(score))
    lost <- stats::rexp(rows, rate_at(score))
    times <- survival::Surv(pmin(event, lost), event < lost)
    data.frame(score, y = event_by(times, 5))
  }
}

stepped <- verified(function(score) ifelse(score > 0.2, 1, 0.25))
smooth <- verified(function(score) stats::plogis(score - 0.5))
settings <- list(
  "known, a quarter or all" = list(stepped, "chance"),
  "known, rising" = list(smooth, "chance"),
  "estimated, a quarter or all" = list(stepped, ~score),
  "estimated, rising" = list(smooth, ~score),
  "censored alike" = list(censored(function(score) 0.12), NULL),
  "censored by zone" = list(censored(\(x) ifelse(x >= 1, 0.35, 0.1)), NULL)
)

one_sample <- function(draw, by) {
  data <- draw(stats::rnorm(rows))
  found <- tidy(assess(rule, data, "y", labelled_prob = !!by))
  found <- found[match(metrics, found$metric), ]
  hull <- roc_hull(data, "y", "score", labelled_prob = !!by)
  certified <- suppressWarnings(
    rule_reliable(hull, 0.6, 0.8, confidence = 0.95)
  )
  answer <- predict(certified, data.frame(score = population))
  precisions <- c(
    mean(risk[answer == "TRUE"]),
    mean(1 - risk[answer == "FALSE"])
  )
  c(
    stats::setNames(found$lower <= truth & truth <= found$upper, metrics),
    misses = any(precisions < c(0.6, 0.8), na.rm = TRUE),
    answers = mean(answer != "abstain")
  )
}

results <- t(sapply(settings, function(setting) {
  runs <- lapply(seq_len(samples), function(i) {
    tryCatch(
      one_sample(setting[[1]], setting[[2]]),
      isoroc_degenerate = function(error) NULL
    )
  })
  c(colMeans(do.call(rbind, runs)), refused = mean(lengths(runs) == 0))
}))
print(round(100 * results, 1), width = 120)
stopifnot(results[, metrics] > 0.93 - 2 * sqrt(0.93 * 0.07 / samples))
