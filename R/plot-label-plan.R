#' @rdname label_plan
#' @export
autoplot.isoroc_label_plan <- function(object, ...) {
  check_no_dots(...)
  plan <- upgrade(object)
  titles <- paste0(
    capitalise(vapply(plan$targets, describe_target, "")),
    for_zones(plan$targets, plan$about)
  )
  titles <- rev(tapply(titles, target_sides(plan$targets), toString))
  with_facet <- function(rows) {
    rows$.facet <- factor(rows$side, names(titles), titles)
    rows
  }
  history <- with_facet(plan$history)
  summary <- glance(plan)
  outlook <- with_facet(tidy(plan))
  outlook <- outlook[!is.na(outlook$best) & !duplicated(outlook$side), ]
  forecast <- outlook[rep(!summary$done, nrow(outlook)), ]
  forecast$labels <- rep(summary$labels, nrow(forecast))
  colour <- side_colours[["pos"]]
  ggplot2::ggplot(history, ggplot2::aes(.data$labels, .data$answered)) +
    dashed_lines(outlook, "y", "best", colour = "grey35") +
    ggplot2::geom_segment(
      ggplot2::aes(xend = summary$budget, yend = .data$likely),
      forecast,
      linetype = "dotted",
      colour = colour
    ) +
    (if (summary$rounds > 0) ggplot2::geom_step(colour = colour)) +
    ggplot2::geom_point(colour = colour) +
    ggplot2::expand_limits(x = summary$budget, y = c(0, 5)) +
    ggplot2::scale_y_continuous(labels = format_count) +
    ggplot2::facet_wrap(
      ".facet",
      ncol = 1,
      scales = "free_y",
      labeller = wrap_strips(60, lines = 1)
    ) +
    ggplot2::labs(x = "Labels", y = say("Certified {cases} of the pool")) +
    plot_caption(
      if (nrow(forecast) > 0) "Dotted: likely by the end of the budget.",
      if (nrow(outlook) > 0) "Dashed: about the most that labels can give.",
      if (summary$holds_for == "pool") "Certified for the pool only."
    )
}
