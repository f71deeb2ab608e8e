# Thresholds that are multiples of a `step`.

as_step <- function(step) if (!is.null(step)) as_positive(step, "step")

# The doubles that R reads from the decimals k * step: 0.3, and not 3 * 0.1.
multiples_of <- function(step, k) {
  short <- as.double(sprintf("%.15g", step))
  decimals <- Find(
    function(d) as.double(sprintf("%.*f", d, step)) == short,
    0:15
  ) %||%
    15
  units <- k * round(step * 10^decimals)
  if (round(step * 10^decimals) == 0 || any(abs(units) > 1e15)) {
    abort_isoroc(
      "`step` is too fine: its multiples here need more than 15 digits.",
      i = "Give a short decimal, such as 0.1."
    )
  }
  # The doubles that R reads from these decimals.
  suppressWarnings(as.double(sprintf("%.0fe%d", units, -decimals))) + 0
}

# The multiples next to each of the scores, highest first.
grid_around <- function(scores, step) {
  finite <- is.finite(scores)
  k <- unique(floor(c(0, scores[finite] / step)))
  points <- c(
    multiples_of(step, unique(c(k - 1, k, k + 1, k + 2))),
    scores[!finite]
  )
  sort(unique(points), decreasing = TRUE)
}

# The first multiple at `x` or beyond it, `towards` 1 or -1.
next_on_grid <- function(x, towards, step) {
  points <- towards * grid_around(x, step)
  towards * min(points[points >= towards * x]) + 0
}

hull_grid <- function(hull, step) {
  if (is.null(step)) {
    return(double())
  }
  check_scored(hull$about)
  if (!is.null(hull$about$levels)) {
    abort_isoroc("`step` is for numeric scores: an ordinal one has its levels.")
  }
  if (!is.null(hull$bins)) {
    abort_isoroc(
      "`step` needs exact counts at its multiples, and this hull has bins.",
      i = "Round the scores to the step in the database, before `roc_hull()`."
    )
  }
  grid_around(c(hull$tally$pos, hull$tally$neg), step)
}

describe_step <- function(goal, stages = NULL) {
  if (!is.null(goal$step)) {
    steps <- paste0(format_number(goal$step, 15), sprintf(" for %s", stages))
    steps <- enumerate(steps, max = 10)
    setting(sprintf("The thresholds are multiples of %s.", steps))
  }
}
