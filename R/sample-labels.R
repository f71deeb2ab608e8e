# Data in which only some cases have a label.

# For each zone that has rows, its `rows`, those `labelled`, and the number that
# their chances lead one to expect, with its variance.
labels_by_zone <- function(count) {
  merged <- count$merged
  zones <- sort(unique(merged$zone))
  rows <- if (is_weighted(count)) merged$rows else merged$weight
  total <- function(x) {
    sum_by(x * rows, match(merged$zone, zones), length(zones))
  }
  chance <- merged[["chance"]] %||% 1
  list(
    zone = zones,
    rows = total(1),
    labelled = total(!is.na(merged$class)),
    never = total(chance == 0),
    expected = total(chance),
    variance = total(chance * (1 - chance))
  )
}

zone_titles <- function(rule, zones) quoted(zone_labels(rule)[zones])

check_zero_chances <- function(merged) {
  if (any(merged$chance == 0 & !is.na(merged$class))) {
    abort_isoroc("`labelled_prob` is 0 for a row that has a label.")
  }
}

# The chances must fit the labels that are there.
check_chances <- function(count) {
  check_zero_chances(count$merged)
  found <- labels_by_zone(count)
  rule <- count$rules[[1]]
  partly <- found$never > 0 & found$labelled > 0
  if (any(partly)) {
    abort_isoroc(
      sprintf(
        "`labelled_prob` is 0 for only some rows of the zone %s.",
        zone_titles(rule, found$zone[partly][[1]])
      ),
      i = "The other rows' labels cannot speak for them. Filter them out."
    )
  }
  odd <- which(is_unexpected(found$labelled, found$expected, found$variance))
  if (length(odd) > 0) {
    i <- odd[[1]]
    warn_of_unexpected(
      rule,
      found$zone[[i]],
      found$labelled[[i]],
      found$expected[[i]]
    )
  }
}

is_unexpected <- function(labelled, expected, variance) {
  labelled > 0 & abs(labelled - expected) > 5 * sqrt(variance) + 3
}

warn_of_unexpected <- function(rule, zone, labelled, expected, start = "The") {
  warn_isoroc(
    sprintf(
      "%s zone %s has %s, where `labelled_prob` implies about %s.",
      start,
      zone_titles(rule, zone),
      count_of(round(labelled), "label"),
      format_count(round(expected))
    ),
    i = paste(
      "The chances were scaled to fit, which is right only if labels are",
      "missing at random within the zone."
    ),
    class = "isoroc_labels_unexpected"
  )
}

# Pearson's test, at a level that labels missing by accident rarely reach.
warn_of_uneven_labels <- function(count) {
  found <- labels_by_zone(count)
  overall <- sum(found$labelled) / sum(found$rows)
  shares <- found$labelled / found$rows
  spread <- sum(found$rows * (shares - overall)^2) / (overall * (1 - overall))
  gap <- max(shares, 0) - min(shares, 1)
  if (isTRUE(gap > 0.05 && spread > stats::qchisq(0.999, length(shares) - 1))) {
    ends <- c(which.min(shares), which.max(shares))
    warn_isoroc(
      sprintf(
        "The share of rows with a label differs by zone: %s.",
        enumerate(paste(
          format_percent(shares[ends]),
          "in",
          zone_titles(count$rules[[1]], found$zone[ends])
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
  if (is_audit_count(count)) {
    count$cases <- NULL
    check_chances(count)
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
