# The evidence against each target and each zone's share. See monitor.h.
# `periods` is from read_periods(), and an `allowance` is a permitted chance of
# a false alarm.

history_rows <- function(metric, kind, evidence, allowance, ...) {
  evidence <- exp(evidence + log(allowance))
  new_table(
    time = seq_along(evidence),
    metric = metric,
    kind = kind,
    ...,
    evidence = evidence,
    alarm = cumsum(evidence >= 1) > 0
  )
}

# For each target: its `history`, and what the printout needs.
watch_targets <- function(rule, periods, allowance) {
  zones <- unname(which(list_zones(rule)))
  imagined <- spare_cells(zones, length(answer_labels(rule)))
  by_label <- ratio_terms(rule, imagined, periods$labels)
  # A target that is known although no class is, as a budget is, uses all rows.
  filled <- which(periods$cases > 0, arr.ind = TRUE)
  rows <- new_table(
    zone = filled[, 1],
    class = NA_integer_,
    weight = periods$cases[filled],
    period = filled[, 2],
    stands_for = 1,
    cases = periods$cases[filled]
  )
  by_zone <- ratio_terms(rule, list(zone = zones, class = NA_integer_), rows)
  all_seen <- list(
    times = periods$times,
    cases = periods$cases,
    heaviest = array(1, dim(periods$cases)),
    unlabelled = array(FALSE, dim(periods$cases)),
    unseen = array(FALSE, dim(periods$cases)),
    labels = rows
  )
  ratios <- by_label$ratios
  watched <- which(!is.na(ratios$target) & ratios$judged)
  lapply(watched, function(i) {
    needs_labels <- nrow(by_zone$terms[[i]]) == 0
    counted <- if (needs_labels) by_label else by_zone
    target <- watch_target(
      ratios[i, ],
      counted$terms[[i]],
      counted$rows_of,
      if (needs_labels) periods else all_seen,
      allowance / length(watched)
    )
    c(target, needs_labels = needs_labels)
  })
}

# The rule's `ratios`; for each a table of its `terms`, with their cells'
# `zone`, `class` and `cases`; and for each cell, the `rows` that are in it.
ratio_terms <- function(rule, imagined, rows) {
  own <- rows[c("zone", "class")]
  cells <- vctrs::vec_unique(vctrs::vec_rbind(new_table(!!!imagined), own))
  cell <- vctrs::vec_match(own, cells)
  cells$cases <- sum_by(rows$cases, cell, nrow(cells))
  stack <- stack_ratios(list_ratios(rule, cells), cells)
  terms <- new_table(!!!stack$terms, cells[stack$terms$cell, ])
  positions <- function(group, size) {
    unname(split(seq_along(group), factor(group, seq_len(size))))
  }
  list(
    ratios = new_table(!!!stack[names(stack) != "terms"]),
    terms = vctrs::vec_chop(
      terms,
      positions(terms$ratio, length(stack$metric))
    ),
    rows_of = positions(cell, nrow(cells))
  )
}

# Its mean is above 0 exactly where the ratio misses `value`.
excess_of <- function(terms, ratio, value = ratio$target) {
  excess <- terms$top - value * terms$bottom
  excess[abs(excess) <= 1e-12 * abs(terms$top)] <- 0
  if (ratio$at_most) excess else -excess
}

