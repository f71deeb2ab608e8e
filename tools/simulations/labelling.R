# What a labelling plan certifies, beside as many uniform labels, and how often
# it misses. The output is inst/extdata/labelling-simulation.csv, which
# vignette("labelling") shows.
#
# Usage: Rscript tools/simulations/labelling.R OUT.csv [RUNS] [SCORES.csv ...]
# Each file of real scores has the columns `score` and `class`, which is 0 or 1.
library(isoroc)
args <- commandArgs(trailingOnly = TRUE)
runs <- as.integer(c(args[-1], 100)[[1]])
set.seed(1)

binormal <- function(prevalence, distance, n = 1e5) {
  y <- runif(n) < prevalence
  data.frame(score = rnorm(n, distance * y), y)
}
balanced <- binormal(0.5, 2)
top <- balanced$score > quantile(balanced$score, 0.98)
pools <- list(
  balanced = balanced,
  rare = binormal(0.015, 3.5),
  noisy_top = transform(balanced, y = ifelse(top, runif(1e5) < 0.5, y)),
  ten_levels = transform(balanced, score = floor(10 * plogis(2 * score - 2)))
)
for (path in args[-(1:2)]) {
  real <- read.csv(path)
  name <- sub("[.].*", "", basename(path))
  pools[[name]] <- data.frame(score = real$score, y = real$class == 1)
}

requests <- list(
  precision = list(pos = 0.9),
  both = list(pos = 0.9, neg = 0.9),
  sensitivity = list(neg = iso_sensitivity(0.9)),
  `PPV and sensitivity` = list(pos = 0.9, neg = iso_sensitivity(0.9)),
  `NPV and sensitivity` = list(neg = list(0.9, iso_sensitivity(0.9)))
)

answered_by <- function(hull, request, pool, ...) {
  rule <- suppressWarnings(do.call(rule_reliable, c(list(hull), request, ...)))
  sum(predict(rule, pool$score) != "abstain")
}

# Labels `more` times the budget again once it is spent.
planned <- function(pool, request, budget, holds_for, more = 0, level = 0.9) {
  pool$id <- seq_len(nrow(pool))
  options <- list(budget = budget, confidence = level, holds_for = holds_for)
  plan <- do.call(label_plan, c(list(pool, "score", "id"), request, options))
  label <- function(batch) {
    batch$y <- pool$y[batch$id]
    add_labels(plan, batch, "y")
  }
  while (nrow(batch <- next_cases(plan)) > 0) {
    plan <- label(batch)
  }
  for (i in seq_len(more)) {
    plan <- label(next_cases(plan, budget))
  }
  tidy(plan)
}

answered <- function(method, pool, request, budget, level = 0.9) {
  if (method != "uniform") {
    targets <- planned(pool, request, budget, method, 0, level)
    return(sum(targets$answered[!duplicated(targets$side)]))
  }
  rows <- pool[sample(nrow(pool), budget), ]
  if (length(unique(rows$y)) == 1) {
    return(0)
  }
  hull <- suppressWarnings(roc_hull_vec(rows$y, rows$score))
  answered_by(hull, request, pool, confidence = level)
}

results <- NULL
record <- function(pool, request, budget, method, percent) {
  row <- data.frame(
    pool,
    request,
    budget,
    method,
    runs = length(percent),
    percent = round(mean(percent), 1),
    se = round(sd(percent) / sqrt(length(percent)), 1)
  )
  results <<- rbind(results, row)
  write.csv(results, args[[1]], row.names = FALSE)
}

# Cases answered, in percent of the pool's best rule.
measure <- function(name, request, more = 1) {
  pool <- pools[[name]][order(-pools[[name]]$score), ]
  asked <- requests[[request]]
  best <- answered_by(roc_hull_vec(pool$y, pool$score), asked, pool)
  for (budget in c(200, 500, 2000)) {
    for (method in c("pool", "new", "uniform")) {
      times <- runs * (1 + (method == "uniform")) / (1 + (budget == 2000))
      times <- times * more
      cases <- replicate(times, answered(method, pool, asked, budget))
      record(name, request, budget, method, 100 * cases / best)
    }
  }
}
for (name in names(pools)) {
  measure(name, "precision")
}
measure("balanced", "both")
measure("balanced", "sensitivity")
measure("rare", "sensitivity")
set.seed(3)
# A run certifies all or nothing here, so these take more.
measure("rare", "PPV and sensitivity", 5)
measure("rare", "NPV and sensitivity", 5)

set.seed(2)

# Hard pools: the chance of a positive at each depth from the top.
hard <- list(
  just_misses = function(u) 0.899 + 0 * u,
  small = function(u) 0.899 + 0 * u,
  uniform = function(u) 0.899 + 0 * u,
  tied = function(u) ifelse(u <= 0.3, 0.899, 0),
  wavy = function(u) ifelse(u < 0.6, 0.899 + 0.1 * cos(20 * pi * u), 0.1),
  hidden = function(u) ifelse(u <= 0.1, 0.89, ifelse(u > 0.5, 0.022, 0))
)
hard_budget <- function(name) if (name == "uniform") 80 else 200

# For the pool, the labels follow the chances exactly. For new cases each pool
# is drawn afresh, and is judged by the chances.
misses <- function(name, holds_for) {
  n <- if (name == "small") 1000 else 5000
  depth <- (1:n - 0.5) / n
  chance <- hard[[name]](depth)
  if (holds_for == "pool") {
    chance <- diff(c(0, floor(cumsum(chance) + 1e-9)))
  }
  score <- if (name == "tied") as.numeric(depth <= 0.3) else -depth
  rows <- sample(n, replace = holds_for == "new")
  pool <- data.frame(score = score[rows], y = runif(n) < chance[rows])
  request <- if (name == "hidden") "sensitivity" else "precision"
  budget <- hard_budget(name)
  at <- planned(pool, requests[[request]], budget, holds_for, 2)$threshold
  if (name == "hidden") {
    isTRUE(sum(chance[score > at]) < 0.9 * sum(chance))
  } else {
    isTRUE(mean(chance[score >= at]) < 0.9 - 1e-12)
  }
}
for (name in names(hard)) {
  for (holds_for in c("pool", "new")) {
    missed <- replicate(6 * runs, misses(name, holds_for))
    record(name, "misses", hard_budget(name), holds_for, 100 * missed)
  }
}

set.seed(3)

# Tight budgets: cases answered, in percent of the pool, at 95% confidence.
common <- binormal(0.2, 3, 2e4)
tight <- list(
  "NPV 97%" = list(200, neg = 0.97),
  "NPV 97%" = list(500, neg = 0.97),
  "NPV 99%" = list(1000, neg = 0.99),
  "PPV 90%, NPV 95%" = list(200, pos = 0.9, neg = 0.95),
  "PPV 90%, NPV 97%" = list(600, pos = 0.9, neg = 0.97),
  "PPV 90%, sensitivity 90%" = list(500, pos = 0.9, neg = iso_sensitivity(0.9))
)
for (i in seq_along(tight)) {
  budget <- tight[[i]][[1]]
  for (method in c("pool", "new", "uniform")) {
    asked <- tight[[i]][-1]
    cases <- replicate(2 * runs, answered(method, common, asked, budget, 0.95))
    record("tight", names(tight)[[i]], budget, method, 100 * cases / 2e4)
  }
}
