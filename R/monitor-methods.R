#' @rdname monitor
#' @export
tidy.isoroc_monitor <- function(x, ...) {
  check_no_dots(...)
  upgrade(x)$history
}

#' @rdname monitor
#' @export
glance.isoroc_monitor <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  history <- x$history
  first <- function(kind) match(TRUE, history$alarm & history$kind == kind)
  new_table(
    alarm = history$time[first("target")],
    metric = history$metric[first("target")],
    moved = history$time[first("share")],
    !!!x[c("n_periods", "n", "n_labelled", "n_dropped", "confidence")]
  )
}

# A row for each metric: its last period's, with what list_ratios() says of it,
# and the time of its alarm as `since`. Of many, those with the most evidence.
watched_rows <- function(monitor, most = 12) {
  history <- monitor$history[monitor$history$kind != "implied", ]
  rule <- monitor$rule
  rows <- history[!duplicated(history$metric, fromLast = TRUE), ]
  raised <- history[history$alarm, ]
  rows$since <- raised$time[match(rows$metric, raised$metric)]
  ratios <- describe_ratios(rule)
  ratios <- ratios[match(rows$metric, ratios$metric), ]
  is_share <- rows$kind == "share"
  zone <- match(rows$metric, share_ids(rule))
  rows$zone <- bare_label(zone_labels(rule))[zone]
  rows$label <- ifelse(is_share, paste0(rows$zone, ": share"), ratios$label)
  rows$share <- is_share | ratios$share
  rows[c("at_most", "within_classes")] <- ratios[c("at_most", "within_classes")]
  ranked <- order(!rows$alarm, -rows$evidence)
  rank <- stats::ave(ranked, rows$kind[ranked], FUN = seq_along)
  rows[sort(ranked[rank <= most]), ]
}

#' @rdname monitor
#' @export
format.isoroc_monitor <- function(x, drop = NULL, ...) {
  format.isoroc_result(x, drop, ...)
}

#' @export
facts_of.isoroc_monitor <- function(x, drop = NULL, ...) {
  check_no_dots(...)
  drop <- if (!is.null(drop)) as_positive(drop, "drop")
  rows <- watched_rows(x)
  targets <- rows[rows$kind == "target", ]
  left_out <- sum(x$history$kind != "implied") / x$n_periods - nrow(rows)
  state <- glance(x)
  failing <- metric_labels(x$rule, state$metric)
  is_idle <- length(x$targets) > 0 && all(vapply(x$targets, is_unchecked, NA))
  limit <- sprintf(
    "chance of any false alarm is at most %s.",
    format_preset(1 - x$confidence)
  )
  new_facts(
    sprintf(
      "Monitor of %s (%s, %s, %s)",
      rule_name(x$rule),
      count_of(x$n_periods, "period"),
      if (has_plain_periods(x)) count_cases(x$n) else count_of(x$n, "row"),
      count_of(x$n_labelled, "label")
    ),
    new_document(
      # An alarm must not be overlooked below the tables.
      paragraph(describe_state(state, failing, describe_checks(x, is_idle))),
      if (nrow(targets) > 0) targets_block(x, targets),
      shares_block(x, rows[rows$kind == "share", ]),
      if (is.na(state$alarm)) mix_block(x)
    ),
    new_document(
      if (has_plain_periods(x)) audit_block(x, targets, drop),
      paragraph(
        paste("The", limit),
        monitor_caveats(x),
        limits_of(x$rule),
        if (left_out > 0) advice("tidy() has all rows."),
        describe_dropped(x$n_dropped)
      )
    ),
    plural = "monitors",
    cells = c(
      rlang::set_names(format_count(x$n), word("Cases")),
      Labels = format_count(x$n_labelled),
      `Shares moved` = format_when(state$moved),
      Alarm = if (is_idle) "unchecked" else format_when(state$alarm),
      `First to fail` = if (is.na(failing)) "-" else failing
    ),
    legend = c(
      paste("For all members together, the", limit),
      advice("Print a member, as in x[[1]], for its figures and what to do.")
    )
  )
}

metric_labels <- function(rule, ids) {
  ratios <- describe_ratios(rule)
  ratios$label[match(ids, ratios$metric)]
}

# The labels of the targets that pass a `test`, as a list in words; or NULL.
list_watched <- function(monitor, test) {
  ids <- vapply(Filter(test, monitor$targets), `[[`, "", "metric")
  if (length(ids) > 0) enumerate(metric_labels(monitor$rule, ids))
}

format_when <- function(time) {
  replace(rep("-", length(time)), !is.na(time), format_time(time[!is.na(time)]))
}

