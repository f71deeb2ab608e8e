# From the resamples to estimates and limits.

corrected_terms <- c("ppv", "npv", "sensitivity", "specificity", "accuracy")

# A data frame of each run's terms, by its counts on its `own` cases or on the
# `sample`. Thresholds are oriented.
run_terms <- function(runs, on, rule) {
  counts <- runs[paste0(on, ".", names(rule$counts))]
  names(counts) <- names(rule$counts)
  ids <- c("abstention", corrected_terms)
  rates <- measure_counts(counts, rule$conditions, ids = ids)
  data.frame(
    threshold_pos = runs$threshold.pos,
    threshold_neg = runs$threshold.neg,
    abstention = rates$abstention,
    auc = runs$auc,
    rates[corrected_terms]
  )
}

# Values that occurred, so that a threshold is a score.
percentiles <- function(x, level) {
  x <- sort(x)
  outer <- max(floor((length(x) + 1) * (1 - level) / 2 + 1e-9), 1)
  x[c(outer, max(length(x) + 1 - outer, 1))]
}

# No score is expected in a step as small as the smallest: a scale may have none.
least_step <- function(tally) {
  steps <- diff(sort(unique(c(tally$pos, tally$neg))))
  min(steps, Inf, na.rm = TRUE)
}

# A threshold is a score, and any cut short of the next score outside its zone
# would give the same answers. These are the far ends of those two gaps.
far_ends <- function(zones, tally, step) {
  scores <- c(tally$pos, tally$neg)
  at <- thresholds_of(zones)
  below <- max(scores[which(scores < at[["pos"]])], -Inf)
  above <- min(scores[which(scores > at[["neg"]])], Inf)
  ends <- c(pos = below, neg = if (never_abstains(zones)) below else above)
  ifelse(is.finite(ends) & abs(ends - at) > 1.5 * step, ends, at)
}

percentile_rows <- function(apparent, replicates, level) {
  limits <- vapply(replicates[names(apparent)], percentiles, double(2), level)
  new_table(
    term = names(apparent),
    estimate = apparent,
    lower = limits[1, ],
    upper = limits[2, ],
    apparent = apparent
  )
}

# Percentiles would have no width where a zone has no error. And the interval is
# stretched, not moved, since a rule that looks perfect may be so.
corrected_rows <- function(x, limits) {
  apparent <- x$apparent[corrected_terms]
  optimism <- colMeans(x$gaps, na.rm = TRUE)
  optimism[is.nan(optimism)] <- NA
  # A rule that never gives an answer makes no such error on new cases either.
  optimism[which(limits$lower == limits$upper)] <- 0
  bounded <- function(value) pmin(pmax(value, 0), 1)
  new_table(
    term = corrected_terms,
    estimate = bounded(apparent - optimism),
    lower = bounded(limits$lower - pmax(optimism, 0)),
    upper = bounded(limits$upper - pmin(optimism, 0)),
    apparent = apparent
  )
}

# A zone ends where it would have too many errors, and no resample has an error
# beyond the sample's. So the outer limit moves out to the next error, or past
# every score if there is none. For a sensitivity this gives about the exact
# limits of a quantile. The abstention's interval takes in what that would cost.
allow_for_unseen_errors <- function(rows, rule, tally) {
  abstains <- rows$upper[[3]] > 0
  # Without an abstention, errors hold a threshold only through a target.
  is_held <- abstains |
    sides %in% if (rule$goal$method == "cutoff") rule$goal$targets[[1]]$side
  is_held <- is_held & (rows$lower < rows$upper)[1:2] %in% TRUE
  if (is_held[[1]]) {
    outer <- min(tally$neg[tally$neg >= rows$upper[[1]]], Inf)
    rows$upper[c(1, if (!abstains) 2)] <- outer
  }
  if (is_held[[2]]) {
    limit <- rows$lower[[2]]
    is_error <- if (abstains) tally$pos <= limit else tally$pos < limit
    rows$lower[c(2, if (!abstains) 1)] <- max(tally$pos[is_error], -Inf)
  }
  if (abstains) {
    outer <- list(
      fixed_zones(rows$upper[[1]], rows$estimate[[2]]),
      fixed_zones(rows$estimate[[1]], rows$lower[[2]])
    )
    shares <- vapply(outer[is_held], FUN.VALUE = 0, function(zones) {
      count_row(rule, count_outcome(tally, zones))$abstention
    })
    budget <- as.list(rule$goal$limit)$abstention
    rows$upper[[3]] <- max(rows$upper[[3]], pmin(shares, budget %||% 1))
  }
  rows
}

