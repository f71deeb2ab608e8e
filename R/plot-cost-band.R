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
  if (missing(axes) && is_benefit(first)) {
    axes <- "net_benefit"
  }
  check_axes(axes, prevalence)
  benefit <- axes == "net_benefit"
  x <- if (benefit) "threshold" else "pc"
  rows <- if (benefit) {
    decision_data(object, function(band) {
      own <- prevalence_of_band(band, prevalence)
      new_table(benefit_table(band, own), .prevalence = own)
    })
  } else {
    plot_data(object, function(band) band$table)
  }
  if (nrow(rows) == 0) {
    abort_isoroc(
      "At PC(+) = 0, the band's only point, there is no net benefit."
    )
  }
  if (is_difference(first)) {
    rows <- in_own_panels(rows, object)
    rows$.series <- factor("")
  }
  # Thresholds near 100% have limits far below anything of interest.
  shown <- if (!benefit) {
    c(0, 1)
  } else if (is_benefit(first)) {
    range(rows$threshold)
  } else {
    c(0, risk_of_pc(0.1, max(rows$.prevalence)))
  }
  cost_canvas(rows, axes, prevalence) +
    (if (is_difference(first)) {
      difference_layers(object, rows, x, axes, shown)
    } else if (benefit) {
      treatment_layers(rows, shown)
    } else {
      trivial_layers(max(rows$upper))
    }) +
    band_layers(rows, x) +
    band_caption(members_of(object), benefit, prevalence)
}

band_caption <- function(bands, benefit, prevalence) {
  first <- bands[[1]]
  count <- comparisons_of(first)
  plot_caption(
    paste0(
      band_name(first),
      if (count > 1) sprintf(" for %d comparisons together", count),
      "."
    ),
    if (is_difference(first)) {
      "Bars: where the difference is significant."
    } else if (!benefit) {
      trivial_note
    },
    if (benefit) prevalence_note(bands, prevalence),
    if ("model" %in% unlist(lapply(bands, `[[`, "subjects"))) {
      "The estimate is in-sample."
    }
  )
}

band_layers <- function(rows, x) {
  limits <- ggplot2::aes(.data[[x]], ymin = .data$lower, ymax = .data$upper)
  if (anyDuplicated(rows$.member) > 0) {
    return(list(series_ribbon(rows, limits), series_path(rows, x, "estimate")))
  }
  limits$y <- ggplot2::aes(y = .data$estimate)$y
  series_layer(ggplot2::geom_pointrange, rows, limits)
}

# Each difference has a panel, named after its group and, in a family, its pair.
in_own_panels <- function(data, bands) {
  key <- key_of(bands)
  labels <- reader_labels(key[groups_of(bands)])
  if (comparisons_of(first_member(bands)) > 1) {
    pairs <- vapply(members_of(bands), band_subject, "")
    labels <- ifelse(nzchar(labels), paste0(pairs, ", ", labels), pairs)
  }
  data$.panel <- in_order(labels)[match(data$.member, reader_labels(key))]
  data
}

# The line of no difference, and on each side of it, which model is better there
# and where that is significant. A model has the colour of its curve.
difference_layers <- function(bands, rows, x, axes, shown) {
  edges <- if (axes == "net_benefit") c(-Inf, Inf) else c(Inf, -Inf)
  sides <- plot_data(bands, function(band) {
    new_table(.model = band_models(band), .x = mean(shown), .y = edges)
  })
  sides <- in_own_panels(sides, bands)
  sides$.series <- in_order(sides$.model)
  width <- max(panel_width(nlevels(sides$.panel)) - 2, 10)
  sides$.label <- paste("Favours", shorten(sides$.model, width))
  sides$.vjust <- ifelse(sides$.y > 0, 2, -1.2)
  bars <- significance_bars(sides, rows, x, diff(shown) / 100)
  inside <- rows[rows[[x]] >= shown[[1]] & rows[[x]] <= shown[[2]], ]
  reach <- range(0, inside$lower, inside$upper)
  room <- 0.15 * ggplot2::wrap_dims(nlevels(sides$.panel))[[1]]
  first <- first_member(bands)
  ends <- c("x", "y", "xend", "yend")
  layer <- function(geom, data, aesthetics, ...) {
    series_layer(geom, data, column_aes(aesthetics), show.legend = FALSE, ...)
  }
  list(
    ggplot2::geom_hline(yintercept = 0, colour = "grey45", linewidth = 0.4),
    layer(ggplot2::geom_segment, bars, ends, linewidth = 4),
    layer(ggplot2::geom_text, sides, c("x", "y", "label", "vjust"), size = 3),
    series_scale(sides),
    ggplot2::coord_cartesian(shown, reach + c(-1, 1) * room * diff(reach)),
    ggplot2::labs(
      y = paste("Difference in", sub("_", " ", axes)),
      subtitle = if (comparisons_of(first) == 1) {
        wrap_labels(band_subject(first), 56)
      }
    )
  )
}

# The `sides`, each with a row for every run of its band that lies beyond 0.
significance_bars <- function(sides, rows, x, shortest) {
  beyond <- beyond_zero(rows)
  runs <- runs_of(paste(as.integer(rows$.member), beyond))
  runs <- runs[beyond[runs$first] != 0, ]
  own <- paste(rows$.member, beyond)[runs$first]
  bars <- sides[match(own, paste(sides$.member, sign(sides$.y))), ]
  # A run of one point must be seen too.
  margin <- (runs$first == runs$last) * max(shortest, 1e-4) / 2
  bars$.x <- rows[[x]][runs$first] - margin
  bars$.xend <- rows[[x]][runs$last] + margin
  bars$.yend <- bars$.y
  bars
}
