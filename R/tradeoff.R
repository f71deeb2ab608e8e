#' What stricter targets cost in abstention
#'
#' `tradeoff_curve()` designs the [rule_reliable()] for each of a series of
#' targets, from one hull: the paper's Figure 11. `tradeoff_map()` does so for
#' every pair of a positive and a negative target. [pick_rule()] gives the rule
#' for one point.
#'
#' With `confidence`, the guarantee is for each point by itself. [pick_rule()]
#' allows for choosing among them, so its rule abstains more than the point.
#'
#' @param pos,neg [Targets][targets] with several values, such as
#'   `iso_f(c(0.8, 0.9), alpha = 0.5)`, or numbers for precisions. A curve takes
#'   them side by side, and a single value stays fixed. With no target at all,
#'   both precisions run from 0.5 to 1. In a list of targets, one may vary and
#'   the others stay fixed. There can be up to 1,000,000 points.
#' @param accuracy In place of `pos` and `neg`: values for both precisions.
#' @param prevalence As for [rule_reliable()]. Several give a [set][isoroc_set].
#' @param confidence As for [rule_reliable()]. Several give a set, in which `NA`
#'   stands for no guarantee.
#' @param x,object A curve or a map, or a set of them.
#' @inheritParams rule_reliable
#' @return A trade-off, or a set of them.
#'
#' `tidy()` has a row for each `point`, with `target_pos`, `target_neg`, whether
#' they were `attained`, and the rule's thresholds, counts and rates as in
#' [glance.isoroc_rule()]. `glance()` has `n_points`, `n_attained` and
#' `confidence`. `autoplot()` draws the attained points.
#' @inherit rule_reliable references
#' @examples
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' autoplot(tradeoff_curve(hull, confidence = c(NA, 0.9)))
#' autoplot(tradeoff_map(hull))
#' @export
tradeoff_curve <- function(
  hull,
  pos = NULL,
  neg = NULL,
  prevalence = NULL,
  cost_fp = 1,
  cost_fn = 1,
  skew = NULL,
  accuracy = NULL,
  confidence = NULL,
  randomize = FALSE,
  step = NULL,
  joint = FALSE,
  ...
) {
  check_no_dots(...)
  if (is.null(pos) && is.null(neg)) {
    accuracy <- accuracy %||% (100:200 / 200)
  }
  targets <- read_targets(pos, neg, accuracy, several = TRUE)
  sizes <- target_sizes(targets)
  check_limit(max(sizes), 1e6, "points")
  check_parallel(pos = seq_len(sizes[[1]]), neg = seq_len(sizes[[2]]))
  index <- lapply(sizes, function(size) rep_len(seq_len(size), max(sizes)))
  goal <- new_goal("reliable", targets = targets)
  map_tradeoffs(hull, index, prevalence, confidence, joint, function(p, level) {
    conditions <- new_conditions(p, cost_fp, cost_fn, skew)
    new_request(goal, conditions, level, randomize, step)
  })
}

#' @rdname tradeoff_curve
#' @export
tradeoff_map <- function(
  hull,
  pos = 50:100 / 100,
  neg = 50:100 / 100,
  prevalence = NULL,
  cost_fp = 1,
  cost_fn = 1,
  skew = NULL,
  confidence = NULL,
  randomize = FALSE,
  step = NULL,
  joint = FALSE,
  ...
) {
  check_no_dots(...)
  targets <- read_targets(pos, neg, several = TRUE)
  sizes <- target_sizes(targets)
  if (any(sizes < 2)) {
    abort_isoroc("A map needs two values or more for each side.")
  }
  check_limit(prod(sizes), 1e6, "points")
  index <- expand.grid(lapply(sizes, seq_len))
  goal <- new_goal("reliable", targets = targets)
  map_tradeoffs(hull, index, prevalence, confidence, joint, function(p, level) {
    conditions <- new_conditions(p, cost_fp, cost_fn, skew)
    new_request(goal, conditions, level, randomize, step)
  })
}

target_sizes <- function(targets) {
  vapply(sides, FUN.VALUE = 0, function(side) {
    max(lengths(lapply(targets_on(targets, side), `[[`, "value")), 1)
  })
}

each_value <- function(x) {
  if (length(x) > 1 && is.vector(x, "numeric")) as.list(x) else list(x)
}

# A trade-off for each hull, each `prevalence` and each `confidence`. `ask()`
# gives the request for one value of each.
map_tradeoffs <- function(hull, index, prevalence, confidence, joint, ask) {
  prevalences <- lapply(each_value(prevalence), as_prevalence)
  hull <- as_hull_arg(hull, one_class = TRUE)
  n_joint <- count_joint(joint, hull, confidence)
  levels <- lapply(each_value(confidence), function(x) if (!rlang::is_na(x)) x)
  by_prevalence <- key_for(prevalence = unlist(unname(prevalences)))
  map_set(hull, function(hull) {
    build_set(by_prevalence, character(), function(i) {
      build_set(key_for(confidence = confidence), character(), function(j) {
        request <- ask(prevalences[[i]], levels[[j]])
        new_tradeoff(hull, replace(request, "n_joint", n_joint), index)
      })
    })
  })
}

new_tradeoff <- function(hull, request, index) {
  problem <- new_problem(hull, request)
  targets <- request$goal$targets
  found <- solve_problem(problem, index$pos, index$neg)
  thresholds <- taken_thresholds(found$zones, problem)
  attained <- function(side) {
    is.null(targets[[side]]) | !is.na(thresholds[[side]])
  }
  value <- function(side) (targets[[side]]$value %||% NA_real_)[index[[side]]]
  rates <- measure_counts(found$counts, problem$conditions)
  new_result(
    "tradeoff",
    table = new_table(
      point = seq_along(thresholds$pos),
      target_pos = value("pos"),
      target_neg = value("neg"),
      attained = attained("pos") & attained("neg"),
      threshold_pos = user_scores(thresholds$pos, hull$about),
      threshold_neg = user_scores(thresholds$neg, hull$about),
      !!!lapply(found$counts, user_counts, hull$about),
      !!!rates[setdiff(names(rates), c("prevalence", "skew"))]
    ),
    is_map = is.data.frame(index),
    index = index,
    hull = hull,
    targets = targets,
    conditions = problem$conditions,
    confidence = request$confidence,
    randomize = request$randomize,
    step = request$goal$step,
    sharers = request$n_joint
  )
}