# A monitor that was stored by 0.2.0 has no sample, and its targets do not say
# when they were last `checked`.
has_plain_periods <- function(x) is.null(sample_of(x)) || is_plain_sample(x)

is_unchecked <- function(target) {
  length(target$checked %||% stats::na.omit(target$overall)) == 0
}

# What no alarm means. With `is_idle`, no target was ever checked.
describe_checks <- function(monitor, is_idle) {
  if (length(monitor$targets) == 0) {
    return("The rule has no target, so only the shares are watched.")
  }
  if (is_idle) {
    return("NOT WATCHED: no target could be checked, so no alarm could come.")
  }
  last <- utils::tail(monitor$history$time, 1)
  lapsed <- function(x) is_unchecked(x) || any(x$checked != last)
  c(
    "No target has been shown to fail, which is no proof that they hold.",
    sprintf(
      "The last period could not check %s.",
      list_watched(monitor, lapsed)
    )
  )
}

# `state` is the monitor's glance(), `failing` its metric's label, and `checks`
# from describe_checks().
describe_state <- function(state, failing, checks) {
  moved <- say(
    "The shares of the {cases} were shown to have moved in period %s.",
    format_time(state$moved[!is.na(state$moved)])
  )
  if (!is.na(state$alarm)) {
    return(c(
      sprintf(
        "ALARM: the target for %s was shown to fail in period %s.",
        failing,
        format_time(state$alarm)
      ),
      moved,
      "Stop relying on that target, and look for the cause.",
      "Design the rule again on recent labels, and start a new monitor."
    ))
  }
  c(
    checks,
    if (is.na(state$moved)) {
      "No share has been shown to move."
    } else {
      c(moved, say("Look for the cause, and label more {cases}."))
    }
  )
}

targets_of <- function(monitor, rows) {
  ids <- vapply(monitor$targets, `[[`, "", "metric")
  monitor$targets[match(rows$metric, ids)]
}

with_count <- function(figure, n) {
  sprintf("%s (%s)", figure, format_count(round(n)))
}

targets_block <- function(monitor, rows) {
  overall <- vapply(targets_of(monitor, rows), `[[`, 0, "overall")
  history <- monitor$history
  n <- sum_by(history$n, match(history$metric, rows$metric), nrow(rows))
  table_block(
    list(
      Metric = rows$label,
      Target = describe_goals(rows),
      `All periods (n)` = with_count(format_ratio(overall, rows), n),
      `Last period (n)` = with_count(format_ratio(rows$estimate, rows), rows$n),
      Alarm = format_when(rows$since)
    ),
    left = 2,
    caption = "The targets over time."
  )
}

shares_block <- function(monitor, rows) {
  answer <- word("Answer")
  last <- sprintf("Last period (n = %s)", format_count(round(rows$n[[1]])))
  reference <- if (monitor$from_design) word("Design data") else "First period"
  table_block(
    rlang::list2(
      !!answer := rows$zone,
      !!reference := format_percent(rows$reference),
      !!last := format_percent(rows$estimate),
      Moved = format_when(rows$since)
    ),
    caption = say("Each zone's share of the {cases}.")
  )
}

mix_block <- function(monitor) {
  history <- monitor$history
  implied <- utils::tail(history$estimate[history$kind == "implied"], 3)
  if (is.na(implied[1])) {
    return(NULL)
  }
  labels <- metric_labels(monitor$rule, c("precision_pos", "precision_neg"))
  figures <- paste(c("the prevalence", labels), "at", format_percent(implied))
  paragraph(
    sprintf(
      "The last period's shares put %s.",
      enumerate(figures[!is.na(implied)])
    ),
    "That needs no labels, but assumes that only the mix of classes moved."
  )
}

monitor_caveats <- function(monitor) {
  skipped <- list_watched(monitor, function(target) target$skipped > 0)
  needs_labels <- any(vapply(monitor$targets, `[[`, NA, "needs_labels"))
  c(
    monitor[["notes"]],
    lacking_caveat(monitor),
    if (needs_labels && monitor$n_labelled == 0) {
      caveat("With no labels yet, no target that needs them can be checked.")
    },
    caveat(sprintf(
      "Some periods' labels could say nothing about %s.",
      skipped
    )),
    if (!is.null(skipped)) advice("See ?monitor."),
    if (!is.null(monitor[["stated_prevalence"]])) {
      caveat(sprintf(
        "Targets are watched at the data's own prevalence, not the stated %s.",
        format_prevalence(monitor$stated_prevalence)
      ))
    }
  )
}
