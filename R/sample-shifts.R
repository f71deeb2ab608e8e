# Estimated chances of a label, in a count of new cases: see sample-chances.R.

# The keys of a count, with the chances that are fitted for these `zones`. One
# rule's rows also get their `shift` of each cell, if the cells are few.
with_fitted_chances <- function(keys, cases, zones, rules) {
  fit <- fit_chances(cases, zones)
  keys$chance <- fit$chance
  if (any(fit$extended)) {
    keys$extended <- fit$extended
    keys$short <- first_short_zone(cases, zones)
    keys$class[fit$extended] <- keys$class[match(Inf, cases$extra$followed)]
  }
  size <- length(list_zones(rules[[1]]))
  cells <- seq_len(size * length(answer_labels(rules[[1]])))
  if (length(rules) == 1 && length(cells) <= 30 && anyNA(keys$class)) {
    flags <- outer(zones[[1]] + size * (keys$class - 1L), cells, `==`)
    shift <- unname(fit$shift(flags & !is.na(flags)))
    keys[paste0("shift_", cells)] <- lapply(cells, function(j) shift[, j])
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

# The `estimated` cells of one rule's count, whose units also move the cells by
# way of the chances. Without that, the intervals would be too wide.
with_shifts <- function(estimated, count) {
  merged <- count$merged
  cells <- estimated$cells
  size <- length(list_zones(count$rules[[1]]))
  columns <- paste0("shift_", cells$zone + size * (cells$class - 1L))
  entries <- vctrs::new_data_frame(estimated$units$entries)
  known <- which(columns %in% names(merged))
  labels <- entries$rows * as.matrix(merged[columns[known]])
  # A group in which every row has a label shifts nothing.
  at <- which(labels != 0, arr.ind = TRUE)
  shifts <- new_table(unit = entries$unit[at[, 1]], cell = known[at[, 2]])
  shifts <- new_table(shifts, rows = 0, labels = labels[at])
  estimated$units$entries <- vctrs::vec_rbind(entries, shifts)
  estimated
}
