# Certificates from unequal chances of a label, and from weights: how often they
# miss in the least favourable populations, and how much they answer in ordinary
# ones. vignette("labels") quotes both. It fails if a miss rate is significantly
# above 5%, or if a rule answers less than 70% of what the best one does.
#
# Usage: Rscript tools/simulations/labels.R [SAMPLES]
library(isoroc)
options(isoroc.threads = 1)
`%||%` <- rlang::`%||%`
source("tests/testthat/helper-labelling.R")
samples <- as.integer(c(commandArgs(trailingOnly = TRUE), 1000)[[1]])
set.seed(1)

missed <- sapply(c(`1,000` = 1000, `5,000` = 5000), function(n) {
  vapply(labelling_settings(0.95), labelling_miss_rate, 0, n, samples)
})
print(missed)

# For binormal scores `shift` apart, and a target for the PPV.
answered <- function(prevalence, shift, n, chance, target) {
  hits <- function(cut) prevalence * pnorm(shift - cut)
  zone <- function(cut) hits(cut) + (1 - prevalence) * pnorm(-cut)
  best <- uniroot(function(cut) hits(cut) / zone(cut) - target, c(-2, 6))$root
  cuts <- replicate(ceiling(samples / 5), {
    y <- runif(n) < prevalence
    data <- data.frame(y, s = rnorm(n) + shift * y)
    data$p <- chance(data$s)
    data$y[runif(n) > data$p] <- NA
    rule <- rule_reliable(by_chances(data), target, confidence = 0.95)
    min(glance(rule)$threshold_pos, Inf, na.rm = TRUE)
  })
  c(answered = mean(zone(cuts)) / zone(best), missed = mean(cuts < best))
}
strata <- function(edges, chances) {
  function(s) chances[findInterval(s, edges) + 1]
}
four <- strata(c(1.35, 2.4, 3.85), c(0.003, 0.03, 0.15, 0.5))
three <- strata(c(1.5, 3), c(0.004, 0.08, 0.4))
smooth <- function(s) pmax(0.01, 0.25 * plogis(2 * (s - 2)))
power <- suppressWarnings(rbind(
  `2% positive, four strata` = answered(0.02, 3.2, 2e5, four, 0.9),
  `3% positive, three strata` = answered(0.03, 3, 1e5, three, 0.85),
  `30% positive, smooth` = answered(0.3, 1.8, 2e4, smooth, 0.8),
  `30% positive, two phases` = answered(
    0.3,
    1.8,
    2000,
    strata(1.6, c(0.25, 1)),
    0.7
  )
))
print(round(power, 3))

most <- qbinom(1 - 0.01 / length(missed), samples, 0.05)
stopifnot(round(missed * samples) <= most, power[, "answered"] >= 0.7)
