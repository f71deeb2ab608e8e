# A budget or a cap in words.

#' @export
describe_goal.isoroc_goal_bounded <- function(goal, rule) {
  summary <- glance(rule)
  capped <- limits_cost(goal)
  kind <- if (capped) "capped-cost rule" else "review-budget rule"
  aim <- say(
    if (capped) {
      c(
        "The thresholds left the fewest {cases} {unclassified} such that errors",
        "cost %s for each classified {case}."
      )
    } else {
      c(
        "The thresholds minimised the cost of errors for each classified",
        "{case}, with %s of the {cases} {unclassified}."
      )
    },
    describe_bound(list(metric = names(goal$limit), value = goal$limit))
  )
  list(
    name = certified_name(rule, kind),
    plural = paste0(kind, "s"),
    sentences = c(
      method(aim, cite = "Pietraszek, 2007"),
      method(sprintf("They were subject to %s.", describe_claimed(rule))),
      if (is.null(c(goal$least_cost, goal$least_abstention))) {
        c(
          if (!capped) describe_unused(rule, summary),
          describe_empty_zone(rule)
        )
      }
    )
  )
}

# A `limit` is named after the column of glance() that it bounds.
limits_cost <- function(goal) names(goal$limit) == "cost_classified"

describe_unused <- function(rule, summary) {
  goal <- rule$goal
  allowed <- max(rule$certificate$allowed %||% goal$limit, 0)
  unused <- allowed - summary$abstention
  one_case <- min(rule_conditions(rule)$share, 0.001)
  c(
    say(
      "Errors cost %s for each {answered} {case}.",
      format_number(summary$cost_classified)
    ),
    if (is_certified(rule)) {
      sprintf(
        "The guarantee allows %s in a sample of this size.",
        format_percent(allowed)
      )
    },
    if (unused > max(one_case, 1 / sum(rule$counts)) + 1e-12 || unused > 0.05) {
      tie <- max(goal$ties[answered_sides(rule$zones)], 0)
      sprintf(
        "It leaves %s unused: %s.",
        format_percent(unused),
        if (is.null(goal$step) && tie > unused && summary$cost_classified > 0) {
          say(
            paste(
              "%s of the {cases} are tied at a threshold, and no threshold",
              "splits a tie"
            ),
            format_percent(tie)
          )
        } else if (!is.null(goal$step)) {
          "no multiple of the step that uses more would lower that cost"
        } else {
          say("to {abstain on} more would not lower that cost")
        }
      )
    }
  )
}

describe_empty_zone <- function(rule) {
  empty <- setdiff(
    sides,
    c(answered_sides(rule$zones), target_sides(rule$goal$targets))
  )
  vapply(empty, FUN.VALUE = "", USE.NAMES = FALSE, function(side) {
    label <- quoted(zone_names(rule$about)[[side]])
    if (limits_cost(rule$goal) && is_certified(rule)) {
      return(sprintf(
        "It never answers %s: that could not be certified within the cap.",
        label
      ))
    }
    tie <- rule$goal$ties[[side]]
    sprintf(
      paste(
        "It never answers %s: even at that end of the scores%s the answer",
        "would be wrong too often."
      ),
      label,
      if (tie > 0) {
        say(", where %s of the {cases} are tied,", format_percent(tie))
      } else {
        ""
      }
    )
  })
}
