#' Performance targets
#'
#' A target is a metric and the least value that it may have. Given as `pos` to
#' [rule_reliable()] it is about the positive answers, and as `neg` about the
#' negative ones. A bare number there is a precision.
#'
#' With `tpr` and `fpr` the shares of each class that are called positive, and
#' `c` the skew ratio (see [rule_reliable()]), the positive variants are:
#'
#' | Target | Metric |
#' |---|---|
#' | `iso_precision()` | `tpr / (tpr + c fpr)`: the predictive value |
#' | `iso_f()` | `(1 + alpha^2) tpr / (alpha^2 + tpr + c fpr)` |
#' | `iso_m_estimate()` | `(tpr + m_hat) / (tpr + c fpr + m_hat (1 + c))` |
#' | `iso_specificity()` | `1 - fpr`: for `pos` only, to rule in |
#' | `iso_likelihood_ratio()` | `tpr / fpr` |
#'
#' The negative variants have `tnr`, `fnr` and `1 / c` in place of `tpr`, `fpr`
#' and `c`. So `iso_sensitivity()`, for `neg` only, is `1 - fnr`: the share of
#' positives that are not ruled out. The negative likelihood ratio keeps its
#' usual form, `fnr / tnr`, and is the one target that is a *greatest* value.
#'
#' All rates count all cases, the abstained ones too. On classified cases alone
#' the F-measure is higher (Theorem 10), and the rule shows both. The m-estimate
#' is the same on either, since `m` and the prior stay as they were. The paper
#' re-estimates the prior after abstaining, and then misses one target unless
#' both classes are abstained on equally.
#'
#' @param value The target: above 0 and at most 1. A likelihood ratio is 1 or
#'   more for `pos`, and 1 or less for `neg`. [geom_isometric()] takes several.
#' @param alpha The weight of recall against precision, as in F-beta.
#' @param m,m_hat The number of imagined cases that pull the estimate towards
#'   the prevalence: as a count, or as a share of the sample. Give one.
#' @param ... Must be empty.
#' @return A target, for [rule_reliable()] or [geom_isometric()].
#' @inherit rule_reliable references
#' @examples
#' hull <- roc_hull(MASS::Pima.te, type, glu, positive = "Yes")
#' rule_reliable(hull, pos = iso_specificity(0.95), neg = iso_sensitivity(0.9))
#' rule_reliable(hull, pos = iso_m_estimate(0.7, m = 10), neg = 0.9)
#' @name targets
NULL

#' @rdname targets
#' @export
iso_precision <- function(value, ...) {
  check_no_dots(...)
  new_target("precision", value)
}

#' @rdname targets
#' @export
iso_f <- function(value, alpha = 1, ...) {
  check_no_dots(...)
  alpha <- as_numbers(
    alpha,
    "alpha",
    "a number from 0 to 1e6",
    function(x) x >= 0 & x <= 1e6
  )
  new_target("f", value, list(alpha = alpha))
}

#' @rdname targets
#' @export
iso_m_estimate <- function(value, m = NULL, m_hat = NULL, ...) {
  check_no_dots(...)
  if (is.null(m) == is.null(m_hat)) {
    abort_isoroc("Give one of `m` and `m_hat`.", i = "m_hat = m / sample size.")
  }
  if (is.null(m)) {
    new_target(
      "m_estimate",
      value,
      list(m_hat = as_positive(m_hat, "m_hat", TRUE))
    )
  } else {
    new_target("m_estimate", value, list(m = as_positive(m, "m", TRUE)))
  }
}

#' @rdname targets
#' @export
iso_specificity <- function(value, ...) {
  check_no_dots(...)
  new_target("specificity", value)
}

#' @rdname targets
#' @export
iso_sensitivity <- function(value, ...) {
  check_no_dots(...)
  new_target("sensitivity", value)
}

#' @rdname targets
#' @export
iso_likelihood_ratio <- function(value, ...) {
  check_no_dots(...)
  new_target("likelihood_ratio", value)
}

metric_names <- c(
  precision = "precision",
  f = "F",
  m_estimate = "m-estimate",
  specificity = "specificity",
  sensitivity = "sensitivity",
  likelihood_ratio = "likelihood ratio"
)

sides <- c(pos = "pos", neg = "neg")

other_side <- function(side) if (side == "pos") "neg" else "pos"

