#' @rdname abstention_curve
#' @export
autoplot.isoroc_abstention_curve <- function(object, ...) {
  check_no_dots(...)
  plot_abstention(object)
}

plot_abstention <- function(curves, background = NULL) {
  lines <- plot_data(curves, function(curve) {
    lines <- vctrs::vec_rbind(
      if (any(curve$lower > curve$upper)) {
        line_table(
          "Abstained part",
          line_between(curve$original, curve[c("upper", "lower")])
        )
      },
      line_table("Hull", curve$original),
      line_table("Answered cases only", curve$curve)
    )
    new_table(
      lines,
      .prevalence = 1 / (1 + curve$skew),
      .skew = curve$skew,
      .cases = NA_real_
    )
  })
  roc_canvas(lines) +
    background +
    element_layers(lines, roc_styles()) +
    ggplot2::geom_point(
      data = plot_data(curves, glance),
      colour = okabe_ito[["green"]],
      size = 2.5
    ) +
    facet_by(lines, ".member") +
    ggplot2::labs(
      caption = "Design data. The dot is the rule on the answered cases."
    )
}

#' @rdname dominance
#' @export
autoplot.isoroc_dominance <- function(object, ...) {
  check_no_dots(...)
  ranges <- plot_data(object, tidy)
  plot_abstention(
    map_set(object, function(x) x$curve),
    list(
      ggplot2::geom_rect(
        ggplot2::aes(xmin = .data$from, xmax = .data$to, fill = .data$relation),
        ranges,
        ymin = -Inf,
        ymax = Inf,
        alpha = 0.15,
        inherit.aes = FALSE
      ),
      named_scale(
        "fill",
        c(
          above = okabe_ito[["sky"]],
          equal = "grey60",
          below = okabe_ito[["vermilion"]]
        ),
        "Against the hull"
      )
    )
  )
}
