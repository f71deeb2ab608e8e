# The assessment of any rule that is not a two-class one.

#' @export
tidy.isoroc_multiclass_assessment <- function(x, ...) {
  tidy.isoroc_assessment(x, ...)
}

#' @export
glance.isoroc_multiclass_assessment <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  ids <- c(
    "abstention",
    overall_metrics,
    "sensitivity",
    "specificity",
    "ppv",
    "npv"
  )
  ids <- rlang::set_names(intersect(ids, x$metrics$metric))
  new_table(
    n = x$sample$weight,
    !!!lapply(ids, estimate_of, assessment = x),
    n_dropped = x$n_dropped
  )
}

# The table of zones by classes.
cell_counts <- function(assessment) {
  assessment <- upgrade(assessment)
  cells <- assessment$cells
  names <- list(
    names(list_zones(assessment$rule)),
    answer_labels(assessment$rule)
  )
  counts <- array(0, lengths(names), names)
  known <- !is.na(cells$class)
  counts[cbind(cells$zone, cells$class)[known, , drop = FALSE]] <- cells$cases[
    known
  ]
  counts[cells$zone[!known], ] <- NA
  counts
}

#' @export
document.isoroc_multiclass_assessment <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  rows <- metric_texts(x, function(rows) rows_to_show(x$rule, rows, 15))
  left_out <- nrow(x$metrics) - nrow(rows)
  new_document(
    heading(sprintf(
      "Assessment of %s (%s)",
      rule_name(x$rule),
      describe_sample(x$sample)
    )),
    verdicts_block(x, rows[!is.na(rows$target), ]),
    if (anyNA(rows$target)) estimates_block(x, rows[is.na(rows$target), ]),
    if (length(answer_labels(x$rule)) <= 6) cells_block(x$rule, x),
    paragraph(
      verdict_note(rows),
      if (left_out > 0) {
        c(
          describe_class_verdicts(x),
          sprintf("%s not shown.", count_of(left_out, "row is", "rows are")),
          advice("tidy() has them all.")
        )
      },
      describe_dropped(x$n_dropped),
      if (!is.null(x$rule[["conditions"]])) {
        describe_conditions(x$rule$conditions, x$rule$about)
      },
      sample_notes(x, rows),
      if (inherits(x$rule, "isoroc_cascade_rule") && x$n_dropped > 0) {
        "If a later score was missing, dropping those rows biases the figures."
      },
      if (has_design_zones(x$rule, x$cells$zone, x$cells$cases)) flattery_note()
    )
  )
}

# The table of an assessment's cases, by zone and true class.
cells_block <- function(rule, assessment) UseMethod("cells_block")

#' @export
cells_block.default <- function(rule, assessment) {
  show <- function(counts) format_cell_counts(counts, assessment)
  block <- format_cells(cell_counts(assessment), show, zone_labels(rule))
  block$caption <- "Results by true class."
  block
}

# An audit's counts are estimates, and unknown in a zone without labels.
format_cell_counts <- function(counts, assessment) {
  if (assessment$sample$sampling != "weights") {
    counts <- round(counts)
  }
  replace(format_count(counts), is.na(counts), "-")
}

# Which of an assessment's `rows` to show, where there is room for the `most`.
rows_to_show <- function(rule, rows, most) UseMethod("rows_to_show")

# The whole rule's, and then those with the worst verdicts.
#' @export
rows_to_show.default <- function(rule, rows, most) {
  verdict <- match(rows$verdict, c("missed", "inconclusive", "met"))
  is_overall <- rows$metric %in% overall_metrics
  ranked <- order(!is_overall, verdict, rows$estimate)
  is_empty <- !is_overall & is.na(rows$estimate) & is.na(rows$target)
  sort(utils::head(ranked[!is_empty[ranked]], most))
}

overall_metrics <- c("accuracy", "abstention", "cost", "cost_classified")

# Whether each of the `rows` is about one of many classes.
is_class_row <- function(assessment, rows = assessment$metrics) {
  is.null(assessment$rule[["conditions"]]) & !rows$metric %in% overall_metrics
}

# The verdict on each class that has a target, or NA.
class_verdicts <- function(assessment) {
  rows <- assessment$metrics
  rows$verdict[is_class_row(assessment) & !is.na(rows$target)]
}

describe_class_verdicts <- function(assessment) {
  verdicts <- class_verdicts(assessment)
  if (length(verdicts) > 0) {
    met <- sum(verdicts %in% "met")
    missed <- sum(verdicts %in% "missed")
    sprintf(
      "Of %s with a target, %s met it, %s missed it, and %s inconclusive.",
      count_of(length(verdicts), "class", "classes"),
      format_count(met),
      format_count(missed),
      count_of(length(verdicts) - met - missed, "was", "were")
    )
  }
}

#' @export
synopsis.isoroc_multiclass_assessment <- function(x, ...) {
  rows <- metric_texts(x, function(rows) rows$headline & !is_class_row(x))
  synopsis <- assessment_synopsis(x, rows, sample_notes(x, rows))
  verdicts <- class_verdicts(x)
  if (length(verdicts) > 0) {
    synopsis$row[c("Class targets", "met", "missed")] <- format_count(c(
      length(verdicts),
      sum(verdicts %in% "met"),
      sum(verdicts %in% "missed")
    ))
  }
  synopsis
}
