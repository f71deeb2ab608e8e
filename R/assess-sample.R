# What some cases say about a table of zones by classes: its cells, its
# independent units, and how much a unit that the sample missed might add to
# each cell. See interval.h.

sum_by <- function(x, group, size) cpp_sum_by(as.double(x), group, size)

# Merges the rows that have the same `keys`. Each stands for some `rows` of the
# data, with a total `weight`. `typical` is their sum of squared weights over
# that total: 1 where weights are numbers of cases, for which it may be NULL.
merge_rows <- function(keys, weight = NULL, typical = NULL, rows = NULL) {
  keys <- vctrs::new_data_frame(compact(keys))
  id <- cpp_group_codes(keys, nrow(keys)) %||% vctrs::vec_group_id(keys)
  first <- cpp_first_rows(id)
  size <- length(first)
  merged <- as.list(vctrs::vec_slice(keys, first))
  merged$rows <- sum_by(rows %||% 1, id, size)
  merged$weight <- if (is.null(weight)) {
    merged$rows
  } else {
    sum_by(weight, id, size)
  }
  merged$typical <- if (is.null(typical)) {
    rep(1, size)
  } else {
    weighted_by(typical, weight, id, size)
  }
  vctrs::new_data_frame(merged)
}

# Merges again, by the `keys` that are named or given.
merge_again <- function(merged, keys, ...) {
  merge_rows(
    c(merged[intersect(keys, names(merged))], list(...)),
    merged$weight,
    merged$typical,
    merged$rows
  )
}

# Weighted means. No product of two weights is formed, since it could overflow.
weighted_by <- function(x, weight, group, size) {
  scale <- max(x, 0)
  sum_by(x / scale * weight, group, size) / sum_by(weight, group, size) * scale
}

# The cells that a sample is judged on although it has no case in them: each
# zone's own class and the next 19, and every class in the last zone. Their
# number is linear in the table's side, and up to 20 classes they are all.
spare_cells <- function(zones, n_classes) {
  width <- min(n_classes, 20L)
  zone <- rep(zones, each = width)
  last <- zones[length(zones)]
  list(
    zone = c(zone, rep(last, n_classes)),
    class = c(
      (zone + seq_len(width) - 2L) %% n_classes + 1L,
      seq_len(n_classes)
    )
  )
}

# `merged` is from merge_rows(), with the keys `zone` and `class`, and perhaps
# `chance` (of a label) and `cluster`. A row without a label has no class. The
# sample's `cells` have a `zone`, a `class` and their estimated `cases`; the
# class is NA only in a zone that has no label at all.
estimate_cells <- function(merged, spare) {
  zones <- unique(c(merged$zone, spare$zone))
  zone <- match(merged$zone, zones)
  labelled <- !is.na(merged$class)
  has_labels <- sum_by(labelled, zone, length(zones)) > 0
  pending <- !labelled & has_labels[zone]
  boost <- ifelse(has_labels[zone], 1 / (merged[["chance"]] %||% 1), 1)
  is_audit <- any(pending) || any(boost != 1)

  # The cells of rows that await a label come last, since no ratio counts them.
  key <- function(zone, class) {
    zone + length(zones) * as.double(replace(class, is.na(class), 0L))
  }
  own <- key(zone, merged$class)
  keys <- unique(c(key(match(spare$zone, zones), spare$class), own[!pending]))
  counted <- seq_along(keys)
  keys <- unique(c(keys, own))
  cell <- match(own, keys)
  cell_zone <- as.integer((keys - 1) %% length(zones) + 1)
  cell_class <- as.integer((keys - 1) %/% length(zones))

  by_zone <- function(x) sum_by(x, zone, length(zones))
  stands_for <- merged$weight * boost * !pending
  cases <- stands_for * (by_zone(merged$weight) / by_zone(stands_for))[zone]
  zone_boost <- fill_gaps(weighted_by(
    boost,
    merged$weight,
    zone,
    length(zones)
  ))
  unseen <- unseen_weights(merged, cell, cell_zone, cell_class) *
    zone_boost[cell_zone]
  unseen[-counted] <- 0

  units <- if (is.null(merged[["cluster"]])) {
    list(unit = seq_along(cell), copies = merged$weight / merged$typical)
  } else {
    unit <- match(merged$cluster, unique(merged$cluster))
    unseen <- unseen_clusters(unseen, stands_for, unit, cell, cell_class + 1L)
    list(unit = unit, copies = rep(1, max(unit)))
  }
  copies <- units$copies[units$unit]
  list(
    cells = list(
      zone = zones[cell_zone[counted]],
      class = replace(cell_class, cell_class == 0, NA)[counted],
      cases = sum_by(cases, cell, length(keys))[counted]
    ),
    units = list(
      copies = units$copies,
      entries = list(
        unit = units$unit,
        cell = cell,
        rows = merged$weight / copies,
        labels = stands_for / copies
      ),
      unseen = list(rows = unseen / zone_boost[cell_zone], labels = unseen),
      stratum = if (is_audit) cell_zone else seq_along(keys),
      truth = cell_class + 1L
    ),
    clusters = if (!is.null(merged[["cluster"]])) length(units$copies),
    is_audit = is_audit
  )
}

