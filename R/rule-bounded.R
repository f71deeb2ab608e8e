#' Rules within a review budget, or within a cost
#'
#' Pietraszek's two models, which need no price for abstaining. Both are about
#' the cost of errors for each answered case, `cost_classified`; with the
#' default costs, that is the error rate of the answers.
#' * `rule_max_abstention()` has the least such cost among the rules that
#'   abstain on at most `max` of the cases. Of those, it abstains least.
#' * `rule_max_cost()` abstains least among the rules whose cost is at most
#'   `max`. Of those, it costs least.
#'
#' Remaining ties go to the rule that calls the fewest cases positive. Either
#' rule may answer one class only, or use less than its limit; the printout says
#' why. A cost that is out of reach gives a rule that always abstains, and a
#' warning of class `isoroc_unattainable` with the best value within reach.
#'
#' @section A budget with targets:
#' With `pos` or `neg`, `rule_max_abstention()` takes the least cost among the
#' rules that keep the budget and meet the targets. A class without a target is
#' still answered. The targets come first: if they need more abstentions than
#' `max`, the result meets them and abstains least, with a warning that gives
#' that share. A class whose own target is out of reach is never answered.
#'
#' @section One budget for all groups:
#' With `pooled = TRUE` the groups of a set share the reviewers. Together they
#' abstain on at most `max` of all their cases, each keeps its own targets, and
#' the total cost of their errors is the least. So a hard group may abstain far
#' more often than `max`, or always. The search is exact; where groups have
#' millions of distinct scores it may stop early, and leave a little unused.
#'
#' With `confidence` the budget holds on new cases *at this mix of groups*. The
#' margin grows with the number of groups, so many small ones certify little.
#' Each group's rule holds with that confidence together with the budget; for
#' all groups' targets at once, add `joint = TRUE`. [assess()] judges the budget
#' in its overall row. [monitor()] follows each group's shares, but not their
#' sum.
#'
#' @section The guarantee:
#' Without `confidence` the limit is met on the design data, and on new data it
#' is exceeded about half the time. With it, the limit holds in the population
#' with at least that probability, for independent cases and out-of-sample
#' scores. The rule then works to a tighter limit in the sample. The bounds are
#' finite-sample, and allow for the thresholds being chosen on the same cases:
#' `vignette("proofs")` has them. They are proved, except for a hull with
#' `cluster`.
#'
#' @param max The greatest share of cases without an answer; or the greatest
#'   cost of errors for each answered case.
#' @param confidence The confidence with which the limit, and any targets with
#'   it, must hold on new data; or `NULL`.
#' @param pos,neg [Targets][targets] to meet within the budget, or `NULL` for
#'   none. With unequal costs a bare number is refused: say [iso_ppv()] or
#'   [iso_npv()] for a share of the answers, or [iso_precision()] for one that
#'   is cost-weighted.
#' @param randomize `FALSE` searches all pairs of real thresholds. `TRUE` also
#'   allows deciding one segment of the hull at random, which can use a limit
#'   in full.
#' @param pooled For a set of groups: whether they share one budget.
#' @inheritParams rule_reliable
#' @inherit rule_reliable return
#' @references Pietraszek, T. (2007). On the use of ROC analysis for the
#'   optimization of abstaining classifiers. *Machine Learning*, 68(2), 137-169.
#' @examples
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' rule_max_abstention(hull, max = 0.25)
#' rule_max_abstention(hull, max = 0.4, neg = iso_sensitivity(0.9))
#' rule_max_cost(hull, max = 0.15)
#' @export
rule_max_abstention <- function(
  hull,
  max,
  prevalence = NULL,
  cost_fp = 1,
  cost_fn = 1,
  confidence = NULL,
  randomize = FALSE,
  pos = NULL,
  neg = NULL,
  step = NULL,
  joint = FALSE,
  pooled = FALSE,
  start = NULL,
  ...
) {
  check_no_dots(...)
  check_flag(pooled, "pooled")
  hull <- as_hull_arg(hull, one_class = TRUE)
  check_given(max)
  ask <- function(max, pos, neg, ...) {
    limit <- c(abstention = as_share(max, "max", zero = TRUE))
    goal <- new_goal("bounded", limit = limit)
    goal$targets <- read_sides(pos, neg)
    if (isTRUE(randomize) && !is.null(goal$targets)) {
      abort_isoroc(
        "A budget with targets is for real thresholds: set `randomize = FALSE`."
      )
    }
    conditions <- new_conditions(...)
    if (!has_equal_costs(conditions)) {
      Map(check_named_metric, list(pos, neg), sides, c("iso_ppv", "iso_npv"))
    }
    new_request(goal, conditions, confidence, randomize, step)
  }
  given <- mget(c("max", "pos", "neg", condition_args, "start"))
  if (pooled) {
    return(pooled_rules(design_rules(hull, ask, given, joint, new_problem)))
  }
  design_rules(hull, ask, given, joint)
}

