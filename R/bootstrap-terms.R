# From the resamples to estimates and limits: see bootstrap.h and
# threshold_limits.h.

corrected_terms <- c("ppv", "npv", "sensitivity", "specificity", "accuracy")

# For a refitted model, these are estimated by their mean on the left-out cases.
# A gap would add the noise of the sample's own folds. The others depend on
# where the thresholds fall, which a resample's fewer cases shift.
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

# The far ends of the gaps in which the rule's thresholds could lie.
far_ends <- function(rule, tally, step) {
  at <- thresholds_of(rule$zones)
  if (!rule$goal$method %in% c("manual", "chow")) {
    at[] <- cpp_gap_ends(tally, at, step, never_abstains(rule$zones))
  }
  at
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

# A row for each threshold, oriented, and one for the abstention.
threshold_limits <- function(x, runs, cases, tally) {
  goal <- x$rule$goal
  targets <- lapply(binomial_targets(x$rule), function(target) {
    hull <- quiet_hull(as_complete_sample(cases))
    confidence <- 1 - (1 - x$level) / 2
    asked <- rlang::list2(!!target$side := target, confidence = confidence)
    sure <- suppressWarnings(rlang::inject(rule_reliable(hull, !!!asked)))
    c(target, certified = thresholds_of(sure$zones)[[target$side]])
  })
  asked <- list(
    targeted = sides %in% if (goal$method == "cutoff") goal$targets[[1]]$side,
    prevalence = x$rule$conditions$prevalence,
    budget = as.list(goal$limit)$abstention,
    targets = as.list(targets)
  )
  cpp_threshold_limits(x, tally, runs[!is.na(runs$short), ], asked)
}

# The terms of a rule on one score. `runs` has their thresholds and far_ends().
score_terms <- function(x, runs, cases, hull) {
  # The intervals that the rule would have if these cases were new.
  count <- count_of_cases(x$rule, as_complete_sample(cases))
  rows <- tidy(assess_counts(count, x$level))
  limits <- rows[match(names(x$apparent), rows$metric), c("lower", "upper")]
  own <- if (refits(x)) 1:2 else 1:3
  limits[own, ] <- threshold_limits(x, runs, cases, hull$tally)[own, ]
  auc <- if (min(auc_units(hull)) > 1) auc_of_hull(hull, x$level) else NA_real_
  limits[4, ] <- as.list(auc[2:3])
  terms <- table_of_terms(x, limits)
  if (x$rule$about$direction == "lower") {
    turned <- terms[1:2, c("estimate", "upper", "lower", "apparent")]
    terms[1:2, 2:5] <- unname(lapply(turned, orient, x$rule$about))
  }
  terms
}

# What tidy() gives, from each term's `limits` before any correction.
table_of_terms <- function(x, limits) {
  rows <- new_table(term = names(x$apparent), estimate = x$apparent, limits)
  new_table(
    term = rows$term,
    cpp_correct_terms(x, rows),
    apparent = x$apparent,
    n_undefined = colSums(is.na(x$replicates[!is.na(x$short), ]))
  )
}

refits <- function(x) !is.null(x[["classifier"]])

# Gives each member its differences from the later models of its group.
with_differences <- function(x) {
  key <- key_of(x)
  if (!"model" %in% setdiff(names(key), groups_of(x))) {
    return(x)
  }
  members <- members_of(x)
  pair <- function(i, j) {
    apparent <- (members[[j]]$apparent - members[[i]]$apparent)[-(1:2)]
    new_table(
      first = key$model[[i]],
      second = key$model[[j]],
      term = names(apparent),
      cpp_paired_terms(members[[j]], members[[i]]),
      apparent = apparent
    )
  }
  for (own in vctrs::vec_group_loc(key[groups_of(x)])$loc) {
    for (i in utils::head(own, -1)) {
      members[[i]]$differences <- stack_tables(Map(pair, i, own[own > i]))
    }
  }
  new_set(members, key, groups_of(x))
}
