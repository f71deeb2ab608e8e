# From the resamples to estimates and limits.

corrected_terms <- c("ppv", "npv", "sensitivity", "specificity", "accuracy")

# For a refitted model, these are estimated by their mean on the left-out cases.
# A gap would add the noise of the sample's own folds. The others depend on where
# the thresholds fall, which a resample's fewer cases shift.
ranking_terms <- c("auc", "ppv", "npv", "accuracy")

# A data frame of each run's terms, by its counts on its `own` cases or in its
# `test`. Thresholds are oriented.
run_terms <- function(runs, on, rule) {
  counts <- runs[paste0(on, ".", names(rule$counts))]
  names(counts) <- names(rule$counts)
  ids <- c("abstention", corrected_terms)
  rates <- measure_counts(counts, rule$conditions, ids = ids)
  data.frame(
    threshold_pos = runs$threshold.pos,
    threshold_neg = runs$threshold.neg,
    abstention = rates$abstention,
    auc = runs[[paste0(on, ".auc")]],
    rates[corrected_terms]
  )
}

# Values that occurred, so that a threshold is a score.
percentiles <- function(x, level) {
  x <- sort(x)
  outer <- max(floor((length(x) + 1) * (1 - level) / 2 + 1e-9), 1)
  x[c(outer, max(length(x) + 1 - outer, 1))]
}

# The far ends of the gaps in which the rule's thresholds could lie.
far_ends <- function(rule, tally, step) {
  at <- thresholds_of(rule$zones)
  if (!rule$goal$method %in% c("manual", "chow")) {
    at[] <- cpp_gap_ends(tally, at, step, never_abstains(rule$zones))
  }
  at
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
corrected_rows <- function(x, cases, auc) {
  # The intervals that the rule would have if these cases were new.
  count <- count_of_cases(x$rule, as_complete_sample(cases))
  limits <- tidy(assess_counts(count, x$level))
  # Folds share their models, so their AUC varies more than a fixed score's.
  spread <- x$replicates$auc - mean(x$replicates$auc, na.rm = TRUE)
  auc <- range(auc, x$apparent[["auc"]] + percentiles(spread, x$level))
  limits <- vctrs::vec_rbind(
    new_table(metric = "auc", lower = auc[[1]], upper = auc[[2]]),
    limits
  )
  apparent <- x$apparent[names(x$gaps)]
  corrected_for(
    limits[match(names(apparent), limits$metric), ],
    apparent,
    x$gaps
  )
}

# The `apparent` values and their `limits`, less the mean of the `gaps`.
corrected_for <- function(limits, apparent, gaps) {
  optimism <- colMeans(gaps, na.rm = TRUE)
  optimism[is.nan(optimism)] <- NA
  # A rule that never gives an answer makes no such error on new cases either.
  optimism[which(limits$lower == limits$upper)] <- 0
  bounded <- function(value) {
    ifelse(names(gaps) == "cost", value, pmin(pmax(value, 0), 1))
  }
  new_table(
    term = names(gaps),
    estimate = bounded(apparent - optimism),
    lower = bounded(limits$lower - pmax(optimism, 0)),
    upper = bounded(limits$upper - pmin(optimism, 0)),
    apparent = apparent
  )
}

# The thresholds' limits are those of threshold_limits.h. The abstention's takes
# in what their outer ones would cost.
allow_for_unseen_errors <- function(rows, x, runs, tally) {
  goal <- x$rule$goal
  abstains <- rows$upper[[3]] > 0
  # Without an abstention, errors hold a threshold only through a target.
  held <- abstains |
    sides %in% if (goal$method == "cutoff") goal$targets[[1]]$side
  limits <- cpp_threshold_limits(tally, runs, x$level, held, abstains)
  rows[1:2, names(limits)] <- limits
  outer <- c(limits$upper[[1]], limits$lower[[2]])
  for (side in which(abstains & limits$lower < limits$upper)) {
    share <- abstention_at(x$rule, tally, side, outer[[side]])
    budget <- as.list(goal$limit)$abstention
    rows$upper[[3]] <- max(rows$upper[[3]], min(share, budget))
  }
  rows
}

# If the rule had this `threshold` on one side.
abstention_at <- function(rule, tally, side, threshold) {
  at <- replace(thresholds_of(rule$zones), side, threshold)
  zones <- fixed_zones(at[[1]], at[[2]])
  count_row(rule, count_outcome(tally, zones))$abstention
}

# A precision may fall and rise again, and resamples seldom leave the sample's
# own crossing. So the limits take in every cut that no exact test rules out.
allow_for_waves <- function(rows, rule, cases, level) {
  for (target in binomial_targets(rule)) {
    hull <- quiet_hull(as_complete_sample(cases))
    side <- match(target$side, sides)
    cuts <- open_cuts(target, hull, (1 - level) / 2)
    shares <- vapply(cuts, FUN.VALUE = 0, function(cut) {
      abstention_at(rule, hull$tally, side, cut)
    })
    own <- c(side, 3)
    rows$lower[own] <- pmin(rows$lower[own], c(min(cuts), min(shares)))
    rows$upper[own] <- pmax(rows$upper[own], c(max(cuts), max(shares)))
  }
  rows
}

# The targets that are plain shares of a zone's cases, and alone set its edge.
binomial_targets <- function(rule) {
  is_plain <- rule$goal$method == "reliable" &&
    is_plain_sample(rule) &&
    is.null(rule$conditions$prevalence) &&
    !is_certified(rule) &&
    !never_abstains(rule$zones)
  shares <- c("ppv", "npv", if (has_equal_costs(rule$conditions)) "precision")
  Filter(function(x) is_plain && x$metric %in% shares, rule$goal$targets)
}

# From the threshold that is certified, to the end of the gap after the last one
# that a binomial test does not refute. Each is wrong by a chance of `risk`.
open_cuts <- function(target, hull, risk) {
  is_neg <- target$side == "neg"
  asked <- rlang::list2(!!target$side := target, confidence = 1 - risk)
  sure <- suppressWarnings(rlang::inject(rule_reliable(hull, !!!asked)))
  sure <- thresholds_of(sure$zones)[[target$side]]
  last <- cpp_last_unrefuted(hull$tally, is_neg, target$value, risk)
  c(replace(sure, is.na(sure), if (is_neg) -Inf else Inf), last)
}

# `runs` has the thresholds and far_ends() of each resample that has a rule.
bootstrap_terms <- function(x, runs, cases, hull) {
  replicates <- x$replicates[!is.na(x$short), ]
  rows <- percentile_rows(x$apparent[1:4], replicates, x$level)
  rows <- allow_for_unseen_errors(rows, x, runs, hull$tally)
  rows <- allow_for_waves(rows, x$rule, cases, x$level)
  auc <- if (min(auc_units(hull)) > 1) auc_of_hull(hull, x$level) else NA_real_
  rows[4, c("lower", "upper")] <- as.list(auc[2:3])
  if (x$rule$about$direction == "lower") {
    turned <- rows[1:2, c("estimate", "upper", "lower", "apparent")]
    rows[1:2, -1] <- unname(lapply(turned, orient, x$rule$about))
  }
  rows <- rows[!rows$term %in% names(x$gaps), ]
  new_table(
    vctrs::vec_rbind(rows, corrected_rows(x, cases, auc)),
    n_undefined = colSums(is.na(replicates))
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
