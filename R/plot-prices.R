# For a rule without design data: why its thresholds are where they are.
plot_prices <- function(rule) {
  prices <- prices_of(rule$goal, rule$conditions)
  labels <- decision_labels(rule$about)
  lines <- new_table(
    answer = rep(labels, each = 2),
    probability = rep(1:0, 3) + 0,
    cost = unlist(prices)
  )
  thresholds <- thresholds_of(chow_zones(
    rule$goal,
    rule$conditions,
    "probability"
  ))
  ggplot2::ggplot(
    lines,
    ggplot2::aes(.data$probability, .data$cost, colour = .data$answer)
  ) +
    ggplot2::geom_vline(
      xintercept = thresholds,
      linetype = "42",
      linewidth = 0.4
    ) +
    ggplot2::geom_path(linewidth = 0.8) +
    ggplot2::scale_colour_manual(
      "Answer",
      values = answer_colours(),
      limits = labels
    ) +
    ggplot2::labs(
      x = paste("Probability of", labels[[1]]),
      y = "Expected cost",
      caption = "The rule takes the lowest line."
    ) +
    plot_theme()
}

plot_cells <- function(cells, name) {
  cells$decision <- factor(cells$decision, rev(unique(cells$decision)))
  ggplot2::ggplot(cells, ggplot2::aes(in_order(.data$truth), .data$decision)) +
    ggplot2::geom_tile(ggplot2::aes(fill = .data$value), colour = "white") +
    ggplot2::geom_text(ggplot2::aes(label = format_count(.data$value))) +
    ggplot2::scale_fill_gradient(
      name,
      low = "grey97",
      high = okabe_ito[["sky"]]
    ) +
    ggplot2::labs(x = "Truth", y = "Answer") +
    facet_by(cells, ".member") +
    plot_theme()
}

#' @export
autoplot.isoroc_multiclass_rule <- function(object, ...) {
  check_no_dots(...)
  plot_cells(
    plot_data(object, function(x) cell_table(x$costs, "value")),
    "Cost"
  )
}
