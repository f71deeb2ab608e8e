# The gap of a threshold lies between the design scores on its two sides.
# Anywhere within it, the rule decides every design case as before, and its
# certificate holds.

# A matrix with a row for each edge of the zones, in the order of zone_edges().
# It has the oriented scores `below` and `above` the edge.
zone_gaps <- function(zones, hull) {
  if (!has_gaps(hull)) {
    return(NULL)
  }
  edges <- zone_edges(zones)
  gaps <- gaps_at(
    hull,
    edges,
    c(FALSE, FALSE, TRUE, TRUE) & !never_abstains(zones)
  )
  rownames(gaps) <- names(edges)
  gaps
}

# For oriented thresholds that keep the scores at least as high, or `at_most`.
gaps_at <- function(hull, thresholds, at_most = FALSE) {
  gaps <- cpp_gaps(hull$tally, thresholds, rep_len(at_most, length(thresholds)))
  bins <- hull$bins
  if (!is.null(bins)) {
    # The tally has a bin's cases at its low end.
    gaps$below <- bins$high[match(gaps$below, bins$low)]
  }
  do.call(cbind, gaps)
}

# The threshold_columns() of the rules that would be made from these `zones`,
# which the core chose on the problem's hull.
taken_thresholds <- function(zones, problem) {
  hull <- problem$hull
  zones <- cover_bins(zones, hull$bins)
  columns <- threshold_columns(zones)
  if (!has_gaps(hull) || !is.null(problem$goal$step)) {
    return(columns)
  }
  single <- never_abstains(zones)
  Map(columns, zones[sides], list(TRUE, single), f = function(at, zone, upper) {
    gaps <- gaps_at(hull, at, !upper)
    short <- shortest_split(at, gaps[, "below"], gaps[, "above"], upper)
    ifelse(zone$chance < 1, at, short)
  })
}

has_gaps <- function(hull) {
  about <- hull$about
  about$scored && is.null(about$levels) && !isTRUE(hull$gaps_unknown)
}
