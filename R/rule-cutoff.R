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
#'   Ties go to the fewest errors, and then to the fewest positive answers. The
#'   rule says if there was a tie, and if it gives every case the same answer.
#'
#'   A target that cannot be met or certified is an error, which gives the best
#'   value within reach, also as its field `reach`. In a set, that member is
#'   left out with a warning. A fold or a resample counts as one that fell
#'   short, and answers nothing.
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
  start = NULL,
  ...
) {
  check_no_dots(...)
  hull <- as_hull_arg(hull, one_class = TRUE)
  ask <- function(target, ...) {
    goal <- cutoff_goal(target)
    if (is.null(goal$targets)) {
      needed <- "a target, such as `iso_sensitivity(0.9)`"
      check_unused(list(confidence = confidence), needed)
    }
    new_request(goal, new_conditions(...), confidence, FALSE, step)
  }
  given <- mget(c("target", condition_args, "skew", "start"))
  design_rules(hull, ask, given, joint, design_cutoff)
}

design_cutoff <- function(hull, request) {
  problem <- new_problem(hull, request)
  goal <- problem$goal
  # These weigh the sensitivity against the specificity.
  if (
    goal$criterion == "youden" || any(is_one_rate(goal$targets[[1]]$metric))
  ) {
    as_hull_arg(problem$hull)
  }
  rule <- tryCatch(design_rule(problem), isoroc_unattainable = function(short) {
    # A fold or a resample restarts, since it has to count its cases.
    withRestarts(abort_no_cutoff(problem, short), answer_nothing = function() {
      zones <- fixed_zones(NA, NA)
      new_rule(problem$hull, zones, problem$conditions, problem$goal)
    })
  })
  for (text in describe_one_answer(rule)) {
    rlang::inform(text, class = "isoroc_message")
  }
  rule
}

abort_no_cutoff <- function(problem, shortfall) {
  verb <- if (is.null(problem$confidence)) "gives" else "can be certified for"
  asked <- describe_targets(problem$goal$targets, problem)
  abort_isoroc(
    sprintf("No cut-off %s %s.", verb, asked),
    shortfall$lines[-1],
    class = "isoroc_degenerate",
    fields = list(reach = shortfall$reach)
  )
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
  targets <- read_side(target, sides_of(target)[[1]], FALSE)
  new_goal("cutoff", criterion = "target", targets = targets)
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
    tied <- cpp_count_cheapest(solution$core)
    goal$n_tied <- if (tied > 1) tied
    return(goal)
  }
  # Calling every case positive meets any sensitivity, but certifies no score.
  if (is_one_rate(goal$targets[[1]]$metric) && is.null(problem$confidence)) {
    return(goal)
  }
  review_targets(goal, problem, solution$zones)
}

describe_one_answer <- function(rule) {
  side <- answered_sides(rule$zones)
  if (length(side) != 1 || length(rule$goal$reach) > 0) {
    return(NULL)
  }
  is_forced <- !all(target_sides(rule$goal$targets) == side)
  say(
    if (is_forced) {
      "Only calling every {case} %s meets the target: the score plays no part."
    } else {
      "No cut-off does better than calling every {case} %s, whatever the score."
    },
    quoted(zone_names(rule$about)[[side]])
  )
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
      describe_target(goal$targets[[1]], rule$conditions)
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
      caveat(describe_one_answer(rule)),
      setting(sprintf(
        "It is one of %s cut-offs that tie: the one with %s.",
        format_count(goal$n_tied),
        "the fewest errors, and then the fewest positive calls"
      )),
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
