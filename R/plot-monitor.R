#' @rdname monitor
#' @export
autoplot.isoroc_monitor <- function(object, ...) {
  check_no_dots(...)
  rows <- plot_data(object, monitor_points)
  is_blank <- !rows$label %in% rows$label[!is.na(rows$estimate) | rows$alarm]
  blank <- enumerate(unique(rows$label[is_blank]), max = 3)
  rows <- rows[!is_blank, ]
  rows <- rows[order(rows$kind == "share"), ]
  rows$.facet <- in_order(rows$label)
  rows$.series <- rows$.member
  times <- sort(unique(rows$time), method = "radix")
  if (is.factor(times) || is.character(times)) {
    rows$time <- factor(rows$time, times)
  }
  defined <- rows[is.finite(rows$estimate), ]
  joined <- vctrs::vec_duplicate_detect(defined[c(".member", ".facet")])
  size <- if (length(times) > 60) 0.3 else 1
  raised <- first_rows(rows[rows$alarm, ], ".facet")
  goals <- first_rows(rows[rows$kind == "target" | !is_set(object), ], ".facet")
  dashed <- c(target = "the targets", share = "the reference shares")
  dashed <- dashed[unique(goals$kind)]
  columns <- ceiling(nlevels(rows$.facet) / 6)
  ggplot2::ggplot(rows, ggplot2::aes(.data$time, .data$estimate)) +
    ggplot2::geom_blank(ggplot2::aes(y = .data$goal)) +
    dashed_lines(goals, "y", "goal", colour = "grey35") +
    alarm_lines(raised) +
    series_layer(
      ggplot2::geom_linerange,
      defined[!is.na(defined$lower), ],
      ggplot2::aes(ymin = .data$lower, ymax = .data$upper),
      alpha = 0.3,
      show.legend = FALSE
    ) +
    series_layer(ggplot2::geom_line, defined[joined, ]) +
    series_layer(ggplot2::geom_point, defined, size = size) +
    series_scale(rows) +
    ggplot2::facet_wrap(
      ".facet",
      ncol = columns,
      scales = "free_y",
      labeller = wrap_strips(max(60 %/% columns, 16), lines = 1)
    ) +
    ggplot2::scale_y_continuous(
      labels = axis_labels(rows$metric),
      breaks = inner_breaks
    ) +
    (if (rlang::is_bare_numeric(times) && all(times == round(times))) {
      ggplot2::scale_x_continuous(breaks = function(ends) {
        unique(round(pretty(ends)))
      })
    }) +
    ggplot2::guides(x = sparse_axis(), y = sparse_axis()) +
    ggplot2::labs(x = "Period", y = "Estimate in each period") +
    plot_caption(
      "Bars: 95% intervals for each period alone.",
      sprintf("Dashed: %s.", enumerate(dashed))[length(dashed) > 0],
      if (nrow(raised) > 0) "Upright: an alarm, or a share shown to move.",
      if (any(is_blank)) sprintf("No estimate yet: %s.", blank)
    )
}

# In a set each has its member's colour.
alarm_lines <- function(raised) {
  place <- ggplot2::aes(xintercept = .data$time)
  own <- if (!has_series(raised)) {
    hues <- ifelse(raised$kind == "target", "vermilion", "sky")
    list(colour = unname(okabe_ito[hues]))
  }
  style <- c(own, linewidth = 0.9, show.legend = list(FALSE))
  rlang::exec(series_layer, ggplot2::geom_vline, raised, place, !!!style)
}

monitor_points <- function(monitor) {
  history <- tidy(monitor)
  shown <- watched_rows(monitor, most = 6)
  history$label <- shown$label[match(history$metric, shown$metric)]
  history[setdiff(c("lower", "upper"), names(history))] <- NA_real_
  is_target <- history$kind == "target"
  history$goal <- ifelse(is_target, history$target, history$reference)
  history[!is.na(history$label), ]
}
