# A plan in tables and in words.

#' @rdname label_plan
#' @export
tidy.isoroc_label_plan <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  forecast <- function(zone) {
    if (is_in_pilot(x)) NA_real_ else plan_cases(x, zone)
  }
  answered <- plan_cases(x, "answered")
  likely <- forecast(if (is_plan_done(x)) "answered" else "likely")
  # What one side answers, the other cannot.
  room <- length(x$ids) - sum(answered) + answered
  new_table(
    side = names(x$targets),
    metric = vapply(x$targets, `[[`, "", "metric"),
    target = vapply(x$targets, `[[`, 0, "value"),
    threshold = user_scores(plan_thresholds(x)[names(x$targets)], x$about),
    answered = answered,
    likely = pmin(likely, room),
    best = pmin(forecast("best"), room)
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
    abstention = 1 - sum(plan_cases(x, "answered")) / length(x$ids),
    done = is_plan_done(x)
  )
}

is_in_pilot <- function(plan) length(plan$asked) < plan$state$pilot

# No zone that may yet pass is over 1% larger than the certified one.
is_exhausted <- function(plan) {
  room <- plan_cases(plan, "possible") - 1.01 * plan_cases(plan, "answered")
  answers_whole_pool(plan) ||
    length(plan$asked) == length(plan$ids) ||
    (!is_in_pilot(plan) && all(room <= 0))
}

is_plan_done <- function(plan) plan$state$round == 0 || is_exhausted(plan)

#' @export
facts_of.isoroc_label_plan <- function(x, ...) {
  check_no_dots(...)
  summary <- glance(x)
  table <- tidy(x)
  columns <- list(
    Answer = bare_label(unname(zone_names(x$about)[table$side])),
    Target = unname(vapply(x$targets, describe_target, "")),
    Certified = format_count(table$answered),
    Likely = if (!is_in_pilot(x) && !summary$done) {
      format_rough(table, "likely")
    },
    `At best` = if (!is_in_pilot(x)) format_rough(table, "best")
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
      paragraph(describe_progress(summary), describe_outlook(x, table)),
      paragraph(describe_plan_promise(summary))
    )
  )
}

# A forecast is rounded down to two digits, but not below what is certified.
format_rough <- function(table, column) {
  cases <- table[[column]]
  unit <- 10^pmax(floor(log10(cases)) - 1, 0)
  format_count(pmax(cases %/% unit * unit, table$answered))
}

describe_progress <- function(summary) {
  c(
    if (summary$abstention == 1) {
      "Nothing is certified so far."
    } else {
      say(
        "The table counts {cases} of the pool: %s of it is certified so far.",
        format_percent(1 - summary$abstention)
      )
    },
    if (summary$unknown > 0) {
      caveat(
        count_cases(summary$unknown),
        "had no label, and counted against the rule."
      )
    }
  )
}

describe_outlook <- function(plan, table) {
  ask <- advice(sprintf(
    "`next_cases()` gives the next %s.",
    format_count(plan$state$round)
  ))
  if (is_exhausted(plan)) {
    return("More labels will not help: no clearly larger zone seems in reach.")
  }
  if (is_in_pilot(plan)) {
    return(c("The first labels are a pilot, which shows where to look.", ask))
  }
  more <- function(cases) {
    min(sum(cases), length(plan$ids)) - sum(table$answered)
  }
  about <- function(cases) paste("about", count_cases(signif(more(cases), 2)))
  beyond <- if (more(table$best) > 0) {
    sprintf("Labels past the budget could add %s at best.", about(table$best))
  } else {
    "More labels are unlikely to help: no larger zone seems to be good enough."
  }
  if (plan$state$round == 0) {
    return(c("The budget is spent.", beyond))
  }
  left <- count_of(plan$state$setup$budget - length(plan$asked), "label")
  if (more(table$likely) > 0) {
    gain <- about(table$likely)
    c(sprintf("The remaining %s may well add %s.", left, gain), ask)
  } else {
    c(sprintf("The remaining %s will probably add nothing.", left), beyond, ask)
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
