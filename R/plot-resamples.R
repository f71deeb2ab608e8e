# A dot for each fold or resample, in a panel for each figure.

#' @rdname cross_validate
#' @export
autoplot.isoroc_cross_validation <- function(object, ...) {
  check_no_dots(...)
  values_of <- function(x) {
    folds <- tidy(x)
    about <- x$rule$about
    zones <- bare_label(zone_names(about)[sides])
    values <- c(
      lapply(sides, function(side) orient(x$thresholds[side, ], about)),
      list(1 - folds$abstention, folds$ppv, folds$npv, folds$accuracy)
    )
    names(values) <- c(
      threshold_panels(x, object),
      say("Share {answered}"),
      paste("Predictive value:", zones),
      capitalise(accuracy_name(x$rule))
    )
    values
  }
  boxes <- ggplot2::geom_boxplot(
    outlier.shape = NA,
    colour = "grey45",
    width = 0.5,
    orientation = "y"
  )
  plot_resamples(object, values_of, boxes, alpha = 0.6, size = 1.2) +
    plot_caption("A dot for each held-out fold.")
}

#' @rdname bootstrap_rule
#' @export
autoplot.isoroc_bootstrap <- function(object, ...) {
  check_no_dots(...)
  single <- all(vapply(members_of(object), has_one_threshold, NA))
  drawn <- function(x) {
    rows <- new_table(x$terms, term_measures(x)[c("label", "share")])
    rows$label[rows$share] <- paste(rows$label[rows$share], "(%)")
    rows$scale <- ifelse(rows$share, 100, 1)
    if (takes_rows(x)) {
      return(rows)
    }
    rows$label[1:2] <- threshold_panels(x, object, single)
    rows[if (single) 1 else 1:3, ]
  }
  plot <- plot_resamples(object, alpha = 0.15, size = 0.8, function(x) {
    rows <- drawn(x)
    values <- Map(`*`, tidy(x, "replicates")[rows$term], rows$scale)
    rlang::set_names(values, rows$label)
  })
  limits <- plot_data(object, function(x) {
    rows <- drawn(x)
    values <- rows[c("estimate", "lower", "upper")] * rows$scale
    new_table(.facet = factor(rows$label, levels(plot$data$.facet)), values)
  })
  interval <- interval_heading(first_member(object)$level)
  plot +
    ggplot2::geom_pointrange(
      ggplot2::aes(.data$estimate, xmin = .data$lower, xmax = .data$upper),
      limits[!is.na(limits$estimate) & !is.na(limits$lower), ],
      linewidth = 0.9,
      shape = 21,
      fill = "white",
      orientation = "y"
    ) +
    plot_caption(
      "A dot for each resample.",
      sprintf("Black: the estimate, with its %s.", interval)
    )
}

# Each score has a scale of its own, and so its own panels for thresholds.
threshold_panels <- function(member, set, single = FALSE) {
  score_of <- function(x) score_name(x$rule$about)
  several <- length(unique(lapply(members_of(set), score_of))) > 1
  about <- member$rule$about
  paste0(
    if (is.null(about$levels)) "Threshold" else "Level number",
    if (several) paste(" of", score_of(member)),
    if (!single) paste0(": ", bare_label(zone_names(about)[sides]))
  )
}

# values_of(member) is a list of vectors, named by their panels. The panels
# that all members share come last. The dots style the points, and `behind` is a
# layer under them.
plot_resamples <- function(x, values_of, behind = NULL, ...) {
  points <- plot_data(x, function(member) {
    values <- values_of(member)
    new_table(
      .facet = rep(names(values), lengths(values)),
      .value = unlist(values, use.names = FALSE)
    )
  })
  panels <- rev(unique(rev(points$.facet)))
  points$.facet <- factor(points$.facet, panels)
  points <- points[is.finite(points$.value), ]
  ggplot2::ggplot(points, ggplot2::aes(.data$.value, .data$.member)) +
    behind +
    series_layer(
      ggplot2::geom_point,
      points,
      position = ggplot2::position_jitter(0, 0.2, seed = 1),
      show.legend = FALSE,
      ...
    ) +
    series_scale(points) +
    ggplot2::facet_wrap(
      ".facet",
      ncol = max(3, ggplot2::wrap_dims(nlevels(points$.facet))[[2]]),
      scales = "free_x",
      labeller = wrap_strips(18, lines = 3)
    ) +
    panel_axis(points$.value, points$.facet, format_tick) +
    row_axis(limits = rev) +
    ggplot2::labs(x = NULL, y = NULL)
}
