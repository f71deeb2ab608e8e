# The one class of two-threshold rule, however its thresholds were chosen.
#
# * `zones`: list(pos, neg), each c(threshold, sure, chance) in oriented scores;
#   see rule.h. A deterministic rule has `sure` equal to `threshold`.
# * `goal`: what was asked for. Its class picks the describe_goal() method.
# * `counts`: the 2 x 3 table on the design data.
# * `sketch`: what plots and the abstention curve need. It is small: a rule
#   does not keep its data.
new_rule <- function(hull, zones, conditions, goal) {
  curve <- cpp_curve(hull$tally, resolution = 1 / 250)
  new_result(
    "rule",
    zones = zones,
    goal = goal,
    conditions = conditions,
    about = hull$about,
    counts = count_outcome(hull$tally, zones),
    n_dropped = hull$n_dropped,
    sketch = list(
      hull = hull$vertices[c("tp", "fp")],
      curve = curve[c("tp", "fp")],
      answered = cpp_answered_hull(hull$tally, hull$vertices, zones),
      histogram = score_histogram(hull, curve, zones)
    )
  )
}

new_goal <- function(method, ...) {
  structure(list(method = method, ...), class = paste0("isoroc_goal_", method))
}

# A goal's part of the printout: a list of `title`, lines of `detail`, and a
# `caveat` that says what is not promised.
describe_goal <- function(goal, rule) UseMethod("describe_goal")

count_outcome <- function(tally, zones) {
  unlist(cpp_outcome(tally, zones, breaks = double()))
}

fixed_zones <- function(pos, neg) {
  zone <- function(threshold) {
    c(threshold = threshold, sure = threshold, chance = 1)
  }
  list(pos = zone(unname(pos)), neg = zone(unname(neg)))
}

answers <- function(zones, side) !is.na(zones[[side]][["threshold"]])

is_randomised <- function(zones) {
  zones$pos[["chance"]] < 1 || zones$neg[["chance"]] < 1
}

# Whether every score gets an answer, new ones between the observed ones too.
never_abstains <- function(zones) {
  isTRUE(zones$neg[["sure"]] >= zones$pos[["threshold"]])
}

# The two thresholds, oriented.
thresholds_of <- function(zones) {
  thresholds <- vapply(zones, `[[`, 0, "threshold")
  if (never_abstains(zones)) {
    thresholds[["neg"]] <- thresholds[["pos"]]
  }
  thresholds
}

rule_conditions <- function(rule, counts = rule$counts) {
  resolve_conditions(rule$conditions, count_totals(counts))
}

# Maps design(hull, conditions) over a hull or a set of them.
map_rules <- function(hull, conditions, design) {
  force(conditions)
  map_set(hull, function(hull) {
    check_one_score(hull)
    design(hull, hull_conditions(conditions, hull))
  })
}

check_one_score <- function(hull) {
  if (is.null(hull$tally)) {
    abort_isoroc(
      "A rule needs the hull of one score, not of several classifiers.",
      i = "Two classifiers can give one case both labels.",
      i = "Design a rule for each model, from the set of hulls, and compare."
    )
  }
}

check_rule <- function(rule, arg = "rule") {
  check_result(rule, arg, "rule", "`rule_reliable()` or another `rule_*()`")
}

# The 2 x 3 table in bins of the score, given by their oriented `middle`s and
# common `width`. The end bins take in the outliers, if `clipped`.
score_histogram <- function(hull, curve, zones, bins = 40) {
  levels <- hull$about$levels
  if (is.null(levels)) {
    span <- score_span(curve, thresholds_of(zones))
    width <- span[[2]] / bins - span[[1]] / bins
    middle <- span[[2]] - (seq_len(bins) - 0.5) * width
  } else {
    span <- c(-Inf, Inf)
    width <- 1
    middle <- sort(orient(seq_along(levels), hull$about), decreasing = TRUE)
  }
  breaks <- as.double(middle[-1] + width / 2)
  list(
    middle = middle,
    width = width,
    clipped = any(
      curve$threshold[-1] < span[[1]] | curve$threshold[-1] > span[[2]]
    ),
    counts = cpp_outcome(hull$tally, zones, breaks)
  )
}

# The range of the finite scores, without far outliers, and never one point.
score_span <- function(curve, thresholds) {
  finite <- function(x) x[is.finite(x)]
  rates <- rates_of(curve)
  central <- abs(rates$tp + rates$fp - 1) < 0.98
  all <- finite(c(curve$threshold, thresholds))
  core <- finite(c(curve$threshold[central], thresholds))
  span <- if (length(all) > 0) range(all) else c(0, 0)
  if (length(unique(core)) > 1 && diff(span) > 3 * diff(range(core))) {
    span <- range(core)
  }
  if (span[[1]] == span[[2]]) {
    span + c(-1, 1) * max(abs(span) / 2, 0.5)
  } else {
    span
  }
}