# Read `m` with [[ ]]: `$` would match `metric` or `m_hat` where it is absent.
new_target <- function(metric, value, parameters = list(), arg = "value") {
  check_given(value, arg)
  value <- if (metric == "likelihood_ratio") {
    as_positive(value, arg, several = TRUE)
  } else {
    as_share(value, arg, one = TRUE, several = TRUE)
  }
  structure(
    c(list(metric = metric, value = value), parameters),
    class = "isoroc_target"
  )
}

is_ratio <- function(target) target$metric == "likelihood_ratio"

# The sides on which the target makes sense.
sides_of <- function(target) {
  sides[switch(
    target$metric,
    specificity = "pos",
    sensitivity = "neg",
    likelihood_ratio = c(all(target$value >= 1), all(target$value <= 1)),
    TRUE
  )]
}

as_any_target <- function(x, arg) {
  if (inherits(x, "isoroc_target")) {
    return(x)
  }
  if (!is.numeric(x)) {
    abort_must(arg, "a number or a target such as `iso_precision(0.95)`", x)
  }
  new_target("precision", x, arg = arg)
}

# The argument `pos` or `neg`, as a target or NULL.
as_target <- function(x, side, several = FALSE) {
  if (is.null(x)) {
    return(NULL)
  }
  target <- as_any_target(x, side)
  if (!several && length(target$value) > 1) {
    abort_must(side, "one target", target$value)
  }
  if (!side %in% sides_of(target)) {
    abort_wrong_side(target, side)
  }
  target
}

abort_wrong_side <- function(target, side) {
  if (is_ratio(target)) {
    abort_isoroc(
      sprintf(
        "A likelihood ratio for `%s` must be 1 or %s.",
        side,
        if (side == "pos") "more" else "less"
      ),
      i = "Typical targets are 10 to rule in (`pos`), 0.1 to rule out (`neg`)."
    )
  }
  abort_isoroc(
    sprintf(
      "A %s target goes in `%s`, not `%s`.",
      target$metric,
      other_side(side),
      side
    ),
    i = "Specificity limits false positives, and sensitivity false negatives."
  )
}

# Fixes m as a share of the design sample, so that the target is the same line
# in ROC space for data of any size.
freeze_target <- function(target, size) {
  if (!is.null(target[["m"]]) && is.null(target$m_hat)) {
    if (is.na(size)) {
      abort_isoroc("The sample size is unknown here: give `m_hat`, not `m`.")
    }
    target$m_hat <- target[["m"]] / size
  }
  target
}

# A pair c(pos, neg), with the side's own class first.
own_first <- function(pair, side) if (side == "pos") pair else rev(pair)

# The core's form of a target. It knows only least values, so it takes the
# negative likelihood ratio upside down; core_value() turns it either way.
half_plane <- function(target, side, resolved) {
  if (is.null(target)) {
    return(NULL)
  }
  list(
    metric = cpp_metric(
      target$metric,
      target$alpha %||% target$m_hat %||% 0,
      own_first(resolved$total, side),
      own_first(resolved$weight, side)
    ),
    value = core_value(target$value, target, side)
  )
}

core_value <- function(value, target, side) {
  if (is_ratio(target) && side == "neg") 1 / value else value
}

metric_label <- function(target) {
  parameter <- utils::head(target[-(1:2)], 1)
  paste0(
    metric_names[[target$metric]],
    sprintf(" (%s = %s)", names(parameter), format_number(unlist(parameter), 4))
  )
}

is_one_rate <- function(metric) metric %in% c("sensitivity", "specificity")

# With unequal costs these metrics count each case by its cost.
is_cost_weighted <- function(metric, conditions) {
  metric %in%
    c("precision", "f", "m_estimate", "accuracy") &
    !has_equal_costs(conditions)
}

# `text` starts with the metric's name.
mark_weighted <- function(text, metric, conditions) {
  paste0(if (is_cost_weighted(metric, conditions)) "cost-weighted ", text)
}

# Such as "precision at least 95%".
describe_target <- function(target, side = sides_of(target)[1]) {
  paste(metric_label(target), describe_bound(target, side))
}

describe_bound <- function(target, side) {
  show <- if (is_ratio(target)) {
    function(x) format_number(x, 10)
  } else {
    format_preset
  }
  paste(
    if (is_ratio(target) && side %in% "neg") "at most" else "at least",
    enumerate(show(target$value), "or")
  )
}

format_metric <- function(value, target) {
  if (is_share(target$metric)) {
    format_percent(value, target$value)
  } else {
    format_number(value)
  }
}

is_share <- function(metric) !grepl("^(likelihood_ratio|cost)", metric)

#' @export
format.isoroc_target <- function(x, ...) paste("Target:", describe_target(x))

#' @export
print.isoroc_target <- print.isoroc_result
