# The evidence against each target and each zone's share. See monitor.h.
# `periods` is from read_periods(), and an `allowance` is a permitted chance of
# a false alarm.

# `figures` are from period_figures().
history_rows <- function(metric, kind, figures, evidence, allowance) {
  evidence <- exp(evidence + log(allowance))
  new_table(
    time = seq_along(evidence),
    metric = metric,
    kind = kind,
    figures,
    evidence = evidence,
    alarm = cumsum(evidence >= 1) > 0
  )
}

# The `estimate` of a share from `n` rows, with its 95% limits for so many
# `effective` cases.
period_figures <- function(n, estimate, effective, target, reference = NA) {
  hits <- pmin(estimate, 1) * effective
  new_table(
    n = n,
    estimate = estimate,
    lower = stats::qbeta(0.025, hits, effective - hits + 1),
    upper = stats::qbeta(0.975, hits + 1, effective - hits),
    target = as.double(target),
    reference = as.double(reference)
  )
}

# For each target: its `history`, and what the printout needs.
watch_targets <- function(rule, periods, allowance) {
  zones <- unname(which(list_zones(rule)))
  imagined <- spare_cells(zones, length(answer_labels(rule)))
  rows <- periods$rows
  by_label <- ratio_terms(rule, imagined, rows[!is.na(rows$class), ])
  # A target that is known although no class is, as a budget is, uses all rows.
  all_seen <- periods
  all_seen$rows$class <- NA_integer_
  all_seen$rows[c("stands_for", "inflated", "planned")] <- 1
  all_seen$planned[] <- all_seen$chance[] <- 1
  all_seen$uneven[] <- all_seen$unseen[] <- all_seen$partial[] <- FALSE
  all_seen$first_audit <- 0L
  unlabelled <- list(zone = zones, class = NA_integer_)
  by_zone <- ratio_terms(rule, unlabelled, all_seen$rows)
  ratios <- by_label$ratios
  watched <- which(!is.na(ratios$target) & ratios$judged)
  lapply(watched, function(i) {
    needs_labels <- nrow(by_zone$terms[[i]]) == 0
    target <- watch_target(
      ratios[i, ],
      (if (needs_labels) by_label else by_zone)$terms[[i]],
      if (needs_labels) periods else all_seen,
      allowance / length(watched)
    )
    c(target, needs_labels = needs_labels)
  })
}

# The rule's `ratios`, and for each a table of its `terms`, with their cells'
# `zone`, `class` and `cases`.
ratio_terms <- function(rule, imagined, rows) {
  own <- rows[c("zone", "class")]
  cells <- vctrs::vec_unique(vctrs::vec_rbind(new_table(!!!imagined), own))
  cell <- vctrs::vec_match(own, cells)
  cells$cases <- sum_by(rows$weight * rows$inflated, cell, nrow(cells))
  stack <- stack_ratios(list_ratios(rule, cells), cells)
  terms <- new_table(!!!stack$terms, cells[stack$terms$cell, ])
  ratio <- factor(terms$ratio, seq_along(stack$metric))
  list(
    ratios = new_table(!!!stack[names(stack) != "terms"]),
    terms = vctrs::vec_chop(terms, unname(split(seq_along(ratio), ratio)))
  )
}

# Its mean is above 0 exactly where the ratio misses `value`.
excess_of <- function(terms, ratio, value = ratio$target) {
  excess <- terms$top - value * terms$bottom
  excess[abs(excess) <= 1e-12 * abs(terms$top)] <- 0
  if (ratio$at_most) excess else -excess
}

watch_target <- function(ratio, terms, periods, allowance) {
  size <- length(periods$times)
  zones <- if (ratio$within_classes) periods$rows$zone else terms$zone
  any_zone <- function(flags) colSums(flags[unique(zones), , drop = FALSE]) > 0
  terms$excess <- excess_of(terms, ratio)
  rows <- with_terms(periods$rows[periods$rows$zone %in% zones, ], terms)
  unknown <- any_zone(periods$unseen | periods$partial)
  bets <- if (ratio$within_classes) {
    bets_within_classes(rows, terms, unknown | any_zone(periods$uneven))
  } else {
    bets_on_cases(rows, terms, periods, any_zone(periods$unseen))
  }
  placed <- rows$is_fresh & !bets$skipped[rows$period]
  bounds <- terms$excess * bets$scale
  evidence <- cpp_evidence(rows, placed, bets$excess, bounds, bets$first_audit)
  bottom <- ifelse(rows$counts, rows$bottom * rows$inflated, 0)
  is_share <- ratio$share && !ratio$within_classes
  classes <- ratio$within_classes * length(unique(terms$class))
  known <- !unknown[rows$period]
  figures <- period_figures(
    sum_by(rows$n * rows$counts, rows$period, size),
    cpp_pooled_ratios(rows, rows$period * known, size, classes),
    if (is_share) cpp_effective_cases(rows, bottom, size) else NA,
    target = ratio$target
  )
  labelled <- periods$rows$period[!is.na(periods$rows$class)]
  list(
    history = history_rows(
      ratio$metric,
      "target",
      figures,
      evidence,
      allowance
    ),
    metric = ratio$metric,
    overall = cpp_pooled_ratios(rows, known, 1, classes),
    skipped = sum(bets$skipped[unique(labelled)]),
    checked = periods$times[max(rows$period[placed & rows$counts], 0)],
    terms = terms[c("zone", "class", "top", "bottom", "cases")],
    risk = allowance,
    last = last_audit(terms, periods)
  )
}

