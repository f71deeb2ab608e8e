# A cascade's thresholds. The core chooses the earlier stages' *gates*: the
# oriented scores `low` and `high` from which they answer, NA for never. Behind
# given gates the pathway is one score, and so an ordinary two-class problem.

choosing_share <- 1 / 8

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
  if (is.null(request$confidence)) {
    plans <- find_gates(cases, problem, terms)
  } else if (all(metrics == "specificity") && is_plain_sample(cases)) {
    staged <- staged_cases(cases, terms)
    plans <- list(cpp_ranked_gates(staged, core, risk_share(problem)))
    request$goal$n_plans <- plans[[1]]$n_plans
  } else {
    request$goal$choosing_share <- choosing_share
    parts <- split_sample(cases, choosing_share)
    plans <- find_gates(parts[[1]], problem, terms, choosing_share)
    cases <- parts[[2]]
  }
  best <- best_pathway(lapply(plans, solve_pathway, cases, request, terms))
  list(stages = best$stages, goal = review_pathway(request$goal, best))
}

best_pathway <- function(tried) {
  field <- function(name) vapply(tried, `[[`, 0, name)
  tried[[order(-field("n_classes"), field("cost"))[[1]]]]
}

# The gates to try. For a certificate, the `cases` are a `share` of all.
find_gates <- function(cases, problem, terms, share = NULL) {
  cases <- labelled_only(cases)
  early <- seq_len(length(cases$scores) - 1)
  if (!is_usable(cases, problem$conditions)) {
    return(list(list(low = NA_real_ * early, high = NA_real_ * early)))
  }
  resolved <- resolve_conditions(problem$conditions, class_weights(cases))
  planes <- lapply(sides, function(side) {
    lapply(targets_on(problem$goal$targets, side), half_plane, resolved)
  })
  test <- if (!is.null(share)) {
    list(
      deviate = stats::qnorm(risk_share(problem), lower.tail = FALSE),
      times = 1 / share - 1,
      worth = weight_worth(cases)
    )
  }
  staged <- staged_cases(cases, terms)
  scores <- staged$scores[early]
  steps <- terms$steps[early]
  plans <- cpp_find_gates(staged, resolved, planes, test, thread_count())
  shorten <- function(at, upper) {
    unlist(Map(shorten_threshold, at, scores, upper, steps))
  }
  lapply(plans, function(gates) {
    gates[c("low", "high")] <- Map(shorten, gates[1:2], c(FALSE, TRUE))
    gates
  })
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

# The best `stages` behind some gates, with the `problem` that gave them, their
# `cost`, and the `n_classes` that they answer.
solve_pathway <- function(gates, cases, request, terms) {
  pathway <- cpp_pathway(staged_cases(cases, terms), gates)
  found <- list(zones = fixed_zones(NA_real_, NA_real_), cost = Inf)
  if (is_usable(cases, request$conditions)) {
    merged <- with_models(cases, names(cases$scores)[[1]])
    merged[names(pathway$cases)] <- pathway$cases
    merged$direction <- "higher"
    merged$levels[1] <- list(NULL)
    request$n_joint <- request$n_joint * (gates$n_plans %||% 1)
    problem <- new_problem(quiet_hull(merged, one_class = TRUE), request)
    problem[c("grid", "start")] <- pathway[c("grid", "start")]
    solution <- solve_problem(problem)
    abstention <- solved_measures(problem, solution = solution)$abstention
    paid <- sum(pathway$paid * problem$resolved$share)
    found <- list(
      problem = problem,
      zones = lapply(solution$zones, unlist),
      cost = paid + utils::tail(terms$prices, 1) * abstention
    )
  }
  found$n_classes <- length(answered_sides(found$zones))
  found$stages <- cpp_stages_at(pathway, gates, thresholds_of(found$zones))
  found
}

review_pathway <- function(goal, found) {
  if (is.null(found$problem)) {
    goal$reach <- goal$needed <- rlang::rep_named(names(goal$targets), NA_real_)
    return(goal)
  }
  goal <- review_targets(goal, found$problem, found$zones)
  if (!is.null(goal$needed)) {
    # More cases would also choose other gates, so only 100% is hopeless.
    perfect <- vapply(goal$targets[names(goal$needed)], is_perfection, NA)
    goal$needed[goal$needed %in% Inf & !perfect] <- NA
    goal$needed <- signif(goal$needed / (1 - goal$choosing_share %||% 0), 2)
  }
  goal
}
