# Streams of cases in production, whose rates are known. Scores of 3 are called
# positive, of 2 abstained on, and of 1 called negative.
# tools/simulations/monitor.R uses them too.

# The cases of each zone and class, in the order tp, fn, up, fp, tn, un.
stream_cells <- data.frame(s = c(3, 1, 2), y = rep(c(TRUE, FALSE), each = 3))

# Precision 0.95, NPV 0.99, sensitivity 0.975 and abstention 0.1.
usual_cells <- c(0.19, 0.007, 0.083, 0.01, 0.693, 0.017)

stream_rule <- function(..., design = round(10000 * usual_cells)) {
  hull <- roc_hull(
    cbind(stream_cells, n = design),
    "y",
    "s",
    weights = "n",
    frequency = TRUE
  )
  rule <- rule_manual(hull, 3, 1)
  targets <- list(...)
  rule$goal$limit <- unlist(targets[names(targets) == "abstention"])
  targets <- targets[names(targets) != "abstention"]
  rule$goal$targets <- Map(as_target, targets, names(targets))
  rule
}

# `cells` has each period's chances in a column, and `chance` is each zone's
# chance of a label. Each row stands for `n` cases.
draw_stream <- function(cells, size, chance = c(1, 1, 1)) {
  counts <- apply(cells, 2, function(share) rmultinom(1, size, share))
  labelled <- rbinom(length(counts), counts, chance)
  data <- data.frame(
    s = stream_cells$s,
    y = c(rep(stream_cells$y, ncol(cells)), rep(NA, length(counts))),
    period = c(col(counts)),
    chance,
    n = c(labelled, counts - labelled)
  )
  data[data$n > 0, ]
}

# The usual cells, and from period `from` on the `changed` ones.
changing <- function(
  usual = usual_cells,
  changed = usual,
  from = 13,
  periods = 36
) {
  cbind(usual, changed)[, 1 + (seq_len(periods) >= from)]
}

# Only positive answers, of which this share is wrong.
error_cells <- function(share) c(1 - share, 0, 0, share, 0, 0)

watch <- function(rule, data, ...) {
  monitor(rule, data, "period", "chance", weights = "n", ...)
}

# Flagged cases, `size` a period. Half always get a label, and this share of
# them is `wrong`. The others are right, and have a chance of 5%.
draw_two_chances <- function(periods, size, wrong) {
  n <- periods * size
  big <- runif(n) < 0.5
  chance <- ifelse(big, 1, 0.05)
  y <- replace(!big | runif(n) > wrong, runif(n) > chance, NA)
  data.frame(
    period = rep(seq_len(periods), each = size),
    s = 3,
    y,
    chance,
    n = 1
  )
}

# Flagged patients, `size` a period. One has `rows` rows, which are all wrong by
# the chance `wrong`, and else all right.
draw_patients <- function(periods, size, rows, wrong) {
  id <- seq_len(periods * size)
  y <- runif(length(id)) > wrong
  data <- data.frame(id, period = (id - 1) %/% size + 1, s = 3, y, n = 1)
  data[rep(id, rep_len(rows, length(id))), ]
}
