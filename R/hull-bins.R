# Hulls whose cases are known only to lie in bins of the score. `hull$bins` has
# each bin's oriented `low` and `high` end, highest bin first; the tally holds a
# bin's cases at its low end.

# The core names a bin by its low end. The negative zone must reach its high
# end.
cover_bins <- function(zones, bins) {
  if (is.null(bins)) {
    return(zones)
  }
  single <- never_abstains(zones)
  for (end in c("threshold", "sure")) {
    low <- zones$neg[[end]]
    zones$neg[[end]] <- ifelse(single, low, bins$high[match(low, bins$low)])
  }
  zones
}

# For thresholds from elsewhere, which need not lie between bins: the share of
# cases in the bins that they split, with a warning; or NULL.
share_in_split_bins <- function(zones, hull) {
  bins <- hull$bins
  pos <- zones$pos[["threshold"]]
  neg <- if (never_abstains(zones)) NA else zones$neg[["threshold"]]
  split <- which(
    (bins$low < pos & pos <= bins$high) | (bins$low <= neg & neg < bins$high)
  )
  if (length(split) == 0) {
    return(NULL)
  }
  above <- function(thresholds) {
    sum(unlist(cpp_counts_at(hull$tally, thresholds)))
  }
  unsure <- above(bins$low[split]) - above(c(NA, bins$low)[split])
  share <- min(unsure / sum(total_of(hull$vertices)), 1)
  warn_isoroc(
    as_bullets(describe_count_error(share)),
    class = "isoroc_approximate"
  )
  share
}

describe_count_error <- function(share) {
  if (!is.null(share)) {
    c(
      caveat("The design counts are approximate: a threshold is inside a bin."),
      sprintf("They may be off by %s of the cases.", format_percent(share)),
      advice("assess() counts exactly.")
    )
  }
}
