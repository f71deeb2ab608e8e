#' @rdname assess
#' @export
autoplot.isoroc_assessment <- function(object, ...) {
  check_no_dots(...)
  rows <- plot_data(object, headline_metrics)
  rows$label <- in_order(rows$label)
  rows$.member <- factor(rows$.member, rev(levels(rows$.member)))
  rows$verdict <- c("Missed", "Met")[rows$met + 1]
  rows$verdict[is.na(rows$verdict)] <- "No target"
  targets <- vctrs::vec_unique(rows[!is.na(rows$target), c("label", "target")])
  verdicts <- c("Met", "Missed", "No target")
  is_defined <- !is.na(rows$estimate)
  # A panel without any estimate runs from 0 to 1.
  frame <- vctrs::vec_rep_each(rows, 2)
  frame$estimate <- ifelse(
    frame$label %in% rows$label[is_defined],
    frame$estimate,
    c(0, 1)
  )
  ggplot2::ggplot(rows, ggplot2::aes(.data$estimate, .data$.member)) +
    ggplot2::geom_blank(data = frame) +
    ggplot2::geom_vline(
      ggplot2::aes(xintercept = .data$target),
      targets,
      linetype = "42",
      linewidth = 0.4
    ) +
    ggplot2::geom_pointrange(
      ggplot2::aes(
        xmin = .data$lower,
        xmax = .data$upper,
        colour = .data$verdict,
        shape = .data$verdict
      ),
      rows[is_defined, ],
      orientation = "y"
    ) +
    ggplot2::geom_text(
      ggplot2::aes(x = -Inf, label = "not defined"),
      rows[!is_defined, ],
      hjust = -0.1,
      size = 3,
      colour = "grey35"
    ) +
    ggplot2::facet_wrap(
      "label",
      ncol = if (is_set(object)) 3 else 1,
      scales = "free_x",
      labeller = ggplot2::label_wrap_gen(if (is_set(object)) 18 else 60)
    ) +
    ggplot2::scale_x_continuous(
      n.breaks = if (is_set(object)) 3,
      labels = axis_labels(rows$metric),
      guide = ggplot2::guide_axis(check.overlap = TRUE)
    ) +
    named_scale(
      "colour",
      rlang::set_names(c(okabe_ito[c("blue", "vermilion")], "grey30"), verdicts)
    ) +
    named_scale("shape", rlang::set_names(c(16, 17, 15), verdicts)) +
    ggplot2::labs(
      x = sprintf(
        "Delivered, with its %s interval",
        format_preset(first_member(object)$level)
      ),
      y = NULL,
      caption = if (nrow(targets) > 0) "Dashed lines are the targets."
    ) +
    plot_theme() +
    ggplot2::theme(axis.ticks.y = ggplot2::element_blank())
}
