# The printouts of assessments.

# An assessment's rows, with what list_ratios() says of each, its `goal` in
# words, and its numbers as text.
metric_texts <- function(assessment, keep = function(rows) TRUE) {
  assessment <- upgrade(assessment)
  ratios <- describe_ratios(
    assessment$rule,
    answers_given(assessment$rule, assessment$sample$possible)
  )
  rows <- new_table(
    assessment$metrics,
    ratios[c("label", "at_most", "share", "headline")]
  )
  rows <- rows[keep(rows), ]
  rows$goal <- describe_goals(rows)
  rows$text <- format_ratio(rows$estimate, rows)
  rows$interval <- format_interval(rows)
  rows
}

# The rows that a reader looks at first: the targets, the measures of accuracy
# that stand in for them, then the abstention and the costs.
headline_metrics <- function(assessment) {
  rule <- upgrade(assessment)$rule
  method <- if (is_two_class(rule)) rule$goal$method else ""
  is_cutoff <- method == "cutoff" ||
    method == "manual" && !upgrade(assessment)$sample$possible[[3]]
  rates <- if (is_cutoff || method == "manual" && is.null(rule$goal$targets)) {
    c("sensitivity", "specificity")
  }
  rows <- metric_texts(assessment, function(rows) {
    (rows$headline | rows$metric %in% rates) &
      !(is_cutoff & rows$metric == "abstention")
  })
  rows[order(is.na(rows$target), !rows$metric %in% c(rates, "ppv", "npv")), ]
}

# One value for each of `rows`.
format_ratio <- function(values, rows) {
  vapply(seq_along(values), FUN.VALUE = "", function(i) {
    if (rows$share[[i]]) {
      format_percent(values[[i]], rows[["target"]][i])
    } else {
      format_number(values[[i]])
    }
  })
}

format_interval <- function(rows) {
  text <- paste(
    format_ratio(rows$lower, rows),
    "to",
    format_ratio(rows$upper, rows)
  )
  replace(text, is.na(rows$lower), "-")
}

describe_goals <- function(rows) {
  value <- ifelse(
    rows$share,
    format_preset(rows$target),
    format_number(rows$target, 10)
  )
  text <- paste(ifelse(rows$at_most, "at most", "at least"), value)
  replace(text, is.na(rows$target), "")
}

interval_heading <- function(level) paste(format_preset(level), "interval")

# Whether the table's cells are numbers of cases that were seen.
has_plain_counts <- function(sample) {
  sample$sampling != "weights" && !sample$expected && is.null(sample$labelled)
}

verdicts_block <- function(assessment, rows) {
  if (nrow(rows) > 0) {
    table_block(
      rlang::list2(
        Metric = rows$label,
        Target = rows$goal,
        Delivered = rows$text,
        !!interval_heading(assessment$level) := rows$interval,
        Verdict = replace(rows$verdict, is.na(rows$verdict), "none")
      ),
      left = 2,
      caption = "The targets, and what was delivered."
    )
  }
}

estimates_block <- function(assessment, rows) {
  fraction <- paste0(
    format_count(rows$numerator),
    "/",
    format_count(rows$denominator)
  )
  fraction[is.na(rows$numerator) | !has_plain_counts(assessment$sample)] <- ""
  columns <- rlang::list2(
    Metric = rows$label,
    `n/N` = if (any(fraction != "")) fraction,
    Estimate = rows$text,
    !!interval_heading(assessment$level) := rows$interval
  )
  table_block(compact(columns), caption = "The accuracy of the rule.")
}

describe_sample <- function(sample) {
  size <- if (sample$sampling != "weights") {
    # The reader's noun, such as "patient", may be that of a cluster.
    noun <- if (is.null(sample$clusters)) {
      word(c("case", "cases"))
    } else {
      c("row", "rows")
    }
    count_of(sample$weight, noun[[1]], noun[[2]])
  } else {
    c(
      if (!is.na(sample$rows)) count_of(sample$rows, "row"),
      paste("total weight", format_count(sample$weight))
    )
  }
  toString(c(
    size,
    if (!is.null(sample$clusters)) count_of(sample$clusters, "cluster"),
    if (!is.null(sample$labelled)) count_of(sample$labelled, "label")
  ))
}

#' @export
document.isoroc_assessment <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  all <- metric_texts(x)
  targets <- all[!is.na(all$target), ]
  others <- all[match(shown_metrics(x, all), all$metric), ]
  rows <- vctrs::vec_rbind(targets, others)
  new_document(
    heading(sprintf(
      "Assessment of a rule on %s (%s)",
      score_name(x$rule$about),
      describe_sample(x$sample)
    )),
    verdicts_block(x, targets),
    estimates_block(x, others),
    zones_block(x, all),
    paragraph(
      verdict_note(rows),
      if (x$sample$possible[[3]]) rates_note(rows),
      describe_dropped(x$n_dropped),
      describe_weighting(x$rule),
      assessment_notes(x, rows)
    )
  )
}