# `ends` has each resample's far_ends().
bootstrap_terms <- function(x, limits, ends, hull) {
  replicates <- x$replicates[!is.na(x$short), ]
  undefined <- colSums(is.na(replicates))
  rows <- percentile_rows(x$apparent[1:4], replicates, x$level)
  for (side in which(undefined[1:2] < nrow(replicates))) {
    cuts <- list(replicates[[side]], ends[!is.na(x$short), side])
    cuts <- lapply(cuts, function(cut) {
      replace(cut, is.na(cut), c(Inf, -Inf)[[side]])
    })
    rows$lower[[side]] <- percentiles(do.call(pmin, cuts), x$level)[[1]]
    rows$upper[[side]] <- percentiles(do.call(pmax, cuts), x$level)[[2]]
  }
  rows <- allow_for_unseen_errors(rows, x$rule, hull$tally)
  auc <- if (min(auc_units(hull)) > 1) auc_of_hull(hull, x$level) else NA_real_
  rows[4, c("lower", "upper")] <- as.list(auc[2:3])
  if (x$rule$about$direction == "lower") {
    turned <- rows[1:2, c("estimate", "upper", "lower", "apparent")]
    rows[1:2, -1] <- unname(lapply(turned, orient, x$rule$about))
  }
  new_table(
    vctrs::vec_rbind(rows, corrected_rows(x, limits)),
    n_undefined = undefined
  )
}

# Gives each member its differences from the later models of its group.
with_differences <- function(x) {
  key <- key_of(x)
  if (!"model" %in% setdiff(names(key), groups_of(x))) {
    return(x)
  }
  members <- members_of(x)
  pair <- function(i, j) {
    terms <- paired_terms(members[[j]], members[[i]])
    new_table(first = key$model[[i]], second = key$model[[j]], terms)
  }
  for (own in vctrs::vec_group_loc(key[groups_of(x)])$loc) {
    for (i in utils::head(own, -1)) {
      members[[i]]$differences <- stack_tables(Map(pair, i, own[own > i]))
    }
  }
  new_set(members, key, groups_of(x))
}

# The terms of `x` minus those of `reference`.
paired_terms <- function(x, reference) {
  apparent <- x$apparent - reference$apparent
  terms <- c("auc", corrected_terms)
  rows <- lapply(list(x, reference), function(one) {
    one$terms[match(terms, one$terms$term), ]
  })
  below <- lapply(rows, function(x) x$estimate - x$lower)
  above <- lapply(rows, function(x) x$upper - x$estimate)
  varying <- function(one) c(one$replicates["auc"], one$gaps)
  correlation <- mapply(correlation_of, varying(x), varying(reference))
  reach <- function(a, b) sqrt(pmax(a^2 + b^2 - 2 * correlation * a * b, 0))
  estimate <- rows[[1]]$estimate - rows[[2]]$estimate
  vctrs::vec_rbind(
    percentile_rows(
      apparent["abstention"],
      x$replicates - reference$replicates,
      x$level
    ),
    new_table(
      term = terms,
      estimate = estimate,
      lower = pmax(estimate - reach(below[[1]], above[[2]]), -1),
      upper = pmin(estimate + reach(above[[1]], below[[2]]), 1),
      apparent = apparent[terms]
    )
  )
}

# 0 where it is undefined.
correlation_of <- function(x, y) {
  value <- suppressWarnings(stats::cor(x, y, use = "na.or.complete"))
  if (is.na(value)) 0 else value
}
