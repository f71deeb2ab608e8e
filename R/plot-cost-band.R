#' @rdname autoplot.isoroc_cost_curve
#' @export
autoplot.isoroc_cost_band <- function(
  object,
  axes = "cost",
  prevalence = NULL,
  ...
) {
  check_no_dots(...)
  first <- first_member(object)
  rows <- plot_data(object, tidy)
  if (is_difference(first)) {
    rows$.panel <- rows$.member
    rows$.series <- factor("")
  }
  limits <- ggplot2::aes(.data$pc, ymin = .data$lower, ymax = .data$upper)
  cost_canvas(rows, axes, prevalence) +
    (if (is_difference(first)) {
      difference_layers(object, axes)
    } else {
      trivial_layers(max(rows$upper))
    }) +
    (if (nrow(first$table) > 1) {
      list(
        ggplot2::geom_ribbon(
          utils::modifyList(limits, ggplot2::aes(fill = .data$.series)),
          alpha = 0.2
        ),
        series_path("estimate")
      )
    } else {
      ggplot2::geom_pointrange(utils::modifyList(
        limits,
        ggplot2::aes(y = .data$estimate, colour = .data$.series)
      ))
    }) +
    series_scales(rows$.series, fill = TRUE) +
    facet_by(rows, ".panel") +
    ggplot2::labs(
      caption = paste0(
        band_name(first),
        ".",
        if ("model" %in% first$subjects) " The estimate is in-sample."
      )
    )
}

difference_layers <- function(bands, axes) {
  names <- names(first_member(bands)$subjects)
  ranges <- plot_data(bands, significant_ranges)
  ranges$.panel <- ranges$.member
  mark <- function(i) {
    own <- ranges[ranges$better == names[[i]], ]
    edge <- c(Inf, -Inf)[[i]]
    list(
      ggplot2::geom_segment(
        # A segment of no length would not be drawn.
        ggplot2::aes(
          .data$pc_from,
          edge,
          xend = .data$pc_to + 1e-4,
          yend = edge
        ),
        own,
        colour = side_colours[[i]],
        linewidth = 4,
        lineend = "square"
      ),
      ggplot2::annotate(
        "text",
        x = 0.5,
        y = edge,
        vjust = c(2, -1.2)[[i]],
        size = 3.2,
        colour = side_colours[[i]],
        label = paste(c("Above 0:", "Below 0:")[[i]], names[[i]], "costs less")
      )
    )
  }
  list(
    ggplot2::geom_hline(yintercept = 0, colour = "grey45", linewidth = 0.4),
    mark(1),
    mark(2),
    ggplot2::scale_y_continuous(expand = ggplot2::expansion(mult = 0.15)),
    ggplot2::labs(
      y = paste0(cost_axes[[axes]][["y"]], ", difference"),
      subtitle = sprintf(
        "%s minus %s; bars mark significance",
        names[[2]],
        names[[1]]
      )
    )
  )
}
