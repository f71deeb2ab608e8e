# The `text` of scores, with at least `digits` digits and enough to keep
# different ones apart, and whether each is `rounded`.
format_scores <- function(scores, digits) {
  if (!is.double(scores)) {
    return(list(text = bare_label(as.character(scores)), rounded = FALSE))
  }
  exact <- format_exact(scores)
  whole <- pmax(floor(log10(abs(scores))) + 1, 0, na.rm = TRUE)
  # Probabilities crowd near 1 as they do near 0, so leading nines do not count.
  short <- 1 - abs(scores)
  nines <- ifelse(short > 0 & !is.na(short), floor(-log10(abs(short))), 0)
  repeat {
    precision <- ifelse(whole <= 15, pmax(digits, whole), digits)
    precision <- as.integer(precision + ifelse(nines > 1, nines, 0))
    text <- ifelse(precision >= 15, exact, sprintf("%.*g", precision, scores))
    if (length(unique(text)) == length(unique(scores))) {
      break
    }
    digits <- digits + 1
  }
  list(text = text, rounded = !is.na(scores) & text != exact)
}

# For each `x`, the decimal of fewest digits, `digits` or more, from `low` to
# `high`. The candidates are the roundings of `x` to both sides, and last `x`.
shortest_within <- function(x, low, high, digits = 1) {
  if (digits == 1) {
    x[which(is.finite(x) & low <= 0 & 0 <= high)] <- 0
  }
  open <- which(is.finite(x) & x != 0)
  while (length(open) > 0 && digits <= 15) {
    for (to_whole in list(round, floor, ceiling)) {
      decimals <- digits - 1 - floor(log10(abs(x[open])))
      short <- as_decimal(to_whole(x[open] * 10^decimals), decimals)
      fits <- (low[open] <= short & short <= high[open]) %in% TRUE
      x[open[fits]] <- short[fits]
      open <- open[!fits]
    }
    digits <- digits + 1
  }
  x
}

# The doubles that R reads from these whole `units` of 10^-decimals.
as_decimal <- function(units, decimals) {
  suppressWarnings(as.double(sprintf("%.0fe%d", units, -decimals))) + 0
}

# The shortest numbers that split the scores as the thresholds `at` do, given
# the nearest ones `below` and `above` each. A score that equals a threshold
# goes with the higher ones if `upper`. A threshold with `digits` or fewer, or
# by default 4, is short enough.
shortest_split <- function(at, below, above, upper = TRUE, digits = NULL) {
  # With no score on one side, any number there would do, however far off.
  low <- ifelse(is.finite(below), below, at - abs(at) / 1000)
  high <- ifelse(is.finite(above), above, at + abs(at) / 1000)
  low[upper] <- -cpp_next_below(-low[upper])
  high[!upper] <- cpp_next_below(high[!upper])
  long <- which(is.finite(at))
  long <- long[as.double(sprintf("%.*g", digits %||% 4, at[long])) != at[long]]
  at[long] <- shortest_within(at[long], low[long], high[long], digits %||% 1)
  at
}

# The shortest number near the middle of the gap around each `at`: within a
# `leeway` of the gap's width.
well_inside <- function(at, below, above, leeway = 1 / 4) {
  margin <- ifelse(at == 0, 0.01, abs(at) / 100)
  low <- ifelse(is.finite(below), below, at - margin)
  high <- ifelse(is.finite(above), above, at + margin)
  middle <- low / 2 + high / 2
  reach <- leeway * high - leeway * low
  found <- shortest_within(middle, middle - reach, middle + reach)
  has_gap <- is.finite(at) & (is.finite(below) | is.finite(above))
  moved <- which(has_gap & low < found & found < high)
  replace(at, moved, found[moved])
}
