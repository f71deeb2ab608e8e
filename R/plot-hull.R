#' Plot a hull
#'
#' Draws the ROC curve as a thin line and its hull as a thick one. A long curve
#' is thinned to within 0.001 of itself, so that a million scores draw as fast
#' as a thousand. `plot()` draws the same at once.
#'
#' @param object A hull, or a [set][isoroc_set] of hulls. Models share a panel.
#' @param type `"roc"`, or `"pr"` for precision against recall, which spreads
#'   out the part of the curve that matters when positives are rare. The
#'   precision is that of the sample's own prevalence.
#' @param ... Must be empty.
#' @return A ggplot, which you can [restyle][isoroc_plots]. A ROC plot has `fpr`
#'   on the x axis and `tpr` on the y axis, and takes [geom_isometric()].
#' @inherit roc_hull references
#' @examples
#' hulls <- roc_hull(MASS::Pima.te, type, c(glu, bmi), positive = "Yes")
#' autoplot(hulls, type = "pr")
#' autoplot(hulls[["glu"]]) + geom_isometric(pos = 0.8, neg = 0.9)
#' @export
autoplot.isoroc_hull <- function(object, type = "roc", ...) {
  check_no_dots(...)
  check_choice(type, "type", c("roc", "pr"))
  object <- as_hull_arg(object, "object")
  if (type == "pr" && any_member(object, Negate(has_counts))) {
    abort_isoroc(
      "`type = \"pr\"` needs a prevalence, and this hull has only rates."
    )
  }
  own <- new_conditions()
  resolve <- function(hull) resolve_conditions(own, total_of(hull$vertices))
  vertices <- roc_data(object, resolve, vertex_table)
  curves <- roc_data(object, resolve, function(hull) {
    new_table(curve_table(hull, 0.001), .joined = !is.null(hull$tally))
  })
  is_joint <- !is.null(first_member(object)$members)
  layers <- if (is_joint) joint_layers else hull_layers
  points <- points_for(type, vertices)
  top <- top_for(type, points$.precision)
  roc_canvas(points, type, top) + layers(vertices, curves, type)
}

hull_layers <- function(vertices, curves, type) {
  path <- function(lines, ...) {
    series_layer(ggplot2::geom_path, lines_for(type, lines), ...)
  }
  dots <- function(points, ...) {
    series_layer(ggplot2::geom_point, points_for(type, points), ...)
  }
  list(
    path(curves[curves$.joined, ], linewidth = 0.3, alpha = 0.7),
    if (!all(curves$.joined)) dots(curves[!curves$.joined, ], shape = 1),
    path(vertices, linewidth = 0.8),
    if (max(table(vertices$.member)) <= 40) dots(vertices, size = 1.3),
    series_scale(vertices),
    facet_by(vertices, ".panel"),
    plot_caption(
      sprintf(
        "Thick line: convex hull. Thin line: %s.",
        if (type == "roc") "ROC curve" else "every threshold"
      ),
      canvas_note(type)
    )
  )
}

joint_layers <- function(vertices, curves, type) {
  curves$.series <- in_order(curves$model)
  inner <- vertices[vertices$tpr > 0 & vertices$fpr < 1, ]
  inner$.series <- factor(inner$model, levels(curves$.series))
  lines <- lines_for(type, curves, ".series")
  by_line <- ggplot2::aes(group = .data$.line)
  list(
    series_layer(ggplot2::geom_path, lines, by_line, linewidth = 0.5),
    ggplot2::geom_path(by_line, lines_for(type, vertices), linewidth = 0.6),
    series_layer(ggplot2::geom_point, points_for(type, inner), size = 2),
    series_scale(curves),
    facet_by(vertices, ".member"),
    plot_caption(
      "Black: the joint hull.",
      "Each vertex has its model's colour.",
      canvas_note(type)
    )
  )
}
