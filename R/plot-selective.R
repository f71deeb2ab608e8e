# Plots of selective rules and of risk-coverage curves.

#' @rdname tidy.isoroc_selective_rule
#' @export
autoplot.isoroc_selective_rule <- function(object, ...) {
  check_no_dots(...)
  sizes <- lengths(lapply(members_of(object), answer_labels))
  plot <- if (max(sizes) > most_named) plot_class_points else plot_class_bars
  asked <- unique(vapply(members_of(object), describe_asked, ""))
  plot(plot_data(object, tidy), size_heading(first_member(object))) +
    plot_caption(
      say("On the {design data}."),
      if (length(asked) == 1) sprintf("The target is %s.", asked)
    )
}

# `classes` has the rules' tidy() rows, and `unit` says what they count.
plot_class_bars <- function(classes, unit) {
  fates <- c("Right", "Wrong", word("Abstains"))
  bars <- vctrs::vec_rep(classes, 3)
  bars$.fate <- rep(in_order(fates), each = nrow(classes))
  wrong <- classes$n_answered - classes$n_right
  silent <- classes$n_predicted - classes$n_answered
  bars$.length <- c(classes$n_right, wrong, silent)
  notes <- classes[!classes$status %in% c("answered", "always right"), ]
  colours <- c(okabe_ito[c("blue", "vermilion")], "grey80")
  fate_bars(bars, "class", colours, NULL, class_axis_labels, width = 0.8) +
    ggplot2::geom_text(
      ggplot2::aes(0, label = paste0(" ", .data$status)),
      notes,
      hjust = 0,
      size = 2.8
    ) +
    ggplot2::labs(x = unit, y = "Predicted class")
}

plot_class_points <- function(classes, unit) {
  colours <- c(
    answered = okabe_ito[["blue"]],
    `always right` = okabe_ito[["green"]],
    `not certified` = okabe_ito[["orange"]],
    `out of reach` = okabe_ito[["vermilion"]],
    `too rare` = okabe_ito[["purple"]],
    `no target` = okabe_ito[["grey"]]
  )
  ggplot2::ggplot(
    classes[classes$n_predicted > 0, ],
    ggplot2::aes(.data$n_predicted, 1 - .data$abstention)
  ) +
    ggplot2::geom_point(ggplot2::aes(colour = .data$status), alpha = 0.6) +
    named_scale("colour", colours, "Class") +
    ggplot2::scale_x_log10(labels = format_count) +
    ggplot2::scale_y_continuous(labels = format_preset, limits = c(0, 1)) +
    facet_by(classes, ".member") +
    ggplot2::labs(
      x = paste(unit, "predicted as the class"),
      y = say("Share {answered}")
    )
}

#' @rdname risk_coverage
#' @export
autoplot.isoroc_risk_coverage <- function(object, ...) {
  check_no_dots(...)
  lines <- plot_data(object, function(curve) thin_coverage(tidy(curve)))
  shapes <- c(`Certified rule` = 16, Rule = 1)
  marks <- plot_data(object, function(curve) {
    summary <- glance(curve)
    new_table(
      coverage = summary$rule_coverage,
      risk = summary$rule_risk,
      .kind = names(shapes)[1 + is.na(summary$confidence)],
      .allowed = 1 - (curve$rule$accuracy %||% NA_real_)
    )
  })
  targets <- marks[!is.na(marks$.allowed), ]
  marks <- marks[!is.na(marks$risk), ]
  # One error among the first few cases would flatten the rest of the curve.
  settled <- lines$risk[lines$coverage >= 0.02]
  highest <- max(settled, marks$risk, targets$.allowed, 0.01)
  # A constant score has a curve of one point.
  ends <- lines[!duplicated(lines$.member, fromLast = TRUE), ]
  ggplot2::ggplot(lines, ggplot2::aes(.data$coverage, .data$risk)) +
    dashed_lines(targets, "y", ".allowed") +
    series_layer(ggplot2::geom_path, lines, linewidth = 0.7) +
    series_layer(ggplot2::geom_point, ends, size = 0.8) +
    series_layer(
      ggplot2::geom_point,
      marks,
      ggplot2::aes(shape = .data$.kind),
      size = 3,
      stroke = 1
    ) +
    named_scale("shape", shapes) +
    series_scale(lines) +
    panels_by(lines, ".panel", format_preset, format_preset) +
    ggplot2::coord_cartesian(c(0, 1), c(0, highest)) +
    ggplot2::labs(
      x = say("Coverage: share of the {cases} {answered}"),
      y = "Risk: share of those that are wrong"
    ) +
    plot_caption(
      if (nrow(targets) > 0) "The dashed line is the most risk that is allowed."
    )
}

# The first and last point in each thousandth of the coverage.
thin_coverage <- function(curve) {
  stretch <- floor(1000 * curve$coverage)
  kept <- !duplicated(stretch) | !duplicated(stretch, fromLast = TRUE)
  curve[kept, c("coverage", "risk")]
}
