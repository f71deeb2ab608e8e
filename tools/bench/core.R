source("tools/bench/timing.R")

normal <- cases(1e7)
ranks <- order(normal$s)
shapes <- list(
  normal = normal,
  saturated = list(y = normal$y, s = stats::plogis(25 * (normal$s - 1))),
  `heavy ties` = list(y = normal$y, s = round(normal$s, 1)),
  sorted = list(y = normal$y[ranks], s = normal$s[ranks]),
  `0.1% positives` = cases(1e7, 0.001)
)
for (name in names(shapes)) {
  data <- shapes[[name]]
  sorting <- seconds(order(data$s, method = "radix"))
  work <- paste0("Hull and rule, 1e7 scores: ", name)
  report(work, "`order()`", seconds(to_rule(data)), sorting, 1)
  bytes <- extra_peak(to_rule(data)) / 1e7
  data$w <- stats::runif(1e7)
  work <- paste0(work, ", with weights")
  report(work, "`order()`", seconds(to_rule(data)), sorting, 2)
  cat(sprintf(
    "  extra bytes a score: %.1f, with weights %.1f\n",
    bytes,
    extra_peak(to_rule(data)) / 1e7
  ))
}

rule <- to_rule(normal)
edges <- sort(unlist(glance(rule)[1:2]))
report(
  "`predict()`, 1e7 scores",
  "`findInterval()`",
  seconds(predict(rule, normal$s)),
  seconds(findInterval(normal$s, edges)),
  1
)

grDevices::png(tempfile())
drawn <- function(n) {
  data <- cases(n)
  hull <- roc_hull_vec(data$y, data$s)
  rule <- rule_reliable(hull, 0.95, 0.95)
  seconds(
    for (plot in list(
      autoplot(hull),
      autoplot(rule),
      autoplot(rule, "scores")
    )) {
      print(plot)
    }
  )
}
report("Three plots drawn, 1e7 scores", "1e4 scores", drawn(1e7), drawn(1e4), 2)
invisible(grDevices::dev.off())

million <- cases(1e6)
hull <- roc_hull_vec(million$y, million$s)
building <- seconds(roc_hull_vec(million$y, million$s), 9)
targets <- seq(0.5, 0.999, length.out = 1000)
report(
  "Hull and rule, 1e6 scores",
  "`pROC::roc()`",
  seconds(to_rule(million)),
  seconds(pROC::roc(million$y, million$s, quiet = TRUE), 1),
  0.2
)
report(
  "Certifying a rule, 1e6 scores",
  "their hull",
  seconds(rule_reliable(hull, 0.95, 0.95, confidence = 0.95)),
  building,
  2
)
report(
  "`tradeoff_curve()`, 1,000 targets, 1e6 scores",
  "their hull",
  seconds(tradeoff_curve(hull, accuracy = targets)),
  building,
  5
)
report(
  "`tradeoff_curve()`, the same with `confidence`",
  "their hull",
  seconds(tradeoff_curve(hull, accuracy = targets, confidence = 0.95), 1),
  building,
  5
)

few <- data.frame(cases(500))
small_calls <- list(
  vectors = function() rule_reliable(roc_hull_vec(few$y, few$s), 0.9, 0.9),
  `a data frame` = function() rule_reliable(roc_hull(few, y, s), 0.9, 0.9),
  proc = function() pROC::coords(pROC::roc(few$y, few$s, quiet = TRUE), "best")
)
# In turns, since times this short drift with the machine's load.
rounds <- replicate(
  9,
  vapply(
    small_calls,
    function(f) {
      seconds(
        for (i in 1:200) {
          f()
        },
        1
      )
    },
    0
  )
)
took <- apply(rounds, 1, stats::median)
for (input in c("vectors", "a data frame")) {
  report(
    paste("200 hulls and rules, 500 scores in", input),
    "`pROC::roc()` and `coords()`",
    took[[input]],
    took[["proc"]],
    1
  )
}

report(
  "`bootstrap_rule()`, 500 rows, 2,000 replicates",
  "`pROC::ci.coords()`",
  seconds(bootstrap_rule(few, y, s, function(x) rule_reliable(x, 0.9, 0.9)), 3),
  seconds(
    pROC::ci.coords(
      pROC::roc(few$y, few$s, quiet = TRUE),
      "best",
      best.policy = "random"
    ),
    3
  ),
  3
)

wide <- function(columns) {
  data.frame(y = c(TRUE, FALSE), matrix(stats::rnorm(100 * columns), 100))
}
narrow <- wide(1000)
broad <- wide(10000)
report(
  "`fit_nb()`, 10,000 columns",
  "1,000 columns",
  seconds(fit_nb(y ~ ., broad), 1),
  seconds(fit_nb(y ~ ., narrow), 3),
  20
)
report(
  "`fit_standardizer()`, 10,000 columns",
  "1,000 columns",
  seconds(fit_standardizer(~., broad), 1),
  seconds(fit_standardizer(~., narrow), 3),
  20
)

small <- data.frame(cases(1e4))
band <- seconds(cost_band(small, y, s, times = 2000))
curve <- pROC::roc(small$y, small$s, quiet = TRUE)
work <- "`cost_band()`, 1e4 scores, 2,000 replicates"
report(
  work,
  "`pROC::ci.se()`",
  band,
  seconds(pROC::ci.se(curve, boot.n = 2000), 1),
  0.02
)
if (requireNamespace("fbroc", quietly = TRUE)) {
  report(
    work,
    "fbroc",
    band,
    seconds(fbroc::conf(fbroc::boot.roc(small$s, small$y, n.boot = 2000)), 3),
    1
  )
}

groups <- dplyr::group_by(data.frame(cases(5e5), g = 1:1000), g)
groups$y <- factor(groups$y, c(TRUE, FALSE))
report(
  "Hulls for 1,000 groups of 500",
  "`yardstick::roc_curve()`",
  seconds(roc_hull(groups, y, s), 3),
  seconds(yardstick::roc_curve(groups, y, s), 3),
  1
)
