# What `confidence` adds to a review budget.

# The share of the sample on which any window of scores may abstain, and still
# hold at most `budget` of the population. The labels choose the window, so one
# binomial would not do: the bound is for all windows at once.
certified_budget <- function(budget, conditions, resolved, risk) {
  budget <- unname(budget)
  if (is_as_sampled(conditions)) {
    # A window of that mass holds m cases or fewer at the start, or comes to as
    # it slides past a case.
    n <- sum(resolved$total)
    held <- function(m) {
      stats::pbinom(m, n, budget) +
        n * (1 - budget) * stats::dbinom(m, n - 1, budget) <=
        risk
    }
    return(last_passing(-1, floor((n - 1) * budget), held) / n)
  }
  # Chernoff's bound on the weighted count, in windows a little short of the
  # budget and so close together that a longer one holds one of them.
  unit <- max(resolved$share)
  step <- sqrt(budget * unit) / 4
  mass <- budget - step
  excess <- function(share) {
    exponent <- mass - share + if (share > 0) share * log(share / mass) else 0
    -log(step) - exponent / unit - log(risk)
  }
  if (mass <= 0 || excess(0) > 0) {
    -1
  } else {
    stats::uniroot(excess, c(0, mass), tol = 1e-10)$root
  }
}
