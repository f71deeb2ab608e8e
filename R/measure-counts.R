# What 2 x 3 tables of counts amount to. `counts` has tp, fp, tn, fn, up and un:
# numbers, or vectors for many tables.

# For each of some measure_terms(), its value on each table.
values_on <- function(terms, counts) cpp_values_on(terms, counts)

delivered <- function(target, counts, conditions) {
  values_on(list(target_terms(target, conditions)), counts)[[1]]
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
  values_on(list(terms), counts)[[1]]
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
  conditions$cost_fp <- resolved$cost_fp
  values <- values_on(measure_terms(ids, conditions, extra_costs), counts)
  c(values, resolved[c("prevalence", "skew")])
}
