# One budget for all the groups of a model: see pooled.h.

# Each rule's goal has the `pool`: its `groups`, and the `abstention` and the
# `cost` of a case in all of them.
pooled_rules <- function(problems) {
  if (length(groups_of(problems)) == 0) {
    abort_isoroc(
      "`pooled = TRUE` needs groups to share the budget.",
      i = "Build the hull from data that are grouped by `dplyr::group_by()`.",
      i = "A resample has one group only: check the set with `assess()`."
    )
  }
  members <- members_of(problems)
  for (own in split_models(problems)) {
    solved <- solve_pooled(members[own])
    plain <- if (!is.null(members[[1]]$confidence)) {
      solve_pooled(lapply(members[own], without_guarantee))
    }
    members[own] <- Map(list, members[own], solved, plain %||% list(NULL))
  }
  build_set(key_of(problems), groups_of(problems), function(i) {
    do.call(design_rule, members[[i]])
  })
}

# A solution for each of the `problems`.
solve_pooled <- function(problems) {
  limits <- lapply(problems, function(x) x$goal$limit)
  if (length(unique(limits)) > 1 || problems[[1]]$randomize) {
    abort_isoroc(
      "`pooled = TRUE` takes one `max` for all groups, and no `randomize`."
    )
  }
  if (!all(vapply(problems, function(x) has_counts(x$hull), NA))) {
    abort_isoroc("`pooled = TRUE` needs each group's size, not only its rates.")
  }
  weights <- prop.table(vapply(problems, function(x) sum(x$resolved$total), 0))
  cores <- lapply(problems, core_problem)
  found <- cpp_solve_pooled(cores, weights, thread_count())
  pool <- c(groups = length(problems), found$pool)
  Map(found$zones, problems, f = function(zones, problem) {
    counts <- count_outcome(problem$hull$tally, zones)
    list(zones = zones, counts = counts, budget = found$budget, pool = pool)
  })
}

describe_pool <- function(goal, rule) {
  pool <- goal$pool
  shared <- say(
    "a budget of %s of the {cases} in %s together",
    format_preset(goal$limit),
    count_of(pool[["groups"]], "group")
  )
  c(
    method(sprintf(
      "The thresholds minimised the cost of errors within %s.",
      shared
    )),
    setting(say(
      "The groups share the budget: together %s are {unclassified}, and %s.",
      format_percent(pool[["abstention"]]),
      say("errors cost %s for each {case}", format_number(pool[["cost"]]))
    )),
    if (has_promise(rule)) {
      caveat("The budget is certified for all the groups, at this mix of them.")
    }
  )
}
