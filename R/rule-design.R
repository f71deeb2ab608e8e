# From a request to a rule.

# ask() gives a request from the arguments that are `given`, which may differ by
# member.
design_rules <- function(hull, ask, given, joint = FALSE, f = design_asked) {
  given$start <- as_start(given[["start"]], hull)
  map_asked(
    hull,
    given,
    function(..., start = NULL) {
      request <- ask(...)
      request$start <- start
      replace(request, "n_joint", count_joint(joint, hull, request$confidence))
    },
    f
  )
}

design_asked <- function(hull, request) design_rule(new_problem(hull, request))

# `plain` is the solution without the guarantee.
design_rule <- function(
  problem,
  solution = solve_core(core),
  plain = solve_problem(without_guarantee(problem))
) {
  core <- core_problem(problem)
  solution$core <- core
  zones <- solution$zones <- lapply(solution$zones, unlist)
  goal <- review_goal(problem$goal, problem, solution)
  rule <- new_rule(problem$hull, zones, problem$conditions, goal)
  rule <- certify(
    with_short_thresholds(rule),
    problem,
    problem$hull,
    uncertified = solved_measures(problem, solution = plain)[1:2],
    allowed = if (!is.na(solution$budget)) solution$budget
  )
  if (length(reach_of(goal)) > 0) {
    warn_of_shortfall(rule)
  }
  rule$goal$hints <- NULL
  rule
}

# The goal, with what its description needs to know of the design data.
review_goal <- function(goal, problem, solution) UseMethod("review_goal")

#' @export
review_goal.default <- function(goal, problem, solution) goal

# The best values within reach, of what was asked and not attained.
reach_of <- function(goal) {
  c(goal$reach, goal$least_cost, abstention = goal$least_abstention)
}

# For each target of a class that is never answered: the best value within
# `reach` and, for a guarantee, the cases `needed`. The `hints` are for the
# warning only. A guarantee may also have unequal `risk_parts`.
review_targets <- function(goal, problem, zones) {
  answered <- target_sides(goal$targets) %in% answered_sides(zones)
  missed <- rlang::set_names(rlang::names2(goal$targets)[!answered])
  if (is.null(problem$confidence)) {
    goal$reach <- vapply(missed, best_within_reach, 0, problem)
  } else {
    goal$risk_parts <- cpp_risk_parts(core_problem(problem))
    values <- lapply(missed, values_in_reach, problem)
    goal$reach <- vapply(values, `[[`, 0, "best")
    # These cases have failed, so a plan must ask for more.
    least <- signif(1.1 * sum(problem$resolved$total), 2)
    goal$hints <- lapply(missed, function(name) {
      c(
        if (is_weighted(problem$hull)) {
          list(n = NA_real_)
        } else {
          lapply(sizes_needed(name, problem), max, least)
        },
        values[[name]]["stricter"]
      )
    })
    goal$needed <- vapply(goal$hints, `[[`, 0, "n")
  }
  goal
}

# With the other targets kept.
best_within_reach <- function(name, problem) {
  target <- problem$goal$targets[[name]]
  problem$goal$targets[[name]] <- NULL
  metric <- half_plane(target, problem$resolved)$metric
  best <- cpp_best_value(core_problem(problem), metric, target$side == "neg")
  core_value(best, target)
}
