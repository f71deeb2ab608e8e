# Between a two-class rule and the fields of its file.

# Its own inverse.
orient_zones <- function(zones, about) {
  lapply(zones, function(zone) replace(zone, 1:2, orient(zone[1:2], about)))
}

rule_to_fields <- function(rule) {
  about <- rule$about
  check_scored(about)
  goal <- c(rule$goal, rule$certificate)
  first <- names(goal$targets) %in% sides
  goal$further_targets <- if (!all(first)) goal$targets[!first]
  goal$targets <- if (any(first)) {
    lapply(goal$targets[first], replace, "side", NULL)
  }
  c(
    list(
      class_order = attr(about$classes, "levels"),
      zones = orient_zones(rule[["zones"]], about),
      count_error = rule[["count_error"]],
      goal = goal
    ),
    about[setdiff(names(about), c("scored", "sample"))],
    sample_to_fields(rule),
    unclass(rule)[c("conditions", "counts", "n_dropped")]
  )
}

rule_from_fields <- function(fields) {
  about <- new_about(
    fields$classes,
    fields$direction,
    fields$levels,
    fields$columns,
    new_sample(fields$sampling, fields$n_clusters)
  )
  about$scale <- fields$scale
  attr(about$classes, "levels") <- fields$class_order
  rule <- new_result(
    "rule",
    zones = orient_zones(fields$zones, about),
    goal = goal_from_fields(fields$goal),
    conditions = do.call(new_conditions, fields$conditions),
    about = about,
    counts = fields$counts,
    n_dropped = fields$n_dropped
  )
  # A file's goal is laid out as that of a saved rule of version 1.
  rule <- upgrade(replace(rule, "version", 1L))
  further <- lapply(fields$goal$further_targets, function(one) {
    target_from_fields(one, one$side)
  })
  if (length(further) > 0) {
    targets <- c(rule$goal$targets, further)
    rule$goal$targets <- name_targets(targets[order(
      target_sides(targets) == "neg"
    )])
  }
  rule$count_error <- fields$count_error
  if (anyDuplicated(labels_of(about))) {
    stop("The two classes have the same label.")
  }
  if (!rule$goal$method %in% c("chow", "manual") || !all(is.na(rule$counts))) {
    as_positive(rule$counts, "counts", zero = TRUE, several = TRUE)
  }
  check_zones(rule$zones, about)
  # Whatever else does not fit together shows when the rule is described.
  format(rule)
  rule
}

goal_from_fields <- function(fields) {
  goal <- do.call(new_goal, compact(fields[names(fields) != "further_targets"]))
  for (name in setdiff(goal_needs[[goal$method]], names(goal))) {
    stop(sprintf("`goal.%s` must be given.", name))
  }
  for (name in intersect(c("joint", "picked_from"), names(goal))) {
    check_count(goal[[name]], paste0("goal.", name), min = 2)
  }
  for (reason in goal$approximate) {
    check_choice(reason, "goal.approximate", names(approximations))
  }
  if (!is.null(goal$case)) {
    goal$case <- match(goal$case, 1:3)
  }
  if (!is.null(goal$targets)) {
    goal$targets <- Map(target_from_fields, goal$targets, sides)
  }
  goal
}

target_from_fields <- function(fields, side) {
  if (is.null(fields)) {
    return(NULL)
  }
  parameters <- compact(fields[c("alpha", "m", "m_hat")])
  for (name in metric_of(fields)$parameters[1]) {
    as_positive(parameters[[name]], name, zero = TRUE)
  }
  as_target(
    new_target(
      fields$metric,
      fields$value,
      if (length(parameters) > 0) parameters
    ),
    side
  )
}

check_zones <- function(zones, about) {
  for (zone in zones) {
    if (
      zone[["chance"]] == 1 && !identical(zone[["sure"]], zone[["threshold"]])
    ) {
      stop("In a zone whose `chance` is 1, `sure` must equal `threshold`.")
    }
  }
  crossed <- c(
    zones$pos[[2]] < zones$pos[[1]],
    zones$neg[[2]] > zones$neg[[1]],
    zones$pos[[2]] < zones$neg[[2]]
  )
  if (any(crossed, na.rm = TRUE)) {
    stop("The thresholds are in the wrong order.")
  }
  edges <- orient(c(zones$pos[1:2], zones$neg[1:2]), about)
  if (
    !is.null(about$levels) &&
      !all(edges[is.finite(edges)] %in% seq_along(about$levels))
  ) {
    stop("A threshold is not a position in `levels`.")
  }
}