# The rows, with their term's figures if there is one, so that the row `counts`,
# and whether it `is_known` what they add.
with_terms <- function(rows, terms) {
  term <- vctrs::vec_match(rows[c("zone", "class")], terms[c("zone", "class")])
  rows$counts <- !is.na(term)
  rows$is_known <- rows$counts | !is.na(rows$class)
  for (name in c("top", "bottom", "excess")) {
    rows[[name]] <- replace(terms[[name]][term], !rows$counts, 0)
  }
  rows
}

# Bets have each row's `excess`, what a term's was expected to be multiplied by
# at most in each period (`scale`), the periods that are `skipped`, and the
# `first_audit`.
bets_on_cases <- function(rows, terms, periods, skipped) {
  least <- -max_by(pmax(-terms$excess, 0), terms$zone, nrow(periods$cases))
  list(
    excess = cpp_audited_excess(rows, least),
    scale = periods$planned[terms$zone, , drop = FALSE],
    skipped = skipped,
    first_audit = periods$first_audit
  )
}

# These hold given each period's class totals, if the cases are independent and
# count alike.
bets_within_classes <- function(rows, terms, skipped) {
  size <- max(terms$class, rows$class, na.rm = TRUE)
  slot <- rows$class + size * (rows$period - 1L)
  totals <- matrix(sum_by(rows$weight, slot, size * length(skipped)), size)
  list(
    excess = ifelse(rows$counts, rows$excess / totals[slot], 0),
    scale = 1 / pmax(totals[terms$class, , drop = FALSE], 1),
    skipped = skipped | colSums(totals == 0) > 0,
    first_audit = 0
  )
}

# The `zones` that a target needs, and for the last period their `size`, about
# how many of those `cases` it counts, and the lowest `chance` of a label.
last_audit <- function(terms, periods) {
  last <- length(periods$times)
  zones <- unique(terms$zone)
  size <- nrow(periods$cases)
  labels <- periods$rows[!is.na(periods$rows$class), ]
  part <- sum_by(terms$cases, terms$zone, size) /
    sum_by(labels$weight * labels$inflated, labels$zone, size)
  # Without labels, only a target that counts a whole zone knows its cases.
  part[!is.finite(part)] <- if (length(zones) == 1) 1 else NA
  cases <- periods$cases[, last]
  without <- periods$unseen[zones, last] | !last %in% labels$period
  list(
    zones = sort(zones),
    size = sum(cases[zones]),
    cases = sum((cases * part)[zones][cases[zones] > 0]),
    chance = if (any(without)) 0 else min(periods$chance[zones, last])
  )
}

share_ids <- function(rule) {
  zones <- zones_of(rule)
  paste0("share_", if (has_one_score(rule)) zones$id else zones$name)
}

# Half of the allowance goes to limits for the reference shares, and half to
# showing that a share is beyond them. `design` has each zone's design cases, or
# is NULL.
watch_shares <- function(rule, periods, design, allowance) {
  zones <- unname(which(list_zones(rule)))
  allowance <- allowance / (4 * length(zones))
  size <- length(periods$times)
  rows <- periods$rows
  # As if each of the first period's units were as large as the largest.
  first <- rows$weight / rows$copies * (rows$period == 1)
  largest <- max(sum_by(first, rows$unit, max(rows$unit)))
  reference <- design %||% (periods$cases[, 1] / largest)
  placed <- rows$is_fresh & rows$period > is.null(design)
  n <- sum_by(rows$n, rows$period, size)
  effective <- cpp_effective_cases(rows, rep(1, nrow(rows)), size)
  shares <- prop.table(periods$cases, 2)
  Map(zones, share_ids(rule)[zones], f = function(zone, id) {
    seen <- c(reference[[zone]], sum(reference[-zone]))
    share <- seen[[1]] / sum(seen)
    figures <- period_figures(n, shares[zone, ], effective, NA, share)
    evidence <- cpp_share_evidence(rows, placed, zone, seen, allowance, size)
    history_rows(id, "share", figures, evidence, allowance)
  })
}

# Without labels: each period's prevalence, and the predictive values that
# follow, if each class gets the answers that it got in the design data.
watch_mix <- function(rule, periods) {
  if (has_positive_class(rule) && has_design(rule)) {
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
