# Estimated chances of a label, in a count of new cases: see sample-chances.R.

# The keys of a count, with the chances that are fitted for these `zones`. One
# rule's rows also get their shift of each cell, if the cells are few: without
# that, the intervals would be too wide.
with_fitted_chances <- function(keys, cases, zones, rules) {
  fit <- fit_chances(cases, zones)
  keys$chance <- fit$chance
  if (any(fit$extended)) {
    keys$extended <- fit$extended
    keys$short <- first_short_zone(cases, zones)
    keys$class[fit$extended] <- keys$class[match(Inf, cases$extra$followed)]
  }
  size <- length(list_zones(rules[[1]]))
  n_cells <- size * length(answer_labels(rules[[1]]))
  if (length(rules) == 1 && n_cells <= 30 && anyNA(keys$class)) {
    cell <- zones[[1]] + size * (keys$class - 1L)
    shift <- fit$shift(outer(cell, seq_len(n_cells), `==`) & !is.na(cell))
    classes <- rep(seq_len(n_cells / size), each = size)
    keys[sprintf("shift_%d_%d", seq_len(size), classes)] <- data.frame(shift)
  }
  keys
}

# For each row, the first rule in whose zone follow-up ends before the horizon.
first_short_zone <- function(cases, zones) {
  short <- rep(NA_integer_, length(zones[[1]]))
  for (i in rev(seq_along(zones))) {
    extended <- fit_chances(cases, zones[i])$extended
    short[zones[[i]] %in% zones[[i]][extended]] <- i
  }
  short
}
