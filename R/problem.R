# A problem is all that is asked of a two-class rule, on one hull. solver.h
# solves it, for rules, trade-offs and planning alike.

# What a user asks, before it meets a hull. The `goal` may have `targets`, a
# `limit` or `extra_costs`. `n_joint` is the number of rules that keep to the
# confidence together. It may later get a `start`, from as_start().
new_request <- function(
  goal,
  conditions,
  confidence = NULL,
  randomize = FALSE,
  step = NULL,
  n_joint = 1
) {
  check_flag(randomize, "randomize")
  goal$step <- as_step(step)
  if (randomize && !is.null(step)) {
    abort_isoroc("A `step` is for real thresholds: set `randomize = FALSE`.")
  }
  list(
    goal = goal,
    confidence = as_confidence(confidence, randomize),
    conditions = conditions,
    randomize = randomize,
    n_joint = n_joint
  )
}

# From the argument `joint`.
count_joint <- function(joint, hull, confidence) {
  check_flag(joint, "joint")
  if (joint && is.null(confidence)) {
    abort_isoroc("`joint = TRUE` needs a `confidence` to share.")
  }
  if (joint) nrow(key_of(hull)) else 1
}

new_goal <- function(method, ...) {
  goal <- list(method = method, ...)
  class(goal) <- paste0("isoroc_goal_", method)
  goal
}

# `planning` lets a guarantee be planned on a hull that has only rates.
new_problem <- function(hull, request, planning = FALSE) {
  check_one_score(hull)
  total <- total_of(hull$vertices)
  problem <- request
  problem$conditions <- hull_conditions(request$conditions, hull)
  problem$resolved <- resolve_conditions(problem$conditions, total)
  size <- user_counts(sum(total), hull$about)
  for (name in names(request$goal$targets)) {
    target <- request$goal$targets[[name]]
    problem$goal$targets[[name]] <- freeze_target(target, size)
  }
  problem$hull <- hull
  problem$grid <- hull_grid(hull, request$goal$step)
  if (!is.null(request$confidence)) {
    problem$risk <- 1 - request$confidence
    check_certifiable(hull, total, planning)
    check_weighing(hull, planning)
  }
  if (!is.null(request$start)) {
    check_start(request$start, problem)
  }
  problem
}

# The same problem, on the design data only.
without_guarantee <- function(problem) {
  problem[c("confidence", "risk")] <- list(NULL)
  problem
}

core_problem <- function(problem) {
  goal <- problem$goal
  targets <- lapply(goal$targets, core_target)
  side <- target_sides(goal$targets)
  limit <- as.list(goal$limit)
  fields <- list(
    tally = problem$hull$tally,
    vertices = problem$hull$vertices,
    resolved = problem$resolved,
    pos = targets[side == "pos"],
    neg = targets[side == "neg"],
    budget = limit$abstention,
    cap = limit$cost_classified,
    prices = if (!is.null(goal$extra_costs)) {
      prices_of(goal, problem$conditions)
    },
    risk = problem$risk,
    sharers = problem$n_joint,
    randomize = problem$randomize,
    grid = problem$grid,
    binned = !is.null(problem$hull$bins),
    start = problem$start,
    cutoff = FALSE
  )
  pose_goal(goal, c(fields, core_sample(problem$hull)))
}

# For a goal whose objective its targets, limit and costs do not tell.
pose_goal <- function(goal, fields) UseMethod("pose_goal")

#' @export
pose_goal.default <- function(goal, fields) fields

# The `zones` and `counts` of the best rule, and the `budget` that it worked to.
# Where targets have several values, each field of those is a vector, with a
# rule for each pair of positions in `pos` and `neg`.
solve_problem <- function(problem, pos = 1, neg = 1) {
  solve_core(core_problem(problem), pos, neg)
}

solve_core <- function(core, pos = 1, neg = 1) {
  cpp_solve(core, pos, neg, thread_count())
}

solved_measures <- function(
  problem,
  ids = "abstention",
  solution = solve_problem(problem)
) {
  counts <- unlist(solution$counts)
  c(
    list(counts = counts),
    measure_counts(counts, problem$conditions, ids = ids)
  )
}

# Bonferroni's part of the risk, for one requirement.
risk_share <- function(problem) cpp_risk_share(core_problem(problem))

# What each answer costs for a positive and for a negative.
prices_of <- function(goal, conditions) {
  extra <- goal$extra_costs
  list(
    pos = c(extra[["tp"]], conditions$cost_fp),
    abstain = unname(extra[c("up", "un")]),
    neg = c(conditions$cost_fn, extra[["tn"]])
  )
}
