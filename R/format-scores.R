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
  cpp_shortest_split(at, below, above, upper, drift, digits %||% 0L)
}

# The shortest number near the middle of the gap around each `at`: within a
# `leeway` of the gap's width.
well_inside <- function(at, below, above, leeway = 1 / 4) {
  cpp_well_inside(at, below, above, leeway)
}