# The costs are there to price errors, and may not be meant for the target.
check_named_metric <- function(targets, side, plain) {
  bare <- Find(is.numeric, if (is.list(targets)) targets else list(targets))
  if (!is.null(bare) && !inherits(targets, "isoroc_target")) {
    calls <- sprintf("`%s = %s(%s)`", side, c(plain, "iso_precision"), bare)
    abort_isoroc(
      sprintf("With unequal costs, `%s = %s` is ambiguous.", side, bare),
      i = paste(calls[[1]], "asks that this share of those answers be right."),
      i = paste(calls[[2]], "counts each case by the cost of getting it wrong.")
    )
  }
}

#' @rdname rule_max_abstention
#' @export
rule_max_cost <- function(
  hull,
  max,
  prevalence = NULL,
  cost_fp = 1,
  cost_fn = 1,
  confidence = NULL,
  randomize = FALSE,
  step = NULL,
  joint = FALSE,
  ...
) {
  check_no_dots(...)
  hull <- as_hull_arg(hull, one_class = TRUE)
  check_given(max)
  ask <- function(max, ...) {
    limit <- c(cost_classified = as_positive(max, "max", zero = TRUE))
    goal <- new_goal("bounded", limit = limit)
    new_request(goal, new_conditions(...), confidence, randomize, step)
  }
  design_rules(hull, ask, mget(c("max", condition_args)), joint)
}

#' @export
review_goal.isoroc_goal_bounded <- function(goal, problem, solution) {
  zones <- solution$zones
  goal$ties <- tied_shares(problem$hull, zones, problem$resolved)
  goal$pool <- solution[["pool"]]
  if (!is.null(c(goal$targets, goal[["pool"]]))) {
    goal <- review_targets(goal, problem, zones)
    share <- goal[["pool"]][["abstention"]] %||%
      measure_counts(solution$counts, problem$conditions)$abstention
    allowed <- solution$budget
    if (share > max(allowed, 0) + 1e-12) goal$least_abstention <- share
  } else if (length(answered_sides(zones)) == 0) {
    goal$least_cost <- least_cost(problem)
  }
  goal
}

least_cost <- function(problem) {
  if (is.null(problem$confidence)) {
    problem$goal$limit <- c(abstention = 1)
    problem$randomize <- is.null(problem$goal$step)
    return(solved_measures(problem, "cost_classified")$cost_classified)
  }
  dearest <- max(problem$conditions$cost_fp, problem$conditions$cost_fn)
  cap_at <- function(step) signif(1.01 * dearest / 10^(step / 200), 3)
  cap_at(last_passing(0, 2000, function(step) {
    problem$goal$limit[] <- cap_at(step)
    length(answered_sides(solve_problem(problem)$zones)) > 0
  }))
}

# For each side, the share of cases that are tied at the inner edge of its zone,
# or at its end of the scores if it has none; 0 for a single case.
tied_shares <- function(hull, zones, resolved) {
  tied <- cpp_edge_ties(hull$tally, zones)
  shares <- tied$tp * resolved$share[[1]] + tied$fp * resolved$share[[2]]
  rlang::set_names(shares * (tied$tp + tied$fp != 1), sides)
}
