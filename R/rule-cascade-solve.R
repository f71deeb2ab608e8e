# A cascade's thresholds. The core chooses the earlier stages' *gates*: the
# oriented scores `low` and `high` from which they answer, NA for never. Behind
# given gates the pathway is one score, and so an ordinary two-class problem.

choosing_share <- 1 / 5

oriented_scores <- function(cases) {
  Map(cases$scores, cases$direction, f = function(scores, direction) {
    orient(scores, list(direction = direction))
  })
}

# As pathway.h takes them. The `terms` are the stages' `steps`, and their
# `prices` with that of an abstention last.
staged_cases <- function(cases, terms) {
  terms$scores <- oriented_scores(cases)
  grid_of <- function(x, step) if (is.null(step)) x[0] else grid_around(x, step)
  terms$grids <- Map(grid_of, terms$scores, terms$steps)
  terms$levels <- lengths(cases$levels)
  c(terms, cases[setdiff(names(cases), names(terms))], list(weights = NULL))
}

# Whether a part of the cases can stand for the population.
is_usable <- function(cases, conditions) {
  seen <- class_counts(cases) > 0
  if (is_as_sampled(conditions)) any(seen) else all(seen)
}

# The `stages`, and the `goal` with whatever of it is out of reach. `problem` is
# any on all the cases, for its targets and its risk.
solve_cascade <- function(cases, problem, request, terms) {
  core <- core_problem(problem)
  metrics <- vapply(c(core$pos, core$neg), `[[`, "", "metric")
  by_rates <- all(metrics == "specificity")
  if (is.null(request$confidence)) {
    gates <- find_gates(cases, problem, terms, by_rates)
  } else if (by_rates && is_plain_sample(cases)) {
    staged <- staged_cases(cases, terms)
    gates <- cpp_ranked_gates(staged, core, risk_share(problem))
    request$goal$n_plans <- gates$n_plans
    request$n_joint <- request$n_joint * gates$n_plans
  } else {
    parts <- split_sample(cases, choosing_share)
    gates <- find_gates(parts[[1]], problem, terms, by_rates)
    return(solve_pathway(parts[[2]], gates, request, terms, 1 - choosing_share))
  }
  solve_pathway(cases, gates, request, terms)
}

find_gates <- function(cases, problem, terms, by_rates) {
  cases <- labelled_only(cases)
  early <- seq_len(length(cases$scores) - 1)
  if (!is_usable(cases, problem$conditions)) {
    return(list(low = NA_real_ * early, high = NA_real_ * early))
  }
  resolved <- resolve_conditions(problem$conditions, class_weights(cases))
  planes <- lapply(sides, function(side) {
    lapply(targets_on(problem$goal$targets, side), half_plane, resolved)
  })
  test <- list(
    deviate = stats::qnorm(risk_share(problem), lower.tail = FALSE),
    scale = 1 / choosing_share - 1,
    by_rates = by_rates,
    counted = is_plain_sample(cases)
  )
  staged <- staged_cases(cases, terms)
  gates <- cpp_find_gates(staged, resolved, planes, test, thread_count())
  scores <- staged$scores[early]
  steps <- terms$steps[early]
  for (end in c("low", "high")) {
    moved <- Map(shorten_threshold, gates[[end]], scores, end == "high", steps)
    gates[[end]] <- unlist(moved)
  }
  gates
}

# A short number that splits the `scores` as `at` does, which goes with the
# higher ones if `upper`. Whole numbers are short, and safe in any storage.
shorten_threshold <- function(at, scores, upper, step) {
  if (!is.na(at) && !is.null(step)) {
    return(next_on_grid(at, if (upper) -1 else 1, step))
  }
  gap <- if (!is.na(at)) cpp_gap_at(scores, at, upper)
  if (length(gap) == 0) at else well_inside(at, gap[[1]], gap[[2]])
}

# A gate stays where it is: the certificate is for that very number.
settle_stage <- function(stage, cases, step = NULL) {
  scores <- oriented_scores(cases)[[1]]
  at <- stage$thresholds
  upper <- c(TRUE, isTRUE(at[[1]] == at[[2]]))
  moved <- unlist(Map(shorten_threshold, at, list(scores), upper, list(step)))
  at <- ifelse(at %in% stage$gate, at, moved)
  passes <- if (stage$passes) stage$gate
  list(zones = fixed_zones(at[[1]], at[[2]]), passes = passes)
}

# The `cases` are a `share` of all.
solve_pathway <- function(cases, gates, request, terms, share = 1) {
  pathway <- cpp_pathway(staged_cases(cases, terms), gates)
  goal <- request$goal
  at <- c(NA_real_, NA_real_)
  if (is_usable(cases, request$conditions)) {
    merged <- with_models(cases, names(cases$scores)[[1]])
    merged[names(pathway$cases)] <- pathway$cases
    merged$direction <- "higher"
    merged$levels[1] <- list(NULL)
    problem <- new_problem(quiet_hull(merged, one_class = TRUE), request)
    problem[c("grid", "start")] <- pathway[c("grid", "start")]
    zones <- lapply(solve_problem(problem)$zones, unlist)
    goal <- review_targets(goal, problem, zones)
    at <- thresholds_of(zones)
  } else {
    goal$reach <- goal$needed <- rlang::rep_named(names(goal$targets), NA_real_)
  }
  if (!is.null(goal$needed)) {
    # More cases would also choose other gates, so only 100% is hopeless.
    perfect <- vapply(goal$targets[names(goal$needed)], is_perfection, NA)
    goal$needed[goal$needed %in% Inf & !perfect] <- NA
    goal$needed <- signif(goal$needed / share, 2)
  }
  list(stages = cpp_stages_at(pathway, gates, at), goal = goal)
}