# What is unknown is taken to be as large as anything known.
fill_gaps <- function(x) {
  known <- which(x > 0)
  replace(rep(max(x[known]), length(x)), known, x[known])
}

# Each group's `typical` weight, and its `spread`: that over the mean weight.
weigh_groups <- function(merged, group, size) {
  typical <- weighted_by(merged$typical, merged$weight, group, size)
  mean <- sum_by(merged$weight, group, size) / sum_by(merged$rows, group, size)
  list(typical = typical, spread = pmax(typical / mean, 1))
}

# The weight of a heavy row of each group. The heaviest are the likeliest to be
# missed, so where weights vary it is up to twice the typical one.
heavy_weight <- function(merged, group, size) {
  weights <- weigh_groups(merged, group, size)
  weights$typical * pmin(weights$spread^2, 2)
}

# Under sampling by score an error that was missed weighs as much as its zone's
# other cases do, whatever the errors that were seen weigh. Only weights that
# plainly go by class are taken by class.
unseen_weights <- function(merged, cell, zone, class) {
  if (all(merged$typical == 1)) {
    return(rep(1, length(zone)))
  }
  by_cell <- heavy_weight(merged, cell, length(zone))
  seen <- which(by_cell > 0)
  by_class <- heavy_weight(merged, merged$class, max(class))
  mean <- merged$weight / merged$rows
  goes_by_class <- !anyNA(by_class) &&
    all(abs(mean / by_class[merged$class] - 1) < 1e-9, na.rm = TRUE) &&
    anyDuplicated(zone[seen]) > 0
  if (goes_by_class) {
    return(c(max(by_class), by_class)[class + 1])
  }
  rising <- seen[order(by_cell[seen])]
  by_zone <- replace(rep(NA, max(zone)), zone[rising], by_cell[rising])
  # A zone with few rows may be one that was sampled thinly.
  spread <- weigh_groups(merged, rep(1L, length(cell)), 1L)$spread
  overall <- max(by_cell[seen]) * min(spread, 10)
  rows <- sum_by(merged$rows, zone[cell], max(zone))
  lean_towards(by_zone, overall, rows)[zone]
}

# A size that was `seen` in few units is likely to be too small, so it leans
# towards that of a `wider` group, as if three more units had shown that.
lean_towards <- function(seen, wider, units) {
  ifelse(units > 0, seen * pmax(wider / seen, 1)^(3 / (3 + units)), wider)
}

# A missed case brings as many companions as its cell's cases did, leaning
# towards all of a cluster's cases of that class, and those towards all of it.
unseen_clusters <- function(unseen, amount, cluster, cell, class) {
  brought <- function(group, size, wider) {
    keys <- list(group = group[amount > 0], cluster = cluster[amount > 0])
    together <- merge_rows(keys, amount[amount > 0])
    units <- list(weight = together$weight, typical = together$weight, rows = 1)
    seen <- heavy_weight(units, together$group, size)
    lean_towards(seen, wider, tabulate(together$group, size))
  }
  whole <- brought(rep(1L, length(cell)), 1L, 0)
  by_class <- brought(class[cell], max(class), whole)
  by_cell <- brought(cell, length(class), by_class[class])
  ifelse(unseen > 0, pmax(unseen, by_cell), 0)
}

# The estimate, limits and standard error of each ratio of a stack_ratios(). For
# two of those, of their differences.
estimate_ratios <- function(sample, stacks, level) {
  risk <- (1 - level) / 2
  if (!is.null(sample$clusters)) {
    # The variance of few clusters is itself uncertain.
    df <- max(sample$clusters - 1, 1)
    risk <- max(stats::pnorm(stats::qt(risk, df) * sqrt(1 + 1 / df)), 1e-12)
  }
  cpp_estimates(sample$units, stacks, risk)
}
