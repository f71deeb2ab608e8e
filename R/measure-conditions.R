# A rule that is measured under other conditions than it was designed for.

# The rule's costs, those implied by a skew ratio too, at another prevalence;
# NULL is that of the data at hand.
at_prevalence <- function(rule, prevalence) {
  conditions <- rule$conditions
  if (!is.null(conditions$skew) && has_design(rule)) {
    conditions$cost_fp <- rule_conditions(rule)$cost_fp
    conditions$skew <- NULL
  }
  new_conditions(
    prevalence,
    conditions$cost_fp,
    conditions$cost_fn,
    conditions$skew
  )
}

# `prevalence` is the user's argument.
restate_prevalence <- function(count, prevalence) {
  if (is.null(prevalence)) {
    return(count)
  }
  if (is.null(count$rules[[1]][["conditions"]])) {
    check_unused(list(prevalence = prevalence), "two-class rules")
  }
  if (is.character(prevalence) && !identical(prevalence, "observed")) {
    abort_must("prevalence", "a number, or \"observed\"", prevalence)
  }
  count$own_prevalence <- is.character(prevalence)
  prevalence <- if (!is.character(prevalence)) as_prevalence(prevalence)
  count$rules <- lapply(count$rules, function(rule) {
    rule$conditions <- at_prevalence(rule, prevalence)
    rule
  })
  count
}

# The same thresholds, with no targets and no costs.
without_goal <- function(rule, prevalence = NULL) {
  rule$goal <- new_goal("manual")
  rule$conditions <- new_conditions(prevalence)
  rule
}
