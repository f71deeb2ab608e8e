# Short numbers that split the scores as the thresholds `at` do, given the
# nearest ones `below` and `above` each: where the gap allows, also once those
# have passed through single precision, or through 15 digits. A score that
# equals a threshold goes with the higher ones if `upper`. None moves by more
# than its `drift`. Whole numbers are short enough, and so are those with
# `digits` or fewer, by default 4.
shortest_split <- function(
  at,
  below,
  above,
  upper = TRUE,
  drift = Inf,
  digits = NULL
) {
  upper <- rep_len(upper, length(at))
  drift <- rep_len(drift, length(at))
  cpp_shortest_split(at, below, above, upper, drift, digits %||% 0L)
}

# The shortest number near the middle of the gap around each `at`: within a
# `leeway` of the gap's width.
well_inside <- function(at, below, above, leeway = 1 / 4) {
  margin <- ifelse(at == 0, 0.01, abs(at) / 100)
  low <- ifelse(is.finite(below), below, at - margin)
  high <- ifelse(is.finite(above), above, at + margin)
  middle <- low / 2 + high / 2
  reach <- leeway * high - leeway * low
  found <- cpp_shortest_within(middle, middle - reach, middle + reach)
  has_gap <- is.finite(at) & (is.finite(below) | is.finite(above))
  moved <- which(has_gap & low < found & found < high)
  replace(at, moved, found[moved])
}
