#' The rule of least expected cost
#'
#' Tortorella's rule: given what errors and abstentions cost, the thresholds
#' that cost least on the design data. It needs no calibrated scores. It is
#' sensitive to `cost_abstain`: see `vignette("triage")`.
#'
#' Abstaining can pay only if
#' `(cost_abstain[1] + benefit_tp) / (cost_fn + benefit_tp) +
#' (cost_abstain[2] + benefit_tn) / (cost_fp + benefit_tn) < 1`; for errors that
#' cost 1, if it costs less than 0.5. Otherwise a message says so, and the
#' result is the best single threshold.
#'
#' Of equally cheap rules it takes the one that abstains least, and then the one
#' that calls the fewest cases positive.
#'
#' Any cost or benefit may be a column of the cases, as in `cost_fn = ~ amount`:
#' see [isoroc_row_costs].
#'
#' @param cost_abstain The cost of giving no answer: one number, or one for a
#'   positive and one for a negative case, in that order or named `pos` and
#'   `neg`.
#' @param benefit_tp,benefit_tn What a right answer gains.
#' @inheritParams rule_reliable
#' @inherit rule_reliable return
#' @references Tortorella, F. (2005). A ROC-based reject rule for dichotomizers.
#'   *Pattern Recognition Letters*, 26(2), 167-180.
#' @examples
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' rule_min_cost(hull, cost_abstain = 0.4, cost_fn = 3)
#' @export
rule_min_cost <- function(
  hull,
  cost_abstain,
  prevalence = NULL,
  cost_fp = 1,
  cost_fn = 1,
  benefit_tp = 0,
  benefit_tn = 0,
  step = NULL,
  ...
) {
  check_no_dots(...)
  hull <- as_hull_arg(hull, one_class = TRUE)
  check_given(cost_abstain)
  given <- mget(c(price_args, condition_args))
  if (has_row_costs(given)) {
    ask <- function(...) read_row_costs(step = step, given = given, ...)
    return(map_asked(hull, given, ask, function(hull, asked) {
      new_priced_rule(asked, hull$about, hull)
    }))
  }
  design_rules(hull, function(...) price_request("min_cost", step, ...), given)
}

price_args <- c("cost_abstain", "benefit_tp", "benefit_tn")

# `right` is what the two right answers cost, and the dots are the conditions.
price_request <- function(
  method,
  step,
  cost_abstain,
  benefit_tp,
  benefit_tn,
  right = 0 -
    c(
      as_positive(benefit_tp, "benefit_tp", zero = TRUE),
      as_positive(benefit_tn, "benefit_tn", zero = TRUE)
    ),
  ...
) {
  conditions <- new_conditions(...)
  costs <- c(right, by_class(cost_abstain, "cost_abstain", sides))
  names(costs) <- c("tp", "tn", "up", "un")
  goal <- new_goal(method, extra_costs = costs)
  goal$pays <- cpp_chow(prices_of(goal, conditions))$pays
  if (!goal$pays) {
    rlang::inform(describe_no_pay(goal, conditions), class = "isoroc_message")
  }
  new_request(goal, conditions, step = step)
}

describe_no_pay <- function(goal, conditions) {
  prices <- prices_of(goal, conditions)
  mix <- unlist(lapply(cpp_chow(prices)$mixes, `[[`, 1))
  limit <- sum(prices$pos * mix) / sum(mix)
  alike <- diff(prices$abstain) == 0
  start <- if (alike) "It" else "Priced alike for both classes, it"
  paste(
    "Abstaining cannot pay at these costs,",
    "so this is the best single threshold.",
    if (limit > 0) {
      sprintf(
        "%s would have to cost less than %s.",
        start,
        format_number(limit, 4)
      )
    }
  )
}

describe_priced <- function(goal, rule) {
  extra <- lapply(goal$extra_costs * c(-1, -1, 1, 1) + 0, format_number, 4)
  price <- if (extra$up == extra$un) {
    extra$up
  } else {
    paste(extra$up, "on a positive and", extra$un, "on a negative")
  }
  gains <- "A true positive gains %s and a true negative %s."
  c(
    setting(say("{An abstention} costs %s.", price)),
    if (extra$tp != "0" || extra$tn != "0") {
      setting(sprintf(gains, extra$tp, extra$tn))
    },
    describe_cost(rule),
    if (!goal$pays) describe_no_pay(goal, rule$conditions)
  )
}

describe_cost <- function(rule) {
  if (has_design(rule)) {
    say(
      "The expected cost of {a case} is %s.",
      format_number(glance(rule)$cost)
    )
  }
}

#' @export
describe_goal.isoroc_goal_min_cost <- function(goal, rule) {
  list(
    name = "Least-cost rule",
    plural = "least-cost rules",
    sentences = c(
      method(
        say("The thresholds minimised the expected cost on the {design data}."),
        cite = "Tortorella, 2005"
      ),
      describe_priced(goal, rule),
      if (goal$pays && glance(rule)$abstention == 0) {
        "No part of these scores is so mixed that abstaining on it pays."
      }
    )
  )
}
