#' @rdname assess
#' @export
autoplot.isoroc_assessment <- function(object, ...) {
  check_no_dots(...)
  rows <- plot_data(object, headline_metrics)
  # A panel for each metric lets each have its own axis, but only a few fit.
  by_metric <- length(unique(rows$label)) <= 6
  rows$.facet <- in_order(if (by_metric) rows$label else rows$.member)
  rows$.row <- in_order(if (by_metric) rows$.member else rows$label)
  rows$.row <- factor(rows$.row, rev(levels(rows$.row)))
  defined <- !is.na(rows$estimate)
  targets <- rows[!is.na(rows$target) & (defined | !is_set(object)), ]
  # A panel without any estimate runs from 0 to 1.
  frame <- vctrs::vec_rep_each(rows, 2)
  empty <- !frame$.facet %in% rows$.facet[defined]
  frame$estimate[empty] <- c(0, 1)
  beside <- is_set(object)
  interval <- paste(format_preset(first_member(object)$level), "interval")
  ggplot2::ggplot(rows, ggplot2::aes(.data$estimate, .data$.row)) +
    ggplot2::geom_blank(data = frame) +
    ggplot2::geom_errorbar(
      ggplot2::aes(x = .data$target, xmin = .data$target, xmax = .data$target),
      targets,
      orientation = "y",
      width = 1,
      linewidth = 0.4
    ) +
    verdict_layers(
      ggplot2::geom_pointrange,
      rows[defined, ],
      mapping = ggplot2::aes(xmin = .data$lower, xmax = .data$upper),
      orientation = "y",
      size = if (nlevels(rows$.row) > 15) 0.25 else 0.5,
      show.legend = if (nrow(targets) > 0) NA else FALSE
    ) +
    undefined_layer(rows) +
    facet_by(
      rows,
      ".facet",
      wrap_strips(if (beside) 14 else 56, lines = 4),
      ncol = if (beside) 3 - (nlevels(rows$.facet) == 4) else 1,
      scales = if (by_metric) "free_x" else "fixed"
    ) +
    panel_axis(
      c(frame$estimate, rows$lower, rows$upper, targets$target),
      c(frame$.facet, rows$.facet, rows$.facet, targets$.facet),
      axis_labels(rows$metric),
      beside
    ) +
    row_axis() +
    ggplot2::labs(x = paste("Delivered, with its", interval), y = NULL) +
    plot_caption(
      if (nrow(targets) > 0) "Vertical lines are the targets.",
      if ("inconclusive" %in% rows$verdict) {
        "Inconclusive: the interval includes the target."
      }
    )
}

#' @rdname assess
#' @export
autoplot.isoroc_by_group <- function(object, overall = FALSE, ...) {
  check_flag(overall, "overall")
  autoplot.isoroc_set(if (overall) with_overall_named(object) else object, ...)
}
