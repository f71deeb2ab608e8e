#' One threshold, which always answers
#'
#' The usual cut-off: a case is called positive if its score is at least the
#' threshold, and negative otherwise (mirrored for `direction = "lower"`).
#'
#' Without `confidence`, its figures are those of the design data, and flatter
#' it. With a target and `confidence`, that target holds on new data, as for
#' [rule_reliable()]; nothing is promised for the other class.
#'
#' @param target How to choose it:
#'   * `NULL`: the least expected cost, or with equal costs the fewest errors.
#'   * `"youden"`: the greatest sum of sensitivity and specificity, whatever the
#'     prevalence and costs.
#'   * One of the [targets]: it is met, with the other class at its best. So
#'     `iso_sensitivity()` and `iso_npv()` get the greatest specificity, and
#'     `iso_specificity()` and `iso_ppv()` the greatest sensitivity. A metric
#'     that suits either side is about the positive answers.
#'
#'   Ties go to the fewest errors, and then to the fewest positive answers. If a
#'   target is out of reach, a warning of class `isoroc_unattainable` says so,
#'   and every case gets the other answer.
#' @param confidence The confidence with which a target must hold on new data,
#'   or `NULL`.
#' @inheritParams rule_reliable
#' @inherit rule_reliable return
#' @references Youden, W. J. (1950). Index for rating diagnostic tests.
#'   *Cancer*, 3(1), 32-35.
#' @examples
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' rule_cutoff(hull, "youden")
#' rule_cutoff(hull, iso_sensitivity(0.9), confidence = 0.95, step = 5)
#' @export
rule_cutoff <- function(
  hull,
  target = NULL,
  prevalence = NULL,
  cost_fp = 1,
  cost_fn = 1,
  skew = NULL,
  confidence = NULL,
  step = NULL,
  joint = FALSE,
  ...
) {
  check_no_dots(...)
  goal <- cutoff_goal(target)
  # These weigh the sensitivity against the specificity.
  by_rates <- goal$criterion == "youden" ||
    any(is_one_rate(goal$targets[[1]]$metric))
  hull <- as_hull_arg(hull, one_class = !by_rates)
  if (is.null(goal$targets)) {
    check_unused(
      list(confidence = confidence),
      "a target, such as `iso_sensitivity(0.9)`"
    )
  }
  conditions <- member_conditions(prevalence, cost_fp, cost_fn, skew)
  design_rules(hull, goal, conditions, confidence, FALSE, step, joint)
}

cutoff_goal <- function(target) {
  if (is.null(target)) {
    return(new_goal("cutoff", criterion = "cost"))
  }
  if (is.character(target)) {
    check_choice(tolower(target), "target", "youden")
    return(new_goal("cutoff", criterion = "youden"))
  }
  target <- as_any_target(target, "target")
  if (length(target$value) > 1) {
    abort_must("target", "one target", target$value)
  }
  side <- sides_of(target)[[1]]
  new_goal(
    "cutoff",
    criterion = "target",
    targets = read_side(target, side, FALSE)
  )
}

#' @export
pose_goal.isoroc_goal_cutoff <- function(goal, fields) {
  if (goal$criterion == "youden") {
    fields$resolved$weight <- 1 / fields$resolved$total
  }
  # To the core, a budget below zero means that every score gets an answer.
  if (is.null(goal$targets)) {
    fields$budget <- -1
  } else {
    fields$cutoff <- TRUE
  }
  fields
}

#' @export
review_goal.isoroc_goal_cutoff <- function(goal, problem, solution) {
  if (is.null(goal$targets)) {
    goal
  } else {
    review_targets(goal, problem, solution$zones)
  }
}

#' @export
describe_goal.isoroc_goal_cutoff <- function(goal, rule) {
  rates <- glance(rule)
  aim <- switch(
    goal$criterion,
    cost = "the least expected cost",
    youden = "the greatest Youden index",
    target = sprintf(
      "the greatest %s subject to %s",
      if (goal$targets[[1]]$side == "pos") "sensitivity" else "specificity",
      describe_target(goal$targets[[1]])
    )
  )
  list(
    name = certified_name(rule, "cut-off"),
    plural = "cut-offs",
    sentences = c(
      setting(
        sprintf("The threshold was chosen for %s.", aim),
        cite = if (goal$criterion == "youden") "Youden, 1950"
      ),
      if (has_both_counts(rule)) {
        sprintf(
          "The sensitivity is %s and the specificity %s.",
          format_percent(rates$sensitivity),
          format_percent(rates$specificity)
        )
      },
      if (goal$criterion == "cost") describe_cost(rule)
    )
  )
}
