# The gap of a threshold lies between the design scores on its two sides.
# Anywhere within it, the rule decides every design case as before, and its
# certificate holds.

# A matrix with a row for each edge of the zones, in the order of zone_edges().
# It has the oriented scores `below` and `above` the edge, and the share of the
# cases that are `tied` with it.
zone_gaps <- function(zones, hull) {
  about <- hull$about
  if (!about$scored || !is.null(about$levels) || isTRUE(hull$gaps_unknown)) {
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
  gaps$tied <- gaps$tied / sum(total_of(hull$vertices))
  bins <- hull$bins
  if (!is.null(bins)) {
    # The tally has a bin's cases at its low end.
    gaps$below <- bins$high[match(gaps$below, bins$low)]
    gaps$tied[!thresholds %in% bins$low[bins$low == bins$high]] <- 0
  }
  do.call(cbind, gaps)
}
