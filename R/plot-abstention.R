#' @rdname abstention_curve
#' @export
autoplot.isoroc_abstention_curve <- function(object, ...) {
  check_no_dots(...)
  plot_abstention(object)
}

plot_abstention <- function(curves, background = NULL) {
  names <- c(say("{Answered} {cases} only"), "Hull", word("Abstention"))
  answered <- function(x) list(prevalence = 1 / (1 + x$skew), skew = x$skew)
  lines <- roc_data(curves, answered, function(curve) {
    parts <- cpp_zone_lines(curve$original, curve)
    vctrs::vec_rbind(
      line_table(names[[2]], curve$original),
      new_table(.element = names[[3]], parts[parts$zone == 2, -1]),
      line_table(names[[1]], curve$curve)
    )
  })
  colours <- okabe_ito[c("green", "black", "orange")]
  roc_canvas(lines) +
    background +
    ggplot2::geom_path(
      ggplot2::aes(colour = .data$.element, group = .data$.line),
      lines_for("roc", lines, ".element"),
      linewidth = 0.8
    ) +
    ggplot2::geom_point(
      ggplot2::aes(colour = names[[1]]),
      plot_data(curves, glance),
      size = 2.5,
      show.legend = FALSE
    ) +
    named_scale("colour", rlang::set_names(colours, names), order = 1) +
    facet_by(lines, ".member") +
    plot_caption(
      say("{Design data}."),
      say("The dot is the rule on the {answered} {cases}.")
    )
}

#' @rdname dominance
#' @export
autoplot.isoroc_dominance <- function(object, ...) {
  check_no_dots(...)
  colours <- c(okabe_ito[["sky"]], "grey60", okabe_ito[["vermilion"]])
  names(colours) <- c("above", "equal", "below")
  stripes <- ggplot2::geom_rect(
    ggplot2::aes(xmin = .data$from, xmax = .data$to, fill = .data$relation),
    plot_data(object, tidy),
    ymin = -Inf,
    ymax = Inf,
    alpha = 0.15,
    inherit.aes = FALSE
  )
  plot_abstention(map_set(object, function(x) x$curve), stripes) +
    named_scale("fill", colours, "Against the hull")
}
