# The axis on which a score's histogram can be read: linear, logarithmic or in
# log odds. The last two turn linear near 0 and 1, and so can show those too.

# `panels` has a table of `.score` and `.share` for each panel. The result is a
# transformation of the scales package.
score_axis <- function(panels, thresholds) {
  scores <- unlist(lapply(panels, `[[`, ".score"))
  # The distance from an end within which an axis is linear: it holds few of the
  # scores, and no threshold.
  margin <- function(distance, usual, least) {
    positive <- function(x) distance(x)[distance(x) > 0]
    few <- stats::quantile(positive(scores), 0.03, names = FALSE)
    few <- max(few, usual, na.rm = TRUE)
    max(min(few, positive(thresholds) / 3), least)
  }
  axes <- list(
    scales::identity_trans(),
    log_axis(margin(abs, 0, 1e-300 * max(abs(c(scores, thresholds)), 1)))
  )
  if (all(c(scores, thresholds) >= 0 & c(scores, thresholds) <= 1)) {
    axes[[3]] <- log_odds_axis(
      margin(identity, 1e-6, 1e-300),
      margin(function(p) 1 - p, 1e-6, 1e-15)
    )
  }
  filled <- vapply(axes, FUN.VALUE = 0, function(axis) {
    mean(vapply(panels, FUN.VALUE = 0, function(panel) {
      cpp_bars_filled(axis$transform(panel$.score), panel$.share, n_bars)
    }))
  })
  # A linear axis is easier to read, so another must be clearly fuller.
  filled[[1]] <- 1.3 * filled[[1]]
  axes[[which.max(filled)]]
}

log_axis <- function(zero) {
  powers <- 10^(ceiling(log10(zero)):300)
  powers <- powers[order(abs(log10(powers)))]
  new_axis(
    "log",
    function(x) asinh(x / zero),
    function(y) zero * sinh(y),
    c(0, powers, -powers, 3 * powers, -3 * powers),
    format_tick
  )
}

log_odds_axis <- function(zero, one) {
  powers <- function(least) 10^-seq_len(max(floor(-log10(least)), 0))
  new_axis(
    "log odds",
    function(p) log(p + zero) - log(1 - p + one),
    function(y) (1 + one) * stats::plogis(y) - zero * stats::plogis(-y),
    c(0.5, 0, 1, powers(zero), 1 - powers(one)),
    function(p) {
      near <- !is.na(p) & p < 1 & p > 0.99995
      ifelse(near, paste("1 -", format_tick(signif(1 - p, 1))), format_tick(p))
    }
  )
}

format_tick <- function(x) sprintf("%g", x)

# Of the `ticks`, best first, it takes each that is clear of those before it.
new_axis <- function(name, transform, inverse, ticks, label) {
  places <- transform(ticks)
  # ggplot2 labels a tick's way there and back, which is not quite the tick.
  exact <- function(x) {
    found <- vapply(transform(x), FUN.VALUE = 0L, function(place) {
      match(TRUE, abs(place - places) < 0.01)
    })
    ifelse(is.na(found), x, ticks[found])
  }
  breaks <- function(limits, n = 9) {
    ends <- transform(limits)
    taken <- integer()
    for (i in which(places >= min(ends) & places <= max(ends))) {
      if (all(abs(places[[i]] - places[taken]) > abs(diff(ends)) / n)) {
        taken <- c(taken, i)
      }
    }
    if (length(taken) > 1) sort(ticks[taken]) else pretty(limits)
  }
  scales::trans_new(
    name,
    transform,
    inverse,
    breaks = breaks,
    format = function(x) label(exact(x))
  )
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
