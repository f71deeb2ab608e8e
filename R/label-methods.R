# A plan in tables and in words.

#' @rdname label_plan
#' @export
tidy.isoroc_label_plan <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  side <- target_sides(x$targets)
  new_table(
    side = side,
    metric = vapply(x$targets, `[[`, "", "metric"),
    target = x$state$setup$values,
    threshold = user_scores(plan_thresholds(x)[side], x$about),
    !!!lapply(x$state$outlook[c("answered", "likely", "best")], `[`, side)
  )
}

#' @rdname label_plan
#' @export
glance.isoroc_label_plan <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  new_table(
    n = length(x$ids),
    labels = length(x$asked),
    unknown = sum(x$state$unknown),
    budget = x$state$setup$budget,
    rounds = length(unique(x$history$labels)) - 1L,
    confidence = x$confidence,
    holds_for = x$holds_for,
    abstention = 1 - sum(x$state$outlook$answered) / length(x$ids),
    done = x$state$outlook$round == 0
  )
}

#' @export
facts_of.isoroc_label_plan <- function(x, ...) {
  check_no_dots(...)
  summary <- glance(x)
  outlook <- x$state$outlook
  side <- target_sides(x$targets)
  cases <- function(name) format_count(unname(outlook[[name]][side]))
  columns <- list(
    Answer = bare_label(unname(zone_names(x$about)[side])),
    Target = unname(vapply(x$targets, describe_target, "")),
    Certified = cases("answered"),
    Likely = if (!outlook$in_pilot && !summary$done) cases("likely"),
    `At best` = if (!outlook$in_pilot) cases("best")
  )
  names(columns)[[1]] <- word("Answer")
  new_facts(
    sprintf(
      "Labelling plan (%s; %s of %s, in %s)",
      count_cases(summary$n),
      format_count(summary$labels),
      count_of(summary$budget, "label"),
      count_of(summary$rounds, "round")
    ),
    table_block(compact(columns), left = 2),
    list(
      paragraph(
        describe_progress(x, summary),
        describe_outlook(summary, outlook)
      ),
      paragraph(describe_plan_promise(summary))
    )
  )
}

describe_progress <- function(plan, summary) {
  c(
    if (summary$abstention == 1) {
      "Nothing is certified so far."
    } else {
      say(
        "The table counts {cases} of the pool: %s of it is certified so far.",
        format_percent(1 - summary$abstention)
      )
    },
    lacking_caveat(list(sample = sample_of_plan(plan))),
    if (plan$state$outlook$is_reversed) {
      advice("The labels do not follow the score.", direction_hint(plan$about))
    },
    if (plan$state$outlook$certifies_at_end) {
      say(
        "The draws are uniform: no %s is certified before the budget is spent.",
        if (summary$holds_for == "pool") "target" else say("{precision}")
      )
    }
  )
}

describe_outlook <- function(summary, outlook) {
  round <- format_count(outlook$round)
  ask <- advice(sprintf("`next_cases()` gives the next %s.", round))
  if (outlook$is_exhausted) {
    return("More labels will not help: no clearly larger zone seems in reach.")
  }
  if (outlook$in_pilot) {
    return(c("The first labels are a pilot, which shows the way.", ask))
  }
  adds <- function(name) sum(outlook[[name]]) > sum(outlook$answered)
  total <- function(name) count_cases(sum(outlook[[name]]))
  beyond <- if (adds("best")) {
    sprintf("Going past the budget could certify %s at best.", total("best"))
  } else {
    "More labels are unlikely to help: no larger zone seems to be good enough."
  }
  if (summary$done) {
    return(c("The budget is spent.", beyond))
  }
  left <- count_of(summary$budget - summary$labels, "remaining label")
  if (adds("likely")) {
    c(sprintf("The %s may well certify %s in all.", left, total("likely")), ask)
  } else {
    c(paste("The", left, "will probably add nothing."), beyond, ask)
  }
}

describe_plan_promise <- function(summary) {
  for_pool <- summary$holds_for == "pool"
  c(
    setting(say(
      "With %s confidence, whatever is certified in any round holds %s.",
      format_preset(summary$confidence),
      if (for_pool) "in the pool" else say("on new {cases}")
    )),
    describe_assumptions(list(sample = planned_sample(summary$holds_for))),
    if (summary$abstention < 1) advice("`pick_rule()` gives the rule.")
  )
}
