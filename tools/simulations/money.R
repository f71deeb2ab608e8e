# Rules whose costs differ by row: their cost beside the best possible, and the
# coverage of the 95% intervals for money. vignette("triage") reports these.
#
# Usage: Rscript tools/simulations/money.R [samples]
library(isoroc)
samples <- as.integer(c(commandArgs(TRUE), 200)[[1]])
set.seed(1)

amounts <- list(
  lognormal = function(n) rlnorm(n, 4, 1.5),
  pareto = function(n) 20 / runif(n)^(1 / 1.5)
)

payments <- function(n, amount, prevalence = 0.03) {
  fraud <- runif(n) < prevalence
  data.frame(fraud, score = rnorm(n, 2 * fraud), amount = amount(n))
}

# What each answer is expected to cost, from the true chance of fraud.
expected_costs <- function(data) {
  chance <- plogis(qlogis(0.03) + 2 * data$score - 2)
  cbind(20 * (1 - chance), data$amount * chance, 5)
}

true_cost <- function(rule, population) {
  answers <- as.integer(predict(rule, population))
  mean(expected_costs(population)[cbind(seq_along(answers), answers)])
}

# Each gives some cases, and the arguments with which to assess them.
designs <- list(
  `500 cases` = function(amount) list(payments(500, amount)),
  `5,000 cases` = function(amount) list(payments(5000, amount)),
  `case-control` = function(amount) {
    list(payments(600, amount, 0.3), prevalence = 0.03)
  },
  audit = function(amount) {
    data <- payments(10000, amount)
    data$p <- ifelse(data$score > 1, 1, 0.1)
    data$fraud[runif(10000) > data$p] <- NA
    list(data, labelled_prob = "p")
  },
  weights = function(amount) {
    data <- payments(10000, amount)
    data$w <- ifelse(data$score > 1, 1, 10)
    list(data[runif(10000) < 1 / data$w, ], weights = "w", frequency = FALSE)
  },
  clusters = function(amount) {
    data <- payments(600, amount)[rep(1:600, 3), ]
    data$id <- rep(1:600, 3)
    list(transform(data, amount = amount(1800)), cluster = "id")
  }
)

for (name in names(amounts)) {
  amount <- amounts[[name]]
  population <- payments(2e6, amount)
  hull <- roc_hull(payments(1e5, amount), fraud, score)
  design <- function(cost_fn) rule_min_cost(hull, 5, NULL, 20, cost_fn)
  rules <- c(flat = design(mean(population$amount)), own = design(~amount))
  truth <- vapply(rules, true_cost, 0, population)
  best <- mean(do.call(pmin, as.data.frame(expected_costs(population))))
  cat(name, "cost over the best possible:", round(truth / best, 3), "\n")
  for (kind in names(designs)) {
    runs <- replicate(samples, {
      given <- designs[[kind]](amount)
      cost <- function(verb, x) {
        rows <- tidy(suppressWarnings(do.call(verb, c(list(x), given))))
        unlist(rows[rows$metric == "cost", c("lower", "upper")])
      }
      limits <- rbind(cost(assess, rules$own), cost(compare_rules, rules))
      values <- c(truth[["own"]], diff(truth))
      covers <- limits[, 1] <= values & values <= limits[, 2]
      c(covers, (limits[, 2] - limits[, 1]) / truth[["own"]])
    })
    cat(sprintf(
      "  %-13s covers %.1f%% and %.1f%%; median widths %.2f and %.2f\n",
      kind,
      100 * mean(runs[1, ], na.rm = TRUE),
      100 * mean(runs[2, ], na.rm = TRUE),
      median(runs[3, ], na.rm = TRUE),
      median(runs[4, ], na.rm = TRUE)
    ))
  }
}
