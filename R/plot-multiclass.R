# Plots of rules for many classes by their costs, and of their assessments.

# The most classes that an axis can name.
most_named <- 40

# table_of(member) has a `value` for each `truth` and `decision`.
plot_cells <- function(x, table_of, name) {
  cells <- plot_data(x, table_of)
  cells$truth <- in_order(cells$truth)
  cells$decision <- factor(cells$decision, rev(unique(cells$decision)))
  n <- nlevels(cells$truth)
  columns <- n * ceiling(sqrt(nlevels(cells$.member)))
  digits <- max(nchar(format_count(unique(cells$value))))
  crowded <- columns * max(nchar(levels(cells$truth))) > 45
  # With very many classes, only some are named.
  some <- function(x) x[seq(1, length(x), by = ceiling(length(x) / most_named))]
  ggplot2::ggplot(cells, ggplot2::aes(.data$truth, .data$decision)) +
    (if (n > most_named) ggplot2::geom_raster else ggplot2::geom_tile)(
      ggplot2::aes(fill = .data$value)
    ) +
    (if (columns * digits <= 80) {
      ggplot2::geom_text(
        ggplot2::aes(label = format_count(.data$value)),
        cells[n <= 10 | cells$value != 0, ],
        size = min(3.5, 150 / (columns * digits))
      )
    }) +
    # A square root lets the rare mistakes show beside the diagonal.
    ggplot2::scale_fill_gradientn(
      colours = grDevices::colorRampPalette(c("white", okabe_ito[["sky"]]))(9),
      values = (0:8 / 8)^2
    ) +
    ggplot2::scale_x_discrete(
      breaks = some,
      labels = class_axis_labels,
      guide = ggplot2::guide_axis(angle = if (crowded) 90)
    ) +
    ggplot2::scale_y_discrete(breaks = some, labels = class_axis_labels) +
    facet_by(cells, ".member") +
    ggplot2::labs(x = "Truth", y = word("Answer"), fill = name)
}

# With the reader's word for no answer. The axes translate the classes.
named_cells <- function(values, rule) {
  rownames(values)[[nrow(values)]] <- zone_labels(rule)[[nrow(values)]]
  cell_table(values, "value")
}

#' @export
autoplot.isoroc_multiclass_rule <- function(object, ...) {
  check_no_dots(...)
  plot_cells(object, function(x) named_cells(x$costs, x), "Cost")
}

#' @export
autoplot.isoroc_multiclass_assessment <- function(object, ...) {
  check_no_dots(...)
  members <- members_of(object)
  targets <- max(vapply(members, function(x) sum(!is.na(x$metrics$target)), 0))
  if (targets > most_named) {
    plot_class_verdicts(object)
  } else if (targets > 0 || has_positive_class(members[[1]]$rule)) {
    autoplot.isoroc_assessment(object)
  } else {
    plot_assessed_cells(object)
  }
}

plot_assessed_cells <- function(assessed) {
  counts_of <- function(x) named_cells(cell_counts(x), x$rule)
  plot_cells(assessed, counts_of, size_heading(first_member(assessed)))
}

# A point for each class that has a target, and was given.
plot_class_verdicts <- function(assessed) {
  classes <- plot_data(assessed, function(x) {
    rows <- x$metrics[is_class_row(x), c("estimate", "target", "verdict")]
    given <- sum_by(x$cells$cases, x$cells$zone, nrow(rows) + 1L)
    new_table(rows, .given = utils::head(given, -1))
  })
  shown <- classes[!is.na(classes$target + classes$estimate), ]
  ggplot2::ggplot(shown, ggplot2::aes(.data$.given, .data$estimate)) +
    dashed_lines(first_rows(shown, "target"), "y", "target") +
    verdict_layers(ggplot2::geom_point, shown, alpha = 0.7) +
    ggplot2::scale_x_log10(labels = format_count) +
    ggplot2::scale_y_continuous(labels = format_preset) +
    facet_by(classes, ".member") +
    ggplot2::labs(x = say("{Cases} given the class"), y = word("Precision")) +
    plot_caption("Each point is a class. Dashed lines are the targets.")
}
