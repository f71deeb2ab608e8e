#' @rdname monitor
#' @export
autoplot.isoroc_monitor <- function(object, ...) {
  check_no_dots(...)
  rows <- plot_data(object, monitor_points)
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
  columns <- ceiling(nlevels(rows$.facet) / 6)
  ggplot2::ggplot(rows, ggplot2::aes(.data$time, .data$estimate)) +
    ggplot2::geom_blank(ggplot2::aes(y = .data$goal)) +
    dashed_lines(goals, "y", "goal", colour = "grey35") +
    series_layer(
      ggplot2::geom_vline,
      raised,
      ggplot2::aes(xintercept = .data$time),
      linewidth = 0.8,
      alpha = 0.5,
      show.legend = FALSE
    ) +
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
      sprintf(
        "Bars: 95%% intervals for each period alone. Dashed: the targets%s.",
        if (is_set(object)) "" else " and the reference shares"
      ),
      if (nrow(raised) > 0) {
        "Full height: an alarm, or a share shown to have moved."
      }
    )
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
