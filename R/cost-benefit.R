#' Net benefit and decision curves
#'
#' Net benefit is the clinician's form of the cost curve. Suppose that treatment
#' is worth while from a risk of 20%, the *risk threshold*. Then one patient who
#' is rightly treated makes up for four who are treated in vain. The net benefit
#' is the share of all patients who are rightly treated, less the share treated
#' in vain times `threshold / (1 - threshold)`. A *decision curve* draws it
#' against the risk threshold, beside "treat all" and "treat none".
#'
#' @section Which patients are treated:
#' That depends on the `selection` of the [cost_curve()]:
#' * `"calibrated"`: those whose predicted risk is at least the risk threshold.
#'   This is the usual decision curve of a risk model, and agrees with the
#'   dcurves package. If the curve was given `calibrated_at`, the risks are
#'   first converted from that prevalence to `prevalence`.
#' * `"fixed"`, or a [confusion()]: those whom the test calls positive.
#' * `"best"`, or a hull: those beyond the best cut-off for that risk threshold.
#'   This suits a marker that is no probability. It is too high unless it is
#'   measured on `new_data` or by [cost_curve_cv()].
#'
#' For confidence limits and comparisons, give [cost_band()] or
#' [cost_difference()] the thresholds as `risk`, and read the result with
#' `tidy()`.
#'
#' @param curve A cost curve or a [set][isoroc_set] of them; a hull, for its
#'   lower envelope; or a [confusion()].
#' @param threshold Risk thresholds, from 0 up to but not including 1.
#' @param prevalence The share of positives. By default it is that of the cases
#'   that measured the curve, which is wrong for a case-control study.
#' @param ... Must be empty.
#' @return The net benefit at each threshold. For a set, a tibble of the key,
#'   `threshold` and `net_benefit`.
#' @references Vickers, A. J. and Elkin, E. B. (2006). Decision curve analysis:
#'   a novel method for evaluating prediction models. *Medical Decision Making*,
#'   26(6), 565-574.
#' @examples
#' model <- glm(type ~ glu + bmi + age, binomial, MASS::Pima.tr)
#' scored <- MASS::Pima.te
#' scored$risk <- predict(model, scored, type = "response")
#' hull <- roc_hull(scored, type, risk, positive = "Yes")
#' curve <- cost_curve(hull, selection = "calibrated")
#' net_benefit(curve, c(0.1, 0.2, 0.5))
#' autoplot(curve, axes = "net_benefit")
#' @export
net_benefit <- function(curve, threshold, prevalence = NULL, ...) {
  check_no_dots(...)
  check_given(curve)
  check_given(threshold)
  threshold <- as_risk(threshold, "threshold")
  prevalence <- as_prevalence(prevalence)
  read_curves(curve, list(threshold = threshold), "net_benefit", function(one) {
    benefit_at(one, threshold, prevalence %||% prevalence_of_curve(one))
  })
}

as_risk <- function(x, arg) as_share(x, arg, zero = TRUE, several = TRUE)

# At a risk threshold, a false alarm costs `risk` and a miss `1 - risk`. The map
# is its own inverse.
pc_of_risk <- function(risk, prevalence) {
  against <- (1 - risk) * prevalence
  against / (against + risk * (1 - prevalence))
}

risk_of_pc <- pc_of_risk

prevalence_of_curve <- function(curve) {
  curve[["prevalence"]] %||%
    share_of_positives(total_of_hull(curve$hull)) %||%
    abort_isoroc(
      "Give `prevalence`: this curve does not know the sizes of its classes."
    )
}

total_of_hull <- function(hull) {
  if (!is.null(hull) && has_counts(hull)) {
    total_of(hull$vertices)
  }
}

share_of_positives <- function(total) {
  if (!is.null(total)) total[[1]] / sum(total)
}

benefit_at <- function(curve, risk, prevalence) {
  line <- cpp_curve_at(curve, pc_of_risk(risk, curve$risks_at %||% prevalence))
  benefit_of_rates(1 - line$fnr, line$fpr, risk, prevalence)
}

benefit_of_rates <- function(tpr, fpr, risk, prevalence) {
  prevalence * tpr - (1 - prevalence) * fpr * risk / (1 - risk)
}

is_benefit <- function(band) !is.null(band[["risk"]])

is_difference <- function(band) length(band$subjects) == 2

# The prevalence at which a band is read as net benefit.
prevalence_of_band <- function(band, prevalence = NULL) {
  own <- band$stated_prevalence %||% share_of_positives(band$total)
  bound <- "calibrated" %in% band$subjects || is_benefit(band)
  if (bound && abs((as_prevalence(prevalence) %||% own) - own) > 1e-12) {
    abort_isoroc(
      sprintf(
        "This band's risk thresholds are for a prevalence of %s.",
        format_percent(own)
      ),
      i = "Give `prevalence` to `cost_band()` or `cost_difference()` instead."
    )
  }
  as_prevalence(prevalence) %||% own
}

# The limits from which net benefit is read, if it is read at the sample's own
# prevalence: they allow for the error of that. See Design in band.h.
cohort_limits <- function(band, prevalence = NULL) {
  if (prevalence_of_band(band, prevalence) == share_of_positives(band$total)) {
    band[["cohort"]]
  }
}

# A band as net benefit, by rising risk threshold. A cost of 0 is a net benefit
# of `prevalence`, and a cost of `pc`, that of treating none, is one of 0.
benefit_table <- function(band, prevalence = NULL) {
  prevalence <- prevalence_of_band(band, prevalence)
  table <- cohort_limits(band, prevalence) %||% band$table
  table <- table[rev(which(table$pc > 0)), ]
  best <- if (is_difference(band)) 0 else 1
  benefit <- function(cost) prevalence * (best - cost / table$pc)
  risk <- rev(band[["risk"]]) %||% risk_of_pc(table$pc, prevalence)
  new_table(
    threshold = risk,
    estimate = benefit(table$estimate),
    lower = benefit(table$upper),
    upper = benefit(table$lower),
    treat_all = if (best == 1) benefit_of_rates(1, 1, risk, prevalence)
  )
}
