# The one class of two-threshold rule, however its thresholds were chosen.
#
# * `zones`: list(pos, neg), each c(threshold, sure, chance) in oriented scores;
#   see rule.h. A deterministic rule has `sure` equal to `threshold`.
# * `goal`: what was asked for. Its class picks the describe_goal() method.
# * `certificate`: what is guaranteed, if anything is.
# * `counts`: the 2 x 3 table on the design data.
# * `gaps`: how far each threshold can move; see rule-gaps.R.
# * `count_error`: if a threshold splits a bin, how far they may be off.
# * `sketch`: what plots and the abstention curve need. It is small: a rule
#   does not keep its data.
#
# `from_cuts` says that the core chose the zones on this hull.
new_rule <- function(hull, zones, conditions, goal, from_cuts = TRUE) {
  if (from_cuts) {
    zones <- cover_bins(zones, hull$bins)
  }
  rule <- new_result(
    "rule",
    zones = zones,
    goal = goal,
    conditions = conditions,
    about = with_unit_range(hull$about, outer_scores(hull)),
    counts = count_outcome(hull$tally, zones),
    n_dropped = hull$n_dropped,
    gaps = zone_gaps(zones, hull),
    sketch = list(
      hull = hull$vertices[c("tp", "fp")],
      curve = cpp_curve(hull$tally, sketch_resolution),
      answered = cpp_answered_hull(hull$tally, hull$vertices, zones)
    )
  )
  rule$count_error <- if (!from_cuts) share_in_split_bins(zones, hull)
  rule
}

# Each class's lowest and highest score, and those of the vertices.
outer_scores <- function(hull) {
  ends <- lapply(hull$tally[sides], function(x) x[c(1, length(x))])
  c(unlist(ends), hull$vertices$threshold, hull$bins$high[1])
}

sketch_resolution <- 1 / 250

count_outcome <- function(tally, zones) {
  unlist(cpp_outcome(tally, zones, breaks = double()))
}

has_both_counts <- function(rule) all(count_totals(rule$counts) > 0)

rule_conditions <- function(rule, counts = rule$counts) {
  resolve_conditions(rule$conditions, count_totals(counts))
}

# A rule that no data played a part in.
bare_rule <- function(zones, goal, conditions, about) {
  new_result(
    "rule",
    zones = zones,
    goal = goal,
    conditions = conditions,
    about = about,
    counts = rlang::rep_named(c("tp", "fp", "tn", "fn", "up", "un"), NA_real_),
    n_dropped = 0
  )
}

classes_from <- function(labels) {
  if (is.null(labels)) {
    default_classes
  } else {
    lapply(rlang::set_names(labels, sides), spellings_of, NULL)
  }
}

check_hull_labels <- function(labels, about) {
  if (!is.null(labels) && !identical(labels, unname(labels_of(about)))) {
    abort_isoroc(
      "`labels` must be the hull's, the positive one first; or leave it out."
    )
  }
}

# A rule's counts on some cases, and their rates.
count_row <- function(rule, counts) {
  rates <- measure_counts(counts, rule$conditions, rule$goal$extra_costs)
  new_table(!!!counts, !!!rates)
}
