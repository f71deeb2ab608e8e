#' Performance targets
#'
#' A target is a metric and the least value that it may have. Given as `pos` to
#' [rule_reliable()] it is about the positive answers, and as `neg` about the
#' negative ones. A bare number there is a precision. A list of targets asks for
#' all of them: a rule-out test usually needs an NPV and a sensitivity, since
#' with a rare disease a high NPV alone can rule out many of the diseased.
#'
#' With `tpr` and `fpr` the shares of each class that are called positive, and
#' `c` the skew ratio (see [rule_reliable()]), the positive variants are:
#'
#' | Target | Metric |
#' |---|---|
#' | `iso_precision()` | `tpr / (tpr + c fpr)` |
#' | `iso_ppv()`, `iso_npv()` | precision without the costs |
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
#' rule_reliable(hull, neg = list(iso_npv(0.9), iso_sensitivity(0.95)))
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
iso_ppv <- function(value, ...) {
  check_no_dots(...)
  new_target("ppv", value)
}

#' @rdname targets
#' @export
iso_npv <- function(value, ...) {
  check_no_dots(...)
  new_target("npv", value)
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
  given <- compact(list(m = m, m_hat = m_hat))
  new_target("m_estimate", value, Map(as_positive, given, names(given), TRUE))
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

sides <- c(pos = "pos", neg = "neg")

other_side <- function(side) if (side == "pos") "neg" else "pos"

# Read `m` with [[ ]]: `$` would match `metric` or `m_hat` where it is absent.
new_target <- function(metric, value, parameters = list(), arg = "value") {
  check_given(value, arg)
  given <- value
  value <- if (!metric_table[[metric]]$share) {
    as_positive(value, arg, several = TRUE)
  } else {
    as_share(value, arg, one = TRUE, several = TRUE)
  }
  target <- c(list(metric = metric, value = value), parameters)
  class(target) <- "isoroc_target"
  if (length(given) > 1 && !is.null(names(given))) {
    attr(target, "by_member") <- lapply(given, function(one) {
      new_target(metric, one, parameters)
    })
  }
  target
}

# The sides on which the target makes sense.
sides_of <- function(target) {
  if (is_ratio(target)) {
    sides[c(all(target$value >= 1), all(target$value <= 1))]
  } else {
    sides[metric_of(target)$on]
  }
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

# A list of targets, each with its `side`, and named "pos", "pos2", "neg" and so
# on. With `several`, the first of a side may have several values.
read_targets <- function(pos, neg, accuracy = NULL, several = FALSE) {
  if (!is.null(accuracy)) {
    if (!is.null(pos) || !is.null(neg)) {
      abort_isoroc("Give `accuracy`, or `pos` and `neg`, but not both.")
    }
    pos <- neg <- as_share(accuracy, "accuracy", one = TRUE, several = several)
  }
  targets <- read_sides(pos, neg, several)
  if (length(targets) == 0) {
    abort_isoroc(
      "Give a target: `pos`, `neg` or `accuracy`.",
      i = paste(
        "For example, `pos = 0.95` asks that 95% of",
        "positive answers be right."
      )
    )
  }
  targets
}

read_sides <- function(pos, neg, several = FALSE) {
  c(read_side(pos, "pos", several), read_side(neg, "neg", several))
}

read_side <- function(x, side, several) {
  if (is.null(x)) {
    return(NULL)
  }
  if (!rlang::is_bare_list(x) || length(x) == 0) {
    return(rlang::set_names(list(as_target(x, side, several)), side))
  }
  targets <- lapply(x, as_target, side, several)
  metrics <- vapply(targets, `[[`, "", "metric")
  if (anyDuplicated(metrics) > 0) {
    twice <- targets[[anyDuplicated(metrics)]]
    abort_isoroc(
      sprintf("`%s` has two targets for the %s.", side, metric_of(twice)$label),
      i = "Keep the stricter one."
    )
  }
  varies <- lengths(lapply(targets, `[[`, "value")) > 1
  if (sum(varies) > 1) {
    abort_isoroc(sprintf(
      "Only one target in `%s` may have several values.",
      side
    ))
  }
  name_targets(targets[order(!varies)])
}

name_targets <- function(targets) {
  side <- target_sides(targets)
  place <- ifelse(side == "pos", cumsum(side == "pos"), cumsum(side == "neg"))
  rlang::set_names(targets, paste0(side, ifelse(place == 1, "", place)))
}

as_target <- function(x, side, several = FALSE) {
  target <- as_any_target(x, side)
  if (!several && length(target$value) > 1) {
    abort_must(side, "one target", target$value)
  }
  if (!side %in% sides_of(target)) {
    abort_wrong_side(target, side)
  }
  replace(target, "side", side)
}

# A metric without a value to reach.
bare_metric <- function(metric, side = NULL) {
  list(metric = metric, value = NA_real_, side = side)
}

target_sides <- function(targets) vapply(targets, `[[`, "", "side")

targets_on <- function(targets, side) targets[target_sides(targets) == side]

# Whether both sides have one target, and it is the same.
are_alike <- function(targets) {
  identical(names(targets), names(sides)) &&
    identical(replace(targets$pos, "side", "neg"), targets$neg)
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
      "%s %s target goes in `%s`, not `%s`.",
      if (target$metric == "npv") "An" else "A",
      metric_of(target)$label,
      other_side(side),
      side
    ),
    i = if (is_one_rate(target$metric)) {
      "Specificity limits false positives, and sensitivity false negatives."
    }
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

# The core knows only least values, so it takes the negative likelihood ratio
# upside down. This turns a value either way.
core_value <- function(value, target) {
  if (is_greatest(target)) 1 / value else value
}

is_greatest <- function(target) {
  identical(target$side, "neg") && is_ratio(target)
}

is_at_most <- function(target) is_greatest(target) || metric_of(target)$at_most

core_target <- function(target) {
  metric <- metric_of(target)
  list(
    metric = metric$core,
    parameter = c(parameters_of(target), 0)[[1]],
    value = core_value(target$value, target),
    plain = !metric$weighted
  )
}

half_plane <- function(target, resolved) {
  cpp_half_plane(core_target(target), target$side == "neg", resolved)
}

# Such as "precision at least 95%". The `conditions` may make it cost-weighted.
describe_target <- function(target, conditions = NULL) {
  label <- mark_weighted(metric_label(target), target$metric, conditions)
  paste(label, describe_bound(target))
}

describe_targets <- function(targets, x) {
  vapply(targets, describe_target, "", x[["conditions"]])
}

describe_bound <- function(target) {
  paste(
    if (is_at_most(target)) "at most" else "at least",
    enumerate(format_value(target$value, target), "or")
  )
}

# A value that a target has, or could be given, in full.
format_value <- function(value, target) {
  if (is_ratio(target)) format_number(value, 10) else format_preset(value)
}

#' @export
format.isoroc_target <- function(x, ...) {
  paste("Target:", describe_target(replace(x, "side", unname(sides_of(x)[1]))))
}

#' @export
print.isoroc_target <- function(x, ...) print.isoroc_result(x, ...)
