# Budgets, cut-offs, cascades and sets. These rows are in CPU time, so a busy
# machine will do. To rewrite them alone, with the package installed:
#
#   ISOROC_BENCH_ROWS=inst/extdata/speed.csv Rscript tools/bench/rules.R
source("tools/bench/timing.R")
clock <- function() sum(proc.time()[c("user.self", "sys.self")])

normal <- cases(1e7)
hull <- roc_hull_vec(normal$y, normal$s)
building <- seconds(roc_hull_vec(normal$y, normal$s))
on_hull <- function(verb, took, target) {
  report(paste0(verb, ", 1e7 scores"), "their hull", took, building, target)
}
on_hull("`rule_max_abstention()`", seconds(rule_max_abstention(hull, 0.2)), 3)
on_hull("`rule_max_cost()`", seconds(rule_max_cost(hull, 0.05)), 3)
on_hull("`rule_cutoff()`", seconds(rule_cutoff(hull)), 1)
on_hull(
  "`rule_cutoff()` for a sensitivity",
  seconds(rule_cutoff(hull, iso_sensitivity(0.9))),
  1
)
on_hull("`confint()`", seconds(confint(hull)), 2)
rm(normal, hull)

staged <- as.data.frame(cases(1e6))
staged$dear <- stats::rnorm(1e6) + 3 * staged$y
sorting <- seconds(order(staged$s))
cascade <- function(kind, ...) {
  took <- seconds(rule_cascade(staged, "y", c("s", "dear"), ...), 3)
  work <- paste0("`rule_cascade()`, 1e6 cases, two stages", kind)
  report(work, "`order()` of one score", took, sorting, 20)
}
cascade("", 0.99, 0.99)
cascade(", certified precisions", 0.99, 0.99, 0.95)
cascade(", certified rates", iso_specificity(0.99), iso_sensitivity(0.99), 0.95)

design_by_site <- function(data) {
  hulls <- roc_hull(dplyr::grouped_df(data, "site"), "y", "s")
  suppressWarnings(rule_reliable(hulls, 0.9, 0.9))
}
sites <- data.frame(cases(5e5), site = 1:1000)
path <- tempfile(fileext = ".json")
suppressMessages(write_rule(design_by_site(sites), path))
report(
  "`read_rule()`, 1,000 groups of 500",
  "designing them",
  seconds(read_rule(path), 3),
  seconds(design_by_site(sites), 3),
  2
)

# Each site has its rule, and two teams. Both sizes run for about as long, so
# that the machine's load treats them alike.
assess_by_team <- function(n_sites, times) {
  data <- data.frame(cases(200 * n_sites), team = seq_len(2 * n_sites))
  data$site <- (data$team + 1) %/% 2
  rules <- design_by_site(data)
  teams <- dplyr::grouped_df(data, "team")
  seconds(replicate(times, length(assess(rules, teams))), 1) / times
}
report(
  "`assess()` of 400 groups' rules, by a second grouping",
  "40 groups",
  assess_by_team(400, 1),
  assess_by_team(40, 10),
  11
)

rows <- data.frame(cases(1e6), amount = stats::rlnorm(1e6, 4))
rows$later <- stats::rnorm(1e6, 2 * rows$y)
hulls <- roc_hull(rows[1:1e5, ], y, c(s, later))
plain <- rule_reliable(hulls, 0.9, 0.9)
others <- list(
  `costs by row` = rule_min_cost(hulls[[1]], 5, NULL, 20, ~amount),
  `a chain of two` = chain_rules(plain[[1]], plain[[2]])
)
ten_times <- function(rule) seconds(replicate(10, length(predict(rule, rows))))
for (name in names(others)) {
  report(
    paste("10 times `predict()`, 1e6 rows,", name),
    "a two-class rule",
    ten_times(others[[name]]),
    ten_times(plain[[1]]),
    5
  )
}
hulls <- roc_hull(dplyr::group_by(rows, g = seq_len(1e6) %% 1000), y, s)
report(
  "A pooled budget for 1,000 groups of 1,000",
  "a budget for each",
  seconds(rule_max_abstention(hulls, 0.05, pooled = TRUE), 3),
  seconds(rule_max_abstention(hulls, 0.05), 3),
  3
)
