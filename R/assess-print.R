# The facts of an assessment.

#' @export
facts_of.isoroc_assessment <- function(x, ...) {
  check_no_dots(...)
  rule <- x$rule
  rows <- measure_rows(x, 13)
  rates <- rate_rows(x)
  rates$target <- NA_real_
  main <- rows[!rows$metric %in% rates$metric | !is.na(rows$target), ]
  block <- function(rows) {
    table_block(without_blanks(measure_cells(rows, x, identity)))
  }
  size <- describe_size(x$sample$weight, x)
  subject <- rule_name(rule)
  if (has_one_score(rule)) {
    subject <- paste(subject, "on", score_name(rule$about))
  }
  delayedAssign("row", assessment_row(x, rows[!rows$of_class, ]))
  new_facts(
    sprintf("Assessment of %s (%s)", subject, size),
    new_document(
      block(main),
      if (nrow(rates) > 0) block(rates),
      if (length(answer_labels(rule)) <= 6) zones_block(x)
    ),
    c(
      method(sprintf("Performance was assessed on %s.", size)),
      assessment_methods(x),
      describe_verification(x),
      describe_unlisted(x, rows),
      rates_note(main, can_abstain(x)),
      assessment_caveats(x),
      if ("approximate" %in% rows$method) {
        advice("Some intervals are approximate: tidy() says which.")
      }
    ),
    plural = "assessments",
    cells = row$cells,
    lead = row$lead,
    needless = row$needless,
    legend = c(
      row$legend,
      rates_note(rows, can_abstain(x)),
      if (nrow(rates) > 0) {
        advice("Print a member for the other ways of counting it.")
      }
    )
  )
}

#' @export
facts_of.isoroc_multiclass_assessment <- facts_of.isoroc_assessment

# A line has room for the interval of its last figure. Stages take that of one
# figure, which only a page then has.
zones_block <- function(x) {
  zones <- zone_cells(x)
  figures <- zones$figures
  cells <- without_blanks(zones$cells)
  front <- sum(names(cells) %in% c(word("Answer"), "Stage"))
  last <- length(figures) - front + 1
  brief <- figures[seq_along(figures) < last]
  full <- lapply(figures[seq_along(figures) >= last], with_interval, identity)
  intervals <- lapply(brief, `[[`, "interval")
  names(intervals) <- sprintf("%s, %s", names(brief), interval_heading(x$level))
  table_block(
    c(cells, lapply(brief, `[[`, "text"), utils::head(full, 1)),
    left = front,
    footnote = risk_footnote(x$rule),
    wide = c(intervals, full[-1])
  )
}

# Its row in a set. Rules with a positive class all have the same `cells`, and
# their own measures `lead`.
assessment_row <- function(x, rows) {
  ids <- c("sensitivity", "specificity", "ppv", "npv", "abstention")
  common <- metric_texts(x, if (has_positive_class(x$rule)) ids)
  own <- rows[!is.na(rows$target) | !rows$metric %in% common$metric, ]
  lacking <- ifelse(is.na(own$estimate), "", "no verdict")
  verdicts <- ifelse(is.na(own$verdict), lacking, own$verdict)
  judged <- paste(own$text, formatC(verdicts, width = -12))
  cells <- ifelse(is.na(own$target), own$text, judged)
  names(cells) <- make.unique(own$label, " ")
  by_class <- class_verdicts(x)
  targets <- own[!is.na(own$target), ]
  list(
    lead = if (nrow(common) > 0) cells,
    cells = c(
      size_cell(x),
      Prevalence = if (isTRUE(x[["own_prevalence"]])) {
        format_percent(estimate_of(x, "observed_prevalence"))
      },
      rlang::set_names(common$text, common$label),
      if (nrow(common) == 0) cells,
      if (by_class[[1]] > 0) vapply(by_class, format_count, "")
    ),
    needless = common$label[
      !common$metric %in% setdiff(rows$metric, own$metric)
    ],
    legend = c(
      sprintf(
        "The %s %s.",
        if (nrow(targets) == 1) "target is" else "targets are",
        enumerate(sprintf("%s (%s)", targets$goal, targets$label), max = Inf)
      )[nrow(targets) > 0],
      advice(sprintf("tidy() has the %ss.", interval_heading(x$level)))
    )
  )
}
