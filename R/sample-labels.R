# Data in which only some cases have a label.

is_audit <- function(count) !is.null(count$merged[["chance"]])

# Matrices of zones by periods: the `rows`, those `labelled`, and the labels
# that are `expected`, with their `variance`. A merged row has so many `each`,
# in one `slot` of them, and total() adds up a value of theirs.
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
    each = rows,
    rows = total(1),
    labelled = total(!is.na(merged$class)),
    expected = total(chance),
    variance = total(chance * (1 - chance))
  )
}

zone_titles <- function(rule, zones) quoted(zone_labels(rule)[zones])

# The chances must fit the labels that were `found`. Returns where they are far
# off. `times` are those of any periods.
check_chances <- function(count, found, times = NULL) {
  unlabelled <- is.na(count$merged$class)
  ends <- check_known_chances(count$merged$chance, unlabelled, found$each)
  off <- abs(found$labelled - found$expected)
  odd <- found$labelled > 0 & off > 5 * sqrt(found$variance) + 3
  if (any(odd) && (any(unlabelled) || ends[[1]] < ends[[2]])) {
    time <- format_time(times[col(odd)[odd][[1]]])
    warn_isoroc(
      sprintf(
        "%s zone %s has %s, where `labelled_prob` implies about %s.",
        c(sprintf("In period %s, the", time), "The")[[1]],
        zone_titles(count$rules[[1]], row(odd)[odd][[1]]),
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

# Each zone must have had a chance of labels, unless the data have none at all.
check_zones_labelled <- function(count) {
  merged <- count$merged
  if (all(is.na(merged$class))) {
    return(invisible())
  }
  for (i in seq_along(count$rules)) {
    zone <- merged[[zone_columns(i)[[i]]]]
    where <- function(at) {
      paste("in the zone", zone_titles(count$rules[[i]], at[[1]]))
    }
    never <- merged$chance == 0
    if (any(never)) {
      never <- never & zone == zone[never][[1]]
      n <- round(sum(merged$rows[never]))
      abort_never_labelled(count, n, where(zone[never]))
    }
    short <- zone[merged[["short"]] %in% i]
    if (length(short) > 0) {
      abort_follow_up(where(short))
    }
  }
}

# For a count whose rows without a label are about to be dropped.
check_even_by_zone <- function(count, rows, labelled) {
  zones <- which(rows > 0)
  merged <- count$merged
  check_even_labels(
    rows[zones],
    labelled[zones],
    paste("in the zone", zone_titles(count$rules[[1]], zones)),
    if (!is.null(merged[["cluster"]])) rep(merged$cluster, ceiling(merged$rows))
  )
}

# For each zone, the numbers of rows that are `verified`, `unverified` and
# `censored`. A count keeps them as its `verification` once it drops some.
verification_of <- function(count) {
  if (!is.null(count$verification)) {
    return(count$verification)
  }
  found <- labels_by_zone(count)
  lacking <- c(found$rows - found$labelled)
  is_censored <- identical(labelling_of(count), "censored")
  cbind(
    verified = c(found$labelled),
    unverified = lacking * !is_censored,
    censored = lacking * is_censored
  )
}

# Those numbers for an assessment, with a row for each zone of list_zones();
# NULL if every row has a label.
zone_verification <- function(x) sample_of(x)$verification

# Of the rows without a label, only the mean inverse chance in each zone counts.
pool_unlabelled <- function(merged) {
  merged[["short"]] <- NULL
  own <- is.na(merged$class) & merged$chance > 0
  rows <- vctrs::vec_slice(merged, own)
  zones <- merge_rows(rows["zone"], rows$weight, typical = 1 / rows$chance)
  merged$chance[own] <- 1 / zones$typical[match(rows$zone, zones$zone)]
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
    if (!has_fitted_chances(count)) {
      check_chances(count, labels_by_zone(count))
    }
    check_zones_labelled(count)
    count$merged <- pool_unlabelled(merged)
  } else if (anyNA(merged$class)) {
    found <- labels_by_zone(count)
    check_even_by_zone(count, found$rows, found$labelled)
    count$verification <- verification_of(count)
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
