#' @rdname compare_rules
#' @export
autoplot.isoroc_comparison <- function(object, ...) {
  check_no_dots(...)
  rows <- plot_data(object, shown_differences)
  # Money shares the axis as a percentage of the first rule's.
  is_money <- rows$metric == "cost"
  figures <- c("estimate", "lower", "upper")
  rows[is_money, figures] <- rows[is_money, figures] /
    abs(rows$estimate_first[is_money])
  rows$label[is_money] <- "cost, in % of the first rule's"
  rows$.row <- factor(rows$label, rev(unique(rows$label)))
  rows$.pair <- in_order(rows$pair)
  defined <- rows[!is.na(rows$estimate), ]
  open <- is.na(defined$lower) | is.na(defined$upper)
  defined[open, c("lower", "upper")] <- defined$estimate[open]
  interval <- interval_heading(first_member(object)$level)
  ggplot2::ggplot(rows, ggplot2::aes(.data$estimate, .data$.row)) +
    ggplot2::geom_blank(ggplot2::aes(x = 0)) +
    ggplot2::geom_vline(xintercept = 0, colour = "grey45", linewidth = 0.4) +
    series_layer(
      ggplot2::geom_pointrange,
      defined,
      ggplot2::aes(xmin = .data$lower, xmax = .data$upper),
      orientation = "y",
      position = ggplot2::position_dodge(0.6)
    ) +
    undefined_layer(rows) +
    series_scale(rows) +
    facet_by(rows, ".pair") +
    ggplot2::scale_x_continuous(labels = function(x) format_number(100 * x)) +
    ggplot2::labs(
      x = paste("Difference in percentage points, with its", interval),
      y = NULL
    ) +
    plot_caption(if (any(open)) "A point without a line may have no interval.")
}
