# Operating conditions: prevalence and costs, or a skew ratio in their place.

# As the user stated them. What is NULL follows the data at hand.
new_conditions <- function(
  prevalence = NULL,
  cost_fp = 1,
  cost_fn = 1,
  skew = NULL
) {
  conditions <- list(
    prevalence = as_prevalence(prevalence),
    cost_fp = as_ratio(cost_fp, "cost_fp"),
    cost_fn = as_ratio(cost_fn, "cost_fn"),
    skew = if (!is.null(skew)) as_ratio(skew, "skew")
  )
  if (
    !is.null(skew) && (!is.null(prevalence) || cost_fp != 1 || cost_fn != 1)
  ) {
    abort_isoroc(
      "Give `skew`, or `prevalence` and the costs, but not both.",
      i = "skew = cost_fp / cost_fn * (1 - prevalence) / prevalence."
    )
  }
  conditions
}

condition_args <- c("prevalence", "cost_fp", "cost_fn")

as_prevalence <- function(x, arg = "prevalence") {
  if (!is.null(x)) as_share(x, arg)
}

as_ratio <- function(x, arg) {
  as_numbers(
    as_positive(x, arg),
    arg,
    "between 1e-15 and 1e15",
    function(x) x >= 1e-15 & x <= 1e15
  )
}

# The conditions for a hull, which may have no prevalence of its own.
hull_conditions <- function(conditions, hull) {
  if (!is_as_sampled(conditions)) {
    check_two_classes(total_of(hull$vertices), hull$about, hull$n_dropped)
  }
  if (!has_counts(hull) && is.null(conditions$prevalence)) {
    if (is.null(conditions$skew)) {
      abort_isoroc(
        "Give `prevalence`: this hull has rates, but no counts."
      )
    }
    conditions <- new_conditions(prevalence = 1 / (1 + conditions$skew))
  }
  conditions
}

# The conditions in numbers, as stated.h gives them, with the class `total`s.
resolve_conditions <- function(conditions, total) {
  resolved <- cpp_resolve_conditions(conditions, total)
  c(resolved, as_sampled = is_as_sampled(conditions))
}

has_equal_costs <- function(conditions) {
  is.null(conditions$skew) && identical(conditions$cost_fp, conditions$cost_fn)
}

describe_conditions <- function(conditions, about, with_shares = TRUE) {
  stated <- if (!is.null(conditions$prevalence)) {
    positive <- quoted(class_names(about)[["pos"]])
    sprintf("%s (%s)", format_prevalence(conditions$prevalence), positive)
  }
  costs <- format_number(c(conditions$cost_fp, conditions$cost_fn), 4)
  setting(c(
    if (with_shares) {
      start <- "Shares and predictive values are for a prevalence of"
      sprintf("%s %s; counts are the sample's.", start, stated)
    } else {
      sprintf("A prevalence of %s is assumed.", stated)
    },
    if (!is.null(conditions$skew)) {
      sprintf("The skew ratio is %s.", format_number(conditions$skew, 4))
    } else if (conditions$cost_fp != 1 || conditions$cost_fn != 1) {
      prices <- "A false positive costs %s and a false negative %s."
      sprintf(prices, costs[[1]], costs[[2]])
    }
  ))
}

# Whether the prevalence is that of the population that the cases came from.
is_as_sampled <- function(conditions) {
  is.null(conditions$prevalence) && is.null(conditions$skew)
}

describe_weighting <- function(rule) {
  metrics <- unlist(lapply(rule[["goal"]]$targets, `[[`, "metric"))
  if (any(is_cost_weighted(metrics, rule[["conditions"]]))) {
    caveat(say(c(
      "In a cost-weighted target each {case} counts by the cost of getting it",
      "wrong. The predictive values are not weighted."
    )))
  }
}