# The measures of accuracy of the answers that the rule gives.
shown_metrics <- function(assessment, rows) {
  possible <- assessment$sample$possible
  c(
    c("sensitivity", "specificity")[possible[2:1]],
    c("ppv", "npv")[possible[1:2]],
    if (possible[[3]]) "abstention",
    intersect(c("cost_classified", "cost"), rows$metric[is.na(rows$target)])
  )
}

zones_block <- function(assessment, rows) {
  about <- assessment$rule$about
  shown <- c(1, 3, 2)[assessment$sample$possible[c(1, 3, 2)]]
  of <- function(ids) rows[match(ids[shown], rows$metric), ]
  share <- of(c("share_pos", "share_neg", "abstention"))
  risk <- of(paste0("risk_", zone_ids))
  ratio <- of(paste0("likelihood_ratio_", zone_ids))
  counts <- matrix(assessment$counts[table_cells], 3)[shown, , drop = FALSE]
  if (!is.null(assessment$sample$labelled) && !is_weighted(about)) {
    counts <- round(counts)
  }
  count_text <- function(x) replace(format_count(x), is.na(x), "-")
  truths <- truth_headings(labels_of(about), about$columns$truth)
  answer <- word("Answer")
  wide <- paste(c("Share,", "Risk,"), interval_heading(assessment$level))
  table_block(
    rlang::list2(
      !!answer := bare_label(zone_names(about)[zone_ids[shown]]),
      !!truths[[1]] := count_text(counts[, 1]),
      !!truths[[2]] := count_text(counts[, 2]),
      Share = share$text,
      Risk = risk$text,
      `Likelihood ratio` = ifelse(
        is.na(ratio$lower),
        ratio$text,
        sprintf("%s (%s)", ratio$text, ratio$interval)
      )
    ),
    footnote = sprintf(
      "The risk is the share of a zone that is truly %s.",
      quoted(class_names(about)[["pos"]])
    ),
    wide = rlang::list2(
      !!wide[[1]] := share$interval,
      !!wide[[2]] := risk$interval
    ),
    caption = say("The zones, with the share of the {cases} in each.")
  )
}

verdict_note <- function(rows) {
  if (any(rows$verdict %in% "inconclusive")) {
    "A verdict is inconclusive if the interval includes the target."
  }
}

#' @export
synopsis.isoroc_assessment <- function(x, ...) {
  all <- metric_texts(x)
  leading <- !is.na(all$target) | startsWith(all$metric, "cost")
  shown <- leading | all$metric %in% shown_metrics(x, all)
  found <- assessment_synopsis(
    x,
    all[leading, ],
    c(
      if (x$sample$possible[[3]]) rates_note(all),
      assessment_notes(x, all[shown, ])
    )
  )
  if (isTRUE(x[["own_prevalence"]])) {
    prevalence <- format_percent(estimate_of(x, "observed_prevalence"))
    found$row <- append(found$row, c(Prevalence = prevalence), 1)
  }
  found$needless <- c(found$needless, all$label[!shown])
  found
}

size_cell <- function(sample) {
  name <- if (is.null(sample$clusters)) word("Cases") else "Rows"
  rlang::set_names(
    format_count(sample$weight),
    if (sample$sampling == "weights") "Weight" else name
  )
}

accuracy_metrics <- c("sensitivity", "specificity", "ppv", "npv", "abstention")

# Every rule for two classes has the same row, and its own `rows` lead.
assessment_synopsis <- function(x, rows, notes) {
  all <- metric_texts(x)
  common <- all[match(accuracy_metrics, all$metric), ]
  is_binary <- !anyNA(common$metric)
  if (is_binary) {
    rows <- rows[!is.na(rows$target) | !rows$metric %in% common$metric, ]
  }
  targets <- rows[!is.na(rows$target), ]
  lacking <- ifelse(is.na(rows$estimate), "", "no verdict")
  verdicts <- ifelse(is.na(rows$verdict), lacking, rows$verdict)
  verdicts <- formatC(verdicts, width = -12)
  cells <- ifelse(is.na(rows$target), rows$text, paste(rows$text, verdicts))
  names(cells) <- make.unique(rows$label, " ")
  list(
    title = "assessments",
    lead = if (is_binary) cells,
    row = c(
      size_cell(x$sample),
      if (is_binary) rlang::set_names(common$text, common$label) else cells
    ),
    needless = if (is_binary) common$label[common$metric %in% rows$metric],
    notes = c(
      if (nrow(targets) > 0) {
        c(
          sprintf(
            "The %s %s.",
            if (nrow(targets) == 1) "target is" else "targets are",
            enumerate(
              sprintf("%s (%s)", targets$goal, targets$label),
              max = Inf
            )
          ),
          sprintf(
            "A verdict is inconclusive if the %s includes the target.",
            interval_heading(x$level)
          )
        )
      },
      advice("tidy() has the intervals."),
      dropped_note(x$n_dropped),
      notes
    )
  )
}
