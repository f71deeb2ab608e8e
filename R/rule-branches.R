# A rule as a table of branches. A case starts at node 1 and takes the first
# live branch that it passes, which ends in a `zone` or has a node to `goto`.
#
# * `input`: the column of derive_inputs() that the node looks at. If it is
#   `by_class`, its values number the branches. Otherwise `turned` says that
#   its oriented scores are its negatives.
# * `sign`: 1 takes the scores from the oriented `threshold` up, and -1 those
#   down from it. 0 takes what is left, and ends every node.
# * `upper`: whether a score on the threshold goes with the higher ones.
# * `lot_from`, `lot_to`: the uniform numbers for which a randomised rule takes
#   the branch.
# * `live`: whether it has a threshold that no earlier branch has.
# * `below`, `above`: the design scores on the two sides of the threshold, where
#   they are known.
# * `movable`: whether the threshold may move within that gap.
# * `drift`: how far it may move to become short.
new_branches <- function(
  node,
  zone,
  input = 1L,
  by_class = FALSE,
  turned = FALSE,
  sign = 0,
  threshold = NA_real_,
  upper = sign > 0,
  lot_from = 0,
  lot_to = 1,
  live = sign == 0 | !is.na(threshold),
  goto = NA_integer_,
  below = NA_real_,
  above = NA_real_,
  movable = FALSE,
  drift = 0
) {
  columns <- as.list(environment())
  vctrs::new_data_frame(lapply(columns, rep_len, length(zone)))
}

# The node of a rule on one score, whose `zones` are as in rule.h. Its branches
# are the edges of zone_edges(), those of any gate between which a stage
# `passes` a case on, and the rest. The dots are for new_branches().
two_sided_branches <- function(stage, ...) {
  zones <- stage$zones
  single <- never_abstains(zones)
  chances <- c(zones$pos[["chance"]], zones$neg[["chance"]])
  by_lot <- chances < 1
  edges <- zone_edges(zones)
  if (single) {
    edges[3:4] <- if (any(by_lot)) NA else edges[[1]]
  }
  gate <- c(stage[["passes"]][c("high", "low")], NA, NA)[1:2]
  is_new <- c(TRUE, by_lot[[1]], TRUE, by_lot[[2]], !gate %in% edges)
  # Where nothing is left, the last branch adds no zone.
  full <- c(edges[[2]] == -Inf, single || isTRUE(edges[[4]] == Inf), TRUE)
  new_branches(
    1L,
    zone = c(1L, 1L, 2L, 2L, 3L, 3L, match(TRUE, full)),
    turned = stage$about$direction == "lower",
    sign = c(1, 1, -1, -1, 1, -1, 0),
    threshold = as.double(c(edges, gate, NA)),
    upper = c(TRUE, TRUE, single, single, TRUE, FALSE, FALSE),
    lot_from = c(0, 0, 1 - chances[[2]], 0, 0, 0, 0),
    lot_to = c(chances[[1]], 1, 1, 1, 1, 1, 1),
    live = c(is_new & !is.na(c(edges, gate)), TRUE),
    ...
  )
}

live_branches <- function(rule) {
  branches <- branches_of(rule)
  vctrs::vec_slice(branches, branches$live)
}

is_by_lot <- function(branches) {
  branches$live & branches$lot_to - branches$lot_from < 1
}

# The branches with the `end` of each, and of a case whose input is missing. The
# `ending` is "zone", "answer" or "stage". In place of a zone, a case that waits
# at a later stage has the negative of that stage.
with_ends <- function(branches, rule, ending) {
  ends <- zone_parts(branches$zone, rule)
  lost <- switch(
    ending,
    stage = ends$stage,
    answer = ends$stage * NA,
    zone = replace(-ends$stage, ends$stage == 1, NA)
  )
  vctrs::new_data_frame(c(
    branches,
    list(end = ends[[ending]], end_if_missing = lost)
  ))
}

# A factor with these `levels`: the answer_labels(), and then no answer.
decide <- function(rule, inputs, levels, ending = "answer") {
  branches <- with_ends(branches_of(rule), rule, ending)
  lots <- if (any(is_by_lot(branches))) stats::runif(nrow(inputs))
  cpp_walk(branches, derive_inputs(rule, inputs), lots, levels)
}

# Each case's `zone`, in a list with an element for each way in which the rule's
# lots can fall, which has its `chance` too.
place <- function(rule, inputs) {
  branches <- with_ends(live_branches(rule), rule, "zone")
  ends <- sort(unique(c(branches$lot_from, branches$lot_to)))
  wide <- diff(ends) > 1e-14
  Map(ends[-1][wide], diff(ends)[wide], f = function(end, chance) {
    lots <- if (length(ends) > 2) rep(end - chance / 2, nrow(inputs))
    zone <- cpp_walk(branches, derive_inputs(rule, inputs), lots, NULL)
    list(zone = zone, chance = chance)
  })
}

# The `answer` and `stage` of each `zone`, as numbers.
zone_parts <- function(zone, rule) {
  size <- n_answers(rule)
  list(
    zone = zone,
    answer = (zone - 1L) %% size + 1L,
    stage = (zone - 1L) %/% size + 1L
  )
}

# No answer is one of them.
n_answers <- function(rule) length(answer_labels(rule)) + 1L
