# What 2 x 3 tables of counts amount to. `counts` has tp, fp, tn, fn, up and un:
# numbers, or vectors for many tables.

# The value of some measure_terms() on each table.
value_on <- function(terms, counts) {
  cells <- as.list(counts)[table_cells]
  if (terms$within_classes) {
    totals <- list(Reduce(`+`, cells[1:3]), Reduce(`+`, cells[4:6]))
    cells <- Map(`/`, cells, rep(totals, each = 3))
  }
  # Cells that do not count may be unknown.
  total <- function(weights) {
    sum <- 0 * is.na(cells[[1]])
    for (i in which(weights != 0)) {
      sum <- sum + weights[[i]] * cells[[i]]
    }
    sum
  }
  value <- total(terms$top) / total(terms$bottom)
  replace(value, is.nan(value), NA)
}

delivered <- function(target, counts, conditions) {
  value_on(target_terms(target, conditions), counts)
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
  value_on(terms, counts)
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
  means <- vapply(counts, mean, 0, na.rm = TRUE)
  resolved <- resolve_conditions(conditions, count_totals(means))
  # A skew ratio sets the cost of a false positive, at the tables' prevalence.
  priced <- conditions
  if (!is.null(conditions$skew)) {
    priced$cost_fp <- resolved$weight[[2]] / resolved$share[[2]]
  }
  values <- lapply(rlang::set_names(ids), function(id) {
    own <- if (startsWith(id, "cost")) priced else conditions
    value_on(measure_terms(id, own, extra_costs), counts)
  })
  known <- function(x) replace(x, is.nan(x), NA)
  c(values, lapply(resolved[c("prevalence", "skew")], known))
}
