# The axis of a histogram of scores. See score_axis.h.

# A transformation of the scales package, for some rules' score_shares(). Where
# each value has a bar, it is linear.
score_axis <- function(shares, thresholds, side_by_side) {
  panels <- split(shares, shares$.member)[!any(shares$.by_value)]
  axis <- cpp_score_axis(panels, thresholds, n_bars)
  linear <- axis$name == "identity"
  even <- if (linear && side_by_side) inner_breaks else pretty
  scales::trans_new(
    axis$name,
    function(x) cpp_along_axis(axis, as.double(x), back = FALSE),
    function(y) cpp_along_axis(axis, as.double(y), back = TRUE),
    breaks = function(limits) {
      ticks <- cpp_axis_ticks(axis, limits, if (side_by_side) 4 else 9)
      if (length(ticks) > 1) ticks else even(limits)
    },
    format = if (linear) scales::format_format() else format_round_score
  )
}

format_tick <- function(x) sprintf("%g", x)

format_round_score <- function(x) {
  near <- !is.na(x) & x < 1 & x > 0.99995
  ifelse(near, paste("1 -", format_tick(signif(1 - x, 1))), format_tick(x))
}

score_scale <- function(axis) {
  # ggplot2 3.5 gave this argument a new name.
  known <- names(formals(ggplot2::scale_x_continuous))
  options <- list(minor_breaks = NULL, guide = sparse_axis())
  options[[intersect(c("transform", "trans"), known)[[1]]]] <- axis
  do.call(ggplot2::scale_x_continuous, options)
}

level_scale <- function(levels) {
  crowded <- length(levels) * max(nchar(levels)) > 50
  ggplot2::scale_x_continuous(
    breaks = seq_along(levels),
    minor_breaks = NULL,
    labels = row_labels(levels),
    guide = sparse_axis(angle = if (crowded) 45)
  )
}
