#' Plot cost curves and bands
#'
#' A cost curve is drawn with the trivial classifiers as dotted diagonals; an
#' average, with the curves behind it. A decision curve is drawn with "treat
#' all" and "treat none". A difference is drawn around zero, with a bar on the
#' band's side where one classifier is significantly better. `plot()` draws the
#' same at once, and [isoroc_plots] says how to restyle a plot.
#'
#' @param object A cost curve, a band, or a [set][isoroc_set] of either.
#' @param axes `"cost"` for PC(+) and normalised expected cost; `"error"` to
#'   label these as prevalence and error rate, which they are for equal costs;
#'   or `"net_benefit"` for a decision curve: see [net_benefit()]. That is the
#'   default for a band that was given `risk`.
#' @param lines Whether to draw the cost line of every threshold, or of some 200
#'   if there are more.
#' @param prevalence For `autoplot()`, the prevalence of a decision curve, or
#'   one at which a second axis reads PC(+) as the ratio `cost_fn / cost_fp`.
#'   For `geom_conditions()`, with `cost_fp` and `cost_fn`, the conditions to
#'   mark on an axis of PC(+). Several values of any of them mark the whole
#'   range.
#' @param ... For `geom_conditions()`, fixed aesthetics: `colour`, `linetype`,
#'   `linewidth` or `alpha`. Otherwise it must be empty.
#' @inheritParams probability_cost
#' @return A ggplot; for `geom_conditions()`, a layer to add to one.
#' @inherit cost_curve references
#' @examples
#' hulls <- roc_hull(MASS::Pima.te, type, c(glu, age), positive = "Yes")
#' autoplot(cost_curve(hulls), prevalence = 0.1) +
#'   geom_conditions(prevalence = 0.1, cost_fn = c(3, 10))
#' autoplot(cost_curve(hulls, MASS::Pima.tr), axes = "net_benefit")
#' @export
autoplot.isoroc_cost_curve <- function(
  object,
  axes = "cost",
  lines = FALSE,
  prevalence = NULL,
  ...
) {
  check_no_dots(...)
  check_flag(lines, "lines")
  check_axes(axes, prevalence)
  curves <- members_of(object)
  optimistic <- if (any_member(object, is_in_sample)) {
    "Envelopes are in-sample, and so optimistic."
  }
  if (axes == "net_benefit") {
    check_unused(list(lines = if (lines) TRUE), "the axes of cost or error")
    return(plot_decision_curves(object, prevalence, optimistic))
  }
  corners <- plot_data(object, drawn_corners)
  parts <- if (length(curves) == 1 && !is.null(curves[[1]]$parts)) {
    plot_data(object, drawn_parts)
  }
  cost_canvas(corners, axes, prevalence) +
    trivial_layers(if (lines) 1 else max(corners$cost, parts$cost)) +
    (if (lines) {
      all <- plot_data(object, function(curve) cost_line_table(curve, 0.02))
      series_layer(
        ggplot2::geom_segment,
        all,
        ggplot2::aes(0, .data$fpr, xend = 1, yend = .data$fnr),
        linewidth = 0.2,
        alpha = min(max(25 / nrow(all), 0.1), 0.5),
        show.legend = FALSE
      )
    }) +
    (if (!is.null(parts)) {
      ggplot2::geom_path(
        ggplot2::aes(.data$pc, .data$cost, group = .data$.part),
        parts,
        colour = "grey65",
        linewidth = 0.25
      )
    }) +
    series_path(corners, "pc", "cost") +
    plot_caption(
      trivial_note,
      if (!is.null(parts)) "Thin lines: the curves that were averaged.",
      optimistic
    )
}

#' @rdname autoplot.isoroc_cost_curve
#' @export
geom_conditions <- function(prevalence, cost_fp = 1, cost_fn = 1, ...) {
  check_given(prevalence)
  corners <- function(x, arg) {
    range(as_positive(x, arg, zero = TRUE, several = TRUE))
  }
  pc <- probability_cost(
    corners(prevalence, "prevalence"),
    rev(corners(cost_fp, "cost_fp")),
    corners(cost_fn, "cost_fn")
  )
  fixed <- fixed_aesthetics(...)
  colour <- fixed$colour %||% okabe_ito[["orange"]]
  if (pc[[1]] == pc[[2]]) {
    fixed$colour <- colour
    return(rlang::exec(ggplot2::geom_vline, xintercept = pc[[1]], !!!fixed))
  }
  fixed$alpha <- fixed$alpha %||% 0.2
  place <- list(xmin = pc[[1]], xmax = pc[[2]], ymin = -Inf, ymax = Inf)
  rlang::exec(ggplot2::annotate, "rect", !!!place, fill = colour, !!!fixed)
}

# A curve with a piece for every score is drawn from a grid.
drawn_corners <- function(curve) {
  if (nrow(curve$pieces) <= 2000) {
    return(cpp_cost_corners(curve)[c("pc", "cost")])
  }
  new_table(pc = 0:2000 / 2000, cost = cpp_curve_at(curve, 0:2000 / 2000)$cost)
}

drawn_parts <- function(average) {
  with_key(
    new_table(.part = seq_along(average$parts)),
    lapply(average$parts, function(x) drawn_corners(list(pieces = x)))
  )
}

series_path <- function(data, x, y) {
  place <- ggplot2::aes(.data[[x]], .data[[y]])
  series_layer(ggplot2::geom_path, data, place, linewidth = 0.7)
}

cost_axes <- list(
  cost = c(x = "Probability cost, PC(+)", y = "Normalised expected cost"),
  error = c(x = "Prevalence", y = "Error rate"),
  net_benefit = c(x = "Risk threshold", y = "Net benefit")
)

check_axes <- function(axes, prevalence) {
  check_choice(axes, "axes", names(cost_axes))
  if (!is.null(as_prevalence(prevalence)) && axes == "error") {
    check_unused(list(prevalence = TRUE), "the axes of cost or net benefit")
  }
}

# The axes, panels and colours for the curves in `data`.
cost_canvas <- function(data, axes, prevalence = NULL) {
  panels <- if (axes == "net_benefit") {
    panels_by(data, ".panel", format_preset)
  } else {
    top <- ratio_axis(prevalence)
    panels_by(data, ".panel", format_number, few = 0:2 / 2, sec.axis = top)
  }
  titles <- ggplot2::labs(!!!cost_axes[[axes]])
  ggplot2::ggplot(data) + panels + series_scale(data) + titles
}

ratio_axis <- function(prevalence) {
  if (is.null(prevalence)) {
    return(ggplot2::waiver())
  }
  ratios <- signif(cost_ratio(c(0.1, 0.3, 0.5, 0.7, 0.9), prevalence), 1)
  ggplot2::dup_axis(
    name = sprintf(
      "Cost of a miss over that of a false alarm,\nat a prevalence of %s",
      format_preset(prevalence)
    ),
    breaks = probability_cost(prevalence, cost_fn = ratios),
    labels = format_number(ratios)
  )
}

trivial_note <- "Dotted: the trivial classifiers."

# The diagonals, and a view that is as high as the curves need.
trivial_layers <- function(highest) {
  list(
    diagonals(0:1, colour = "grey45", linetype = "13", linewidth = 0.4),
    ggplot2::coord_cartesian(c(0, 1), c(0, min(max(1.15 * highest, 0.01), 1)))
  )
}
