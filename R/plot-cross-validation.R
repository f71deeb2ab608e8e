#' @rdname cross_validate
#' @export
autoplot.isoroc_cross_validation <- function(object, ...) {
  check_no_dots(...)
  points <- plot_data(object, function(x) {
    folds <- tidy(x)
    labels <- labels_of(x$rule$about)
    values <- c(
      lapply(sides, function(side) orient(x$thresholds[side, ], x$rule$about)),
      list(
        1 - folds$abstention,
        folds$ppv,
        folds$npv,
        folds$accuracy
      )
    )
    panels <- c(
      paste(
        if (is.null(x$rule$about$levels)) "Threshold:" else "Number of level:",
        labels
      ),
      "Share answered",
      paste("Predictive value:", labels),
      if (is_cost_weighted("accuracy", x$rule$conditions)) {
        "Cost-weighted accuracy"
      } else {
        "Accuracy"
      }
    )
    new_table(
      panel = in_order(rep(panels, lengths(values))),
      value = unlist(values)
    )
  })
  ggplot2::ggplot(
    points[is.finite(points$value), ],
    ggplot2::aes(.data$.member, .data$value)
  ) +
    ggplot2::geom_boxplot(outlier.shape = NA, colour = "grey45", width = 0.5) +
    ggplot2::geom_point(
      position = ggplot2::position_jitter(0.15, 0, seed = 1),
      colour = okabe_ito[["blue"]],
      alpha = 0.5,
      size = 1.2
    ) +
    ggplot2::facet_wrap(
      "panel",
      scales = "free_y",
      labeller = ggplot2::label_wrap_gen(20)
    ) +
    ggplot2::labs(
      x = NULL,
      y = NULL,
      caption = "One point for each held-out fold."
    ) +
    plot_theme()
}
