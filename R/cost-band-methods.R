#' Tables of a band
#'
#' A band comes from the bootstrap, so its coverage is approximate. A
#' simultaneous one is for all its points at once. [probability_cost()] explains
#' PC(+), and [net_benefit()] the risk threshold.
#'
#' @param x A result of [cost_band()] or [cost_difference()].
#' @param what Which table: see below.
#' @param prevalence A prevalence at which to read PC(+) back as ratios
#'   `cost_fn / cost_fp`, or as risk thresholds. For net benefit the default is
#'   the band's own. Any other is taken as known.
#' @param ... Must be empty.
#' @return `tidy()` gives a tibble.
#' * `"band"`: a row for each `pc`, with the cost's `estimate`, `lower` and
#'   `upper`, and with a `prevalence`, its `ratio`.
#' * `"net_benefit"`: the same band as [net_benefit()], with a row for each risk
#'   `threshold` and, unless it is a difference, the net benefit of `treat_all`.
#'   This is the default for a band that was given `risk`.
#' * `"ranges"`, for a difference: a row for each run of `pc` on which the band
#'   excludes 0, with `pc_from`, `pc_to` and the column that is `better`. A band
#'   that was given `risk` adds `threshold_from` and `threshold_to`.
#'
#' `glance()` has `n_pos`, `n_neg`, `level`, `times`, `band`, `n_dropped`,
#' `n_clusters`, and the `subject`, as [cost_band()] explains. For a difference,
#' `significant` says whether the band excludes 0 anywhere, and `comparisons` is
#' the number of bands that share the level.
#' @inherit cost_curve references
#' @examples
#' difference <- cost_difference(MASS::Pima.te, type, bmi, glu, "Yes")
#' tidy(difference, "ranges", prevalence = 0.1)
#' glance(difference)
#' @export
tidy.isoroc_cost_band <- function(x, what = "band", prevalence = NULL, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  if (missing(what) && is_benefit(x)) {
    what <- "net_benefit"
  }
  check_choice(
    what,
    "what",
    c("band", "net_benefit", if (is_difference(x)) "ranges")
  )
  if (what == "net_benefit") {
    return(benefit_table(x, prevalence))
  }
  if (what == "ranges") {
    return(with_cost_ratios(significant_ranges(x), prevalence))
  }
  if (!is.null(as_prevalence(prevalence))) {
    x$table$ratio <- cost_ratio(x$table$pc, prevalence)
  }
  x$table
}

comparisons_of <- function(band) band$comparisons %||% 1L

# 1 where the band is above 0, -1 where it is below, and else 0.
beyond_zero <- function(table) (table$lower > 1e-12) - (table$upper < -1e-12)

significant_ranges <- function(band) {
  limits <- if (is_benefit(band)) cohort_limits(band)
  runs <- runs_of(beyond_zero(limits %||% band$table))
  runs <- runs[runs$value != 0, ]
  new_table(
    pc_from = band$table$pc[runs$first],
    pc_to = band$table$pc[runs$last],
    better = names(band$subjects)[1 + (runs$value < 0)],
    threshold_from = band[["risk"]][runs$last],
    threshold_to = band[["risk"]][runs$first]
  )
}

#' @rdname tidy.isoroc_cost_band
#' @export
glance.isoroc_cost_band <- function(x, ...) {
  check_no_dots(...)
  x <- upgrade(x)
  new_table(
    n_pos = x$total[["pos"]],
    n_neg = x$total[["neg"]],
    !!!x$options,
    n_dropped = x$n_dropped,
    subject = paste(unique(x$subjects), collapse = ", "),
    significant = if (is_difference(x)) nrow(significant_ranges(x)) > 0,
    comparisons = if (is_difference(x)) comparisons_of(x),
    n_clusters = count_clusters(x) %||% NA_real_
  )
}
