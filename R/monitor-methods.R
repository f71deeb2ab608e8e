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
  history <- monitor$history
  rule <- monitor$rule
  rows <- history[!duplicated(history$metric, fromLast = TRUE), ]
  raised <- history[history$alarm, ]
  rows$since <- raised$time[match(rows$metric, raised$metric)]
  ratios <- describe_ratios(rule)
  ratios <- ratios[match(rows$metric, ratios$metric), ]
  is_share <- rows$kind == "share"
  rows$zone <- bare_label(zone_labels(rule))[match(
    rows$metric,
    share_ids(rule)
  )]
  rows$label <- ifelse(is_share, paste0(rows$zone, ": share"), ratios$label)
  rows$share <- is_share | ratios$share
  rows$at_most <- ratios$at_most
  rows$within_classes <- ratios$within_classes
  ranked <- order(!rows$alarm, -rows$evidence)
  rank <- stats::ave(ranked, rows$kind[ranked], FUN = seq_along)
  rows[sort(ranked[rank <= most]), ]
}

first_to_fail <- function(monitor) {
  ratios <- describe_ratios(monitor$rule)
  ratios$label[match(glance(monitor)$metric, ratios$metric)]
}

#' @rdname monitor
#' @export
format.isoroc_monitor <- function(x, drop = NULL, ...) {
  format.isoroc_result(x, drop, ...)
}

#' @export
document.isoroc_monitor <- function(x, drop = NULL, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  drop <- if (!is.null(drop)) as_positive(drop, "drop")
  rows <- watched_rows(x)
  targets <- rows[rows$kind == "target", ]
  shares <- rows[rows$kind == "share", ]
  left_out <- length(unique(x$history$metric)) - nrow(rows)
  new_document(
    heading(sprintf(
      "Monitor of %s (%s, %s, %s)",
      rule_name(x$rule),
      count_of(x$n_periods, "period"),
      count_cases(x$n),
      count_of(x$n_labelled, "label")
    )),
    paragraph(describe_state(x)),
    if (nrow(targets) > 0) targets_block(x, targets),
    shares_block(x, shares),
    paragraph(next_steps(x)),
    audit_block(x, targets, drop),
    paragraph(
      describe_risk(x, "The chance"),
      monitor_notes(x),
      if (left_out > 0) {
        c(
          sprintf("%s not shown.", count_of(left_out, "row is", "rows are")),
          advice("tidy() has them all.")
        )
      },
      describe_dropped(x$n_dropped)
    )
  )
}

describe_state <- function(monitor) {
  summary <- glance(monitor)
  c(
    if (!is.na(summary$alarm)) {
      sprintf(
        "ALARM: the target for %s was shown to fail in period %s.",
        first_to_fail(monitor),
        format_time(summary$alarm)
      )
    } else if (length(monitor$targets) == 0) {
      "The rule has no target, so only the shares are watched."
    } else {
      "No target has been shown to fail."
    },
    if (!is.na(summary$moved)) {
      sprintf(
        "The shares were shown to have moved in period %s.",
        format_time(summary$moved)
      )
    } else {
      "No share has been shown to move."
    }
  )
}

describe_since <- function(rows) {
  ifelse(rows$alarm, format_time(rows$since), "-")
}

targets_of <- function(monitor, rows) {
  ids <- vapply(monitor$targets, `[[`, "", "metric")
  monitor$targets[match(rows$metric, ids)]
}

targets_block <- function(monitor, rows) {
  overall <- vapply(targets_of(monitor, rows), `[[`, 0, "overall")
  table_block(
    list(
      Metric = rows$label,
      Target = describe_goals(rows),
      `All periods` = format_ratio(overall, rows),
      `Last period` = format_ratio(rows$estimate, rows),
      Alarm = describe_since(rows)
    ),
    left = 2,
    caption = "The targets over time."
  )
}

shares_block <- function(monitor, rows) {
  answer <- word("Answer")
  reference <- if (monitor$from_design) word("Design data") else "First period"
  table_block(
    rlang::list2(
      !!answer := rows$zone,
      !!reference := format_percent(rows$reference),
      `Last period` = format_percent(rows$estimate),
      Moved = describe_since(rows)
    ),
    caption = say("Each zone's share of the {cases}.")
  )
}

next_steps <- function(monitor) {
  summary <- glance(monitor)
  if (!is.na(summary$alarm)) {
    paste(
      "Next: stop relying on the failing target. Look for a change in the",
      "data or the score, design the rule again on recent labels, and start a",
      "new monitor."
    )
  } else if (!is.na(summary$moved)) {
    say(c(
      "Next: the {cases} or their scores have changed, though the rule may",
      "still be right. Look for the cause, and label more {cases} until it is",
      "clear."
    ))
  } else {
    paste(
      "Next: carry on, and add each period as it ends. No alarm is no proof",
      "that the targets hold."
    )
  }
}

describe_risk <- function(monitor, start) {
  sprintf(
    "%s of any false alarm is at most %s, however long the rule is watched.",
    start,
    format_preset(1 - monitor$confidence)
  )
}

monitor_notes <- function(monitor) {
  rule <- monitor$rule
  skipped <- Filter(function(target) target$skipped > 0, monitor$targets)
  ratios <- describe_ratios(rule)
  ids <- vapply(skipped, `[[`, "", "metric")
  c(
    if (
      monitor$n_labelled == 0 &&
        any(vapply(monitor$targets, `[[`, NA, "needs_labels"))
    ) {
      "There are no labels yet, so no target that needs them can be checked."
    },
    if (length(skipped) > 0) {
      c(
        sprintf(
          "Some periods' labels could say nothing about %s.",
          enumerate(ratios$label[match(ids, ratios$metric)])
        ),
        advice("See ?monitor.")
      )
    },
    if (!is.null(monitor[["stated_prevalence"]])) {
      sprintf(
        "Targets are watched at the data's own prevalence, not the stated %s.",
        format_prevalence(monitor$stated_prevalence)
      )
    },
    if (!is.null(rule[["about"]]) && is_weighted(rule)) {
      say("Each {case} counts once, although the {design data} were weighted.")
    },
    if (!is.null(rule[["about"]]$columns$cluster)) {
      "Rows are taken as independent: clusters make false alarms likelier."
    }
  )
}

#' @export
synopsis.isoroc_monitor <- function(x, drop = NULL, ...) {
  summary <- glance(x)
  when <- function(time) if (is.na(time)) "-" else format_time(time)
  failing <- first_to_fail(x)
  list(
    title = "monitors",
    row = c(
      rlang::set_names(format_count(x$n), word("Cases")),
      Labels = format_count(x$n_labelled),
      `Shares moved` = when(summary$moved),
      Alarm = when(summary$alarm),
      `First to fail` = if (is.na(failing)) "-" else failing
    ),
    notes = c(
      describe_risk(x, "For all members together, the chance"),
      monitor_notes(x),
      advice(
        "Print a member, as in x[[1]], for its figures and what to do next."
      ),
      dropped_note(x$n_dropped)
    )
  )
}
