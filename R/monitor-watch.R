# The evidence against each target and each zone's share. See audit.h.
# `periods` is from read_periods(), and an `allowance` is a permitted chance of
# a false alarm.

# For each target: its `history`, and what the printout needs.
watch_targets <- function(rule, periods, allowance) {
  zones <- unname(which(list_zones(rule)))
  imagined <- spare_cells(zones, length(answer_labels(rule)))
  rows <- periods$rows
  ratios <- ratio_terms(rule, imagined, rows[!is.na(rows$class), ])
  # A target that is known although no class is, as a budget is, uses all rows.
  rows[c("class", "inflated")] <- list(NA_integer_, 1)
  by_zone <- ratio_terms(rule, list(zone = zones, class = NA_integer_), rows)
  ratios$needs_labels <- vapply(by_zone$terms, nrow, 0L) == 0
  ratios$terms <- ifelse(ratios$needs_labels, ratios$terms, by_zone$terms)
  ratios <- vctrs::vec_chop(ratios[!is.na(ratios$target) & ratios$judged, ])
  targets <- cpp_watch_targets(periods, ratios, allowance / length(ratios))
  lapply(targets, function(target) {
    target$history <- named_history(target$history, target$metric, "target")
    replace(target, "checked", list(periods$times[target$checked]))
  })
}

named_history <- function(history, metric, kind) {
  new_table(history["time"], metric = metric, kind = kind, history[-1])
}

# The rule's ratios, and for each a table of its `terms`, with their cells'
# `zone`, `class` and `cases`.
ratio_terms <- function(rule, imagined, rows) {
  own <- rows[c("zone", "class")]
  cells <- vctrs::vec_unique(vctrs::vec_rbind(new_table(!!!imagined), own))
  cell <- vctrs::vec_match(own, cells)
  cells$cases <- sum_by(rows$weight * rows$inflated, cell, nrow(cells))
  stack_ratios(rule, cells)
}

share_ids <- function(rule) {
  zones <- zones_of(rule)
  paste0("share_", if (has_one_score(rule)) zones$id else zones$name)
}

# Half of the allowance goes to limits for the reference shares, and half to
# showing that a share is beyond them. `design` has each zone's design cases, or
# is NULL.
watch_shares <- function(rule, periods, design, allowance) {
  zones <- which(list_zones(rule))
  risk <- allowance / (4 * length(zones))
  histories <- cpp_watch_shares(periods, zones, design, risk)
  Map(named_history, histories, share_ids(rule)[zones], "share")
}

# Without labels: each period's prevalence, and the predictive values that
# follow, if each class gets the answers that it got in the design data.
watch_mix <- function(rule, periods) {
  if (has_positive_class(rule) && has_design(rule) && !is_planned(rule)) {
    shares <- prop.table(matrix(rule$counts[table_cells], 3), 2)
    cases <- rowsum(periods$cases, zones_of(rule)$answer)
    implied <- cpp_implied_mix(shares, cases)
    new_table(
      time = c(row(implied)),
      metric = paste0("implied_", c("prevalence", "ppv", "npv"))[col(implied)],
      kind = "implied",
      n = rep(sum_by(periods$rows$n, periods$rows$period, ncol(cases)), 3),
      estimate = c(implied),
      alarm = FALSE
    )
  }
}
