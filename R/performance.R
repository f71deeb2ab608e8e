# What a 2 x 3 table of counts, c(tp, fp, tn, fn, up, un), amounts to.

count_totals <- function(counts) {
  c(
    pos = sum(counts[c("tp", "fn", "up")]),
    neg = sum(counts[c("fp", "tn", "un")])
  )
}

# The hits and the errors among one side's answers.
zone_counts <- function(counts, side) {
  unname(counts[if (side == "pos") c("tp", "fp") else c("tn", "fn")])
}

# A metric without a value to reach.
bare_metric <- function(metric) list(metric = metric, value = NA_real_)

delivered <- function(target, side, counts, resolved) {
  metric <- half_plane(target, side, resolved)$metric
  core_value(cpp_metric_value(metric, zone_counts(counts, side)), target, side)
}

# NA where the metric is undefined.
is_met <- function(target, side, counts, resolved) {
  if (is.na(delivered(target, side, counts, resolved))) {
    return(NA)
  }
  cpp_target_met(half_plane(target, side, resolved), zone_counts(counts, side))
}

# Only the F-measure changes when the abstained cases are left out.
delivered_classified <- function(target, side, counts, resolved) {
  if (target$metric == "f") {
    resolved$total <- resolved$total - unname(counts[c("up", "un")])
  }
  if (target$metric %in% c("precision", "f", "m_estimate")) {
    delivered(target, side, counts, resolved)
  } else {
    NA_real_
  }
}

# The columns of glance() that rules and assessments share. `extra_costs` are
# the costs of cells other than the errors, by name.
performance <- function(counts, resolved, extra_costs = NULL) {
  value <- function(metric, side, at = resolved) {
    delivered(bare_metric(metric), side, counts, at)
  }
  mass <- function(per_case, pos, neg) sum(per_case * counts[c(pos, neg)])
  errors <- mass(resolved$weight, "fn", "fp")
  correct <- mass(resolved$weight, "tp", "tn")
  shares <- counts * resolved$share[c(1, 2, 2, 1, 1, 2)]
  rates <- list(
    abstention = sum(shares[c("up", "un")]),
    precision_pos = value("precision", "pos"),
    precision_neg = value("precision", "neg"),
    upr = counts[["up"]] / resolved$total[[1]],
    unr = counts[["un"]] / resolved$total[[2]],
    cost = errors + sum(extra_costs * shares[names(extra_costs)]),
    cost_classified = errors / sum(shares[c("tp", "fp", "tn", "fn")]),
    ppv = value("precision", "pos", without_costs(resolved)),
    npv = value("precision", "neg", without_costs(resolved)),
    accuracy = correct / (correct + errors),
    sensitivity = value("sensitivity", "neg"),
    specificity = value("specificity", "pos"),
    prevalence = resolved$prevalence,
    skew = resolved$skew
  )
  lapply(rates, function(x) if (is.nan(x)) NA_real_ else x)
}

# A rule's counts on some cases, and their rates.
count_row <- function(rule, counts) {
  new_table(
    !!!counts,
    !!!performance(counts, rule_conditions(rule, counts), rule$goal$extra_costs)
  )
}
