# Data in which only some cases have a label.

is_audit <- function(count) !is.null(count$merged[["chance"]])

# Matrices of zones by periods: the `rows`, those `labelled`, those that `never`
# had a chance, and the labels that are `expected`, with their `variance`. Each
# merged row is in one `slot` of them, and total() adds up a value of each.
labels_by_zone <- function(count, period = 1L) {
  merged <- count$merged
  size <- length(list_zones(count$rules[[1]]))
  slot <- merged$zone + size * (period - 1L)
  rows <- if (is_weighted(count)) merged$rows else merged$weight
  total <- function(x) matrix(sum_by(x * rows, slot, size * max(period)), size)
  chance <- merged[["chance"]] %||% 1
  list(
    slot = slot,
    total = total,
    rows = total(1),
    labelled = total(!is.na(merged$class)),
    never = total(chance == 0),
    expected = total(chance),
    variance = total(chance * (1 - chance))
  )
}

zone_titles <- function(rule, zones) quoted(zone_labels(rule)[zones])

# The chances must fit the labels that were `found`. Returns where they are far
# off. With the `times` of periods, a zone may hold rows that had no chance.
check_chances <- function(count, found, times = NULL) {
  merged <- count$merged
  if (any(merged$chance == 0 & !is.na(merged$class))) {
    abort_isoroc("`labelled_prob` is 0 for a row that has a label.")
  }
  first_zone <- function(at) zone_titles(count$rules[[1]], row(at)[at][[1]])
  partly <- found$never > 0 & found$labelled > 0
  if (is.null(times) && any(partly)) {
    abort_isoroc(
      sprintf(
        "`labelled_prob` is 0 for only some rows of the zone %s.",
        first_zone(partly)
      ),
      i = "The other rows' labels cannot speak for them. Filter them out."
    )
  }
  off <- abs(found$labelled - found$expected)
  odd <- found$labelled > 0 & off > 5 * sqrt(found$variance) + 3
  if (any(odd)) {
    time <- times[col(odd)[odd][[1]]]
    warn_isoroc(
      sprintf(
        "%s zone %s has %s, where `labelled_prob` implies about %s.",
        if (is.null(time)) {
          "The"
        } else {
          sprintf("In period %s, the", format_time(time))
        },
        first_zone(odd),
        count_of(round(found$labelled[odd][[1]]), "label"),
        format_count(round(found$expected[odd][[1]]))
      ),
      i = paste(
        "The chances were scaled to fit, which is right only if labels are",
        "missing at random within the zone."
      ),
      class = "isoroc_labels_unexpected"
    )
  }
  odd
}

# Pearson's test, at a level that labels missing by accident rarely reach.
warn_of_uneven_labels <- function(count) {
  found <- labels_by_zone(count)
  zones <- which(found$rows > 0)
  rows <- found$rows[zones]
  shares <- found$labelled[zones] / rows
  overall <- sum(found$labelled) / sum(rows)
  spread <- sum(rows * (shares - overall)^2) / (overall * (1 - overall))
  gap <- max(shares, 0) - min(shares, 1)
  if (isTRUE(gap > 0.05 && spread > stats::qchisq(0.999, length(shares) - 1))) {
    ends <- c(which.min(shares), which.max(shares))
    warn_isoroc(
      sprintf(
        "The share of rows with a label differs by zone: %s.",
        enumerate(paste(
          format_percent(shares[ends]),
          "in",
          zone_titles(count$rules[[1]], zones[ends])
        ))
      ),
      x = "The labelled rows alone then give biased figures.",
      i = "Give each row's chance of getting a label as `labelled_prob`.",
      class = "isoroc_labels_uneven"
    )
  }
}

# Of the rows without a label, only the mean inverse chance in each zone counts.
pool_unlabelled <- function(merged) {
  own <- is.na(merged$class) & merged$chance > 0
  zone <- merged$zone[own]
  inverse <- weighted_by(
    1 / merged$chance[own],
    merged$weight[own],
    zone,
    max(zone, 0L)
  )
  merged$chance[own] <- 1 / inverse[zone]
  pool_rows(list(merged))
}

# In a set of counts, rows without a label are those of an audit, or else are
# dropped. Data with no label at all are an audit in which none had a chance.
settle_labels <- function(counts) {
  is_blank <- function(count) all(is.na(count$merged$class))
  no_labels <- all(vapply(members_of(counts), is_blank, NA))
  map_set(counts, function(count) {
    if (no_labels) {
      count$merged$chance <- count$merged[["chance"]] %||% 0
    }
    settle_count(count)
  })
}

settle_count <- function(count) {
  merged <- count$merged
  if (is_audit(count)) {
    count$cases <- NULL
    check_chances(count, labels_by_zone(count))
    count$merged <- pool_unlabelled(merged)
  } else if (anyNA(merged$class)) {
    warn_of_uneven_labels(count)
    unlabelled <- is.na(merged$class)
    count$n_dropped <- count$n_dropped + round(sum(merged$rows[unlabelled]))
    count$merged <- vctrs::vec_slice(merged, !unlabelled)
    check_some_rows(nrow(count$merged), count$n_dropped)
  }
  count
}

format_time <- function(time) {
  if (is.numeric(time)) format_exact(as.double(time)) else visible(time)
}
