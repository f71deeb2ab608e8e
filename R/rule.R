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
    about = hull$about,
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

sketch_resolution <- 1 / 250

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

answered_sides <- function(zones) {
  sides[c(answers(zones, "pos"), answers(zones, "neg"))]
}

is_randomised <- function(zones) {
  zones$pos[["chance"]] < 1 || zones$neg[["chance"]] < 1
}

# Whether every score gets an answer, new ones between the observed ones too.
# Here and in the next, the zones' fields may be vectors, for many rules.
never_abstains <- function(zones) {
  (zones$neg[["sure"]] >= zones$pos[["threshold"]]) %in% TRUE
}

# The two oriented thresholds as users see them, and Algorithm 1 applies them.
threshold_columns <- function(zones) {
  pos <- zones$pos[["threshold"]]
  list(
    pos = pos,
    neg = ifelse(never_abstains(zones), pos, zones$neg[["threshold"]])
  )
}

thresholds_of <- function(zones) unlist(threshold_columns(zones))

has_both_counts <- function(rule) all(count_totals(rule$counts) > 0)

rule_conditions <- function(rule, counts = rule$counts) {
  resolve_conditions(rule$conditions, count_totals(counts))
}

# Maps design(hull, conditions, ...) over a hull or a set of them. The dots may
# differ by member.
map_rules <- function(hull, conditions, design, ...) {
  map_set(
    hull,
    ...,
    prevalence = conditions$prevalence,
    f = function(hull, prevalence, ...) {
      check_one_score(hull)
      conditions["prevalence"] <- list(as_prevalence(prevalence))
      design(hull, hull_conditions(conditions, hull), ...)
    }
  )
}

check_rule <- function(rule, arg = "rule") {
  check_result(rule, arg, "rule", "`rule_reliable()` or another `rule_*()`")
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

# The cells of a table of answers (positive, negative, none) by classes.
table_cells <- c("tp", "fn", "up", "fp", "tn", "un")

# Such a table, as a rule's `counts`.
named_counts <- function(table) {
  rlang::set_names(c(table), table_cells)[c("tp", "fp", "tn", "fn", "up", "un")]
}

# A rule's counts on some cases, and their rates.
count_row <- function(rule, counts) {
  rates <- measure_counts(counts, rule$conditions, rule$goal$extra_costs)
  new_table(!!!counts, !!!rates)
}

count_totals <- function(counts) {
  c(
    pos = sum(counts[c("tp", "fn", "up")]),
    neg = sum(counts[c("fp", "tn", "un")])
  )
}
