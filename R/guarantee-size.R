# The size of a sample that certifies a problem's targets, judged from its hull
# as a pilot. plan.h says which cuts a sample of a given size would certify.

# The standard errors by which the pilot's zones are taken to look better than
# they are: for the size, for the ends of its range, and for the last hope that
# any size will do. plan.h raises them for a margin that chance could explain.
# tools/simulations/planning.R shows what comes of them.
pilot_luck <- c(n = 1.1, n_low = -0.8, n_high = 1.8, hope = -2.6)

# A size further than this above the low end of its range is no estimate.
widest_range <- 100

# `n`, `n_low` and `n_high`, for the side of the target `name`; or for the whole
# rule, if the problem has a `max_abstention`. The new sample has `shares` of
# positives and negatives.
sizes_needed <- function(
  name,
  problem,
  power = 0.8,
  shares = planned_shares(problem)
) {
  side <- problem$goal$targets[[name]]$side
  size_for <- function(luck) least_size(problem, side, shares, power, luck)
  if (!has_counts(problem$hull)) {
    n <- size_for(NULL)
    return(list(n = n, n_low = n, n_high = n))
  }
  sizes <- lapply(pilot_luck[c("n", "n_low", "n_high")], size_for)
  if (sizes$n > widest_range * sizes$n_low || is.infinite(sizes$n)) {
    if (is_hopeless(problem, side, size_for(pilot_luck[["hope"]]))) {
      return(list(n = Inf, n_low = Inf, n_high = Inf))
    }
    low <- if (is.finite(sizes$n_low)) sizes$n_low else NA_real_
    return(list(n = NA_real_, n_low = low, n_high = Inf))
  }
  sizes
}

planned_shares <- function(problem) {
  resolved <- problem$resolved
  if (!has_counts(problem$hull)) {
    return(cohort_shares(problem))
  }
  resolved$total / sum(resolved$total)
}

cohort_shares <- function(problem) {
  c(problem$resolved$prevalence, 1 - problem$resolved$prevalence)
}

# With two significant digits; Inf if a trillion cases are too few.
least_size <- function(problem, side, shares, power, luck) {
  size_at <- function(step) signif(10^(step / 100), 2)
  total <- problem$resolved$total
  falls_short <- function(step) {
    n <- size_at(step)
    for (name in names(problem$goal$targets)) {
      m <- problem$goal$targets[[name]][["m"]]
      if (!is.null(m)) problem$goal$targets[[name]]$m_hat <- m / n
    }
    problem$outlook <- list(
      scale = ifelse(total > 0, n * shares / total, n / sum(total)),
      spare = stats::qnorm(power),
      luck = luck
    )
    !is_enough(problem, side)
  }
  step <- last_passing(99, 1200, falls_short)
  if (step < 1200) size_at(step + 1) else Inf
}

is_enough <- function(problem, side) {
  if (is.null(problem$max_abstention)) {
    return(
      answers_by_rank(problem, side) ||
        zone_hits(problem, side) >= sizeable_hits(problem, side)
    )
  }
  planned <- solved_measures(problem)
  answered <- c(
    pos = sum(planned$counts[c("tp", "fp")]),
    neg = sum(planned$counts[c("tn", "fn")])
  )
  planned$abstention <= problem$max_abstention &&
    all(answered[target_sides(problem$goal$targets)] > 0)
}

has_one_rate <- function(problem, side) {
  targets <- targets_on(problem$goal$targets, side)
  all(is_one_rate(vapply(targets, `[[`, "", "metric")))
}

# A smaller zone says too little.
sizeable_hits <- function(problem, side) {
  own <- own_first(problem$resolved$total, side)[[1]]
  if (has_one_rate(problem, side)) {
    0
  } else if (!has_counts(problem$hull)) {
    own / 1000
  } else {
    min(own, max(5, min(own / 50, 20))) / rows_per_unit(problem$hull)
  }
}

# Without ties at the top, a bound on one rate that allows an error always
# answers some case, whatever the scores are worth.
answers_by_rank <- function(problem, side) {
  if (!has_one_rate(problem, side) || !splits_top(problem$hull, side)) {
    return(FALSE)
  }
  planned <- problem$resolved$total * problem$outlook$scale
  others <- own_first(planned, side)[[2]] / rows_per_unit(problem$hull)
  values <- vapply(targets_on(problem$goal$targets, side), `[[`, 0, "value")
  stats::pbinom(1, floor(others), 1 - max(values)) <= risk_share(problem)
}

# Whether the side's outermost score is one case's alone.
splits_top <- function(hull, side) {
  tally <- hull$tally
  scores <- if (side == "pos") {
    -c(utils::head(tally$pos, 2), utils::head(tally$neg, 2))
  } else {
    c(utils::tail(tally$pos, 2), utils::tail(tally$neg, 2))
  }
  is.null(tally$pos_cumulative) && sum(scores == min(scores)) == 1
}

# `hoped` is the size if the pilot was very unlucky. A small pilot does not show
# the small zones, where a target may yet be met, so it rules out only what no
# sample can show, or what takes a large zone.
is_hopeless <- function(problem, side, hoped) {
  targets <- problem$goal$targets
  least <- 20
  if (is.null(problem$max_abstention)) {
    targets <- targets_on(targets, side)
    least <- 250
  }
  own <- own_first(problem$resolved$total, side)[[1]]
  any(vapply(targets, is_perfection, NA)) ||
    (is.infinite(hoped) && own >= least)
}

is_perfection <- function(target) target$value == 1 && !is_ratio(target)
