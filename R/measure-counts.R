# What 2 x 3 tables of counts amount to. `counts` has tp, fp, tn, fn, up and un:
# numbers, or vectors for many tables.

# The values of some measure_terms(): a row for each table, and a column for
# each measure.
values_on <- function(terms, counts) {
  cells <- matrix(unlist(counts[table_cells], use.names = FALSE), ncol = 6)
  values <- (cells %*% terms$top) / (cells %*% terms$bottom)
  within <- terms$within_classes
  if (any(within)) {
    rates <- cells / (cells %*% (diag(2) %x% matrix(1, 3, 3)))
    values[, within] <- ((rates %*% terms$top) / (rates %*% terms$bottom))[,
      within
    ]
  }
  replace(values, is.nan(values), NA)
}

delivered <- function(target, counts, conditions) {
  values_on(target_terms(target, conditions), counts)[[1]]
}

# Only the F-measure changes when the abstained cases are left out.
delivered_classified <- function(target, counts, conditions) {
  if (metric_of(target)$any_mix) {
    return(NA_real_)
  }
  terms <- target_terms(target, conditions)
  if (target$metric == "f") {
    terms$bottom[table_cells %in% c("up", "un")] <- 0
  }
  values_on(terms, counts)[[1]]
}

glanced_measures <- c(
  "abstention",
  "precision_pos",
  "precision_neg",
  "upr",
  "unr",
  "cost",
  "cost_classified",
  "ppv",
  "npv",
  "accuracy",
  "sensitivity",
  "specificity"
)

# The columns of glance() that rules and assessments share. `extra_costs` are
# the costs of cells other than the errors, by name.
measure_counts <- function(
  counts,
  conditions,
  extra_costs = NULL,
  ids = glanced_measures
) {
  first <- vapply(counts, `[[`, 0, 1)
  resolved <- resolve_conditions(conditions, count_totals(first))
  # A skew ratio sets the cost of a false positive, at the first table's mix.
  if (!is.null(conditions$skew)) {
    conditions$cost_fp <- resolved$weight[[2]] / resolved$share[[2]]
  }
  values <- values_on(measure_terms(ids, conditions, extra_costs), counts)
  values <- lapply(rlang::set_names(seq_along(ids), ids), function(i) {
    unname(values[, i])
  })
  known <- function(x) replace(x, is.nan(x), NA)
  c(values, lapply(resolved[c("prevalence", "skew")], known))
}
