# Coverage and false alarms of the cost bands. ?cost_band quotes the results.
#
# Usage: Rscript tools/simulations/bands.R [SAMPLES]
#
# Scores are normal with unit variance and a shift of 1.5 for the positives, who
# are 30% of the cases, so every true cost is known exactly. The two models are
# equally good, and their noise has a correlation of 0.5.
library(isoroc)
options(isoroc.threads = 1)
samples <- as.integer(c(commandArgs(trailingOnly = TRUE), 1000)[[1]])
shift <- 1.5
pc <- seq(0, 1, 0.01)

draw <- function(n) {
  y <- seq_len(n) <= 0.3 * n
  common <- stats::rnorm(n)
  score <- function() (common + stats::rnorm(n)) / sqrt(2) + shift * y
  data.frame(y, a = score(), b = score())
}

true_cost <- function(threshold) {
  threshold[is.na(threshold)] <- Inf
  pc * stats::pnorm(threshold - shift) + (1 - pc) * stats::pnorm(-threshold)
}

# The data, the design hulls and the true curve for each kind of band. Both
# models get the same frozen thresholds, so that they stay equally good.
settings <- list(
  labels = function(n) {
    data <- draw(n)
    data[c("a", "b")] <- data[c("a", "b")] > 1
    list(data = data, truth = true_cost(1))
  },
  frozen = function(n) {
    design <- roc_hull(draw(n), "y", "a")
    corners <- tidy(cost_curve(design))
    chosen <- corners$threshold[findInterval(pc, corners$pc)]
    list(data = draw(n), design = list(design), truth = true_cost(chosen))
  },
  model = function(n) {
    list(
      data = draw(n),
      truth = true_cost(shift / 2 - stats::qlogis(pc) / shift)
    )
  }
)

trial <- function(subject, n) {
  setting <- settings[[subject]](n)
  unlist(lapply(
    c(default = "simultaneous", pointwise = "pointwise"),
    function(band) {
      single <- tidy(cost_band(
        setting$data,
        "y",
        "a",
        design = setting$design,
        band = band,
        times = 1000
      ))
      difference <- cost_difference(
        setting$data,
        "y",
        "a",
        "b",
        design = rep(setting$design, 2),
        band = band,
        times = 1000
      )
      inside <- single$lower - 1e-12 <= setting$truth &
        setting$truth <= single$upper + 1e-12
      c(coverage = all(inside), alarms = glance(difference)$significant)
    }
  ))
}

cells <- expand.grid(
  n = c(100, 1000, 10000),
  subject = names(settings),
  stringsAsFactors = FALSE
)
rates <- parallel::mclapply(
  seq_len(nrow(cells)),
  mc.cores = 2,
  mc.preschedule = FALSE,
  function(i) {
    set.seed(i)
    rowMeans(replicate(samples, trial(cells$subject[[i]], cells$n[[i]])))
  }
)
print(cbind(cells[2:1], 100 * do.call(rbind, rates)), row.names = FALSE)