watch_target <- function(ratio, terms, rows_of, periods, allowance) {
  n_periods <- length(periods$times)
  labels <- periods$labels
  rows <- vctrs::vec_slice(labels, as.integer(unlist(rows_of[terms$cell])))
  term <- rep(seq_len(nrow(terms)), lengths(rows_of[terms$cell]))
  any_zone <- function(flags) {
    colSums(flags[unique(terms$zone), , drop = FALSE]) > 0
  }
  skipped <- any_zone(periods$unseen)
  unknown <- any_zone(periods$unlabelled)
  scale <- periods$heaviest[terms$zone, , drop = FALSE]
  if (ratio$within_classes) {
    by_class <- function(x) {
      size <- max(terms$class, labels$class)
      slot <- labels$class + size * (labels$period - 1L)
      matrix(sum_by(x, slot, size * n_periods), size)
    }
    sizes <- by_class(labels$weight)
    slot <- cbind(rows$class, rows$period)
    rows$stands_for <- 1 / sizes[slot]
    rows$cases <- rows$cases / by_class(labels$cases)[slot]
    scale <- 1 / pmax(sizes[terms$class, , drop = FALSE], 1)
    unknown <- colSums(periods$unlabelled) > 0 | colSums(sizes == 0) > 0
    skipped <- unknown | has_unequal_chances(periods)
  }
  excess <- excess_of(terms, ratio)
  evidence <- cpp_evidence(
    rows$period,
    excess[term] * rows$stands_for,
    rows$weight * !skipped[rows$period],
    column_maxima(-excess * scale),
    column_maxima(excess * scale)
  )
  by_period <- function(x) sum_by(x, rows$period, n_periods)
  top <- by_period(rows$cases * terms$top[term])
  bottom <- by_period(rows$cases * terms$bottom[term])
  defined <- function(x) replace(x, is.nan(x), NA)
  list(
    history = history_rows(
      ratio$metric,
      "target",
      evidence,
      allowance,
      n = by_period(rows$weight),
      estimate = replace(defined(top / bottom), unknown, NA),
      target = ratio$target,
      reference = NA_real_
    ),
    metric = ratio$metric,
    overall = defined(sum(top[!unknown]) / sum(bottom[!unknown])),
    skipped = sum(skipped & tabulate(labels$period, n_periods) > 0),
    terms = terms[c("zone", "class", "top", "bottom", "cases")],
    risk = allowance,
    last = last_audit(terms, periods)
  )
}

# The `zones` that a target needs, and for the last period their `size`, about
# how many of those `cases` it counts, and the lowest `chance` of a label.
last_audit <- function(terms, periods) {
  last <- length(periods$times)
  zones <- unique(terms$zone)
  size <- nrow(periods$cases)
  labels <- periods$labels
  part <- sum_by(terms$cases, terms$zone, size) /
    sum_by(labels$cases, labels$zone, size)
  # Without labels, only a target that counts a whole zone knows its cases.
  part[is.nan(part)] <- if (length(zones) == 1) 1 else NA
  cases <- periods$cases[, last]
  without <- periods$unseen[zones, last] | !last %in% labels$period
  list(
    zones = sort(zones),
    size = sum(cases[zones]),
    cases = sum((cases * part)[zones][cases[zones] > 0]),
    chance = if (any(without)) 0 else 1 / max(periods$heaviest[zones, last])
  )
}

has_unequal_chances <- function(periods) {
  heaviest <- column_maxima(periods$heaviest * (periods$cases > 0))
  labels <- periods$labels
  lighter <- labels$stands_for < heaviest[labels$period]
  sum_by(lighter, labels$period, length(heaviest)) > 0 |
    colSums(periods$unseen) > 0
}

# At least 0.
column_maxima <- function(x) {
  pmax(x[cbind(max.col(t(x), "first"), seq_len(ncol(x)))], 0)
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
  reference <- design %||% periods$cases[, 1]
  sizes <- colSums(periods$cases)
  period <- seq_along(sizes)
  is_new <- period > is.null(design)
  # Against a share of at most the upper limit of `seen`.
  above <- function(cases, seen) {
    limit <- stats::qbeta(
      allowance,
      seen + 1,
      max(sum(reference) - seen, 0),
      lower.tail = FALSE
    )
    cpp_evidence(
      c(period, period),
      rep(c(1 - limit, -limit), each = length(period)),
      c(cases, sizes - cases) * is_new,
      rep(limit, length(period)),
      rep(1 - limit, length(period))
    )
  }
  Map(zones, share_ids(rule)[zones], f = function(zone, id) {
    cases <- periods$cases[zone, ]
    evidence <- pmax(
      above(cases, reference[[zone]]),
      above(sizes - cases, sum(reference[-zone]))
    )
    history_rows(
      id,
      "share",
      evidence,
      allowance,
      n = sizes,
      estimate = cases / sizes,
      target = NA_real_,
      reference = reference[[zone]] / sum(reference)
    )
  })
}
