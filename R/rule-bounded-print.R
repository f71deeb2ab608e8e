# A budget or a cap in words.

#' @export
describe_goal.isoroc_goal_bounded <- function(goal, rule) {
  if (!is.null(goal[["pool"]])) {
    return(list(
      name = certified_name(rule, "rule within a shared budget"),
      plural = "rules within a shared budget",
      sentences = c(
        describe_pool(goal, rule),
        method(sprintf("They were subject to %s.", describe_claimed(rule)))
      )
    ))
  }
  summary <- glance(rule)
  capped <- limits_cost(goal)
  kind <- if (capped) "capped-cost rule" else "review-budget rule"
  aim <- say(
    if (capped) {
      c(
        "The thresholds left the fewest {cases} {unclassified} such that",
        "errors cost %s for each classified {case}."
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
  one_case <- max(min(rule_conditions(rule)$share, 0.001), 1 / sum(rule$counts))
  tie <- max(goal$ties[answered_sides(rule$zones)], 0)
  reason <- if (!is.null(goal$step)) {
    "no multiple of the step that uses more would lower that cost"
  } else if (tie > unused && summary$cost_classified > 0) {
    tied <- say("%s of the {cases} are tied", format_percent(tie))
    paste(tied, "at a threshold, and no threshold splits a tie")
  } else {
    say("to {abstain on} more would not lower that cost")
  }
  cost <- format_number(summary$cost_classified)
  allowance <- if (is_certified(rule)) format_percent(allowed)
  c(
    say("Errors cost %s for each {answered} {case}.", cost),
    sprintf("The guarantee allows %s in a sample of this size.", allowance),
    if (unused > one_case + 1e-12 || unused > 0.05) {
      sprintf("It leaves %s unused: %s.", format_percent(unused), reason)
    }
  )
}

describe_empty_zone <- function(rule) {
  used <- c(answered_sides(rule$zones), target_sides(rule$goal$targets))
  empty <- setdiff(sides, used)
  ties <- rule$goal$ties[empty]
  tied <- say(", where %s of the {cases} are tied,", format_percent(ties))
  reason <- if (limits_cost(rule$goal) && is_certified(rule)) {
    "that could not be certified within the cap"
  } else {
    end <- paste0("even at that end of the scores", ifelse(ties > 0, tied, ""))
    paste(end, "the answer would be wrong too often")
  }
  labels <- quoted(zone_names(rule$about)[empty])
  sprintf("It never answers %s: %s.", labels, reason)
}
