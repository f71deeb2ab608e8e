# False alarms and speed of detection of monitor(). ?monitor quotes the results.
# It fails if false alarms are significantly commoner than they may be.
#
# Usage: Rscript tools/simulations/monitor.R [RUNS]
#
# The streams are in the tests' helper-monitor.R.
library(isoroc)
runs <- as.integer(c(commandArgs(trailingOnly = TRUE), 100)[[1]])
helpers <- new.env(parent = asNamespace("isoroc"))
sys.source("tests/testthat/helper-monitor.R", helpers)
attach(as.list(helpers))
set.seed(1)

follow <- function(make_rule, cells, size, chance = c(1, 1, 1), ...) {
  do.call(
    rbind,
    lapply(seq_len(runs), function(run) {
      glance(watch(make_rule(), draw_stream(cells, size, chance), ...))
    })
  )
}
fixed <- function(...) {
  rule <- stream_rule(...)
  function() rule
}
show <- function(name, share) cat(sprintf("%-62s %5.1f%%\n", name, 100 * share))
false <- function(name, times, risk = 0.05) {
  show(name, mean(!is.na(times)))
  stopifnot(
    stats::binom.test(sum(!is.na(times)), runs, risk, "greater")$p.value > 0.01
  )
}

cat("False alarms, with every target met exactly\n")
precise <- fixed(pos = 0.95)
at_target <- function(periods) changing(error_cells(0.05), periods = periods)
false(
  "36 periods of 200 labels, at a risk of 2.5%",
  follow(precise, at_target(36), 200, confidence = 0.975)$alarm,
  0.025
)
false(
  "1,000 periods of 200 labels",
  follow(precise, at_target(1000), 200)$alarm
)
several <- fixed(pos = 0.95, neg = iso_sensitivity(0.975), abstention = 0.1)
false(
  "three targets, audits of 1% and 5%",
  follow(several, changing(), 20000, c(0.05, 0.01, 1))$alarm
)
ratios <- fixed(
  pos = iso_likelihood_ratio(0.19 / 0.28 / (0.01 / 0.72)),
  neg = iso_f(2 * 0.693 / 1.42)
)
found <- follow(ratios, changing(), 2000)
false("a likelihood ratio and an F-measure", found$alarm)

lenient <- stream_rule(pos = 0.9)
# A stated prevalence makes the first period the reference for the shares.
lenient$conditions$prevalence <- 0.28
repeated <- function(draw, ...) {
  one <- function(run) glance(monitor(lenient, draw(), "period", ...))
  do.call(rbind, lapply(seq_len(runs), one))
}
two_chances <- function(wrong) {
  repeated(function() draw_two_chances(730, 2, wrong), "chance")$alarm
}
false("chances of 5% and 100% in a zone, 2 cases a day", two_chances(0.2))
patients <- function(rows, wrong) {
  repeated(function() draw_patients(36, 40, rows, wrong), cluster = "id")
}
false("40 patients a period, of 5 rows each", patients(5, 0.1)$alarm)
# A tenth of the rows are wrong, and most of those are a patient's only one.
mixed <- function() {
  rows <- sample(c(1, 20), 720, TRUE, c(0.9, 0.1))
  data <- draw_patients(36, 20, rows, ifelse(rows == 1, 0.3, 0.01))
  transform(data, s = sample(c(3, 1), 720, TRUE)[data$id])
}
clustered <- repeated(mixed, cluster = "id")
false("patients of 1 or 20 rows, the small ones worse", clustered$alarm)
weighted <- repeated(frequency = FALSE, function() {
  n <- stats::rexp(1440)
  data <- draw_patients(36, 40, 1, 0.4 * exp(-n))
  replace(data, c("n", "s"), list(n, sample(c(3, 1), 1440, TRUE)))
})
false("exponential weights, the light rows worse", weighted$alarm)

cat("False notices that the shares moved\n")
unweighted <- function() {
  rule <- precise()
  rule$conditions$prevalence <- 0.28
  rule
}
false("against the first period", follow(unweighted, changing(), 20000)$moved)
false("with those clusters", clustered$moved)
false("with those weights", weighted$moved)
designed <- replicate(runs, {
  y <- stats::runif(1000) < 0.3
  hull <- roc_hull(data.frame(y, s = stats::rnorm(1000) + 2 * y), "y", "s")
  rule <- suppressWarnings(rule_reliable(hull, 0.9, 0.95))
  edges <- unlist(glance(rule)[c("threshold_neg", "threshold_pos")])
  below <- 0.7 * stats::pnorm(edges) + 0.3 * stats::pnorm(edges - 2)
  counts <- stats::rmultinom(36, 20000, diff(c(0, below, 1)))
  s <- c(edges[[1]], mean(edges), edges[[2]])
  live <- data.frame(s, y = NA, period = c(col(counts)), n = c(counts))
  glance(monitor(rule, live, "period", weights = "n"))$moved
})
false("against 1,000 design cases that chose the thresholds", designed)

cat("Caught within three periods, of 200 labels each, at a risk of 2.5%\n")
for (share in c(0.12, 0.1, 0.08)) {
  cells <- changing(error_cells(0.04), error_cells(share), periods = 15)
  alarms <- follow(precise, cells, 200, confidence = 0.975)$alarm
  name <- sprintf(
    "errors allowed 5%%, from 4%% to %g%% in period 13",
    100 * share
  )
  show(name, mean(alarms %in% 13:15))
}

cat("Caught at all, when a precision of 90% is 80%\n")
show("two chances, in 730 days", mean(!is.na(two_chances(0.4))))
show("patients of 5 rows, in 36 periods", mean(!is.na(patients(5, 0.2)$alarm)))
